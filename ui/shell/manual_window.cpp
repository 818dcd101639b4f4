#include "ui/shell/manual_window.h"

#include <QBoxLayout>
#include <QDesktopServices>
#include <QDir>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextTable>

#include "ui/widgets/controls.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/panel_splitter.h"
#include "ui/widgets/side_panel.h"

namespace tourlab::ui {
namespace {

constexpr const char* kManualDirectory = ":/manual/docs/";

QString readTitle(const QString& path) {
  QFile file(path);
  return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readLine()).remove('#').trimmed()
                                        : QString();
}

// The fragment with which Markdown links refer to a heading.
QString makeAnchor(const QString& heading) {
  static const QRegularExpression punctuation(R"([^\w\- ])", QRegularExpression::UseUnicodePropertiesOption);
  return heading.toLower().remove(punctuation).replace(' ', '-');
}

}  // namespace

ManualWindow::ManualWindow(QWidget* parent)
    : QDialog(parent),
      topics_(setWidgetNames(new QListWidget, "manualTopics", tr("Topics"))),
      browser_(setWidgetNames(new QTextBrowser, "manualText", tr("Manual"))) {
  setWidgetNames(this, "manual", tr("Manual"));
  setWindowTitle(tr("TourLab manual"));
  QStringList files = QStringList{"tutorial.md", "window.md", "inspector.md", "sweeps.md", "export.md"} +
                      QDir(kManualDirectory).entryList({"*.md"});
  files.removeDuplicates();
  for (const QString& file : files)
    (new QListWidgetItem(readTitle(kManualDirectory + file), topics_))->setData(Qt::UserRole, file);
  topics_->setFrameShape(QFrame::NoFrame);
  topics_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  browser_->setFrameShape(QFrame::NoFrame);
  browser_->setOpenLinks(false);
  browser_->viewport()->installEventFilter(this);

  QAction* back = makePageAction(this, "manualBack", tr("Back"), QKeySequence::Back, makeIcon(Glyph::Back));
  back->setEnabled(false);
  QLineEdit* search = makeSearchField("manualSearch", tr("Find in this topic"));
  connect(makePageAction(this, "manualFind", tr("Find"), QKeySequence::Find), &QAction::triggered, search,
          qOverload<>(&QWidget::setFocus));
  auto* tools = setLayoutSpacing(new QHBoxLayout, 0, spacing::kTiny);
  tools->addWidget(makeIconButton(back));
  tools->addWidget(search);
  auto* panel = setLayoutSpacing(new QVBoxLayout(new SidePanel), spacing::kSmall, spacing::kSmall);
  panel->addLayout(tools);
  panel->addWidget(topics_);
  setLayoutSpacing(new QVBoxLayout(this), 0, 0)
      ->addWidget(new PanelSplitter(panel->parentWidget(), Qt::LeftEdge, browser_));
  resize((parent->size() * 0.9).boundedTo(QSize(4, 4) * scalePixels(metrics::kPanelWidth)));

  connect(back, &QAction::triggered, browser_, &QTextBrowser::backward);
  connect(browser_, &QTextBrowser::backwardAvailable, back, &QAction::setEnabled);
  connect(search, &QLineEdit::returnPressed, this, [this, search] { findText(search->text()); });
  connect(topics_, &QListWidget::currentItemChanged, this,
          [this](const QListWidgetItem* item) { showTopic(item->data(Qt::UserRole).toString()); });
  connect(browser_, &QTextBrowser::sourceChanged, this, &ManualWindow::formatDocument);
  connect(browser_, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) {
    if (!link.isRelative()) {
      QDesktopServices::openUrl(link);
    } else if (const QUrl target = browser_->source().resolved(link); QFile::exists(':' + target.path())) {
      browser_->setSource(target, QTextDocument::MarkdownResource);
      browser_->scrollToAnchor(target.fragment());
    }
  });
}

void ManualWindow::showTopic(const QString& target) {
  const QUrl url(QString("qrc") + kManualDirectory + target);
  browser_->setSource(url, QTextDocument::MarkdownResource);
  browser_->scrollToAnchor(url.fragment());
}

void ManualWindow::findText(const QString& text) {
  if (browser_->find(text)) return;
  browser_->moveCursor(QTextCursor::Start);
  browser_->find(text);
}

// Qt's Markdown reader gives headings no anchors, and blocks and tables little spacing.
void ManualWindow::formatDocument(const QUrl& source) {
  const QSignalBlocker signalBlocker(topics_);
  for (int row = 0; row < topics_->count(); ++row) {
    if (topics_->item(row)->data(Qt::UserRole) == source.fileName()) topics_->setCurrentRow(row);
  }
  QTextDocument* document = browser_->document();
  document->setDocumentMargin(spacing::kHuge);
  QTextCursor cursor(document);
  cursor.beginEditBlock();
  for (QTextBlock block = document->begin(); block.isValid(); block = block.next()) {
    cursor.setPosition(block.position());
    QTextBlockFormat format = block.blockFormat();
    format.setLineHeight(spacing::kTiny, QTextBlockFormat::LineDistanceHeight);
    format.setNonBreakableLines(false);
    const bool isParagraph = block.textList() == nullptr && cursor.currentTable() == nullptr &&
                             !format.hasProperty(QTextFormat::BlockCodeLanguage);
    if (isParagraph) format.setBottomMargin(spacing::kSmall);
    if (format.headingLevel() > 0) {
      format.setTopMargin(spacing::kLarge);
      format.setBottomMargin(spacing::kSmall);
      QTextCharFormat anchor;
      anchor.setAnchor(true);
      anchor.setAnchorNames({makeAnchor(block.text())});
      cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
      cursor.mergeCharFormat(anchor);
    }
    cursor.setBlockFormat(format);
  }
  for (QTextFrame* frame : document->rootFrame()->childFrames()) {
    auto* table = qobject_cast<QTextTable*>(frame);
    if (table == nullptr) continue;
    QTextTableFormat format = table->format();
    format.setBorderCollapse(true);
    format.setBorderBrush(palette().mid());
    format.setCellPadding(spacing::kTiny);
    format.setBottomMargin(spacing::kSmall);
    table->setFormat(format);
  }
  cursor.endEditBlock();
  fitImages();
}

// Each image is replaced by a copy that is scaled smoothly, since the document would drop pixels.
void ManualWindow::fitImages() {
  QTextDocument* document = browser_->document();
  const double maxWidth = std::max(1.0, browser_->viewport()->width() - 2 * document->documentMargin());
  for (const QTextFormat& format : document->allFormats()) {
    if (!format.isImageFormat()) continue;
    const QUrl url = document->baseUrl().resolved(format.toImageFormat().name());
    QImage image(':' + url.path());
    if (image.isNull()) continue;
    image = image.scaledToWidth(qRound(std::min<double>(image.width(), maxWidth) * devicePixelRatio()),
                                Qt::SmoothTransformation);
    image.setDevicePixelRatio(devicePixelRatio());
    document->addResource(QTextDocument::ImageResource, url, image);
  }
  document->markContentsDirty(0, document->characterCount());
}

bool ManualWindow::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::Resize) fitImages();
  return false;
}

}  // namespace tourlab::ui
