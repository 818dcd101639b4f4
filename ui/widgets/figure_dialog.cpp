#include "ui/widgets/figure_dialog.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QGridLayout>
#include <QScreen>
#include <QSettings>

#include <algorithm>
#include <mutex>

#include "core/support/files.h"
#include "ui/figures/saved_figure.h"
#include "ui/widgets/dialog_buttons.h"
#include "ui/widgets/figure_style_form.h"
#include "ui/widgets/job_progress.h"

namespace tourlab::ui {
namespace {

constexpr const char* kSizeKey = "figureSize";
constexpr int kPreviewDebounceMs = 30;

PaperSize getDefaultSize() {
  return static_cast<PaperSize>(
      std::clamp<int>(QSettings().value(kSizeKey, 1).toInt(), 0, kPaperSizeNames.size() - 1));
}

}  // namespace

// Rasterises in the background, and shows the previous image until then.
class FigureDialog::Preview final : public QWidget {
 public:
  void setRenderedFigure(std::optional<RenderedFigure> rendered) {
    rendered_ = std::move(rendered);
    rasteriseFigure();
  }

 private:
  void rasteriseFigure() {
    if (!rendered_) {
      job_.cancel();
      image_ = {};
      update();
      return;
    }
    // At most twice the physical size, so that a small figure is previewed as small.
    const QSizeF space =
        size().shrunkBy(QMargins() + spacing::kMedium).expandedTo({spacing::kHuge, spacing::kHuge});
    const double dpi = std::min({space.width() / rendered_->inches.width(),
                                 space.height() / rendered_->inches.height(), 2.0 * logicalDpiX()});
    // Copies of a drawing share their paths, which only one thread at a time may replay.
    const auto compute = [rendered = *rendered_, dpi, ratio = devicePixelRatioF(),
                          mutex = mutex_](const ExecutionContext&) {
      const std::scoped_lock lock(*mutex);
      QImage image = rasterise(rendered, dpi * ratio);
      image.setDevicePixelRatio(ratio);
      return image;
    };
    job_.startThrottled({}, compute, [this](QImage image) {
      image_ = std::move(image);
      update();
    });
  }

  void resizeEvent(QResizeEvent* /*event*/) override { rasteriseFigure(); }

  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    paintRoundedBox(painter, rect(), metrics::kCardRadius, Colours::fromPalette(palette()).border);
    const QSizeF margin = size() - image_.deviceIndependentSize();
    painter.drawImage(QPoint(qRound(margin.width() / 2), qRound(margin.height() / 2)), image_);
  }

  std::optional<RenderedFigure> rendered_;
  QImage image_;
  std::shared_ptr<std::mutex> mutex_ = std::make_shared<std::mutex>();
  Job job_;
};

FigureDialog::FigureDialog(std::vector<ExportableFigure> figures, std::size_t selectedIndex, QWidget* parent)
    : QDialog(parent),
      figures_(std::move(figures)),
      kind_(makeComboBox("figureKind", tr("Figure"))),
      form_(new FigureStyleForm),
      preview_(setWidgetNames(new Preview, "figurePreview", tr("Preview"))),
      sizeLabel_(setWidgetNames(new ElidedLabel, "figureMeasures", tr("The figure's size"))),
      errorBanner_(setWidgetNames(new Banner(Banner::Severity::Error), "figureError",
                                  tr("Why the figure cannot be drawn"))) {
  setWidgetNames(this, "figureDialog", tr("Export a figure"));
  setWindowTitle(accessibleName());
  for (const ExportableFigure& entry : figures_) kind_->addItem(entry.label);
  kind_->setCurrentIndex(static_cast<int>(selectedIndex));
  kind_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);

  QWidget* formArea = makeScrollArea("figureStyle", tr("Style"), form_);
  formArea->setFixedWidth(scalePixels(metrics::kPanelWidth * 3 / 2));
  auto* progress = new JobProgress("figureJob");
  progress->watchJob(buildJob_);
  auto* previewColumn = setLayoutSpacing(new QVBoxLayout, 0, spacing::kSmall);
  previewColumn->addWidget(errorBanner_);
  previewColumn->addWidget(progress);
  previewColumn->addWidget(preview_, 1);
  previewColumn->addWidget(sizeLabel_);
  auto* layout = setLayoutSpacing(new QGridLayout(this), spacing::kMedium, spacing::kMedium);
  layout->addWidget(kind_, 0, 0);
  layout->addWidget(formArea, 1, 0);
  layout->addLayout(previewColumn, 0, 1, 2, 1);
  layout->addWidget(makeButtons(), 2, 0, 1, 2);
  layout->setColumnStretch(1, 1);
  resize(parent->window()->size().boundedTo(screen()->availableSize()) * 0.92);

  connect(kind_, &QComboBox::currentIndexChanged, this, &FigureDialog::selectFigure);
  connect(&buildJob_, &Job::failed, this, &FigureDialog::showBuildError);
  connect(form_, &FigureStyleForm::paperSizeSelected, this,
          [](PaperSize size) { QSettings().setValue(kSizeKey, static_cast<int>(size)); });
  debounceTimer_.setSingleShot(true);
  connect(&debounceTimer_, &QTimer::timeout, this, &FigureDialog::refresh);
  connect(form_, &FigureStyleForm::styleChanged, this, [this] { debounceTimer_.start(kPreviewDebounceMs); });
  selectFigure();
}

QWidget* FigureDialog::makeButtons() {
  QDialogButtonBox* buttons = makeDialogButtons(this, "figure", tr("Save…"));
  const auto addButton = [&](const QString& name, const QString& text, QDialogButtonBox::ButtonRole role,
                             const QString& toolTip) {
    QPushButton* button = setWidgetNames(buttons->addButton(text, role), name, QString(text).remove('&'));
    button->setToolTip(toolTip);
    button->setAutoDefault(false);
    return button;
  };
  save_ = buttons->button(QDialogButtonBox::Ok);
  save_->setToolTip(
      tr("Also saves these choices as NAME.figure.json, which `tourlab figure --style` draws again"));
  copy_ = addButton("figureCopy", tr("&Copy"), QDialogButtonBox::ActionRole,
                    tr("Copies the figure as PNG, SVG and PDF"));
  const QPushButton* reset =
      addButton("figureReset", tr("&Reset"), QDialogButtonBox::ResetRole, tr("Restores the default style"));
  const QPushButton* load = addButton("figureLoad", tr("&Load style…"), QDialogButtonBox::ResetRole,
                                      tr("Applies the choices of a saved figure"));
  copyCommand_ = addButton("figureCopyCommand", tr("Copy co&mmand"), QDialogButtonBox::ResetRole,
                           tr("Copies the command that draws this figure"));

  // It stays open until a file has been chosen.
  disconnect(buttons, &QDialogButtonBox::accepted, this, nullptr);
  connect(buttons, &QDialogButtonBox::accepted, this, [this] {
    if (refresh()) emit saveRequested();
  });
  connect(copy_, &QPushButton::clicked, this, [this] {
    if (refresh()) emit copyRequested();
  });
  connect(reset, &QPushButton::clicked, this, [this] { showStyle(getDefaultStyle(figure_)); });
  connect(load, &QPushButton::clicked, this, [this] {
    const QString file =
        QFileDialog::getOpenFileName(this, tr("Load a style"), {}, tr("Figure styles (*.json)"));
    if (!file.isEmpty()) loadStyle(file.toStdString());
  });
  connect(copyCommand_, &QPushButton::clicked, this, [this] {
    if (!refresh()) return;
    const SavedFigure saved{
        figure_.source, formatStyleOptions(style_, figure_),
        sanitiseFileName(figure_.name).toStdString() + (figure_.isAnimation() ? ".gif" : ".pdf")};
    QApplication::clipboard()->setText(toQString(saved.formatCommand()));
    sizeLabel_->setText(tr("Copied: %1").arg(QApplication::clipboard()->text()));
  });
  return buttons;
}

FigureStyle FigureDialog::getDefaultStyle(const Figure& figure) {
  return FigureStyle::fromPaperSize(getDefaultSize(), figure);
}

FileWriter FigureDialog::makeWriter(const Figure& figure, const FigureStyle& style, FigureFormat format) {
  FileWriter writeFigure = makeFigureWriter(figure, style, format);
  if (format == FigureFormat::Csv) return writeFigure;
  return [writeFigure, source = figure.source, options = formatStyleOptions(style, figure)](
             const std::filesystem::path& path, const ExecutionContext& context) {
    writeFigure(path, context);
    const SavedFigure saved{source, options, path};
    saved.write(getOutputStylePath(path));
    // The source may be read-only, such as a published sweep; the copy beside the figure then suffices.
    const std::optional<std::filesystem::path> sourcePath = getSourceStylePath(source);
    if (!sourcePath || !QFileInfo(toQString(source.inputs.front().string())).isWritable()) return;
    createDirectories(sourcePath->parent_path());
    saved.write(*sourcePath);
  };
}

void FigureDialog::selectFigure() {
  buildJob_.cancel();
  ExportableFigure& selected = figures_.at(kind_->currentIndex());
  setFigure(selected.figure.value_or(Figure()));
  if (selected.figure) return;
  sizeLabel_->setText(tr("Computing the figure…"));
  buildJob_.start(tr("Computing the figure"), selected.build, [this, &selected](const auto& makeFigure) {
    try {
      selected.figure = makeFigure();
    } catch (const std::exception& error) {
      showBuildError(QString::fromUtf8(error.what()));
      return;
    }
    setFigure(*selected.figure);
  });
}

void FigureDialog::showBuildError(const QString& message) {
  sizeLabel_->clear();
  errorBanner_->setMessage(message);
}

void FigureDialog::setFigure(Figure selected) {
  figure_ = std::move(selected);
  form_->setEnabled(static_cast<bool>(figure_.paint));
  const auto edited = editedStyles_.find(kind_->currentIndex());
  const std::optional<std::filesystem::path> savedPath = getSourceStylePath(figure_.source);
  if (edited != editedStyles_.end()) {
    showStyle(edited->second);
  } else if (std::error_code ignored; savedPath && std::filesystem::exists(*savedPath, ignored)) {
    form_->setFigureStyle(figure_, getDefaultStyle(figure_));
    loadStyle(*savedPath);
  } else {
    showStyle(getDefaultStyle(figure_));
  }
}

void FigureDialog::showStyle(const FigureStyle& style) {
  form_->setFigureStyle(figure_, style);
  refresh();
}

void FigureDialog::loadStyle(const std::filesystem::path& file) {
  try {
    showStyle(parseStyleOptions(SavedFigure::read(file).style, figure_));
  } catch (const InputError& error) {
    refresh();
    errorBanner_->setMessage(QString::fromUtf8(error.what()));
  }
}

bool FigureDialog::refresh() {
  debounceTimer_.stop();
  std::optional<RenderedFigure> rendered;
  errorBanner_->setMessage({});
  sizeLabel_->clear();
  try {
    if (figure_.paint) {
      const FigureStyle style = form_->getFigureStyle();
      rendered = renderFigure(figure_, style, figure_.frameCount / 2);
      style_ = editedStyles_[kind_->currentIndex()] = style;
      const QSize pixels = (rendered->inches * style.dpi).toSize();
      constexpr double kCentimetresPerInch = 2.54;
      sizeLabel_->setText(tr("%L1 × %L2 cm; %3 × %4 pixels as a raster image.")
                              .arg(kCentimetresPerInch * rendered->inches.width(), 0, 'f', 1)
                              .arg(kCentimetresPerInch * rendered->inches.height(), 0, 'f', 1)
                              .arg(pixels.width())
                              .arg(pixels.height()) +
                          (figure_.frameCount > 1
                               ? tr(" This is the middle one of %1 frames.").arg(figure_.frameCount)
                               : ""));
    }
  } catch (const std::exception& error) {
    errorBanner_->setMessage(QString::fromUtf8(error.what()));
  }
  const bool isRendered = rendered.has_value();
  for (QPushButton* button : {save_, copyCommand_}) button->setEnabled(isRendered);
  copy_->setEnabled(isRendered && !figure_.isAnimation());
  // While a field is invalid, as it is during typing, the last preview stays.
  if (isRendered || !figure_.paint) preview_->setRenderedFigure(std::move(rendered));
  return isRendered;
}

}  // namespace tourlab::ui
