#include "core/sweep/results_csv.h"

#include "core/formats/csv_cells.h"
#include "core/formats/delimited.h"
#include "core/support/names.h"
#include "core/sweep/strategy.h"

namespace tourlab {

std::string formatKeyHeadings(const SweepSchedule& schedule) {
  std::string csv;
  for (const std::string& key : schedule.keys) {
    // The columns `steps` and `seconds` hold what a run used, so varied budgets need other names.
    csv += key == "steps" || key == "seconds" ? key + "_budget," : key + ",";
  }
  return csv;
}

std::string formatResultsCsv(const SweepSchedule& schedule) {
  const std::vector<std::string>& measurementNames = findStrategy(schedule.spec).getTraits().measurementNames;
  std::string csv = formatKeyHeadings(schedule);
  csv +=
      "seed,status,steps,seconds,train_length,validation_length,test_length,test_gap_percent,"
      "validation_gap_percent,";
  for (const std::string& name : measurementNames) csv += formatCsvText(name) + ",";
  csv += "run,message\n";
  for (const SweepRun& run : schedule.runs) {
    const RunScores& scores = run.scores;
    for (const std::string& value : schedule.points[run.pointIndex].values) csv += value + ",";
    csv += fmt::format("{},{},{},{:.4f},", run.seed, getEnumName(kSweepStatusNames, run.status),
                       scores.stepCount, scores.seconds);
    for (const auto& number : {scores.trainLength, scores.validationLength, scores.testLength, scores.testGap,
                               scores.validationGap})
      csv += formatCsvNumber(number) + ",";
    for (const std::string& name : measurementNames) {
      const auto measurement = scores.measurements.find(name);
      csv += measurement == scores.measurements.end() ? "," : formatCsvNumber(measurement->second) + ",";
    }

    csv += fmt::format("{},{}\n", formatCsvText("runs/" + run.name),
                       formatCsvText(replaceControlCharacters(scores.errorMessage)));
  }
  return csv;
}

}  // namespace tourlab
