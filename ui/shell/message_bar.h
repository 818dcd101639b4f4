#pragma once

#include <QBoxLayout>

#include "ui/widgets/controls.h"
#include "ui/widgets/icons.h"

namespace tourlab::ui {

/// Shows an error or a notice above the pages, without blocking the window.
class MessageBar : public QWidget {
  Q_OBJECT

 public:
  MessageBar() : text_(setWidgetNames(new Banner(Banner::Severity::Error), "message", tr("Message"))) {
    setObjectName("messageBar");
    setAutoFillBackground(true);
    setBackgroundRole(QPalette::Base);
    QAction* dismiss =
        makeAction(this, "dismissMessage", tr("Dismiss the message"), {}, makeIcon(Glyph::Close));
    connect(dismiss, &QAction::triggered, this, &QWidget::hide);
    auto* row = setLayoutSpacing(new QHBoxLayout, spacing::kSmall, spacing::kSmall);
    row->addWidget(text_, 1);
    row->addWidget(makeIconButton(dismiss));
    auto* column = setLayoutSpacing(new QVBoxLayout(this), 0, 0);
    column->addLayout(row);
    column->addWidget(makeSeparator(Qt::Horizontal));
    hide();
  }

  void showError(const QString& text) { showMessage(text, Banner::Severity::Error); }
  void showNotice(const QString& text) { showMessage(text, Banner::Severity::Notice); }

 private:
  void showMessage(const QString& text, Banner::Severity severity) {
    text_->setSeverity(severity);
    text_->setMessage(text);
    show();
  }

  Banner* text_;
};

}  // namespace tourlab::ui
