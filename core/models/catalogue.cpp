#include "core/models/catalogue.h"

#include "core/qt/qt_strings.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

namespace glyphscope {
namespace {

/// Names become paths in the user's data folder, and must stay inside it.
QString plainPath(const QJsonValue& value, const QString& catalogue) {
    static const QRegularExpression kPlain(R"(\A\w[\w.-]*(/\w[\w.-]*)*\z)");
    if (!kPlain.match(value.toString()).hasMatch()) {
        failOn(catalogue, ErrorKind::BadInput, tr("'%1' is not a plain name").arg(value.toString()));
    }
    return value.toString();
}

qint64 byteCountIn(const QJsonValue& value, const QString& catalogue) {
    constexpr qint64 kMost = qint64{1} << 40;
    const qint64 count = value.isUndefined() || value.isNull() ? 0 : value.toInteger(-1);
    if (count < 0 || count > kMost) {
        failOn(catalogue, ErrorKind::BadInput, tr("'%1' is not a number of bytes").arg(value.toVariant().toString()));
    }
    return count;
}

CatalogueFile fileOf(const QJsonValue& file, const QString& catalogue) {
    static const QRegularExpression kHash(R"(\A([0-9a-f]{64})?\z)");
    const QString hash = file["sha256"].toVariant().toString().toLower();
    if (!hash.contains(kHash)) {
        failOn(catalogue, ErrorKind::BadInput, tr("'%1' is not a SHA-256").arg(hash));
    }
    return {file["repository"].toString(),
            file["revision"].toString(),
            file["name"].toString(),
            plainPath(file["target"], catalogue),
            byteCountIn(file["bytes"], catalogue),
            hash.toLatin1(),
            byteCountIn(file["roughBytes"], catalogue),
            file["url"].toString()};
}

Task taskIn(const QJsonValue& value, const QString& catalogue) {
    const QString name = value.isUndefined() ? "ocr" : value.toVariant().toString();
    const std::optional<Task> task = taskNamed(name.toStdString());
    if (!task) {
        const std::string names =
            join(listedTaskNames(), ", ", nameOf(StructureRole::Layout), ", ", nameOf(StructureRole::Table));
        failOn(catalogue, ErrorKind::BadInput,
               tr("the task '%1' is none of %2").arg(name, QString::fromStdString(names)));
    }
    return *task;
}

std::optional<StructureRole> roleNamed(const QString& name) {
    for (const StructureRole role : {StructureRole::Layout, StructureRole::Table}) {
        if (name == nameOf(role)) {
            return role;
        }
    }
    return std::nullopt;
}

std::vector<CatalogueFile> filesIn(const QJsonArray& listed, const QJsonValue& shared, const QString& catalogue) {
    std::vector<CatalogueFile> all;
    for (const QJsonValue stated : listed) {
        // A name stands for files that several models share.
        const QJsonArray files = stated.isString() ? shared[stated.toString()].toArray() : QJsonArray{stated};
        if (files.isEmpty()) {
            failOn(catalogue, ErrorKind::BadInput, tr("'shared' has no files named '%1'").arg(stated.toString()));
        }
        for (const QJsonValue file : files) {
            all.push_back(fileOf(file, catalogue));
        }
    }
    return all;
}

CatalogueModel modelOf(const QJsonValue& entry, const QJsonValue& shared, const QString& catalogue) {
    CatalogueModel model;
    model.name = plainPath(entry["name"], catalogue);
    model.description = tr(entry["description"].toString().toUtf8().constData());
    model.licence = entry["licence"].toString();
    model.structureRole = roleNamed(entry["task"].toString());
    if (!model.structureRole) {
        model.task = taskIn(entry["task"], catalogue);
    }
    model.isTried = entry["tried"].toBool();
    model.findsByWords = entry["byWords"].toBool();
    model.files = filesIn(entry["files"].toArray(), shared, catalogue);
    if (model.files.empty()) {
        failOn(catalogue, ErrorKind::BadInput, tr("'%1' has no files").arg(model.name));
    }
    return model;
}

} // namespace

const char* nameOf(StructureRole role) {
    return role == StructureRole::Layout ? "layout" : "table";
}

QUrl CatalogueFile::url() const {
    if (!address.isEmpty()) {
        return address;
    }
    QString hub = qEnvironmentVariable("HF_ENDPOINT").trimmed();
    while (hub.endsWith('/')) {
        hub.chop(1);
    }
    return {QStringLiteral("%1/%2/resolve/%3/%4")
                .arg(hub.isEmpty() ? "https://huggingface.co" : hub, repository, revision, name)};
}

qint64 CatalogueModel::bytes() const {
    qint64 total = 0;
    for (const CatalogueFile& file : files) {
        total += file.expectedBytes();
    }
    return total;
}

std::vector<CatalogueModel> readCatalogue() {
    const QString path = qEnvironmentVariable("GLYPHSCOPE_CATALOGUE", ":/models/catalogue.json");
    QFile source(path);
    if (!source.open(QIODevice::ReadOnly)) {
        failOn(path, ErrorKind::BadInput, source.errorString());
    }
    QJsonParseError problem{};
    const QJsonDocument document = QJsonDocument::fromJson(source.readAll(), &problem);
    if (document.isNull()) {
        failOn(path, ErrorKind::BadInput, tr("%1 at byte %2").arg(problem.errorString()).arg(problem.offset));
    }

    std::vector<CatalogueModel> models;
    for (const QJsonArray entries = document["models"].toArray(); const QJsonValue entry : entries) {
        models.push_back(modelOf(entry, document["shared"], path));
    }
    if (models.empty()) {
        failOn(path, ErrorKind::BadInput, tr("it lists no models"));
    }
    return models;
}

} // namespace glyphscope
