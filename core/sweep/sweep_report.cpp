#include "core/sweep/sweep_report.h"

#include "core/sweep/ranking.h"

namespace tourlab {

std::vector<std::string> listFindings(const SweepSchedule& schedule, const RunSet& runs,
                                      std::span<const AxisConclusion> conclusions,
                                      const SweepHistory& history) {
  std::vector<std::string> paragraphs;
  for (const AxisConclusion& conclusion : conclusions)
    paragraphs.push_back(conclusion.formatSentence() +
                         (conclusion.basis.empty() ? "" : " " + conclusion.basis));
  for (const std::string& sentence : describeBest(schedule, runs)) paragraphs.push_back(sentence);
  if (std::string warning = history.describeImprovingRuns(schedule, runs); !warning.empty())
    paragraphs.push_back(std::move(warning));
  return paragraphs;
}

}  // namespace tourlab
