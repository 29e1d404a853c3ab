#pragma once

#include "core/vision/pipeline/pipeline.h"
#include "gui/jobs/worker.h"
#include "gui/labels/tools/draw_tool.h"

#include <QCoreApplication>

namespace glyphscope::gui {

/// Has the Outliner answer clicks and a box. It shows their outline, and what a click at the pointer would make of it.
/// One question is out at a time, so the answers never lag behind by more than one.
class OutlineTool final : public CrossTool {
    Q_DECLARE_TR_FUNCTIONS(OutlineTool)

public:
    explicit OutlineTool(Labeller& labeller);

    void hover(const Pointer& pointer) override;
    void leave() override;
    void press(const Pointer& pointer) override;
    void drag(const Pointer& pointer) override;
    void release(const Pointer& pointer) override;
    void doubleClick(const Pointer& /*pointer*/) override { finish(); }
    /// If the answer is not there yet, it is kept when it comes, and the next object can be clicked meanwhile.
    bool finish() override;
    void keepFinished() override;
    bool hasFinished() const override { return !steps_.empty() && chosenIn(answer_) != nullptr; }
    int awaitedCount() const override { return static_cast<int>(awaited_.size()); }
    bool cancel() override;
    bool takeBackStep() override;
    void offerNext() override;
    void paint(const ShapePainter& painter) const override;

private:
    struct Answer {
        Prompt prompt{};
        std::vector<Region> regions{};
    };

    /// An object that was finished before its answer came.
    struct Awaited {
        Prompt prompt;
        std::size_t choice;
        QString className;
    };

    Prompt prompt() const { return steps_.empty() ? Prompt{.wantsChoices = true} : steps_.back(); }
    bool isAnswered() const { return !steps_.empty() && answer_.prompt == steps_.back(); }
    /// The prompt as it would be if the button were released now; none if that would change nothing.
    std::optional<Prompt> promptWithPointer() const;
    const Region* chosenIn(const Answer& answer) const;
    void ask();
    void askForAwaited();
    void keep(const Region& outline, const QString& className);
    /// Forgets the object that is being clicked.
    void startAnother();
    static void paintPrompt(const ShapePainter& painter, const Prompt& shown);

    std::vector<Prompt> steps_; ///< After each click.
    Answer answer_;
    Answer preview_;
    std::size_t choice_ = 0;
    std::optional<QPointF> pressedAt_;
    bool isDraggingBox_ = false;
    bool isOnImage_ = false;
    bool isShiftHeld_ = false;
    QList<Awaited> awaited_; ///< Oldest first.
    QObject connections_;
    Ticket question_;
};

} // namespace glyphscope::gui
