#pragma once

#include "core/export/result_writer.h"

#include <span>

namespace glyphscope {

/// A kind of file that results can be written as. The command line and the window know formats only by this.
struct OutputFormat {
    const char* name;  ///< As `--format` spells it.
    const char* title; ///< For the window, in English.
    /// The usual suffix, and then others that are true of it, with spaces between.
    const char* suffixes;
    std::unique_ptr<ResultWriter> (*makeWriter)(const OutputRequest& request);

    bool needsText = false; ///< It has no place for objects or classes.
    /// It is of no use until it is complete, is never printed on a terminal, and may take long to write.
    bool isBinary = false;
    /// The file that it writes is the run's journal too.
    bool isJournal = false;
    /// For a text reader, it holds nothing that depends on a box or a score.
    bool isBareText = false;
    /// The writer opens each page's image again, and takes a person's corrections where the folder has them.
    bool embedsImages = false;
    /// It is made of the pages' blocks, and takes a person's corrections where the folder has them.
    bool isDocument = false;
    bool canTurnPages = false; ///< See OutputRequest::isUpright.
    /// If a file holds one page only: what follows the image's stem in its name.
    const char* pageSuffix = nullptr;
    /// For a kind of file that could also be an input: whether this one is an earlier result.
    bool (*isOwnFile)(const Item& file) = nullptr;

    QStringList suffixList() const { return QString(suffixes).split(' '); }
    bool isEarlierResult(const Item& file) const { return isOwnFile != nullptr && isOwnFile(file); }
};

/// The default first. The formats live as long as the program.
std::vector<const OutputFormat*> outputFormatsFor(Task task);
QStringList formatNamesFor(Task task);
/// Throws if there is none.
const OutputFormat& outputFormatNamed(const QString& name);

} // namespace glyphscope
