#include "core/labels/formats/conventions.h"
#include "core/labels/formats/formats.h"
#include "core/labels/formats/label_exporter.h"
#include "core/labels/formats/label_importer.h"
#include "core/labels/formats/yolo_classes.h"
#include "core/labels/groups.h"
#include "core/qt/input_file.h"
#include "core/qt/mask_images.h"
#include "core/qt/qt_strings.h"

#include <QColor>
#include <QDir>
#include <QFileInfo>
#include <QImageReader>

namespace glyphscope {
namespace {

// For each image, a picture whose pixels are the numbers of classes, and one whose pixels are the numbers of objects.
// In both, 0 is the background.
constexpr auto kBackgroundName = "_background_";
constexpr QRgb kIgnoredValue = 255;

/// The names by value. Empty without a list.
QStringList maskClassesAt(const QDir& root, const QDir& pictures, Remarks& remarks) {
    for (const QDir& place : {pictures, root, QDir(pictures.filePath(".."))}) {
        const QStringList lists = LabelImporter::filesIn(place.path(), {"classes.txt", "class_names.txt"});
        if (!lists.isEmpty()) {
            const QStringList names = readYoloClasses(lists.front(), remarks).names;
            const bool namesBackground = names.value(0).contains("background", Qt::CaseInsensitive);
            return namesBackground ? names : QStringList{kBackgroundName} + names;
        }
    }
    return {};
}

struct MaskPicture {
    QSize size;
    std::map<QRgb, Mask> masks;
    bool hasColours = false; ///< Its values are colours, and not numbers.
};

MaskPicture readMaskPicture(const QString& path) {
    const std::unique_ptr<QFile> file = openInput(path);
    QImageReader reader(file.get(), "png");
    const QImage image = reader.read();
    if (image.isNull()) {
        fail(ErrorKind::BadInput, "it is no PNG picture that can be read (", reader.errorString().toStdString(), ")");
    }
    const bool hasColours = image.depth() > 16 && !image.allGray();
    MaskPicture picture{image.size(), {}, hasColours};
    for (auto& [value, mask] : masksByValue(image, image.depth() == 16 ? 0xffff : 1024)) {
        picture.masks[image.depth() > 16 && !hasColours ? qBlue(value) : value] = std::move(mask);
    }
    return picture;
}

class MaskReader {
public:
    MaskReader(LabelImporter& importer, QStringList names) : importer_(importer), names_(std::move(names)) {
        importer.classes = names_.mid(1);
    }

    /// `objects` is empty if there is no such picture.
    void read(const QString& path, const QString& objects) {
        const Item& item = importer_.images.named(QFileInfo(path).completeBaseName());
        const MaskPicture classes = readMaskPicture(path);
        LabelImporter::ImportedImage& imported = importer_.importedImageFor(item, classes.size);
        importer_.fill(imported, objects.isEmpty() ? path : objects, [&] {
            const MaskPicture numbered = objects.isEmpty() ? MaskPicture{classes.size, {}} : readMaskPicture(objects);
            if (numbered.size != classes.size) {
                fail(ErrorKind::BadInput, "it has another size than the picture of the classes");
            }
            addShapes(imported, classes, numbered);
        });
    }

private:
    /// As in Pascal VOC, beside other values or a list of several classes. Alone it is the white of a plain mask.
    bool isIgnored(QRgb value, const MaskPicture& classes) const {
        return value == kIgnoredValue && names_.size() <= kIgnoredValue &&
               (names_.size() > 2 || classes.masks.size() > 1);
    }

    QString nameOf(QRgb value, const MaskPicture& classes) const {
        if (classes.hasColours) {
            return QColor(value).name();
        }
        if (value == kIgnoredValue && names_.size() <= 2) {
            return names_.value(1, "object");
        }
        if (!names_.isEmpty() && value >= names_.size()) {
            fail(ErrorKind::BadInput, "there is no class ", value);
        }
        return names_.value(value, QString::number(value));
    }

    void addShapes(LabelImporter::ImportedImage& imported, const MaskPicture& classes, const MaskPicture& numbered) {
        constexpr std::size_t kMostUnlisted = 32;
        if ((names_.isEmpty() || classes.hasColours) && classes.masks.size() > kMostUnlisted) {
            imported.doubt = tr("Images left unconfirmed because their mask has many shades, as from smoothing");
        }
        std::map<QRgb, Mask> rest = classes.masks;
        const auto add = [&](QRgb value, const Mask& mask) {
            if (isIgnored(value, classes)) {
                importer_.remarks.note(tr("Masks whose pixels of the value 255 are left out"),
                                       imported.item.shortName());
                return;
            }
            Annotation shape{.geometry = MaskShape(mask)};
            setClassName(shape, nameOf(value, classes));
            imported.add(shape);
        };
        for (const auto& [number, object] : numbered.masks) {
            for (const auto& [value, mask] : classes.masks) {
                if (const Mask part = object.sharedWith(mask); !part.empty()) {
                    add(value, part);
                    rest[value] = rest[value].without(part);
                }
            }
        }
        for (const auto& [value, mask] : rest) {
            if (!mask.empty()) {
                add(value, mask);
            }
        }
    }

    LabelImporter& importer_;
    QStringList names_;
};

/// With a palette that people can look at, while the numbers fit.
QByteArray encodeNumbered(const std::vector<std::pair<QRgb, Mask>>& masks, QSize size, qsizetype highest) {
    QImage image(size, highest < kIgnoredValue ? QImage::Format_Indexed8 : QImage::Format_Grayscale16);
    if (image.isNull() || highest > 0xffff) {
        fail(ErrorKind::Limit, "the image is too large to be written");
    }
    if (image.format() == QImage::Format_Indexed8) {
        QList<QRgb> colours{qRgb(0, 0, 0)};
        for (int value = 1; value < 256; ++value) {
            colours << QColor::fromHsv(value * 137 % 360, 200, 255 - value % 3 * 50).rgb();
        }
        image.setColorTable(colours);
    }
    image.fill(0U);
    for (const auto& [value, mask] : masks) {
        fillMask(image, mask, value);
    }
    return encodeImage(image, "png");
}

void addMaskPictures(LabelExporter& exporter, const LabelExporter::Sample& sample, const QHash<QString, QRgb>& values) {
    const QSize size = sample.labels.size;
    std::vector<std::pair<QRgb, Mask>> byClass;
    std::vector<std::pair<QRgb, Mask>> byObject;
    for (const Annotations& parts : objectsOf(exporter.areasOf(sample, {.masks = true}))) {
        const Mask mask = pixelsOf(parts).croppedTo({0, 0, size.width(), size.height()});
        if (parts.front().isUnreadable || mask.empty()) {
            exporter.note(sample, tr("Shapes left out, being unreadable or without area"));
            continue;
        }
        if (!parts.front().text.isEmpty()) {
            exporter.note(sample, tr("Texts left out"));
        }
        byClass.emplace_back(values[parts.front().className()], mask);
        byObject.emplace_back(byObject.size() + 1, mask);
    }
    // A pixel has one value, so small objects lie on large ones.
    for (auto* masks : {&byClass, &byObject}) {
        std::ranges::stable_sort(*masks, std::greater{}, [](const auto& each) { return each.second.area(); });
    }
    for (auto each = byObject.begin(); each != byObject.end(); ++each) {
        const auto covers = [&](const auto& other) {
            return rectOf(other.second.bounds()).intersects(rectOf(each->second.bounds())) &&
                   !each->second.sharedWith(other.second).empty();
        };
        if (std::any_of(each + 1, byObject.end(), covers)) {
            exporter.note(sample, tr("Objects that lose pixels to a smaller one"));
        }
    }
    exporter.addFile("masks/" + sample.stem + ".png",
                     [byClass, size, count = values.size()] { return encodeNumbered(byClass, size, count); });
    exporter.addFile("instances/" + sample.stem + ".png",
                     [byObject, size] { return encodeNumbered(byObject, size, std::ssize(byObject)); });
}

} // namespace

void readPngMasks(LabelImporter& importer) {
    const QFileInfo source(importer.source());
    const QDir root(source.isDir() ? source.filePath() : source.path());
    QStringList files;
    for (const char* name : {"masks", "SegmentationClass"}) {
        files = files.isEmpty() && source.isDir() ? LabelImporter::filesIn(root.filePath(name), {"*.png"}) : files;
    }
    files = files.isEmpty() ? importer.files({"*.png"}) : files;
    const QDir pictures = QFileInfo(files.front()).dir();
    if (pictures == QDir(importer.folder())) {
        failOn(importer.source(), ErrorKind::BadInput,
               tr("these are the images themselves; name the folder of their masks"));
    }
    const QString objects = pictures.dirName() == "masks"               ? "../instances/"
                            : pictures.dirName() == "SegmentationClass" ? "../SegmentationObject/"
                                                                        : "";
    MaskReader reader(importer, maskClassesAt(root, pictures, importer.remarks));
    for (const QString& path : std::as_const(files)) {
        const QString twin = QDir::cleanPath(pictures.filePath(objects + QFileInfo(path).fileName()));
        importer.attempt(path,
                         [&] { reader.read(path, !objects.isEmpty() && QFileInfo::exists(twin) ? twin : QString()); });
    }
}

void writePngMasks(LabelExporter& exporter) {
    QHash<QString, QRgb> values;
    QByteArray names = kBackgroundName + QByteArray("\n");
    for (const QString& name : exporter.classes()) {
        values.insert(name, values.size() + 1);
        names += name.simplified().toUtf8() + '\n';
        if (name != name.simplified()) {
            exporter.remarks.note(tr("Classes whose names lose tabs, line breaks or spaces"), name);
        }
    }
    for (const LabelExporter::Sample& sample : exporter.samples()) {
        exporter.addImage(sample, "images");
        addMaskPictures(exporter, sample, values);
    }
    exporter.addFile("classes.txt", names);
    exporter.addSplitLists({}, [](const LabelExporter::Sample& sample) { return sample.stem + '\n'; });
}

} // namespace glyphscope
