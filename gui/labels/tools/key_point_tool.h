#pragma once

#include "core/labels/shapes/skeleton.h"
#include "gui/labels/tools/draw_tool.h"

#include <QCoreApplication>

namespace glyphscope::gui {

/// Places the points of a skeleton one by one. They go to a selected box, or fill the gaps of a selected object with
/// key points; and otherwise they get a box of their own.
class KeyPointTool final : public CrossTool {
    Q_DECLARE_TR_FUNCTIONS(KeyPointTool)

public:
    using CrossTool::CrossTool;

    void press(const Pointer& pointer) override;
    void release(const Pointer& /*pointer*/) override {}
    bool finish() override;
    void keepFinished() override { finish(); }
    bool cancel() override;
    bool takeBackStep() override;
    void offerNext() override;
    void paint(const ShapePainter& painter) const override;

private:
    struct Draft {
        Annotation target{}; ///< It has no id if the object is new.
        Skeleton skeleton{};
        QList<KeyPoint> points{};
        qsizetype due = 0;

        void passPresent();
    };

    /// The one in progress, or else one that would start now.
    Draft draft() const;
    void add(const KeyPoint& point);

    std::vector<Draft> steps_;
};

} // namespace glyphscope::gui
