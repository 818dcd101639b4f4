#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>
#include "core/config/config.h"

namespace tourlab {

/// One stage of a network, with the tensors whose names start with `name`.
struct NetworkBlock {
  struct TensorShape {
    std::string name;
    std::vector<std::int64_t> shape;
  };

  std::int64_t countWeights() const;

  std::string name;  ///< from `getBlockName`
  std::string title;
  std::string operation;     ///< such as "8 heads, feed-forward 512"
  std::string outputShape;   ///< for one instance of `cities` cities
  std::string parameterKey;  ///< the parameter that shapes it most
  bool runsAtEachStep = false;
  std::vector<TensorShape> tensors = {};
};

inline constexpr const char* kCriticBlockName = "critic";

/// The block of a policy's tensor, such as `encoder2` for `encoder2.join.weight`.
std::string getBlockName(std::string_view tensorName);

/// Lists the policy's blocks in the order of the data, and then any critic. The tensors are those that the
/// model itself creates, but none is allocated. `config` must pass `checkConfig`.
std::vector<NetworkBlock> describeNetwork(const Config& config);

}  // namespace tourlab
