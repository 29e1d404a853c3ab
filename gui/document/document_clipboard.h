#pragma once

#include <QString>

namespace glyphscope::gui {

class ShownDocument;

/// Copies the selected cells or block, or with `takesPage` or no selection the page, as HTML and as plain text.
/// Returns what it did, for the status bar.
QString copyDocument(const ShownDocument& document, bool takesPage);

} // namespace glyphscope::gui
