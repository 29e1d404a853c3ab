#pragma once

#include <QLabel>
#include <QStylePainter>

namespace glyphscope::gui {

/// One line of plain text that takes whatever width is left, and ends in an ellipsis where that is too little.
class ElidedLabel final : public QLabel {
public:
    ElidedLabel() {
        setTextFormat(Qt::PlainText);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        const QRect room = contentsRect();
        QStylePainter(this).drawItemText(room, Qt::AlignVCenter, palette(), isEnabled(),
                                         fontMetrics().elidedText(text(), Qt::ElideRight, room.width()),
                                         foregroundRole());
    }
};

} // namespace glyphscope::gui
