#pragma once

#include "gui/panel.h"

namespace glyphscope::gui {

class Workbench;

/// The open items, each with its thumbnail and state.
class ImagePanel : public Panel {
    Q_OBJECT

public:
    explicit ImagePanel(Workbench& workbench);
};

} // namespace glyphscope::gui
