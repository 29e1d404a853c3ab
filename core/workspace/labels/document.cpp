#include "core/workspace/labels/document.h"

namespace glyphscope {
namespace {

Annotations middleOf(const Annotations& shapes, qsizetype first, qsizetype last) {
    return shapes.mid(first, shapes.size() - first - last);
}

} // namespace

bool Document::apply(const QString& name, Sheet next) {
    if (next == sheet_) {
        return false;
    }
    const Annotations old = sheet_.shapes;
    const Annotations now = next.shapes;
    const qsizetype first = std::mismatch(old.begin(), old.end(), now.begin(), now.end()).first - old.begin();
    const qsizetype last =
        std::mismatch(old.rbegin(), old.rend() - first, now.rbegin(), now.rend() - first).first - old.rbegin();
    next.shapes = middleOf(now, first, last);
    undone_ = {{name, first, last, std::move(next)}};
    return redo();
}

bool Document::amend(Sheet next) {
    const QString name = undoName();
    const bool hasUndone = undo();
    return apply(name, std::move(next)) || hasUndone;
}

bool Document::swap(std::vector<Step>& from, std::vector<Step>& to) {
    if (from.empty()) {
        return false;
    }
    Step& step = to.emplace_back(std::move(from.back()));
    from.pop_back();
    std::swap(sheet_, step.other);
    const Annotations whole = step.other.shapes;
    sheet_.shapes = whole.first(step.sharedFirst) + sheet_.shapes + whole.last(step.sharedLast);
    step.other.shapes = middleOf(whole, step.sharedFirst, step.sharedLast);
    return true;
}

} // namespace glyphscope
