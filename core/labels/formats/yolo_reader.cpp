// Reads a text file for each image with fractions of its size, as Ultralytics and Darknet have them.

#include "core/labels/formats/conventions.h"
#include "core/labels/formats/label_importer.h"
#include "core/labels/formats/yolo_classes.h"
#include "core/labels/outlines.h"
#include "core/qt/qt_strings.h"

#include <QDir>
#include <QLineF>

namespace glyphscope {
namespace {

constexpr qsizetype kYoloBoxNumbers = 4;

/// Every third of the numbers after a box, if each could be a key point's visibility: 0, 1 or 2.
QList<double> visibilitiesIn(const QList<double>& numbers) {
    QList<double> flags;
    for (qsizetype place = kYoloBoxNumbers + 2; place < numbers.size(); place += 3) {
        flags << numbers[place];
    }
    const bool fits = (numbers.size() - kYoloBoxNumbers) % 3 == 0 &&
                      std::ranges::all_of(flags, [](double flag) { return flag == 0 || flag == 1 || flag == 2; });
    return fits ? flags : QList<double>();
}

/// As an outline, a box with key points has one corner far from all others: its width and height.
bool mayBeBoxAndPoints(const QList<double>& numbers) {
    const QPointF centre(numbers[0], numbers[1]);
    const QPointF size(numbers[2], numbers[3]);
    double reach = 0;
    for (qsizetype place = kYoloBoxNumbers; place + 1 < numbers.size(); place += 2) {
        const QPointF point(numbers[place], numbers[place + 1]);
        reach = std::max(reach, point.isNull() ? 0 : QLineF(centre, point).length());
    }
    return numbers.size() >= kYoloBoxNumbers + 4 && reach <= QLineF({}, size).length() / 2 &&
           QLineF(centre, size).length() > 2 * reach;
}

/// How many of the numbers after a line's class are key points. Throws where that cannot be told.
qsizetype keyPointNumbersIn(const QList<double>& numbers, const YoloClasses& classes) {
    const qsizetype afterBox = numbers.size() - kYoloBoxNumbers;
    if (afterBox <= 1) {
        return 0;
    }
    if (classes.keyPointNumbers > 0) {
        if (afterBox != classes.keyPointNumbers && afterBox != classes.keyPointNumbers + 1) {
            fail(ErrorKind::BadInput, "it has ", afterBox, " numbers after its box, and kpt_shape asks for ",
                 classes.keyPointNumbers);
        }
        return classes.keyPointNumbers;
    }
    const QList<double> visibilities = visibilitiesIn(numbers);
    if (visibilities.contains(2)) { // No fraction of the image is 2.
        return afterBox;
    }
    if (!classes.isYaml && (!visibilities.isEmpty() || mayBeBoxAndPoints(numbers))) {
        fail(ErrorKind::BadInput, "it could be an outline, or a box with key points; add the set's data.yaml");
    }
    return 0;
}

/// From a box's centre and size, or from an outline's corners.
QPolygonF yoloPointsOf(const QList<double>& fractions, QSize size) {
    constexpr double kFarOutside = 1.5;
    if (std::ranges::any_of(fractions, [](double fraction) { return std::abs(fraction) > kFarOutside; })) {
        fail(ErrorKind::BadInput, "its numbers are not fractions of the image's size");
    }
    QPolygonF points;
    for (qsizetype place = 0; place < fractions.size(); place += 2) {
        points << QPointF(fractions[place] * size.width(), fractions[place + 1] * size.height());
    }
    if (points.size() == 2) {
        if (points[1].x() < 0 || points[1].y() < 0) {
            fail(ErrorKind::BadInput, "its box has a negative size");
        }
        points = QPolygonF({points[0] - points[1] / 2, points[0] + points[1] / 2});
    }
    for (QPointF& point : points) {
        point = QPointF(std::round(point.x() * 100), std::round(point.y() * 100)) / 100;
    }
    return points;
}

QList<KeyPoint> yoloKeyPointsOf(const QList<double>& numbers, qsizetype each, QSize size) {
    QList<KeyPoint> points;
    for (qsizetype place = 0; place < numbers.size(); place += each) {
        const QPointF point = yoloPointsOf(numbers.mid(place, 2), size).constFirst();
        // With no third number, a point that is missing is negative, or at the origin.
        const bool isMissing = each == 2 && (point.x() < 0 || point.y() < 0 || point.isNull());
        const Visibility visibility = each == 2 ? Visibility::Seen : visibilityNumbered(numbers[place + 2]);
        points.append(isMissing ? KeyPoint() : KeyPoint{point, visibility});
    }
    return points;
}

class YoloReader {
public:
    YoloReader(LabelImporter& importer, YoloClasses classes) : importer_(importer), classes_(std::move(classes)) {}

    void readFile(const QString& path) {
        LabelImporter::ImportedImage& imported =
            importer_.importedImageFor(importer_.images.named(QFileInfo(path).completeBaseName()));
        importer_.fill(imported, path,
                       [&] { importer_.forEachLine(path, [&](const QString& line) { readLine(imported, line); }); });
    }

    void finish() {
        if (usedBlankClass_ >= 0) { // The list may be double-spaced, and then all its numbers are off.
            failOn(classes_.file, ErrorKind::BadInput,
                   tr("line %1 is blank, yet labels have class %2. Each line is a class, so name it or remove it")
                       .arg(usedBlankClass_ + 1)
                       .arg(usedBlankClass_));
        }
        importer_.classes = classes_.names;
        importer_.numbersClasses = true;
        if (classes_.names.isEmpty() && highestClass_ >= 0) {
            importer_.remarks.note(tr("Sets whose classes are only numbered, for want of data.yaml or classes.txt"));
            for (int id = 0; id <= highestClass_; ++id) {
                importer_.classes << QString::number(id);
            }
        }
    }

private:
    int classIn(const QString& field) {
        const double number = coordinateFromText(field);
        const qsizetype count = classes_.names.isEmpty() ? YoloClasses::kMost : classes_.names.size();
        if (number < 0 || number != std::floor(number) || number >= static_cast<double>(count)) {
            fail(ErrorKind::BadInput, "there is no class ", field.left(40).toStdString());
        }
        const auto id = static_cast<int>(number);
        usedBlankClass_ = classes_.blankLines.contains(id) ? id : usedBlankClass_;
        return id;
    }

    void readLine(LabelImporter::ImportedImage& imported, const QString& line) {
        const QStringList fields = line.simplified().split(' ');
        if (fields.size() <= kYoloBoxNumbers) {
            fail(ErrorKind::BadInput, "it has ", fields.size(), " fields, and needs a class and at least four numbers");
        }
        const int id = classIn(fields.front());
        QList<double> numbers;
        std::transform(fields.begin() + 1, fields.end(), std::back_inserter(numbers), coordinateFromText);
        const qsizetype keyPointNumbers = keyPointNumbersIn(numbers, classes_);
        const QList<KeyPoint> keyPoints =
            yoloKeyPointsOf(numbers.mid(kYoloBoxNumbers, keyPointNumbers), classes_.numbersPerKeyPoint, imported.size);
        numbers.remove(kYoloBoxNumbers, keyPointNumbers);
        const bool hasScore = numbers.size() % 2 != 0;
        const double score = hasScore ? numbers.takeLast() : Annotation::kNoScore;
        if (hasScore && (score < 0 || score > 1)) {
            fail(ErrorKind::BadInput, "its last number is neither part of a point nor a score from 0 to 1");
        }
        Annotation shape = shapeWith(yoloPointsOf(numbers, imported.size));
        setClassName(shape, classes_.names.value(id, QString::number(id)));
        if (std::ranges::any_of(keyPoints, &KeyPoint::isPresent)) {
            shape.geometry = posedAs(id, shape, keyPoints);
        }
        shape.score = score;
        imported.add(shape);
        highestClass_ = std::max(highestClass_, id);
        if (hasScore) {
            imported.doubt = tr("Images left unconfirmed because their lines end in a score, as a model's do");
        }
    }

    /// Without the points that only fill its line up to the longest skeleton.
    KeyPointShape posedAs(int id, const Annotation& box, QList<KeyPoint> points) {
        if (!importer_.skeletons.contains(box.className())) {
            Skeleton usual = Skeleton::usualFor(points.size());
            usual.setMirror(classes_.mirror);
            importer_.skeletons[box.className()] = classes_.skeletons.value(id, usual);
        }
        while (points.size() > importer_.skeletons[box.className()].names.size() && !points.back().isPresent()) {
            points.removeLast();
        }
        return KeyPointShape(box.geometry.bounds(), points);
    }

    LabelImporter& importer_;
    YoloClasses classes_;
    int highestClass_ = -1;
    int usedBlankClass_ = -1;
};

QStringList yoloFilesAt(LabelImporter& importer, const QString& root) {
    const QString own = yoloLabelFolderOf(importer.folder());
    const QString all = QDir(root).exists("labels") ? root + "/labels" : root;
    const bool hasOwn = own.startsWith(QDir::cleanPath(root) + '/') && QFileInfo::exists(own);
    QStringList files = importer.filesInAndBelow(hasOwn ? own : all, {"*.txt"});
    const QStringList lists{"classes", "train", "val", "test"};
    files.removeIf([&](const QString& path) {
        const QString stem = QFileInfo(path).completeBaseName();
        return lists.contains(stem, Qt::CaseInsensitive) && !importer.images.has(stem);
    });
    if (files.isEmpty()) {
        failOn(importer.source(), ErrorKind::BadInput, tr("it holds no text files with labels"));
    }
    return files;
}

} // namespace

void readYolo(LabelImporter& importer) {
    const QFileInfo source(importer.source());
    const QString root = source.isDir() ? source.absoluteFilePath() : source.absolutePath();
    const bool isList = source.isFile() && QDir::match({"*.y*ml", "*.names", "classes.txt"}, source.fileName());
    YoloReader reader(importer, isList ? readYoloClasses(importer.source(), importer.remarks)
                                       : findYoloClasses(root, importer.remarks));
    for (const QString& path :
         source.isDir() || isList ? yoloFilesAt(importer, root) : QStringList{importer.source()}) {
        importer.attempt(path, [&] { reader.readFile(path); });
    }
    reader.finish();
}

} // namespace glyphscope
