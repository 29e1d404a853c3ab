#pragma once

#include "core/export/output_formats.h"

#include <QHash>

namespace glyphscope {

/// Writes a file for each input. `paths` has the output of each of the items' paths. A file replaces an older one once
/// its last page has come.
std::unique_ptr<ResultWriter> makeWriterPerInput(const OutputFormat& format, const OutputRequest& request,
                                                 QHash<QString, QString> paths);

} // namespace glyphscope
