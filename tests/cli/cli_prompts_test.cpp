#include "core/results/result_json.h"
#include "tests/support/colour_models.h"
#include "tests/support/command_line.h"
#include "tests/support/environment.h"
#include "tests/support/labelled_folder.h"
#include "tests/support/suite.h"

namespace glyphscope::test::cli_prompts_test {

class CliPromptsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        image_ = folder_.addImage("a.png", {128, 64}).path;
        discs_ = writeDiscOutliner(folder_.outside("discs"));
    }

    void aClickGivesThreeOutlinesBestFirst() {
        const Outcome run = cli({"segment", image_, "--model", discs_, "--point", "60,30", "--format", "jsonl"});
        QCOMPARE(run.errors, "");
        const std::vector<Region> regions = parsePage(run.out.toUtf8()).regions;
        QCOMPARE(regions.size(), 3U);
        for (int index = 0; const int radius : {16, 8, 24}) {
            const Region& region = regions[index++];
            const PixelBox box = std::get<MaskOutline>(region.outline).mask.bounds();
            QVERIFY(region.box == quadAround(box));
            QCOMPARE(box.left + box.right, 120);
            QCOMPARE_LE(std::abs(box.height() - 2 * radius), 2);
        }
    }

    void anExcludedPointIsCutOut() {
        const Outcome run = cli(
            {"segment", image_, "--model", discs_, "--box", "30,30,90,40", "--exclude", "100,40", "--format", "jsonl"});
        const std::vector<Region> regions = parsePage(run.out.toUtf8()).regions;
        QCOMPARE(regions.size(), 1U);
        const Mask& mask = std::get<MaskOutline>(regions[0].outline).mask;
        QVERIFY(mask.contains({30, 30}) && mask.contains({78, 40}) && !mask.contains({95, 40}));
    }

    void findsByNameAndByExample() {
        const Outcome run = cli({"detect", image_, "--model", owl_, "--find", "Red cat", "--example",
                                 "mine=" + image_ + "@20,10,50,40", "--threshold", "0", "--format", "jsonl"});
        QCOMPARE(run.status, 0);
        std::set<std::string> labels;
        for (const Region& region : parsePage(run.out.toUtf8()).regions) {
            labels.insert(region.label);
        }
        QVERIFY(labels == (std::set<std::string>{"Red cat", "mine"}));
    }

    void refusesWhatCannotBeAnswered() {
        const QString squares = writeSquareDetector(folder_.outside("squares"));
        for (const auto& [words, cause] : QList<std::pair<QStringList, QString>>{
                 {{"segment", "--model", discs_}, "needs a --point or a --box"},
                 {{"segment", "--model", discs_, "--point", "3"}, "takes X,Y"},
                 {{"segment", "--model", discs_, "--point", "nan,3"}, "takes X,Y"},
                 {{"segment", "--model", discs_, "--point", "300,3"},
                  "a.png: a point or the box lies outside the image"},
                 {{"segment", "--model", discs_, "--exclude", "3,3"}, "--exclude needs"},
                 {{"segment", "--model", discs_ + "/decoder.onnx", "--point", "3,3"}, "needs its image encoder"},
                 {{"segment", "--model", squares}, "gives no masks"},
                 {{"detect", "--model", owl_}, "needs --find or --example"},
                 {{"detect", "--model", owl_, "--find", " , "}, "--find takes"},
                 {{"detect", "--model", squares, "--find", "cat"}, "find"}}) {
            const Outcome run = cli(words + QStringList{image_});
            VERIFY_CONTAINS(run.errors, cause);
            QVERIFY2(run.status != 0, qPrintable(cause));
        }
    }

private:
    LabelledFolder folder_;
    QString image_;
    QString discs_;
    QString owl_ = sourcePath("tests/fixtures/prompted/owl_vit");
};

const Suite<CliPromptsTest> kSuite("cli_prompts", Application::Console);

} // namespace glyphscope::test::cli_prompts_test

#include "cli_prompts_test.moc"
