#pragma once

#include <QApplication>
#include <QClipboard>
#include <QSettings>
#include <QTest>

#include <QTabBar>
#include "core/support/files.h"
#include "tests/support/fixtures.h"
#include "ui/figures/plot.h"
#include "ui/shell/exporter.h"
#include "ui/shell/main_window.h"
#include "ui/train/live_plot.h"
#include "ui/widgets/parameter_form.h"
#include "ui/widgets/tour_canvas.h"

namespace tourlab::ui {

inline constexpr int kTimeoutMs = 30'000;

/// Drives the real window and training loop with mouse and key events. Its settings, cache, trash and
/// workspace are in a temporary directory.
class WindowFixture {
 public:
  void setUp() {
    directory_ = std::make_unique<testing::TemporaryDirectory>();
    for (const char* name : {"XDG_CACHE_HOME", "XDG_DATA_HOME", "HOME"})
      qputenv(name, directory_->getPath().c_str());
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, directory_->getPath().c_str());
    QCoreApplication::setOrganizationName("tourlab-test");
    QLocale::setDefault(QLocale(QLocale::English));
    openWindow();
  }
  void closeWindow() { window_.reset(); }
  MainWindow& getWindow() const { return *window_; }
  std::filesystem::path getPath(const std::string& name) const { return *directory_ / name; }

  template <class Widget>
  Widget* findWidget(const QString& name) const {
    auto* widget = window_->findChild<Widget*>(name);
    if (widget == nullptr) qFatal("no control is named %s", qPrintable(name));
    return widget;
  }
  QString getLabelText(const QString& label) const { return findWidget<QLabel>(label)->text(); }
  void pressKey(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) const {
    QTest::keyClick(window_->windowHandle(), key, modifiers);
  }
  void clickButton(const QString& button) const {
    auto* widget = findWidget<QAbstractButton>(button);
    QTest::mouseClick(widget, Qt::LeftButton, {}, {8, widget->height() / 2});
  }
  void typeText(const QString& editor, const QString& text) const {
    QTest::keyClick(findWidget<QWidget>(editor), Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(findWidget<QWidget>(editor), text);
  }
  void enterText(const QString& editor, const QString& text) const {
    typeText(editor, text);
    QTest::keyClick(findWidget<QWidget>(editor), Qt::Key_Return);
  }
  void selectItem(const QString& name, const QString& text) const {
    auto* box = findWidget<QComboBox>(name);
    const int targetIndex = box->findText(text);
    QVERIFY2(targetIndex >= 0, qPrintable(text));
    while (box->currentIndex() != targetIndex)
      QTest::keyClick(box, box->currentIndex() < targetIndex ? Qt::Key_Down : Qt::Key_Up);
  }
  void clickTab(const QString& name, int index) const {
    const auto* tabs = findWidget<QTabBar>(name);
    clickAt(tabs, tabs->tabRect(index).center());
  }
  void pasteText(const QString& text) const {
    QApplication::clipboard()->setText(text);
    pressKey(Qt::Key_V, Qt::ControlModifier);
  }
  void generateSet(int cityCount, int count) {
    pressKey(Qt::Key_G, Qt::ControlModifier);
    typeText("generateCities", QString::number(cityCount));
    typeText("generateCount", QString::number(count));
    clickButton("generateOk");
    activateWindow();
  }
  void activateWindow() const {
    window_->activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(window_.get()));
  }

  /// These send events to the top-level window, as the windowing system does.
  void sendMouseEvent(QTest::MouseAction action, const QWidget* widget, QPointF position,
                      Qt::MouseButton button = Qt::LeftButton) const {
    QTest::mouseEvent(action, window_->windowHandle(), action == QTest::MouseMove ? Qt::NoButton : button, {},
                      widget->mapTo(window_.get(), position.toPoint()));
  }
  void moveMouse(const QWidget* widget, QPointF position) const {
    sendMouseEvent(QTest::MouseMove, widget, position);
  }
  void clickAt(const QWidget* widget, QPointF position) const {
    moveMouse(widget, position);
    sendMouseEvent(QTest::MouseClick, widget, position);
  }
  void doubleClickAt(const QWidget* widget, QPointF position) const {
    moveMouse(widget, position);
    sendMouseEvent(QTest::MouseDClick, widget, position);
  }
  const LivePlot::Content& getPlotContent(const QString& name = "mainPlot") const {
    return findWidget<LivePlot>(name)->getContent();
  }
  int getPlottedStepCount(const QString& name = "rewardPlot") const {
    const auto& series = getPlotContent(name).series;
    return series.empty() ? 0 : static_cast<int>(series.front().steps->getStepCount());
  }
  const TourScene& getScene() const { return findWidget<TourCanvas>("inspectCanvas")->getScene(); }
  std::filesystem::path getRunPath(const std::string& name = "thesis-pointer-7") const {
    return *directory_ / "runs" / name;
  }

  /// Without `showsTrainPage`, it leaves the page that the window has chosen.
  void openWindow(bool showsTrainPage = true) {
    window_ = std::make_unique<MainWindow>(*directory_ / "runs");
    window_->resize(1366, 740);
    window_->show();
    activateWindow();
    if (showsTrainPage) pressKey(Qt::Key_1, Qt::ControlModifier);
  }

  void fillForm(const Settings& changes) const {
    window_->findChild<ParameterForm*>()->setConfig(testing::makeTinyConfig(changes));
  }
  void startRun(const Settings& changes) {
    fillForm(changes);
    pressKey(Qt::Key_F5);
    // Both actions are disabled while the run's directory is being created.
    QTRY_VERIFY_WITH_TIMEOUT(
        findWidget<QAction>("stop")->isEnabled() || findWidget<QAction>("start")->isEnabled(), kTimeoutMs);
  }

  void trainUntilFinished(const Settings& changes = {}) {
    startRun(changes);
    QTRY_VERIFY_WITH_TIMEOUT(
        getLabelText("runSummary").contains("Finished") && findWidget<QAction>("start")->isEnabled(),
        kTimeoutMs);
  }

  void saveViaShortcut(Qt::Key key, Qt::KeyboardModifiers modifiers, const std::string& name) {
    saveViaDialog([&] { pressKey(key, modifiers); }, name);
  }
  /// Enters `name` in the file dialog that `openDialog` opens, and waits for the file.
  void saveViaDialog(const std::function<void()>& openDialog, const std::string& name) {
    QTimer dialogTimer;
    dialogTimer.start(20);
    QObject::connect(&dialogTimer, &QTimer::timeout, [&] {
      if (QApplication::activeModalWidget() == nullptr) return;
      auto* line = QApplication::activeModalWidget()->findChild<QLineEdit*>("fileNameEdit");
      if (line == nullptr) return;
      line->setText(QString::fromStdString(*directory_ / name));
      QTest::keyClick(line, Qt::Key_Return);
    });
    openDialog();
    QTRY_VERIFY_WITH_TIMEOUT(std::filesystem::exists(*directory_ / name), kTimeoutMs);
    QTRY_VERIFY_WITH_TIMEOUT(!window_->findChild<Exporter*>()->getSaveJob().isBusy(), kTimeoutMs);
    activateWindow();
  }
  /// `action` is `saveView` or `appendView`.
  void saveView(const QString& action, const QString& title, const std::string& name) {
    QTimer timer;
    timer.start(20);
    QObject::connect(&timer, &QTimer::timeout, [&] {
      if (const QWidget* dialog = QApplication::activeModalWidget();
          dialog != nullptr && dialog->objectName() == "viewDialog") {
        typeText("viewTitleField", title);
        QMetaObject::invokeMethod(findWidget<QAbstractButton>("viewOk"), "click", Qt::QueuedConnection);
      }
    });
    saveViaDialog([&] { findWidget<QAction>(action)->trigger(); }, name);
    QTRY_COMPARE_WITH_TIMEOUT(getLabelText("viewTitle"), title, kTimeoutMs);
  }

 private:
  std::unique_ptr<testing::TemporaryDirectory> directory_;
  std::unique_ptr<MainWindow> window_;
};

}  // namespace tourlab::ui
