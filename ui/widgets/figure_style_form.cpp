#include "ui/widgets/figure_style_form.h"

#include <QColorDialog>
#include <QDoubleSpinBox>
#include <QFontDatabase>
#include <QFormLayout>
#include <QPainter>

#include <algorithm>

#include "core/support/error.h"
#include "core/support/text.h"
#include "ui/widgets/controls.h"

namespace tourlab::ui {
namespace {

// More rows would stall the dialog. The other series keep the style that they were loaded with.
constexpr std::size_t kMaxSeriesRowCount = 64;
constexpr const char* kColourProperty = "colour";

QDoubleSpinBox* makeRealBox(const QString& name, const QString& label, double minimum, double maximum,
                            const QString& unit) {
  auto* box = setWidgetNames(new QDoubleSpinBox, name, label);
  box->setRange(minimum, maximum);
  box->setSingleStep(unit == "pt" ? 1 : 0.1);
  box->setDecimals(unit == "pt" ? 1 : 3);
  box->setSuffix(' ' + unit);
  box->setKeyboardTracking(false);
  box->setToolTip(label);
  return box;
}

QLineEdit* makeLineEdit(const QString& name, const QString& label) {
  auto* edit = setWidgetNames(new QLineEdit, name, label);
  edit->setPlaceholderText(FigureStyleForm::tr("none"));
  return edit;
}

QWidget* makeRow(const QList<QWidget*>& fields) {
  auto* row = new QWidget;
  auto* layout = setLayoutSpacing(new QHBoxLayout(row), 0, spacing::kSmall);
  for (QWidget* field : fields) layout->addWidget(field);
  return row;
}

// A line edit cannot hold line breaks.
QString joinLines(QString text) { return replaceControlCharacters(text.replace('\n', ". ")); }

void showText(QLineEdit* edit, const QString& text) {
  edit->setText(joinLines(text));
  edit->setCursorPosition(0);
}

// None if the field still shows `defaultText`.
std::optional<QString> readText(const QLineEdit* edit, const QString& defaultText) {
  return edit->text() == joinLines(defaultText) ? std::nullopt : std::optional(edit->text());
}

std::optional<double> parseBound(const QLineEdit* edit) {
  const QString text = edit->text().trimmed();
  if (text.isEmpty()) return std::nullopt;
  if (const std::optional<double> number = parseReal(text.toStdString())) return number;
  bool isValid = false;
  const double number = QLocale().toDouble(text, &isValid);
  if (isValid && std::isfinite(number)) return number;
  throw InputError("{}: {} is not a number", edit->accessibleName().toStdString(),
                   quoteForMessage(text.toStdString()));
}

void showColour(QToolButton* button, const QColor& colour) {
  QPixmap swatch(button->iconSize());
  swatch.fill(colour);
  button->setIcon(swatch);
  button->setProperty(kColourProperty, colour);
}

}  // namespace

FigureStyleForm::FigureStyleForm()
    : form_(setLayoutSpacing(new QFormLayout(this), 0, spacing::kSmall)),
      size_(makeComboBox("figureSize", tr("Size"), {tr("One column"), tr("Two columns"), tr("A slide")})),
      width_(makeRealBox("figureWidth", tr("Width"), FigureStyle::kMinInches, FigureStyle::kMaxInches, "in")),
      height_(makeRealBox("figureHeight", tr("Height"), 0, FigureStyle::kMaxInches, "in")),
      fontFamily_(makeComboBox("figureFontFamily", tr("Font family"), {tr("Default")})),
      fontSize_(
          makeRealBox("figureFont", tr("Font size"), FigureStyle::kMinPoints, FigureStyle::kMaxPoints, "pt")),
      dpi_(makeSpinBox("figureDpi", tr("Resolution"), FigureStyle::kMinDpi, FigureStyle::kMaxDpi, 0)),
      title_(makeLineEdit("figureTitle", tr("Title"))),
      note_(makeLineEdit("figureNote", tr("Note"))),
      legend_(makeComboBox("figureLegend", tr("Legend"))),
      editMarkers_(makeComboBox("figureEditMarkers", tr("Edit markers"),
                                {tr("Lines and labels"), tr("Lines only"), tr("None")})),
      seriesPanel_(new QWidget) {
  QStringList families;
  for (const QString& family : QFontDatabase::families()) families << family.section(" [", 0, 0);
  families.removeDuplicates();
  fontFamily_->addItems(families);
  fontFamily_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  fontFamily_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  height_->setSpecialValueText(tr("automatic"));
  dpi_->setSuffix(" dpi");
  dpi_->setToolTip(tr("For PNG, GIF and the clipboard. PDF and SVG have no resolution."));
  for (QLineEdit* edit : {title_, note_}) edit->setClearButtonEnabled(true);

  form_->addRow(tr("Size"), makeRow({size_, dpi_}));
  form_->addRow(QString(), makeRow({width_, height_}));
  form_->addRow(tr("Font"), makeRow({fontFamily_, fontSize_}));
  form_->addRow(tr("Title"), title_);
  form_->addRow(tr("Note"), note_);
  xAxis_ = addAxisFields("figureX", tr("X"));
  yAxis_ = addAxisFields("figureY", tr("Y"));
  form_->addRow(tr("Legend"), legend_);
  form_->addRow(tr("Edits"), editMarkers_);
  setLayoutSpacing(new QVBoxLayout(seriesPanel_), 0, spacing::kTiny)
      ->addWidget(makeTextLabel(tr("Series"), TextRole::Strong));
  form_->addRow(seriesPanel_);

  connect(size_, &QComboBox::currentIndexChanged, this, [this](int index) {
    showSize(FigureStyle::fromPaperSize(static_cast<PaperSize>(index), figure_));
    emit paperSizeSelected(static_cast<PaperSize>(index));
  });
  for (const QComboBox* box : findChildren<QComboBox*>())
    connect(box, &QComboBox::currentIndexChanged, this, &FigureStyleForm::styleChanged);
  for (const QLineEdit* edit : findChildren<QLineEdit*>())
    connect(edit, &QLineEdit::textChanged, this, &FigureStyleForm::styleChanged);
  for (const QDoubleSpinBox* box : {width_, height_, fontSize_})
    connect(box, &QDoubleSpinBox::valueChanged, this, &FigureStyleForm::styleChanged);
}

FigureStyleForm::AxisFields FigureStyleForm::addAxisFields(const QString& name, const QString& title) {
  AxisFields fields{makeLineEdit(name + "Label", tr("%1 label").arg(title)),
                    makeLineEdit(name + "Min", tr("%1 minimum").arg(title)),
                    makeLineEdit(name + "Max", tr("%1 maximum").arg(title)), nullptr};
  fields.range = makeRow({fields.min, makeTextLabel(tr("to"), TextRole::Body, TextTone::Muted), fields.max});
  form_->addRow(fields.label->accessibleName(), fields.label);
  form_->addRow(tr("%1 range").arg(title), fields.range);
  return fields;
}

void FigureStyleForm::addSeriesFields() {
  const QString name = QString("figureSeries%1").arg(series_.size() + 1);
  SeriesFields fields{nullptr, setWidgetNames(new QCheckBox, name + "Visible", tr("Show the series")),
                      setWidgetNames(new QToolButton, name + "Colour", tr("Colour of the series")),
                      makeLineEdit(name + "Label", tr("Label of the series"))};
  fields.label->setPlaceholderText(tr("not in the legend"));
  fields.row = makeRow({fields.visible, fields.colour, fields.label});
  for (QWidget* field : std::initializer_list<QWidget*>{fields.visible, fields.colour})
    field->setToolTip(field->accessibleName());
  seriesPanel_->layout()->addWidget(fields.row);
  series_.push_back(fields);
  connect(fields.visible, &QCheckBox::toggled, this, &FigureStyleForm::styleChanged);
  connect(fields.label, &QLineEdit::textChanged, this, &FigureStyleForm::styleChanged);
  connect(fields.colour, &QToolButton::clicked, this, [this, button = fields.colour] {
    const auto setColour = [this, button](const QColor& colour) {
      showColour(button, colour);
      emit styleChanged();
    };
    const auto initialColour = button->property(kColourProperty).value<QColor>();
    for (std::size_t i = 0; i < Colours::kSeriesColours; ++i)
      QColorDialog::setCustomColor(static_cast<int>(i), Colours::getLight().getSeriesColour(i));
    auto* dialog =
        setWidgetNames(new QColorDialog(initialColour, this), "figureColourDialog", button->accessibleName());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QColorDialog::currentColorChanged, this, setColour);
    connect(dialog, &QColorDialog::rejected, this, [=] { setColour(initialColour); });
    dialog->open();
  });
}

void FigureStyleForm::showSize(const FigureStyle& style) {
  width_->setValue(style.inches.width());
  height_->setValue(style.inches.height());
  fontSize_->setValue(style.fontPoints);
  dpi_->setValue(style.dpi);
}

void FigureStyleForm::showAxis(const AxisFields& fields, const std::optional<Figure::Parts::Axis>& axis,
                               const FigureStyle::Axis& style) {
  form_->setRowVisible(fields.label, axis.has_value());
  form_->setRowVisible(fields.range, axis && axis->range);
  if (!axis) return;
  showText(fields.label, style.label.value_or(axis->label));
  if (!axis->range) return;
  for (const auto& [edit, bound, defaultBound] : {std::tuple(fields.min, style.min, axis->range->first),
                                                  {fields.max, style.max, axis->range->second}}) {
    edit->setText(bound ? toQString(fmt::to_string(*bound)) : QString());
    edit->setPlaceholderText(tr("auto: %1")
                                 .arg(std::abs(defaultBound) >= 100
                                          ? QString::number(std::round(defaultBound), 'f', 0)
                                          : QString::number(defaultBound, 'g', 3)));
  }
}

void FigureStyleForm::showSeries(const FigureStyle& style) {
  const std::vector<Figure::Parts::Series>& parts = figure_.parts.series;
  while (series_.size() < std::min(parts.size(), kMaxSeriesRowCount)) addSeriesFields();
  for (std::size_t i = 0; i < series_.size(); ++i) {
    series_[i].row->setVisible(i < parts.size());
    if (i >= parts.size()) continue;
    const auto found = style.series.find(parts[i].name);
    const FigureStyle::Series series = found == style.series.end() ? FigureStyle::Series() : found->second;
    series_[i].visible->setChecked(series.isVisible);
    showColour(series_[i].colour, series.colour.isValid() ? series.colour : parts[i].colour);
    showText(series_[i].label, series.label.value_or(parts[i].name));
    series_[i].label->setToolTip(makePlainToolTip(parts[i].name));
  }
  form_->setRowVisible(seriesPanel_, !parts.empty());
}

void FigureStyleForm::setFigureStyle(const Figure& figure, const FigureStyle& style) {
  const QSignalBlocker blocker(this);
  figure_ = figure;
  initialStyle_ = style;
  size_->setCurrentIndex(static_cast<int>(style.paperSize));
  showSize(style);
  fontFamily_->setCurrentIndex(std::max(0, fontFamily_->findText(style.fontFamily)));
  showText(title_, style.title);
  showText(note_, style.note);
  showAxis(xAxis_, figure.parts.xAxis, style.xAxis);
  showAxis(yAxis_, figure.parts.yAxis, style.yAxis);
  legend_->clear();
  legend_->addItems(figure.parts.hasMovableLegend
                        ? QStringList{tr("Above"), tr("Below"), tr("On the right"), tr("Inside, top left"),
                                      tr("Inside, top right"), tr("Inside, bottom left"),
                                      tr("Inside, bottom right")}
                        : QStringList{tr("Shown")});
  const int position = figure.parts.hasMovableLegend ? static_cast<int>(style.legendPosition) : 0;
  legend_->addItem(tr("None"));
  legend_->setCurrentIndex(style.withLegend ? position : legend_->count() - 1);
  form_->setRowVisible(legend_, figure.hasLegend);
  editMarkers_->setCurrentIndex(static_cast<int>(style.editMarkers));
  form_->setRowVisible(editMarkers_, figure.parts.hasEditMarkers);
  showSeries(style);
}

FigureStyle FigureStyleForm::getFigureStyle() const {
  FigureStyle style = initialStyle_;
  style.paperSize = static_cast<PaperSize>(size_->currentIndex());
  style.inches = {width_->value(), height_->value()};
  style.fontFamily = fontFamily_->currentIndex() == 0 ? QString() : fontFamily_->currentText();
  style.fontPoints = fontSize_->value();
  style.dpi = dpi_->value();
  style.title = readText(title_, initialStyle_.title).value_or(initialStyle_.title);
  style.note = readText(note_, initialStyle_.note).value_or(initialStyle_.note);
  const auto readAxis = [](const AxisFields& fields,
                           const std::optional<Figure::Parts::Axis>& axis) -> FigureStyle::Axis {
    if (!axis) return {};
    if (!axis->range) return {readText(fields.label, axis->label)};
    return {readText(fields.label, axis->label), parseBound(fields.min), parseBound(fields.max)};
  };
  style.xAxis = readAxis(xAxis_, figure_.parts.xAxis);
  style.yAxis = readAxis(yAxis_, figure_.parts.yAxis);
  style.withLegend = legend_->currentIndex() < legend_->count() - 1;
  style.legendPosition =
      style.withLegend ? static_cast<LegendPosition>(legend_->currentIndex()) : LegendPosition::Top;
  style.editMarkers = static_cast<EditMarkers>(editMarkers_->currentIndex());
  for (std::size_t i = 0; i < std::min(series_.size(), figure_.parts.series.size()); ++i) {
    const auto& [name, defaultColour] = figure_.parts.series[i];
    const auto colour = series_[i].colour->property(kColourProperty).value<QColor>();
    style.series[name] = {readText(series_[i].label, name),
                          colour.rgb() == defaultColour.rgb() ? QColor() : colour,
                          series_[i].visible->isChecked()};
  }
  return style;
}

}  // namespace tourlab::ui
