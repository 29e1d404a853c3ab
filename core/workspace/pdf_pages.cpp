#include "core/workspace/pdf_pages.h"

#include "core/workspace/qt_strings.h"

#include <QDateTime>
#include <QFileInfo>
#include <QImage>
#include <QPdfDocument>
#include <QSet>

#include <mutex>
#include <span>

namespace glyphscope {
namespace {

struct PdfKeys {
    std::mutex mutex;
    QStringList passwords{QString()};
    QSet<QString> lockedFiles;
};

PdfKeys& pdfKeys() {
    static PdfKeys keys;
    return keys;
}

std::unique_ptr<QPdfDocument> openPdf(const QString& path) {
    using enum QPdfDocument::Error;
    PdfKeys& keys = pdfKeys();
    std::unique_lock lock(keys.mutex);
    const QStringList passwords = keys.passwords;
    keys.lockedFiles.remove(path);
    lock.unlock();

    for (const QString& password : passwords) {
        auto document = std::make_unique<QPdfDocument>();
        document->setPassword(password);
        const QPdfDocument::Error problem = document->load(path);
        if (problem == None && document->pageCount() > 0) {
            return document;
        }
        if (problem != IncorrectPassword) {
            failOn(path, ErrorKind::BadInput,
                   problem == UnsupportedSecurityScheme ? tr("the PDF is encrypted in a way that cannot be read")
                                                        : tr("the PDF is damaged or cut short, or has no pages"));
        }
    }
    lock.lock();
    keys.lockedFiles << path;
    failOn(path, ErrorKind::BadInput,
           passwords.size() > 1 ? tr("the PDF needs another password than the one given")
                                : tr("the PDF needs a password"));
}

struct OpenPdf {
    std::mutex mutex;
    std::unique_ptr<QPdfDocument> document;
    std::tuple<QString, qint64, QDateTime> identity;
    int usesLeft = 0;
};

/// Keeps the latest file open, since opening takes as long as the file has pages. It is opened anew now and then,
/// since the library keeps whatever it has parsed.
void withPdf(const QString& path, const std::function<void(QPdfDocument&)>& work) {
    constexpr int kUses = 48;
    static OpenPdf& latest = *new OpenPdf; // Never destroyed: the library may have gone first.
    const std::scoped_lock lock(latest.mutex);
    const QFileInfo file(path);
    const std::tuple identity{file.absoluteFilePath(), file.size(), file.lastModified()};
    if (!latest.document || latest.identity != identity || --latest.usesLeft == 0) {
        latest.document.reset();
        latest.document = openPdf(path);
        latest.identity = identity;
        latest.usesLeft = kUses;
    }
    work(*latest.document);
}

} // namespace

bool isPdf(const QString& path) {
    // Readers accept anything before the mark, but an image may hold those letters too.
    QFile file(path);
    if (!QFileInfo(path).isFile() || !file.open(QIODevice::ReadOnly)) {
        return false;
    }
    const QByteArray start = file.read(1024);
    return start.startsWith("%PDF") || (path.endsWith(".pdf", Qt::CaseInsensitive) && start.contains("%PDF-"));
}

int pdfPageCount(const QString& path) {
    int count = 0;
    withPdf(path, [&](const QPdfDocument& document) { count = document.pageCount(); });
    return count;
}

QSize pdfPageSize(const Item& page) {
    constexpr double kPixelsPerPoint = 200.0 / 72;
    constexpr double kWidthOfA3 = 842;
    QSizeF points;
    withPdf(page.path, [&](const QPdfDocument& document) { points = document.pagePointSize(page.page - 1); });
    if (points.isEmpty()) {
        failOn(page.withPage(page.path), ErrorKind::BadInput, tr("the page is missing or damaged"));
    }
    const double scale = kPixelsPerPoint * std::clamp(kWidthOfA3 / std::min(points.width(), points.height()), 0.5, 1.0);
    return (points * scale).boundedTo({1e9, 1e9}).toSize().expandedTo({1, 1});
}

QImage renderPdfPage(const Item& page, QSize size) {
    QPdfDocumentRenderOptions options;
    options.setRenderFlags(QPdfDocumentRenderOptions::RenderFlag::Annotations);
    QImage image;
    withPdf(page.path, [&](QPdfDocument& document) { image = document.render(page.page - 1, size, options); });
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

QString pdfPageText(const Item& page) {
    QString text;
    withPdf(page.path, [&](QPdfDocument& document) { text = document.getAllText(page.page - 1).text(); });
    return text;
}

void addPdfPassword(const QString& password) {
    const std::scoped_lock lock(pdfKeys().mutex);
    pdfKeys().passwords << password;
}

QString pdfPasswordOf(const QString& path) {
    QString password;
    withPdf(path, [&](const QPdfDocument& document) { password = document.password(); });
    return password;
}

bool lacksPdfPassword(const QString& path) {
    const std::scoped_lock lock(pdfKeys().mutex);
    return pdfKeys().lockedFiles.contains(path);
}

} // namespace glyphscope
