#include "cli/document_options.h"

#include "cli/console.h"
#include "core/models/model_store.h"

namespace glyphscope::cli {

QList<QCommandLineOption> DocumentOptions::optionsFor(Task task) {
    if (!readsText(task)) {
        return {};
    }
    return {
        {"layout-model", "For documents: a model that finds blocks. Default: none, which is rules alone.", "model"},
        {"table-model", "For documents: a model that finds a table's cells. Default: none.", "model"},
        {"table", "For documents: the whole image is one table."},
        {"pdf-text", "use a PDF's own text, or ignore it. Default: use for markdown, html, docx and xlsx.", "choice"}};
}

DocumentOptions::DocumentOptions(const Arguments& arguments, const OutputFormat& format)
    : findsBlocks_(format.isDocument),
      usesPdfText_(arguments.has("pdf-text") ? arguments.oneOf("pdf-text", {"use", "ignore"}) == "use"
                                             : format.isDocument),
      isOneTable_(arguments.has("table")) {
    for (const char* flag : {"layout-model", "table-model", "table"}) {
        if (arguments.has(flag) && !format.isDocument && !format.isJournal) {
            throw UsageError{QStringLiteral("--%1 needs --format markdown, html, docx, xlsx or jsonl").arg(flag)};
        }
        findsBlocks_ = findsBlocks_ || arguments.has(flag);
    }
    if (findsBlocks_) {
        choice_ = {arguments.text("layout-model"), arguments.text("table-model")};
    }
}

PageReader DocumentOptions::readerOn(const std::shared_ptr<Backend>& backend) {
    if (!findsBlocks_) {
        return usesPdfText_ ? documentReader(true, std::nullopt) : PageReader();
    }
    QStringList warnings;
    choice_.layoutModel = isOneTable_ ? QString() : choice_.layoutModel;
    StructureOptions structure = loadStructureModels(choice_, ModelStore(), backend, downloadWithProgress(), warnings);
    std::ranges::for_each(warnings, warn);
    choice_ = {structure.layoutModel ? choice_.layoutModel : QString(),
               structure.tableModel ? choice_.tableModel : QString()};
    structure.isOneTable = isOneTable_;
    return documentReader(usesPdfText_, structure);
}

QByteArray DocumentOptions::key() const {
    const QString blocks =
        QStringLiteral(" blocks=%1,%2,%3").arg(choice_.layoutModel, choice_.tableModel, isOneTable_ ? "table" : "page");
    return ((usesPdfText_ ? " pdf-text" : "") + (findsBlocks_ ? blocks : QString())).toUtf8();
}

} // namespace glyphscope::cli
