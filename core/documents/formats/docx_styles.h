#pragma once

#include "core/documents/formats/markup.h"

namespace glyphscope {

// The parts of a Word file that say how its text looks.

inline constexpr auto kWordSpace = R"(xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main")";

/// Heading1 to Heading6, Caption, ListParagraph, FootnoteText, Header, Footer and TableGrid.
QString docxStyles();

/// Word counts a list's items itself, so each run of numbers that follow one another gets a definition.
class DocxNumbering {
public:
    /// The id of the definition for the next item.
    int idFor(const DocumentPart& item);
    QString xml() const;

private:
    struct Run {
        ListNumber last;
        int id = 0;
    };

    std::array<Run, PageBlock::kDeepestLevel> runs_; ///< By level.
    QString definitions_;
    int count_ = 0;
};

} // namespace glyphscope
