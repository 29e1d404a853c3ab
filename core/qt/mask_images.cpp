#include "core/qt/mask_images.h"

#include "core/base/error.h"

#include <QTransform>

namespace glyphscope {
namespace {

template <typename Pixel>
std::map<QRgb, Mask> masksOfPixels(const QImage& image, std::size_t most) {
    std::map<QRgb, std::vector<Mask::Span>> spans;
    std::size_t count = 0;
    for (int y = 0; y < image.height(); ++y) {
        const std::span row(reinterpret_cast<const Pixel*>(image.constScanLine(y)), image.width());
        for (auto start = row.begin(); start != row.end();) {
            const auto end = std::find_if(start, row.end(), [first = *start](Pixel pixel) { return pixel != first; });
            const bool isClear = sizeof(Pixel) == 4 && qAlpha(*start) == 0;
            if (const QRgb value = *start & RGB_MASK; value != 0 && !isClear) {
                spans[value].push_back({y, static_cast<int>(start - row.begin()), static_cast<int>(end - row.begin())});
                Mask::checkSpanCount(++count);
            }
            start = end;
        }
        if (spans.size() > most) {
            fail(ErrorKind::BadInput, "it has more than ", most, " colours, so it is no mask");
        }
    }
    std::map<QRgb, Mask> masks;
    for (auto& [value, own] : spans) {
        masks.emplace(value, Mask(std::move(own)));
    }
    return masks;
}

template <typename Pixel>
void fillSpans(QImage& image, const Mask& mask, quint32 value) {
    for (const auto& [y, left, right] : mask.spans()) {
        std::fill_n(reinterpret_cast<Pixel*>(image.scanLine(y)) + left, right - left, static_cast<Pixel>(value));
    }
}

} // namespace

Ring ringOf(const QPolygonF& outline) {
    Ring ring;
    for (const QPointF& point : outline) {
        ring.push_back({static_cast<float>(point.x()), static_cast<float>(point.y())});
    }
    return ring;
}

Mask maskInside(const QPolygonF& outline) {
    return Mask::inside(std::array{ringOf(outline)});
}

Mask mappedMask(const Mask& mask, const QTransform& transform) {
    return mask.mapped([&](Point point) {
        const QPointF to = transform.map(QPointF(point.x, point.y));
        return Point{static_cast<float>(to.x()), static_cast<float>(to.y())};
    });
}

QImage pictureOf(const Mask& mask) {
    QImage picture(rectOf(mask.bounds()).size(), QImage::Format_Grayscale8);
    picture.fill(0);
    fillMask(picture, mask.movedBy(-mask.bounds().left, -mask.bounds().top), 255);
    return picture;
}

void fillMask(QImage& image, const Mask& mask, quint32 value) {
    const auto fill = image.depth() == 8    ? fillSpans<quint8>
                      : image.depth() == 16 ? fillSpans<quint16>
                                            : fillSpans<quint32>;
    fill(image, mask.croppedTo(pixelBoxOf(image.rect())), value);
}

std::map<QRgb, Mask> masksByValue(const QImage& image, std::size_t most) {
    switch (image.format()) {
    case QImage::Format_Mono:
    case QImage::Format_MonoLSB: return masksOfPixels<quint8>(image.convertToFormat(QImage::Format_Indexed8), most);
    case QImage::Format_Indexed8:
    case QImage::Format_Grayscale8: return masksOfPixels<quint8>(image, most);
    case QImage::Format_Grayscale16: return masksOfPixels<quint16>(image, most);
    default: return masksOfPixels<quint32>(image.convertToFormat(QImage::Format_ARGB32), most);
    }
}

} // namespace glyphscope
