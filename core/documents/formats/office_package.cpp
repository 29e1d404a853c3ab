#include "core/documents/formats/office_package.h"

#include "core/qt/qt_strings.h"

#include <QFileInfo>

#include <zip.h>

namespace glyphscope {

namespace {

QString relationXml(const QString& id, const QString& type, const QString& target) {
    return QStringLiteral(R"(<Relationship Id="%1" Type="%2/%3" Target="%4"/>)")
        .arg(id, OfficePackage::kRelationSpace, type, target);
}

QByteArray relationsXml(const QString& relations) {
    return (OfficePackage::kXmlStart +
            QStringLiteral(R"(<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">)") +
            relations + "</Relationships>")
        .toUtf8();
}

QString contentTypeXml(const QString& part, const QString& type) {
    return QStringLiteral(
               R"(<Override PartName="/%1" ContentType="application/vnd.openxmlformats-officedocument.%2+xml"/>)")
        .arg(part, type);
}

void zipFiles(const QString& path, const std::map<QString, QString>& files) {
    constexpr zip_uint16_t kFirstOfJanuary1980 = 0x21; // So that the same pages give the same bytes.
    std::unique_ptr<zip_t, void (*)(zip_t*)> archive(zip_open(toPath(path).c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr),
                                                     zip_discard);
    const auto check = [&](bool isDone) {
        if (!isDone) {
            failOn(path, ErrorKind::Storage,
                   archive ? QString(zip_strerror(archive.get())) : tr("it cannot be created"));
        }
    };
    check(archive != nullptr);
    for (const auto& [name, file] : files) {
        zip_source_t* source = zip_source_file(archive.get(), toPath(file).c_str(), 0, 0);
        const zip_int64_t index =
            source != nullptr ? zip_file_add(archive.get(), name.toUtf8(), source, ZIP_FL_ENC_UTF_8) : -1;
        zip_source_free(index < 0 ? source : nullptr);
        check(index >= 0);
        zip_set_file_compression(archive.get(), index, name.contains("/media/") ? ZIP_CM_STORE : ZIP_CM_DEFLATE, 6);
        zip_file_set_dostime(archive.get(), index, 0, kFirstOfJanuary1980, 0);
    }
    check(zip_close(archive.get()) == 0);
    static_cast<void>(archive.release()); // Closing has freed it.
}

} // namespace

OfficePackage::OfficePackage(QString mainPart, const QString& type)
    : mainPart_(std::move(mainPart)), types_(contentTypeXml(mainPart_, type)) {
    if (!folder_.isValid()) {
        failOn(QDir::tempPath(), ErrorKind::Storage, folder_.errorString());
    }
    append(mainPart_, kXmlStart);
}

void OfficePackage::append(const QString& name, const QByteArray& bytes) {
    QFile file(files_.try_emplace(name, folder_.filePath(QString::number(files_.size()))).first->second);
    if (!file.open(QIODevice::Append)) {
        failOn(file.fileName(), ErrorKind::Storage, file.errorString());
    }
    writeThrough(file, bytes);
}

QString OfficePackage::addPart(const QString& name, const QString& type, const QString& relation,
                               const QByteArray& contents) {
    const QString path = QFileInfo(mainPart_).path() + '/' + name;
    append(path, type.isEmpty() ? contents : kXmlStart + contents);
    QString id = "part" + QString::number(files_.size());
    types_ += type.isEmpty() ? QString() : contentTypeXml(path, type);
    relations_ += relationXml(id, relation, name);
    return id;
}

void OfficePackage::writeTo(const ByteSink& sink) {
    constexpr qint64 kChunkBytes = 1 << 20;
    const QFileInfo main(mainPart_);
    append("_rels/.rels", relationsXml(relationXml("main", "officeDocument", mainPart_)));
    append(main.path() + "/_rels/" + main.fileName() + ".rels", relationsXml(relations_));
    append(
        "[Content_Types].xml",
        kXmlStart +
            QByteArray(
                R"(<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">)"
                R"(<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>)"
                R"(<Default Extension="png" ContentType="image/png"/><Default Extension="jpg" ContentType="image/jpeg"/>)") +
            types_.toUtf8() + "</Types>");
    QFile whole(folder_.filePath("whole"));
    zipFiles(whole.fileName(), files_);
    for (whole.open(QIODevice::ReadOnly); !whole.atEnd() && whole.error() == QFile::NoError;) {
        sink(whole.read(kChunkBytes));
    }
    if (whole.error() != QFile::NoError) {
        failOn(whole.fileName(), ErrorKind::Storage, whole.errorString());
    }
}

} // namespace glyphscope
