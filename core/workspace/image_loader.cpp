#include "core/workspace/image_loader.h"

#include "core/workspace/image_structure.h"
#include "core/workspace/pdf_pages.h"
#include "core/workspace/qt_strings.h"

#include <QCoreApplication>
#include <QFileInfo>
#include <QImageReader>
#include <QTransform>

#include <mutex>
#include <span>

namespace glyphscope {
namespace {

/// An uncompressed 16-bit image at the pixel limit still fits.
constexpr qint64 kMaxStructuredFileBytes = 8 * kMaxImagePixels + (1 << 20);

/// Puts dark content on white and light content on black, so that neither vanishes.
QImage flattened(QImage image) {
    if (!image.hasAlphaChannel()) {
        return std::move(image).convertToFormat(QImage::Format_RGB32);
    }
    image.convertTo(QImage::Format_ARGB32_Premultiplied);
    const std::span pixels(reinterpret_cast<QRgb*>(image.bits()), image.sizeInBytes() / sizeof(QRgb));
    qint64 light = 0;
    qint64 cover = 0;
    for (const QRgb pixel : pixels) {
        light += qGray(pixel);
        cover += qAlpha(pixel);
    }
    // A mostly opaque picture brings its own ground, and white is what viewers show behind it.
    const bool onBlack = 2 * light > cover && 2 * cover < 255 * std::ssize(pixels);
    for (QRgb& pixel : pixels) {
        const int ground = onBlack ? 0 : 255 - qAlpha(pixel);
        pixel = qRgb(qRed(pixel) + ground, qGreen(pixel) + ground, qBlue(pixel) + ground);
    }
    image.reinterpretAsFormat(QImage::Format_RGB32);
    return image;
}

QImage oriented(QImage image, QImageIOHandler::Transformations change) {
    image.mirror(change.testFlag(QImageIOHandler::TransformationMirror),
                 change.testFlag(QImageIOHandler::TransformationFlip));
    return change.testFlag(QImageIOHandler::TransformationRotate90) ? image.transformed(QTransform().rotate(90))
                                                                    : image;
}

QSize withinLimit(const Item& item, QSize size) {
    if (qint64{size.width()} * size.height() > kMaxImagePixels) {
        failOn(item.withPage(item.path), ErrorKind::Limit,
               tr("%1 x %2 pixels is past the limit of %3 megapixels")
                   .arg(size.width())
                   .arg(size.height())
                   .arg(kMaxImagePixels / 1'000'000));
    }
    return size;
}

/// Unchanged if `longestSide` is 0.
QSize shrunkTo(QSize size, int longestSide) {
    const bool shrinks = longestSide > 0 && std::max(size.width(), size.height()) > longestSide;
    return shrinks ? size.scaled(longestSide, longestSide, Qt::KeepAspectRatio).expandedTo({1, 1}) : size;
}

class ImageFile {
    Q_DECLARE_TR_FUNCTIONS(ImageFile)

public:
    explicit ImageFile(const Item& item) : item_(item), file_(item.path) {
        const QFileInfo info(item.path);
        if (!info.isFile()) {
            refuse(info.exists() ? tr("this is not a regular file") : tr("there is no such file"));
        }
        if (!file_.open(QIODevice::ReadOnly)) {
            refuse(file_.errorString());
        }
        if (file_.size() == 0) {
            refuse(tr("the file is empty"));
        }
        format_ = QImageReader::imageFormat(&file_);
        if (!imageNameFilters().contains("*." + format_)) {
            refuse(tr("this is not a PNG, JPEG, TIFF, WebP, BMP or GIF image, nor a PDF"));
        }
    }

    QImage decode(int longestSide) {
        QImageIOHandler::Transformations orientation = QImageIOHandler::TransformationNone;
        const QSize size = checkedSize();
        if (format_ != "tiff") {
            if (file_.size() > kMaxStructuredFileBytes) {
                refuse(tr("the file is larger than any image within the limit"), ErrorKind::Limit);
            }
            file_.seek(0);
            const QByteArray bytes = file_.readAll();
            const std::string_view view(bytes.constData(), bytes.size());
            if (isCutShort(view, format_)) {
                refuse(tr("the file is cut short"));
            }
            orientation = ignoredOrientation(view, format_);
        }

        QImageReader reader;
        start(reader);
        if (const QSize shrunk = shrunkTo(size, longestSide); shrunk != size) {
            reader.setScaledSize(shrunk);
        }
        QImage image = reader.read();
        if (image.isNull()) {
            refuse(tr("the image data is damaged or cut short"));
        }
        image = oriented(flattened(std::move(image)), orientation);
        if (image.isNull()) {
            refuse(tr("out of memory"), ErrorKind::Limit);
        }
        image.setDevicePixelRatio(1); // Qt takes "@2x" in a file's name as a scale.
        return image;
    }

    ImageHeader header() {
        const QSize stored = checkedSize();
        QImageReader reader;
        start(reader);
        QImageIOHandler::Transformations change = reader.transformation();
        if (const uchar* bytes = change == QImageIOHandler::TransformationNone ? file_.map(0, file_.size()) : nullptr) {
            change = ignoredOrientation(std::string_view(reinterpret_cast<const char*>(bytes), file_.size()), format_);
        }
        QTransform turn = QTransform::fromScale(change.testFlag(QImageIOHandler::TransformationMirror) ? -1 : 1,
                                                change.testFlag(QImageIOHandler::TransformationFlip) ? -1 : 1);
        turn *= QTransform().rotate(change.testFlag(QImageIOHandler::TransformationRotate90) ? 90 : 0);
        const QRectF upright = turn.mapRect(QRectF({}, stored));
        return {upright.size().toSize(), turn * QTransform::fromTranslate(-upright.x(), -upright.y())};
    }

private:
    [[noreturn]] void refuse(const QString& cause, ErrorKind kind = ErrorKind::BadInput) const {
        failOn(item_.withPage(item_.path), kind, cause);
    }

    void start(QImageReader& reader) {
        file_.seek(0);
        reader.setDevice(&file_);
        reader.setFormat(format_);
        reader.setAutoTransform(true);
        if (item_.page > 1 && !reader.jumpToImage(item_.page - 1)) {
            const bool isLinked = format_ == "tiff" && item_.page <= tiffPageCount(file_);
            refuse(isLinked ? tr("the file is cut short") : tr("there is no such page"));
        }
    }

    QSize checkedSize() {
        QImageReader reader;
        start(reader);
        const QSize size = reader.size();
        if (size.isEmpty()) {
            refuse(tr("the image's header is damaged"));
        }
        return withinLimit(item_, size);
    }

    const Item& item_;
    QFile file_;
    QByteArray format_;
};

} // namespace

ImageHeader readImageHeader(const Item& item) {
    return isPdf(item.path) ? ImageHeader{withinLimit(item, pdfPageSize(item)), {}} : ImageFile(item).header();
}

QImage loadImage(const Item& item, int longestSide) {
    static std::once_flag raised; // Qt's own limit would refuse A4 at 600 dpi.
    std::call_once(raised, [] { QImageReader::setAllocationLimit(static_cast<int>(16 * kMaxImagePixels >> 20)); });
    try {
        return isPdf(item.path) ? renderPdfPage(item, shrunkTo(readImageHeader(item).size, longestSide))
                                : ImageFile(item).decode(longestSide);
    } catch (const std::bad_alloc& error) {
        failOn(item.withPage(item.path), ErrorKind::Limit, describe(error));
    }
}

} // namespace glyphscope
