#include "core/sweep/runner.h"
#include "core/sweep/spec_resolution.h"
#include "tests/ui/window_fixture.h"
#include "ui/figures/bundle.h"
#include "ui/figures/chart.h"
#include "ui/figures/overlay_plot.h"
#include "ui/figures/saved_figure.h"
#include "ui/models/cities.h"

namespace tourlab::ui {
namespace {

template <class Item>
std::vector<Item> getItems(const RenderedFigure& renderedFigure) {
  std::vector<Item> items;
  for (const auto& item : renderedFigure.drawing.items) {
    if (const auto* typedItem = std::get_if<Item>(&item)) items.push_back(*typedItem);
  }
  return items;
}

// Describes the first text that is outside the page, is elided or overlaps another; empty if there is none.
QString findTextOverlap(const RenderedFigure& renderedFigure) {
  const auto texts = getItems<Drawing::Text>(renderedFigure);
  for (const Drawing::Text& text : texts) {
    if (!QRectF({}, renderedFigure.drawing.size).contains(text.getBounds()))
      return text.text + " is outside the page";
    if (text.text.contains(u'…')) return text.text + " is elided";
    for (const Drawing::Text& other : texts) {
      if (&other != &text && other.getBounds().adjusted(1, 1, -1, -1).intersects(text.getBounds()))
        return text.text + " overlaps " + other.text;
    }
  }
  return {};
}

QString joinTexts(const RenderedFigure& renderedFigure) {
  QStringList texts;
  for (const Drawing::Text& text : getItems<Drawing::Text>(renderedFigure)) texts << text.text;
  return texts.join(' ');
}

RenderedFigure renderAtColumnSize(const Figure& figure) {
  return renderFigure(figure, FigureStyle::fromPaperSize(PaperSize::Column, figure));
}

}  // namespace

class FigureTest : public QObject, WindowFixture {
  Q_OBJECT

  QAction* findMenuAction(const QString& menu, const QString& text) const {
    for (QAction* action : findWidget<QMenu>(menu)->actions()) {
      if (action->text().contains(text)) return action;
    }
    qFatal("no menu entry contains %s", qPrintable(text));
  }

 private slots:
  void init() { setUp(); }
  void cleanup() { closeWindow(); }

  void exportedTextIsNotClippedOrOverlappedAtAnySize() {
    trainUntilFinished({{"preset", "thesis-self-attention"}, {"steps", "30"}});
    for (const FigureFactory& makeFigure :
         Bundle::load(getRunPath("thesis-self-attention-7"), {}, {}).figures) {
      const Figure figure = makeFigure();
      for (const PaperSize size : {PaperSize::Column, PaperSize::Wide, PaperSize::Slide}) {
        const QString overlap =
            findTextOverlap(renderFigure(figure, FigureStyle::fromPaperSize(size, figure)));
        QVERIFY2(overlap.isEmpty(), qPrintable(figure.name + ": " + overlap));
      }
    }
  }

  void sweepFiguresShowEverySettingInFullAtColumnSize() {
    SweepSpec spec{listSettings(testing::makeTinyConfig({{"threads", "1"}})),
                   {Axis::parse("embedding", "linear,conv,deep-conv,residual-conv"),
                    Axis::parse("decoder", "pointer,self-attention")}};
    spec.extractSeeds(1);
    const SweepDirectory sweep = SweepDirectory::create(getPath("sweep"), resolveSweepSpec(spec, 2));
    SweepUpdate update(sweep, sweep.getSpec());
    SweepRunner(2).runAll(update);
    QString curvesText;
    for (const FigureFactory& makeFigure : Bundle::load(sweep.getPath(), {}, {}).figures) {
      const Figure figure = makeFigure();
      const RenderedFigure rendered = renderAtColumnSize(figure);
      QVERIFY2(findTextOverlap(rendered).isEmpty(),
               qPrintable(figure.name + ": " + findTextOverlap(rendered)));
      if (figure.name == "validation-gap") curvesText = joinTexts(rendered);
    }
    for (const std::string& embedding : spec.axes[0].values) {
      for (const std::string& decoder : spec.axes[1].values)
        QVERIFY2(curvesText.contains(QString::fromStdString(fmt::format("{}, {}", embedding, decoder))),
                 qPrintable(curvesText));
    }
  }

  void tickLabelsWithDecimalsDoNotOverlapAtColumnSize() {
    for (const double lower : {0.0, 0.01, -5.0, 1000.0}) {
      for (const double extent : {0.0004, 0.003, 0.017, 0.026, 0.035, 0.15, 1.3}) {
        const ChartData data{.series = {{.name = {}, .points = {{lower, 100}, {lower + extent, 120}}}}};
        const QString overlap = findTextOverlap(renderAtColumnSize(Chart::makeStandaloneFigure(data)));
        QVERIFY2(overlap.isEmpty(), qPrintable(overlap));
      }
    }
  }

  void editLabelsAreCompleteAndOutsideTheAxes() {
    const QColor red(Qt::red);
    OverlayPlot plot;
    plot.setSeries({{"reward", red, Curve({{0, 0}, {100, 1}})}}, "step", "reward", false);
    Plot::Markers markers;
    for (const double step : {97, 40, 41, 42}) {
      markers[step] = QString("learning-rate 0.002 → 0.000%1").arg(step);
      plot.setMarkers(markers);
      const Figure figure = plot.makeFigure({}, {});
      const RenderedFigure rendered = renderAtColumnSize(figure);
      QCOMPARE(findTextOverlap(rendered), QString());
      for (const auto& [x, text] : markers)
        QVERIFY2(joinTexts(rendered).contains(text), qPrintable(joinTexts(rendered)));
      QRectF curveBounds;
      for (const auto& shape : getItems<Drawing::Shape>(rendered)) {
        if (shape.pen.color() == red && shape.path.boundingRect().height() > 0)
          curveBounds |= shape.path.boundingRect();
      }
      QVERIFY(curveBounds.height() > 5 * getLineHeight());
      for (const Drawing::Text& text : getItems<Drawing::Text>(rendered))
        QVERIFY2(!text.getBounds().intersects(curveBounds), qPrintable(text.text));
      FigureStyle style = FigureStyle::fromPaperSize(PaperSize::Column, figure);
      style.editMarkers = EditMarkers::Lines;
      QVERIFY(!joinTexts(renderFigure(figure, style)).contains("learning-rate"));
    }
  }

  void styleLeavesTheLivePlotUnchanged() {
    OverlayPlot plot;
    plot.setSeries({{"a=1", Qt::red, Curve({{0, 1}, {100, 2}})}}, "step", "gap", true);
    const Figure figure = plot.makeFigure({}, {});
    const QCPRange range = plot.xAxis->range();
    const StyleOptions options{{"--size", "column"},          {"--x-label", "updates"},
                               {"--x-range", "10.."},         {"--legend", "right"},
                               {"--series-label", "a=1=b=2"}, {"--series-colour", "a=1=#000080"}};
    const FigureStyle style = parseStyleOptions(options, figure);
    QVERIFY(formatStyleOptions(style, figure) == options);
    QVERIFY(joinTexts(renderFigure(figure, style)).endsWith("b=2"));
    const std::string error = testing::captureInputError([&] {
      renderFigure(figure, parseStyleOptions({{"--x-range", "5..6"}, {"--y-range", "0..1"}}, figure));
    });
    QVERIFY(error.find("logarithmic") != std::string::npos);
    QVERIFY(plot.xAxis->range() == range && plot.xAxis->label() == "step");
    QVERIFY(plot.graph(2)->name() == "a=1" && plot.graph(2)->pen().color() == Qt::red);
  }

  void dialogSavesItsChoicesWithTheRunAndRestoresThem() {
    trainUntilFinished();
    const auto openDialog = [&] {
      QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
      pressKey(Qt::Key_E, Qt::ControlModifier);
      selectItem("figureKind", "Reward");
      QTRY_VERIFY_WITH_TIMEOUT(findWidget<QPushButton>("figureOk")->isEnabled(), kTimeoutMs);
    };
    openDialog();
    typeText("figureXMin", "many");
    QTRY_VERIFY(getLabelText("figureError").contains("X minimum") &&
                !findWidget<QPushButton>("figureOk")->isEnabled());
    typeText("figureXMin", "2");
    typeText("figureSeries1Label", "sampled tours");
    findWidget<QCheckBox>("figureSeries2Visible")->click();
    QTRY_VERIFY(findWidget<QPushButton>("figureOk")->isEnabled());
    saveViaDialog([&] { clickButton("figureOk"); }, "reward.svg");
    const std::string svg = readFile(getPath("reward.svg"));
    QVERIFY(svg.find("sampled tours") != std::string::npos && svg.find("validation") == std::string::npos);
    const SavedFigure saved = SavedFigure::read(getPath("reward.figure.json"));
    QVERIFY(saved.source.kind == "reward" &&
            std::filesystem::equivalent(saved.source.inputs.at(0), getRunPath()));

    openDialog();
    QCOMPARE(findWidget<QLineEdit>("figureSeries1Label")->text(), "sampled tours");
    clickButton("figureCopyCommand");
    QVERIFY2(QApplication::clipboard()->text().contains("--x-range 2.. "),
             qPrintable(QApplication::clipboard()->text()));
    clickButton("figureReset");
    QCOMPARE(findWidget<QLineEdit>("figureXMin")->text(), QString());
  }

  void boxPlotDrawsEachMedianAtItsAxisPosition() {
    // Every reference length is 100, so the gaps are the lengths minus 100. The means are 4 and 8.
    const std::vector<std::vector<double>> lengths{{100, 101, 102, 107, 110}, {101, 103, 111, 112, 113}};
    const std::array expectedMedians{2.0, 11.0};
    Comparison comparison{.references = References(5, {.length = 100})};
    for (const std::vector<double>& methodLengths : lengths) {
      Evaluation& evaluation = comparison.evaluations.emplace_back();
      evaluation.method = fmt::format("method {}", comparison.evaluations.size());
      for (const double length : methodLengths) evaluation.solutions.emplace_back().length = length;
    }
    const Figure figure = getRegisteredFigure("gaps").build(
        ComparisonInput{{}, std::make_shared<const Comparison>(comparison)}, {}, {}, {})();
    const RenderedFigure rendered = renderFigure(figure, FigureStyle::fromPaperSize(PaperSize::Wide, figure));

    std::map<QString, QPointF> labelCentres;
    for (const auto& text : getItems<Drawing::Text>(rendered))
      labelCentres[text.text] = text.getBounds().center();
    QVERIFY(labelCentres.contains("0") && labelCentres.contains("10"));
    const double pixelsPerPercent = (labelCentres["10"].x() - labelCentres["0"].x()) / 10;
    std::vector<QPointF> medianCentres;
    for (const auto& shape : getItems<Drawing::Shape>(rendered)) {
      if (shape.pen.width() == 2) medianCentres.push_back(shape.path.boundingRect().center());
    }
    QCOMPARE(medianCentres.size(), expectedMedians.size());
    for (std::size_t i = 0; i < medianCentres.size(); ++i) {
      const double gap = (medianCentres[i].x() - labelCentres["0"].x()) / pixelsPerPercent;
      QVERIFY2(std::abs(gap - expectedMedians.at(i)) < 0.1, qPrintable(QString::number(gap)));
      QVERIFY(std::abs(medianCentres[i].y() - labelCentres[QString("method %1").arg(i + 1)].y()) < 5);
    }
  }

  void dialogBuildsAFigureThatThePageDoesNotShow() {
    pressKey(Qt::Key_2, Qt::ControlModifier);
    selectItem("inspectModel", "tsp100");
    QTRY_VERIFY_WITH_TIMEOUT(getScene().caption.startsWith("tsp100"), kTimeoutMs);
    pressKey(Qt::Key_E, Qt::ControlModifier);
    selectItem("figureKind", "Principal components");
    QTRY_VERIFY_WITH_TIMEOUT(findWidget<QPushButton>("figureOk")->isEnabled(), kTimeoutMs);
    saveViaDialog([&] { clickButton("figureOk"); }, "components.svg");
    QVERIFY(readFile(getPath("components.svg")).find("principal components of the embedding") !=
            std::string::npos);
  }

  void updatingACopyOfTheMetricsCacheSharesRowsAndKeepsTheOriginal() {
    const RunDirectory run = RunDirectory::create(getPath("run"), testing::makeTinyConfig());
    std::vector<MetricsRow> rows;
    const auto updateCache = [&](RunMetricsCache cache, std::int64_t lastStep) {
      while (std::ssize(rows) < lastStep) rows.push_back({std::ssize(rows) + 1});
      writeFileAtomically(run.getMetricsFile(), formatMetricsCsv(rows));
      cache.update({{.path = run.getPath(), .directory = run, .revision = rows.size()}}, {});
      return cache;
    };
    const auto readRowAddresses = [](const RunMetricsCache& cache) {
      std::vector<const MetricsRow*> addresses;
      const MetricsReader readRows = cache.getRuns().front().rows({});
      for (auto chunk = readRows(); !chunk.empty(); chunk = readRows()) {
        for (const MetricsRow& row : chunk) addresses.push_back(&row);
      }
      return addresses;
    };
    const RunMetricsCache original = updateCache({}, 3000);
    const RunMetricsCache updated = updateCache(original, 5000);
    QCOMPARE(readRowAddresses(original).size(), 3000U);
    const auto addresses = readRowAddresses(updated);
    QCOMPARE(addresses.size(), 5000U);
    for (std::int64_t i = 0; i < 5000; ++i) QCOMPARE(addresses[i]->step, i + 1);
    QCOMPARE(addresses[2000], readRowAddresses(original)[2000]);
  }

  void metricsCacheRecomputesNearestLengthOfAnOverwrittenRun() {
    const auto overwriteRun = [&](const std::string& validationSize, std::uint64_t revision) {
      std::filesystem::remove_all(getPath("run"));
      const RunDirectory run = RunDirectory::create(
          getPath("run"), testing::makeTinyConfig({{"validation-size", validationSize}}));
      const std::vector<MetricsRow> rows{{.step = 1, .seconds = static_cast<double>(revision)}};
      writeFileAtomically(run.getMetricsFile(), formatMetricsCsv(rows));
      return RunSummary{.path = run.getPath(), .directory = run, .revision = revision};
    };
    RunMetricsCache cache;
    cache.update({overwriteRun("8", 1)}, {});
    const double originalLength = cache.getRuns().front().nearestLength.value();
    cache.update({overwriteRun("16", 2)}, {});
    QVERIFY(cache.getRuns().front().nearestLength.value() != originalLength);
  }

  void selectingTheEditedInstanceKeepsItsEditsUnsaved() {
    Cities editedCities;
    editedCities.addCity({0, 0});
    editedCities.setInstanceIndex(0);
    QVERIFY(editedCities.showUnsavedEdits());
  }

  void worstDecisionsPlotIsRejectedIfTheFirstModelHasNoMistake() {
    std::vector<AnalysisResult> results(2, {.kind = AnalysisKind::Errors});
    results.back().errors.worstDecisions.emplace_back();
    const AnalysisInput input{std::make_shared<const std::vector<AnalysisResult>>(results), nullptr};
    FigureOptions options;
    options.values["--plot"] = "worst";
    const std::string error =
        testing::captureInputError([&] { getRegisteredFigure("analysis").build(input, options, {}, {}); });
    QVERIFY2(error.find("--plot") != std::string::npos, error.c_str());
  }

  void longCurveIsDownsampledWithItsSpikeAndClippedToTheAxes() {
    std::vector<CurvePoint> points;
    Random random(1, RandomStream::Test);
    for (int step = 0; step < 1'000'000; ++step)
      points.push_back({static_cast<double>(step), step == 654'321 ? 10 : random.nextUniform()});
    const QColor red(Qt::red);
    OverlayPlot plot;
    plot.setSeries({{"noise", red, Curve(points)}}, "step", "loss", false);
    const Figure figure = plot.makeFigure("curve", {});
    FigureStyle style = FigureStyle::fromPaperSize(PaperSize::Wide, figure);
    style.withLegend = false;
    const auto computeCurveBounds = [&](const RenderedFigure& renderedFigure) {
      QRectF all;
      for (const auto& shape : getItems<Drawing::Shape>(renderedFigure))
        all |= shape.pen.color() == red ? shape.path.boundingRect() : QRectF();
      return all;
    };
    const RenderedFigure whole = renderFigure(figure, style);
    for (const FigureFormat format : {FigureFormat::Pdf, FigureFormat::Svg})
      QVERIFY(encodeFigure(whole, format, 0).size() < 1'000'000);
    QVERIFY(computeCurveBounds(whole).height() > 0.7 * whole.drawing.size.height());

    plot.xAxis->setRange(500'000.5, 500'020.5);
    plot.yAxis->setRange(0.4, 0.6);
    const RenderedFigure zoomed = renderFigure(figure, style);
    QVERIFY(computeCurveBounds(zoomed).left() > 2 * getLineHeight() && computeCurveBounds(zoomed).top() > 5);
    QVERIFY(computeCurveBounds(zoomed).bottom() < zoomed.drawing.size.height() - 2 * getLineHeight());
    QVERIFY(computeCurveBounds(zoomed).height() > 0.7 * zoomed.drawing.size.height());
  }

  void contextMenuCopiesOrSavesTheClickedView() {
    pressKey(Qt::Key_2, Qt::ControlModifier);
    const auto* plot = findWidget<QWidget>("stepSlider");
    QTRY_VERIFY_WITH_TIMEOUT(getLabelText("regretTitle").startsWith("Exact"), kTimeoutMs);
    const auto rightClick = [&] {
      QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
      sendMouseEvent(QTest::MouseClick, plot, plot->rect().center(), Qt::RightButton);
    };
    rightClick();
    findMenuAction("exportMenu", "Copy")->trigger();
    QTRY_COMPARE_WITH_TIMEOUT(QApplication::clipboard()->image().width(), 2070, kTimeoutMs);
    QVERIFY(QApplication::clipboard()->mimeData()->data("image/svg+xml").contains("regret (km)"));
    findWidget<QMenu>("exportMenu")->close();

    rightClick();
    findMenuAction("exportMenu", "Export entropy")->trigger();
    findWidget<QMenu>("exportMenu")->close();
    QTRY_VERIFY_WITH_TIMEOUT(findWidget<QPushButton>("figureOk")->isEnabled(), kTimeoutMs);
    typeText("figureTitle", "<b> & co");
    saveViaDialog([&] { clickButton("figureOk"); }, "entropy.svg");
    QVERIFY(readFile(getPath("entropy.svg")).find("&lt;b&gt; &amp; co") != std::string::npos);
  }

  void savingOverAFileAsksForConfirmation() {
    trainUntilFinished();
    writeFileAtomically(getPath("old.csv"), "old");
    bool wasPrompted = false;
    QTimer answer;
    connect(&answer, &QTimer::timeout, [&] {
      QWidget* dialog = QApplication::activeModalWidget();
      if (dialog == nullptr) return;
      wasPrompted |= qobject_cast<QMessageBox*>(dialog) != nullptr;
      if (wasPrompted) {
        QTest::keyClick(dialog, Qt::Key_Escape);
        return;
      }
      dialog->findChild<QLineEdit*>("fileNameEdit")->setText(QString::fromStdString(getPath("old.csv")));
      QMetaObject::invokeMethod(dialog, "accept", Qt::QueuedConnection);
    });
    answer.start(20);
    pressKey(Qt::Key_E, Qt::ControlModifier | Qt::ShiftModifier);
    QVERIFY(wasPrompted);
    QCOMPARE(readFile(getPath("old.csv")), "old");
  }
};

}  // namespace tourlab::ui

QTEST_MAIN(tourlab::ui::FigureTest)
#include "figure_test.moc"
