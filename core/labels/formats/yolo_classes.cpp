#include "core/labels/formats/yolo_classes.h"

#include "core/labels/formats/label_importer.h"
#include "core/qt/qt_strings.h"

#include <QDir>
#include <QJsonArray>
#include <QRegularExpression>

#include <yaml-cpp/yaml.h>

namespace glyphscope {
namespace {

QStringList namesInYaml(const YAML::Node& list) {
    constexpr std::size_t kLongestName = 1000; // An alias could repeat a long one very often.
    if (list && list.IsScalar() && list.Scalar().find(':') != std::string::npos) {
        fail(ErrorKind::BadInput, "the names are one text; put a plain space after each colon");
    }
    QStringList names;
    QSet<int> seen;
    for (const auto& entry : list) {
        const int id = list.IsMap() ? entry.first.as<int>() : static_cast<int>(names.size());
        const YAML::Node value = list.IsMap() ? entry.second : YAML::Node(entry);
        const std::string name = value.IsNull() ? "" : value.as<std::string>();
        if (id < 0 || id >= YoloClasses::kMost) {
            fail(ErrorKind::Limit, "class ", id, " is not between 0 and the limit of ", YoloClasses::kMost);
        }
        if (seen.contains(id) || name.size() > kLongestName) {
            fail(ErrorKind::BadInput, "class ", id, " has two names, or one of over ", kLongestName, " bytes");
        }
        seen << id;
        names.resize(std::max<qsizetype>(names.size(), id + 1));
        names[id] = QString::fromStdString(name);
    }
    return names;
}

/// `kpt_names` is Ultralytics' key, and `kpt_skeletons` ours.
void readYoloSkeletons(YoloClasses& classes, const YAML::Node& root, int count) {
    const auto mirror = root["flip_idx"].as<std::vector<int>>(std::vector<int>());
    if (!root["kpt_names"] || !root["kpt_names"].IsMap()) {
        classes.mirror = {mirror.begin(), mirror.end()};
        return;
    }
    for (const auto& entry : root["kpt_names"]) {
        const int id = entry.first.as<int>(-1);
        if (entry.second.size() > static_cast<std::size_t>(count) || classes.skeletons.size() * count > 1'000'000) {
            fail(ErrorKind::BadInput, "kpt_names has more names than kpt_shape has points");
        }
        QJsonArray lines;
        for (const auto& line :
             root["kpt_skeletons"] && root["kpt_skeletons"][id] ? root["kpt_skeletons"][id] : YAML::Node()) {
            lines.append(QJsonArray{line[0].as<int>(), line[1].as<int>()});
        }
        QJsonArray twins;
        std::ranges::copy(mirror, std::back_inserter(twins));
        classes.skeletons[id] =
            Skeleton::fromJson({{"keypoints", QJsonArray::fromStringList(namesInYaml(entry.second))},
                                {"skeleton", lines},
                                {"flip_idx", twins}});
    }
}

void readYoloYaml(YoloClasses& classes, const QString& text) {
    constexpr int kMostKeyPoints = 10'000;
    try {
        const YAML::Node root = YAML::Load(text.toStdString());
        const YAML::Node list = root["names"];
        classes.names = namesInYaml(list);
        if (root["nc"] && !classes.names.isEmpty() && root["nc"].as<int>() != classes.names.size()) {
            fail(ErrorKind::BadInput, "nc is ", root["nc"].as<int>(), ", but there are ", classes.names.size(),
                 " names");
        }
        if (const YAML::Node shape = root["kpt_shape"]) {
            const auto sizes = shape.as<std::vector<int>>();
            if (sizes.size() != 2 || sizes[0] < 1 || sizes[0] > kMostKeyPoints || sizes[1] < 2 || sizes[1] > 3) {
                fail(ErrorKind::BadInput, "kpt_shape is not a number of key points followed by 2 or 3");
            }
            classes.keyPointNumbers = sizes[0] * sizes[1];
            classes.numbersPerKeyPoint = sizes[1];
            readYoloSkeletons(classes, root, sizes[0]);
        }
    } catch (const YAML::Exception& error) {
        fail(ErrorKind::BadInput, "line ", error.mark.line + 1, ": ", error.msg);
    }
}

void readYoloNameLines(YoloClasses& classes, const QByteArray& contents) {
    QByteArrayList lines = LabelImporter::linesOf(contents);
    while (!lines.isEmpty() && lines.back().trimmed().isEmpty()) {
        lines.removeLast();
    }
    for (const QByteArray& line : std::as_const(lines)) {
        const auto id = static_cast<int>(classes.names.size());
        classes.names << within(phrase("line ", id + 1), [&] { return LabelImporter::textOf(line).trimmed(); });
        if (classes.names.back().isEmpty()) {
            classes.blankLines << id;
        }
    }
}

/// A folder knows its classes by name, so two of one name would become one and renumber the rest.
void makeNamesDistinct(QStringList& names, Remarks& remarks) {
    QSet<QString> taken(names.begin(), names.end());
    QSet<QString> earlier;
    for (qsizetype id = 0; id < names.size(); ++id) {
        QString& name = names[id];
        if (name.isEmpty() || earlier.contains(name)) {
            const bool hadName = !name.isEmpty();
            name = hadName ? QStringLiteral("%1 (%2)").arg(name, QString::number(id)) : QString::number(id);
            while (taken.contains(name)) {
                name += '_';
            }
            taken << name;
            remarks.note(hadName ? tr("Classes renamed because an earlier one has their name")
                                 : tr("Classes that have no name in their list, and got their number"),
                         name);
        }
        earlier << name;
    }
}

bool isYamlFile(const QString& path) {
    return path.endsWith("ml", Qt::CaseInsensitive);
}

/// The files in a folder that are meant as lists of classes, by the most usual name that any has.
QStringList yoloListsIn(const QString& folder) {
    static const QRegularExpression kNamesKey(R"((^|[{,])["']?names["']?\s*:)");
    for (const char* pattern : {"data.y*ml", "classes.txt", "*.names", "*.y*ml"}) {
        QStringList files = LabelImporter::filesIn(folder, {pattern});
        files.removeIf([](const QString& path) { // Another program's YAML need not even be readable.
            return isYamlFile(path) && !QFileInfo(path).fileName().startsWith("data.", Qt::CaseInsensitive) &&
                   LabelImporter::previewLinesOf(path).filter(kNamesKey).isEmpty();
        });
        Remarks unsaid;
        files.removeIf([&](const QString& path) {
            const YoloClasses classes = readYoloClasses(path, unsaid);
            return classes.names.isEmpty() && classes.keyPointNumbers == 0;
        });
        if (!files.isEmpty()) {
            return files;
        }
    }
    return {};
}

} // namespace

YoloClasses readYoloClasses(const QString& file, Remarks& remarks) {
    YoloClasses classes{.file = file, .isYaml = isYamlFile(file)};
    within(file.toStdString(), [&] {
        const QByteArray contents = LabelImporter::contentsOf(file);
        if (classes.isYaml) {
            readYoloYaml(classes, LabelImporter::textOf(LabelImporter::linesOf(contents).join('\n')));
        } else {
            readYoloNameLines(classes, contents);
        }
    });
    makeNamesDistinct(classes.names, remarks);
    return classes;
}

YoloClasses findYoloClasses(const QString& folder, Remarks& remarks) {
    QDir place(folder);
    for (int level = 0; level < 3; ++level, place.cdUp()) {
        const QStringList files = yoloListsIn(place.path());
        if (files.isEmpty()) {
            continue;
        }
        YoloClasses classes = readYoloClasses(files.front(), remarks);
        for (const QString& other : files.mid(1)) {
            if (Remarks unsaid; readYoloClasses(other, unsaid).names != classes.names) {
                failOn(other, ErrorKind::BadInput,
                       tr("it names other classes than %1; name the right one as the source").arg(classes.file));
            }
        }
        if (level > 0) {
            remarks.note(tr("Sets whose classes are named in a folder above"), classes.file);
        }
        return classes;
    }
    return {};
}

} // namespace glyphscope
