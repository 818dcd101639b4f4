#include <QMenuBar>
#include <QSignalSpy>
#include <QTextBrowser>
#include <QTreeWidget>

#include "tests/ui/window_fixture.h"
#include "ui/widgets/card.h"
#include "ui/widgets/headline_number.h"
#include "ui/widgets/tour_grid.h"

namespace tourlab::ui {

class WindowTest : public QObject, WindowFixture {
  Q_OBJECT

 private slots:
  void init() { setUp(); }
  void cleanup() { closeWindow(); }

  void trainsPlotsAndExports() {
    QVERIFY(!findWidget<QAction>("exportFigure")->isEnabled());
    trainUntilFinished(
        {{"steps", "150"}, {"batch-size", "64"}, {"learning-rate", "0.01"}, {"validation-steps", "50"}});
    const auto rows = readMetrics(getRunPath() / "metrics.csv");
    QCOMPARE(getPlottedStepCount(), 150);
    QCOMPARE(getPlottedStepCount("entropyPlot"), 150);
    QVERIFY(getPlotContent().isLogarithmic);
    QCOMPARE(getPlotContent().series.at(0).points.at(3).y, rows.back().validationGap.value());
    QCOMPARE(findWidget<HeadlineNumber>("headlineGap")->getValue(),
             QString::number(*rows.back().validationGap, 'f', 1) + '%');
    QCOMPARE(findWidget<HeadlineNumber>("headlineStep")->getValue(), "150");
    pressKey(Qt::Key_R, Qt::ControlModifier);
    // Validation, training, nearest neighbour, the reference and random tours.
    const auto series = getPlotContent().series;
    QCOMPARE(series.at(0).points.at(3).y, -rows.back().validationLength.value());
    QVERIFY(series[0].points[3].y > series[0].points[0].y);
    QVERIFY(std::abs(series.at(1).steps->getValue(150) + rows.back().result.trainLength) < 1e-5);
    QCOMPARE(series.at(3).name, "lk heuristic");
    QVERIFY(series[3].points[0].y > series[2].points[0].y &&
            series[2].points[0].y > series.at(4).points[0].y);
    QVERIFY(isPermutation(findWidget<TourGrid>("liveTours")->getScenes().at(5).tour, 7));

    pressKey(Qt::Key_D, Qt::ControlModifier | Qt::ShiftModifier);
    pressKey(Qt::Key_E, Qt::ControlModifier);
    selectItem("figureSize", "A slide");
    typeText("figureDpi", "50");
    QTRY_VERIFY_WITH_TIMEOUT(findWidget<QWidget>("figureOk")->isEnabled(), kTimeoutMs);
    saveViaDialog([&] { clickButton("figureOk"); }, "reward.png");
    const QImage image(QString::fromStdString(getPath("reward.png")));
    QCOMPARE(image.size(), QSize(500, 281));
    QCOMPARE(image.pixelColor(1, 1), QColor(Qt::white));
    saveViaShortcut(Qt::Key_E, Qt::ControlModifier | Qt::ShiftModifier, "metrics.csv");
    QCOMPARE(readFile(getPath("metrics.csv")), readFile(getRunPath() / "metrics.csv"));
  }

  void pausesStepsStopsAndResumes() {
    startRun({{"steps", "100000000"}, {"checkpoint-steps", "0"}});
    QTRY_VERIFY_WITH_TIMEOUT(getPlottedStepCount() > 3, kTimeoutMs);
    clickButton("pauseButton");
    // The metrics are flushed when training pauses.
    int pausedStepCount = 0;
    const auto isPaused = [&] {
      pausedStepCount = getPlottedStepCount();
      QTest::qWait(200);
      return pausedStepCount == getPlottedStepCount() &&
             pausedStepCount == std::ssize(readMetrics(getRunPath() / "metrics.csv"));
    };
    QTRY_VERIFY_WITH_TIMEOUT(isPaused(), kTimeoutMs);
    clickButton("stepButton");
    QTRY_COMPARE_WITH_TIMEOUT(getPlottedStepCount(), pausedStepCount + 1, kTimeoutMs);
    QTest::qWait(150);
    QCOMPARE(getPlottedStepCount(), pausedStepCount + 1);
    clickButton("stopButton");
    QTRY_VERIFY_WITH_TIMEOUT(
        getLabelText("runSummary").contains(QString("Stopped after %1 step").arg(pausedStepCount + 1)),
        kTimeoutMs);
    clickButton("resumeButton");
    QTRY_VERIFY_WITH_TIMEOUT(getPlottedStepCount() > pausedStepCount + 3, kTimeoutMs);
  }

  void closingDuringTrainingSavesTheRun() {
    startRun({{"steps", "100000000"}, {"checkpoint-steps", "0"}});
    QTRY_VERIFY_WITH_TIMEOUT(getPlottedStepCount() > 3, kTimeoutMs);
    pressKey(Qt::Key_Q, Qt::ControlModifier);
    QVERIFY(!getWindow().isVisible());
    closeWindow();
    const RunResult result = RunDirectory::open(getRunPath()).readResult().value();
    QCOMPARE(result.status, RunResult::Status::Interrupted);
    QCOMPARE(
        readSafetensors(RunDirectory::open(getRunPath()).getLastCheckpointPath()).metadata.at("tourlab.step"),
        std::to_string(result.steps));

    openWindow();
    QTRY_COMPARE_WITH_TIMEOUT(getPlottedStepCount(), result.steps, kTimeoutMs);
  }

  void formRejectsInvalidConfigAndNamesTheParameter() {
    typeText("parameterSearch", "head");
    QVERIFY(!findWidget<QWidget>("heads")->isVisible());
    QTest::keyClick(findWidget<QComboBox>("preset"), Qt::Key_Down);
    QVERIFY(findWidget<QWidget>("heads")->isVisible());
    typeText("heads", "3");
    QVERIFY(getLabelText("formProblem").startsWith("heads: 3 does not divide"));
    typeText("learning-rate", "fast");
    pressKey(Qt::Key_F5);
    QVERIFY(getLabelText("message").startsWith("learning-rate:"));
    QVERIFY(!std::filesystem::exists(getPath("runs")));
  }

  void divergedRunShowsAnError() {
    startRun({{"learning-rate", "1e30"}});
    QTRY_VERIFY_WITH_TIMEOUT(getLabelText("message").contains("no longer finite"), kTimeoutMs);
    QTRY_VERIFY(findWidget<QAction>("start")->isEnabled());
  }

  void stepsThroughATourOfPastedCities() {
    trainUntilFinished({{"glimpses", "1"}});
    QApplication::clipboard()->setText("Town\tX\tY\n<b>A\t0\t0\nB\t30\t0\nC\t30\t40\nD\t0\t40\nE\t15\t0\n");
    pressKey(Qt::Key_V, Qt::ControlModifier);
    QTRY_VERIFY_WITH_TIMEOUT(
        getScene().tour.size() == 5 && getScene().caption.contains("over the proven optimum"), kTimeoutMs);
    QVERIFY(getLabelText("inspectCities").contains("the proven optimum: 140"));
    QCOMPARE(getScene().tour,
             RunDirectory::open(getRunPath()).loadModel().solve({getScene().instance.get(), 1}).front());

    pressKey(Qt::Key_Right);
    QCOMPARE(getLabelText("stepLabel"), "Step 2 of 4");
    QCOMPARE(getScene().weights.at(getScene().tour[1]), 0);
    const auto* ranking = findWidget<QTreeWidget>("ranking");
    QCOMPARE(ranking->topLevelItemCount(), 3);
    QCOMPARE(ranking->topLevelItem(0)->text(0).toStdString(),
             getScene().instance->getCityLabel(getScene().tour[2]));
    const std::vector<float> outputWeights = getScene().weights;
    pressKey(Qt::Key_V);
    QVERIFY(getScene().caption.contains("Glimpse 1 at step 2") && getScene().weights != outputWeights);
    pressKey(Qt::Key_End);
    QVERIFY(getScene().weights.empty());

    saveViaShortcut(Qt::Key_S, Qt::ControlModifier, "stops.csv");
    QCOMPARE(testing::parseCsvRows(readFile(getPath("stops.csv"))).at(1).at(2), "<b>A");
  }

  void invalidFileKeepsTheDatasetAndMatrixShowsANote() {
    trainUntilFinished();
    writeFileAtomically(getPath("bad.csv"), "x,y\n1,2\n3,\n");
    QMimeData dropped;
    dropped.setUrls({QUrl::fromLocalFile(QString::fromStdString(getPath("bad.csv")))});
    QDragEnterEvent enter({}, Qt::CopyAction, &dropped, Qt::LeftButton, {});
    QDropEvent drop({}, Qt::CopyAction, &dropped, Qt::LeftButton, {});
    QApplication::sendEvent(&getWindow(), &enter);
    QApplication::sendEvent(&getWindow(), &drop);
    QTRY_VERIFY(getLabelText("message").contains("y is empty on line 3"));
    QVERIFY(getLabelText("inspectCities").startsWith("european-capitals"));

    QApplication::clipboard()->setText(
        "DIMENSION: 3\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: UPPER_ROW\nEDGE_WEIGHT_SECTION\n1 2 "
        "3\n");
    pressKey(Qt::Key_2, Qt::ControlModifier);
    pressKey(Qt::Key_V, Qt::ControlModifier);
    QTRY_VERIFY_WITH_TIMEOUT(getScene().note.contains("only a distance matrix"), kTimeoutMs);
  }

  void comparesOnAGeneratedSet() {
    trainUntilFinished();
    pressKey(Qt::Key_3, Qt::ControlModifier);
    generateSet(8, 40);
    QTRY_VERIFY(getLabelText("compareCities").contains("40 instances"));
    clickButton("compareButton");
    const auto* table = findWidget<QTreeWidget>("comparison");
    QTRY_COMPARE_WITH_TIMEOUT(table->topLevelItemCount(), 5, kTimeoutMs);
    double optimum = 0;
    for (const Instance& instance : generateTestSet({Distribution::Uniform, 8, 40, 1234}))
      optimum += testing::computeBruteForceOptimum(instance) / 40;
    QVERIFY(std::abs(table->topLevelItem(3)->text(1).toDouble() - optimum) < 1e-4);
    QCOMPARE(table->headerItem()->toolTip(2), "To the lk heuristic");
    QCOMPARE(table->topLevelItem(4)->text(0), "thesis-pointer-7 greedy");
    QVERIFY(table->topLevelItem(4)->text(3).startsWith("± ") && findWidget<QWidget>("gapPlot")->isVisible());
    QCOMPARE(findWidget<TourGrid>("comparedTours")->getScenes().size(), 5);
    QVERIFY(getLabelText("verdict").contains("beats thesis-pointer-7 greedy by"));

    QCOMPARE(table->topLevelItem(4)->text(4), "baseline");
    selectItem("comparisonBaseline", "Baseline: nearest");
    QCOMPARE(table->topLevelItem(0)->text(4), "baseline");
    QVERIFY(table->topLevelItem(3)->text(4).startsWith('-'));
    saveViaShortcut(Qt::Key_E, Qt::ControlModifier | Qt::ShiftModifier, "methods.csv");
    QCOMPARE(testing::parseCsvRows(readFile(getPath("methods.csv"))).back().back(), "nearest");
    doubleClickAt(table->viewport(), table->visualItemRect(table->topLevelItem(4)).center());
    QCOMPARE(getWindow().getCurrentPageId(), PageId::Inspect);
  }

  void methodNameIncludesTheDecodingOptions() {
    pressKey(Qt::Key_3, Qt::ControlModifier);
    auto* methods = findWidget<QTreeWidget>("methods");
    const QTreeWidgetItem* model = methods->findItems("tsp20", Qt::MatchExactly | Qt::MatchRecursive).at(0);
    QCOMPARE(model->parent()->text(0), "Bundled models");
    const QRect row = methods->visualItemRect(model);
    clickAt(methods->viewport(), QPoint(row.left() + 9, row.center().y()));
    selectItem("decodeMode", "reconstruct");
    QVERIFY(findWidget<QWidget>("decodeIterations")->isVisible());
    selectItem("decodeMode", "beam");
    enterText("beamWidth", "4");
    clickButton("augment");
    clickButton("polish");
    clickButton("compareButton");
    const auto* table = findWidget<QTreeWidget>("comparison");
    QTRY_COMPARE_WITH_TIMEOUT(table->topLevelItemCount(), 6, kTimeoutMs);
    QVERIFY2(table->topLevelItem(4)->text(0).startsWith("general"), "it is checked while there is no run");
    QCOMPARE(table->topLevelItem(5)->text(0), "tsp20 (taught) beam 4 + 8 symmetries + polish");
  }

  void comparePageUsesSuppliedToursAsReferences() {
    pressKey(Qt::Key_3, Qt::ControlModifier);
    // Both supplied tours cross the rectangle, with length 180 against an optimum of 140.
    const QString line = "0 0 30 40 30 0 0 40 output 1 2 3 4 1\n";
    pasteText(line + line);
    QTRY_VERIFY_WITH_TIMEOUT(getLabelText("compareCities").contains("2 instances"), kTimeoutMs);
    clickButton("compareButton");
    const auto* table = findWidget<QTreeWidget>("comparison");
    QTRY_COMPARE_WITH_TIMEOUT(table->topLevelItemCount(), 5, kTimeoutMs);
    QCOMPARE(table->topLevelItem(3)->text(2), "-22.22%");
  }

  void longJobShowsProgressAndCanBeCancelled() {
    pressKey(Qt::Key_3, Qt::ControlModifier);
    generateSet(200000, 1);
    QTRY_VERIFY_WITH_TIMEOUT(
        findWidget<QWidget>("jobCancel")->isVisible() && getLabelText("jobTitle").contains("reference"),
        kTimeoutMs);
    clickButton("jobCancel");
    QVERIFY(!findWidget<QWidget>("jobProgress")->isVisible());
  }

  void everyControlHasObjectAndAccessibleNames() {
    for (const QWidget* widget : getWindow().findChildren<QWidget*>()) {
      const bool isControl = widget->inherits("QAbstractButton") || widget->inherits("QComboBox") ||
                             widget->inherits("QAbstractSpinBox") || widget->inherits("QSlider") ||
                             widget->inherits("QCustomPlot");
      // Skips Qt's internal widgets, such as a tab bar's scroll buttons.
      if (!isControl || widget->objectName().startsWith("qt_") || widget->parent()->inherits("QTabBar") ||
          widget->inherits("QTableCornerButton"))
        continue;
      QVERIFY2(!widget->objectName().isEmpty() && !widget->accessibleName().isEmpty(),
               widget->metaObject()->className());
    }
  }

  void noMenuHasDuplicateMnemonics() {
    QList<QWidget*> menus{getWindow().menuBar()};
    for (QMenu* menu : getWindow().findChildren<QMenu*>()) menus << menu;
    for (const QWidget* menu : menus) {
      QMap<QKeySequence, QString> textsByMnemonic;
      for (const QAction* action : menu->actions()) {
        const QKeySequence mnemonic = QKeySequence::mnemonic(action->text());
        if (mnemonic.isEmpty()) continue;
        QVERIFY2(!textsByMnemonic.contains(mnemonic),
                 qPrintable(textsByMnemonic.value(mnemonic) + " and " + action->text()));
        textsByMnemonic[mnemonic] = action->text();
      }
    }
  }

  // T is also a shortcut of the Inspect page, which is hidden here.
  void menuMnemonicTakesPrecedenceOverAPageShortcut() {
    auto* importTours = findWidget<QAction>("importTours");
    // The handler would block in a file dialog.
    disconnect(importTours, &QAction::triggered, findWidget<QMenu>("fileMenu"), nullptr);
    const QSignalSpy spy(importTours, &QAction::triggered);
    pressKey(Qt::Key_F, Qt::AltModifier);
    QTRY_VERIFY(findWidget<QMenu>("fileMenu")->isVisible());
    pressKey(Qt::Key_M);
    QTRY_VERIFY(findWidget<QMenu>("importMenu")->isVisible());
    pressKey(Qt::Key_T);
    QTRY_COMPARE(spy.count(), 1);
  }

  void tourGridIsOperatedByKeyboard() {
    TourGrid grid({});
    grid.setScenes(std::vector<TourScene>(2));
    QCOMPARE(grid.focusPolicy(), Qt::TabFocus);
    const QSignalSpy spy(&grid, &TourGrid::sceneActivated);
    for (const Qt::Key key : {Qt::Key_Right, Qt::Key_Right, Qt::Key_Return}) QTest::keyClick(&grid, key);
    QCOMPARE(spy.count(), 1);
    QCOMPARE(spy.at(0).at(0).toInt(), 1);
  }

  void everyPageFitsASmallScreen() {
    trainUntilFinished();
    for (const Qt::Key key : {Qt::Key_0, Qt::Key_1, Qt::Key_2, Qt::Key_3, Qt::Key_4}) {
      pressKey(key, Qt::ControlModifier);
      QTest::qWait(1);
      const QSize size = getWindow().minimumSizeHint();
      QVERIFY2(size.width() <= 1024 && size.height() <= 640,
               qPrintable(QString("page %1: %2 × %3").arg(QChar(key)).arg(size.width()).arg(size.height())));
    }
  }

  void singleStepDrawsAValidationPoint() {
    fillForm({});
    pressKey(Qt::Key_F10);
    QTRY_VERIFY_WITH_TIMEOUT(!getPlotContent().series.empty() &&
                                 getPlotContent().series[0].points.size() == 1 &&
                                 getPlotContent().series[0].name == "thesis-pointer-7",
                             kTimeoutMs);
    const auto countSeriesPixels = [&] {
      const QImage image = findWidget<LivePlot>("mainPlot")->grab().toImage();
      const QColor colour =
          Colours::fromPalette(getWindow().palette()).adaptSeriesColour(getPlotContent().series[0].colour);
      // The legend's line is in the top rows.
      int pixelCount = 0;
      for (int y = 20; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x)
          pixelCount += static_cast<int>(image.pixelColor(x, y) == colour);
      }
      return pixelCount;
    };
    QTRY_VERIFY_WITH_TIMEOUT(countSeriesPixels() > 10, kTimeoutMs);
  }

  void backAndForwardReturnToTheRunAndThePage() {
    trainUntilFinished();
    const auto* tours = findWidget<TourGrid>("liveTours");
    const Tour tour = tours->getScenes().at(2).tour;
    doubleClickAt(tours, tours->getCellRect(2).center());
    QTRY_COMPARE_WITH_TIMEOUT(getWindow().getCurrentPageId(), PageId::Inspect, kTimeoutMs);
    QTRY_COMPARE_WITH_TIMEOUT(getScene().tour, tour, kTimeoutMs);
    QVERIFY(!findWidget<QWidget>("runList")->isVisible());
    pressKey(Qt::Key_T, Qt::ControlModifier);
    QCOMPARE(getLabelText("runTitle"), "New run");
    QVERIFY(!tours->isVisible());

    pressKey(Qt::Key_Left, Qt::AltModifier);
    QCOMPARE(getWindow().getCurrentPageId(), PageId::Inspect);
    pressKey(Qt::Key_Left, Qt::AltModifier);
    QTRY_COMPARE_WITH_TIMEOUT(getLabelText("runTitle"), "thesis-pointer-7", kTimeoutMs);
    QVERIFY(tours->isVisible());
    sendMouseEvent(QTest::MouseClick, tours, {5, 5}, Qt::ForwardButton);
    QCOMPARE(getWindow().getCurrentPageId(), PageId::Inspect);
  }

  void startsOnTheStartPageAndLaterOnTheLastPage() {
    closeWindow();
    openWindow(/*showsTrainPage=*/false);
    QCOMPARE(getWindow().getCurrentPageId(), PageId::Start);
    clickButton("openStudy");
    QTRY_COMPARE_WITH_TIMEOUT(getWindow().getCurrentPageId(), PageId::Sweep, kTimeoutMs);
    QVERIFY(std::filesystem::exists(getPath("tourlab/studies/thesis/scores.json")));
    findWidget<QAction>("showCompareView1")->trigger();
    pressKey(Qt::Key_Q, Qt::ControlModifier);
    closeWindow();
    openWindow(/*showsTrainPage=*/false);
    QVERIFY(findWidget<QWidget>("transferSizes")->isVisible());
  }

  void maximisesAViewAndScalesTheInterface() {
    trainUntilFinished();
    const auto* card = findWidget<Card>("mainCurve");
    QTest::qWait(1);
    const QSize size = card->size();
    clickButton("mainCurveMaximise");
    QTRY_VERIFY(card->width() > getWindow().width() - 100);
    pressKey(Qt::Key_Escape);
    QTRY_COMPARE(card->size(), size);

    const int titleSize = findWidget<QLabel>("runTitle")->font().pixelSize();
    pressKey(Qt::Key_Equal, Qt::ControlModifier);
    QVERIFY(findWidget<QLabel>("runTitle")->font().pixelSize() > titleSize);
    pressKey(Qt::Key_Minus, Qt::ControlModifier);
    QCOMPARE(findWidget<QLabel>("runTitle")->font().pixelSize(), titleSize);
    pressKey(Qt::Key_F11);
    QVERIFY(getWindow().isFullScreen());
  }

  void manualOpensAtTheCurrentPage() {
    pressKey(Qt::Key_3, Qt::ControlModifier);
    pressKey(Qt::Key_F1);
    const auto* manual = findWidget<QTextBrowser>("manualText");
    QTRY_VERIFY(manual->cursorForPosition({40, 20}).block().text() == "Compare");
  }
};

}  // namespace tourlab::ui

QTEST_MAIN(tourlab::ui::WindowTest)
#include "window_test.moc"
