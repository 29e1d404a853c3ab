#include "core/labels/formats/formats.h"

#include "core/input/item.h"
#include "core/qt/qt_strings.h"

#include <QDir>
#include <QRegularExpression>
#include <QSet>

namespace glyphscope {
namespace {

using enum LabelFormat::Layout;

constexpr std::array kFormats{
    LabelFormat{"ppocr", translatable("PPOCRLabel and PaddleOCR"), Flat, readPpocr, writePpocr, "", false, true},
    LabelFormat{"labelme", "labelme", Flat, readLabelme, writeLabelme, "", false, true},
    LabelFormat{"xanylabeling", "X-AnyLabeling", Flat, readLabelme, writeAnyLabeling, "", false, true},
    LabelFormat{"yolo", "YOLO", Nested, readYolo, writeYolo},
    LabelFormat{"coco", "COCO", File, readCoco, writeCoco, "json"},
    LabelFormat{"voc", "Pascal VOC", Nested, readVoc, writeVoc},
    LabelFormat{"icdar", "ICDAR 2015", Flat, readIcdar, writeIcdar},
    LabelFormat{"jsonl", "Glyphscope JSON Lines", File, readJsonLines, writeJsonLines, "jsonl", false, true},
    LabelFormat{"funsd", translatable("FUNSD, for forms"), Nested, readFunsd, writeFunsd, "", false, true},
    LabelFormat{"masks", translatable("PNG masks"), Nested, readPngMasks, writePngMasks},
    LabelFormat{"pubtabnet", translatable("PubTabNet, for tables"), Nested, readPubtabnet, writePubtabnet, "", true},
    LabelFormat{"coco-layout", translatable("COCO, for the blocks of pages"), Nested, nullptr, writeCocoLayout, "",
                true},
};

/// How to know a format by one file.
struct Sign {
    const char* format;
    QStringList places;
    const char* name; ///< Its group, if it has one, is the stem of an image.
    const char* start;
};

bool startsLike(const QString& path, const char* pattern) {
    constexpr int kEnough = 1 << 16;
    QFile file(path);
    return QFileInfo(path).isFile() && file.open(QIODevice::ReadOnly) &&
           QRegularExpression(pattern).match(QString::fromUtf8(file.read(kEnough))).hasMatch();
}

} // namespace

std::span<const LabelFormat> labelFormats() {
    return {kFormats.begin(), std::ranges::find_if(kFormats, &LabelFormat::holdsBlocks)};
}

std::span<const LabelFormat> allLabelFormats() {
    return kFormats;
}

const LabelFormat& labelFormatNamed(const QString& name) {
    const auto* found = std::ranges::find(kFormats, name, [](const LabelFormat& each) { return QString(each.name); });
    if (found == kFormats.end()) {
        failOn(name, ErrorKind::Unsupported, tr("there is no such format"));
    }
    return *found;
}

QString yoloLabelFolderOf(const QString& folder) {
    QString path = QDir(folder).absolutePath() + '/';
    const qsizetype place = path.lastIndexOf("/images/");
    return place < 0 ? QString() : QDir::cleanPath(path.replace(place + 1, 6, "labels"));
}

std::optional<LabelSource> findLabelsFor(const QString& folder) {
    constexpr int kMostOpened = 20;
    const std::array<Sign, 8> signs{{
        {"ppocr", {"."}, R"(label\.txt|cache\.cach)", R"(\t\[)"},
        {"labelme", {"."}, R"((.*)\.json)", R"("shapes")"},
        {"funsd", {".", "annotations", "../annotations"}, R"((.*)\.json)", R"(^\W*"form"\s*:)"},
        {"voc", {".", "Annotations", "../Annotations"}, R"((.*)\.xml)", "<annotation"},
        {"icdar", {".", "gt", "../gt"}, R"(gt_(.*)\.txt)", R"((\d+, ?-?){8})"},
        {"yolo", {".", "labels", yoloLabelFolderOf(folder)}, R"((.*)\.txt)", R"(^\s*\d+(\s+[\d.e-]+){4})"},
        {"coco", {".", ".."}, R"(.*(?:annotations|instances|coco).*\.json)", R"re("(images|categories)")re"},
        {"jsonl", {"."}, R"(.*\.jsonl)", R"("regions")"},
    }};
    QSet<QString> stems;
    for (const QString& name : imageNamesIn(folder)) {
        stems << name.left(name.lastIndexOf('.')).toCaseFolded();
    }
    std::map<QString, QStringList> listings;
    for (const Sign& sign : signs) {
        const QRegularExpression pattern(QRegularExpression::anchoredPattern(sign.name));
        for (const QString& place : sign.places) {
            const QDir there(QDir::cleanPath(QDir(folder).absoluteFilePath(place)));
            const auto [listing, isNew] = listings.try_emplace(there.path());
            if (isNew) {
                listing->second = there.entryList(QDir::AllEntries | QDir::System, QDir::Unsorted);
            }
            int opened = 0;
            for (const QString& name : std::as_const(listing->second)) {
                const QRegularExpressionMatch match = pattern.match(name.toCaseFolded());
                const bool fits =
                    match.hasMatch() && (pattern.captureCount() == 0 || stems.contains(match.captured(1)));
                if (fits && ++opened <= kMostOpened && startsLike(there.filePath(name), sign.start)) {
                    const LabelFormat& format = labelFormatNamed(sign.format);
                    return LabelSource{&format, format.layout == File ? there.filePath(name) : there.path()};
                }
            }
        }
    }
    return std::nullopt;
}

} // namespace glyphscope
