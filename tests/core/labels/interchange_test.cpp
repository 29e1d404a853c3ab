#include "core/input/image_loader.h"
#include "core/labels/outlines.h"
#include "tests/support/environment.h"
#include "tests/support/labelled_folder.h"
#include "tests/support/suite.h"

#include <QJsonArray>
#include <QRandomGenerator>
#include <QTest>

namespace glyphscope::test::interchange_test {

QString targetFor(const LabelledFolder& folder, const LabelFormat& format) {
    return folder.outside(QStringLiteral("出口 ") + format.name + (*format.suffix != 0 ? "." : "") + format.suffix);
}

/// A JPEG that is stored 200 x 100, with a white 40 x 20 corner at its stored top left.
QByteArray turnedPhoto(char orientation) {
    QImage image(200, 100, QImage::Format_RGB32);
    image.fill(Qt::black);
    for (int pixel = 0; pixel < 40 * 20; ++pixel) {
        image.setPixel(pixel % 40, pixel / 40, 0xffffffff);
    }
    return encodeImage(image, "jpg")
        .insert(2, QByteArray::fromHex("ffe100224578696600004d4d002a000000080001011200030000000100") + orientation +
                       QByteArray(6, 0));
}

QStringList filesBelow(const QString& place, const QStringList& patterns) {
    return QFileInfo(place).isFile() ? QStringList{place} : LabelImporter::filesIn(place, patterns, 3);
}

void addFormats() {
    QTest::addColumn<QString>("name");
    for (const LabelFormat& format : labelFormats()) {
        QTest::newRow(format.name) << format.name;
    }
}

class InterchangeTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void keepsAwkwardTextAndNames_data() { addFormats(); }
    void keepsAwkwardTextAndNames() {
        QFETCH(const QString, name);
        const LabelledFolder folder;
        Annotations shapes;
        for (const char* text : {"1,000, net", "\"quoted\"", "a \\\" b", "tab\true", "true story, annulled", "<b>&amp;",
                                 "总计 𝒳", " = "}) {
            const QRectF box(10, 5.0 * static_cast<double>(shapes.size()), 50, 5);
            shapes << (name == "yolo"    ? boxOf(box, {}, text)
                       : name == "masks" ? boxOf(box, {}, QString(text).simplified())
                                         : boxOf(box, text));
        }
        const QStringList images{"a.jpg", "a.png", "A.PNG", "页 1.v2.png"};
        for (const QString& image : images) {
            folder.confirm(folder.addImage(image).fileName(), shapes.mid(images.indexOf(image)));
        }
        folder.confirm(folder.addImage("empty.png").fileName(), {});
        const QString target = targetFor(folder, labelFormatNamed(name));
        QCOMPARE(folder.exportTo(name, target).images, 5);

        const LabelledFolder again;
        again.copyImagesOf(folder.path());
        const Transfer done = again.importFrom(name, target);
        QVERIFY2(done.remarks.problemCount() == 0, qPrintable(remarksOf(done)));
        for (const QString& image : images + QStringList{"empty.png"}) {
            QCOMPARE(spelt(again.labelsOf(image).shapes), spelt(folder.labelsOf(image).shapes));
            QVERIFY(again.labelsOf(image).state == LabelState::Confirmed);
        }
    }

    void keepsEveryOrientationUpright_data() { addFormats(); }
    void keepsEveryOrientationUpright() {
        QFETCH(const QString, name);
        // Where the EXIF standard puts the stored top left.
        const QList<QRectF> corners{{0, 0, 40, 20}, {160, 0, 40, 20}, {160, 80, 40, 20}, {0, 80, 40, 20},
                                    {0, 0, 20, 40}, {80, 0, 20, 40},  {80, 160, 20, 40}, {0, 160, 20, 40}};
        const LabelledFolder folder;
        for (char tag = 1; tag <= 8; ++tag) {
            const QString image = QString::number(tag) + ".jpg";
            writeBytes(folder.path(image), turnedPhoto(tag));
            writeBytes(folder.outside("stored/gt_%1.txt").arg(int{tag}), "0,0,40,0,40,20,0,20,white");
        }
        folder.importFrom("icdar", folder.outside("stored"), {.isInStoredFrame = true});
        const QString target = targetFor(folder, labelFormatNamed(name));
        QCOMPARE(remarksOf(folder.exportTo(name, target)).contains("upright"), name != "jsonl");
        QCOMPARE(folder.importFrom(name, target, {.replaces = true}).images, 8);
        for (int tag = 1; tag <= 8; ++tag) {
            QCOMPARE(folder.labelsOf(QString::number(tag) + ".jpg").shapes.value(0).points(),
                     cornersOf(corners[tag - 1]));
            for (const QString& copy : LabelImporter::filesIn(target, {QString::number(tag) + ".jpg"}, 2)) {
                QVERIFY(qGray(QImage(copy).pixel(corners[tag - 1].center().toPoint())) > 200); // As stored.
            }
        }
    }

    void roundTripsRealFiles_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("source");
        QTest::addColumn<QString>("images");
        const auto add = [](const char* format, const QString& source, const QString& images = {}) {
            QTest::newRow(qPrintable(source)) << format << source << (images.isEmpty() ? source : images);
        };
        for (const QString part : {"polygons", "primitives", "flags", "bbox", "embedded-image"}) {
            add("labelme", "labelme/" + part);
        }
        for (const QString part : {"10", "102", "test-png"}) {
            add("ppocr", "ppocrlabel/" + part);
        }
        add("coco", "labelme/export-coco/annotations.json", "labelme/export-coco/JPEGImages");
        add("voc", "labelme/export-voc", "labelme/export-voc/JPEGImages");
        add("voc", "voc/Annotations", "voc/JPEGImages");
        add("xanylabeling", "xanylabeling/demo.json", "xanylabeling");
        add("coco", "xanylabeling/coco/coco_detection.json", "none");
        add("coco", "xanylabeling/coco/coco_instance_segmentation.json", "none");
        add("yolo", "xanylabeling/labels", "xanylabeling");
        add("voc", "xanylabeling/Annotations", "xanylabeling");
    }

    void roundTripsRealFiles() {
        SKIP_WITHOUT_DATA();
        QFETCH(const QString, name);
        QFETCH(const QString, source);
        QFETCH(const QString, images);
        const QString samples = dataPath("data/annotations/");
        const LabelledFolder folder;
        if (images == "none") {
            for (const QJsonArray listed = QJsonDocument::fromJson(readBytes(samples + source))["images"].toArray();
                 const QJsonValue image : listed) {
                folder.addImage(QFileInfo(image["file_name"].toString()).baseName() + ".jpg",
                                {image["width"].toInt(), image["height"].toInt()});
            }
        } else {
            folder.copyImagesOf(samples + images);
        }
        const Transfer first = folder.importFrom(name, samples + source);
        QVERIFY2(first.remarks.problemCount() == 0, qPrintable(remarksOf(first)));
        QCOMPARE(first.images, imageNamesIn(folder.path()).size());
        QVERIFY(first.shapes > 0 || source.endsWith("flags"));
        for (const QString& format : {name, QString("jsonl")}) {
            const QString target = targetFor(folder, labelFormatNamed(format));
            folder.exportTo(format, target);
            const LabelledFolder again;
            again.copyImagesOf(folder.path());
            QCOMPARE(again.importFrom(format, target).remarks.problemCount(), 0);
            for (const QString& image : imageNamesIn(folder.path())) {
                QCOMPARE(spelt(again.labelsOf(image).shapes), spelt(folder.labelsOf(image).shapes));
            }
        }
    }

    // X-AnyLabeling wrote the same boxes in three formats.
    void agreesWithAnotherToolsConversions() {
        SKIP_WITHOUT_DATA();
        const QString samples = dataPath("data/annotations/xanylabeling/");
        const LabelledFolder folder;
        folder.copyImagesOf(samples);
        QCOMPARE(folder.importFrom("yolo", samples + "labels").shapes, 49);
        const Annotations expected = folder.labelsOf("demo.jpg").shapes;
        for (const auto& [format, source] : {std::pair{"voc", "Annotations"}, {"coco", "coco/coco_detection.json"}}) {
            QCOMPARE(folder.importFrom(format, samples + source, {.replaces = true}).shapes, expected.size());
            for (const Annotation& shape : folder.labelsOf("demo.jpg").shapes) {
                const Annotation& own = expected[shape.id - 1];
                QCOMPARE(shape.label, own.label);
                QVERIFY((shape.points()[0] - own.points()[0]).manhattanLength() +
                            (shape.points()[2] - own.points()[2]).manhattanLength() <
                        0.1);
            }
        }
    }

    void keepsFieldsThatItDoesNotEdit_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("contents");
        QTest::addColumn<QStringList>("kept");
        QTest::newRow("ppocr") << "ppocr"
                               << "Label.txt"
                               << "x/"
                                  "a.png\t[{'transcription':'t','points':[[1,1],[9,1],[9,9],[1,9]],'difficult':true,'"
                                  "key_cls':'None','linking':[[1,2]]}]"
                               << QStringList{"'difficult':true", "'key_cls':'None'", "'linking':[[1,2]]"};
        QTest::newRow("labelme") << "labelme"
                                 << "a.json"
                                 << "{'imagePath':'a.png','mine':7,'flags':{'night':true},'shapes':[{'label':'cat','"
                                    "points':[[1,1],[9,9]],'shape_type':'rectangle','group_id':3,'age':2}]}"
                                 << QStringList{"'mine': 7", "'night': true", "'group_id': 3", "'age': 2"};
        QTest::newRow("coco") << "coco"
                              << "a.json"
                              << "{'info':{'year':2017},'images':[{'id':42,'file_name':'a.png','license':4}],'"
                                 "categories':[{'id':90,'name':'cat','supercategory':'animal'}],"
                                 "'annotations':[{'id':0,'image_id':42,'category_id':90,'bbox':[1,1,8,8],'iscrowd':1,'"
                                 "area':5,'segmentation':{'counts':[3,5]}}]}"
                              << QStringList{"'year':2017", "'license':4", "'image_id':42",  "'category_id':90",
                                             "'animal'",    "'iscrowd':1", "'counts':[3,5]", "'id':1,"};
        QTest::newRow("voc")
            << "voc"
            << "Annotations/a.xml"
            << "<annotation><owner>me</owner><object><name>cat</name><pose>Left</pose><difficult>1</difficult><part "
               "k='v'><name>ear</name></part>"
               "<bndbox><xmin>2</xmin><ymin>2</ymin><xmax>9</xmax><ymax>9</ymax></bndbox></object></annotation>"
            << QStringList{"<owner>me<", "<pose>Left<", "<difficult>1<", "<part k='v'>",
                           "<name>ear<", "<xmin>2<",    "<xmax>9<"};
    }

    void keepsFieldsThatItDoesNotEdit() {
        QFETCH(const QString, name);
        QFETCH(const QString, file);
        QFETCH(QString, contents);
        QFETCH(const QStringList, kept);
        const LabelledFolder folder;
        folder.addImage("a.png");
        folder.importFrom(name, writeBytes(folder.outside(file), contents.replace('\'', '"').toUtf8()));
        QCOMPARE(folder.labelsOf("a.png").shapes.value(0).points(), cornersOf({1, 1, 8, 8}));
        folder.exportTo(name, folder.outside(name == "coco" ? "out/" + file : "out"));
        for (const QString& field : kept) {
            VERIFY_CONTAINS(readBytes(folder.outside("out/" + file)).replace('"', '\''), field);
        }
    }

    void readsFilesAsPeopleSaveThem_data() { addFormats(); }
    void readsFilesAsPeopleSaveThem() {
        QFETCH(const QString, name);
        const LabelledFolder folder;
        folder.confirm(folder.addImage("a.png").fileName(),
                       {boxOf({10, 20, 50, 30}, {}, "cat"), boxOf({0, 0, 20, 10}, {}, "dog")});
        const QString target = targetFor(folder, labelFormatNamed(name));
        folder.exportTo(name, target);
        folder.importFrom(name, target, {.replaces = true});
        const ImageLabels clean = folder.labelsOf("a.png");
        QMap<QString, QByteArray> files;
        for (const QString& path : filesBelow(target, {"*.txt", "*.json", "*.xml", "*.yaml"})) {
            files[path] = readBytes(path);
        }
        for (const char* habit : {"byte-order mark", "CRLF", "no last line end", "trailing blank lines"}) {
            for (const QString& path : files.keys()) {
                writeBytes(path, savedVariants(files[path]).at(habit));
            }
            const Transfer done = folder.importFrom(name, target, {.replaces = true});
            QVERIFY2(done.images == 1 && done.remarks.problemCount() == 0 && folder.labelsOf("a.png") == clean, habit);
        }
        // Damaged ones end in a report or an Error, and whatever came in can be read and exported.
        QRandomGenerator random(3);
        for (int round = 0; round < 60; ++round) {
            for (const QString& path : files.keys()) {
                QByteArray bytes = files[path];
                const QByteArrayList junk{"", "-", "1e308", "nan", "\"", "[]", "null", "\xff", ",", "\n", "<"};
                writeBytes(path, bytes.replace(random.bounded(bytes.size() + 1), random.bounded(4),
                                               junk[random.bounded(junk.size())]));
            }
            errorOf([&] { folder.importFrom(name, target, {.replaces = true}); });
            QCOMPARE(folder.exportTo("ppocr", folder.outside("after"), {.leastState = LabelState::Predicted}).images,
                     1);
        }
    }

    void reportsABadLineAndTakesTheRest() {
        const LabelledFolder folder;
        folder.addImage("a.png");
        QCOMPARE(folder.importFrom("icdar", writeBytes(folder.outside("gt_a.txt"), "1;1;9;1;9;9;1;9;x")).images, 0);
        const QString icdar =
            writeBytes(folder.outside("gt_a.txt"),
                       "1, 1, 9, 1, 9, 9, 1, 9, 1,000\n\n1,1,nine,1,9,9,1,9,x\n-1,1,9,1,9,9,1,9,###\n");
        QCOMPARE(folder.importFrom("icdar", icdar).remarks.problems(), {icdar + ": line 3: 'nine' is not a number"});
        QCOMPARE(spelt(folder.labelsOf("a.png").shapes),
                 QStringList({"text|1,000| 1,1 9,1 9,9 1,9", "text|###| -1,1 9,1 9,9 1,9"}));
        QVERIFY(folder.labelsOf("a.png").state == LabelState::Predicted);

        folder.confirm("a.png", {});
        const QString yolo = writeBytes(folder.outside("yolo/a.txt"), "0 100 50 20 10\n0 0.5 0.5 0.1 0.2\n");
        VERIFY_CONTAINS(remarksOf(folder.importFrom("yolo", yolo)), "overwriting was not chosen: 1");
        VERIFY_CONTAINS(remarksOf(folder.importFrom("yolo", yolo, {.replaces = true})),
                        "a.txt: line 1: its numbers are not fractions");
        QCOMPARE(spelt(folder.labelsOf("a.png").shapes), {"0|| 90,40 110,40 110,60 90,60"});
        folder.addImage("a.jpg");
        VERIFY_CONTAINS(remarksOf(folder.importFrom("yolo", yolo)), "'a' could be a.jpg or a.png");
    }

    void exportsWhatPaddleOcrTrainsOn() {
        const LabelledFolder folder;
        Annotation smudge = boxOf({0, 20, 50, 10}, "hidden");
        smudge.isUnreadable = true;
        folder.confirm(folder.addImage("a.png").fileName(),
                       {boxOf({0, 0, 50, 10}, "true\tö"), smudge, boxOf({0, 30, 10, 60}, QString(26, 'e'))});
        folder.addImage("unconfirmed.png");
        const QString notes =
            remarksOf(folder.exportTo("ppocr", folder.outside("set"), {.dictionary = {"e", "r", "t", "u"}}));
        for (const char* note : {"not confirmed: 1", "raised above 25: 1", "dictionary lacks, which PaddleOCR drops: 1",
                                 "became spaces: 1"}) {
            VERIFY_CONTAINS(notes, note);
        }
        QCOMPARE(readBytes(folder.outside("set/rec_gt.txt")),
                 "crop_img/a_crop_0.jpg\ttrue ö\ncrop_img/a_crop_2.jpg\t" + QByteArray(26, 'e') + '\n');
        QCOMPARE(QImage(folder.outside("set/crop_img/a_crop_2.jpg")).size(), QSize(60, 10));
        QCOMPARE(readBytes(folder.outside("set/fileState.txt")), "set/a.png\t1\n");
        VERIFY_CONTAINS(readBytes(folder.outside("set/Label.txt")), R"(tru\u0065\t)");
        folder.exportTo("ppocr", folder.outside("set"));
        QCOMPARE(readBytes(folder.outside("set/dict.txt")), "e\nr\nt\nu\nö\n");
    }

    void keepsTheSplitAsTheFolderGrows() {
        const LabelledFolder folder;
        const QString target = folder.outside("set");
        QStringList before;
        for (int count = 1; count <= 40; ++count) {
            folder.confirm(folder.addImage(QStringLiteral("%1.png").arg(41 - count)).fileName(), {});
            folder.exportTo("yolo", target);
            const QStringList now = LabelImporter::filesIn(target, {"*.png"}, 2);
            QCOMPARE(now.size(), count);
            QVERIFY(std::ranges::all_of(before, [&](const QString& path) { return now.contains(path); }));
            QVERIFY(!now.filter("/train/").isEmpty() && now.filter("/val/").isEmpty() == (count == 1));
            before = now;
        }
        QVERIFY(before.filter("/val/").size() < 20);
    }

    void namesWhatAnExportWouldOverwrite() {
        const LabelledFolder folder;
        folder.confirm(folder.addImage("a.png").fileName(), {});
        folder.exportTo("labelme", folder.path());
        QCOMPARE(imageNamesIn(folder.path()), {"a.png"});
        QCOMPARE(findLabelsFor(folder.path()).value_or(LabelSource{}).format, &labelFormatNamed("labelme"));
        LabelStore store(folder.path());
        store.open();
        QVERIFY(LabelExporter(store, labelFormatNamed("labelme"), folder.path(), {})
                    .filesAtRisk()
                    .contains(folder.path("a.json")));
        for (const char* file : {"a.png", LabelStore::kFileName}) {
            VERIFY_CONTAINS(errorOf([&] { folder.exportTo("jsonl", folder.path(file)); }),
                            "would write over this file");
        }
    }
};

const Suite<InterchangeTest> kSuite("interchange", Application::Console);

} // namespace glyphscope::test::interchange_test

#include "interchange_test.moc"
