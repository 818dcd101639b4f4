// Measures the latency of the inspector, the run library, sweeps, analyses, saved views and the controls,
// through the real window.

#include <fmt/format.h>
#include <unistd.h>

#include <QTabBar>
#include <QTableView>
#include <QTreeView>

#include <fstream>

#include "core/analysis/model_analysis.h"
#include "core/support/statistics.h"
#include "core/sweep/sweep_directory.h"
#include "tests/ui/window_fixture.h"
#include "ui/figures/overlay_plot.h"
#include "ui/graphics/text_format.h"
#include "ui/widgets/page.h"

namespace tourlab::ui {
namespace {

double getResidentMebibytes() {
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / (1 << 20);
}

template <class Condition>
void spinUntil(const Condition& predicate) {
  while (!predicate()) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

// Each action counts until everything that it changed has been painted.
template <class Action>
void printTimes(const std::string& label, int count, const Action& action) {
  std::vector<double> milliseconds;
  for (int i = 0; i < count; ++i) {
    const Stopwatch clock;
    action(i);
    for (int pass = 0; pass < 3; ++pass) QApplication::processEvents();
    milliseconds.push_back(1000 * clock.getElapsedSeconds());
  }
  const auto [minimum, lower, median, upper, maximum] = computeQuartiles(milliseconds);
  fmt::print("| {} | {:.1f} ms | {:.1f} ms |\n", label, median, maximum);
}

void timeInspector(const std::string& model, int cityCount) {
  WindowFixture fixture;
  fixture.setUp();
  fixture.pressKey(Qt::Key_2, Qt::ControlModifier);
  fixture.selectItem("inspectModel", QString::fromStdString(model));
  const std::string name = fmt::format("`{}`, {} cities", model, cityCount);
  const auto* regret = fixture.findWidget<QLabel>("regretTitle");
  printTimes(name + ": from new cities to estimated regret", 1, [&](int) {
    fixture.generateSet(cityCount, 1);
    spinUntil([&] {
      return std::ssize(fixture.getScene().tour) == cityCount && regret->text().contains(" regret: ");
    });
  });
  if (cityCount <= Cities::kMaxExactCityCount)
    printTimes(name + ": and on to exact regret", 1,
               [&](int) { spinUntil([&] { return regret->text().startsWith("Exact"); }); });

  const double before = getResidentMebibytes();
  printTimes(name + ": a step", cityCount - 2, [&](int) { fixture.pressKey(Qt::Key_Right); });
  fmt::print("| {}: memory gained over those steps | {:.0f} MiB | |\n", name,
             getResidentMebibytes() - before);

  const auto* canvas = fixture.findWidget<TourCanvas>("inspectCanvas");
  const QPointF start = canvas->getCityPosition(1);
  int resultCount = 0;
  QObject::connect(fixture.findWidget<Page>("inspectPage"), &Page::resultsChanged, canvas,
                   [&] { ++resultCount; });
  fixture.sendMouseEvent(QTest::MousePress, canvas, start);
  printTimes(name + ": a drag, decoded again", 40, [&](int i) {
    fixture.moveMouse(canvas, start + QPointF(10 + 2 * i, 0));
    spinUntil([&] { return resultCount > i; });
  });
  fixture.sendMouseEvent(QTest::MouseRelease, canvas, start);
  fixture.closeWindow();
}

void timeLargeCanvas() {
  constexpr int kCityCount = 100'000;
  WindowFixture fixture;
  fixture.setUp();
  fixture.pressKey(Qt::Key_2, Qt::ControlModifier);
  printTimes("`general`, 100,000 cities: generating and decoding", 1, [&](int) {
    fixture.generateSet(kCityCount, 1);
    spinUntil([&] { return std::ssize(fixture.getScene().tour) == kCityCount; });
  });
  auto* canvas = fixture.findWidget<TourCanvas>("inspectCanvas");
  fixture.findWidget<QAbstractSlider>("stepSlider")->setValue(kCityCount / 2);
  printTimes("`general`, 100,000 cities: a step", 100, [&](int) { fixture.pressKey(Qt::Key_Right); });
  printTimes("`general`, 100,000 cities: a pan", 40,
             [&](int i) { canvas->setViewport({1.5, {0.005 * i, 0}}); });
  printTimes("`general`, 100,000 cities: a zoom", 40,
             [&](int i) { canvas->setViewport({std::pow(1.15, i), {}}); });
  fixture.closeWindow();
}

void timeLibrary() {
  constexpr int kRuns = 1000;
  WindowFixture fixture;
  fixture.setUp();
  fixture.trainUntilFinished({{"steps", "3000"}, {"validation-steps", "50"}, {"checkpoint-steps", "0"}});
  fixture.closeWindow();
  for (int copy = 1; copy < kRuns; ++copy)
    std::filesystem::copy(fixture.getRunPath(), fixture.getRunPath(std::to_string(copy)),
                          std::filesystem::copy_options::recursive);
  printTimes("Opening the window on 1,000 runs of 3,000 steps", 3, [&](int) {
    fixture.openWindow();
    spinUntil([&] { return fixture.findWidget<QTreeView>("runs")->model()->rowCount() == kRuns; });
  });
}

void timeCurves() {
  constexpr int kPoints = 1'000'000;
  Random random(1, RandomStream::Test);
  std::vector<OverlayPlot::Series> series;
  for (int run = 1; run <= 20; ++run) {
    std::vector<CurvePoint> points(kPoints);
    for (int i = 0; i < kPoints; ++i)
      points[i] = {1.0 + i,
                   4 + 6 / (1 + 1e-5 * run * i) + 0.1 * (random.nextUniform() + random.nextUniform())};
    series.push_back({QString::number(run), {}, Curve(std::move(points))});
  }
  OverlayPlot plot;
  plot.resize(1000, 500);
  plot.show();
  plot.setSeries(std::move(series), "step", "length", false);
  QTest::qWait(200);
  printTimes("20 noisy curves of 1,000,000 points: a redraw while zooming", 40, [&](int) {
    plot.xAxis->scaleRange(0.9);
    plot.replot();
  });
}

void timeStart(const char* preset, const char* cities) {
  WindowFixture fixture;
  fixture.setUp();
  fixture.getWindow().findChild<ParameterForm*>()->setConfig(
      makeConfig({{"preset", preset}, {"cities", cities}}));
  printTimes(fmt::format("From Start to the first point, `{}` at {} cities", preset, cities), 1, [&](int) {
    fixture.pressKey(Qt::Key_F5);
    spinUntil([&] { return fixture.getPlottedStepCount() > 0; });
  });
  fixture.closeWindow();
}

// The scores are synthetic, since only their count affects the timing.
void timeSweepPage(int settings) {
  WindowFixture fixture;
  fixture.setUp();
  const SweepSpec spec{{},
                       {Axis::parse("learning-rate", "1e-5..1e-1"), Axis::parse("epsilon", "0..1"),
                        Axis::parse("glimpses", "0,1,2")},
                       {1, 2, 3},
                       settings};
  const SweepDirectory sweep = SweepDirectory::create(fixture.getRunPath("sweep"), spec);
  createDirectories(sweep.getScoresPath("any").parent_path());
  Random random(1, RandomStream::Test);
  for (const SweepRun& run : sweep.readScheduleWithProgress().runs) {
    RunScores{.endStatus = RunResult::Status::Finished,
              .stepCount = 3000,
              .seconds = random.nextUniform(),
              .validationGap = random.nextUniform(),
              .testGap = random.nextUniform()}
        .writeToFile(sweep.getScoresPath(run.name));
  }
  const std::string name = fmt::format("A sweep of {} runs: ", 3 * settings);
  printTimes(name + "opening it", 1, [&](int) {
    fixture.getWindow().openPath(QString::fromStdString(sweep.getPath()));
    spinUntil([&] { return fixture.findWidget<QAction>("exportFigure")->isEnabled(); });
  });
  printTimes(name + "another tab", 8,
             [&](int i) { fixture.findWidget<QTabBar>("sweepTabs")->setCurrentIndex((i + 1) % 4); });
  printTimes(name + "sorting", 4, [&](int i) {
    fixture.findWidget<QTableView>("sweepTable")->sortByColumn(i + 3, Qt::AscendingOrder);
  });
  printTimes(name + "the export dialog, and each figure in it", 4, [&](int i) {
    i == 0 ? fixture.pressKey(Qt::Key_E, Qt::ControlModifier)
           : fixture.findWidget<QComboBox>("figureKind")->setCurrentIndex(i);
  });
  fixture.closeWindow();
}

void timeAnalysePage(int instanceCount) {
  WindowFixture fixture;
  fixture.setUp();
  fixture.generateSet(23, instanceCount);
  spinUntil([&] { return fixture.getWindow().getCurrentPageId() == PageId::Inspect; });
  fixture.pressKey(Qt::Key_5, Qt::ControlModifier);
  fixture.selectItem("analyseModel", "tsp20");
  for (int index = 0; index < std::ssize(kAnalysisNames); ++index) {
    const std::string name =
        fmt::format("Analyse `{}`, {} instances: ", kAnalysisNames[index], instanceCount);
    const auto* status = fixture.findWidget<QLabel>(toQString(kAnalysisNames[index]) + "Status");
    printTimes(name + "the first result", 1, [&](int) {
      fixture.clickTab("analyseTabs", index);
      spinUntil([&] { return !status->text().isEmpty(); });
    });
    printTimes(name + "and on to the last", 1,
               [&](int) { spinUntil([&] { return !status->text().startsWith("So far"); }); });
  }
  fixture.closeWindow();
}

void timeSavedView(int cityCount) {
  WindowFixture fixture;
  fixture.setUp();
  const auto waitForTour = [&] {
    spinUntil([&] { return std::ssize(fixture.getScene().tour) == cityCount; });
  };
  fixture.generateSet(cityCount, 1);
  waitForTour();
  const std::string name = fmt::format("A view of {} cities: ", cityCount);
  printTimes(name + "saving it, through both dialogs", 1,
             [&](int) { fixture.saveView("saveView", "Title", "talk.tourlab"); });
  fixture.generateSet(10, 1);
  spinUntil([&] { return fixture.getScene().tour.size() == 10; });
  printTimes(name + "opening it", 1, [&](int) {
    fixture.getWindow().openPath(toQString(fixture.getPath("talk.tourlab").string()));
    waitForTour();
  });
  printTimes(name + "starting or ending its presentation", 4, [&](int) { fixture.pressKey(Qt::Key_F12); });
  fixture.closeWindow();
}

// From the request to the end of the last step.
void timePause(const std::string& preset, const std::string& cities) {
  const testing::TemporaryDirectory directory;
  TrainingControl control;
  const Stopwatch clock;
  std::atomic<double> lastStep = 0;
  const std::jthread trainer([&] {
    const Config config = makeConfig({{"preset", preset}, {"cities", cities}, {"steps", "1000000"}});
    train(RunDirectory::create(directory / "run", config).getPath(), control,
          {.onStep = [&](const MetricsRow&, const Learner&) { lastStep = clock.getElapsedSeconds(); }});
  });
  QTest::qWait(4000);
  std::vector<double> milliseconds;
  for (int trial = 0; trial < 8; ++trial) {
    QTest::qWait(200 + 97 * trial);
    const double requestSeconds = clock.getElapsedSeconds();
    control.pause();
    QTest::qWait(preset == "pomo" ? 1500 : 300);
    milliseconds.push_back(1000 * std::max(0.0, lastStep - requestSeconds));
    control.resume();
  }
  control.stop();
  fmt::print("| Pause, `{}` at {} cities | {:.0f} ms | {:.0f} ms |\n", preset, cities,
             computeQuartiles(milliseconds)[2], computeQuartiles(milliseconds)[4]);
}

void measureLongRun() {
  WindowFixture fixture;
  fixture.setUp();
  fixture.startRun(
      {{"steps", "40000"}, {"validation-steps", "50"}, {"checkpoint-steps", "250"}, {"threads", "1"}});
  spinUntil([&] { return fixture.getPlottedStepCount() > 10'000; });
  const double before = getResidentMebibytes();
  spinUntil([&] { return fixture.getPlottedStepCount() == 40'000; });
  fmt::print("| Memory gained from step 10,000 to 40,000 of a small run, in the window | {:.0f} MiB | |\n",
             getResidentMebibytes() - before);
}

}  // namespace
}  // namespace tourlab::ui

// With an argument, only the parts whose names it contains: inspector, library, sweep, analyse, views,
// control.
int main(int argc, char** argv) try {
  using namespace tourlab::ui;
  const QApplication application(argc, argv);
  const auto isSelected = [&](const char* part) { return argc < 2 || QString(argv[1]).contains(part); };
  fmt::print("| Action | Median | Longest |\n|---|---|---|\n");
  if (isSelected("inspector")) {
    for (const char* model : {"general", "tsp100", "thesis-self-attention", "thesis-pointer"})
      timeInspector(model, 100);
    timeInspector("tsp100", 1000);
    timeLargeCanvas();
  }
  if (isSelected("library")) {
    timeLibrary();
    timeCurves();
  }
  if (isSelected("sweep")) {
    for (const int settings : {100, 1000}) timeSweepPage(settings);
  }
  if (isSelected("analyse")) {
    for (const int instanceCount : {100, 1000}) timeAnalysePage(instanceCount);
  }
  if (isSelected("views")) {
    for (const int cityCount : {100, 1000}) timeSavedView(cityCount);
  }
  if (isSelected("control")) {
    timeStart("thesis-pointer", "20");
    timeStart("fast", "200");
    timePause("thesis-pointer", "100");
    timePause("pomo", "100");
    measureLongRun();
  }
  return 0;
} catch (const std::exception& error) {
  qCritical("%s", error.what());
  return 1;
}
