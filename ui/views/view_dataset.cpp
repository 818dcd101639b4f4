#include "ui/views/view_dataset.h"

#include <fmt/format.h>
#include <QJsonArray>
#include <QRegularExpression>
#include <algorithm>
#include "core/support/names.h"
#include "ui/graphics/text_format.h"
#include "ui/models/cities.h"
#include "ui/models/import_choices.h"

namespace tourlab::ui {

namespace {

QString computeHash(const Dataset& dataset) {
  std::string hashes;
  for (const Instance& instance : dataset.instances) hashes += fmt::format("{:x} ", instance.computeHash());
  return hashContent(hashes);
}

std::string getString(const QJsonValue& value) { return value.toString().toStdString(); }

template <class Value>
QJsonArray encodeNumbers(const std::vector<Value>& values) {
  QJsonArray array;
  for (const Value value : values) array << static_cast<double>(value);
  return array;
}

template <class Value>
std::vector<Value> decodeNumbers(const QJsonValue& array) {
  std::vector<Value> values;
  for (const auto& value : array.toArray()) {
    if (!value.isDouble()) throw InputError("an instance has a value that is not a number");
    if constexpr (std::is_floating_point_v<Value>) {
      values.push_back(value.toDouble());
    } else {
      values.push_back(static_cast<Value>(value.toInteger(-1)));
    }
  }
  return values;
}

QJsonObject encodeInstance(const Instance& instance) {
  std::vector<double> coordinates;
  for (const Point& point : instance.points) {
    coordinates.insert(coordinates.end(), {point.x, point.y});
    if (hasThreeCoordinates(instance.metric)) coordinates.push_back(point.z);
  }
  std::vector<int> fixedEdges;
  for (const auto& [from, to] : instance.fixedEdges) fixedEdges.insert(fixedEdges.end(), {from, to});
  QJsonArray cityNames;
  for (const std::string& name : instance.cityNames) cityNames << toQString(name);
  QJsonObject encoded{{"name", toQString(instance.name)},
                      {"sourceName", toQString(instance.sourceName)},
                      {"sourceIndex", instance.sourceIndex},
                      {"cityCount", instance.cityCount},
                      {"metric", toQString(getMetricName(instance.metric))}};
  for (const auto& [key, array] : {std::pair("coordinates", encodeNumbers(coordinates)),
                                   {"weights", encodeNumbers(instance.weights)},
                                   {"cityNames", cityNames},
                                   {"nodeNumbers", encodeNumbers(instance.nodeNumbers)},
                                   {"fixedEdges", encodeNumbers(fixedEdges)},
                                   {"tour", encodeNumbers(instance.suppliedTour)}}) {
    if (!array.isEmpty()) encoded[key] = array;
  }
  return encoded;
}

Metric decodeMetric(const std::string& name) {
  for (int value = 0; value <= static_cast<int>(Metric::Euclidean3d); ++value) {
    if (getMetricName(static_cast<Metric>(value)) == name) return static_cast<Metric>(value);
  }
  throw InputError("an instance has the unknown metric {}", quoteForMessage(name));
}

Instance decodeInstance(const QJsonObject& encoded) {
  Instance instance{.name = getString(encoded["name"]),
                    .sourceIndex = std::max(0, encoded["sourceIndex"].toInt()),
                    .cityCount = encoded["cityCount"].toInt(-1),
                    .metric = decodeMetric(getString(encoded["metric"])),
                    .weights = decodeNumbers<double>(encoded["weights"]),
                    .nodeNumbers = decodeNumbers<std::int64_t>(encoded["nodeNumbers"]),
                    .suppliedTour = decodeNumbers<int>(encoded["tour"]),
                    .sourceName = getString(encoded["sourceName"])};
  const auto coordinates = decodeNumbers<double>(encoded["coordinates"]);
  const std::size_t dimensionCount = hasThreeCoordinates(instance.metric) ? 3 : 2;
  for (std::size_t i = 0; i + dimensionCount <= coordinates.size(); i += dimensionCount)
    instance.points.push_back(
        {coordinates[i], coordinates[i + 1], dimensionCount == 3 ? coordinates[i + 2] : 0});
  for (const auto& name : encoded["cityNames"].toArray()) instance.cityNames.push_back(getString(name));
  const auto edgeEnds = decodeNumbers<int>(encoded["fixedEdges"]);
  for (std::size_t i = 0; i + 1 < edgeEnds.size(); i += 2)
    instance.fixedEdges.emplace_back(edgeEnds[i], edgeEnds[i + 1]);

  const std::int64_t cityCount = instance.cityCount;
  const bool isExplicit = instance.metric == Metric::Explicit;
  const auto isEmptyOrComplete = [&](const auto& values) {
    return values.empty() || std::ssize(values) == cityCount;
  };
  if (cityCount < 0 || !isEmptyOrComplete(instance.points) || !isEmptyOrComplete(instance.cityNames) ||
      !isEmptyOrComplete(instance.nodeNumbers) ||
      (isExplicit ? std::ssize(instance.weights) != cityCount * (cityCount - 1) / 2
                  : std::ssize(instance.points) != cityCount) ||
      (!instance.suppliedTour.empty() && !isPermutation(instance.suppliedTour, instance.cityCount)) ||
      std::ranges::any_of(edgeEnds, [&](int city) { return city < 0 || city >= cityCount; })) {
    throw InputError("the arrays of the instance {} do not match its cityCount of {}",
                     quoteForMessage(instance.name), cityCount);
  }
  checkMagnitudes(instance);
  checkFixedEdges(instance);
  return instance;
}

Dataset generateFromRecipe(const QJsonObject& recipe) {
  return Cities::makeGeneratedDataset(
      {parseName<Distribution>(kDistributionNames, getString(recipe["distribution"]), "distribution"),
       recipe["cityCount"].toInteger(), recipe["instanceCount"].toInteger(1), recipe["seed"].toInteger()});
}

}  // namespace

QJsonObject encodeViewDataset(const Dataset& dataset) {
  QJsonObject encoded{{"name", toQString(dataset.name)}, {"hash", computeHash(dataset)}};
  // A generated set's name states its recipe. A file may have such a name too, so the result is compared.
  static const QRegularExpression kGeneratedName(R"(^([a-z]+)-\d+-seed-(\d{1,10})$)");
  if (const auto match = kGeneratedName.match(toQString(dataset.name));
      match.hasMatch() && toQStringList(kDistributionNames).contains(match.captured(1)) &&
      match.captured(2).toLongLong() <= kMaxSeed) {
    const QJsonObject recipe{{"distribution", match.captured(1)},
                             {"cityCount", dataset.instances.front().cityCount},
                             {"instanceCount", static_cast<qint64>(dataset.instances.size())},
                             {"seed", match.captured(2).toLongLong()}};
    if (encoded["hash"] == computeHash(generateFromRecipe(recipe))) return {{"generate", recipe}};
  }
  std::int64_t valueCount = 0;
  for (const Instance& instance : dataset.instances)
    valueCount += instance.cityCount + std::ssize(instance.weights);
  if (valueCount > kMaxEmbeddedValueCount) return encoded;
  QJsonArray instances;
  for (const Instance& instance : dataset.instances) instances << encodeInstance(instance);
  encoded["instances"] = instances;
  return encoded;
}

std::shared_ptr<Dataset> decodeViewDataset(const QJsonObject& encoded, const Dataset& current) {
  if (encoded.isEmpty()) return nullptr;
  const QString currentHash = computeHash(current);
  Dataset dataset{getString(encoded["name"])};
  if (encoded.contains("sample")) {
    dataset = Cities::readSample(encoded["sample"].toString());
  } else if (encoded.contains("generate")) {
    dataset = generateFromRecipe(encoded["generate"].toObject());
  } else {
    for (const auto& instance : encoded["instances"].toArray())
      dataset.instances.push_back(decodeInstance(instance.toObject()));
  }
  if (dataset.instances.empty()) {
    if (encoded["hash"] == currentHash) return nullptr;
    throw InputError("the cities {} were too many to embed; open them, and then this view again",
                     quoteForMessage(dataset.name));
  }
  return dataset.name == current.name && computeHash(dataset) == currentHash
             ? nullptr
             : std::make_shared<Dataset>(std::move(dataset));
}

}  // namespace tourlab::ui
