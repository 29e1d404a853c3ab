#pragma once

#include "core/documents/document_part.h"
#include "core/qt/safe_file.h"

#include <QStringList>

namespace glyphscope {

/// Puts a picture beside the output, and returns the address by which that links to it.
using PictureSink = std::function<QString(const DocumentPicture&)>;

/// Writes a document in one format. Its parts come whole and in order, and its headings have their levels.
class DocumentFormatter {
public:
    struct Target {
        ByteSink sink{};
        QString title{};
        /// With none, a format that would link to its pictures holds them itself.
        PictureSink keepPicture{};
    };

    DocumentFormatter() = default;
    DocumentFormatter(const DocumentFormatter&) = delete;
    DocumentFormatter& operator=(const DocumentFormatter&) = delete;
    virtual ~DocumentFormatter() = default;

    virtual void write(const DocumentPart& part) = 0;
    /// Returns what the format has left out, in sentences.
    virtual QStringList finish() = 0;
};

using MakeFormatter = std::unique_ptr<DocumentFormatter> (*)(const DocumentFormatter::Target&);

std::unique_ptr<DocumentFormatter> makeMarkdownFormatter(const DocumentFormatter::Target& target);
std::unique_ptr<DocumentFormatter> makeHtmlFormatter(const DocumentFormatter::Target& target);
std::unique_ptr<DocumentFormatter> makeDocxFormatter(const DocumentFormatter::Target& target);
std::unique_ptr<DocumentFormatter> makeXlsxFormatter(const DocumentFormatter::Target& target);

/// The parts of one page, joined and with their levels.
QByteArray formatPage(const std::vector<DocumentPart>& parts, MakeFormatter make);

} // namespace glyphscope
