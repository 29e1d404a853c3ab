#pragma once

#include "core/documents/document_part.h"

#include <map>

namespace glyphscope {

/// Gives headings their levels, by their numbers and by their sizes among all of a document's.
class HeadingLevels {
public:
    /// First for each of the document's parts.
    void note(const DocumentPart& part);
    /// Each heading then has a level from 1 to PageBlock::kDeepestLevel.
    std::vector<DocumentPart> applyTo(std::vector<DocumentPart> parts) const;

private:
    int levelOf(const DocumentPart& heading) const;

    /// Sizes in steps of a hundredth, largest first, and for each how many headings have which depth of number.
    std::map<int, std::map<int, int>, std::greater<>> counts_;
};

} // namespace glyphscope
