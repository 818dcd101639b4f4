#include <QAbstractButton>
#include <QApplication>
#include <QRegularExpression>
#include <QStackedWidget>
#include <QStatusBar>
#include <QTreeWidget>
#include <QTreeWidgetItem>
#include <QWidget>
#include <filesystem>
#include "core/formats/safetensors.h"
#include "tests/ui/window_fixture.h"
#include "ui/graphics/text_format.h"
#include "ui/views/view_dataset.h"
#include "ui/views/view_file.h"

namespace tourlab::ui {

class ViewsTest : public QObject, WindowFixture {
  Q_OBJECT

  static QStringList findNumbers(const QString& text) {
    static const QRegularExpression kNumber(R"((?<![\w.,])\d+(?:[.,]\d+)*%?)");
    QStringList numbers;
    for (const auto& match : kNumber.globalMatch(text)) numbers << match.captured();
    return numbers;
  }
  // The numbers of `text` that no visible label or table of the current page shows.
  QString listAbsentNumbers(const QString& text) const {
    QStringList shown;
    for (const QWidget* widget :
         findWidget<QStackedWidget>("pages")->currentWidget()->findChildren<QWidget*>()) {
      if (!widget->isVisible()) continue;
      shown << widget->property("text").toString() << widget->accessibleDescription();
      const auto* table = qobject_cast<const QTreeWidget*>(widget);
      for (const QTreeWidgetItem* item : table != nullptr
                                             ? table->findItems({}, Qt::MatchContains | Qt::MatchRecursive)
                                             : QList<QTreeWidgetItem*>()) {
        for (int column = 0; column < item->columnCount(); ++column)
          shown << item->text(column) + '%' << item->text(column).section(' ', 0, 0) + '%';
      }
    }
    const QStringList shownNumbers = findNumbers(shown.join('\n'));
    QStringList numbers = findNumbers(text);
    numbers.removeIf([&](const QString& number) { return shownNumbers.contains(number); });
    return numbers.join(' ');
  }
  void openView(const std::filesystem::path& path) const { getWindow().openPath(toQString(path.string())); }

 private slots:
  void init() { setUp(); }
  void cleanup() { closeWindow(); }

  void everyNumberOfEveryLessonIsOnItsPage() {
    getWindow().resize(1024, 640);
    QCOMPARE(listLessonPaths().size(), 5);
    for (const QString& path : listLessonPaths()) {
      pressKey(Qt::Key_0, Qt::ControlModifier);
      getWindow().openPath(path);
      for (const SavedView& view : ViewFile::read(path).views) {
        QTRY_COMPARE_WITH_TIMEOUT(getLabelText("viewTitle"), view.title, kTimeoutMs);
        QCOMPARE(getWindow().getCurrentPageId(), view.page);
        QTRY_VERIFY2_WITH_TIMEOUT(
            listAbsentNumbers(view.text + ' ' + view.exercise).isEmpty(),
            qPrintable(view.title + ": " + listAbsentNumbers(view.text + ' ' + view.exercise)), kTimeoutMs);
        QVERIFY2(!findWidget<QWidget>("messageBar")->isVisible(), qPrintable(getLabelText("message")));
        QCOMPARE(getWindow().size(), QSize(1024, 640));
        findWidget<QAction>("nextView")->trigger();
      }
    }
    QCOMPARE(listAbsentNumbers("987.6%"), "987.6%");
  }

  void savedSequenceOpensWithoutItsOriginalFilesAndIsPresented() {
    const std::filesystem::path model = getPath("mine.safetensors");
    writeFileAtomically(model, encodeSafetensors(loadBundledModel("tsp20").model.save()));
    pasteText("name,x,y\na,0,0\nb,5,1\nc,2,7\nd,9,4\ne,4,4\nf,8,8\n");
    QTRY_VERIFY_WITH_TIMEOUT(getScene().instance && getScene().instance->cityCount == 6, kTimeoutMs);
    openView(model);
    QTRY_VERIFY_WITH_TIMEOUT(getLabelText("inspectProvenance").contains("mine"), kTimeoutMs);
    pressKey(Qt::Key_Home);
    QStringList titles;
    for (const char* action : {"saveView", "appendView"}) {
      pressKey(Qt::Key_Right);
      QTRY_VERIFY_WITH_TIMEOUT(
          getLabelText("inspectMapTitle").contains(QString("Step %1").arg(titles.size() + 2)), kTimeoutMs);
      titles << getLabelText("inspectMapTitle");
      saveView(action, action, "talk.tourlab");
    }

    closeWindow();
    std::filesystem::remove(model);
    openWindow();
    openView(getPath("talk.tourlab"));
    QTRY_COMPARE_WITH_TIMEOUT(getLabelText("inspectMapTitle"), titles[0], kTimeoutMs);
    QVERIFY(getLabelText("inspectProvenance").contains("mine"));
    pressKey(Qt::Key_F12);
    QVERIFY(getWindow().isFullScreen() && !getWindow().statusBar()->isVisible());
    pressKey(Qt::Key_PageDown);
    QTRY_COMPARE_WITH_TIMEOUT(getLabelText("inspectMapTitle"), titles[1], kTimeoutMs);
    clickButton("closeViewsButton");
    pressKey(Qt::Key_PageUp);
    QTRY_COMPARE_WITH_TIMEOUT(getLabelText("inspectMapTitle"), titles[0], kTimeoutMs);
    pressKey(Qt::Key_Escape);
    QVERIFY(!getWindow().isFullScreen() && getWindow().statusBar()->isVisible());
    QCOMPARE(getInterfaceScale(), 1);
  }

  void backReturnsToThePageBeforeTheSequence() {
    writeFileAtomically(
        getPath("pages.tourlab"),
        R"({"format":1,"views":[{"page":"compare","title":"A"},{"page":"sweep","title":"B"}]})");
    openView(getPath("pages.tourlab"));
    QTRY_COMPARE_WITH_TIMEOUT(getLabelText("viewTitle"), "A", kTimeoutMs);
    clickButton("nextViewButton");
    QTRY_COMPARE_WITH_TIMEOUT(getWindow().getCurrentPageId(), PageId::Sweep, kTimeoutMs);
    findWidget<QAction>("goBack")->trigger();
    QCOMPARE(getWindow().getCurrentPageId(), PageId::Train);
  }

  void embeddedModelIsExtractedOnceAndOnlyIfTheOriginalChanged() {
    const std::filesystem::path original = getPath("original.safetensors");
    const auto writeModel = [&](const char* name) {
      writeFileAtomically(original, encodeSafetensors(loadBundledModel(name).model.save()));
    };
    writeModel("tsp20");
    ViewFile file;
    file.appendView({PageId::Train, {{state_key::kModel, toQString(original.string())}}}, {});
    const auto resolveModelPath = [&] { return file.resolveView(0, {}, getPath("cache")).modelFiles.at(0); };
    QVERIFY(resolveModelPath() == original);
    QVERIFY(!std::filesystem::exists(getPath("cache")));

    writeModel("thesis-pointer");
    const std::filesystem::path cached = resolveModelPath();
    QVERIFY(cached != original);
    const auto expectedTime = std::filesystem::last_write_time(cached) - std::chrono::hours(1);
    std::filesystem::last_write_time(cached, expectedTime);
    QVERIFY(std::filesystem::last_write_time(resolveModelPath()) == expectedTime);
  }

  void savedComparisonRestoresItsRuns() {
    trainUntilFinished({{"threads", "1"}});
    pressKey(Qt::Key_3, Qt::ControlModifier);
    saveView("saveView", "Comparison", "comparison.tourlab");
    closeWindow();
    QSettings().clear();
    openWindow();
    QTRY_VERIFY_WITH_TIMEOUT(findWidget<QTreeWidget>("runs")->topLevelItemCount() > 0, kTimeoutMs);
    openView(getPath("comparison.tourlab"));
    QTRY_COMPARE_WITH_TIMEOUT(
        findWidget<QTreeWidget>("comparison")->findItems("thesis-pointer-7", Qt::MatchStartsWith).size(), 1,
        kTimeoutMs);
  }

  void format1FixtureOpensAndNamesWhatIsMissing() {
    openView(testing::getSourceDirectory() / "tests/data/format-1.tourlab");
    QTRY_VERIFY_WITH_TIMEOUT(getLabelText("inspectProvenance").contains("tiny without encoder1.2"),
                             kTimeoutMs);
    QCOMPARE(getScene().instance->cityNames.at(4), "<b>e</b>");
    QCOMPARE(Tour(getScene().tour.begin(), getScene().tour.begin() + 2), (Tour{2, 4}));
    clickButton("nextViewButton");
    QTRY_VERIFY_WITH_TIMEOUT(getLabelText("message").contains("pla85900"), kTimeoutMs);
    QVERIFY(getLabelText("message").contains("the model /absent/run is missing"));
  }

  void malformedFilesAreRejectedWithTheCause() {
    for (
        const auto& [content, cause] :
        {std::pair("{", "is not a saved view"),
         {R"({"format":2,"views":[{}]})", "has format 2"},
         {R"({"format":1,"views":[{"page":"x"}]})", "is not one of"},
         {R"({"format":1,"views":[{"page":"inspect","dataset":{"instances":[{"metric":"Euclidean","cityCount":9}]}}]})",
          "cityCount of 9"}}) {
      writeFileAtomically(getPath("bad.tourlab"), content);
      openView(getPath("bad.tourlab"));
      const QString expected = cause;
      QTRY_VERIFY2_WITH_TIMEOUT(getLabelText("message").contains(expected),
                                qPrintable(getLabelText("message")), kTimeoutMs);
    }
  }

  void datasetsRoundTripExactly() {
    const auto readFixture = [](const char* name) {
      return readDataset(testing::getSourceDirectory() / "tests/data" / name);
    };
    for (const Dataset& dataset :
         {readFixture("solvers/box_3d.csv"), readFixture("solvers/fractional_matrix.csv"),
          readFixture("solvers/grid_fixed_edge.tsp"), readFixture("formats/utf16.txt"),
          Cities::makeGeneratedDataset({Distribution::Ring, 7, 3, 5})}) {
      const auto decoded = decodeViewDataset(encodeViewDataset(dataset), {});
      QCOMPARE(decoded->instances.size(), dataset.instances.size());
      QCOMPARE(decoded->instances.back().computeHash(), dataset.instances.back().computeHash());
      QCOMPARE(decoded->instances.back().cityNames, dataset.instances.back().cityNames);
      QCOMPARE(decodeViewDataset(encodeViewDataset(dataset), dataset), nullptr);
    }
  }
};

}  // namespace tourlab::ui

QTEST_MAIN(tourlab::ui::ViewsTest)
#include "views_test.moc"
