#pragma once

class QMenu;

namespace glyphscope::gui {

class DocumentSettings;

/// Makes it the menu that chooses the models for blocks and tables, and whether a PDF's own text is taken.
void fillStructureMenu(QMenu& menu, DocumentSettings& settings);

} // namespace glyphscope::gui
