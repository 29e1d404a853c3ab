#pragma once

#include "core/vision/pipeline/settings.h"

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

    qint64 roughBytes = 0; ///< For progress, where `bytes` is not known.
    QString address{};     ///< For a file that is not on Hugging Face.

    /// `address`; or its place on Hugging Face, or on the mirror that HF_ENDPOINT names.
    QUrl url() const;
    qint64 expectedBytes() const { return bytes > 0 ? bytes : roughBytes; }
};

/// The models that help to find a document's structure. They give no results of their own, so they have no Task.
enum class StructureRole { Layout, Table };
/// As the catalogue's "task" spells it.
const char* nameOf(StructureRole role);

struct CatalogueModel {
    QString name;
    QString description;
    QString licence;
    std::vector<CatalogueFile> files;
    Task task = Task::Text; ///< Unless it has a `structureRole`.
    std::optional<StructureRole> structureRole{};
    bool isTried = false;      ///< A structure model has been run from these very files.
    bool findsByWords = false; ///< The first such model is the default for that.

    qint64 bytes() const;
};

/// The models that can be downloaded; the first of each task is its default. GLYPHSCOPE_CATALOGUE names a file to use
/// instead of the built-in list.
std::vector<CatalogueModel> readCatalogue();

} // namespace glyphscope
