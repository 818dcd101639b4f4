#include <QTabBar>
#include <QTreeWidget>

#include <numeric>

#include "core/analysis/trace_summary.h"
#include "core/formats/dataset.h"
#include "core/formats/tour_file.h"
#include "core/neural/learner.h"
#include "tests/ui/window_fixture.h"
#include "ui/figures/trace_figures.h"
#include "ui/graphics/cell_geometry.h"
#include "ui/graphics/text_format.h"
#include "ui/inspect/step_scrubber.h"
#include "ui/widgets/heat_map.h"
#include "ui/widgets/tour_grid.h"

namespace tourlab::ui {

class InspectorTest : public QObject, WindowFixture {
  Q_OBJECT

  TourCanvas* getCanvas() const { return findWidget<TourCanvas>("inspectCanvas"); }
  void waitForCaption(const QString& part) const {
    QTRY_VERIFY2_WITH_TIMEOUT(getScene().caption.contains(part), qPrintable(getScene().caption), kTimeoutMs);
  }
  void useModel(const QString& name) const {
    selectItem("inspectModel", name);
    waitForCaption(name);
  }
  void goToStep(int step) const {
    pressKey(Qt::Key_Home);
    for (int i = 1; i < step; ++i) pressKey(Qt::Key_Right);
  }
  QTabBar* getTabBar() const { return findWidget<QTabBar>("attentionTabs"); }
  QStringList listTabs() const {
    QStringList names;
    for (int i = 0; i < getTabBar()->count(); ++i) {
      if (getTabBar()->isTabVisible(i)) names << getTabBar()->tabText(i);
    }
    return names;
  }
  void showTab(const QString& name) const {
    QApplication::processEvents();
    for (int i = 0; i < getTabBar()->count(); ++i) {
      if (getTabBar()->tabText(i) == name) clickAt(getTabBar(), getTabBar()->tabRect(i).center());
    }
    QApplication::processEvents();
  }
  StepScrubber* getScrubber() const { return findWidget<StepScrubber>("stepSlider"); }
  Page* getPage() const { return findWidget<Page>("inspectPage"); }
  // Opens an untrained step encoder with 2 heads in each layer.
  Model useStepEncoder(const std::string& layerCount) const {
    const Model model =
        Learner(
            makeConfig(
                {{"preset", "step-encoder"}, {"width", "8"}, {"heads", "2"}, {"step-layers", layerCount}}))
            .getSnapshot();
    writeFileAtomically(getPath("tiny.safetensors"), encodeSafetensors(model.save()));
    getPage()->restoreState({{state_key::kModel, toQString(getPath("tiny.safetensors").string())}});
    waitForCaption("tiny");
    return model;
  }
  Trace makeTrace(const std::string& model, const Tour& forced = {}) const {
    return {loadBundledModel(model).model, *getScene().instance, forced};
  }
  static QColor getPixelColour(QWidget* widget, QPointF position) {
    return widget->grab().toImage().pixelColor(position.toPoint());
  }

 private slots:
  void init() {
    setUp();
    pressKey(Qt::Key_2, Qt::ControlModifier);
    useModel("tsp100");
    waitForCaption("over the proven optimum");
  }
  void cleanup() { closeWindow(); }

  void showsGreedyTourAndPlays() {
    QVERIFY(getScene().caption.startsWith("tsp100 (taught), greedy"));
    QCOMPARE(getScene().tour, makeTrace("tsp100").getTour());
    QCOMPARE(getLabelText("stepLabel"), "Step 1 of 31");
    QVERIFY(getLabelText("inspectProvenance").contains("trained by imitation · greedy"));
    for (int i = 0; i < 3; ++i) pressKey(Qt::Key_Plus);
    QCOMPARE(findWidget<QComboBox>("playSpeed")->currentText(), "8×");
    pressKey(Qt::Key_P);
    QTRY_COMPARE_WITH_TIMEOUT(getLabelText("stepLabel"), "Whole tour", kTimeoutMs);
    pressKey(Qt::Key_Left);
    QCOMPARE(getScene().visitedCount, 31);
    clickButton("showReference");
    QCOMPARE(getScene().referenceName, "optimal tour");
    QCOMPARE(computeTourLength(*getScene().instance, getScene().referenceTour),
             solveInstance(Solver::Exact, *getScene().instance).length);
  }

  void showsTraceWeightsForBothDecoders() {
    for (const auto& [model, title] :
         {std::pair("thesis-pointer", "Glimpse 1"), {"thesis-self-attention", "Head 1"}}) {
      useModel(model);
      goToStep(7);
      const Trace trace = makeTrace(model);
      const std::vector<AttentionView> views = trace.computeStepAttention(7);
      const auto* maps = findWidget<TourGrid>("headMaps");
      showTab("Heads");
      QCOMPARE(maps->getScenes().size(), views.size() - 1);
      QCOMPARE(getScene().weights, views.back().weights);
      QCOMPARE(findWidget<QTreeWidget>("ranking")->topLevelItem(0)->text(1),
               QString::number(std::ranges::max(views.back().weights), 'f', 3));
      clickAt(maps, maps->getCellRect(0).topLeft() + QPoint(3, 3));
      QVERIFY(getScene().caption.contains(QString(title) + " at step 7"));
      QCOMPARE(getScene().weights, views.front().weights);

      showTab("Steps");
      auto* map = findWidget<HeatMap>("stepMap");
      QTRY_COMPARE_WITH_TIMEOUT(map->getGrid().getWeight(6, 20), views.front().weights[trace.getTour()[20]],
                                kTimeoutMs);
      QCOMPARE(getPixelColour(map, map->getCellRect(20, 3).center()), QColor(Qt::white));
      QVERIFY(getPixelColour(map, map->getCellRect(30, 31).center()).lightness() < 100);
      clickButton("tourOrder");
      QTRY_COMPARE_WITH_TIMEOUT(map->getGrid().getWeight(6, 20), views.front().weights[20], kTimeoutMs);
      clickButton("tourOrder");
      showTab("Heads");
      clickAt(maps, maps->getCellRect(0).topLeft() + QPoint(3, 3));
    }
  }

  void hoverInOneViewHighlightsAllViews() {
    goToStep(5);
    const Tour tour = getScene().tour;
    moveMouse(getCanvas(), getCanvas()->getCityPosition(tour[5]));
    QCOMPARE(findWidget<TourGrid>("headMaps")->getScenes().at(1).highlightedCity, tour[5]);
    QVERIFY(findWidget<QTreeWidget>("ranking")->topLevelItem(0)->isSelected());
    QCOMPARE(getScrubber()->getMarkedStep(), 5);

    showTab("Steps");
    const auto* map = findWidget<HeatMap>("stepMap");
    QTRY_COMPARE_WITH_TIMEOUT(map->getGrid().getRowCount(), 31, kTimeoutMs);
    moveMouse(map, map->getCellRect(9, 20).center());
    QVERIFY(getScene().highlightedCity == tour[20] && getScrubber()->getMarkedStep() == 10);
    clickAt(getScrubber(), {getScrubber()->getStepPosition(14), 20});
    QVERIFY(getScene().visitedCount == 14 && getScene().highlightedCity == tour[14]);
    QVERIFY(map->getMarks().currentRow == 13 && map->getMarks().column == 14);
  }

  void pageDownSkipsForwardAndOpenMenuTakesArrowKeys() {
    goToStep(7);
    pressKey(Qt::Key_PageDown);
    QCOMPARE(getScene().visitedCount, 17);
    pressKey(Qt::Key_PageUp);
    QCOMPARE(getScene().visitedCount, 7);
    emit getCanvas() -> menuRequested(0, {}, getCanvas()->mapToGlobal(QPoint()));
    QTRY_VERIFY(QApplication::activePopupWidget() != nullptr);
    for (const Qt::Key key : {Qt::Key_Right, Qt::Key_End}) pressKey(key);
    QCOMPARE(getScene().visitedCount, 7);
    QApplication::activePopupWidget()->close();
    activateWindow();
    pressKey(Qt::Key_C);
    QTRY_VERIFY(QApplication::activePopupWidget() != nullptr);
    for (const Qt::Key key : {Qt::Key_End, Qt::Key_Return}) pressKey(key);
    QTRY_COMPARE(findWidget<QComboBox>("besideModel")->currentText(),
                 toQString(listBundledAndUntrainedNames().back()));
    QCOMPARE(getScene().visitedCount, 7);
  }

  void restoresModelStepAndView() {
    useModel("thesis-pointer");
    goToStep(9);
    pressKey(Qt::Key_V);
    const PageState saved = getPage()->saveState();
    const QString caption = getScene().caption;
    useModel("tsp100");
    pressKey(Qt::Key_End);
    getPage()->restoreState(saved);
    QTRY_COMPARE_WITH_TIMEOUT(getScene().caption, caption, kTimeoutMs);
    getPage()->restoreState({{state_key::kModel, toQString(getPath("deleted").string())}});
    QCOMPARE(getScene().caption, caption);
  }

  void showsStepEncodersTokensForEachLayerAndHead() {
    const Trace trace(useStepEncoder("3"), *getScene().instance);
    goToStep(4);
    QCOMPARE(listTabs(), QStringList({"Heads", "Layers", "Steps", "Scores"}));
    const auto [views, tokens, scores] = trace.computeCompactAttention(4);
    QCOMPARE(getScene().tokens->nearCities, tokens->nearCities);
    const QTransform transform = computeSceneTransform(getScene(), getCanvas()->rect(), getCanvas()->font());
    std::array<int, kCellCount> drawnCityCounts{};
    for (const int city : std::span(trace.getTour()).subspan(4)) {
      if (std::ranges::count(tokens->nearCities, city) > 0) continue;
      const int cell = findCellAt(getScene(), transform, getCanvas()->getCityPosition(city));
      QVERIFY(CellGeometry(getScene())
                  .makeOutline(cell, 10)
                  .containsPoint(getScene().getCityPoint(city), Qt::OddEvenFill));
      ++drawnCityCounts.at(cell);
    }
    QVERIFY(std::ranges::equal(drawnCityCounts, tokens->cells, {}, {}, &CitySum::count));

    showTab("Layers");
    const auto* map = findWidget<HeatMap>("layerMap");
    QCOMPARE(map->getGrid().getRowCount(), 6);
    QCOMPARE(map->getGrid().getWeight(3, 5), views[3].tokenWeights[5]);
    clickAt(map, map->getCellRect(3, 5).center());
    QVERIFY(getScene().caption.contains("Layer 2, head 2 at step 4"));
    QCOMPARE(getScene().tokens->weights, views[3].tokenWeights);
    showTab("Heads");
    QCOMPARE(getLabelText("headLayerLabel"), "Layer 2 of 3");
    QCOMPARE(findWidget<TourGrid>("headMaps")->getScenes().at(0).tokens->weights, views[2].tokenWeights);
    pressKey(Qt::Key_End);
    QCOMPARE(listTabs(), QStringList({"Steps"}));
    QVERIFY(!findWidget<QWidget>("ranking")->isVisible());
  }

  void stoppedReconstructionKeepsAndExportsTheBestTour() {
    const Model model = useStepEncoder("1");
    const std::shared_ptr<const Instance> instance = getScene().instance;
    const Tour greedyTour = getScene().tour;
    pressKey(Qt::Key_R);
    QTRY_VERIFY_WITH_TIMEOUT(getScene().tour != greedyTour, kTimeoutMs);
    QCOMPARE(findWidget<QToolButton>("reconstructButton")->text(), "Stop");
    clickButton("reconstructButton");
    const int iterationCount = getLabelText("inspectMapTitle").section(' ', -1).toInt();
    QVERIFY(getScene().caption.contains(QString("(taught), reconstruct %1:").arg(iterationCount)));
    const Tour expected =
        model.solve({instance.get(), 1}, {.mode = DecodeMode::Reconstruct, .iterationCount = iterationCount})
            .front();
    QCOMPARE(getScene().tour, expected);
    getPage()->getTourExport().write(getPath("best.tour"), {});
    QCOMPARE(parseTour(FileContent(readFile(getPath("best.tour")), "best.tour"), *instance), expected);
    pressKey(Qt::Key_R, Qt::ShiftModifier);
    QCOMPARE(getScene().tour, greedyTour);
  }

  void cancelledDecodingRestartsAndZoomFollowsTheStep() {
    constexpr int kCityCount = 5001;
    useStepEncoder("1");
    const auto connection = connect(getPage()->getJobs().front(), &Job::busyChanged,
                                    getPage()->getJobs().front(), &Job::cancel, Qt::QueuedConnection);
    generateSet(kCityCount, 1);
    QTRY_COMPARE_WITH_TIMEOUT(getScene().note, "Decoding was cancelled.", kTimeoutMs);
    disconnect(connection);
    clickButton("decodeAgainButton");
    QTRY_COMPARE_WITH_TIMEOUT(std::ssize(getScene().tour), kCityCount, kTimeoutMs);
    QCOMPARE(getLabelText("regretTitle"), "Regret: up to 5,000 cities");
    getScrubber()->setFocus();
    pressKey(Qt::Key_End);
    const QLineF edge(getCanvas()->getCityPosition(getScene().tour[9]),
                      getCanvas()->getCityPosition(getScene().tour[10]));
    QCOMPARE(
        getCanvas()->grab().toImage().pixelColor(static_cast<int>(edge.x1()), static_cast<int>(edge.y1())),
        Colours::getLight().blue);
    pressKey(Qt::Key_Home);
    pressKey(Qt::Key_Z);
    QVERIFY(getCanvas()->getViewport().zoom > 2);
    getScrubber()->setValue(kCityCount / 2);
    QVERIFY(
        getCanvas()->rect().contains(getCanvas()->getCityPosition(getScene().tokens->currentCity).toPoint()));
  }

  void showsTheEncodersAttention() {
    showTab("Encoder");
    selectItem("encoderLayer", "Layer 2");
    selectItem("encoderHead", "Head 3");
    const std::vector<float> weights = makeTrace("tsp100").computeEncoderAttention(2).at(2).weights;
    const Tour tour = getScene().tour;
    const auto* map = findWidget<HeatMap>("encoderMap");
    QTRY_VERIFY_WITH_TIMEOUT(map->getGrid().getRowCount() == 32 &&
                                 map->getGrid().getWeight(9, 10) == weights[32 * tour[9] + tour[10]],
                             kTimeoutMs);
    clickAt(map, map->getCellRect(9, 10).center());
    QVERIFY(getScene().caption.contains("Encoder layer 2, head 3, from"));
    QVERIFY(
        std::ranges::equal(getScene().weights, std::span(weights).subspan(std::size_t{32} * tour[9], 32)));
    useModel("thesis-pointer");
    QVERIFY(!listTabs().contains("Encoder"));
    QCOMPARE(getScene().queryCity, kNoCity);
  }

  void regretSumsToGapAndShortcutSelectsWorstStep() {
    QCOMPARE(getScrubber()->getLanes().size(), 2);
    useModel("thesis-self-attention");
    QTRY_VERIFY_WITH_TIMEOUT(getLabelText("regretTitle").startsWith("Exact regret"), kTimeoutMs);
    const std::vector<double> regrets = getScrubber()->getLanes().front().values;
    const double length = computeTourLength(*getScene().instance, getScene().tour);
    QCOMPARE(std::reduce(regrets.begin(), regrets.end()),
             length - solveInstance(Solver::Exact, *getScene().instance).length);
    pressKey(Qt::Key_W);
    QCOMPARE(regrets.at(getScene().visitedCount - 1), std::ranges::max(regrets));
    const auto* ranking = findWidget<QTreeWidget>("ranking");
    QCOMPARE(ranking->topLevelItem(0)->text(3), formatRegretValue(std::ranges::max(regrets)));
    QVERIFY(
        getLabelText("inspectExplanation").contains("would have saved " + ranking->topLevelItem(0)->text(3)));
    QTRY_VERIFY_WITH_TIMEOUT(!ranking->topLevelItem(5)->text(3).isEmpty(), kTimeoutMs);

    const auto getCriticLane = [&] { return getScrubber()->getLanes().at(2); };
    QTRY_COMPARE_WITH_TIMEOUT(getCriticLane().estimates.size(), 31, kTimeoutMs);
    QCOMPARE(getCriticLane().values.front(), length);
    QVERIFY(getCriticLane().estimates.back() < getCriticLane().estimates.front() / 2);
    useModel("thesis-pointer");
    QTRY_COMPARE_WITH_TIMEOUT(getCriticLane().estimates.size(), 1, kTimeoutMs);
  }

  void forcesACityAndChoosesTheStart() {
    goToStep(4);
    const Tour unforced = getScene().tour;
    const QString unforcedLength =
        QLocale().toString(computeTourLength(*getScene().instance, unforced), 'f', 0);
    clickAt(getCanvas(), getCanvas()->getCityPosition(unforced[20]));
    waitForCaption("forced");
    QCOMPARE(
        getScene().tour,
        makeTrace("tsp100", {unforced[0], unforced[1], unforced[2], unforced[3], unforced[20]}).getTour());
    QVERIFY(getScene().caption.contains("unforced " + unforcedLength));
    QVERIFY(getScene().caption.contains(
        QLocale().toString(computeTourLength(*getScene().instance, getScene().tour), 'f', 0)));
    pressKey(Qt::Key_M, Qt::ControlModifier);
    QApplication::processEvents();
    pressKey(Qt::Key_Escape);
    QTRY_COMPARE_WITH_TIMEOUT(getScene().tour, unforced, kTimeoutMs);
    QCOMPARE(findWidget<QWidget>("inspectMap")->size(), getPage()->size());
    pressKey(Qt::Key_Escape);
    QApplication::processEvents();

    moveMouse(getCanvas(), getCanvas()->getCityPosition(unforced[9]));
    pressKey(Qt::Key_S);
    QTRY_COMPARE_WITH_TIMEOUT(getScene().tour, makeTrace("tsp100", {unforced[9]}).getTour(), kTimeoutMs);
  }

  void dragUpdatesTourAndUndoRestoresIt() {
    const Instance before = *getScene().instance;
    const Tour unforced = getScene().tour;
    const QPointF otherCityPosition = getCanvas()->getCityPosition(3);
    const QPoint target = getCanvas()->rect().center() + QPoint(230, -120);
    sendMouseEvent(QTest::MousePress, getCanvas(), getCanvas()->getCityPosition(0));
    for (const int left : {60, 30, 0}) moveMouse(getCanvas(), target - QPoint(left, 0));
    QTRY_COMPARE_WITH_TIMEOUT(getScene().tour, makeTrace("tsp100").getTour(), kTimeoutMs);
    QVERIFY(getScene().tour != unforced);
    QVERIFY(QLineF(getCanvas()->getCityPosition(0), target).length() < 0.01);
    QCOMPARE(getCanvas()->getCityPosition(3), otherCityPosition);
    sendMouseEvent(QTest::MouseRelease, getCanvas(), target);

    moveMouse(getCanvas(), getCanvas()->getCityPosition(5));
    pressKey(Qt::Key_Delete);
    QTRY_COMPARE_WITH_TIMEOUT(getScene().tour.size(), 31, kTimeoutMs);
    QCOMPARE(getScene().instance->getCityLabel(5), before.getCityLabel(6));
    for (int i = 0; i < 2; ++i) pressKey(Qt::Key_Z, Qt::ControlModifier);
    QCOMPARE(getScene().instance->points, before.points);
    QTRY_COMPARE_WITH_TIMEOUT(getScene().tour, unforced, kTimeoutMs);
  }

  void drawsNewInstanceAndSavesIt() {
    pressKey(Qt::Key_N, Qt::ControlModifier);
    QVERIFY(getScene().note.startsWith("Click to add"));
    for (const QPoint corner : {QPoint(-90, -60), {90, 60}, {90, -60}, {-90, 60}})
      clickAt(getCanvas(), getCanvas()->rect().center() + corner);
    waitForCaption("0.00% over the proven optimum");
    QCOMPARE(getScene().tour[2], 1);
    const std::vector<Point> drawn = getScene().instance->points;
    QCOMPARE((drawn[1].x - drawn[0].x) / (drawn[0].y - drawn[1].y), 1.5);

    pasteText("x,y\n0,0\n1,1\n2,0\n");
    QTRY_VERIFY(getLabelText("message").contains("Undo brings them back"));
    pressKey(Qt::Key_Z, Qt::ControlModifier);
    saveViaShortcut(Qt::Key_S, Qt::ControlModifier | Qt::ShiftModifier, "drawn.csv");
    QCOMPARE(readDataset(getPath("drawn.csv")).instances.at(0).points, drawn);
    QVERIFY(getWindow().close());
  }

  void asksBeforeDroppingEditsOnQuit() {
    pressKey(Qt::Key_A);
    clickAt(getCanvas(), {30, 100});
    for (const char* sample : {"pacific-capitals", "us-state-capitals"})
      findWidget<QAction>(sample)->trigger();
    QTimer::singleShot(0, this, [] { QTest::keyClick(QApplication::activeModalWidget(), Qt::Key_Escape); });
    QVERIFY(!getWindow().close());
    QCOMPARE(getScene().instance->cityCount, 33);
  }

  void putsTwoModelsSideBySide() {
    selectItem("besideModel", "thesis-pointer");
    const TourScene& comparisonScene = findWidget<TourCanvas>("besideCanvas")->getScene();
    QTRY_COMPARE_WITH_TIMEOUT(comparisonScene.tour, makeTrace("thesis-pointer").getTour(), kTimeoutMs);
    goToStep(12);
    QCOMPARE(comparisonScene.weights, makeTrace("thesis-pointer").computeStepAttention(12).back().weights);
    QCOMPARE(comparisonScene.getWeightScale(), getScene().getWeightScale());
    clickButton("samePath");
    QTRY_COMPARE_WITH_TIMEOUT(comparisonScene.tour, getScene().tour, kTimeoutMs);
    QCOMPARE(comparisonScene.weights,
             makeTrace("thesis-pointer", getScene().tour).computeStepAttention(12).back().weights);

    showTab("Embedding");
    const auto* components = findWidget<TourGrid>("componentMaps");
    QTRY_COMPARE_WITH_TIMEOUT(components->getScenes().size(), 8, kTimeoutMs);
    QCOMPARE(components->getScenes()[6].caption, "3: 0.0%");
    selectItem("componentStage", "The four embeddings, untrained");
    QTRY_COMPARE_WITH_TIMEOUT(components->getScenes().size(), 16, kTimeoutMs);
    QVERIFY(components->getScenes()[12].caption.startsWith("residual-conv") &&
            components->getScenes()[14].caption != "3: 0.0%");
    clickButton("showSamples");
    QTRY_VERIFY_WITH_TIMEOUT(getScene().sampledEdges.size() > 32, kTimeoutMs);
    QVERIFY(std::ranges::count_if(getScene().sampledEdges,
                                  [](const EdgeFrequency& edge) { return edge.fraction > 0.999; }) >= 11);
  }

  void followsLiveRunWithoutChangingItAndSelectsCheckpoints() {
    const Settings settings{
        {"steps", "100000000"}, {"checkpoint-steps", "20"}, {"threads", "1"}, {"validation-steps", "0"}};
    startRun(settings);
    pressKey(Qt::Key_2, Qt::ControlModifier);
    waitForCaption("thesis-pointer-7 after");
    clickButton("inspectFollow");
    for (int change = 0; change < 2; ++change) {
      const std::vector<float> previous = getScene().weights;
      QTRY_VERIFY_WITH_TIMEOUT(getScene().weights != previous, kTimeoutMs);
    }
    QTRY_VERIFY_WITH_TIMEOUT(RunDirectory::open(getRunPath()).listCheckpointSteps().size() > 2, kTimeoutMs);
    pressKey(Qt::Key_F5, Qt::ShiftModifier);
    waitForCaption("thesis-pointer-7, greedy");

    const RunDirectory run = RunDirectory::open(getRunPath());
    auto* slider = findWidget<QSlider>("inspectCheckpoint");
    QTRY_COMPARE_WITH_TIMEOUT(slider->maximum(), std::ssize(run.listCheckpointSteps()), kTimeoutMs);
    while (slider->value() > 1) QTest::keyClick(slider, Qt::Key_Down);
    waitForCaption("after 20 steps,");
    const Model stored(readSafetensors(run.getStepCheckpointPath(20)));
    QCOMPARE(getScene().weights, Trace(stored, *getScene().instance).computeStepAttention(1).back().weights);
    Learner unwatched(run.getPlan());
    for (int step = 1; step <= 20; ++step)
      unwatched.trainStep(step, computeLearningRateScale(run.getConfig(), step, 0));
    QVERIFY(unwatched.getSnapshot().save().tensors == stored.save().tensors);
  }
};

}  // namespace tourlab::ui

QTEST_MAIN(tourlab::ui::InspectorTest)
#include "inspector_test.moc"
