#pragma once

#include "cli/arguments.h"
#include "core/export/output_formats.h"
#include "core/structure/document_reader.h"

namespace glyphscope::cli {

/// The flags that say how a page's text and blocks are found.
class DocumentOptions {
public:
    static QList<QCommandLineOption> optionsFor(Task task);
    /// Checks the flags, and touches no file.
    DocumentOptions(const Arguments& arguments, const OutputFormat& format);

    /// Loads the models, with a warning for each that cannot be had. It is null if pages are just read.
    PageReader readerOn(const std::shared_ptr<Backend>& backend);
    /// What stands for these flags in a run's key, once the models are loaded. It is empty if pages are just read.
    QByteArray key() const;

private:
    bool findsBlocks_;
    bool usesPdfText_;
    bool isOneTable_;
    StructureChoice choice_;
};

} // namespace glyphscope::cli
