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
        failOn(catalogue, ErrorKind::BadInput, "'" + value.toString() + "' is not a plain name");
    }
    return value.toString();
}

} // namespace

QUrl CatalogueFile::url() const {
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
        total += file.bytes;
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
        failOn(path, ErrorKind::BadInput, problem.errorString() + " at byte " + QString::number(problem.offset));
    }

    std::vector<CatalogueModel> models;
    for (const QJsonValue entry : document["models"].toArray()) {
        models.push_back(
            {plainPath(entry["name"], path), entry["description"].toString(), entry["licence"].toString(), {}});
        for (const QJsonValue file : entry["files"].toArray()) {
            models.back().files.push_back({file["repository"].toString(), file["revision"].toString(),
                                           file["name"].toString(), plainPath(file["target"], path),
                                           file["bytes"].toVariant().toLongLong(),
                                           file["sha256"].toString().toLatin1().toLower()});
        }
    }
    if (models.empty()) {
        failOn(path, ErrorKind::BadInput, "it lists no models");
    }
    return models;
}

} // namespace glyphscope
