#include "ui/figures/interval_plots.h"

#include "core/formats/csv_cells.h"
#include "core/formats/delimited.h"
#include "core/support/names.h"
#include "ui/graphics/text_format.h"

namespace tourlab::ui {

IntervalPlot::IntervalPlot(Qt::Orientation values)
    : meanGraph_(values == Qt::Vertical ? addGraph(xAxis, yAxis) : addGraph(yAxis, xAxis)),
      markedGraph_(addGraph(meanGraph_->keyAxis(), meanGraph_->valueAxis())),
      intervals_(new QCPErrorBars(meanGraph_->keyAxis(), meanGraph_->valueAxis())) {
  for (QCPGraph* dots : {meanGraph_, markedGraph_}) {
    dots->setLineStyle(QCPGraph::lsNone);
    dots->setAdaptiveSampling(false);
  }
  addSeriesPart(meanGraph_, intervals_);
  intervals_->setDataPlottable(meanGraph_);
  intervals_->setLayer("grid");
  intervals_->setSymbolGap(0);
  intervals_->setWhiskerWidth(5);
}

void IntervalPlot::setMeans(IntervalMeans means) {
  data_ = std::move(means);
  std::erase_if(data_.means, [](const Mean& mean) { return !mean.value.number; });
  std::ranges::stable_sort(data_.means, {}, &Mean::position);
  if (meanGraph_->valueAxis() == xAxis) {
    setRowNames(data_.rowNames.isEmpty() ? QStringList{QString()} : data_.rowNames);
    setMinimumHeight(fontMetrics().height() * (5 + static_cast<int>(data_.rowNames.size())));
  } else {
    xAxis->setLabel(toQString(getEnumName(kSweepMetricNames, SweepMetric::Seconds)));
    xAxis->setRange(0, data_.means.empty() ? 1 : 1.06 * data_.means.back().position);
  }
  const bool hasInterval =
      std::ranges::any_of(data_.means, [](const Mean& mean) { return mean.value.interval.has_value(); });
  meanGraph_->setName(hasInterval ? tr("mean and 95% interval over seeds") : tr("one seed"));
  for (QCPGraph* dots : {meanGraph_, markedGraph_}) dots->data()->clear();
  intervals_->data()->clear();
  std::optional<QCPRange> range;
  for (const Mean& mean : data_.means) {
    const double value = *mean.value.number;
    const double interval = mean.value.interval.value_or(0);
    meanGraph_->addData(mean.position, value);
    intervals_->addData(mean.value.interval.value_or(qQNaN()));
    if (mean.isMarked) markedGraph_->addData(mean.position, value);
    range = range.value_or(QCPRange(value, value)).expanded({value - interval, value + interval});
  }
  const QCPRange valueRange = range.value_or(QCPRange(0, 1));
  const double margin = valueRange.size() > 0 ? 0.06 * valueRange.size() : 1;
  meanGraph_->valueAxis()->setRange(valueRange.lower - margin, valueRange.upper + margin);
  meanGraph_->valueAxis()->setLabel(toQString(getEnumName(kSweepMetricNames, data_.metric)));
  markedGraph_->setName(data_.markedName);
  setLegend(markedGraph_->dataCount() > 0 ? QList<QCPAbstractPlottable*>{meanGraph_, markedGraph_}
                                          : QList<QCPAbstractPlottable*>{meanGraph_});
  refreshColours();
  replot(rpQueuedReplot);
}

void IntervalPlot::applyColours(const Colours& colours) {
  Plot::applyColours(colours);
  meanGraph_->setScatterStyle({QCPScatterStyle::ssCircle, colours.blue, colours.blue, 5});
  markedGraph_->setScatterStyle({QCPScatterStyle::ssDiamond, colours.orange, colours.orange, 10});
  intervals_->setPen(QPen(makeTranslucent(colours.blue, 0.5), 1.4));
}

Figure::CsvProducer IntervalPlot::makeCsvProducer() const {
  return [csv = data_.csv](const ExecutionContext&) { return csv; };
}

const IntervalPlot::Mean* IntervalPlot::findMean(QPointF pixel) const {
  const auto distance = [&](const Mean& mean) {
    return QLineF(pixel, meanGraph_->coordsToPixels(mean.position, *mean.value.number)).length();
  };
  const auto nearest = std::ranges::min_element(data_.means, {}, distance);
  return nearest != data_.means.end() && distance(*nearest) < spacing::kMedium ? &*nearest : nullptr;
}

void IntervalPlot::mouseMoveEvent(QMouseEvent* event) {
  const Mean* mean = findMean(event->position());
  QToolTip::showText(
      event->globalPosition().toPoint(),
      mean != nullptr ? makePlainToolTip(mean->label + '\n' + toQString(mean->value.toString())) : QString(),
      this);
}

void IntervalPlot::mousePressEvent(QMouseEvent* event) {
  if (const Mean* mean = findMean(event->position()); mean != nullptr && event->button() == Qt::LeftButton)
    emit runsSelected(mean->runs);
}

void IntervalPlot::mouseDoubleClickEvent(QMouseEvent* event) {
  if (const Mean* mean = findMean(event->position())) emit runsActivated(mean->runs);
}

IntervalMeans IntervalMeans::computeEffects(const SweepSlice& slice,
                                            std::span<const AxisConclusion> conclusions) {
  QString note =
      toQString(slice.describeTraining()) + QObject::tr(" Values are compared on matched settings.");
  std::vector<Mean> means;
  QStringList names;
  std::string csv =
      fmt::format("parameter,value,{},interval95,winner\n", getEnumName(kSweepMetricNames, slice.metric));
  for (const std::size_t key : slice.getVaryingKeys()) {
    const Pivot effect(*slice.schedule, slice.runs, slice.metric, key, std::nullopt, conclusions);
    if (!effect.isMatched) note += QObject::tr(" Those of %1 have none.").arg(toQString(effect.rowName));
    if (!names.isEmpty()) names << QString();
    for (std::size_t row = 0; row < effect.rows.size(); ++row) {
      const auto& [runs, value] = effect.getCell(row, 0);
      names << toQString(row == 0 ? effect.rowName + ": " + effect.rows[row] : effect.rows[row]);
      means.push_back({static_cast<double>(names.size()), value,
                       toQString(effect.rowName + " " + effect.rows[row]), runs, value.isWinner});
      csv += fmt::format("{},{},{},{},{}\n", effect.rowName, effect.rows[row], formatCsvNumber(value.number),
                         formatCsvNumber(value.interval), value.isWinner);
    }
  }
  return {std::move(means), slice.metric, names, QObject::tr("significantly lowest"), note, std::move(csv)};
}

IntervalMeans IntervalMeans::computeTimes(const SweepSlice& slice) {
  const SweepSchedule& schedule = *slice.schedule;
  const SweepMetric metric = slice.metric == SweepMetric::Seconds ? SweepMetric::TestGap : slice.metric;
  const std::vector<std::size_t> keys = slice.getVaryingKeys();
  std::vector<Mean> means;
  for (RunSet& runs : groupByPoint(schedule, slice.runs)) {
    const std::optional<double> seconds = SeedMean(schedule, runs, SweepMetric::Seconds).mean;
    if (!seconds) continue;
    means.push_back({*seconds, SeedMean(schedule, runs, metric).makeCell(getDecimalCount(metric)),
                     toQString(describePoint(schedule, schedule.runs[runs.front()].pointIndex, keys)),
                     std::move(runs)});
  }
  std::ranges::sort(means, {}, &Mean::position);
  std::map<SweepPoint::Problem, double> bestGaps;
  for (Mean& mean : means) {
    double& best =
        bestGaps
            .try_emplace(schedule.points[schedule.runs[mean.runs.front()].pointIndex].getProblem(), qInf())
            .first->second;
    const double gap = SeedMean(schedule, mean.runs, SweepMetric::ValidationGap).mean.value_or(best);
    mean.isMarked = gap < std::exchange(best, std::min(best, gap));
  }
  return {std::move(means),
          metric,
          {},
          QObject::tr("best on validation for its time"),
          QObject::tr("A point for each setting. ") + toQString(slice.describeTraining()),
          makePointsTable(schedule, slice.runs, metric).toCsv()};
}

}  // namespace tourlab::ui
