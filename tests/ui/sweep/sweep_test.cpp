#include <QAbstractItemModelTester>

#include "core/sweep/analysis.h"
#include "core/sweep/sweep_directory.h"
#include "tests/ui/window_fixture.h"
#include "ui/figures/overlay_plot.h"
#include "ui/figures/parallel_plot.h"
#include "ui/figures/pivot_map.h"
#include "ui/sweep/result_view.h"
#include "ui/sweep/sweep_page.h"

namespace tourlab::ui {

class SweepTest : public QObject, WindowFixture {
  Q_OBJECT

  void startSweep(const Settings& fixed) {
    fillForm(fixed);
    pressKey(Qt::Key_F9);
    selectItem("sweepKey1", "width");
    typeText("sweepValues1", "8, 16");
    selectItem("sweepKey2", "glimpses");
    typeText("sweepValues2", "0 1");
    typeText("sweepSeeds", "2");
    QTRY_VERIFY_WITH_TIMEOUT(
        getLabelText("sweepEstimate").startsWith("8 runs") && findWidget<QWidget>("sweepOk")->isEnabled(),
        kTimeoutMs);
    clickButton("sweepOk");
    activateWindow();
  }
  void waitForState(const QString& expectedText) const {
    QTRY_VERIFY_WITH_TIMEOUT(getLabelText("sweepState").contains(expectedText), kTimeoutMs);
  }
  void selectTab(SweepTab tab) const {
    findWidget<QTabBar>("sweepTabs")->setCurrentIndex(static_cast<int>(tab));
    const auto* views = getWindow().findChild<SweepViews*>();
    QTRY_VERIFY_WITH_TIMEOUT(
        views->getAnalysis() != nullptr && views->getAnalysis()->selection.tab == tab &&
            !hasPendingRun(*views->getAnalysis()->slice.schedule, views->getAnalysis()->slice.runs),
        kTimeoutMs);
  }
  SweepSchedule readStoredSchedule() const {
    return SweepDirectory::open(getRunPath("sweep-width")).readScheduleWithProgress();
  }

 private slots:
  void init() { setUp(); }
  void cleanup() { closeWindow(); }

  void showsResultsThatCanBeBrushedAndOpened() {
    startSweep({{"threads", "1"}});
    waitForState("8 of 8 runs ended");
    const SweepSchedule schedule = readStoredSchedule();
    selectTab(SweepTab::Pivot);
    const auto* map = findWidget<PivotMap>("pivotMap");
    QCOMPARE(map->getPivot()->getCell(1, 0).value.number,
             (*schedule.runs[4].scores.testGap + *schedule.runs[5].scores.testGap) / 2);
    clickAt(map, map->getCellRect(1, 1).center());
    QVERIFY(getLabelText("sweepChoice").startsWith("width=16, glimpses=1"));

    auto* table = findWidget<ResultView>("sweepTable");
    const QAbstractItemModelTester tester(table->model());
    table->sortByColumn(0, Qt::DescendingOrder);
    QCOMPARE(table->model()->index(0, 0).data(), "16");

    selectTab(SweepTab::Parallel);
    const auto* plot = findWidget<ParallelPlot>("parallelPlot");
    const auto getAxisPixel = [&](double fraction) { return plot->getBands().front().mapToPixel(fraction); };
    sendMouseEvent(QTest::MousePress, plot, getAxisPixel(0.4));
    moveMouse(plot, getAxisPixel(-0.02));
    sendMouseEvent(QTest::MouseRelease, plot, getAxisPixel(-0.02));
    QTRY_COMPARE(table->getTable().rows.size(), 2);
    clickAt(table->viewport(), table->visualRect(table->model()->index(0, 0)).center());
    QVERIFY(getLabelText("sweepChoice").startsWith("width=8"));
    clickButton("clearBrushesButton");
    QTRY_COMPARE(table->getTable().rows.size(), 4);

    saveViaShortcut(Qt::Key_E, Qt::ControlModifier | Qt::ShiftModifier, "settings.tex");
    QVERIFY(readFile(getPath("settings.tex")).find("\\toprule") != std::string::npos);
    clickButton("openSweepRunButton");
    QTRY_COMPARE_WITH_TIMEOUT(getPlottedStepCount(), 6, kTimeoutMs);
    QVERIFY(getLabelText("runTitle").startsWith("width=8"));
  }

  void statesConclusionsAndPlotsCurvesAndOtherSizes() {
    startSweep({{"threads", "1"}});
    waitForState("8 of 8 runs ended");
    selectTab(SweepTab::Curves);
    const SweepSchedule schedule = readStoredSchedule();
    const AxisConclusion expected =
        drawConclusions(schedule, getAllRuns(schedule), SweepMetric::TestGap).at(1);
    QCOMPARE(getLabelText("sweepFinding-glimpses").toLower(), QString::fromStdString(expected.finding));
    const auto* curves = findWidget<OverlayPlot>("sweepCurves");
    clickAt(findWidget<QLabel>("sweepFinding-width"), {2, 2});
    QTRY_VERIFY_WITH_TIMEOUT(!curves->getSeries().empty() && curves->getSeries().front().name == "width 8" &&
                                 curves->getSeries().front().seedCount == 2,
                             kTimeoutMs);
    QCOMPARE(curves->getSeries().back().name, "nearest neighbour");

    auto* page = getWindow().findChild<SweepPage*>();
    const PageState curvesState = page->saveState();
    selectTab(SweepTab::Generalisation);
    typeText("sweepTestCount", "3");
    enterText("sweepTestCities", "5, 9");
    const auto* sizes = findWidget<OverlayPlot>("sweepSizes");
    QTRY_COMPARE_WITH_TIMEOUT(sizes->getSeries().size(), 3, kTimeoutMs);
    QCOMPARE(sizes->getSeries().front().line.getPoints().back().x, 9);
    page->restoreState(curvesState);
    QTRY_VERIFY(curves->isVisible());

    selectTab(SweepTab::Pivot);
    const auto* map = findWidget<PivotMap>("pivotMap");
    clickAt(map, map->getCellRect(1, 1).center());
    clickButton("useSweepSettingsButton");
    const Config form = getWindow().findChild<ParameterForm*>()->getConfig();
    QCOMPARE(std::pair(form.model.width, form.model.glimpses),
             (std::pair<std::int64_t, std::int64_t>(16, 1)));
    pressKey(Qt::Key_4, Qt::ControlModifier);
    QTRY_VERIFY(map->isVisible());
    sendMouseEvent(QTest::MouseDClick, map, map->getCellRect(1, 0).center());
    QTRY_VERIFY_WITH_TIMEOUT(
        !map->isVisible() &&
            getWindow().findChild<SweepPage*>()->saveState()["selectedRun"].toString().startsWith(
                "width=16,glimpses=0"),
        kTimeoutMs);
  }

  void pausesStopsAndResumesInAnotherWindow() {
    startSweep({{"threads", "1"}, {"steps", "100000000"}, {"checkpoint-steps", "0"}});
    waitForState("training");
    clickButton("pauseSweepButton");
    waitForState("paused");
    clickButton("stopSweepButton");
    waitForState("stopped");
    const SweepRun first = readStoredSchedule().runs.front();
    closeWindow();

    openWindow();
    getWindow().openPath(QString::fromStdString(getRunPath("sweep-width")));
    waitForState("stopped");
    clickButton("resumeSweepButton");
    QTRY_VERIFY_WITH_TIMEOUT(readStoredSchedule().runs.front().scores.stepCount > first.scores.stepCount,
                             kTimeoutMs);
    closeWindow();
    QCOMPARE(readStoredSchedule().runs.front().status, SweepRun::Status::Interrupted);
  }

  void addsSeeds() {
    startSweep({{"threads", "1"}});
    waitForState("8 of 8 runs ended");
    QTRY_VERIFY_WITH_TIMEOUT(findWidget<QAction>("addSeeds")->isEnabled(), kTimeoutMs);
    clickButton("addSeedsButton");
    QTest::keyClick(findWidget<QInputDialog>("seedsDialog"), Qt::Key_Return);
    waitForState("12 of 12 runs ended");
  }
};

}  // namespace tourlab::ui

QTEST_MAIN(tourlab::ui::SweepTest)
#include "sweep_test.moc"
