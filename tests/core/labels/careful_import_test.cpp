// An import confirms only what it has wholly understood, and an export says what it leaves out.

#include "core/qt/qt_strings.h"
#include "tests/support/environment.h"
#include "tests/support/labelled_folder.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QJsonArray>
#include <QTest>

namespace glyphscope::test::careful_import_test {

/// Contents by name. In them, ' stands for ".
using Files = QMap<QString, QByteArray>;

QString writeSource(const LabelledFolder& folder, const Files& files) {
    for (const auto& [name, contents] : files.asKeyValueRange()) {
        writeBytes(folder.outside("source/" + name), QByteArray(contents).replace('\'', '"'));
    }
    return folder.outside("source");
}

/// One source for a.png, of 200 x 100 pixels, beside b.png.
void addCase(const char* title, const char* format, const Files& files, const char* state, const QStringList& shapes,
             const char* says, bool isProblem) {
    QTest::addRow("%s: %s", format, title) << format << files << state << shapes << says << isProblem;
}

void addUnderstood(const char* title, const char* format, const Files& files, const QStringList& shapes,
                   const char* says = "") {
    addCase(title, format, files, "confirmed", shapes, says, false);
}

void addInDoubt(const char* title, const char* format, const Files& files, const QStringList& shapes,
                const char* says) {
    addCase(title, format, files, "predicted", shapes, says, false);
}

void addFaulty(const char* title, const char* format, const Files& files, const QStringList& shapes, const char* says) {
    addCase(title, format, files, shapes.isEmpty() ? "new" : "predicted", shapes, says, true);
}

constexpr auto kCorners = " 80,40 120,40 120,60 80,60";

QString object(const QString& label) {
    return label + "||" + kCorners;
}

QString line(const QString& text) {
    return "text|" + text + '|' + kCorners;
}

void addYoloCases() {
    const QByteArray box = " 0.5 0.5 0.2 0.2";
    const auto set = [](const QByteArray& lines, const char* list = "classes.txt", const QByteArray& names = "cat\n") {
        return Files{{"a.txt", lines}, {list, names}};
    };
    addUnderstood("blank class", "yolo", set("2" + box, "classes.txt", "cat\n\ndog\nfox\n\n"), {object("dog")},
                  "no name in their list");
    addUnderstood("CR CR LF", "yolo", set("1" + box, "classes.txt", "cat\r\r\ndog\r\r\n"), {object("dog")});
    addFaulty("double-spaced classes", "yolo", set("2" + box + "\n1" + box, "classes.txt", "cat\n\ndog\n\nfox"), {},
              "classes.txt: line 2 is blank");
    addFaulty("Latin-1 classes", "yolo", set("2" + box, "classes.txt", "cat\nb\xE4r\ndog\nfox"), {},
              "classes.txt: line 2: this is not UTF-8");
    addFaulty("UTF-16 classes", "yolo", set("0" + box, "classes.txt", QByteArray("c\0a\0t\0", 6)), {}, "not UTF-8");
    addFaulty("Latin-1 YAML", "yolo", set("0" + box, "data.yaml", "names: [b\xE4r]"), {},
              "data.yaml: this is not UTF-8");
    addFaulty("broken YAML", "yolo", set("0" + box, "data.yaml", "names: [cat"), {}, "data.yaml: line 1");
    addFaulty("no space after a colon", "yolo", set("0" + box, "data.yaml", "names:\n  0:cat"), {}, "a plain space");
    addUnderstood("a class left blank", "yolo", set("0" + box, "data.yaml", "names:\n  0:\n  1: cat"), {object("0")},
                  "no name in their list");
    addFaulty("nc differs", "yolo", set("0" + box, "data.yaml", "nc: 3\nnames: [cat dog, fox]"), {}, "nc is 3");
    addFaulty("two lists", "yolo", {{"a.txt", "0" + box}, {"x.names", "cat"}, {"y.names", "dog"}}, {}, "other classes");
    addUnderstood("another program's YAML", "yolo",
                  {{"a.txt", "0" + box}, {"compose.yml", "a: [b"}, {"pets.yaml", "names: {0: cat}"}}, {object("cat")});
    addUnderstood("one name twice", "yolo", set("1" + box, "classes.txt", "cat\ncat"), {object("cat (1)")}, "renamed");
    addFaulty("decimal commas", "yolo", set("0" + box + "\n0 0,5 0,5 0,4 0,4"), {object("cat")}, "line 2: '0,5'");
    addFaulty("negative size", "yolo", set("0 0.5 0.5 -0.2 0.2"), {}, "negative size");
    addFaulty("track number", "yolo", set("0" + box + " 17"), {}, "nor a score");
    addInDoubt("a model's scores", "yolo", set("0" + box + " 0.9"), {object("cat")}, "end in a score");
    addUnderstood("key points", "yolo",
                  set("0" + box + " 0.45 0.5 0.55 0.5", "data.yaml", "kpt_shape: [2, 2]\nnames: [cat]"),
                  {object("cat")});
    addFaulty("too few key points", "yolo", set("0" + box + " 0.45 0.5", "data.yaml", "kpt_shape: [2, 2]"), {},
              "kpt_shape asks for 4");
    addUnderstood("visible key points", "yolo", set("0" + box + " 0.45 0.5 2 0 0 0"), {object("cat")});
    addFaulty("hidden key points", "yolo", set("0" + box + " 0.45 0.5 1 0 0 0"), {}, "or a box with key points");
    addFaulty("plain key points", "yolo", set("0" + box + " 0.45 0.5 0.55 0.5"), {}, "or a box with key points");
    addUnderstood("outline", "yolo", set("0 0.4 0.4 0.6 0.4 0.6 0.6 0.4 0.6"), {object("cat")});
    addFaulty("two files", "yolo", {{"train/a.txt", "0" + box}, {"val/a.txt", ""}}, {object("0")}, "come already");
}

void addVocCases() {
    const QByteArray box = "<bndbox><xmin>81</xmin><ymin>41</ymin><xmax>120</xmax><ymax>60</ymax></bndbox>";
    const auto cat = [](const QByteArray& parts) { return "<object><name>cat</name>" + parts + "</object>"; };
    const auto file = [](const QByteArray& body) { return Files{{"a.xml", "<annotation>" + body + "</annotation>"}}; };
    const QString triangle = "cat|| 10,10 50,10 30,40";
    addUnderstood("pt", "voc",
                  file(cat(box + "<polygon><username>x</username><pt><x>10</x><y>10</y></pt><pt><y>10</y><x>50</x></pt>"
                                 "<pt><x>30</x><y>40</y></pt></polygon>")),
                  {triangle});
    addUnderstood("all x first", "voc",
                  file(cat("<polygon><x1>10</x1><x2>50</x2><x3>30</x3><y1>10</y1><y2>10</y2><y3>40</y3></polygon>")),
                  {triangle});
    addFaulty("unknown polygon", "voc", file(cat(box + "<polygon>10,10;50,10;30,40</polygon>")), {}, "its polygon");
    addFaulty("one bad object", "voc", file(cat(box) + cat("")), {object("cat")}, "has no bndbox");
    addFaulty("two boxes", "voc", file(cat(box + box)), {}, "more than one <bndbox>");
    addFaulty("no name", "voc", file("<object>" + box + "</object>"), {}, "has no name");
    addFaulty("wrapped objects", "voc", file("<objects>" + cat(box) + "</objects>"), {}, "<objects> holds shapes");
    addUnderstood("deleted", "voc", file(cat(box) + cat(box + "<deleted>1</deleted>")), {object("cat")}, "deleted");
    addInDoubt("another size", "voc", file("<size><width>400.0</width><height>200.0</height></size>" + cat(box)),
               {object("cat")}, "another size");
}

void addCocoCases() {
    const QByteArray images = "{'images':[{'id':7,'file_name':'a.png'}],";
    const auto set = [&](const QByteArray& objects) {
        return images + "'categories':[{'id':1,'name':'text'}],'annotations':[" + objects + "]}";
    };
    const auto of = [](const QByteArray& fields) { return "{'image_id':7,'category_id':1," + fields + '}'; };
    const QByteArray box = "'bbox':[80,40,40,20]";
    const QByteArray captions = images + "'annotations':[{'image_id':7,'caption':'A cat'}]}";
    const auto file = [&](const QByteArray& objects) { return Files{{"c.json", set(objects)}}; };
    addUnderstood(
        "beside captions and people", "coco",
        {{"captions_x.json", captions}, {"instances_x.json", set(of(box))}, {"person_keypoints_x.json", set("")}},
        {line("")}, "list no objects: 1 (captions_x.json)");
    addFaulty("only captions", "coco", {{"c.json", captions}}, {}, "no annotations with a bbox");
    addFaulty("only images", "coco", {{"c.json", images + "'categories':[]}"}}, {}, "no annotations with a bbox");
    addUnderstood("no objects", "coco", file(""), {});
    addUnderstood("empty outline", "coco", file(of(box + ",'segmentation':[[]]")), {line("")}, "under three points");
    addUnderstood("flat outline", "coco", file(of("'segmentation':[80,40,120,40,120,60,80,60]")), {line("")});
    addUnderstood("numbers and texts swapped", "coco", file(of("'bbox':['80','40','40','20'],'text':20240000001")),
                  {line("20240000001")});
    addUnderstood("a category without a name", "coco", {{"c.json", set(of(box)).replace(",'name':'text'", "")}},
                  {object("1")}, "got their number");
    addFaulty("rotated box", "coco", file(of("'bbox':[80,40,40,20,30]")), {}, "four numbers");
    addFaulty("unlisted category", "coco", file(of(box) + ",{'image_id':7,'category_id':2," + box + '}'), {line("")},
              "category is not listed");
    addFaulty("unlisted image", "coco", file("{'image':7,'category_id':1," + box + '}'), {}, "image is not listed");
    addFaulty("one id twice", "coco",
              {{"c.json", set(of(box)).replace("}],'cat", "},{'id':7,'file_name':'z.png'}],'cat")}}, {},
              "no id of its own");
    addInDoubt("fractions", "coco", file(of("'bbox':[0.25,0.25,0.5,0.5]")),
               {"text|| 0.25,0.25 0.75,0.25 0.75,0.75 0.25,0.75"}, "in fractions");
    addFaulty("past what the store reads", "coco", file(of("'bbox':[9e6,0,9e6,1]")), {}, "far outside");
}

void addPpocrCases() {
    const QByteArray points = "'points':[[80,40],[120,40],[120,60],[80,60]]";
    const auto of = [&](const QByteArray& key, const QByteArray& text) {
        return key + "\t[{'transcription':" + text + ',' + points + "}]\n";
    };
    addUnderstood("another folder's image first", "ppocr",
                  {{"Label.txt", of("val/a.png", "'other'") + of("扫描 pages/a.png", "'own'")}}, {line("own")},
                  "another folder: 1 (val/a.png)");
    addCase("only another folder's image", "ppocr",
            {{"Label.txt", of("val/a.png", "'other'") + of("扫描 pages/b.png", "'own'")}}, "new", {}, "another folder",
            false);
    addUnderstood("renamed folder", "ppocr", {{"Label.txt", of("old/a.png", "12.5")}}, {line("12.5")});
    addFaulty("either folder", "ppocr", {{"Label.txt", of("x/a.png", "'x'") + of("y/a.png", "'y'")}}, {line("x")},
              "come already");
    addFaulty("one bad box", "ppocr", {{"Label.txt", of("a.png", "'x'").replace("}]", "},{'points':[]}]")}},
              {line("x")}, "boxes left out: 1");
    addFaulty("another key for the text", "ppocr", {{"Label.txt", "a.png\t[{'text':'x'," + points + "}]"}}, {},
              "no transcription");
    addUnderstood("confirmed without boxes", "ppocr",
                  {{"Label.txt", of("b.png", "'x'")}, {"fileState.txt", "a.png\t1"}}, {});
    addCase("emptied Label.txt", "ppocr", {{"Label.txt", ""}, {"fileState.txt", "a.png\t1"}}, "new", {}, "have no line",
            false);
}

void addIcdarCases() {
    const QByteArray box = "80,40,120,40,120,60,80,60,";
    addUnderstood("MLT", "icdar", {{"gt_a.txt", box + "Latin,1,000\n" + box + "None,###"}},
                  {line("1,000"), line("###")}, "read as MLT");
    addUnderstood("a text like a script", "icdar", {{"gt_a.txt", box + "None, thanks\n" + box + "No"}},
                  {line("None, thanks"), line("No")});
    addInDoubt("MLT among others", "icdar", {{"gt_a.txt", box + "Latin,x"}, {"gt_b.txt", box + "y"}}, {line("Latin,x")},
               "begin with a script");
    addUnderstood("a spreadsheet's empty row", "icdar", {{"gt_a.txt", box + "Sir,\n,,,,,,,,\n" + box + "No"}},
                  {line("Sir,"), line("No")});
    addInDoubt("a spreadsheet's padding", "icdar", {{"gt_a.txt", box + "1,000\n" + box + "No,"}},
               {line("1,000"), line("No,")}, "padded with commas");
    addFaulty("curved text", "icdar", {{"gt_a.txt", box + "70,55,70,45,Curve"}}, {}, "more than four corners");
    addUnderstood("a large number", "icdar", {{"gt_a.txt", box + "1,000,000,000"}}, {line("1,000,000,000")});
    addFaulty("zeros from a power cut", "icdar", {{"gt_a.txt", box + "x\n" + QByteArray(9, 0)}}, {line("x")}, "line 2");
    addInDoubt("outside", "icdar", {{"gt_a.txt", "300,0,310,0,310,9,300,9,x"}}, {"text|x| 300,0 310,0 310,9 300,9"},
               "lies outside");
}

void addJsonCases() {
    const QByteArray box = "{'label':'cat','shape_type':'rectangle','points':[[80,40],[120,60]]}";
    const auto shapes = [](const QByteArray& list) { return Files{{"a.json", "{'shapes':[" + list + "]}"}}; };
    addFaulty("one bad shape", "labelme", shapes(box + ",{'label':'dog'}"), {object("cat")}, "shape 2");
    addFaulty("a polygon of two points", "labelme", shapes(QByteArray(box).replace("rectangle", "polygon")), {},
              "cannot have 2 points");
    addUnderstood("a type in capitals", "labelme", shapes(QByteArray(box).replace("rect", "Rect")), {object("cat")});
    addInDoubt("an unknown type", "labelme", shapes(QByteArray(box).replace("rectangle", "box")),
               {"cat|| 80,40 120,60"}, "unknown type");
    addFaulty("an empty label", "labelme", shapes(QByteArray(box).replace("cat", "")), {}, "has no label");
    addFaulty("Latin-1", "labelme", shapes(QByteArray(box).replace("cat", "b\xE4r")), {}, "not UTF-8");
    addCase("checked as a word", "labelme", {{"a.json", "{'checked':'false','shapes':[" + box + "]}"}}, "edited",
            {object("cat")}, "", false);

    const auto of = [](const QByteArray& fields, const QByteArray& region = "'text':'x'") {
        return '{' + fields + ",'regions':[{'points':[[80,40],[120,60]]," + region + "}]}\n";
    };
    addFaulty("a state that is no word", "jsonl", {{"x.jsonl", of("'image':'a.png','state':1")}}, {}, "'state'");
    addFaulty("a page that is no number", "jsonl", {{"x.jsonl", of("'image':'a.png','page':'2'")}}, {}, "'page'");
    addFaulty("a text that is no text", "jsonl", {{"x.jsonl", of("'image':'a.png'", "'text':7")}}, {}, "'text'");
    addCase("scores and no state", "jsonl", {{"x.jsonl", of("'image':'a.png'", "'text':'x','score':0.5")}}, "predicted",
            {line("x")}, "", false);
    addUnderstood("a subfolder that is gone", "jsonl",
                  {{"x.jsonl", of("'image':'./gone/a.png'", "'text':'y'") + of("'image':'./a.png'")}}, {line("x")},
                  "another folder");
}

class CarefulImportTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void confirmsOnlyWhatItUnderstands_data() {
        QTest::addColumn<QString>("format");
        QTest::addColumn<Files>("files");
        QTest::addColumn<QString>("state");
        QTest::addColumn<QStringList>("shapes");
        QTest::addColumn<QString>("says");
        QTest::addColumn<bool>("isProblem");
        addYoloCases();
        addVocCases();
        addCocoCases();
        addPpocrCases();
        addIcdarCases();
        addJsonCases();
    }

    void confirmsOnlyWhatItUnderstands() {
        QFETCH(const QString, format);
        QFETCH(const Files, files);
        QFETCH(const QString, says);
        const LabelledFolder folder;
        folder.addImage("a.png");
        folder.addImage("b.png");
        Transfer done;
        const QString error = errorOf([&] { done = folder.importFrom(format, writeSource(folder, files)); });
        VERIFY_CONTAINS(error + remarksOf(done), says);
        QTEST(spelt(folder.labelsOf("a.png").shapes), "shapes");
        QTEST(QString(nameOf(folder.labelsOf("a.png").state)), "state");
        QTEST(!error.isEmpty() || done.remarks.problemCount() > 0, "isProblem");
    }

    void aMendedFileReplacesWhatCameInPart() {
        const LabelledFolder folder;
        folder.addImage("a.png");
        const QByteArray lines = "0 0.5 0.5 0.2 0.2\n1 0,5 0,5 0,4 0,4\n";
        QCOMPARE(folder.importFrom("yolo", writeSource(folder, {{"a.txt", lines}})).shapes, 1);
        VERIFY_CONTAINS(errorOf([&] { folder.exportTo("yolo", folder.outside("set")); }), "no image is confirmed");
        folder.importFrom("yolo", writeSource(folder, {{"a.txt", QByteArray(lines).replace(',', '.')}}));
        QVERIFY(folder.labelsOf("a.png").state == LabelState::Confirmed && folder.labelsOf("a.png").shapes.size() == 2);
    }

    void yoloClassesKeepTheirNumbersOrItSaysSo() {
        const LabelledFolder folder;
        folder.addImage("a.png");
        const QByteArray car = "4 0.5 0.5 0.2 0.2";
        folder.importFrom("yolo", writeSource(folder, {{"a.txt", car}, {"classes.txt", "crane\nbus\ncrane\n\ncar"}}));
        folder.exportTo("yolo", folder.outside("set"));
        QVERIFY(readBytes(folder.outside("set/labels/train/a.txt")).startsWith("4 "));
        const QString other = writeSource(folder, {{"classes.txt", "bus\ncrane\nvan\ntram\ncar"}});
        VERIFY_CONTAINS(remarksOf(folder.importFrom("yolo", other)), "classes have other numbers here");
    }

    void aSubfoldersLabelsAreNotTakenForThisOnes() {
        const LabelledFolder folder;
        folder.addImage("a.png");
        folder.addImage("b.png");
        folder.addImage("inner/a.png");
        writeBytes(folder.path("b.txt"), "");
        writeBytes(folder.path("inner/a.txt"), "0 0.5 0.5 0.2 0.2");
        VERIFY_CONTAINS(remarksOf(folder.importFrom("yolo", folder.path())), "images of their own: 1 (inner)");
        QVERIFY(folder.labelsOf("a.png").state == LabelState::New);
    }

    void cocoIdsGoOutAgainOrItSaysSo() {
        const LabelledFolder folder;
        folder.addImage("a.png");
        folder.addImage("b.png");
        folder.importFrom("coco", writeSource(folder, {{"c.json", "{'images':[{'id':20240000001,'file_name':'a.png'},"
                                                                  "{'id':'b','file_name':'b.png'}],'annotations':[],"
                                                                  "'categories':[{'id':30000000001,'name':'x'}]}"}}));
        VERIFY_CONTAINS(remarksOf(folder.exportTo("coco", folder.outside("c.json"))), "got a new id: 1 (b.png)");
        const QJsonDocument written = QJsonDocument::fromJson(readBytes(folder.outside("c.json")));
        QCOMPARE(written["images"][0]["id"].toInteger(), 20240000001);
        QCOMPARE(written["categories"][0]["id"].toInteger(), 30000000001);
        VERIFY_CONTAINS(remarksOf(folder.exportTo("coco", folder.outside("c.json"), {.validationShare = 0})),
                        "earlier split, which stay as they were: 2");
    }

    void icdarTextsThatLookLikeFieldsSurvive() {
        const LabelledFolder folder;
        const Annotations shapes{boxOf({0, 0, 9, 9}, "Latin,1"), boxOf({0, 0, 9, 9}, "None,2"),
                                 boxOf({0, 0, 9, 9}, "1,2,3,4")};
        folder.confirm(folder.addImage("a.png").fileName(), shapes);
        folder.exportTo("icdar", folder.outside("set"));
        QCOMPARE(remarksOf(folder.importFrom("icdar", folder.outside("set"), {.replaces = true})), "");
        QCOMPARE(spelt(folder.labelsOf("a.png").shapes), spelt(shapes));
    }

    void anExportNamesTheSubfoldersThatItLeavesOut() {
        const LabelledFolder folder;
        const Item inner = folder.addImage("2024/March/c.png");
        LabelStore(inner.folder()).save({{inner, {LabelState::Confirmed, {}, {200, 100}}}});
        const auto exported = [&] { return remarksOf(folder.exportTo("coco", folder.outside("c.json"))); };
        VERIFY_CONTAINS(errorOf(exported), "Subfolders such as 2024/March have labels");
        folder.confirm(folder.addImage("a.png").fileName(), {});
        VERIFY_CONTAINS(exported(), "an export of their own: 1 (2024/March)");
        VERIFY_CONTAINS(errorOf([&] { folder.exportTo("jsonl", inner.folder() + LabelStore::kFileName); }),
                        "would write over");
    }

    void anImageWhoseNameIsNotUtf8IsLabelledAndExported() {
        const LabelledFolder folder;
        const QString name = fromPath("M\xFCller.png");
        std::filesystem::rename(toPath(folder.addImage("a.png").path), toPath(folder.path(name)));
        folder.confirm(name, {boxOf({0, 0, 50, 20}, "kept")});
        VERIFY_CONTAINS(remarksOf(folder.exportTo("coco", folder.outside("c.json"))), "names are not UTF-8");
        folder.exportTo("icdar", folder.outside("set"));
        QCOMPARE(imageNamesIn(folder.outside("set")), {"M%FCller.png"});
        QCOMPARE(folder.importFrom("icdar", folder.outside("set"), {.replaces = true}).images, 1);
        QCOMPARE(folder.labelsOf(name).shapes.value(0).text, "kept");

        const QString inner = folder.path(fromPath("B\xE4r"));
        std::filesystem::create_directory(toPath(inner));
        VERIFY_CONTAINS(errorOf([&] { LabelStore(inner).claim(); }), "its name is not UTF-8");
    }

    void anExportedSetCanBeLabelledAndExportedInPlace() {
        const LabelledFolder folder;
        folder.confirm(folder.addImage("a.png").fileName(), {boxOf({0, 0, 50, 20}, "first")});
        const LabelledFolder set;
        folder.exportTo("ppocr", set.path());
        set.confirm("a.png", {boxOf({0, 0, 50, 20}, "second")});
        set.exportTo("ppocr", set.path());
        VERIFY_CONTAINS(readBytes(set.path("Label.txt")), "second");
        QCOMPARE(readBytes(set.path("a.png")), readBytes(folder.path("a.png")));
    }

    // PPOCRLabel keeps only confirmed images in Label.txt, and finds the others in Cache.cach.
    void unconfirmedImagesAreInPpocrLabelsCacheToo() {
        const LabelledFolder folder;
        folder.confirm(folder.addImage("a.png").fileName(), {boxOf({0, 0, 50, 20}, "done")});
        LabelStore(folder.path())
            .save({{folder.addImage("b.png"), {LabelState::Edited, {boxOf({0, 0, 50, 20}, "half")}}}});
        const QString set = folder.outside("set");
        folder.exportTo("ppocr", set, {.leastState = LabelState::Edited});
        QCOMPARE(readBytes(set + "/Cache.cach"), readBytes(set + "/Label.txt").split('\n').at(1) + '\n');
        folder.importFrom("ppocr", set, {.replaces = true});
        QVERIFY(folder.labelsOf("b.png").state == LabelState::Edited);
        folder.exportTo("ppocr", set);
        QVERIFY(!QFile::exists(set + "/Cache.cach"));
    }
};

const Suite<CarefulImportTest> kSuite("careful_import", Application::Console);

} // namespace glyphscope::test::careful_import_test

#include "careful_import_test.moc"
