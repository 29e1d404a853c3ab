#pragma once

#include "core/input/pdf/pdf_objects.h"
#include "core/input/pdf_pages.h"
#include "core/qt/input_file.h"

#include <QFile>
#include <QPdfDocument>
#include <QTransform>

namespace glyphscope {

/// Qt draws the pages. It tells nothing of /UserUnit and form fields, so qpdf reads those.
class OpenPdf {
public:
    OpenPdf(PdfSource& source, QString path)
        : source_(source), path_(std::move(path)), version_(versionOf(path_)),
          file_(within(path_.toStdString(), [this] { return openInput(path_); })) {}

    bool isCurrent(const QString& path) const { return path == path_ && versionOf(path) == version_; }

    /// Valid until the next call. It is opened anew now and then, since the library keeps whatever it has parsed.
    QPdfDocument& document() {
        constexpr int kUses = 48;
        if (!document_ || --usesLeft_ == 0) {
            document_.reset();
            document_ = openDocument();
            usesLeft_ = kUses;
        }
        return *document_;
    }

    /// None if qpdf cannot make sense of a damaged file, which Qt may still draw.
    std::optional<QPDFPageObjectHelper> objectsOf(int page) {
        if (!isParsed_) {
            const QString password = document().password();
            isParsed_ = true;
            try {
                objects_ = parsePdf(path_, password, FileHandle::Held);
                pages_ = objects_->getAllPages();
            } catch (const std::exception&) {
                objects_.reset();
            }
        }
        return page >= 1 && page <= std::ssize(pages_) ? std::optional(QPDFPageObjectHelper(pages_[page - 1]))
                                                       : std::nullopt;
    }

private:
    std::unique_ptr<QPdfDocument> openDocument() {
        using enum QPdfDocument::Error;
        std::unique_lock lock(source_.passwordMutex_);
        const QStringList passwords = source_.passwords_;
        source_.lockedFiles_.remove(path_);
        lock.unlock();

        for (const QString& password : passwords) {
            auto document = std::make_unique<QPdfDocument>();
            document->setPassword(password);
            document->load(file_.get());
            const QPdfDocument::Error problem = document->error();
            if (problem == None && document->pageCount() > 0) {
                return document;
            }
            if (problem != IncorrectPassword) {
                failOn(path_, ErrorKind::BadInput,
                       problem == UnsupportedSecurityScheme ? tr("the PDF is encrypted in a way that cannot be read")
                                                            : tr("the PDF is damaged or cut short, or has no pages"));
            }
        }
        lock.lock();
        source_.lockedFiles_ << path_;
        failOn(path_, ErrorKind::BadInput,
               passwords.size() > 1 ? tr("the PDF needs another password than the one given")
                                    : tr("the PDF needs a password"));
    }

    PdfSource& source_;
    QString path_;
    FileVersion version_;
    std::unique_ptr<QFile> file_;
    std::unique_ptr<QPdfDocument> document_;
    int usesLeft_ = 0;
    bool isParsed_ = false;
    std::unique_ptr<QPDF> objects_;
    std::vector<QPDFObjectHandle> pages_;
};

/// Threads take turns. Errors name the file.
inline void withPdf(const Item& item, const std::function<void(OpenPdf&)>& work) {
    (item.pdfSource ? item.pdfSource : std::make_shared<PdfSource>())->use(item.path, work);
}

/// Qt 6.4 takes a text's y from the shown page's height, and minds neither the crop box's place nor the rotation.
inline QTransform libraryToPage(const QPdfDocument& document, int index) {
    return {1, 0, 0, -1, 0, document.pagePointSize(index).height()};
}

} // namespace glyphscope
