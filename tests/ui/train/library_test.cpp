// Live tuning, forks, the queue and the list of runs. Every run has one compute thread, so that
// ThreadSanitizer can watch these.

#include <QInputDialog>

#include "core/sweep/sweep_directory.h"
#include "tests/ui/train/run_list_fixture.h"
#include "ui/widgets/swatch_delegate.h"

namespace tourlab::ui {

class LibraryTest : public QObject, RunListFixture {
  Q_OBJECT

  static Settings makeEndlessSettings() {
    return makeSerialSettings({{"steps", "100000000"}, {"checkpoint-steps", "0"}});
  }

  // In the order of the tree.
  QStringList listRunNames() const {
    QStringList names;
    for (QTreeWidgetItemIterator item(findWidget<RunTree>("runs")); *item != nullptr; ++item) {
      if (!RunTree::getRunPath(**item).empty()) names << (*item)->text(0);
    }
    return names;
  }
  QString getStatus(const QString& name) const {
    const QTreeWidgetItem* item = findRunItem(name);
    return item != nullptr ? item->data(0, Qt::AccessibleDescriptionRole).toString() : QString();
  }
  QColor getRunColour(const QString& name) const {
    return findRunItem(name)->data(0, SwatchDelegate::kColourRole).value<QColor>();
  }

 private slots:
  void init() { setUp(); }
  void cleanup() { closeWindow(); }

  void tunesARunAndMarksTheChange() {
    startRun(makeEndlessSettings());
    QTRY_VERIFY_WITH_TIMEOUT(getPlottedStepCount() > 3, kTimeoutMs);
    typeText("batch-size", "25");
    typeText("learning-rate", "0.0005");
    const int stepsWhileTyping = getPlottedStepCount();
    QTRY_VERIFY_WITH_TIMEOUT(getPlottedStepCount() > stepsWhileTyping, kTimeoutMs);
    QVERIFY2(RunDirectory::open(getRunPath()).getPlan().getEdits().empty(),
             "a value that is being typed is not sent");
    QTest::keyClick(findWidget<QWidget>("learning-rate"), Qt::Key_Return);
    const auto& markers = getPlotContent().markers;
    QTRY_COMPARE_WITH_TIMEOUT(markers.size(), 1, kTimeoutMs);
    QCOMPARE(markers.begin()->second, "batch-size 8 → 25, learning-rate 0.002 → 0.0005");
    QCOMPARE(markers.begin()->first, RunDirectory::open(getRunPath()).getPlan().getEdits().at(0).afterStep);
    QTest::keyClick(findWidget<QWidget>("learning-rateSlider"), Qt::Key_Right);
    QTRY_COMPARE_WITH_TIMEOUT(markers.size(), 2, kTimeoutMs);
    QCOMPARE(markers.rbegin()->second, "learning-rate 0.0005 → 0.0007");

    pressKey(Qt::Key_R, Qt::ControlModifier);
    const auto& series = getPlotContent().series;
    QTRY_COMPARE_WITH_TIMEOUT(series.size(), 5, kTimeoutMs);
    const double reference = series[3].points[0].y;
    enterText("cities", "12");
    QTRY_VERIFY_WITH_TIMEOUT(series.size() == 5 && series[3].points[0].y < reference, kTimeoutMs);

    clickButton("newRunButton");
    enterText("cities", "30");
    pressKey(Qt::Key_F5, Qt::ShiftModifier);
    QTRY_COMPARE_WITH_TIMEOUT(getStatus("thesis-pointer-7"), "stopped", kTimeoutMs);
    // The run shows its own parameters, and the new run keeps its.
    clickRun("thesis-pointer-7");
    QTRY_COMPARE_WITH_TIMEOUT(findWidget<QDoubleSpinBox>("cities")->value(), 12, kTimeoutMs);
    clickButton("newRunButton");
    QCOMPARE(findWidget<QDoubleSpinBox>("cities")->value(), 30);
    QCOMPARE(RunDirectory::open(getRunPath()).getConfig().problem.cityCount, 12);
  }

  void architectureChangeOffersANewRun() {
    startRun(makeEndlessSettings());
    enterText("width", "8");
    QVERIFY(findWidget<QWidget>("newRunOffer")->isVisible() && getLabelText("newRunOffer").contains("Width"));
    enterText("learning-rate", "0.5");
    clickButton("revertFormButton");
    QVERIFY(!findWidget<QWidget>("newRunOffer")->isVisible());
    QCOMPARE(findWidget<QDoubleSpinBox>("width")->value(), 16);
    enterText("width", "12");
    clickButton("restartRunButton");
    QTRY_VERIFY_WITH_TIMEOUT(
        getStatus("thesis-pointer-7-2").startsWith("training") && getStatus("thesis-pointer-7") == "stopped",
        kTimeoutMs);
    QCOMPARE(RunDirectory::open(getRunPath("thesis-pointer-7-2")).getConfig().model.width, 12);
    QVERIFY(RunDirectory::open(getRunPath()).getPlan().getEdits().empty());
  }

  void queuedRunsTrainInOrder() {
    startRun(makeEndlessSettings());
    clickButton("newRunButton");
    for (const char* seed : {"2", "3", "4"}) {
      fillForm(makeSerialSettings({{"seed", seed}}));
      pressKey(Qt::Key_F7);
    }
    QTRY_COMPARE_WITH_TIMEOUT(getStatus("thesis-pointer-7-4"), "queued 3", kTimeoutMs);
    clickRun("thesis-pointer-7-3");
    findWidget<QAction>("dequeueRuns")->trigger();
    pressKey(Qt::Key_F5, Qt::ShiftModifier);
    QTRY_COMPARE_WITH_TIMEOUT(getStatus("thesis-pointer-7-4"), "finished", kTimeoutMs);
    QCOMPARE(getStatus("thesis-pointer-7-2"), "finished");
    QCOMPARE(getStatus("thesis-pointer-7-3"), "not started");
    QCOMPARE(RunDirectory::open(getRunPath("thesis-pointer-7-4")).getConfig().runtime.seed, 4);
  }

  void queueIsRestoredAfterClosingTheWindow() {
    fillForm(makeEndlessSettings());
    pressKey(Qt::Key_F7);
    fillForm(makeSerialSettings({{"seed", "2"}}));
    pressKey(Qt::Key_F7);
    QTRY_COMPARE_WITH_TIMEOUT(getStatus("thesis-pointer-7-2"), "queued 1", kTimeoutMs);
    QTRY_VERIFY_WITH_TIMEOUT(getPlottedStepCount() > 0, kTimeoutMs);
    pressKey(Qt::Key_Q, Qt::ControlModifier);
    closeWindow();
    const std::int64_t savedStep = RunDirectory::open(getRunPath()).readResult().value().steps;

    openWindow();
    QTRY_COMPARE_WITH_TIMEOUT(getStatus("thesis-pointer-7-2"), "queued 2", kTimeoutMs);
    QCOMPARE(getStatus("thesis-pointer-7"), "queued 1");
    clickButton("startQueueButton");
    QTRY_VERIFY_WITH_TIMEOUT(getPlottedStepCount() > savedStep, kTimeoutMs);
    QVERIFY(!findWidget<QWidget>("startQueueButton")->isVisible());
    pressKey(Qt::Key_F5, Qt::ShiftModifier);
    QTRY_COMPARE_WITH_TIMEOUT(getStatus("thesis-pointer-7-2"), "finished", kTimeoutMs);
    QTRY_VERIFY_WITH_TIMEOUT(findWidget<QAction>("start")->isEnabled(), kTimeoutMs);
    closeWindow();

    openWindow();
    QTRY_COMPARE_WITH_TIMEOUT(getStatus("thesis-pointer-7"), "stopped", kTimeoutMs);
  }

  void resumeShowsTheErrorOfTheCommandLine() {
    std::filesystem::create_directories(getPath("sweep/runs"));
    writeFileAtomically(getPath("sweep/sweep.toml"), "");
    for (const std::filesystem::path& directory :
         {getRunPath("no-checkpoint"), getPath("sweep/runs/member")}) {
      const RunDirectory run =
          RunDirectory::create(directory, testing::makeTinyConfig(makeEndlessSettings()));
      TrainingControl control;
      train(directory, control, {.onStep = [&](const MetricsRow&, const Learner&) { control.stop(); }});
      if (run.getName() == "no-checkpoint") std::filesystem::remove(run.getLastCheckpointPath());
      const std::string expected =
          testing::captureInputError([&] { trainStandaloneRun(directory, control); });
      QVERIFY(expected.find("--from") != std::string::npos);

      getWindow().openPath(QString::fromStdString(directory.string()));
      const QString summary = "Stopped after 1 step";
      QTRY_COMPARE_WITH_TIMEOUT(getLabelText("runTitle").toStdString(), run.getName(), kTimeoutMs);
      QTRY_VERIFY_WITH_TIMEOUT(getLabelText("runSummary").startsWith(summary), kTimeoutMs);
      clickButton("resumeButton");
      QTRY_COMPARE_WITH_TIMEOUT(getLabelText("message").toStdString(), expected, kTimeoutMs);
      QTRY_VERIFY_WITH_TIMEOUT(getLabelText("runSummary").startsWith(summary), kTimeoutMs);
    }
  }

  void errorsInTheSelectedRunAreShownWhenItsFilesChange() {
    trainExternally("external", {});
    clickRun("external");
    QTRY_COMPARE_WITH_TIMEOUT(getPlottedStepCount(), 6, kTimeoutMs);
    appendToFile(getRunPath("external") / "metrics.csv", "7,oops,1,1,1,1,1,,,1,0\n");
    QTRY_VERIFY_WITH_TIMEOUT(getLabelText("message").contains("metrics.csv: line 8: seconds"), kTimeoutMs);
    writeFileAtomically(getRunPath("external") / "config.toml", "");
    QTRY_VERIFY_WITH_TIMEOUT(getLabelText("message").contains("config.toml: is truncated"), kTimeoutMs);
  }

  void forksAnOpenedModelFile() {
    trainExternally("external", {});
    const std::filesystem::path file = getPath("imported.safetensors");
    std::filesystem::copy_file(getRunPath("external") / "checkpoints/last.safetensors", file);
    getWindow().openPath(QString::fromStdString(file));
    QTRY_COMPARE_WITH_TIMEOUT(findWidget<QComboBox>("inspectModel")->currentText(), "imported.safetensors",
                              kTimeoutMs);
    pressKey(Qt::Key_F8);
    auto* dialog = findWidget<QInputDialog>("forkDialog");
    dialog->setTextValue(QString::fromStdString(file));
    dialog->accept();
    QTRY_VERIFY_WITH_TIMEOUT(getLabelText("forkOrigin").contains("imported"), kTimeoutMs);
  }

  void forksACheckpointAndCopiesTheCommand() {
    trainUntilFinished(makeSerialSettings({}));
    pressKey(Qt::Key_F8);
    auto* dialog = findWidget<QInputDialog>("forkDialog");
    QCOMPARE(dialog->comboBoxItems().first(5), (QStringList{"best", "last", "step 0", "step 3", "step 6"}));
    QVERIFY(dialog->comboBoxItems().contains("bundled model tsp20"));
    dialog->setTextValue("step 3");
    dialog->accept();
    activateWindow();
    QTRY_VERIFY_WITH_TIMEOUT(findWidget<QWidget>("forkOrigin")->isVisible(), kTimeoutMs);
    enterText("cities", "9");
    enterText("threads", "1");
    clickButton("copyCommandButton");
    const QString command = QApplication::clipboard()->text();
    QVERIFY(command.startsWith(
        "tourlab train --out thesis-pointer-9 --preset thesis-pointer --cities 9 --width 16"));
    QVERIFY(command.endsWith("step-000000003.safetensors'"));
    pressKey(Qt::Key_F5);
    QTRY_VERIFY_WITH_TIMEOUT(
        getLabelText("runSummary").contains("Forked from thesis-pointer-7/step-000000003 · Finished"),
        kTimeoutMs);
    QVERIFY(readSafetensors(RunDirectory::open(getRunPath("thesis-pointer-9-fork")).getStepCheckpointPath(0))
                .tensors ==
            readSafetensors(RunDirectory::open(getRunPath()).getStepCheckpointPath(3)).tensors);
    QVERIFY(!findWidget<QWidget>("forkOrigin")->isVisible());
    QTRY_VERIFY_WITH_TIMEOUT(findRunItem("thesis-pointer-9-fork") != nullptr, kTimeoutMs);
    QCOMPARE(findRunItem("thesis-pointer-9-fork")->parent(), findRunItem("thesis-pointer-7"));
    // The fork's first step follows step 3 of its parent, whose curve is the second.
    QTRY_COMPARE_WITH_TIMEOUT(getPlotContent().series.size(), 3, kTimeoutMs);
    QCOMPARE(getPlotContent().series[1].name, "thesis-pointer-7");
    QTRY_COMPARE_WITH_TIMEOUT(getPlotContent().series[0].points.at(0).x, 4, kTimeoutMs);
  }

  void groupsSeedsAndSweepsAndKeepsColours() {
    trainExternally("a", {});
    trainExternally("b", {{"seed", "2"}});
    std::filesystem::create_directories(getRunPath("study/runs"));
    writeFileAtomically(getRunPath("study") / SweepDirectory::kSpecFile, "");
    std::filesystem::copy(getRunPath("a"), getRunPath("study/runs/member"),
                          std::filesystem::copy_options::recursive);
    const auto* tree = findWidget<RunTree>("runs");
    QTRY_VERIFY_WITH_TIMEOUT(findRunItem("b") != nullptr && tree->topLevelItemCount() == 2 &&
                                 tree->topLevelItem(1)->text(0) == "study",
                             kTimeoutMs);
    QCOMPARE(findRunItem("a")->parent(), findRunItem("b")->parent());
    QVERIFY(findRunItem("study/runs/member") == nullptr);
    tree->topLevelItem(1)->setExpanded(true);
    QTRY_VERIFY_WITH_TIMEOUT(findRunItem("study/runs/member") != nullptr, kTimeoutMs);
    QCOMPARE(findRunItem("study/runs/member")->parent(), tree->topLevelItem(1));

    const QColor colour = getRunColour("b");
    QVERIFY(colour != getRunColour("a"));
    closeWindow();
    std::filesystem::remove_all(getRunPath("a"));
    openWindow();
    clickRun("b");
    QCOMPARE(getRunColour("b"), colour);
    QTRY_COMPARE_WITH_TIMEOUT(getPlottedStepCount(), 6, kTimeoutMs);
    QCOMPARE(getPlotContent().series.at(0).colour, colour);
  }

  void summaryOfALongCurveKeepsItsSpike() {
    StepCurve curve;
    for (int step = 1; step <= 100'000; ++step) curve.appendValue(step == 77'777 ? 9 : 1);
    const StepCurve::Summary summary = curve.summarise(0, 100'000, 200);
    QVERIFY(summary.smoothed.size() <= 200);
    QCOMPARE(std::ranges::max(summary.raw, {}, &CurvePoint::y).y, 9);
    QVERIFY(std::ranges::max(summary.smoothed, {}, &CurvePoint::y).y < 1.01);
    QCOMPARE(std::ranges::max(curve.summarise(77'770, 77'790, 200).raw, {}, &CurvePoint::y),
             (CurvePoint{77'777, 9}));
  }

  void externalRunAppearsAndUpdates() {
    const RunDirectory run =
        RunDirectory::create(getRunPath("outside"), testing::makeTinyConfig(makeEndlessSettings()));
    TrainingControl control;
    control.stepOnce();
    const std::jthread trainer([&](const std::stop_token& stop) {
      const std::stop_callback onStop(stop, [&] { control.stop(); });
      train(run.getPath(), control);
    });
    QTRY_VERIFY_WITH_TIMEOUT(getStatus("outside").startsWith("training"), kTimeoutMs);
    clickRun("outside");
    QTRY_COMPARE_WITH_TIMEOUT(getPlottedStepCount(), 1, kTimeoutMs);
    QVERIFY(!findWidget<QAction>("resume")->isEnabled());
    for (int i = 0; i < 4; ++i) control.stepOnce();
    QTRY_COMPARE_WITH_TIMEOUT(getPlottedStepCount(), 5, kTimeoutMs);

    pressKey(Qt::Key_Delete);
    clickButton("confirmDelete");
    QVERIFY(getLabelText("message").contains("another process is training") &&
            RunDirectory::isRun(run.getPath()));
  }

  void namesFiltersSortsAndDeletes() {
    trainExternally("run10", {{"cities", "5"}});
    trainExternally("run9", {});
    std::filesystem::create_directories(getRunPath("broken"));
    writeFileAtomically(getRunPath("broken") / "config.toml", "format = 99");
    QTRY_COMPARE_WITH_TIMEOUT(getStatus("broken"), "unreadable", kTimeoutMs);
    findWidget<QAction>("runOrder1")->trigger();
    QCOMPARE(listRunNames(), (QStringList{"broken", "run9", "run10"}));
    clickRun("broken");
    QTRY_VERIFY(getLabelText("message").contains("newer TourLab"));

    clickRun("run9");
    QTRY_COMPARE_WITH_TIMEOUT(getPlottedStepCount(), 6, kTimeoutMs);
    pressKey(Qt::Key_F2);
    typeText("runName", "<b>=1+1");
    typeText("runNote", "the keeper");
    selectItem("runColour", "green");
    clickButton("labelsOk");
    activateWindow();
    QTRY_VERIFY_WITH_TIMEOUT(listRunNames().contains("<b>=1+1") && getLabelText("runTitle") == "<b>=1+1",
                             kTimeoutMs);
    typeText("runFilter", "KEEPER finished");
    QCOMPARE(listRunNames(), QStringList{"<b>=1+1"});
    QCOMPARE(getRunColour("run9"), Colours::getLight().green);
    typeText("runFilter", "cities=5");
    QCOMPARE(listRunNames(), QStringList{"run10"});

    clickRun("run10");
    QTRY_VERIFY_WITH_TIMEOUT(getLabelText("runTitle") == "run10", kTimeoutMs);
    pressKey(Qt::Key_Delete);
    QVERIFY(RunDirectory::isRun(getRunPath("run10")));
    clickButton("confirmDelete");
    QTRY_VERIFY_WITH_TIMEOUT(listRunNames().isEmpty() && getPlottedStepCount() == 0, kTimeoutMs);
    QVERIFY(RunDirectory::open(getPath("Trash/files/run10")).readResult().has_value());
  }
};

}  // namespace tourlab::ui

QTEST_MAIN(tourlab::ui::LibraryTest)
#include "library_test.moc"
