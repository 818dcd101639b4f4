#include "ui/widgets/import_dialog.h"

#include <QPushButton>
#include <QTableWidget>

#include "tests/ui/window_fixture.h"
#include "ui/shell/file_menu.h"

namespace tourlab::ui {

class ImportDialogTest : public QObject, WindowFixture {
  Q_OBJECT

  static constexpr const char* kAmbiguousTable =
      "Oslo,59.91,10.75,12\nLisbon,38.72,-9.14,7\nAthens,37.98,23.73,9\nTokyo,35.68,139.69,3\n";

  void openFile(const std::string& content = {}) const {
    if (!content.empty()) writeFileAtomically(getPath("stops.csv"), content);
    getWindow().findChild<FileMenu*>()->openPath(QString::fromStdString(getPath("stops.csv")));
  }
  bool isDialogOpen() const { return getWindow().findChild<ImportDialog*>() != nullptr; }
  bool isImportEnabled() const { return findWidget<QPushButton>("importOk")->isEnabled(); }
  void waitForDialog() const { QTRY_VERIFY_WITH_TIMEOUT(isDialogOpen(), kTimeoutMs); }
  void chooseColumns(const QString& metric, int firstColumn, int secondColumn) const {
    selectItem("importMetric", metric);
    selectItem("importColumn1", QString("Column %1").arg(firstColumn));
    selectItem("importColumn2", QString("Column %1").arg(secondColumn));
  }
  void chooseGreatCircle() const { chooseColumns("Great-circle km (latitude, longitude)", 2, 3); }
  void acceptDialog() const {
    QTRY_VERIFY2_WITH_TIMEOUT(isImportEnabled(), qPrintable(getLabelText("importStatus")), kTimeoutMs);
    clickButton("importOk");
    QTRY_VERIFY_WITH_TIMEOUT(!isDialogOpen(), kTimeoutMs);
    activateWindow();
  }
  void waitForCities(const QString& description) const {
    QTRY_VERIFY2_WITH_TIMEOUT(getLabelText("inspectCities").startsWith(description),
                              qPrintable(getLabelText("inspectCities")), kTimeoutMs);
  }
  void importFileAsGreatCircle() const {
    openFile(kAmbiguousTable);
    waitForDialog();
    chooseGreatCircle();
    acceptDialog();
    waitForCities("stops · 4 cities · great-circle km");
  }

 private slots:
  void init() { setUp(); }
  void cleanup() { closeWindow(); }

  void mapFollowsTheChoiceAndErrorsDisableImport() {
    pasteText(kAmbiguousTable);
    waitForDialog();
    QCOMPARE(findWidget<QTableWidget>("importRows")->item(1, 2)->text(), "-9.14");
    QVERIFY(!isImportEnabled());

    chooseColumns("Great-circle km (latitude, longitude)", 3, 2);
    QTRY_VERIFY_WITH_TIMEOUT(getLabelText("importStatus").contains("139.69"), kTimeoutMs);
    QVERIFY(!isImportEnabled());

    chooseGreatCircle();
    QTRY_VERIFY_WITH_TIMEOUT(isImportEnabled(), kTimeoutMs);
    QCOMPARE(findWidget<TourCanvas>("importMap")->getScene().instance->points.at(0), (Point{10.75, 59.91}));
    acceptDialog();
    waitForCities("pasted · 4 cities · great-circle km");
  }

  void cancelKeepsTheCurrentCities() {
    openFile(kAmbiguousTable);
    waitForDialog();
    clickButton("importCancel");
    QTRY_VERIFY_WITH_TIMEOUT(!isDialogOpen(), kTimeoutMs);
    waitForCities("european-capitals");
    QVERIFY(!findWidget<QAction>("changeImport")->isEnabled());
  }

  void choicePersistsAcrossWindowsAndCanBeChanged() {
    importFileAsGreatCircle();
    closeWindow();
    openWindow();
    openFile();
    waitForCities("stops · 4 cities · great-circle km");
    QVERIFY(!isDialogOpen());

    findWidget<QAction>("changeImport")->trigger();
    waitForDialog();
    QCOMPARE(findWidget<QComboBox>("importColumn2")->currentText(), "Column 3");
    selectItem("importMetric", "Euclidean (x, y)");
    acceptDialog();
    waitForCities("stops · 4 cities · Euclidean");
    QCOMPARE(loadImportChoice(QString::fromStdString(getPath("stops.csv")))->options,
             (ReadOptions{CoordinateSystem::Plane, {"2", "3"}}));
  }

  void changedFileIsNotReadWithTheStoredChoice() {
    importFileAsGreatCircle();
    openFile(
        "Oslo,12,59.91,10.75\nLisbon,7,38.72,-9.14\nAthens,9,37.98,23.73\nRome,4,41.9,12.5\nBern,2,46.9,7."
        "4\n");
    waitForDialog();
    QVERIFY(getLabelText("importReason").contains("has changed"));
    clickButton("importCancel");
    QTRY_VERIFY_WITH_TIMEOUT(!isDialogOpen(), kTimeoutMs);
    waitForCities("stops · 4 cities");

    openFile("name,x,y\nA,1,2\nB,3,4\nC,5,1\n");
    waitForCities("stops · 3 cities · Euclidean");
  }
};

}  // namespace tourlab::ui

QTEST_MAIN(tourlab::ui::ImportDialogTest)
#include "import_dialog_test.moc"
