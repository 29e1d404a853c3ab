#include "core/documents/formatter.h"

#include "core/documents/heading_levels.h"
#include "core/documents/part_joiner.h"

namespace glyphscope {

QByteArray formatPage(const std::vector<DocumentPart>& parts, MakeFormatter make) {
    QByteArray bytes;
    const std::unique_ptr<DocumentFormatter> formatter = make({.sink = [&](const QByteArray& more) { bytes += more; }});
    HeadingLevels levels;
    std::ranges::for_each(parts, [&](const DocumentPart& part) { levels.note(part); });
    PartJoiner joiner([&](const DocumentPart& part) { formatter->write(part); });
    joiner.addPage(levels.applyTo(parts));
    joiner.flush();
    formatter->finish();
    return bytes;
}

} // namespace glyphscope
