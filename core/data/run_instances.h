#pragma once

#include <cstdint>
#include <vector>
#include "core/data/instance_store.h"

namespace tourlab {

/// Returns `config` with the current hash of each data source that it uses. Throws InputError, starting with
/// a key, if a source cannot be read, is too small to hold instances out of, or has no instance of `cities`
/// cities.
Config recordDataHashes(Config config);

/// Throws InputError, starting with a key, if the content of a source differs from its recorded hash.
void checkDataUnchanged(const Config& config);

/// Returns `count` training instances of one size. They depend only on the arguments and on the data.
///
/// The size is `cityCount`, unless `train-data` has smaller instances. It is then at most that of one random
/// instance, so that every instance is used.
std::vector<Instance> drawTrainingInstances(const Config& config, std::int64_t cityCount, std::int64_t count,
                                            RandomStream stream, std::int64_t step);

/// Returns one training instance of at most `cityCount` cities.
Instance drawTrainingInstance(const Config& config, std::int64_t cityCount, Random random);

/// Independent of the run's seed, so that runs can be compared on it; empty if the run does not validate. A
/// set of data may have fewer instances than `validation-size`.
std::vector<Instance> generateValidationSet(const Config& config);

std::vector<Instance> generateRunTestSet(const Config& config);

}  // namespace tourlab
