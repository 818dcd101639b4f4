#include "ui/shell/run_tree.h"

#include <QCollator>
#include <QHeaderView>
#include <QScopedValueRollback>

#include <algorithm>
#include <cmath>
#include <set>

#include "ui/widgets/controls.h"
#include "ui/widgets/run_colour.h"
#include "ui/widgets/run_names.h"
#include "ui/widgets/swatch_delegate.h"

namespace tourlab::ui {
namespace {

// An item's key is one of these prefixes and a path; a group of seeds uses that of its oldest run.
constexpr int kKeyRole = SwatchDelegate::kFirstUnusedRole;
constexpr QChar kRunPrefix = u'r';
constexpr QChar kSeedsPrefix = u'g';
constexpr QChar kSweepPrefix = u's';

QString makeKey(QChar prefix, const std::filesystem::path& path) { return prefix + toQString(path.string()); }
QString getKey(const QTreeWidgetItem& item) { return item.data(0, kKeyRole).toString(); }

std::filesystem::path getPath(const QTreeWidgetItem& item, QChar prefix) {
  return getKey(item).startsWith(prefix) ? getKey(item).mid(1).toStdString() : "";
}

std::vector<std::filesystem::path> listItemRuns(const QTreeWidgetItem& item) {
  if (getKey(item).startsWith(kRunPrefix)) return {RunTree::getRunPath(item)};
  std::vector<std::filesystem::path> runs;
  for (int i = 0; i < item.childCount() && getKey(item).startsWith(kSeedsPrefix); ++i)
    runs.push_back(RunTree::getRunPath(*item.child(i)));
  return runs;
}

QString formatToolTip(const RunSummary& run) {
  if (!run.directory) return toQString(run.errorMessage);
  const RunLabels& labels = run.directory->getLabels();
  QStringList lines{toQString(run.getLabel()), toQString(labels.note),
                    toQString(formatCommandLineFlags(run.directory->getConfig()))};
  if (!labels.forkedFrom.empty()) lines << RunTree::tr("Forked from %1").arg(toQString(labels.forkedFrom));
  if (run.result) lines << toQString(run.result->formatSummary());
  lines << toQString(run.path.string());
  lines.removeAll({});
  return lines.join('\n');
}

// It formats its tooltip only on demand.
class RunItem final : public QTreeWidgetItem {
 public:
  explicit RunItem(const RunLibrary& library) : library_(library) {}

  QVariant data(int column, int role) const override {
    const RunSummary* run = role == Qt::ToolTipRole ? library_.findRun(RunTree::getRunPath(*this)) : nullptr;
    if (run != nullptr) return makePlainToolTip(formatToolTip(*run));
    return role == Qt::ToolTipRole ? makePlainToolTip(text(0)) : QTreeWidgetItem::data(column, role);
  }

 private:
  const RunLibrary& library_;
};

bool hasSetting(const Config& config, const QString& word) {
  try {
    const Parameter& parameter = findParameter(word.section('=', 0, 0).toStdString());
    Config requested;
    parameter.parseValue(requested, word.section('=', 1).toStdString());
    return parameter.hasSameValue(requested, config);
  } catch (const InputError&) {
    return false;  // an incomplete setting, or plain text
  }
}

}  // namespace

struct RunTree::Node {
  /// `seeds` has at least two runs, newest first.
  static Node fromSeeds(std::vector<Node> seeds);

  bool hasDescendant(const QString& descendantKey) const {
    return std::ranges::any_of(children, [&](const Node& child) {
      return child.key == descendantKey || child.hasDescendant(descendantKey);
    });
  }

  QString key;
  QString name;
  QString status = {};
  QString detail = {};
  std::optional<double> gap = {};
  QVariant progress = {};
  QVariant colour = {};
  QVariant checkState = {};
  std::size_t age = 0;  // the index in the library
  bool isExpandedByDefault = true;
  std::vector<Node> children = {};
};

RunTree::Node RunTree::Node::fromSeeds(std::vector<Node> seeds) {
  QStringList nameParts = seeds.back().name.split(',');
  nameParts.removeIf([](const QString& part) { return part.startsWith("seed="); });
  Node group{.key = kSeedsPrefix + seeds.back().key.mid(1),
             .name = nameParts.isEmpty() ? tr("seeds") : nameParts.join(','),
             .detail = tr("mean of %1 seeds").arg(seeds.size()),
             .gap = 0,
             .colour = seeds.back().colour,
             .checkState = seeds.front().checkState,
             .age = seeds.front().age};
  for (const Node& seed : seeds) {
    group.gap =
        group.gap && seed.gap ? std::optional(*group.gap + *seed.gap / std::ssize(seeds)) : std::nullopt;
    if (seed.checkState != group.checkState) group.checkState = static_cast<int>(Qt::PartiallyChecked);
  }
  if (!group.gap) group.detail = tr("%1 seeds").arg(seeds.size());
  group.children = std::move(seeds);
  return group;
}

RunTree::RunTree(RunLibrary& library) : library_(library) {
  setWidgetNames(this, "runs", tr("Runs"));
  new SwatchDelegate(this);
  setHeaderLabels({tr("Name"), tr("Gap")});
  headerItem()->setTextAlignment(Gap, Qt::AlignRight | Qt::AlignVCenter);
  headerItem()->setToolTip(Gap, tr("The latest gap on the validation set"));
  setTextElideMode(Qt::ElideMiddle);
  setSelectionMode(QAbstractItemView::ExtendedSelection);
  setExpandsOnDoubleClick(false);
  header()->setStretchLastSection(false);
  header()->setSectionsMovable(false);
  header()->setSectionResizeMode(Name, QHeaderView::Stretch);
  header()->setSectionResizeMode(Gap, QHeaderView::ResizeToContents);
  header()->setResizeContentsPrecision(0);

  connect(&library_, &RunLibrary::runsChanged, this, &RunTree::updateTree);
  connect(this, &QTreeWidget::itemSelectionChanged, this, [this] {
    if (isUpdating_) return;
    highlightedKeys_.clear();
    for (const QTreeWidgetItem* item : selectedItems()) highlightedKeys_ << getKey(*item);
    currentKey_ = currentItem() != nullptr ? getKey(*currentItem()) : QString();
    if (highlightedKeys_.size() == 1 && highlightedKeys_.cbegin()->startsWith(kRunPrefix))
      emit runChosen(getRunPath(*selectedItems().front()));
  });
  connect(this, &QTreeWidget::itemChanged, this, [this](const QTreeWidgetItem* item) {
    if (!isUpdating_) library_.setChecked(listItemRuns(*item), item->checkState(Name) == Qt::Checked);
  });
  const auto storeExpansion = [this](const QTreeWidgetItem* item) {
    if (isUpdating_) return;
    expansionsByKey_[getKey(*item)] = item->isExpanded();
    if (const Path sweep = getSweepPath(*item); !sweep.empty())
      library_.setSweepExpanded(sweep, item->isExpanded());
  };
  connect(this, &QTreeWidget::itemExpanded, this, storeExpansion);
  connect(this, &QTreeWidget::itemCollapsed, this, storeExpansion);
  updateTree();
}

void RunTree::setFilter(const QString& words) {
  filterWords_ = words.split(' ', Qt::SkipEmptyParts);
  updateTree();
}

void RunTree::setOrder(Order order) {
  order_ = order;
  updateTree();
}

QTreeWidgetItem* RunTree::findRunItem(const Path& run) const {
  const auto found = itemsByKey_.find(makeKey(kRunPrefix, run));
  return found == itemsByKey_.end() ? nullptr : found->second;
}

RunTree::Path RunTree::getRunPath(const QTreeWidgetItem& item) { return getPath(item, kRunPrefix); }
RunTree::Path RunTree::getSweepPath(const QTreeWidgetItem& item) { return getPath(item, kSweepPrefix); }

std::vector<RunTree::Path> RunTree::getHighlightedRuns() const {
  std::vector<Path> runs;
  std::set<Path> listedRuns;
  for (const QTreeWidgetItem* item : selectedItems()) {
    for (Path& run : listItemRuns(*item)) {
      if (listedRuns.insert(run).second) runs.push_back(std::move(run));
    }
  }
  return runs;
}

void RunTree::highlightRun(const Path& run) {
  if (highlightedKeys_.contains(makeKey(kRunPrefix, run))) return;
  currentKey_ = makeKey(kRunPrefix, run);
  highlightedKeys_ = {currentKey_};
  updateTree();
}

QString RunTree::formatStatus(const RunSummary& run) const {
  if (!run.directory) return tr("unreadable");
  if (const int position = library_.getQueuePosition(run.path); position > 0)
    return tr("queued %1").arg(position);
  const bool isTrainingInWindow = library_.isTrainingInWindow(run.path);
  if (isTrainingInWindow && library_.getTrainingSession().getState() == TrainingSession::State::Paused)
    return tr("paused");
  if (isTrainingInWindow || run.isTraining) return tr("training");
  if (!run.result) return run.latestRow.step > 0 ? tr("killed") : tr("not started");
  return QStringList{tr("finished"), tr("stopped early"), tr("stopped"),
                     tr("diverged")}[static_cast<int>(run.result->status)];
}

RunTree::Node RunTree::makeRunNode(const RunSummary& run) const {
  Node node{.key = makeKey(kRunPrefix, run.path),
            .name = toQString(run.getLabel()),
            .status = formatStatus(run),
            .gap = run.latestRow.validationGap,
            .colour = getRunColour(library_, run),
            .checkState = static_cast<int>(library_.isChecked(run.path) ? Qt::Checked : Qt::Unchecked),
            .age = static_cast<std::size_t>(&run - library_.getRuns().data())};
  if (node.status != tr("finished")) node.detail = node.status;
  if (run.directory && (run.isTraining || library_.isTrainingInWindow(run.path))) {
    node.progress = std::min(1.0, computeBudgetFraction(run.directory->getConfig().stopping,
                                                        run.latestRow.step, run.latestRow.seconds));
  }
  return node;
}

bool RunTree::matchesFilter(const RunSummary& run, const Node& node) const {
  if (filterWords_.isEmpty()) return true;
  QString text = node.name + ' ' + node.status + ' ' + toQString(run.path.filename().string());
  if (run.directory)
    text += toQString(' ' + run.directory->getLabels().note + ' ' + run.directory->getConfig().preset);
  return std::ranges::all_of(filterWords_, [&](const QString& word) {
    return text.contains(word, Qt::CaseInsensitive) ||
           (run.directory && word.contains('=') && hasSetting(run.directory->getConfig(), word));
  });
}

std::vector<RunTree::Node> RunTree::makeNodes() const {
  const RunCatalogue& catalogue = library_.getCatalogue();
  std::vector<std::optional<Node>> runNodes;
  for (const RunSummary& run : catalogue.runs) {
    Node node = makeRunNode(run);
    runNodes.push_back(matchesFilter(run, node) ? std::optional(std::move(node)) : std::nullopt);
  }
  // A fork is newer than its parent, so its own forks have been attached before it moves.
  std::map<std::size_t, std::vector<Node>> seedGroups;
  for (std::size_t i = 0; i < runNodes.size(); ++i) {
    if (!runNodes[i]) continue;
    const RunCatalogue::Relations& relations = catalogue.relations[i];
    const bool hasParent = relations.parentIndex && runNodes[*relations.parentIndex];
    (hasParent ? runNodes[*relations.parentIndex]->children : seedGroups[relations.seedGroup])
        .push_back(std::move(*runNodes[i]));
  }
  std::vector<Node> sweeps;
  for (const Path& sweep : catalogue.sweeps) {
    sweeps.push_back({.key = makeKey(kSweepPrefix, sweep),
                      .name = toQString(sweep.filename().string()),
                      .detail = tr("sweep"),
                      .age = runNodes.size(),
                      .isExpandedByDefault = false});
  }
  std::vector<Node> nodes;
  for (auto& [runIndex, seeds] : seedGroups) {
    const std::optional<std::size_t> sweepIndex = catalogue.relations[runIndex].sweepIndex;
    Node node = seeds.size() > 1 ? Node::fromSeeds(std::move(seeds)) : std::move(seeds.front());
    node.isExpandedByDefault = !sweepIndex;
    if (sweepIndex) {
      for (Node& child : node.children) {
        if (child.name.startsWith(node.name + ",seed=")) child.name.remove(0, node.name.size() + 1);
      }
      node.name = abbreviateSettings(node.name);
    }
    (sweepIndex ? sweeps[*sweepIndex].children : nodes).push_back(std::move(node));
  }
  for (Node& sweep : sweeps) {
    const auto isInName = [&](const QString& word) { return sweep.name.contains(word, Qt::CaseInsensitive); };
    if (!sweep.children.empty() || std::ranges::all_of(filterWords_, isInName))
      nodes.push_back(std::move(sweep));
  }
  sortNodes(nodes);
  return nodes;
}

void RunTree::sortNodes(std::vector<Node>& nodes) const {
  if (nodes.empty()) return;
  std::ranges::stable_sort(nodes, {}, &Node::age);
  if (order_ == Order::ByName || order_ == Order::ByStatus) {
    QCollator collator(QLocale::English);
    collator.setNumericMode(true);
    std::ranges::stable_sort(nodes, collator, order_ == Order::ByName ? &Node::name : &Node::status);
  }
  if (order_ == Order::ByGap)
    std::ranges::stable_sort(nodes, {}, [](const Node& node) { return node.gap.value_or(INFINITY); });
  for (Node& node : nodes) sortNodes(node.children);
}

// Items are reused by position, so that the view keeps its scroll position and a click in progress.
void RunTree::updateItems(QTreeWidgetItem* parent, const std::vector<Node>& nodes) {
  while (parent->childCount() > std::ssize(nodes)) delete parent->child(parent->childCount() - 1);
  for (int i = 0; i < std::ssize(nodes); ++i) {
    if (i == parent->childCount()) parent->addChild(new RunItem(library_));
    QTreeWidgetItem* item = parent->child(i);
    const Node& node = nodes[i];
    itemsByKey_[node.key] = item;
    item->setData(Name, kKeyRole, node.key);
    item->setText(Name, node.name);
    item->setData(Name, Qt::AccessibleDescriptionRole, node.status);
    item->setData(Name, Qt::CheckStateRole, node.checkState);
    item->setData(Name, SwatchDelegate::kColourRole, node.colour);
    item->setData(Name, SwatchDelegate::kDetailRole, node.detail);
    item->setData(Name, SwatchDelegate::kProgressRole, node.progress);
    item->setText(Gap, node.gap ? formatPercent(*node.gap, *node.gap < 99.5 ? 1 : 0) : QString());
    item->setTextAlignment(Gap, Qt::AlignRight | Qt::AlignVCenter);
    item->setChildIndicatorPolicy(node.key.startsWith(kSweepPrefix)
                                      ? QTreeWidgetItem::ShowIndicator
                                      : QTreeWidgetItem::DontShowIndicatorWhenChildless);
    updateItems(item, node.children);
    // The current run is revealed, unless the user has collapsed its group.
    if (node.hasDescendant(currentKey_) && expansionsByKey_.try_emplace(node.key, true).second &&
        node.key.startsWith(kSweepPrefix)) {
      QMetaObject::invokeMethod(
          this, [this, sweep = getSweepPath(*item)] { library_.setSweepExpanded(sweep, true); },
          Qt::QueuedConnection);
    }
    const auto expansion = expansionsByKey_.find(node.key);
    item->setExpanded(expansion != expansionsByKey_.end() ? expansion->second : node.isExpandedByDefault);
    if (item->isSelected() != highlightedKeys_.contains(node.key)) item->setSelected(!item->isSelected());
    if (node.key == currentKey_ && item != currentItem())
      setCurrentItem(item, Name, QItemSelectionModel::NoUpdate);
  }
}

void RunTree::updateTree() {
  const QScopedValueRollback updating(isUpdating_, true);
  const std::vector<Node> nodes = makeNodes();
  itemsByKey_.clear();
  // With a layout pending, the view skips its work for each changed item.
  scheduleDelayedItemsLayout();
  updateItems(invisibleRootItem(), nodes);
  emit rowsChanged();
}

}  // namespace tourlab::ui
