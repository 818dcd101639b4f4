// Runs the token layer's CUDA kernel, and registers its backward pass with autograd.

#include "core/kernels/cuda/token_layer.h"
#include "core/neural/backend/autograd.h"
#include "core/neural/backend/cuda_operations.h"

namespace tourlab::neural {

Tensor applyCudaTokenLayer(const TokenBatch& tokens, const TokenLayer& layer, gpu::Operands operands) {
  if (!gpu::supportsTokenLayer(operands, toInt(tokens.vectors.size(1)), toInt(tokens.vectors.size(2)),
                               toInt(layer.expand.size(1)), toInt(layer.headCount))) {
    return applyReferenceTokenLayer(tokens, layer,
                                    operands == gpu::Operands::Bfloat16 ? at::kBFloat16 : at::kFloat);
  }
  const Tensor vectors = makePlain(tokens.vectors);
  const Tensor counts = tokens.counts.contiguous();
  const Tensors weights{layer.queryKeyValue, layer.output, layer.expand, layer.reduce};
  std::vector<TiledTensor> tiles;
  for (const Tensor& weight : weights) tiles.emplace_back(weight, operands);
  const auto makeKernelArguments = [=, outputCount = layer.outputCount] {
    return gpu::TokenLayer{toInt(vectors.size(0)), toInt(vectors.size(1)),
                           toInt(outputCount),     counts.const_data_ptr<std::int32_t>(),
                           getData(vectors),       tiles[0].getView(),
                           tiles[1].getView(),     tiles[2].getView(),
                           tiles[3].getView()};
  };
  const Tensor out = vectors.new_empty({vectors.size(0), layer.outputCount, vectors.size(2)});
  gpu::applyTokenLayer(getCudaStream(), makeKernelArguments(), getData(out));
  Tensors inputs = weights;
  inputs.push_back(tokens.vectors);
  return makeOutputDifferentiable(inputs, out, [=](const Tensor& upstream) {
    Tensors gradients = makeZerosLikeEach(weights);
    gradients.push_back(vectors.new_empty(vectors.sizes()));
    const Tensor workspace = vectors.new_empty({gpu::countWorkspaceFloats(makeKernelArguments())});
    gpu::applyTokenLayerBackward(getCudaStream(), makeKernelArguments(), getData(upstream),
                                 getData(workspace),
                                 {getData(gradients[4]), getData(gradients[0]), getData(gradients[1]),
                                  getData(gradients[2]), getData(gradients[3])});
    return gradients;
  });
}

}  // namespace tourlab::neural
