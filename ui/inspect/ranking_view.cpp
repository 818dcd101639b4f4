#include "ui/inspect/ranking_view.h"

#include <QEvent>
#include <QHeaderView>
#include <QStyledItemDelegate>

#include <algorithm>
#include <functional>
#include <utility>

#include "ui/models/cities.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/job_progress.h"

namespace tourlab::ui {
namespace {

enum Column : std::uint8_t { CityColumn, ProbabilityColumn, WeightColumn, RegretColumn };
// A cell's tag, and the length of its bar from 0 to 1.
constexpr int kTagRole = Qt::UserRole;
constexpr int kBarRole = Qt::UserRole + 1;

constexpr float kWidestWeight = 1e-9F;  // its text has a sign

QString formatWeight(float weight) {
  constexpr double kResolution = 1e-3;
  return weight > 0 && weight < kResolution ? '<' + QLocale().toString(kResolution, 'f', 3)
                                            : QLocale().toString(weight, 'f', 3);
}

class CandidateDelegate final : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    const Colours colours = Colours::fromPalette(option.palette);
    if (option.state.testFlag(QStyle::State_Selected)) painter->fillRect(option.rect, colours.selection);
    if (option.state.testFlags(QStyle::State_HasFocus | QStyle::State_KeyboardFocusChange))
      paintRoundedBox(*painter, option.rect, metrics::kTrackHeight, Qt::transparent, colours.blue);
    const QRect area = option.rect.adjusted(spacing::kTiny, 0, -spacing::kTiny, 0);
    const QString text = index.data().toString();
    painter->setPen(colours.foreground);
    if (index.column() == CityColumn) {
      paintCity(*painter, area, text.simplified(), index.data(kTagRole).toString(), colours);
      return;
    }
    painter->setFont(getFont(TextRole::Body));
    drawTabularText(*painter, area, Qt::AlignRight, text);
    if (index.column() != ProbabilityColumn) return;
    const double height = scalePixels(metrics::kTrackHeight) * 2;
    QRectF bar(
        area.left(), QRectF(area).center().y() - height / 2,
        area.width() - computeTabularWidth(painter->font(), formatWeight(kWidestWeight)) - spacing::kSmall,
        height);
    if (bar.width() <= 0) return;
    paintRoundedBox(*painter, bar, metrics::kTrackHeight, colours.track);
    bar.setWidth(bar.width() * index.data(kBarRole).toDouble());
    if (bar.width() >= 1) paintRoundedBox(*painter, bar, metrics::kTrackHeight, colours.orange);
  }

  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
    return {0, option.fontMetrics.height() + spacing::kSmall};
  }

 private:
  static void paintCity(QPainter& painter, QRect area, const QString& name, const QString& tag,
                        const Colours& colours) {
    const bool isBest = tag == RankingView::tr("best");
    painter.setFont(getFont(tag.isEmpty() ? TextRole::Body : TextRole::Strong));
    if (isBest) painter.setPen(colours.green);
    painter.drawText(area, Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(name, Qt::ElideRight, area.width()));
    area.setLeft(area.left() + painter.fontMetrics().horizontalAdvance(name) + spacing::kSmall);
    painter.setFont(getFont(TextRole::Caption));
    painter.setPen(isBest ? colours.green : colours.muted);
    if (painter.fontMetrics().horizontalAdvance(tag) <= area.width())
      painter.drawText(area, Qt::AlignVCenter, tag);
  }
};

}  // namespace

RankingView::RankingView() : list_(setWidgetNames(new QTreeWidget, "ranking", tr("Cities by probability"))) {
  list_->setHeaderLabels({tr("City"), tr("Probability"), tr("Weight"), tr("Regret")});
  for (const Column column : {ProbabilityColumn, WeightColumn, RegretColumn})
    list_->headerItem()->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
  list_->headerItem()->setToolTip(RegretColumn,
                                  tr("How much this choice would lengthen the best completion of the tour."));
  list_->setToolTip(tr("Click a city to mark it in every view; double-click to force it."));
  list_->setFrameShape(QFrame::NoFrame);
  list_->setRootIsDecorated(false);
  list_->setUniformRowHeights(true);
  list_->setMouseTracking(true);
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  list_->setMinimumHeight(2 * metrics::kControlHeight);
  list_->setItemDelegate(new CandidateDelegate(this));
  list_->header()->setStretchLastSection(false);
  for (const Column column : {CityColumn, ProbabilityColumn})
    list_->header()->setSectionResizeMode(column, QHeaderView::Stretch);
  list_->viewport()->installEventFilter(this);
  // In the header, the progress does not move the rows under the mouse.
  auto* progress = new JobProgress("candidatesJob");
  progress->watchJob(regretJob_);
  createCard("candidates", tr("Next city"), list_)->addHeaderWidget(progress, 1);

  connect(list_, &QTreeWidget::entered, this,
          [this](const QModelIndex& index) { emit highlightChanged({cities_.at(index.row())}); });
  connect(list_, &QTreeWidget::viewportEntered, this, [this] { emit highlightChanged({}); });
  connect(list_->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
          [this](const QModelIndex& index) {
            if (index.isValid() && !list_->signalsBlocked()) emit citySelected(cities_.at(index.row()));
          });
  connect(list_, &QTreeWidget::activated, this,
          [this](const QModelIndex& index) { emit cityForced(cities_.at(index.row())); });
  constexpr int kDebounceMs = 100;
  debounceTimer_.setSingleShot(true);
  debounceTimer_.setInterval(kDebounceMs);
  connect(&debounceTimer_, &QTimer::timeout, this, &RankingView::requestRegrets);
}

bool RankingView::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::Leave) emit highlightChanged({});
  return false;
}

void RankingView::refresh() {
  const QSignalBlocker blocker(list_);
  const InspectorState& state = getState();
  const decltype(lastRequest_) request{state.attention, state.regret, state.step, state.viewIndex};
  if (std::exchange(lastRequest_, request) != request) updateRanking();
  for (int row = 0; row < std::ssize(cities_); ++row)
    list_->topLevelItem(row)->setSelected(cities_[row] == state.highlight.city);
}

void RankingView::updateRanking() {
  constexpr std::ptrdiff_t kMaxRowCount = 50;
  const InspectorState& state = getState();
  regretJob_.cancel();
  debounceTimer_.stop();
  list_->selectionModel()->clearCurrentIndex();
  cities_.clear();
  if (state.step == 0) {
    list_->clear();
    return;
  }
  const Tour& tour = state.traced->getTour();
  const StepAttention& attention = *state.attention;
  const int chosenCity = tour[state.step];
  const int bestCity = state.regret ? state.regret->getBestCity(state.step) : kNoCity;
  const auto getProbability = [&](int city) { return attention.getCityWeight(0, city); };
  cities_ = attention.tokens ? attention.tokens->nearCities : Tour(tour.begin() + state.step, tour.end());
  const std::ptrdiff_t rowCount = std::min(kMaxRowCount, std::ssize(cities_));
  std::ranges::partial_sort(cities_, cities_.begin() + rowCount, std::greater(), getProbability);
  cities_.resize(rowCount);
  for (const int city : {chosenCity, bestCity}) {
    if (city != kNoCity && std::ranges::count(cities_, city) == 0) cities_.push_back(city);
  }

  list_->setColumnHidden(WeightColumn, state.viewIndex == 0);
  list_->setColumnHidden(RegretColumn, std::ssize(tour) > kMaxRegretCities);
  for (const Column column : {WeightColumn, RegretColumn})
    list_->header()->resizeSection(
        column, fontMetrics().horizontalAdvance(formatWeight(kWidestWeight)) + spacing::kLarge);
  list_->headerItem()->setToolTip(WeightColumn, getViewTitle(state.getView()));
  while (list_->topLevelItemCount() > std::ssize(cities_))
    delete list_->takeTopLevelItem(list_->topLevelItemCount() - 1);
  while (list_->topLevelItemCount() < std::ssize(cities_)) list_->addTopLevelItem(new QTreeWidgetItem);
  for (int row = 0; row < std::ssize(cities_); ++row) {
    const int city = cities_[row];
    QTreeWidgetItem* item = list_->topLevelItem(row);
    item->setText(CityColumn, toQString(state.traced->instance->getCityLabel(city)));
    item->setData(CityColumn, kTagRole,
                  city == chosenCity ? tr("chosen")
                  : city == bestCity ? tr("best")
                                     : QString());
    item->setText(ProbabilityColumn, formatWeight(getProbability(city)));
    item->setData(ProbabilityColumn, kBarRole, getProbability(city));
    item->setText(WeightColumn, formatWeight(attention.getCityWeight(state.viewIndex, city)));
    const bool isRegretKnown = state.regret && (city == chosenCity || city == bestCity);
    item->setText(RegretColumn,
                  isRegretKnown
                      ? formatRegretValue(city == chosenCity ? state.regret->stepRegrets[state.step - 1] : 0)
                      : QString());
  }
  if (state.regret && !state.regret->bestCompletions.empty()) debounceTimer_.start();
}

// Each candidate costs a search, so only the likeliest get one, once the step has stopped changing.
void RankingView::requestRegrets() {
  constexpr std::ptrdiff_t kMaxCandidateCount = 8;
  const InspectorState& state = getState();
  if (!state.regret || state.regret->bestCompletions.empty() || state.step == 0 || !isVisible()) {
    lastRequest_ = {};
    return;
  }
  const Tour candidates(cities_.begin(), cities_.begin() + std::min(kMaxCandidateCount, std::ssize(cities_)));
  regretJob_.start(
      tr("Regrets"),
      [traced = state.traced, regret = state.regret, step = state.step,
       candidates](const ExecutionContext& context) {
        return measureCandidateRegrets(*traced->instance, traced->getTour(), *regret, step, candidates,
                                       Cities::kExactTimeLimitSeconds, context);
      },
      [this](const std::vector<double>& regrets) {
        for (int row = 0; row < std::ssize(regrets); ++row)
          list_->topLevelItem(row)->setText(RegretColumn, formatRegretValue(regrets[row]));
      });
}

}  // namespace tourlab::ui
