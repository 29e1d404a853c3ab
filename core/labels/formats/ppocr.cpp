// PPOCRLabel's files, and the lists that PaddleOCR trains on.

#include "core/input/image_loader.h"
#include "core/input/image_view.h"
#include "core/labels/formats/conventions.h"
#include "core/labels/formats/forms/form_links.h"
#include "core/labels/formats/label_exporter.h"
#include "core/labels/groups.h"
#include "core/labels/outlines.h"
#include "core/qt/qt_strings.h"

#include <QDir>
#include <QJsonArray>

#include <set>

namespace glyphscope {
namespace {

constexpr auto kNoKeyClass = "None";

bool isPpocrCache(const QString& path) {
    return path.endsWith(".cach", Qt::CaseInsensitive);
}

Annotation readPpocrBox(const QJsonValue& box) {
    Annotation shape = shapeWith(pointsIn(box["points"]));
    if (box["transcription"].isUndefined()) {
        fail(ErrorKind::BadInput, "it has no transcription");
    }
    setWrittenText(shape, textField(box, "transcription"));
    QStringList known{"points", "transcription"};
    // PPOCRLabel has the first key, and PaddleOCR's training the second.
    if (const QString keyClass = box["key_cls"].toString(box["label"].toString());
        !keyClass.isEmpty() && keyClass != kNoKeyClass) {
        shape.keyClass = keyClass;
        known += QStringList{"key_cls", "label"};
    }
    if (box["linking"].isArray() && !box["id"].isUndefined()) {
        known += QStringList{"id", "linking"};
    }
    keepOtherKeys(shape.extra, "ppocr", box.toObject(), known);
    return shape;
}

void readPpocrBoxes(LabelImporter& importer, const Item& item, const QString& text, LabelState state) {
    LabelImporter::ImportedImage& imported = importer.importedImageFor(item);
    imported.labels.state = state;
    imported.isIncomplete = true; // Until the last box is in, so that an error can name the line.
    const QJsonDocument json = LabelImporter::parseJson(text.toUtf8());
    if (!json.isArray()) {
        fail(ErrorKind::BadInput, "the image's name is not followed by a list");
    }
    QStringList faults;
    LinkReader links;
    for (const QJsonArray boxes = json.array(); const QJsonValue box : boxes) {
        try {
            imported.add(readPpocrBox(box));
            if (box["linking"].isArray() && !box["id"].isUndefined()) {
                links.add(imported.labels.shapes, box["id"], box["linking"]);
            }
        } catch (const Error& error) {
            faults << describe(error);
        }
        if (box["transcription"] == "TEMPORARY") {
            importer.remarks.note(tr("Boxes whose text is PPOCRLabel's placeholder, TEMPORARY"), item.shortName());
        }
    }
    if (!faults.isEmpty()) {
        fail(ErrorKind::BadInput, faults.front().toStdString(), "; boxes left out: ", faults.size());
    }
    links.finish(imported.labels.shapes);
    imported.isIncomplete = false;
}

QSet<QString> ppocrKeysOfOtherFolders(const LabelImporter& importer, const QString& path) {
    QStringList keys = LabelImporter::previewLinesOf(path);
    for (QString& key : keys) {
        key = key.section('\t', 0, 0).trimmed();
    }
    return importer.images.namesInOtherFolders(keys);
}

/// The images that a fileState.txt lists, by their path and page.
using ConfirmedImages = QMap<std::pair<QString, int>, Item>;

ConfirmedImages readPpocrStates(LabelImporter& importer, const QString& path) {
    ConfirmedImages confirmed;
    const QSet<QString> elsewhere = ppocrKeysOfOtherFolders(importer, path);
    importer.forEachLine(path, [&](const QString& line) {
        if (const QString name = line.section('\t', 0, 0).trimmed(); !elsewhere.contains(name)) {
            if (!importer.images.has(name)) {
                importer.remarks.note(tr("Lines of fileState.txt that name no image here"), name.left(200));
                return;
            }
            const Item& item = importer.images.named(name);
            confirmed.insert({item.path, item.page}, item);
        }
    });
    return confirmed;
}

/// Returns how many lines named an image here.
int readPpocrFile(LabelImporter& importer, const QString& path, const std::function<LabelState(const Item&)>& stateOf) {
    const QSet<QString> elsewhere = ppocrKeysOfOtherFolders(importer, path);
    int lines = 0;
    importer.forEachLine(path, [&](const QString& line) {
        const qsizetype tab = line.indexOf('\t');
        if (tab < 0) {
            fail(ErrorKind::BadInput, "there is no tab after the image's name");
        }
        const QString name = line.left(tab).trimmed();
        if (elsewhere.contains(name)) {
            importer.noteOtherFolder(name);
            return;
        }
        const Item& item = importer.images.named(importer.images.has(line.left(tab)) ? line.left(tab) : name);
        ++lines;
        if (!isPpocrCache(path) || !importer.hasImported(item)) {
            readPpocrBoxes(importer, item, line.mid(tab + 1),
                           isPpocrCache(path) ? LabelState::Predicted : stateOf(item));
        }
    });
    return lines;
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

QString ppocrBoxes(LabelExporter& exporter, const LabelExporter::Sample& sample) {
    QJsonArray boxes;
    const Annotations areas = exporter.areasOf(sample);
    const LinkWriter links(areas);
    const bool isForm = isLabelledForm(areas);
    for (const Annotation& shape : areas) {
        const QPolygonF points = shape.points().size() == 3 ? polygonOf(quadOf(shape)) : shape.points();
        if (points != shape.points()) {
            exporter.note(sample, tr("Triangles that became boxes"));
        }
        QJsonObject own{{"transcription", exporter.textFor(sample, shape)},
                        {"points", glyphscope::toJson(QPolygonF(exporter.inWholePixels(sample, points)))},
                        {"difficult", shape.extra["difficult"].toVariant().toBool()}};
        if (shape.extra.contains("group_id")) {
            own["group_id"] = shape.extra["group_id"];
        }
        if (isForm) {
            own["key_cls"] = shape.keyClass.isEmpty() ? kNoKeyClass : shape.keyClass;
            own["label"] = shape.keyClass.isEmpty() ? kOtherKeyClass : shape.keyClass;
            own["id"] = links.numberOf(shape);
            own["linking"] = links.pairsOf(shape);
        }
        boxes << withKeptKeys({}, shape.extra, "ppocr", own);
    }
    return safeFromPpocrLabel(QJsonDocument(boxes).toJson(QJsonDocument::Compact));
}

/// Crops and their texts, for training a recogniser.
class RecognitionSet {
public:
    explicit RecognitionSet(LabelExporter& exporter)
        : exporter_(exporter), known_(exporter.options.dictionary.begin(), exporter.options.dictionary.end()) {}

    /// Returns its lines of rec_gt.txt.
    QString add(const LabelExporter::Sample& sample) {
        QString lines;
        for (qsizetype index = 0; index < sample.labels.shapes.size(); ++index) {
            const Annotation& shape = sample.labels.shapes[index];
            if (writtenTextOf(shape) == kUnreadableText || shape.text.trimmed().isEmpty() ||
                !shape.geometry.hasInside() || !canCrop(sample.labels.size, quadOf(shape))) {
                exporter_.note(sample, tr("Shapes without a crop, being unreadable, empty or too small"));
                continue;
            }
            const QString text = exporter_.onOneLine(sample, shape.text, false);
            const QString path = "crop_img/" + sample.stem + QStringLiteral("_crop_%1.jpg").arg(index);
            check(sample, text);
            exporter_.addFile(
                path, [page = page_, item = sample.item, box = quadOf(shape)] { return page->crop(item, box); });
            lines += path + '\t' + text + '\n';
        }
        return lines;
    }

    /// Without the space, which PaddleOCR adds by itself.
    QByteArray dictionary() const {
        QStringList entries = exporter_.options.dictionary;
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
            if (item != wanted) {
                item = wanted;
                image = loadImage(item);
            }
            const QImage line = cropOf(image, box);
            return encodeImage(
                2 * line.height() >= 3 * line.width() ? line.transformed(QTransform().rotate(-90)) : line, "jpg");
        }
    };

    void check(const LabelExporter::Sample& sample, const QString& text) {
        const std::u32string characters = text.toStdU32String();
        bool hasUnknown = false;
        for (const char32_t character : characters) {
            if (character != ' ') {
                used_.insert(character);
                hasUnknown = hasUnknown || (!known_.isEmpty() && !known_.contains(QString::fromUcs4(&character, 1)));
            }
        }
        if (const int longest = exporter_.options.longestText; std::ssize(characters) > longest) {
            exporter_.note(sample,
                           tr("Lines that PaddleOCR drops unless max_text_length is raised above %1").arg(longest));
        }
        if (hasUnknown) {
            exporter_.note(sample, tr("Lines with characters that the dictionary lacks, which PaddleOCR drops"));
        }
    }

    LabelExporter& exporter_;
    QSet<QString> known_;
    std::set<char32_t> used_;
    std::shared_ptr<OpenPage> page_ = std::make_shared<OpenPage>();
};

} // namespace

void readPpocr(LabelImporter& importer) {
    QStringList files = importer.files({"Label.txt", "Cache.cach"});
    const QString stateFile = LabelImporter::filesIn(QFileInfo(files.front()).path(), {"fileState.txt"}).value(0);
    const ConfirmedImages confirmed = stateFile.isEmpty() ? ConfirmedImages() : readPpocrStates(importer, stateFile);
    const auto stateOf = [&](const Item& item) {
        return stateFile.isEmpty() || confirmed.contains({item.path, item.page}) ? LabelState::Confirmed
                                                                                 : LabelState::Edited;
    };
    std::ranges::stable_partition(files, [](const QString& path) { return !isPpocrCache(path); });
    bool hasLabelLines = false;
    for (const QString& path : std::as_const(files)) {
        const int lines = readPpocrFile(importer, path, stateOf);
        hasLabelLines = hasLabelLines || (lines > 0 && !isPpocrCache(path));
    }
    // A confirmed image without a line is empty, unless its line may be damaged, or all lines may be lost.
    const bool isWhole = QFileInfo(importer.source()).isDir() && importer.remarks.problemCount() == 0 && hasLabelLines;
    for (const Item& item : confirmed) {
        if (importer.hasImported(item)) {
            continue;
        }
        if (isWhole) {
            importer.attempt(stateFile, [&] { importer.importedImageFor(item); });
        } else {
            importer.remarks.note(tr("Images left out that fileState.txt confirms and that have no line"),
                                  item.shortName());
        }
    }
}

void writePpocr(LabelExporter& exporter) {
    const QString folder = QFileInfo(exporter.target()).fileName() + '/';
    RecognitionSet recognition(exporter);
    QHash<QString, QString> detectionLines;
    QHash<QString, QString> recognitionLines;
    QString labels;
    QString unconfirmed;
    QString states;
    QString texts;
    for (const LabelExporter::Sample& sample : exporter.samples()) {
        if (sample.fileName.contains('\t') || sample.fileName.contains('\n')) {
            exporter.leaveOut(sample, tr("Images left out for a tab or a line break in their name"));
            continue;
        }
        exporter.addImage(sample);
        if (const QString boxes = ppocrBoxes(exporter, sample); boxes != "[]") {
            detectionLines[sample.stem] = sample.fileName + '\t' + boxes + '\n';
            labels += folder + detectionLines[sample.stem];
            unconfirmed += sample.labels.state == LabelState::Confirmed ? "" : folder + detectionLines[sample.stem];
        }
        if (sample.labels.state == LabelState::Confirmed) {
            states += folder + sample.fileName + "\t1\n";
        }
        texts += recognitionLines[sample.stem] = recognition.add(sample);
    }
    exporter.addFile("Label.txt", labels.toUtf8());
    exporter.addFile("fileState.txt", states.toUtf8());
    if (!unconfirmed.isEmpty()) { // PPOCRLabel drops these from Label.txt at its first save.
        exporter.addFile("Cache.cach", unconfirmed.toUtf8());
    }
    exporter.addFile("rec_gt.txt", texts.toUtf8());
    exporter.addFile("dict.txt", recognition.dictionary());
    exporter.addSplitLists("det_", [&](const LabelExporter::Sample& sample) { return detectionLines[sample.stem]; });
    exporter.addSplitLists("rec_", [&](const LabelExporter::Sample& sample) { return recognitionLines[sample.stem]; });
}

} // namespace glyphscope
