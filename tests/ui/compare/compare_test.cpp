#include <QTableWidget>

#include "tests/ui/train/run_list_fixture.h"
#include "ui/compare/compare_page.h"
#include "ui/figures/overlay_plot.h"

namespace tourlab::ui {

class CompareTest : public QObject, RunListFixture {
  Q_OBJECT

  void showCompareTab(int index) const {
    pressKey(Qt::Key_3, Qt::ControlModifier);
    clickTab("compareTabs", index);
  }

 private slots:
  void init() { setUp(); }
  void cleanup() { closeWindow(); }

  void overlaysRunsAndAveragesSeeds() {
    const Settings frozenSettings{
        {"learning-rate", "0"}, {"steps", "60"}, {"cities", "20"}, {"checkpoint-steps", "0"}};
    trainExternally("a", {});
    trainExternally("b", {{"seed", "2"}});
    trainExternally("c", frozenSettings);
    for (const char* name : {"a", "b", "c"}) clickRun(name, /*onCheckBox=*/true);
    showCompareTab(2);
    selectItem("curveMeasure", "training length");
    selectItem("curveAbscissa", "instances");
    auto* plot = findWidget<OverlayPlot>("curves");
    QTRY_VERIFY_WITH_TIMEOUT(plot->xAxis->label() == "instances" && plot->getSeries().size() == 2,
                             kTimeoutMs);
    const auto [minimum, maximum] =
        std::minmax({readMetrics(getRunPath("a") / "metrics.csv")[2].result.trainLength,
                     readMetrics(getRunPath("b") / "metrics.csv")[2].result.trainLength});
    const OverlayPlot::Series& seeds = plot->getSeries()[0];
    QCOMPARE(seeds.name, "a");
    QCOMPARE(seeds.seedCount, 2);
    QCOMPARE(seeds.line.interpolateValue(24), (minimum + maximum) / 2);
    QCOMPARE(seeds.upperEdge.interpolateValue(24), maximum);
    plot->replot();
    moveMouse(plot, {plot->xAxis->coordToPixel(24), 100});
    QVERIFY2(plot->getReadoutText().contains(QString::number((minimum + maximum) / 2, 'g', 5) + " at 24: a"),
             qPrintable(plot->getReadoutText()));

    const auto* table = findWidget<QTableWidget>("differences");
    QStringList keys;
    for (int i = 1; i < table->columnCount(); ++i) keys << table->horizontalHeaderItem(i)->text();
    QCOMPARE(keys, (QStringList{"cities", "learning-rate", "steps", "checkpoint-steps", "seed"}));
    QVERIFY(getLabelText("troubles").startsWith("c: The policy is no better than nearest neighbour"));
    clickButton("curveSeeds");
    QTRY_VERIFY_WITH_TIMEOUT(
        plot->getSeries().size() == 3 && plot->yAxis->scaleType() == QCPAxis::stLogarithmic, kTimeoutMs);
    saveViaShortcut(Qt::Key_E, Qt::ControlModifier | Qt::ShiftModifier, "curves.csv");
    QCOMPARE(testing::parseCsvRows(readFile(getPath("curves.csv"))).size(), 1 + 6 + 6 + 60);
  }

  void savedViewRestoresTheReferenceSolver() {
    showCompareTab(2);
    auto* page = getWindow().findChild<ComparePage*>();
    auto* reference = findWidget<QComboBox>("referenceSolver");
    reference->setCurrentText("exact");
    const PageState state = page->saveViewState();
    reference->setCurrentText("lk");
    page->restoreState(state);
    QCOMPARE(reference->currentText(), "exact");
  }

  void comparesRunsOnOtherSizesAndDistributions() {
    trainExternally("a", {});
    trainExternally("b", {{"seed", "2"}});
    for (const char* name : {"a", "b"}) clickRun(name, /*onCheckBox=*/true);
    showCompareTab(1);
    typeText("transferSizes", "6; 9, 6");  // a repeated size is ignored
    typeText("transferCount", "30");
    clickButton("compareButton");
    const auto* table = findWidget<QTreeWidget>("transfer");
    QTRY_COMPARE_WITH_TIMEOUT(table->topLevelItemCount(), 4, kTimeoutMs);
    const QTreeWidgetItem* set = table->topLevelItem(2);
    QVERIFY(set->text(0).startsWith("6 cities, clustered"));
    const std::vector<Instance> instances = generateTestSet({Distribution::Clustered, 6, 30, 1234});
    const auto computeMeanGap = [&](const char* name) {
      const auto lengths = computeTourLengths(
          instances, RunDirectory::open(getRunPath(name)).loadModel().solve(instances, {}, {1}));
      double sum = 0;
      for (int i = 0; i < 30; ++i)
        sum += computeGapPercent(lengths[i], testing::computeBruteForceOptimum(instances[i]));
      return sum / 30;
    };
    const double difference = computeMeanGap("a") - computeMeanGap("b");
    // The newer run, b, comes first.
    QCOMPARE(set->child(difference < 0 ? 5 : 4)->text(4), "baseline");
    QVERIFY(set->child(difference < 0 ? 4 : 5)
                ->text(4)
                .startsWith("+" + QString::number(std::abs(difference), 'f', 2) + " ± "));

    selectItem("transferPlotted", "clustered");
    const OverlayPlot::Series& seeds = findWidget<OverlayPlot>("transferPlot")->getSeries().at(4);
    QCOMPARE(seeds.name, "a greedy");
    QCOMPARE(seeds.seedCount, 2);
    QVERIFY(std::abs(seeds.line.interpolateValue(6).value() -
                     (computeMeanGap("a") + computeMeanGap("b")) / 2) < 1e-3);
  }
};

}  // namespace tourlab::ui

QTEST_MAIN(tourlab::ui::CompareTest)
#include "compare_test.moc"
