#pragma once

#include "core/input/pdf/pdf_objects.h"
#include "core/vision/pipeline/region.h"

#include <QHash>

#include <span>

class QTransform;

namespace glyphscope {

/// Text in a PDF that can be found and selected, and draws nothing. Its fonts are of Type 3 with one empty glyph, so
/// any script works with no font file. Each takes 255 letters, in the order in which they come.
class InvisibleText {
public:
    explicit InvisibleText(QPDF& document);

    /// A form XObject in the page's own coordinates. `toPage` maps the lines' pixels to those.
    QPDFObjectHandle formFor(std::span<const Region> lines, const QTransform& toPage, const QPDFObjectHandle& pageBox);
    /// Once, after the last form.
    void writeFonts();

private:
    /// The operators that show `text`, left to right, so that it fills `box`.
    std::string show(const std::u32string& text, const Quad& box, const QTransform& toPage);
    QPDFObjectHandle fontFor(std::u32string_view letters, const QPDFObjectHandle& glyph);

    QPDF& document_;
    QPDFObjectHandle fonts_;
    std::u32string letters_;
    QHash<char32_t, std::size_t> places_;
};

} // namespace glyphscope
