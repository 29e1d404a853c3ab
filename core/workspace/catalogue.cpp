#include "core/workspace/catalogue.h"

#include "core/workspace/qt_strings.h"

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

CatalogueFile fileOf(const QJsonValue& file, const QString& catalogue) {
    return {file["repository"].toString(),  file["revision"].toString(),
            file["name"].toString(),        plainPath(file["target"], catalogue),
            file["bytes"].toInteger(),      file["sha256"].toString().toLatin1().toLower(),
            file["roughBytes"].toInteger(), file["url"].toString()};
}

} // namespace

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
    for (const QJsonValue entry : document["models"].toArray()) {
        const Task task = entry["task"] == "detect"     ? Task::Detection
                          : entry["task"] == "classify" ? Task::Classification
                                                        : Task::Text;
        const QByteArray description = entry["description"].toString().toUtf8();
        models.push_back(
            {plainPath(entry["name"], path), tr(description.constData()), entry["licence"].toString(), {}, task});
        for (const QJsonValue stated : entry["files"].toArray()) {
            // A name stands for files that several models share.
            for (const QJsonValue file :
                 stated.isString() ? document["shared"][stated.toString()].toArray() : QJsonArray{stated}) {
                models.back().files.push_back(fileOf(file, path));
            }
        }
    }
    if (models.empty()) {
        failOn(path, ErrorKind::BadInput, tr("it lists no models"));
    }
    return models;
}

} // namespace glyphscope
