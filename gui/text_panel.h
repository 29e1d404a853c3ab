#pragma once

#include "gui/panel.h"

namespace glyphscope::gui {

class Workbench;

/// The lines of the image in view, or why there are none.
class TextPanel : public Panel {
    Q_OBJECT

public:
    explicit TextPanel(Workbench& workbench);

private:
    void refresh(Workbench& workbench);

    QLabel* placeholder_;
};

} // namespace glyphscope::gui
