#pragma once

#include <QLabel>
#include <QWidget>
#include "ui/views/view_file.h"

namespace tourlab::ui {

/// Shows the notes of the current view of a sequence, with buttons to move through it. It is initially
/// hidden.
class ViewBar : public QWidget {
 public:
  ViewBar(QAction* previous, QAction* next, QAction* dismiss);

  void setNotes(const ViewFile& file, std::size_t index);

 private:
  QLabel* title_;
  QLabel* position_;
  QLabel* text_;
  QLabel* exercise_;
};

}  // namespace tourlab::ui
