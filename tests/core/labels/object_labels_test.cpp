#include "core/labels/edits.h"
#include "core/labels/groups.h"
#include "core/labels/outlines.h"
#include "core/labels/quality/overlaps.h"
#include "core/qt/mask_images.h"
#include "tests/support/environment.h"
#include "tests/support/labelled_folder.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QJsonArray>

namespace glyphscope::test::object_labels_test {

Mask block(const QRectF& box) {
    return maskInside(cornersOf(box));
}

/// A frame with an island in its hole, and a part in the image's corner.
Mask awkwardMask() {
    return block({10, 10, 50, 40})
        .without(block({20, 20, 30, 20}))
        .unitedWith(block({30, 25, 4, 5}))
        .unitedWith(maskInside(QPolygonF({{170, 100}, {200, 87}, {200, 100}})));
}

Annotation posedCat() {
    return {0, KeyPointShape({20, 10, 100, 50}, {{{30, 20}, Visibility::Seen}, {}, {{100, 55.5}, Visibility::Hidden}}),
            "cat"};
}

const Skeleton kCat{{"left ear", "right ear", "尾: \"tip\""}, {{0, 1}, {1, 2}}};

/// What a fresh folder with the same image gets from an export.
struct RoundTrip {
    RoundTrip(const QString& format, const Annotations& shapes) {
        const LabelledFolder from;
        from.addImage("a.png");
        from.confirm("a.png", shapes);
        {
            LabelStore store(from.path());
            store.claim();
            ClassSet classes = store.classSet();
            if (keyPointsAmong(shapes) != nullptr) {
                classes.skeletons["cat"] = kCat;
            }
            store.setClassSet(classes);
        }
        const QString target = from.outside("set." + format);
        remarks = remarksOf(from.exportTo(format, target));
        const LabelledFolder to;
        to.addImage("a.png");
        problems = to.importFrom(format, target).remarks.problems();
        LabelStore store(to.path());
        store.open();
        back = store.labelsOf(to.item("a.png")).shapes;
        skeleton = store.classSet().skeletonOf("cat");
    }

    Annotations back;
    Skeleton skeleton;
    QString remarks;
    QStringList problems;
};

QStringList linksOf(const Annotations& shapes) {
    QStringList links;
    for (const auto& [from, to] : linksAmong(shapes)) {
        links << shapes[from].keyClass + ' ' + shapes[from].text + " > " + shapes[to].keyClass + ' ' + shapes[to].text;
    }
    links.sort();
    return links;
}

void addFormats(const QStringList& names) {
    QTest::addColumn<QString>("format");
    for (const QString& name : names) {
        QTest::newRow(qPrintable(name)) << name;
    }
}

class ObjectLabelsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void masksKeepEveryPixel_data() { addFormats({"coco", "labelme", "xanylabeling", "yolo", "masks", "jsonl"}); }

    void masksKeepEveryPixel() {
        QFETCH(const QString, format);
        const Annotations shapes{{0, MaskShape(awkwardMask()), "cat"},
                                 {0, MaskShape(block({100, 0, 1, 1})), "cat"},
                                 {0, MaskShape(block({120, 30, 20, 20})), "狗"}};
        const RoundTrip trip(format, shapes);
        QCOMPARE(trip.problems, {});
        QCOMPARE(trip.back.size(), 3);
        for (int index = 0; index < 3; ++index) {
            QCOMPARE(trip.back[index].label, shapes[index].label);
            QVERIFY2(trip.back[index].geometry.pixels() == shapes[index].geometry.pixels(),
                     qPrintable(QString::number(index)));
        }
    }

    void keyPointsKeepTheirNamesAndVisibility_data() {
        addFormats({"coco", "labelme", "xanylabeling", "yolo", "jsonl"});
    }

    void keyPointsKeepTheirNamesAndVisibility() {
        QFETCH(const QString, format);
        const RoundTrip trip(format, {posedCat()});
        QCOMPARE(trip.problems, {});
        QCOMPARE(trip.back.size(), 1);
        QVERIFY(trip.back[0].geometry == posedCat().geometry);
        QCOMPARE(trip.skeleton.names, kCat.names);
        QCOMPARE(trip.skeleton.lines, kCat.lines);
        QCOMPARE(trip.skeleton.mirrored(), QList({1, 0, 2}));
    }

    void linksAndKeyClassesSurvive_data() { addFormats({"funsd", "ppocr", "xanylabeling", "labelme", "jsonl"}); }

    void linksAndKeyClassesSurvive() {
        QFETCH(const QString, format);
        Annotations lines{boxOf({0, 0, 40, 10}, "Name:"), boxOf({50, 0, 40, 10}, "甲"), boxOf({50, 20, 40, 10}, "乙")};
        lines[0].keyClass = "question";
        lines[1].keyClass = lines[2].keyClass = "answer";
        lines[0].links = {2, 3, 99}; // The last is gone.
        const RoundTrip trip(format, lines);
        QCOMPARE(trip.problems, {});
        QCOMPARE(spelt(trip.back), spelt(lines));
        QCOMPARE(linksOf(trip.back), QStringList({"question Name: > answer 乙", "question Name: > answer 甲"}));
    }

    void whatAFormatCannotHoldIsSaid() {
        VERIFY_CONTAINS(RoundTrip("voc", {posedCat()}).remarks, "ey points");
        Annotations lines{boxOf({0, 0, 40, 10}, "a"), boxOf({50, 0, 40, 10}, "b")};
        lines[0].links = {2};
        VERIFY_CONTAINS(RoundTrip("icdar", lines).remarks, "links");
    }

    void theFunsdFormsComeOutAsTheyWentIn() {
        SKIP_WITHOUT_DATA();
        const QDir truth(dataPath("data/images/funsd/annotations"));
        const LabelledFolder folder;
        folder.copyImagesOf(dataPath("data/images/funsd/images"));
        QCOMPARE(folder.importFrom("funsd", truth.path()).remarks.problems(), {});
        folder.exportTo("funsd", folder.outside("out"));
        const auto entitiesIn = [](const QString& path) {
            QStringList entities;
            for (const QJsonArray form = QJsonDocument::fromJson(readBytes(path))["form"].toArray();
                 const QJsonValue each : form) {
                QJsonObject entity = each.toObject();
                for (const QJsonArray pairs = entity.take("linking").toArray(); const QJsonValue pair : pairs) {
                    entities << QStringLiteral("%1: %2 > %3")
                                    .arg(each["id"].toInt())
                                    .arg(pair[0].toInt())
                                    .arg(pair[1].toInt());
                }
                entities << QJsonDocument(entity).toJson();
            }
            entities.sort();
            entities.removeDuplicates();
            return entities;
        };
        std::size_t links = 0;
        for (const Item& item : itemsAt(folder.path())) {
            const QString name = QFileInfo(item.path).completeBaseName() + ".json";
            QCOMPARE(entitiesIn(folder.outside("out/annotations/" + name)), entitiesIn(truth.filePath(name)));
            links += linksAmong(folder.labelsOf(item.fileName()).shapes).size();
        }
        QCOMPARE(links, 444U);
    }

    void aLinkToNothingLeavesTheImageUnconfirmed() {
        const LabelledFolder folder;
        folder.addImage("a.png");
        const QByteArray form =
            QByteArray("{'form':[{'id':0,'label':'question','text':'a','box':[1,1,9,9],'linking':[[0,5]]}]}")
                .replace('\'', '"');
        VERIFY_CONTAINS(remarksOf(folder.importFrom("funsd", writeBytes(folder.outside("a.json"), form))),
                        "the link [0, 5]");
        QVERIFY(folder.labelsOf("a.png").state == LabelState::Predicted);
    }

    void copiesGetTheirOwnLinksAndGroups() {
        ImageLabels labels;
        Annotation part = boxOf({0, 0, 9, 9}, "a");
        part.extra[Annotation::kGroupKey] = 1;
        labels.add(part);
        part.links = {1};
        labels.add(part);
        const QList<qint64> copies = addCopies(labels, Annotations(labels.shapes));
        QCOMPARE(labels.shapes[3].links, {copies[0]});
        QCOMPARE(labels.shapes[2].group(), labels.shapes[3].group());
        QVERIFY(labels.shapes[2].group() != labels.shapes[0].group());
    }

    void overlapsAreThoseOfCoco() {
        const Annotation frame{0, MaskShape(block({0, 0, 10, 10}).without(block({2, 2, 6, 6}))), "cat"};
        QCOMPARE(trueObjectsOf({frame}, OverlapMeasure::Masks, true)
                     .at(0)
                     .overlapWith({0, MaskShape(block({0, 0, 10, 10})), "cat"}),
                 0.64);

        // A person's nose has the sigma 0.026, and a similarity is exp(-d * d / (2 * area * (2 * sigma)^2)).
        QList<KeyPoint> points(17);
        points[0] = {{50, 50}, Visibility::Seen};
        const TrueObject person =
            trueObjectsOf({{0, KeyPointShape({0, 0, 100, 100}, points), "person"}}, OverlapMeasure::KeyPoints, true)
                .at(0);
        points[0].place = {53, 54};
        QCOMPARE(static_cast<float>(person.overlapWith({0, KeyPointShape({0, 0, 1, 1}, points), "person"})),
                 static_cast<float>(std::exp(-25 / (2 * person.area * 0.052 * 0.052))));
    }
};

const Suite<ObjectLabelsTest> kSuite("object_labels", Application::Console);

} // namespace glyphscope::test::object_labels_test

#include "object_labels_test.moc"
