#include "core/input/pdf_pages.h"

#include "core/input/image_loader.h"
#include "core/input/pdf/open_pdf.h"
#include "core/input/pdf/pdf_form_fields.h"
#include "core/qt/input_file.h"
#include "core/qt/qt_strings.h"

#include <QBuffer>
#include <QFile>
#include <QImage>
#include <QPdfDocument>
#include <QSet>

#include <mutex>
#include <optional>
#include <span>

namespace glyphscope {

PdfSource::PdfSource() = default;
PdfSource::~PdfSource() = default;

void PdfSource::addPassword(const QString& password) {
    const std::scoped_lock lock(passwordMutex_);
    passwords_ << password << inPdfDocEncoding(password);
    passwords_.removeDuplicates();
}

bool PdfSource::lacksPassword(const QString& path) const {
    const std::scoped_lock lock(passwordMutex_);
    return lockedFiles_.contains(path);
}

// Opening takes as long as the file has pages.
void PdfSource::use(const QString& path, const std::function<void(OpenPdf&)>& work) {
    const std::scoped_lock lock(fileMutex_);
    if (!latest_ || !latest_->isCurrent(path)) {
        latest_.reset();
        latest_ = std::make_unique<OpenPdf>(*this, path);
    }
    namingPdf(path, [&] { work(*latest_); });
}

namespace {

QSizeF pixelsOfSheet(QSizeF points) {
    constexpr double kPixelsPerPoint = 200.0 / 72;
    constexpr double kWidthOfA3 = 842;
    return points * (kPixelsPerPoint * std::clamp(kWidthOfA3 / std::min(points.width(), points.height()), 0.5, 1.0));
}

QImage renderWithQt(QPdfDocument& document, int page, QSize size) {
    QPdfDocumentRenderOptions options;
    options.setRenderFlags(QPdfDocumentRenderOptions::RenderFlag::Annotations);
    return document.render(page - 1, size, options);
}

QImage renderWithFields(OpenPdf& pdf, int page, QSize size) {
    std::optional<QPDFPageObjectHelper> objects = pdf.objectsOf(page);
    if (!objects || !hasFormFields(*objects)) {
        return renderWithQt(pdf.document(), page, size);
    }
    QBuffer copy;
    copy.setData(pageWithFieldsAsStamps(*objects));
    copy.open(QIODevice::ReadOnly);
    QPdfDocument document;
    document.load(&copy);
    return renderWithQt(document, 1, size);
}

} // namespace

bool isPdf(const QString& path) {
    try {
        // Readers accept anything before the mark, but an image may hold those letters too.
        const QByteArray start = openInput(path)->read(1024);
        return start.startsWith("%PDF") || (path.endsWith(".pdf", Qt::CaseInsensitive) && start.contains("%PDF-"));
    } catch (const Error&) {
        return false;
    }
}

int pdfPageCount(const Item& file) {
    int count = 0;
    withPdf(file, [&](OpenPdf& pdf) { count = pdf.document().pageCount(); });
    return count;
}

QSize pdfPageSize(const Item& page) {
    QSizeF units;
    double pointsPerUnit = 1;
    withPdf(page, [&](OpenPdf& pdf) {
        units = pdf.document().pagePointSize(page.page - 1);
        if (const std::optional<QPDFPageObjectHelper> objects = pdf.objectsOf(page.page)) {
            pointsPerUnit = userUnitOf(*objects);
        }
    });
    if (units.isEmpty()) {
        failOn(page.withPage(page.path), ErrorKind::BadInput, tr("the page is missing or damaged"));
    }
    QSizeF pixels = pixelsOfSheet(units * pointsPerUnit);
    if (pointsPerUnit > 1) {
        // The unit is meant for sheets of over five metres, which no limit would take whole.
        constexpr double kMostPixels = 0.99 * kMaxImagePixels;
        pixels *= std::min(std::sqrt(kMostPixels / (pixels.width() * pixels.height())), 1.0);
    }
    return pixels.boundedTo({1e9, 1e9}).toSize().expandedTo({1, 1});
}

QImage renderPdfPage(const Item& page, QSize size) {
    QImage image;
    withPdf(page, [&](OpenPdf& pdf) { image = renderWithFields(pdf, page.page, size); });
    if (image.isNull()) {
        failOn(page.withPage(page.path), ErrorKind::BadInput, tr("the page is missing or damaged"));
    }
    image.convertTo(QImage::Format_ARGB32_Premultiplied);
    for (QRgb& pixel : std::span(reinterpret_cast<QRgb*>(image.bits()), image.sizeInBytes() / sizeof(QRgb))) {
        pixel += 0x01010101U * (255 - qAlpha(pixel));
    }
    image.reinterpretAsFormat(QImage::Format_RGB32);
    return image;
}

PdfPageText pdfPageText(const Item& page) {
    PdfPageText found;
    withPdf(page, [&](OpenPdf& pdf) {
        QPdfDocument& document = pdf.document();
        const QPdfSelection all = document.getAllText(page.page - 1);
        found.text = all.text();
        const QTransform toPage = libraryToPage(document, page.page - 1);
        for (const QPolygonF& box : all.bounds()) {
            found.boxes << toPage.mapRect(box.boundingRect());
        }
    });
    return found;
}

QString pdfPasswordOf(const Item& file) {
    QString password;
    withPdf(file, [&](OpenPdf& pdf) { password = pdf.document().password(); });
    return password;
}

} // namespace glyphscope
