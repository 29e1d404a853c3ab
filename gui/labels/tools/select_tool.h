#pragma once

#include "gui/labels/tools/tool.h"

#include <QCoreApplication>

namespace glyphscope::gui {

/// Picks, moves and reshapes. Nothing is changed until the button is released.
class SelectTool final : public Tool {
    Q_DECLARE_TR_FUNCTIONS(SelectTool)

public:
    using Tool::Tool;

    Qt::CursorShape cursorAt(const Pointer& pointer) const override;
    void press(const Pointer& pointer) override;
    void drag(const Pointer& pointer) override;
    void release(const Pointer& pointer) override;
    /// Moves the active handle, or else the selected shapes; or with Ctrl their lower right corners.
    bool pressArrow(const ArrowPress& arrow) override;
    bool cancel() override;
    /// Removes a polygon's active corner.
    bool removePart() override;
    void activateNextHandle() override;
    void toggleHidden() override;
    Annotations dragged() const override { return dragged_; }
    void paint(const ShapePainter& painter) const override;

private:
    enum class State { Idle, Move, Reshape, Band };

    /// Null unless a band is being drawn.
    QRectF band() const { return state_ == State::Band ? QRectF(start_, now_).normalized() : QRectF(); }
    /// Among those of the one selected shape; -1 if none.
    qsizetype activeHandle() const;
    qsizetype handleAt(const Pointer& pointer) const;

    State state_ = State::Idle;
    bool hasMoved_ = false;
    QPointF start_;
    QPointF now_;
    qint64 pressedId_ = 0;
    Annotations originals_;
    Annotations dragged_;
    qint64 handleOwner_ = 0;
    qsizetype handle_ = -1;
};

} // namespace glyphscope::gui
