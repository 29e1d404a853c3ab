#include "core/labels/upgrades/version_one.h"

#include "core/labels/annotation.h"
#include "core/labels/database.h"
#include "core/qt/input_file.h"
#include "core/qt/qt_strings.h"
#include "core/qt/safe_file.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <set>

namespace glyphscope {
namespace {

void keepVersionOneCopy(const QString& path) {
    QString copy = path + ".v1";
    for (int number = 2; QFileInfo::exists(copy); ++number) {
        copy = path + ".v1-" + QString::number(number);
    }
    const std::unique_ptr<QFile> file = within(path.toStdString(), [&] { return openInput(path); });
    replaceFile(copy, [&](const ByteSink& sink) {
        while (!file->atEnd() && file->error() == QFile::NoError) {
            sink(file->read(1 << 20));
        }
        if (file->error() != QFile::NoError) {
            failOn(path, ErrorKind::Storage, file->errorString());
        }
    });
}

/// Version 1 kept a form's links among the keys that it did not edit. They stay there unless all have both ends.
void takeKeptLinks(Annotations& shapes, const char* format, const char* key) {
    const auto numberOf = [format](const Annotation& shape) {
        return format == QLatin1String("ppocr") ? shape.extra[format]["id"] : shape.extra[Annotation::kGroupKey];
    };
    QHash<qint64, qsizetype> places;
    std::set<std::pair<qint64, qint64>> pairs;
    for (qsizetype place = 0; place < shapes.size(); ++place) {
        if (const qint64 number = numberOf(shapes[place]).toInteger(-1); number >= 0) {
            places[number] = places.contains(number) ? -1 : place;
        }
        for (const QJsonArray kept = shapes.at(place).extra[format][key].toArray(); const QJsonValue pair : kept) {
            pairs.emplace(pair[0].toInteger(-1), pair[1].toInteger(-1));
        }
    }
    const auto isLoose = [&](const auto& pair) {
        return std::min(places.value(pair.first, -1), places.value(pair.second, -1)) < 0;
    };
    if (pairs.empty() || std::ranges::any_of(pairs, isLoose)) {
        return;
    }
    for (const auto& [from, to] : pairs) {
        shapes[places[from]].links << shapes[places[to]].id;
    }
    for (Annotation& shape : shapes) {
        shape.extra.insert(Annotation::kEntityKey, numberOf(shape));
        shape.forgetKept(format, key);
    }
}

/// A sheet that cannot be read stays as it is, and is reported when its image is opened.
QByteArray withFormTakenUp(const QByteArray& sheet) {
    try {
        ImageLabels labels = labelsFromJson(QJsonDocument::fromJson(sheet).object());
        takeKeptLinks(labels.shapes, "ppocr", "linking");
        takeKeptLinks(labels.shapes, "labelme", "kie_linking");
        for (Annotation& shape : labels.shapes) {
            const QJsonValue kept = shape.extra.value("ppocr");
            const QString keyClass = kept["key_cls"].toString(kept["label"].toString());
            shape.keyClass = keyClass == "None" ? QString() : keyClass;
        }
        return QJsonDocument(toJson(labels)).toJson(QJsonDocument::Compact);
    } catch (const Error&) {
        return sheet;
    }
}

} // namespace

void upgradeFromVersionOne(Database& database, const QString& path) {
    keepVersionOneCopy(path);
    database.transact([&] {
        std::vector<Database::Row> forms;
        database.run(
            R"(SELECT image, CAST(sheet AS BLOB) FROM labels WHERE sheet LIKE '%"ppocr"%' OR sheet LIKE '%"kie_linking":[[%')",
            {}, [&](const Database::Row& row) { forms.push_back(row); });
        for (const Database::Row& row : forms) {
            database.run("UPDATE labels SET sheet = CAST(? AS TEXT) WHERE image = ?",
                         {withFormTakenUp(row[1].toByteArray()), row[0]});
        }
        database.run("PRAGMA user_version = 2");
    });
}

} // namespace glyphscope
