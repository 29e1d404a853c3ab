#pragma once

#include "core/labels/annotation.h"

#include <optional>

namespace glyphscope::gui {

class Labeller;
struct ShapePainter;

struct Pointer {
    QPointF at;
    double reach = 0; ///< How near counts as on something.
    Qt::KeyboardModifiers keys{};
    double zoom = 1;
};

struct ArrowPress {
    QPointF distance;
    double zoom = 1;
    Qt::KeyboardModifiers keys{};
    bool repeats = false;
};

/// What the pointer and the keys do on the image: a small state machine, in the image's pixels, that changes the labels
/// through the Labeller. The functions that return a bool tell whether they had anything to do.
class Tool {
public:
    explicit Tool(Labeller& labeller) : labeller_(labeller) {}
    Tool(const Tool&) = delete;
    Tool& operator=(const Tool&) = delete;
    virtual ~Tool() = default;

    /// One that draws has a cross for a pointer, which the arrow keys move, and Space presses.
    virtual std::optional<QPointF> cross() const { return std::nullopt; }
    bool draws() const { return cross().has_value(); }
    virtual Qt::CursorShape cursorAt(const Pointer& /*pointer*/) const { return Qt::CrossCursor; }

    virtual void hover(const Pointer& /*pointer*/) {}
    virtual void leave() {}
    virtual void press(const Pointer& pointer) = 0;
    virtual void drag(const Pointer& pointer) { hover(pointer); }
    virtual void release(const Pointer& pointer) = 0;
    virtual void doubleClick(const Pointer& pointer) { press(pointer); }
    virtual bool pressArrow(const ArrowPress& arrow) = 0;

    /// Enter.
    virtual bool finish() { return false; }
    /// Another edit, image or tool is coming. It keeps what looks finished on the screen.
    virtual void keepFinished() {}
    virtual bool hasFinished() const { return false; }
    /// The objects that a person has finished, and that still wait for a model.
    virtual int awaitedCount() const { return 0; }
    /// Esc, or another image.
    virtual bool cancel() = 0;
    /// Undo, within what is not finished.
    virtual bool takeBackStep() { return false; }
    /// Delete, for less than a whole shape.
    virtual bool removePart() { return takeBackStep(); }
    virtual void activateNextHandle() {}
    /// Another outline for the same clicks, or the key point after the one that is due.
    virtual void offerNext() {}
    /// Of the active key point.
    virtual void toggleHidden() {}

    /// The shapes as they would be if the button were released now. They are drawn in place of the stored ones.
    virtual Annotations dragged() const { return {}; }
    /// On top of the shapes.
    virtual void paint(const ShapePainter& painter) const = 0;

protected:
    Labeller& labeller() const { return labeller_; }

private:
    Labeller& labeller_;
};

} // namespace glyphscope::gui
