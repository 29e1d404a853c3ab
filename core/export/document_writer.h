#pragma once

#include "core/documents/formatter.h"
#include "core/export/result_writer.h"

namespace glyphscope {

/// Writes all pages as one document. A page with no layout gets that of the rules. The pages wait in a temporary file
/// until the end, since a heading's level depends on all the others.
std::unique_ptr<ResultWriter> makeDocumentWriter(const OutputRequest& request, MakeFormatter makeFormatter);

template <MakeFormatter make>
std::unique_ptr<ResultWriter> makeDocumentWriterWith(const OutputRequest& request) {
    return makeDocumentWriter(request, make);
}

} // namespace glyphscope
