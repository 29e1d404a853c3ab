// PPOCRLabel's files, and the lists that PaddleOCR trains on.

#include "core/workspace/image_loader.h"
#include "core/workspace/interchange/conventions.h"
#include "core/workspace/interchange/shipment.h"
#include "core/workspace/labels/outlines.h"
#include "core/workspace/qt_strings.h"
#include "core/workspace/result_image.h"

#include <QDir>
#include <QJsonArray>

#include <set>

namespace glyphscope {
namespace {

bool isPpocrCache(const QString& path) {
    return path.endsWith(".cach", Qt::CaseInsensitive);
}

void readPpocrBoxes(Intake& intake, const Item& item, const QString& text, LabelState state) {
    const QJsonDocument json = Intake::parseJson(text.toUtf8());
    if (!json.isArray()) {
        fail(ErrorKind::BadInput, "the image's name is not followed by a list");
    }
    Intake::Arrival& arrival = intake.arrivalFor(item);
    arrival.sheet.state = state;
    QStringList faults;
    for (const QJsonArray boxes = json.array(); const QJsonValue box : boxes) {
        try {
            Annotation shape = shapeWith(pointsFromJson(box["points"]));
            setWrittenText(shape, box["transcription"].toVariant().toString());
            keepOtherKeys(shape.extra, "ppocr", box.toObject(), {"points", "transcription"});
            arrival.add(shape);
        } catch (const Error& error) {
            faults << describe(error);
        }
    }
    if (!faults.isEmpty()) {

        fail(ErrorKind::BadInput, faults.front().toStdString(), "; boxes left out: ", faults.size());
    }
}

/// PPOCRLabel turns true, false and null into Python's words even inside strings, unless a letter is escaped.
QString safeFromPpocrLabel(const QString& json) {
    QString safe;
    bool isInString = false;
    bool isEscaped = false;
    for (const QChar character : json) {
        isInString = isInString != (character == '"' && !isEscaped);
        isEscaped = character == '\\' && !isEscaped;
        safe += character;
        if (isInString && (safe.endsWith("true") || safe.endsWith("false") || safe.endsWith("null"))) {
            safe.replace(safe.size() - 1, 1, "\\u00" + QString::number(character.unicode(), 16));
        }
    }
    return safe;
}

QString ppocrBoxes(Shipment& shipment, const Shipment::Sample& sample) {
    QJsonArray boxes;
    for (const Annotation& shape : shipment.areasOf(sample)) {
        const QPolygonF points = shape.points.size() == 3 ? polygonOf(quadOf(shape)) : shape.points;
        if (points != shape.points) {
            shipment.note(sample, tr("Triangles that became boxes"));
        }
        QJsonObject own{{"transcription", shipment.textFor(sample, shape)},
                        {"points", toJson(QPolygonF(shipment.inWholePixels(sample, points)))},
                        {"difficult", shape.extra["difficult"].toVariant().toBool()}};
        if (shape.extra.contains("group_id")) {
            own["group_id"] = shape.extra["group_id"];
        }
        boxes << withKeptKeys({}, shape.extra, "ppocr", own);
    }
    return safeFromPpocrLabel(QJsonDocument(boxes).toJson(QJsonDocument::Compact));
}

/// Crops and their texts, for training a recogniser.
class RecognitionSet {
public:
    explicit RecognitionSet(Shipment& shipment)
        : shipment_(shipment), known_(shipment.options.dictionary.begin(), shipment.options.dictionary.end()) {}

    /// Returns its lines of rec_gt.txt.
    QString add(const Shipment::Sample& sample) {
        QString lines;
        for (qsizetype index = 0; index < sample.sheet.shapes.size(); ++index) {
            const Annotation& shape = sample.sheet.shapes[index];
            if (writtenTextOf(shape) == kUnreadableText || shape.text.trimmed().isEmpty() || !hasInside(shape) ||
                !canCrop(sample.sheet.size, quadOf(shape))) {
                shipment_.note(sample, tr("Shapes without a crop, being unreadable, empty or too small"));
                continue;
            }
            const QString text = shipment_.onOneLine(sample, shape.text, false);
            const QString path = "crop_img/" + sample.stem + QStringLiteral("_crop_%1.jpg").arg(index);
            check(sample, text);
            shipment_.addFile(
                path, [page = page_, item = sample.item, box = quadOf(shape)] { return page->crop(item, box); });
            lines += path + '\t' + text + '\n';
        }
        return lines;
    }

    /// Without the space, which PaddleOCR adds by itself.
    QByteArray dictionary() const {
        QStringList entries = shipment_.options.dictionary;
        for (const char32_t character : known_.isEmpty() ? used_ : std::set<char32_t>()) {
            entries << QString::fromUcs4(&character, 1);
        }
        return entries.isEmpty() ? QByteArray() : entries.join('\n').toUtf8() + '\n';
    }

private:
    /// The image that the latest crop came from.
    struct OpenPage {
        Item item;
        QImage image;

        QByteArray crop(const Item& wanted, const Quad& box) {
            if (std::exchange(item, wanted) != wanted) {
                image = loadImage(item);
            }
            const QImage line = cropOf(image, box);
            return encodeImage(
                2 * line.height() >= 3 * line.width() ? line.transformed(QTransform().rotate(-90)) : line, "jpg");
        }
    };

    void check(const Shipment::Sample& sample, const QString& text) {
        const std::u32string characters = text.toStdU32String();
        bool hasUnknown = false;
        for (const char32_t character : characters) {
            if (character != ' ') {
                used_.insert(character);
                hasUnknown = hasUnknown || (!known_.isEmpty() && !known_.contains(QString::fromUcs4(&character, 1)));
            }
        }
        if (const int longest = shipment_.options.longestText; std::ssize(characters) > longest) {
            shipment_.note(sample,
                           tr("Lines that PaddleOCR drops unless max_text_length is raised above %1").arg(longest));
        }
        if (hasUnknown) {
            shipment_.note(sample, tr("Lines with characters that the dictionary lacks, which PaddleOCR drops"));
        }
    }

    Shipment& shipment_;
    QSet<QString> known_;
    std::set<char32_t> used_;
    std::shared_ptr<OpenPage> page_ = std::make_shared<OpenPage>();
};

} // namespace

void readPpocr(Intake& intake) {
    QStringList files = intake.files({"Label.txt", "Cache.cach"});
    const QStringList stateFiles = Intake::filesIn(QFileInfo(files.front()).path(), {"fileState.txt"});
    QList<Item> confirmed;
    QSet<QString> confirmedPaths;
    for (const QString& path : stateFiles) {
        intake.forEachLine(path, [&](const QString& line) {
            if (const QString name = line.section('\t', 0, 0); intake.hasImage(name)) {
                confirmed << intake.imageNamed(name);
                confirmedPaths << confirmed.back().withPage(confirmed.back().path);
            }
        });
    }
    const auto stateOf = [&](const Item& item) {
        return stateFiles.isEmpty() || confirmedPaths.contains(item.withPage(item.path)) ? LabelState::Confirmed
                                                                                         : LabelState::Edited;
    };
    std::ranges::stable_partition(files, [](const QString& path) { return !isPpocrCache(path); });
    for (const QString& path : std::as_const(files)) {
        intake.forEachLine(path, [&](const QString& line) {
            const qsizetype tab = line.indexOf('\t');
            if (tab < 0) {
                fail(ErrorKind::BadInput, "there is no tab after the image's name");
            }
            if (const Item& item = intake.imageNamed(line.left(tab)); !isPpocrCache(path) || !intake.hasArrived(item)) {
                readPpocrBoxes(intake, item, line.mid(tab + 1),
                               isPpocrCache(path) ? LabelState::Predicted : stateOf(item));
            }
        });
    }
    // A confirmed image without a line is empty, unless its line may be among the damaged ones.
    const bool isWhole = QFileInfo(intake.source()).isDir() && intake.remarks.problemCount() == 0;
    for (const Item& item : isWhole ? confirmed : QList<Item>()) {
        if (!intake.hasArrived(item)) {
            intake.attempt(stateFiles.front(), [&] { intake.arrivalFor(item); });
        }
    }
}

void writePpocr(Shipment& shipment) {
    const QString folder = QFileInfo(shipment.target()).fileName() + '/';
    RecognitionSet recognition(shipment);
    QHash<QString, QString> detectionLines;
    QHash<QString, QString> recognitionLines;
    QString labels;
    QString states;
    QString texts;
    for (const Shipment::Sample& sample : shipment.samples()) {
        if (sample.fileName.contains('\t') || sample.fileName.contains('\n')) {
            shipment.note(sample, tr("Images left out for a tab or a line break in their name"));
            continue;
        }
        shipment.addImage(sample);
        if (const QString boxes = ppocrBoxes(shipment, sample); boxes != "[]") {
            labels += folder + (detectionLines[sample.stem] = sample.fileName + '\t' + boxes + '\n');
        }
        if (sample.sheet.state == LabelState::Confirmed) {
            states += folder + sample.fileName + "\t1\n";
        }
        texts += recognitionLines[sample.stem] = recognition.add(sample);
    }
    shipment.addFile("Label.txt", labels.toUtf8());
    shipment.addFile("fileState.txt", states.toUtf8());
    shipment.addFile("rec_gt.txt", texts.toUtf8());
    shipment.addFile("dict.txt", recognition.dictionary());
    shipment.addSplitLists("det_", [&](const Shipment::Sample& sample) { return detectionLines[sample.stem]; });
    shipment.addSplitLists("rec_", [&](const Shipment::Sample& sample) { return recognitionLines[sample.stem]; });
}

} // namespace glyphscope
