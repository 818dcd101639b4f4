// Measures the window's stalls during training, and the overhead of the window, validation and checkpoints.

#include <fmt/format.h>

#include <QAction>
#include <QApplication>

#include <QLabel>
#include <QRegularExpression>
#include <QStatusBar>
#include <QTabBar>
#include <QTest>
#include "core/evaluation/reference_cache.h"
#include "core/support/stopwatch.h"
#include "tests/support/fixtures.h"
#include "ui/shell/main_window.h"
#include "ui/widgets/parameter_form.h"

namespace tourlab {
namespace {

// From Start to the last step, so the final test is left out.
double trainWithoutWindow(const Config& config) {
  const testing::TemporaryDirectory directory;
  TrainingControl control;
  const Stopwatch clock;
  double seconds = 0;
  train(RunDirectory::create(directory / "run", config).getPath(), control,
        {.onStep = [&](const MetricsRow&, const Learner&) { seconds = clock.getElapsedSeconds(); }});
  return seconds;
}

struct WindowTiming {
  double seconds = 0;
  double longestStall = 0;
};

// A stall is the lateness of a timer that should tick every 5 ms.
WindowTiming trainInWindow(const Config& config) {
  constexpr int kTickMs = 5;
  const testing::TemporaryDirectory directory;
  ui::MainWindow window(directory / "runs");
  window.findChild<ui::ParameterForm*>()->setConfig(config);
  window.resize(1366, 768);
  window.show();
  QEventLoop loop;
  QTimer::singleShot(500, &loop, &QEventLoop::quit);
  loop.exec();

  WindowTiming timing;
  const Stopwatch clock;
  auto* start = window.findChild<QAction*>("start");
  const auto* pause = window.findChild<QAction*>("pause");
  double lastTick = 0;
  QTimer ticker;
  ticker.setTimerType(Qt::PreciseTimer);
  QObject::connect(&ticker, &QTimer::timeout, [&] {
    timing.longestStall = std::max(timing.longestStall, clock.getElapsedSeconds() - lastTick - kTickMs / 1e3);
    lastTick = clock.getElapsedSeconds();
    if (pause->isEnabled()) timing.seconds = lastTick;
    if (start->isEnabled()) loop.quit();
  });
  ticker.start(kTickMs);
  start->trigger();
  loop.exec();
  return timing;
}

// The step that the status bar shows; 0 before the first.
double readShownStep(const ui::MainWindow& window) {
  static const QRegularExpression kStep(R"(step ([\d,]+))");
  for (const QLabel* label : window.statusBar()->findChildren<QLabel*>()) {
    if (const auto match = kStep.match(label->text()); match.hasMatch())
      return match.captured(1).remove(',').toDouble();
  }
  return 0;
}

// The tabs alternate within one run, so that the machine's drift affects both alike.
void printControlRow(const std::string& preset, const std::string& cities) {
  constexpr int kPhaseCount = 20;
  constexpr int kPhaseMs = 1500;
  const testing::TemporaryDirectory directory;
  ui::MainWindow window(directory / "runs");
  window.findChild<ui::ParameterForm*>()->setConfig(
      makeConfig({{"preset", preset}, {"cities", cities}, {"steps", "1000000"}, {"test-size", "0"}}));
  window.resize(1366, 768);
  window.show();
  const auto measureSeconds = [&](const char* action, const std::function<bool()>& isDone) {
    const Stopwatch clock;
    window.findChild<QAction*>(action)->trigger();
    while (!isDone()) QTest::qWait(1);
    return clock.getElapsedSeconds();
  };
  const double firstStepSeconds = measureSeconds("start", [&] { return readShownStep(window) > 0; });
  std::array<double, 2> stepCounts{};
  for (int phase = -2; phase < kPhaseCount; ++phase) {
    const int tabIndex = std::abs(phase) % 2;
    window.findChild<QTabBar*>("trainTabs")->setCurrentIndex(tabIndex);
    const double firstStep = readShownStep(window);
    QEventLoop loop;
    QTimer::singleShot(kPhaseMs, Qt::PreciseTimer, &loop, &QEventLoop::quit);
    loop.exec();
    // The first two phases overlap with solving the validation references.
    if (phase >= 0) stepCounts.at(tabIndex) += readShownStep(window) - firstStep;
  }
  const double pauseSeconds =
      measureSeconds("pause", [&] { return window.findChild<QAction*>("start")->isEnabled(); });
  fmt::print("| `{}`, {} cities | {:.0f} | {:.0f} | {:+.1f}% |\n", preset, cities, 1000 * firstStepSeconds,
             1000 * pauseSeconds, 100 * (stepCounts[1] / stepCounts[0] - 1));
}

std::vector<Config> listConfigs() {
  std::vector<Config> configs;
  for (const auto& [preset, cities, steps] :
       std::vector<std::array<std::string, 3>>{{"thesis-pointer", "20", "2000"},
                                               {"thesis-pointer", "100", "500"},
                                               {"thesis-self-attention", "50", "300"}})
    configs.push_back(
        makeConfig({{"preset", preset}, {"cities", cities}, {"steps", steps}, {"test-size", "0"}}));
  return configs;
}

std::string formatRun(const Config& config) {
  return fmt::format("`{}`, {} cities, {} steps", config.preset, config.problem.cityCount,
                     config.stopping.steps);
}

// Every run solves its validation references afresh. The first also pays for the window's first paints.
void printRunTables(const std::filesystem::path& cache) {
  const std::vector<Config> configs = listConfigs();
  std::vector<WindowTiming> timings;
  fmt::print("| Run | Longest stall, ms |\n|---|---|\n");
  for (const Config& config : configs) {
    std::filesystem::remove_all(cache);
    timings.push_back(trainInWindow(config));
    fmt::print("| {} | {:.0f} |\n", formatRun(config), 1000 * timings.back().longestStall);
  }
  fmt::print(
      "\n| Run | Steps alone, s | With validation and checkpoints | In the window |\n|---|---|---|---|\n");
  for (std::size_t i = 0; i < configs.size(); ++i) {
    Config stepOnlyConfig = configs[i];
    stepOnlyConfig.evaluation.validationInterval = stepOnlyConfig.runtime.checkpointInterval = 0;
    const double stepOnlySeconds = trainWithoutWindow(stepOnlyConfig);
    std::filesystem::remove_all(cache);
    const double fullRunSeconds = trainWithoutWindow(configs[i]);
    fmt::print("| {} | {:.1f} | {:+.1f}% | {:+.1f}% on that |\n", formatRun(configs[i]), stepOnlySeconds,
               100 * (fullRunSeconds / stepOnlySeconds - 1), 100 * (timings[i].seconds / fullRunSeconds - 1));
  }
}

}  // namespace
}  // namespace tourlab

int main(int argc, char** argv) try {
  const tourlab::testing::TemporaryDirectory home;
  qputenv("XDG_CACHE_HOME", (home / "cache").c_str());
  qputenv("XDG_CONFIG_HOME", home.getPath().c_str());
  const QApplication application(argc, argv);
  tourlab::printRunTables(tourlab::getCacheDirectory());
  fmt::print(
      "\n| Run | First step shown, ms | Pause, ms | Steps a second on the Update tab, against Overview "
      "|\n|---|---|---|---|\n");
  tourlab::printControlRow("thesis-pointer", "20");
  tourlab::printControlRow("fast", "50");
  return 0;
} catch (const std::exception& error) {
  qCritical("%s", error.what());
  return 1;
}
