#include "core/export/searchable_pdf.h"

#include "core/export/existing_text.h"
#include "core/export/invisible_text.h"
#include "core/export/picture_pages.h"
#include "core/input/image_loader.h"
#include "core/input/image_structure.h"
#include "core/input/pdf/pdf_form_fields.h"
#include "core/input/pdf/pdf_page_objects.h"
#include "core/input/pdf_pages.h"
#include "core/qt/input_file.h"
#include "core/results/upright.h"

#include <QImage>

#include <qpdf/Pl_Function.hh>
#include <qpdf/QPDFAcroFormDocumentHelper.hh>
#include <qpdf/QPDFWriter.hh>

namespace glyphscope {
namespace {

constexpr auto kOwnMark = "/Glyphscope";

std::unique_ptr<QPDF> parseSource(const Item& file) {
    return parsePdf(file.path, pdfPasswordOf(file), FileHandle::ReopenedForEachRead);
}

ExistingText existingTextOf(const Item& item, QPDFPageObjectHelper& page, const QTransform& toPixels) {
    const PdfPageText own = hasFonts(page) ? pdfPageText(item) : PdfPageText();
    ExistingText existing{own.text, own.boxes, typedAreasOf(page)};
    for (QList<QRectF>* boxes : {&existing.boxes, &existing.typedAreas}) {
        for (QRectF& box : *boxes) {
            box = toPixels.mapRect(box);
        }
    }
    return existing;
}

void drawOver(QPDF& pdf, QPDFPageObjectHelper& page, const QPDFObjectHandle& form) {
    // Other pages may share the resources, and the content may leave any state behind.
    const auto copyOf = [](QPDFObjectHandle given) {
        return given.isDictionary() ? given.shallowCopy() : QPDFObjectHandle::newDictionary();
    };
    QPDFObjectHandle resources = copyOf(page.getAttribute("/Resources", false));
    int number = 1;
    const std::string name = resources.getUniqueResourceName("/Text", number);
    resources.replaceKeyAndGetNew("/XObject", copyOf(resources.getKey("/XObject"))).replaceKey(name, form);
    page.getObjectHandle().replaceKey("/Resources", resources);
    page.addPageContents(pdf.newStream("q\n"), true);
    page.addPageContents(pdf.newStream("\nQ\n" + name + " Do\n"), false);
}

/// A picture that was scaled since still fits its text.
bool haveSameShape(QSizeF first, QSizeF second) {
    return std::abs(first.width() * second.height() / first.height() - second.width()) <= 1 + second.width() / 100;
}

[[noreturn]] void refuseChanged(const QString& place) {
    failOn(place, ErrorKind::BadInput, tr("the file has changed or gone since it was read; read it again"));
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
    Document(const std::vector<Item>& items, Warn warn) : isWhole_(isOneWholePdf(items)), warn_(std::move(warn)) {
        for (const Item& item : items) {
            if (!versions_.contains(item.path)) {
                versions_[item.path] = versionOf(item.path);
            }
        }
    }

    void add(const PageResult& result, int quarterTurns) {
        requireUnchanged(result.item.path);
        QPDFPageObjectHelper page(isPdf(result.item.path) ? pageOfPdf(result.item) : pageOfImage(result));
        const QRectF shown = shownPartOf(page);
        const int degrees = rotationOf(page);
        const QTransform toPage = pixelsToPage(result.size, page);
        const std::vector<Region> lines =
            withoutExistingText(result.regions, existingTextOf(result.item, page, toPage.inverted()));
        const QPDFObjectHandle::Rectangle box(shown.left(), shown.top(), shown.right(), shown.bottom());
        if (!text_) {
            text_ = std::make_unique<InvisibleText>(output());
        }
        drawOver(output(), page, text_->formFor(lines, toPage, QPDFObjectHandle::newArray(box)));
        if (quarterTurns != 0) {
            page.getObjectHandle().replaceKey("/Rotate",
                                              QPDFObjectHandle::newInteger((degrees + 360 + 90 * quarterTurns) % 360));
        }
    }

    void write(const ByteSink& sink) {
        constexpr qsizetype kChunkBytes = 1 << 20;
        if (!text_) {
            fail(ErrorKind::BadInput, "no page could be read, so no PDF was written");
        }
        text_->writeFonts();
        QPDFObjectHandle trailer = output().getTrailer();
        if (!trailer.getKey("/Info").isDictionary()) {
            trailer.replaceKey("/Info", output().makeIndirectObject(QPDFObjectHandle::newDictionary()));
        }
        trailer.getKey("/Info").replaceKey(kOwnMark, QPDFObjectHandle::newString(GLYPHSCOPE_VERSION));

        QByteArray chunk;
        Pl_Function target("output", nullptr, [&](const unsigned char* bytes, std::size_t count) {
            if (chunk.append(reinterpret_cast<const char*>(bytes), static_cast<qsizetype>(count)).size() >
                kChunkBytes) {
                sink(std::exchange(chunk, {}));
            }
        });
        QPDFWriter writer(output());
        writer.setDecodeLevel(qpdf_dl_none);
        writer.setMinimumPDFVersion(version_);
        if (locked_ != nullptr) {
            writer.copyEncryptionParameters(*locked_);
        }
        writer.setOutputPipeline(&target);
        // The pages of PDFs are only read now, and qpdf would take whatever lies at their offsets.
        requireUnchangedSources();
        writer.write();
        requireUnchangedSources();
        sink(chunk);
    }

private:
    struct Source {
        std::unique_ptr<QPDF> pdf;
        std::unique_ptr<QPDFAcroFormDocumentHelper> form{};
    };

    QPDF& output() {
        if (isWhole_) {
            return *sources_.begin()->second.pdf;
        }
        if (!collection_) {
            collection_ = std::make_unique<QPDF>();
            collection_->setSuppressWarnings(true);
            collection_->emptyPDF();
            form_ = std::make_unique<QPDFAcroFormDocumentHelper>(*collection_);
        }
        return *collection_;
    }

    void requireUnchanged(const QString& path) {
        const FileVersion now = versionOf(path);
        if (versions_.try_emplace(path, now).first->second != now) {
            refuseChanged(path);
        }
    }

    void requireUnchangedSources() {
        for (const auto& entry : sources_) {
            requireUnchanged(entry.first);
        }
    }

    Source& sourceOf(const Item& item) {
        const QString& path = item.path;
        if (const auto found = sources_.find(path); found != sources_.end()) {
            return found->second;
        }
        Source source{parseSource(item)};
        if (isSigned(*source.pdf)) {
            warn_(tr("%1: its digital signature is not valid in the searchable copy, so keep the original").arg(path));
        }
        if (!isWhole_) {
            source.form = std::make_unique<QPDFAcroFormDocumentHelper>(*source.pdf);
            copyLayers(*source.pdf, output());
            version_.updateIfGreater(source.pdf->getVersionAsPDFVersion());
            if (locked_ == nullptr && !pdfPasswordOf(item).isEmpty()) {
                locked_ = source.pdf.get();
            }
        }
        return sources_[path] = std::move(source);
    }

    QPDFObjectHandle pageOfPdf(const Item& item) {
        const Source& source = sourceOf(item);
        const auto original = [&] { return source.pdf->getAllPages().at(item.page - 1); };
        if (isWhole_) {
            return original();
        }
        output().addPage(original(), false);
        if (source.form->hasAcroForm()) {
            form_->fixCopiedAnnotations(output().getAllPages().back(), original(), *source.form);
            if (source.form->getNeedAppearances() && form_->hasAcroForm()) {
                form_->setNeedAppearances(true);
            }
        }
        return output().getAllPages().back();
    }

    QPDFObjectHandle pageOfImage(const PageResult& result) {
        using enum PicturePages::Compression;
        const QString& path = result.item.path;
        const QImage image = loadImage(result.item);
        const bool isJpeg = within(path.toStdString(),
                                   [&] { return imageFormatOf(openInput(path)->read(16).toStdString()) == "jpeg"; });
        requireUnchanged(path);
        if (!haveSameShape(result.size, image.size())) {
            refuseChanged(result.item.withPage(path));
        }
        output().addPage(pictures_.pageFor(output(), image, isJpeg ? Jpeg : Lossless), false);
        return output().getAllPages().back();
    }

    bool isWhole_;
    Warn warn_;
    std::map<QString, FileVersion> versions_; ///< From before any page was read.
    PDFVersion version_{1, 4};
    std::map<QString, Source> sources_;
    QPDF* locked_ = nullptr; ///< The first of them that needs a password. The result needs the same.
    PicturePages pictures_;
    std::unique_ptr<QPDF> collection_; ///< Unless the result is one whole source.
    std::unique_ptr<QPDFAcroFormDocumentHelper> form_;
    std::unique_ptr<InvisibleText> text_;
};

SearchablePdf::SearchablePdf(const std::vector<Item>& items, Warn warn)
    : document_(std::make_unique<Document>(items, std::move(warn))) {}

SearchablePdf::~SearchablePdf() = default;

void SearchablePdf::log(const QString& warning) {
    qWarning("%s", qUtf8Printable(warning));
}

void SearchablePdf::add(const PageResult& page, int quarterTurns) {
    namingPdf(page.item.withPage(page.item.path), [&] { document_->add(page, quarterTurns); });
}

void SearchablePdf::write(const ByteSink& sink) {
    namingPdf("PDF", [&] { document_->write(sink); });
}

bool SearchablePdf::wrote(const Item& file) {
    try {
        const std::unique_ptr<QPDF> pdf = parseSource(file);
        QPDFObjectHandle facts = pdf->getTrailer().getKey("/Info");
        return facts.isDictionary() && facts.hasKey(kOwnMark);
    } catch (const std::exception&) {
        return false;
    }
}

namespace {

class PdfWriter final : public ResultWriter {
public:
    explicit PdfWriter(const OutputRequest& request)
        : ResultWriter(request), isUpright_(request.isUpright),
          pdf_(request.items, [this](const QString& warning) { warnings_ << warning; }) {}

    QByteArray render(const PageResult& /*page*/, int /*number*/) const override { return {}; }
    void add(const PageResult& page, const QByteArray& /*rendered*/) override {
        pdf_.add(page, isUpright_ ? page.turn.value_or(uprightTurnOf(page).quarters) : 0);
    }
    void finish() override { pdf_.write(sink()); }
    QStringList warnings() const override { return warnings_; }

private:
    bool isUpright_;
    QStringList warnings_;
    SearchablePdf pdf_;
};

} // namespace

std::unique_ptr<ResultWriter> makePdfWriter(const OutputRequest& request) {
    return std::make_unique<PdfWriter>(request);
}

} // namespace glyphscope
