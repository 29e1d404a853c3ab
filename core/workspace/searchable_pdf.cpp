#include "core/workspace/searchable_pdf.h"

#include "core/workspace/image_loader.h"
#include "core/workspace/invisible_text.h"
#include "core/workspace/pdf_pages.h"
#include "core/workspace/qt_strings.h"

#include <QBuffer>
#include <QImage>
#include <QImageReader>

#include <qpdf/ClosedFileInputSource.hh>
#include <qpdf/Pl_Function.hh>
#include <qpdf/QPDF.hh>
#include <qpdf/QPDFPageDocumentHelper.hh>
#include <qpdf/QPDFWriter.hh>

namespace glyphscope {
namespace {

constexpr auto kOwnMark = "/Glyphscope";

template <typename Work>
auto onPdf(const QString& path, Work work) {
    try {
        return work();
    } catch (const Error&) {
        throw;
    } catch (const std::exception& error) {
        failOn(path, ErrorKind::BadInput, describe(error));
    }
}

/// A batch may have more files than a process may hold open.
std::unique_ptr<QPDF> parsePdf(const QString& path) {
    auto pdf = std::make_unique<QPDF>();
    pdf->setSuppressWarnings(true);
    pdf->processInputSource(std::make_shared<ClosedFileInputSource>(qUtf8Printable(path)),
                            qUtf8Printable(pdfPasswordOf(path)));
    return pdf;
}

QRectF rectOf(QPDFObjectHandle box) {
    const QPDFObjectHandle::Rectangle sides = box.getArrayAsRectangle();
    return QRectF(QPointF(sides.llx, sides.lly), QPointF(sides.urx, sides.ury)).normalized();
}

/// What viewers show of a page. With no media box, they take it for Letter.
QRectF shownPartOf(QPDFPageObjectHelper& page) {
    const QRectF stated = rectOf(page.getMediaBox());
    const QRectF media = stated.isEmpty() ? QRectF(0, 0, 612, 792) : stated;
    const QRectF cropped = media & rectOf(page.getCropBox());
    return cropped.isEmpty() ? media : cropped;
}

QTransform pixelsToPage(QSizeF pixels, const QRectF& shown, int rotation) {
    // Clockwise from the top left, as the page is seen; its own y runs upwards.
    QPolygonF corners{{shown.bottomLeft(), shown.bottomRight(), shown.topRight(), shown.topLeft()}};
    std::rotate(corners.begin(), corners.end() - (rotation / 90 % 4 + 4) % 4, corners.end());
    const QPointF across = (corners[1] - corners[0]) / pixels.width();
    const QPointF down = (corners[3] - corners[0]) / pixels.height();
    return {across.x(), across.y(), down.x(), down.y(), corners[0].x(), corners[0].y()};
}

QPDFObjectHandle pictureOf(QPDF& pdf, const Item& item, const QImage& image) {
    constexpr int kJpegQuality = 92;
    constexpr int kLongestJpegSide = 65500;
    const QImage::Format format = image.allGray() ? QImage::Format_Grayscale8 : QImage::Format_RGB888;
    const bool isLossy =
        QImageReader::imageFormat(item.path) == "jpeg" && std::max(image.width(), image.height()) <= kLongestJpegSide;
    QPDFObjectHandle picture = pdf.newStream();
    picture.replaceDict(QPDFObjectHandle::parse(
        join("<< /Type /XObject /Subtype /Image /BitsPerComponent 8 /Width ", image.width(), " /Height ",
             image.height(), " /ColorSpace ", format == QImage::Format_RGB888 ? "/DeviceRGB" : "/DeviceGray", " >>")));
    const auto send = [=](::Pipeline* target) {
        const QImage pixels = loadImage(item).convertToFormat(format);
        if (isLossy) {
            QBuffer file;
            pixels.save(&file, "JPEG", kJpegQuality);
            target->write(file.data().constData(), file.size());
        }
        for (int row = 0; !isLossy && row < pixels.height(); ++row) {
            target->write(pixels.constScanLine(row), pixels.width() * pixels.depth() / 8);
        }
        target->finish();
    };
    picture.replaceStreamData(send, isLossy ? QPDFObjectHandle::newName("/DCTDecode") : QPDFObjectHandle::newNull(),
                              QPDFObjectHandle::newNull());
    return picture;
}

QPDFObjectHandle pageWithPicture(QPDF& pdf, const Item& item) {
    constexpr double kLongestPageSide = 14400;
    constexpr double kPointsPerMetre = 72 / 0.0254;
    const QImage image = loadImage(item);
    const double scale = std::min(kPointsPerMetre / std::max<double>(image.dotsPerMeterX(), kPointsPerMetre),
                                  kLongestPageSide / std::max(image.width(), image.height()));
    const std::string width = QByteArray::number(image.width() * scale, 'f', 3).toStdString();
    const std::string height = QByteArray::number(image.height() * scale, 'f', 3).toStdString();
    QPDFObjectHandle page = QPDFObjectHandle::parse(
        join("<< /Type /Page /MediaBox [0 0 ", width, ' ', height, "] /Resources << /XObject << >> >> >>"));
    page.getKey("/Resources").getKey("/XObject").replaceKey("/Picture", pictureOf(pdf, item, image));
    page.replaceKey("/Contents", pdf.newStream(join(width, " 0 0 ", height, " 0 0 cm /Picture Do\n")));
    return pdf.makeIndirectObject(page);
}

bool hasFonts(QPDFPageObjectHelper& page) {
    const auto namesFonts = [](QPDFPageObjectHelper owner) {
        QPDFObjectHandle fonts = owner.getAttribute("/Resources", false).getKeyIfDict("/Font");
        return fonts.isDictionary() && !fonts.getKeys().empty();
    };
    bool found = namesFonts(page);
    page.forEachFormXObject(true, [&](QPDFObjectHandle& form, QPDFObjectHandle& /*owner*/, const std::string& /*key*/) {
        found = found || namesFonts(form);
    });
    return found;
}

/// Leaves out the lines that a PDF's page already has as text, or a search would find them twice.
std::vector<Region> linesToAdd(const PageResult& result, QPDFPageObjectHelper& page) {
    const auto bare = [](const QString& text) {
        return text.normalized(QString::NormalizationForm_KC).simplified().remove(' ');
    };
    QString present = hasFonts(page) ? bare(pdfPageText(result.item)) : QString();
    std::vector<Region> missing;
    for (const Region& line : result.regions) {
        const QString text = bare(QString::fromStdString(line.text));
        if (const qsizetype start = present.indexOf(text); start >= 0) {
            present.replace(start, text.size(), ' ');
        } else {
            missing.push_back(line);
        }
    }
    return missing;
}

bool isOneWholePdf(const std::vector<Item>& items) {
    int page = 0;
    const auto comesNext = [&](const Item& item) { return item.path == items.front().path && item.page == ++page; };
    return !items.empty() && std::ranges::all_of(items, comesNext) && page == items.front().pageCount &&
           isPdf(items.front().path);
}

} // namespace

class SearchablePdf::Document {
public:
    explicit Document(bool isWhole) : isWhole_(isWhole) {}

    void add(const PageResult& result) {
        if (!pdf_) {
            pdf_ = isWhole_ ? parsePdf(result.item.path) : std::make_unique<QPDF>();
            if (!isWhole_) {
                pdf_->emptyPDF();
            }
            text_ = std::make_unique<InvisibleText>(*pdf_);
        }
        QPDFPageObjectHelper page(pageFor(result.item));
        const QRectF shown = shownPartOf(page);
        QPDFObjectHandle rotation = page.getAttribute("/Rotate", false);
        const QPDFObjectHandle form =
            text_->formFor(linesToAdd(result, page),
                           pixelsToPage(result.size, shown, rotation.isInteger() ? rotation.getIntValueAsInt() : 0),
                           QPDFObjectHandle::newArray(
                               QPDFObjectHandle::Rectangle(shown.left(), shown.top(), shown.right(), shown.bottom())));

        // Other pages may share the resources, and the content may leave any state behind.
        const auto copyOf = [](QPDFObjectHandle given) {
            return given.isDictionary() ? given.shallowCopy() : QPDFObjectHandle::newDictionary();
        };
        QPDFObjectHandle resources = copyOf(page.getAttribute("/Resources", false));
        int number = 1;
        const std::string name = resources.getUniqueResourceName("/Text", number);
        resources.replaceKeyAndGetNew("/XObject", copyOf(resources.getKey("/XObject"))).replaceKey(name, form);
        page.getObjectHandle().replaceKey("/Resources", resources);
        page.addPageContents(pdf_->newStream("q\n"), true);
        page.addPageContents(pdf_->newStream("\nQ\n" + name + " Do\n"), false);
    }

    void write(const ByteSink& sink) {
        constexpr qsizetype kChunkBytes = 1 << 20;
        if (!text_) {
            fail(ErrorKind::BadInput, "no page could be read, so no PDF was written");
        }
        text_->writeFonts();
        QPDFObjectHandle trailer = pdf_->getTrailer();
        if (!trailer.getKey("/Info").isDictionary()) {
            trailer.replaceKey("/Info", pdf_->makeIndirectObject(QPDFObjectHandle::newDictionary()));
        }
        trailer.getKey("/Info").replaceKey(kOwnMark, QPDFObjectHandle::newString(GLYPHSCOPE_VERSION));

        QByteArray chunk;
        Pl_Function output("output", nullptr, [&](const unsigned char* bytes, std::size_t count) {
            if (chunk.append(reinterpret_cast<const char*>(bytes), static_cast<qsizetype>(count)).size() >
                kChunkBytes) {
                sink(std::exchange(chunk, {}));
            }
        });
        QPDFWriter writer(*pdf_);
        writer.setDecodeLevel(qpdf_dl_none);
        writer.setMinimumPDFVersion(version_);
        if (locked_ != nullptr) {
            writer.copyEncryptionParameters(*locked_);
        }
        writer.setOutputPipeline(&output);
        writer.write();
        sink(chunk);
    }

private:
    QPDFObjectHandle pageFor(const Item& item) {
        if (isWhole_) {
            return pdf_->getAllPages().at(item.page - 1);
        }
        if (isPdf(item.path)) {
            std::unique_ptr<QPDF>& source = sources_[item.path];
            if (!source) {
                source = parsePdf(item.path);
                version_.updateIfGreater(source->getVersionAsPDFVersion());
                if (locked_ == nullptr && !pdfPasswordOf(item.path).isEmpty()) {
                    locked_ = source.get();
                }
            }
            pdf_->addPage(source->getAllPages().at(item.page - 1), false);
        } else {
            pdf_->addPage(pageWithPicture(*pdf_, item), false);
        }
        return pdf_->getAllPages().back();
    }

    bool isWhole_;
    PDFVersion version_{1, 4};
    std::map<QString, std::unique_ptr<QPDF>> sources_; ///< Their streams are only read while writing.
    QPDF* locked_ = nullptr; ///< The first of them that needs a password. The result needs the same.
    std::unique_ptr<QPDF> pdf_;
    std::unique_ptr<InvisibleText> text_;
};

SearchablePdf::SearchablePdf(const std::vector<Item>& items)
    : document_(std::make_unique<Document>(isOneWholePdf(items))) {}

SearchablePdf::~SearchablePdf() = default;

void SearchablePdf::add(const PageResult& page) {
    onPdf(page.item.withPage(page.item.path), [&] { document_->add(page); });
}

void SearchablePdf::write(const ByteSink& sink) {
    onPdf("PDF", [&] { document_->write(sink); });
}

bool SearchablePdf::wrote(const QString& path) {
    try {
        const std::unique_ptr<QPDF> pdf = parsePdf(path);
        QPDFObjectHandle facts = pdf->getTrailer().getKey("/Info");
        return facts.isDictionary() && facts.hasKey(kOwnMark);
    } catch (const std::exception&) {
        return false;
    }
}

} // namespace glyphscope
