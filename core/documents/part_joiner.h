#pragma once

#include "core/documents/document_part.h"

#include <functional>

namespace glyphscope {

/// Joins the paragraphs and tables that a column's or a page's end has parted. What stood between the halves follows
/// the whole.
class PartJoiner {
public:
    explicit PartJoiner(std::function<void(const DocumentPart&)> sink) : sink_(std::move(sink)) {}

    void addPage(std::vector<DocumentPart> parts);
    /// Nothing joins across this, as after a page that is missing. It must follow the last page.
    void flush();

private:
    bool mayWait(const DocumentPart& part) const;
    bool join(const DocumentPart& part);

    std::function<void(const DocumentPart&)> sink_;
    std::vector<DocumentPart> held_; ///< A paragraph or table that may go on, and what has come since.
    int pagesSince_ = 0;             ///< It was last added to.
};

} // namespace glyphscope
