// Writes the manual's screenshots and the README's animation into the directory that the first argument
// names.

#include <QTabBar>
#include <QTreeWidget>

#include "tests/ui/window_fixture.h"
#include "ui/graphics/gif.h"

namespace tourlab::ui {
namespace {

class ScreenshotGenerator : WindowFixture {
 public:
  explicit ScreenshotGenerator(const QDir& directory) : directory_(directory) {
    setUp();
    getWindow().resize(1360, 800);
  }

  void captureInspectPage() {
    pressKey(Qt::Key_2, Qt::ControlModifier);
    selectItem("inspectModel", "thesis-self-attention");
    waitForRegret("thesis-self-attention");
    for (int step = 1; step < 12; ++step) pressKey(Qt::Key_Right);
    saveScreenshot("inspect-self-attention");

    generateSet(24, 1);
    selectItem("inspectModel", "thesis-pointer");
    waitForRegret("thesis-pointer");
    pressKey(Qt::Key_W);
    clickButton("showReference");
    findWidget<QAction>("showEmbedding")->trigger();
    saveScreenshot("inspect-pointer");
  }

  void captureStepEncoder() {
    generateSet(200, 1);
    selectItem("inspectModel", "general");
    waitUntil([&] { return getScene().caption.startsWith("general") && getScene().tour.size() == 200; });
    clickButton("showReference");
    findWidget<QAction>("showHeads")->trigger();
    findWidget<QAbstractSlider>("stepSlider")->setValue(60);
    waitUntil([&] { return getLabelText("regretTitle").contains(" regret: "); });
    saveScreenshot("inspect-step-encoder");
  }

  void captureTrainPage() {
    for (const char* seed : {"1", "2"})
      trainRun({{"preset", "fast"}, {"steps", "500"}, {"validation-steps", "25"}, {"seed", seed}});
    pressKey(Qt::Key_T, Qt::ControlModifier);
    getWindow().findChild<ParameterForm*>()->setConfig(
        makeConfig({{"steps", "1500"}, {"validation-steps", "25"}}));
    recordFrame();
    pressKey(Qt::Key_F5);
    for (const int step : {30, 60, 100, 150, 220, 300, 400, 520, 650, 800, 950}) {
      waitUntil([&] { return getPlottedStepCount() > step; });
      recordFrame();
      if (step == 400) enterText("batch-size", "256");
    }
    saveScreenshot("train");
    waitUntil([&] { return getLabelText("runSummary").contains("Finished"); });
  }

  // It follows the run from the Train page into the inspector.
  void captureAnimation() {
    const auto* tours = findWidget<QWidget>("liveTours");
    doubleClickAt(tours, QPointF(tours->width(), tours->height()) / 5);
    waitForRegret("thesis-pointer-20");
    for (int step = 1; step < 20; step += 2) {
      recordFrame();
      pressKey(Qt::Key_Right);
      pressKey(Qt::Key_Right);
    }
    recordFrame();
  }

  void captureAnalysePage() {
    pressKey(Qt::Key_5, Qt::ControlModifier);
    selectItem("analyseModel", "tsp50");
    generateSet(50, 200);
    waitUntil([&] { return getLabelText("headsStatus").startsWith("200 instances"); });
    saveScreenshot("analyse");
  }

  void captureLessons() {
    const auto openLesson = [this](const QString& name, int viewIndex) {
      getWindow().openPath(":/lessons/" + name + ".tourlab");
      QTest::qWait(500);
      for (int i = 0; i < viewIndex; ++i) clickButton("nextViewButton");
      QTest::qWait(1000);
    };
    openLesson("1-pointer", 1);
    saveScreenshot("lesson");
    openLesson("3-reinforce", 1);
    clickButton("closeViewsButton");
    pressKey(Qt::Key_F5);
    waitUntil([&] { return getLabelText("runSummary").contains(QRegularExpression(R"(\d{3})")); });
    pressKey(Qt::Key_F6);
    saveScreenshot("update");
    pressKey(Qt::Key_F5, Qt::ShiftModifier);
  }

  void captureStartPage() {
    pressKey(Qt::Key_0, Qt::ControlModifier);
    QTest::qWait(5000);
    saveScreenshot("start");
  }

  void saveAnimation() const {
    const auto getFrame = [this](int index) { return frames_.at(index); };
    writeFileAtomically(directory_.filePath("window.gif").toStdString(),
                        encodeGif(static_cast<int>(frames_.size()), getFrame, {}));
  }

  void captureComparePage() {
    pressKey(Qt::Key_3, Qt::ControlModifier);
    generateSet(20, 500);
    waitUntil([&] { return getLabelText("compareCities").contains("500 instances"); });
    clickButton("compareButton");
    waitUntil([&] { return findWidget<QTreeWidget>("comparison")->topLevelItemCount() > 0; });
    saveScreenshot("compare");
    for (int frame = 0; frame < 2; ++frame) recordFrame();
    findWidget<QTabBar>("compareTabs")->setCurrentIndex(2);
    selectItem("curveAbscissa", "seconds");
    saveScreenshot("curves");
  }

  void captureSweepPage() {
    getWindow().findChild<ParameterForm*>()->setConfig(
        makeConfig({{"preset", "fast"}, {"cities", "10"}, {"steps", "60"}, {"validation-steps", "6"}}));
    pressKey(Qt::Key_F9);
    selectItem("sweepKey1", "encoder-layers");
    typeText("sweepValues1", "0, 1, 3");
    selectItem("sweepKey2", "muon-rate");
    typeText("sweepValues2", "0.0003, 0.003, 0.03");
    waitUntil([&] {
      return getLabelText("sweepEstimate").startsWith("27 runs") &&
             findWidget<QWidget>("sweepOk")->isEnabled();
    });
    clickButton("sweepOk");
    activateWindow();
    waitUntil([&] { return getLabelText("sweepState").startsWith("27 of 27"); });
    saveScreenshot("sweep");
  }

  void captureExportDialog() {
    pressKey(Qt::Key_E, Qt::ControlModifier);
    findWidget<QWidget>("figureDialog")->resize(1280, 740);
    selectItem("figureKind", "Reward");
    waitUntil([&] { return findWidget<QWidget>("figureOk")->isEnabled(); });
    saveScreenshot("export", findWidget<QWidget>("figureDialog"));
    clickButton("figureCancel");
    activateWindow();
  }

 private:
  static void waitUntil(const std::function<bool()>& predicate) {
    if (!QTest::qWaitFor(predicate, 10 * kTimeoutMs))
      throw std::runtime_error("timed out waiting for the window");
  }
  void waitForRegret(const QString& model) const {
    waitUntil([&] {
      return getScene().caption.startsWith(model) && getLabelText("regretTitle").startsWith("Exact");
    });
  }
  void trainRun(const Settings& settings) const {
    pressKey(Qt::Key_T, Qt::ControlModifier);
    getWindow().findChild<ParameterForm*>()->setConfig(makeConfig(settings));
    pressKey(Qt::Key_F5);
    waitUntil([&] { return findWidget<QAction>("start")->isEnabled(); });
  }
  void recordFrame() {
    constexpr int kFrameWidth = 816;
    QTest::qWait(100);
    frames_.push_back(getWindow().grab().toImage().scaledToWidth(kFrameWidth, Qt::SmoothTransformation));
  }
  void saveScreenshot(const QString& name, QWidget* widget = nullptr) const {
    QTest::qWait(1200);
    if (!(widget != nullptr ? widget : &getWindow())
             ->grab()
             .save(directory_.filePath(name + ".png"), nullptr, 0))
      throw std::runtime_error("cannot save a screenshot");
  }

  QDir directory_;
  std::vector<QImage> frames_;
};

}  // namespace
}  // namespace tourlab::ui

int main(int argc, char** argv) try {
  const QApplication application(argc, argv);
  tourlab::ui::ScreenshotGenerator generator(QDir(QApplication::arguments().value(1, ".")).absolutePath());
  generator.captureInspectPage();
  generator.captureStepEncoder();
  generator.captureTrainPage();
  generator.captureExportDialog();
  generator.captureAnimation();
  generator.captureComparePage();
  generator.saveAnimation();
  generator.captureSweepPage();
  generator.captureAnalysePage();
  generator.captureLessons();
  generator.captureStartPage();
  return 0;
} catch (const std::exception& error) {
  qCritical("%s", error.what());
  return 1;
}
