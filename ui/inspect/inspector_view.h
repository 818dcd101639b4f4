#pragma once

#include <QWidget>

#include <memory>
#include <optional>
#include <vector>

#include "ui/figures/trace_figures.h"
#include "ui/models/reconstruction.h"
#include "ui/widgets/card.h"
#include "ui/widgets/page_figures.h"

namespace tourlab::ui {

/// The highlighted city and step. Each determines the other, since a city is chosen at exactly one step.
struct Highlight {
  int city = kNoCity;
  int step = 0;
  bool operator==(const Highlight&) const = default;
};

/// The state that all the inspector's views draw.
struct InspectorState {
  TourScene cities;
  /// Both may be null. They have the city count of `cities`, whose points may have moved since the trace.
  std::shared_ptr<const ModelTrace> traced;
  std::shared_ptr<const ModelTrace> comparisonTrace;
  int step = 0;  ///< 0 while the complete tour is shown
  /// Of `traced` at `step`, or at step 1 if that is 0. The output probabilities come first.
  std::shared_ptr<const StepAttention> attention = std::make_shared<StepAttention>();
  int viewIndex = 0;                   ///< the index in `attention->views` of the one on the canvas
  std::optional<Reference> reference;  ///< of the instance of `traced`
  /// These two belong to `traced`, and may be null.
  std::shared_ptr<const Regret> regret;
  std::shared_ptr<const ReconstructedTour> reconstruction;
  QString regretNote;  ///< why `regret` is null
  bool isReconstructing = false;
  bool inTourOrder = true;
  /// The components of the model that `traced` was decoded without, and all that it has.
  std::vector<std::string> disabledComponents;
  std::vector<std::string> components;
  /// The user selects each next city, and nothing shows the policy's choice.
  bool isPredicting = false;
  Highlight highlight;

  bool hasSteps() const { return !attention->views.empty(); }
  const AttentionView& getView() const { return attention->views.at(viewIndex); }
  /// Whether the reconstructed tour is shown, in place of the complete greedy one.
  bool showsReconstruction() const { return step == 0 && reconstruction; }
  /// Such as "greedy" or "reconstruct 100". These three describe the tour in view, and require `traced`.
  std::string describeDecoding() const;
  const Tour& getShownTour() const {
    return showsReconstruction() ? reconstruction->tour : traced->getTour();
  }
  double getShownLength() const {
    return showsReconstruction() ? reconstruction->lengths.back() : traced->length;
  }

  /// The order of the heat maps' cities.
  Tour getCityOrder() const {
    return inTourOrder ? traced->getTour() : makeIdentityTour(traced->instance->cityCount);
  }
  /// A city's index in that order, or `kNoCity` if `city` is `kNoCity`.
  int findIndex(int city) const {
    return inTourOrder && city != kNoCity ? traced->findTourIndex(city) : city;
  }
};

/// One of the linked views. It refreshes only while it is visible.
class InspectorView : public QWidget {
  Q_OBJECT

 public:
  void setState(const InspectorState& state) {
    state_ = state;
    if (isVisible()) refresh();
  }
  /// Whether it has anything to show for `state`. Otherwise it is hidden.
  virtual bool isAvailable(const InspectorState& /*state*/) const { return true; }
  /// The registered figures that it shows.
  virtual std::vector<FigureView> listFigureViews() { return {}; }

 signals:
  /// Emitted with a default value when the mouse leaves.
  void highlightChanged(tourlab::ui::Highlight mark);
  void stepSelected(int step);
  void citySelected(int city);
  void viewSelected(int viewIndex);
  void componentToggled(const std::string& component, bool isDisabled);

 protected:
  const InspectorState& getState() const { return state_; }
  virtual void refresh() = 0;
  void showEvent(QShowEvent* /*event*/) override { refresh(); }
  void hideEvent(QHideEvent* event) override;
  /// Fills this view with a card, which `getCard` then returns.
  Card* createCard(const QString& name, const QString& title, QWidget* content = nullptr);
  Card* getCard() const { return card_; }

 private:
  InspectorState state_;
  Card* card_ = nullptr;
};

}  // namespace tourlab::ui
