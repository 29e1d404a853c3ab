#include "core/export/output_formats.h"

#include "core/base/error.h"
#include "core/export/document_writer.h"
#include "core/export/hocr.h"
#include "core/export/result_image.h"
#include "core/export/searchable_pdf.h"
#include "core/export/text_writers.h"

namespace glyphscope {

namespace {

constexpr auto kPlainSuffixes = "txt text log tsv";

constexpr std::array kOutputFormats{
    OutputFormat{.name = "text",
                 .title = translatable("Text, line by line"),
                 .suffixes = kPlainSuffixes,
                 .makeWriter = makeLinesWriter,
                 .isBareText = true},
    OutputFormat{.name = "paragraphs",
                 .title = translatable("Text in paragraphs"),
                 .suffixes = kPlainSuffixes,
                 .makeWriter = makeParagraphsWriter,
                 .needsText = true},
    OutputFormat{.name = "layout",
                 .title = translatable("Text with its layout"),
                 .suffixes = kPlainSuffixes,
                 .makeWriter = makeLayoutWriter,
                 .needsText = true},
    OutputFormat{.name = "docx",
                 .title = translatable("Word document"),
                 .suffixes = "docx",
                 .makeWriter = makeDocumentWriterWith<makeDocxFormatter>,
                 .needsText = true,
                 .isBinary = true,
                 .isDocument = true},
    OutputFormat{.name = "xlsx",
                 .title = translatable("Excel workbook of the tables"),
                 .suffixes = "xlsx",
                 .makeWriter = makeDocumentWriterWith<makeXlsxFormatter>,
                 .needsText = true,
                 .isBinary = true,
                 .isDocument = true},
    OutputFormat{.name = "markdown",
                 .title = "Markdown",
                 .suffixes = "md markdown",
                 .makeWriter = makeDocumentWriterWith<makeMarkdownFormatter>,
                 .needsText = true,
                 .isDocument = true},
    OutputFormat{.name = "html",
                 .title = translatable("Web page"),
                 .suffixes = "html htm",
                 .makeWriter = makeDocumentWriterWith<makeHtmlFormatter>,
                 .needsText = true,
                 .isDocument = true},
    OutputFormat{.name = "pdf",
                 .title = translatable("Searchable PDF"),
                 .suffixes = "pdf",
                 .makeWriter = makePdfWriter,
                 .needsText = true,
                 .isBinary = true,
                 .embedsImages = true,
                 .canTurnPages = true,
                 .isOwnFile = SearchablePdf::wrote},
    OutputFormat{.name = "hocr",
                 .title = "hOCR",
                 .suffixes = "hocr html htm xhtml xml",
                 .makeWriter = makeHocrWriter,
                 .needsText = true},
    OutputFormat{.name = "csv",
                 .title = translatable("Table for a spreadsheet"),
                 .suffixes = "csv",
                 .makeWriter = makeCsvWriter},
    OutputFormat{.name = "jsonl",
                 .title = translatable("JSON Lines with boxes and scores"),
                 .suffixes = "jsonl json ndjson",
                 .makeWriter = makeJsonLinesWriter,
                 .isJournal = true},
    OutputFormat{.name = "png",
                 .title = translatable("Image with its boxes"),
                 .suffixes = "png",
                 .makeWriter = makePictureWriter,
                 .isBinary = true,
                 .pageSuffix = "_boxes.png",
                 .isOwnFile = isDrawnResult},
};

} // namespace

std::vector<const OutputFormat*> outputFormatsFor(Task task) {
    std::vector<const OutputFormat*> formats;
    for (const OutputFormat& format : kOutputFormats) {
        if (!format.needsText || readsText(task)) {
            formats.push_back(&format);
        }
    }
    return formats;
}

QStringList formatNamesFor(Task task) {
    QStringList names;
    std::ranges::transform(outputFormatsFor(task), std::back_inserter(names), &OutputFormat::name);
    return names;
}

const OutputFormat& outputFormatNamed(const QString& name) {
    const auto* found =
        std::ranges::find_if(kOutputFormats, [&](const OutputFormat& format) { return name == format.name; });
    if (found == kOutputFormats.end()) {
        fail(ErrorKind::Unsupported, "there is no format '", name.toStdString(), "'");
    }
    return *found;
}

} // namespace glyphscope
