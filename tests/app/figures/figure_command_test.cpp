// Tests `figure` and `export`. Poppler is the independent reader of PDF files.

#include <csignal>
#include <fstream>
#include <nlohmann/json.hpp>
#include <regex>
#include <set>

#include "core/run/metrics.h"
#include "tests/app/command_line_fixture.h"

namespace tourlab {
namespace {

namespace fs = std::filesystem;

class FigureCommand : public CommandLine {
 protected:
  void expectExitSuccess(const ArgumentList& commandArguments) const {
    const auto result = runProgram(commandArguments);
    EXPECT_EQ(result.exitCode, 0) << commandArguments.at(1) << ": " << result.stderrText;
  }
  std::string extractPdfText(const std::string& name) const {
    return Process({"pdftotext", getPath(name), "-"}).waitForExit().stdoutText;
  }
  bool hasRasterImages(const std::string& name) const {
    return parseCsvRows(Process({"pdfimages", "-list", getPath(name)}).waitForExit().stdoutText).size() != 2;
  }
  std::set<std::string> listFiles(const std::string& directory) const {
    std::set<std::string> names;
    for (const fs::path& entry : fs::directory_iterator(getPath(directory))) names.insert(entry.filename());
    return names;
  }
  std::string writeCitiesWithMarkupNames() const {
    return writeFile("odd.csv",
                     "name,lat,lon\n=1+1,10,170\na_b & 100%,-10,175\n<b>,-12,-170\n東京,12,-172\n");
  }
};

TEST_F(FigureCommand, EveryKindIsVectorGraphicsWithExtractableText) {
  const ArgumentList trace{"--uniform", "9", "--model", "thesis-self-attention"};
  for (const auto& [kind, word] :
       std::vector<std::pair<std::string, std::string>>{{"step", "step 4"},
                                                        {"steps", "step 1"},
                                                        {"heads", "Head 4"},
                                                        {"step-map", "square-root scale"},
                                                        {"encoder-map", "layer 1"},
                                                        {"components", "principal"},
                                                        {"regret", "Exact regret"},
                                                        {"entropy", "nats"},
                                                        {"critic", "estimate"},
                                                        {"tour", "greedy"},
                                                        {"gaps", "quartiles"}}) {
    ArgumentList commandArguments{"figure", kind, "--out", getPath(kind + ".pdf")};
    commandArguments.insert(commandArguments.end(), trace.begin(), trace.end());
    expectExitSuccess(commandArguments);
    EXPECT_CONTAINS(extractPdfText(kind + ".pdf"), word);
    EXPECT_FALSE(hasRasterImages(kind + ".pdf")) << kind;
  }
}

TEST_F(FigureCommand, MarkupAndFormulasInNamesAreEscaped) {
  for (const char* name : {"odd.svg", "odd.pdf", "numbers.csv"})
    expectExitSuccess({"figure", "tour", writeCitiesWithMarkupNames(), "--solver", "exact", "--title",
                       "<i> & %1", "--out", getPath(name)});
  for (const char* text : {">=1+1<", ">a_b &amp; 100%<", ">&lt;b&gt;<", ">東京<", ">&lt;i&gt; &amp; %1<"})
    EXPECT_CONTAINS(readFile(getPath("odd.svg")), text);
  for (const char* text : {"=1+1", "a_b & 100%", "<b>"}) EXPECT_CONTAINS(extractPdfText("odd.pdf"), text);
  EXPECT_CONTAINS(readFile(getPath("numbers.csv")), ",'=1+1,170,10,");
}

TEST_F(FigureCommand, ControlCharactersInNamesAreReplaced) {
  const std::string name = "a\x01z\x1b\xef\xbf\xbf";  // ends with the noncharacter U+FFFF
  const auto expectValidText = [&](const std::string& content) {
    // An SVG has a separate element wherever the font changes, and the default font lacks U+FFFD.
    const std::string text = std::regex_replace(content, std::regex("<[^>]*>|\n"), "");
    EXPECT_CONTAINS(text, "a\uFFFDz\uFFFD\uFFFD");
    EXPECT_EQ(content.find_first_of("\x01\x1b"), std::string::npos);
    EXPECT_EQ(content.find("\xef\xbf\xbf"), std::string::npos);
  };
  const std::string cities = writeFile("cities.csv", "name,x,y\n" + name + ",0,0\nB,3,0\nC,3,4\n");
  expectExitSuccess({"figure", "tour", cities, "--solver", "exact", "--out", getPath("tour.svg")});
  expectValidText(readFile(getPath("tour.svg")));
  expectExitSuccess(
      {"figure", "tour", cities, "--solver", "exact", "--title", name, "--out", getPath("tour.pdf")});
  expectValidText(Process({"pdfinfo", getPath("tour.pdf")}).waitForExit().stdoutText);
  expectExitSuccess(makeTrainArguments(name));
  expectExitSuccess({"export", getPath(name), "--out", getPath("export"), "--dpi", "30"});
  for (const char* exported : {"index.html", "reward.svg", "entropy.svg", "gaps.svg"})
    expectValidText(readFile(getPath("export/") + exported));
}

TEST_F(FigureCommand, SelectedInstanceIsComparedWithItsOwnReference) {
  const auto solved = runProgram({"solve", "--uniform", "10", "--count", "8", "--solver", "exact"});
  expectExitSuccess({"figure", "tour", "--uniform", "10", "--count", "8", "--instance", "5", "--solver",
                     "exact", "--reference", writeFile("lengths.csv", solved.stdoutText), "--out",
                     getPath("tour.svg")});
  EXPECT_CONTAINS(readFile(getPath("tour.svg")), " 0.00%");
}

TEST_F(FigureCommand, RegretIsEstimatedAboveMaxProofCities) {
  expectExitSuccess({"figure", "regret", "--uniform", "9", "--model", "tsp20", "--max-proof-cities", "8",
                     "--out", getPath("regret.svg")});
  EXPECT_CONTAINS(readFile(getPath("regret.svg")), "Estimated regret");
}

TEST_F(FigureCommand, TruncatedConfigIsRejected) {
  expectExitSuccess(makeTrainArguments("run"));
  const std::string config = readFile(getPath("run/config.toml"));
  for (const std::size_t size : {std::size_t{0}, config.rfind('\n', config.size() / 2) + 1}) {
    writeFile("run/config.toml", config.substr(0, size));
    for (const ArgumentList& arguments :
         {ArgumentList{"export", getPath("run"), "--out", getPath("export")},
          ArgumentList{"figure", "reward", getPath("run"), "--out", getPath("figure.svg")},
          ArgumentList{"figure", "curves", getPath("run"), "--out", getPath("figure.svg")}}) {
      const auto result = runProgram(arguments);
      EXPECT_EQ(result.exitCode, 2);
      EXPECT_CONTAINS(result.stderrText, "config.toml");
    }
  }
  EXPECT_EQ(listFiles(""), (std::set<std::string>{"run", "run.toml"}));
}

TEST_F(FigureCommand, OverwriteDeletesTheEarlierExportAndKeepsUserFiles) {
  expectExitSuccess(makeTrainArguments("tested"));
  expectExitSuccess(makeTrainArguments("untested", {{"test-size", "0"}}));
  expectExitSuccess({"export", getPath("tested"), "--out", getPath("export"), "--dpi", "30"});
  ASSERT_TRUE(listFiles("export").contains("solutions.csv"));
  writeFile("export/notes.pdf", "notes");
  writeFile("export/index.html",
            readFile(getPath("export/index.html")) + R"(<p>See <a href="notes.pdf">pdf</a></p>)");
  expectExitSuccess(
      {"export", getPath("untested"), "--out", getPath("export"), "--dpi", "30", "--overwrite"});

  expectExitSuccess({"export", getPath("untested"), "--out", getPath("expected"), "--dpi", "30"});
  writeFile("expected/notes.pdf", "notes");
  EXPECT_EQ(listFiles("export"), listFiles("expected"));
  EXPECT_FALSE(listFiles("export").contains("solutions.csv"));
}

TEST_F(FigureCommand, OverwriteDeletesAnExportOfRelease030) {
  fs::create_directory(getPath("export"));
  writeFile("export/index.html", R"(<p>Exported by TourLab 0.3.0. This command repeats the work:</p>
<pre>tourlab sweep</pre>
<p>Data: <a href="results.csv">results.csv</a></p>
<h2>Figures</h2>
<figure><figcaption><b>time</b> <a href="time.pdf">pdf</a> <a href="time.png">png</a></figcaption></figure>
<h2>Tables</h2>
<p><b>runs</b> <a href="runs.csv">csv</a> <a href="runs.tex">tex</a><br>Each run.</p>
)");
  const std::vector<std::string> oldNames{"results.csv", "time.pdf", "time.png", "runs.csv", "runs.tex"};
  for (const std::string& name : oldNames) writeFile("export/" + name, "old");
  writeFile("export/time.txt", "notes");
  expectExitSuccess(makeTrainArguments("run"));
  expectExitSuccess({"export", getPath("run"), "--out", getPath("export"), "--dpi", "30", "--overwrite"});
  for (const std::string& name : oldNames) EXPECT_FALSE(fs::exists(getPath("export/" + name))) << name;
  EXPECT_EQ(readFile(getPath("export/time.txt")), "notes");
}

TEST_F(FigureCommand, MemoryDoesNotGrowWithTheStepCountAndTheCsvHasEveryStep) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer keeps freed memory in quarantine";
#endif
  expectExitSuccess(makeTrainArguments("run"));
  fs::remove(getPath("run/result.toml"));  // a killed run may have rows after its last checkpoint
  std::int64_t step = testing::makeTinyConfig().stopping.steps;
  const auto measurePeakKibibytes = [&](std::int64_t lastStep) {
    {
      std::ofstream metrics(getPath("run/metrics.csv"), std::ios::app);
      while (step < lastStep) metrics << ++step << ",1000,3.5,0.1,,0.5,1.5,,,0.001,0\n";
    }
    const auto result =
        runProgram({"figure", "reward", getPath("run"), "--out", getPath("reward.csv"), "--overwrite"});
    EXPECT_EQ(result.exitCode, 0) << result.stderrText;
    return result.peakKibibytes;
  };
  const long shortRunPeak = measurePeakKibibytes(130'000);
  EXPECT_LT(measurePeakKibibytes(520'000) - shortRunPeak, 10 << 10) << "the added rows take 40 MB";
  const std::string csv = readFile(getPath("reward.csv"));
  EXPECT_GT(std::ranges::count(csv, '\n'), 520'000);
  EXPECT_CONTAINS(csv, ",345678,-3.5\n");
}

TEST_F(FigureCommand, KilledExportDoesNotBlockTheRetry) {
  expectExitSuccess(makeTrainArguments("run"));
  fs::create_directory(getPath("existing"));
  for (const char* name : {"existing", "new"}) {
    const ArgumentList arguments{"export", getPath("run"), "--out", getPath(name), "--dpi", "30"};
    ASSERT_EQ(runWithFileLimit(8, /*kills=*/true, arguments).exitCode, 128 + SIGXFSZ);
    expectExitSuccess(arguments);
  }
  EXPECT_EQ(listFiles("existing"), listFiles("new"));
  EXPECT_EQ(listFiles(""), (std::set<std::string>{"existing", "new", "run", "run.toml"}));
}

TEST_F(FigureCommand, GeoJsonIsCutAtTheDateLine) {
  expectExitSuccess(
      {"solve", writeCitiesWithMarkupNames(), "--solver", "exact", "--tour-out", getPath("tour.geojson")});
  const auto features = nlohmann::json::parse(readFile(getPath("tour.geojson")))["features"];
  ASSERT_EQ(features.size(), 1 + 4);
  EXPECT_EQ(features[1]["properties"]["name"], "=1+1");
  EXPECT_EQ(features[1]["geometry"]["coordinates"], nlohmann::json({170, 10}));
  const auto& lines = features[0]["geometry"]["coordinates"];
  ASSERT_EQ(lines.size(), 3);
  for (const auto& line : lines) {
    for (const auto& coordinate : line) EXPECT_GT(coordinate[0].get<double>() * line[0][0].get<double>(), 0);
  }
  EXPECT_EQ(
      runProgram({"solve", writeRectangleCsv(), "--solver", "exact", "--tour-out", getPath("plane.geojson")})
          .exitCode,
      2);
}

TEST_F(FigureCommand, AnimationHasOneFramePerStepOrCheckpoint) {
  expectExitSuccess(makeTrainArguments("run"));
  expectExitSuccess({"figure", "building", "--uniform", "5", "--model", getPath("run"), "--dpi", "40",
                     "--out", getPath("frames")});
  EXPECT_EQ(listFiles("frames").size(), 5);
  expectExitSuccess({"figure", "building", "--uniform", "3", "--model", getPath("run"), "--dpi", "40",
                     "--out", getPath("frames"), "--overwrite"});
  EXPECT_EQ(listFiles("frames").size(), 3) << "the earlier animation's other frames are deleted";
  expectExitSuccess({"figure", "progress", "--uniform", "5", "--model", getPath("run"), "--dpi", "40",
                     "--out", getPath("progress.gif")});
  const std::string gif = readFile(getPath("progress.gif"));
  EXPECT_TRUE(gif.starts_with("GIF89a") && gif.ends_with(';'));
  int frames = 0;
  for (auto at = gif.find("\x21\xf9\x04"); at != std::string::npos; at = gif.find("\x21\xf9\x04", at + 1))
    ++frames;
  EXPECT_EQ(frames, 4) << "steps 0, 3 and 6, and the best";
}

TEST_F(FigureCommand, FailedExportLeavesFilesUnchanged) {
  const std::string old = writeFile("old.svg", "old");
  ArgumentList commandArguments{"figure", "step-map", "--uniform", "30", "--model", "tsp20", "--out", old};
  EXPECT_EQ(runProgram(commandArguments).exitCode, 2);
  commandArguments.emplace_back("--overwrite");
  EXPECT_EQ(runWithFileLimit(8, /*kills=*/false, commandArguments).exitCode, 1);
  EXPECT_EQ(readFile(old), "old");
  expectExitSuccess(makeTrainArguments("run"));
  EXPECT_EQ(
      runWithFileLimit(8, /*kills=*/false, {"export", getPath("run"), "--out", getPath("export")}).exitCode,
      1);
  EXPECT_EQ(runProgram({"export", getPath("run"), "--out", getPath("run"), "--overwrite"}).exitCode, 2);
  EXPECT_EQ(std::distance(fs::directory_iterator(getPath("")), {}), 3) << "old.svg, run and run.toml";
  expectExitSuccess(commandArguments);
  EXPECT_CONTAINS(readFile(old), "<svg");
}

TEST_F(FigureCommand, RunExportHasACommandThatReproducesTheMetrics) {
  expectExitSuccess(makeTrainArguments("<b> & it's"));
  expectExitSuccess({"export", getPath("<b> & it's"), "--out", getPath("export"), "--dpi", "50"});
  for (const char* figure : {"reward", "validation-gap", "tours", "trace-step", "trace-steps",
                             "trace-step-map", "trace-regret", "gaps"}) {
    for (const char* extension : {"pdf", "svg", "png", "csv"})
      EXPECT_TRUE(fs::exists(getPath(fmt::format("export/{}.{}", figure, extension)))) << figure;
  }
  EXPECT_EQ(parseReal(parseCsvRows(readFile(getPath("export/reward.csv"))).at(6).at(2)),
            -readMetrics(getPath("<b> & it's/metrics.csv")).back().result.trainLength);

  const std::string page = readFile(getPath("export/index.html"));
  EXPECT_CONTAINS(page, "<h1>&lt;b&gt; &amp; it's</h1>");
  const std::size_t flags = page.find("--preset", page.find("<pre>"));
  expectExitSuccess({"train", "--out", getPath("again"), "--config", getPath("export/parameters.toml")});
  ASSERT_EQ(
      Process({"sh", "-c", R"("$0" train --out "$1" )" + page.substr(flags, page.find("</pre>") - flags),
               testing::getProgramPath(), getPath("flags")})
          .waitForExit()
          .exitCode,
      0);
  for (const char* name : {"again", "flags"})
    EXPECT_EQ(readMetricsWithoutSeconds(name), readMetricsWithoutSeconds("<b> & it's"));
}

TEST_F(FigureCommand, ForkExportHasTheInitialWeights) {
  expectExitSuccess(makeTrainArguments("run"));
  expectExitSuccess({"train", "--out", getPath("fork"), "--from", getPath("run")});
  expectExitSuccess({"export", getPath("fork"), "--out", getPath("export"), "--dpi", "50"});
  expectExitSuccess({"train", "--out", getPath("again"), "--config", getPath("export/parameters.toml"),
                     "--from", getPath("export/origin.safetensors")});
  EXPECT_EQ(readMetricsWithoutSeconds("again"), readMetricsWithoutSeconds("fork"));
}

TEST_F(FigureCommand, SweepExportHasItsPlotsAndTables) {
  expectExitSuccess({"sweep", "--out", getPath("sweep"), "--config",
                     writeFile("tiny.toml", formatPlan(testing::makeTinyConfig())), "--vary", "width=8,16",
                     "--vary", "glimpses=0,1", "--seeds", "2"});
  expectExitSuccess({"export", getPath("sweep"), "--out", getPath("export"), "--dpi", "50"});
  for (const char* name : {"effects.svg", "parallel.pdf", "time.png", "validation-gap.pdf", "settings.tex",
                           "pivot-width-glimpses.md"})
    EXPECT_TRUE(fs::exists(getPath("export/") + name)) << name;
  const auto runs = parseCsvRows(readFile(getPath("sweep/results.csv")));
  const auto cells = parseCsvRows(readFile(getPath("export/heat-map-width-glimpses.csv")));
  EXPECT_DOUBLE_EQ(parseReal(cells.at(4).at(2)).value_or(-1),
                   (*parseReal(runs.at(7).at(9)) + *parseReal(runs.at(8).at(9))) / 2);
  expectExitSuccess(
      {"figure", "heat-map", getPath("sweep"), "--columns", "width", "--out", getPath("transposed.csv")});
  EXPECT_TRUE(readFile(getPath("transposed.csv")).starts_with("glimpses,width,"));
}

TEST_F(FigureCommand, SavedStyleRedrawsTheFigureAfterMoreSeeds) {
  expectExitSuccess({"sweep", "--out", getPath("sweep"), "--config",
                     writeFile("tiny.toml", formatPlan(testing::makeTinyConfig())), "--vary", "width=8,16",
                     "--seeds", "2"});
  expectExitSuccess({"figure",
                     "curves",
                     getPath("sweep"),
                     "--out",
                     getPath("paper.svg"),
                     "--size",
                     "column",
                     "--x-label",
                     "updates",
                     "--y-range",
                     "0..400",
                     "--series-label",
                     "width 8=d = 8",
                     "--series-colour",
                     "width 8=#123456",
                     "--hide-series",
                     "width 16",
                     "--font",
                     "DejaVu Serif",
                     "--save-style",
                     getPath("paper.json")});
  EXPECT_CONTAINS(readFile(getPath("paper.svg")), "range of 2 seeds");
  expectExitSuccess({"sweep", "--resume", getPath("sweep"), "--seeds", "3"});
  EXPECT_EQ(runProgram({"figure", "--style", getPath("paper.json")}).exitCode, 2);
  expectExitSuccess({"figure", "--style", getPath("paper.json"), "--overwrite"});
  const std::string svg = readFile(getPath("paper.svg"));
  for (const char* text :
       {"range of 3 seeds", ">updates<", ">400<", ">d = 8<", "#123456", "DejaVu Serif", "nearest neighbour"})
    EXPECT_CONTAINS(svg, text);
  EXPECT_EQ(svg.find("width 16"), std::string::npos);

  const auto unknown =
      runProgram({"figure", "--style", getPath("paper.json"), "--overwrite", "--hide-series", "other"});
  EXPECT_EQ(unknown.exitCode, 2);
  EXPECT_CONTAINS(unknown.stderrText, "'width 8', 'width 16'");
  EXPECT_EQ(runProgram({"figure", "--style", writeFile("cut.json", "{\"tourlab-figure\": 1,")}).exitCode, 2);
  EXPECT_EQ(readFile(getPath("paper.svg")), svg);
}

TEST_F(FigureCommand, TutorialCommandsSucceed) {
  std::string script = R"(set -e; cd "$0"; PATH=$(dirname "$1"):$PATH)"
                       "\n";
  const std::string tutorial = readFile(testing::getSourceDirectory() / "docs" / "tutorial.md");
  for (std::string_view rest = tutorial; !rest.empty();) {
    if (const std::string_view line = takeLine(rest); line.starts_with("    "))
      script += fmt::format("{}\n", line);
  }
  const auto result = Process({"sh", "-c", script, getPath(""), testing::getProgramPath()}).waitForExit();
  ASSERT_EQ(result.exitCode, 0) << result.stderrText;
  for (const char* name :
       {"steps.pdf", "route.csv", "progress.gif", "effects.pdf", "paper/index.html", "paper/settings.tex"})
    EXPECT_TRUE(fs::exists(getPath(name))) << name;
}

}  // namespace
}  // namespace tourlab
