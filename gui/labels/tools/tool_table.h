#pragma once

#include "gui/labels/tools/tool.h"

#include <memory>
#include <span>

namespace glyphscope::gui {

struct ToolInfo {
    const char* name;  ///< Of its command and its icon.
    const char* title; ///< This and the hint are in English.
    const char* keys;  ///< With spaces between.
    const char* hint;
    std::unique_ptr<Tool> (*make)(Labeller& labeller);
    bool makesObjects = false; ///< And never lines of text.
    bool usesOutliner = false;
};

/// In the order of the menu. The first selects.
std::span<const ToolInfo> allTools();

} // namespace glyphscope::gui
