#include "core/solvers/relaxation.h"

#include <Highs.h>

#include <algorithm>
#include <map>

#include "core/solvers/fixed_edges.h"

namespace tourlab::solvers {

Relaxation::Relaxation(const Instance& instance, double costScale, const Deadline& deadline)
    : instance_(instance), costScale_(costScale), deadline_(deadline), highs_(std::make_unique<Highs>()) {
  highs_->setOptionValue("output_flag", false);
  highs_->setOptionValue("threads", 1);
  highs_->setOptionValue("presolve", "off");
  highs_->setOptionValue("simplex_scale_strategy", 0);
  // Steepest-edge weights would be recomputed after every change of the rows.
  highs_->setOptionValue("simplex_dual_edge_weight_strategy", 1);
  highs_->setOptionValue("dual_feasibility_tolerance", 1e-9);
  highs_->setCallback([this](int, const std::string&, const HighsCallbackOutput*, HighsCallbackInput* input,
                             void*) { input->user_interrupt = deadline_.hasExpired(); });
  highs_->startCallback(kCallbackSimplexInterrupt);
}

Relaxation::~Relaxation() = default;

void Relaxation::setEdges(std::vector<Edge> edges) {
  edges_ = std::move(edges);
  incidentEdges_.assign(instance_.cityCount, {});
  const FixedEdges fixedEdges(instance_);
  HighsLp lp;
  lp.num_col_ = static_cast<HighsInt>(edges_.size());
  lp.num_row_ = instance_.cityCount;
  lp.row_lower_.assign(instance_.cityCount, 2);
  lp.row_upper_ = lp.row_lower_;
  lp.col_upper_.assign(edges_.size(), 1);
  lp.a_matrix_.value_.assign(2 * edges_.size(), 1);
  for (int edge = 0; edge < lp.num_col_; ++edge) {
    const auto [a, b] = edges_[edge];
    lp.col_cost_.push_back(instance_.getDistance(a, b) / costScale_);
    lp.col_lower_.push_back(fixedEdges.hasEdge(a, b) ? 1 : 0);
    for (const int city : {a, b}) {
      lp.a_matrix_.index_.push_back(city);
      incidentEdges_[city].push_back(edge);
    }
    lp.a_matrix_.start_.push_back(2 * edge + 2);
  }
  highs_->passModel(std::move(lp));
  addRows(cuts_);
}

void Relaxation::addRows(std::span<const Cut> cuts) {
  std::vector<double> lower;
  std::vector<HighsInt> starts;
  std::vector<HighsInt> columns;
  std::vector<double> coefficients;
  std::vector<bool> isInSet(instance_.cityCount);
  for (const Cut& cut : cuts) {
    std::map<int, double> crossings;
    for (const auto& set : cut.sets) {
      for (const int city : set) isInSet[city] = true;
      for (const int city : set) {
        for (const int edge : incidentEdges_[city]) {
          if (isInSet[edges_[edge].first] != isInSet[edges_[edge].second]) ++crossings[edge];
        }
      }
      for (const int city : set) isInSet[city] = false;
    }
    lower.push_back(cut.minCrossingCount);
    starts.push_back(static_cast<HighsInt>(columns.size()));
    for (const auto& [edge, count] : crossings) {
      columns.push_back(edge);
      coefficients.push_back(count);
    }
  }
  const std::vector<double> upper(cuts.size(), kHighsInf);
  highs_->addRows(static_cast<HighsInt>(cuts.size()), lower.data(), upper.data(),
                  static_cast<HighsInt>(columns.size()), starts.data(), columns.data(), coefficients.data());
}

void Relaxation::addCuts(std::vector<Cut> cuts) {
  addRows(cuts);
  std::ranges::move(cuts, std::back_inserter(cuts_));
  slackSolveCounts_.resize(cuts_.size());
}

void Relaxation::dropSlackCuts() {
  constexpr int kMaxSlackSolveCount = 30;
  std::vector<HighsInt> rows;
  std::size_t keptCount = 0;
  for (std::size_t i = 0; i < cuts_.size(); ++i) {
    if (slackSolveCounts_[i] > kMaxSlackSolveCount) {
      rows.push_back(instance_.cityCount + static_cast<HighsInt>(i));
    } else {
      std::swap(cuts_[keptCount], cuts_[i]);
      slackSolveCounts_[keptCount++] = slackSolveCounts_[i];
    }
  }
  cuts_.resize(keptCount);
  slackSolveCounts_.resize(keptCount);
  if (!rows.empty()) highs_->deleteRows(static_cast<HighsInt>(rows.size()), rows.data());
}

void Relaxation::setBounds(int edge, double lower, double upper) {
  highs_->changeColBounds(edge, lower, upper);
}

std::optional<double> Relaxation::solveLp(bool isEstimate) {
  constexpr HighsInt kEstimateIterationCount = 40;
  const HighsBasis savedBasis = isEstimate ? highs_->getBasis() : HighsBasis();
  highs_->setOptionValue("simplex_iteration_limit", isEstimate ? kEstimateIterationCount : kHighsIInf);
  highs_->run();
  const HighsModelStatus status = highs_->getModelStatus();
  const double length =
      status == HighsModelStatus::kInfeasible ? kHighsInf : costScale_ * highs_->getObjectiveValue();
  if (isEstimate) {
    highs_->setBasis(savedBasis);
    return length;
  }
  if (status == HighsModelStatus::kInfeasible) return length;
  if (status != HighsModelStatus::kOptimal) return std::nullopt;
  values_ = highs_->getSolution().col_value;
  duals_ = highs_->getSolution().row_dual;
  const auto& rows = highs_->getBasis().row_status;
  for (std::size_t i = 0; i < cuts_.size(); ++i) {
    slackSolveCounts_[i] =
        rows[instance_.cityCount + i] == HighsBasisStatus::kBasic ? slackSolveCounts_[i] + 1 : 0;
  }
  return length;
}

// An edge crosses a set's boundary [a in set] + [b in set] - 2 [both in set] times, so each cut's dual
// is added to its cities' potentials, and only pairs inside one set need a correction.
std::optional<Relaxation::Pricing> Relaxation::priceEdges(double limit, std::size_t maxEdgesPerCity) const {
  const int n = instance_.cityCount;
  Pricing pricing;
  std::vector<double> potential(n);
  for (int city = 0; city < n; ++city)
    pricing.lowerBound += 2 * (potential[city] = costScale_ * duals_[city]);
  std::vector<std::vector<std::pair<const std::vector<int>*, double>>> setsByCity(n);
  for (std::size_t i = 0; i < cuts_.size(); ++i) {
    const double dual = costScale_ * duals_[n + i];
    if (dual <= 0) continue;
    pricing.lowerBound += dual * cuts_[i].minCrossingCount;
    for (const auto& set : cuts_[i].sets) {
      for (const int city : set) {
        potential[city] += dual;
        setsByCity[city].emplace_back(&set, dual);
      }
    }
  }

  const FixedEdges fixedEdges(instance_);
  std::vector<double> correction(n);
  std::vector<WeightedEdge> pricedEdges;
  for (int a = 0; a < n; ++a) {
    if (deadline_.hasExpired()) return std::nullopt;
    std::ranges::fill(correction, 0);
    for (const auto& [set, dual] : setsByCity[a]) {
      for (const int b : *set) correction[b] += 2 * dual;
    }
    pricedEdges.clear();
    for (int b = a + 1; b < n; ++b) {
      const double cost = instance_.getDistance(a, b) - potential[a] - potential[b] + correction[b];
      if (cost < 0 || fixedEdges.hasEdge(a, b)) pricing.lowerBound += cost;
      if (cost < limit) pricedEdges.push_back({a, b, cost});
    }
    std::ranges::stable_sort(pricedEdges, {}, &WeightedEdge::weight);
    pricedEdges.resize(std::min(pricedEdges.size(), maxEdgesPerCity));
    pricing.edges.insert(pricing.edges.end(), pricedEdges.begin(), pricedEdges.end());
  }
  return pricing;
}

}  // namespace tourlab::solvers
