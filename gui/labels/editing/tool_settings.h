#pragma once

#include "core/labels/shapes/mask_forms.h"

#include <QSettings>

namespace glyphscope::gui {

/// What a person has chosen for the tools. The first two are remembered.
struct ToolSettings {
    static constexpr int kLargestBrush = 200;

    OutlineForm outlineForm = static_cast<OutlineForm>(std::clamp(QSettings().value("outlines/form").toInt(), 0, 3));
    /// Its width on the screen.
    int brushSize = std::clamp(QSettings().value("outlines/brush", 24).toInt(), 1, kLargestBrush);
    bool clicksExclude = false;
    bool showsLinks = true;

    void save() const {
        QSettings stored;
        stored.setValue("outlines/form", static_cast<int>(outlineForm));
        stored.setValue("outlines/brush", brushSize);
    }
};

} // namespace glyphscope::gui
