#pragma once

#include <QString>
#include <QUrl>

#include <vector>

namespace glyphscope {

struct CatalogueFile {
    QString repository;
    QString revision;
    QString name;
    QString target;      ///< Its path within the model's folder.
    qint64 bytes = 0;    ///< 0 if not known.
    QByteArray sha256{}; ///< In hexadecimal; empty if not known.

    /// Its address on Hugging Face, or on the mirror that HF_ENDPOINT names.
    QUrl url() const;
};

struct CatalogueModel {
    QString name;
    QString description;
    QString licence;
    std::vector<CatalogueFile> files;

    qint64 bytes() const;
};

/// The models that can be downloaded; the first is the default. GLYPHSCOPE_CATALOGUE names a file to use instead of
/// the built-in list.
std::vector<CatalogueModel> readCatalogue();

} // namespace glyphscope
