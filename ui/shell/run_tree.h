#pragma once

#include <QSet>
#include <QTreeWidget>

#include <map>

#include "ui/models/run_library.h"

namespace tourlab::ui {

/// The library's runs, filtered and sorted, under their sweeps, their groups of seeds and the runs that they
/// were forked from. A run's dot has its colour, and is filled while the run is checked.
class RunTree : public QTreeWidget {
  Q_OBJECT

 public:
  using Path = std::filesystem::path;
  enum Column : std::uint8_t { Name, Gap, ColumnCount };
  enum class Order : std::uint8_t { Newest, ByName, ByGap, ByStatus };

  explicit RunTree(RunLibrary& library);

  /// Every word must be in the run's name, note, status or preset, or be a matching `key=value`.
  void setFilter(const QString& words);
  void setOrder(Order order);

  /// Null if the run is filtered out or unknown.
  QTreeWidgetItem* findRunItem(const Path& run) const;
  /// Each is empty unless the item is of that kind.
  static Path getRunPath(const QTreeWidgetItem& item);
  static Path getSweepPath(const QTreeWidgetItem& item);
  /// A highlighted group of seeds stands for its runs.
  std::vector<Path> getHighlightedRuns() const;
  /// Makes `run` the only highlighted one, unless it is highlighted already. An empty path highlights none.
  void highlightRun(const Path& run);

 signals:
  /// The user has highlighted exactly one run.
  void runChosen(const std::filesystem::path& run);
  void rowsChanged();

 private:
  struct Node;

  QString formatStatus(const RunSummary& run) const;
  Node makeRunNode(const RunSummary& run) const;
  bool matchesFilter(const RunSummary& run, const Node& node) const;
  std::vector<Node> makeNodes() const;
  void sortNodes(std::vector<Node>& nodes) const;
  void updateItems(QTreeWidgetItem* parent, const std::vector<Node>& nodes);
  void updateTree();

  RunLibrary& library_;
  QStringList filterWords_;
  Order order_ = Order::Newest;
  std::map<QString, QTreeWidgetItem*> itemsByKey_;
  std::map<QString, bool> expansionsByKey_;  // the user's choices
  QSet<QString> highlightedKeys_;
  QString currentKey_;
  bool isUpdating_ = false;
};

}  // namespace tourlab::ui
