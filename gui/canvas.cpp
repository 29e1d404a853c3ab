#include "gui/canvas.h"

#include "core/vision/geometry.h"
#include "gui/theme.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace glyphscope::gui {
namespace {

// Boxes lie on the image and not on the theme, so they keep their colours.
constexpr QRgb kBoxColour = 0x2f7cf6;
constexpr QRgb kDoubtfulColour = 0xe08a00;
constexpr QRgb kSelectedColour = 0xe0307a;

QPolygonF outlineOf(const TextLine& line) {
    QPolygonF outline;
    for (const Point& corner : line.box) {
        outline.append({corner.x, corner.y});
    }
    return outline;
}

} // namespace

Canvas::Canvas(const LineListModel& lines, QItemSelectionModel& selection) : lines_(lines), selection_(selection) {
    setAccessibleName(tr("Image"));
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMinimumSize(240, 200);
    glide_.setDuration(130);
    glide_.setEasingCurve(QEasingCurve::OutCubic);
    connect(&glide_, &QVariantAnimation::valueChanged, this, [this](const QVariant& zoom) {
        if (glide_.state() != QAbstractAnimation::Running) {
            return; // Setting its ends reports a value too.
        }
        viewport_.zoomTo(zoom.toDouble(), glideAnchor_);
        viewMoved();
    });
    connect(&lines, &QAbstractItemModel::modelReset, this, qOverload<>(&QWidget::update));
    connect(&selection, &QItemSelectionModel::selectionChanged, this, qOverload<>(&QWidget::update));
    connect(&selection, &QItemSelectionModel::currentChanged, this, [this](const QModelIndex& line) {
        // Not for a click on the canvas: the box would jump away from under the pointer.
        if (line.isValid() && !grip_) {
            viewport_.reveal(outlineOf(lines_.lines()[line.row()]).boundingRect());
        }
        update();
    });
}

void Canvas::setPicture(const Picture& picture) {
    glide_.stop();
    const bool isAnother = picture_.isNull();
    picture_ = picture;
    if (!picture.isNull()) {
        viewport_.setImageSize(picture.image().size());
    }
    if (isAnother) {
        viewport_.fit();
    }
    viewMoved();
}

void Canvas::setMessage(const QString& message) {
    if (std::exchange(message_, message) != message) {
        update();
    }
}

void Canvas::setBoxesVisible(bool visible) {
    boxesVisible_ = visible;
    update();
}

void Canvas::zoomBy(double factor) {
    glideTo(targetZoom() * factor, QRectF(rect()).center());
}

void Canvas::zoomToActualSize() {
    glideTo(1, QRectF(rect()).center());
}

void Canvas::fit() {
    glide_.stop();
    viewport_.fit();
    viewMoved();
}

bool Canvas::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        QToolTip::showText(help->globalPos(), lineAt(help->pos()).data(Qt::ToolTipRole).toString(), this);
        return true;
    }
    if (const auto* pinch = dynamic_cast<QNativeGestureEvent*>(event);
        pinch != nullptr && pinch->gestureType() == Qt::ZoomNativeGesture) {
        viewport_.zoomTo(viewport_.zoom() * (1 + pinch->value()), pinch->position());
        viewMoved();
        return true;
    }
    return QWidget::event(event);
}

void Canvas::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), colours().canvas);
    if (picture_.isNull()) {
        painter.setPen(colours().muted);
        painter.drawText(rect().adjusted(40, 0, -40, 0), Qt::AlignCenter | Qt::TextWordWrap, message_);
        return;
    }
    paintPicture(painter);
    if (boxesVisible_) {
        paintBoxes(painter);
    }
}

void Canvas::paintPicture(QPainter& painter) const {
    constexpr double kCrispZoom = 6; // From here on, people want to see the pixels.
    const QRectF whole = viewport_.toWidget().mapRect(QRectF({}, viewport_.imageSize()));
    const QRectF visible = whole & QRectF(rect());
    painter.fillRect(visible.adjusted(-1, -1, 1, 1), colours().line);

    // Only the visible part is drawn: QPainter cannot scale images with a side past 32,767.
    const QImage& level = picture_.levelFor(viewport_.zoom() * devicePixelRatio());
    const QTransform toWidget = QTransform::fromScale(whole.width() / level.width(), whole.height() / level.height()) *
                                QTransform::fromTranslate(whole.x(), whole.y());
    const QRect part = toWidget.inverted().mapRect(visible).toAlignedRect().adjusted(-1, -1, 1, 1) & level.rect();
    const QImage pixels(level.constScanLine(part.y()) + part.x() * sizeof(QRgb), part.width(), part.height(),
                        level.bytesPerLine(), level.format());
    painter.setRenderHint(QPainter::SmoothPixmapTransform, viewport_.zoom() < kCrispZoom);
    painter.drawImage(toWidget.mapRect(QRectF(part)), pixels);
}

void Canvas::paintBoxes(QPainter& painter) const {
    painter.setRenderHint(QPainter::Antialiasing);
    for (int row = 0; row < lines_.rowCount(); ++row) {
        const TextLine& line = lines_.lines()[row];
        const QPolygonF outline = viewport_.toWidget().map(outlineOf(line));
        if (!outline.boundingRect().intersects(rect())) {
            continue;
        }
        const bool selected = selection_.isSelected(lines_.index(row));
        const bool stressed = selected || hovered_.row() == row;
        const QRgb resting = LineListModel::isDoubtful(line) ? kDoubtfulColour : kBoxColour;
        QColor colour(selected ? kSelectedColour : resting);
        const double width = stressed ? 2.2 : 1.2;
        painter.setBrush(Qt::NoBrush);
        painter.setPen(QPen(QColor(255, 255, 255, 150), width + 1.6, Qt::SolidLine, Qt::RoundCap,
                            Qt::RoundJoin)); // Sets it off on photos.
        painter.drawPolygon(outline);
        painter.setPen(QPen(colour, width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        colour.setAlpha(stressed ? 48 : 20);
        painter.setBrush(colour);
        painter.drawPolygon(outline);
    }
}

void Canvas::resizeEvent(QResizeEvent* /*event*/) {
    viewport_.setViewSize(size());
    viewMoved();
}

void Canvas::wheelEvent(QWheelEvent* event) {
    constexpr double kZoomPerNotch = 1.25;
    const bool fromTouchpad =
        event->deviceType() == QInputDevice::DeviceType::TouchPad && !event->pixelDelta().isNull();
    if (fromTouchpad && !event->modifiers().testFlag(Qt::ControlModifier)) {
        viewport_.panBy(event->pixelDelta());
        update();
    } else {
        glideTo(targetZoom() *
                    std::pow(kZoomPerNotch, event->angleDelta().y() / double{QWheelEvent::DefaultDeltasPerStep}),
                event->position());
    }
}

void Canvas::mousePressEvent(QMouseEvent* event) {
    const QModelIndex line = lineAt(event->position());
    grip_ = event->position();
    panning_ = false;
    if (event->button() != Qt::RightButton) {
        return;
    }
    if (line.isValid() && !selection_.isSelected(line)) {
        selection_.setCurrentIndex(line, QItemSelectionModel::ClearAndSelect);
    }
    grip_.reset(); // The context menu takes the release.
}

void Canvas::mouseMoveEvent(QMouseEvent* event) {
    if (grip_ && (panning_ || (event->position() - *grip_).manhattanLength() >= QApplication::startDragDistance())) {
        panning_ = true;
        viewport_.panBy(event->position() - *grip_);
        grip_ = event->position();
        setCursor(Qt::ClosedHandCursor);
        update();
    } else if (const QModelIndex line = lineAt(event->position()); line != hovered_) {
        hovered_ = line;
        update();
    }
}

void Canvas::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton && !panning_) {
        const bool adds = event->modifiers().testAnyFlags(Qt::ControlModifier | Qt::ShiftModifier);
        selection_.setCurrentIndex(lineAt(event->position()),
                                   adds ? QItemSelectionModel::Toggle : QItemSelectionModel::ClearAndSelect);
    }
    grip_.reset();
    unsetCursor();
}

void Canvas::leaveEvent(QEvent* /*event*/) {
    hovered_ = QModelIndex();
    update();
}

void Canvas::keyPressEvent(QKeyEvent* event) {
    constexpr double kStep = 60;
    switch (event->key()) {
    case Qt::Key_Left: viewport_.panBy({kStep, 0}); break;
    case Qt::Key_Right: viewport_.panBy({-kStep, 0}); break;
    case Qt::Key_Up: viewport_.panBy({0, kStep}); break;
    case Qt::Key_Down: viewport_.panBy({0, -kStep}); break;
    default: event->ignore();
    }
    update();
}

QModelIndex Canvas::lineAt(QPointF position) const {
    QModelIndex found;
    float smallest = std::numeric_limits<float>::infinity();
    for (int row = 0; boxesVisible_ && !picture_.isNull() && row < lines_.rowCount(); ++row) {
        const TextLine& line = lines_.lines()[row];
        const float area = widthOf(line.box) * heightOf(line.box);
        if (area < smallest && outlineOf(line).containsPoint(viewport_.toImage(position), Qt::OddEvenFill)) {
            smallest = area;
            found = lines_.index(row);
        }
    }
    return found;
}

void Canvas::glideTo(double zoom, QPointF anchor) {
    glide_.stop();
    glideAnchor_ = anchor;
    glide_.setStartValue(viewport_.zoom());
    glide_.setEndValue(viewport_.boundedZoom(zoom));
    glide_.start();
}

double Canvas::targetZoom() const {
    return glide_.state() == QAbstractAnimation::Running ? glide_.endValue().toDouble() : viewport_.zoom();
}

void Canvas::viewMoved() {
    update();
    Q_EMIT zoomChanged();
}

} // namespace glyphscope::gui
