#include <QTabBar>
#include <QTreeView>
#include <algorithm>
#include <cmath>
#include <filesystem>
#include "core/analysis/analysis_findings.h"
#include "core/analysis/model_analysis.h"
#include "tests/ui/window_fixture.h"
#include "ui/figures/chart.h"
#include "ui/graphics/text_format.h"
#include "ui/widgets/tour_grid.h"

namespace tourlab::ui {

class AnalyseTest : public QObject, WindowFixture {
  Q_OBJECT

  static AnalysisResult computeExpected(AnalysisKind kind, const std::vector<Instance>& instances,
                                        const AnalysisOptions& options = {}) {
    const NamedModel model = loadBundledModel("tsp20");
    return runAnalysis(kind, PolicyMethod{model.name, model.model}, instances, options, {});
  }
  // Returns the instances.
  std::vector<Instance> openSmallSet() {
    generateSet(10, 12);
    if (!QTest::qWaitFor([&] { return getWindow().getCurrentPageId() == PageId::Inspect; }, kTimeoutMs))
      qFatal("the generated set did not open");
    return generateTestSet({Distribution::Uniform, 10, 12, 1234});
  }
  void doubleClickCell(const QString& name, int row, int column) const {
    const auto* table = findWidget<QTreeView>(name);
    doubleClickAt(table->viewport(), table->visualRect(table->model()->index(row, column)).center());
  }

 private slots:
  void init() { setUp(); }
  void cleanup() { closeWindow(); }

  void eachTabStatesTheFindingOfTheCommandLine() {
    const std::vector<Instance> instances = openSmallSet();
    pressKey(Qt::Key_5, Qt::ControlModifier);
    selectItem("analyseModel", "tsp20");
    for (int index = 0; index < std::ssize(kAnalysisNames); ++index) {
      clickTab("analyseTabs", index);
      const QString expected =
          toQString(formatFinding(computeExpected(static_cast<AnalysisKind>(index), instances)));
      QTRY_COMPARE_WITH_TIMEOUT(getLabelText(toQString(kAnalysisNames[index]) + "Finding"), expected,
                                kTimeoutMs);
    }
  }

  void componentsAreDisabledTogetherAndLeadToTheInspector() {
    const std::vector<Instance> instances = openSmallSet();
    pressKey(Qt::Key_5, Qt::ControlModifier);
    selectItem("analyseModel", "tsp20");
    clickTab("analyseTabs", 1);
    QTRY_VERIFY_WITH_TIMEOUT(getLabelText("ablationStatus").startsWith("12 instances"), kTimeoutMs);
    QAbstractItemModel* table = findWidget<QTreeView>("ablationTable")->model();
    std::vector<std::string> components;
    for (const int row : {2, 3}) {
      table->setData(table->index(row, 0), Qt::Checked, Qt::CheckStateRole);
      components.push_back(table->index(row, 0).data().toString().toStdString());
    }
    const InterventionResult expected =
        computeExpected(AnalysisKind::Ablation, instances, {.ablations = {components}}).interventions.back();
    QTRY_VERIFY_WITH_TIMEOUT(getLabelText("ablationCombination")
                                 .contains(toQString(Measurement::fromMean({}, expected.gap).format(2))),
                             kTimeoutMs);
    doubleClickCell("ablationTable", 1, 1);
    QCOMPARE(getWindow().getCurrentPageId(), PageId::Inspect);
    QTRY_VERIFY_WITH_TIMEOUT(getLabelText("inspectProvenance").contains("without encoder1"), kTimeoutMs);
  }

  void enterOnTheHeadGridOpensTheInspector() {
    openSmallSet();
    pressKey(Qt::Key_5, Qt::ControlModifier);
    selectItem("analyseModel", "tsp20");
    auto* grid = findWidget<QWidget>("headGrid1");
    QTRY_VERIFY_WITH_TIMEOUT(grid->isVisible() && getLabelText("headsStatus").startsWith("12 instances"),
                             kTimeoutMs);
    for (const Qt::Key key : {Qt::Key_Right, Qt::Key_Return}) QTest::keyClick(grid, key);
    QCOMPARE(getWindow().getCurrentPageId(), PageId::Inspect);
  }

  void comparedInstanceOpensInTheInspector() {
    const std::vector<Instance> instances = openSmallSet();
    pressKey(Qt::Key_3, Qt::ControlModifier);
    clickButton("compareButton");
    const auto* table = findWidget<QTreeView>("instanceTable");
    QTRY_VERIFY_WITH_TIMEOUT(table->model()->rowCount() == 12 && findWidget<QTabBar>("setTabs")->isVisible(),
                             kTimeoutMs);
    clickTab("setTabs", 1);
    doubleClickCell("instanceTable", 2, 0);
    QCOMPARE(getWindow().getCurrentPageId(), PageId::Inspect);
    QTRY_VERIFY_WITH_TIMEOUT(getScene().instance && getScene().instance->points == instances[2].points,
                             kTimeoutMs);
  }

  void updateTabShowsEachStepAndLeavesTheMetricsUnchanged() {
    const Settings settings{{"threads", "1"}, {"steps", "12"}};
    fillForm(settings);
    clickTab("trainTabs", 1);
    QString equation;
    for (int step = 1; step <= 2; ++step) {
      findWidget<QAction>("step")->trigger();
      QTRY_VERIFY_WITH_TIMEOUT(
          getLabelText("lossEquation").contains("loss") && getLabelText("lossEquation") != equation,
          kTimeoutMs);
      equation = getLabelText("lossEquation");
    }
    pressKey(Qt::Key_F5);
    QTRY_VERIFY_WITH_TIMEOUT(getLabelText("runSummary").contains("Finished"), kTimeoutMs);
    TrainingControl control;
    train(RunDirectory::create(getPath("unobserved"), testing::makeTinyConfig(settings)).getPath(), control);
    const auto readMetrics = [](const std::filesystem::path& run) {
      auto rows = testing::parseCsvRows(readFile(run / "metrics.csv"));
      for (auto& row : rows) row.at(1).clear();
      return rows;
    };
    const auto rows = readMetrics(getRunPath());
    QVERIFY(rows == readMetrics(getPath("unobserved")));
    const auto lossColumn = std::ranges::find(rows[0], "actor_loss") - rows[0].begin();
    QVERIFY2(equation.contains(QString::number(std::abs(std::stod(rows[2].at(lossColumn))), 'f', 3)),
             qPrintable(equation));
  }
};

}  // namespace tourlab::ui

QTEST_MAIN(tourlab::ui::AnalyseTest)
#include "analyse_test.moc"
