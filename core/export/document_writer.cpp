#include "core/export/document_writer.h"

#include "core/documents/heading_levels.h"
#include "core/documents/part_joiner.h"
#include "core/input/image_loader.h"
#include "core/qt/qt_strings.h"
#include "core/structure/layout_finder.h"
#include "core/structure/page_content.h"

#include <QCryptographicHash>
#include <QDir>
#include <QImage>
#include <QTemporaryFile>
#include <QUrl>

namespace glyphscope {

namespace {

/// In a folder beside the document, and named by their contents, so that none is ever replaced by another.
PictureSink picturesBeside(const QString& document) {
    return [document = QFileInfo(document)](const DocumentPicture& picture) -> QString {
        const QString folder = document.completeBaseName() + "_files";
        const QString name = folder + '/' +
                             QCryptographicHash::hash(picture.bytes, QCryptographicHash::Sha1).toHex().left(12) + '.' +
                             picture.suffix();
        if (!document.dir().mkpath(folder)) {
            failOn(document.dir().filePath(folder), ErrorKind::Storage, tr("this folder cannot be created"));
        }
        replaceFile(document.dir().filePath(name), picture.bytes);
        return QUrl::toPercentEncoding(name, "/");
    };
}

class DocumentWriter final : public ResultWriter {
public:
    DocumentWriter(const OutputRequest& request, MakeFormatter makeFormatter)
        : ResultWriter(request), makeFormatter_(makeFormatter), path_(request.path), items_(request.items) {}

    QByteArray render(const PageResult& page, int /*number*/) const override {
        const bool needsImage = !page.layout || std::ranges::any_of(page.layout->blocks, &PageBlock::isPicture);
        const QImage image = needsImage ? loadImage(page.item) : QImage();
        const PageLayout layout = page.layout ? *page.layout : findLayout(image, page);
        return packParts(partsOf(contentOf(layout, page.regions), layout.frame, image));
    }

    void add(const PageResult& page, const QByteArray& rendered) override {
        if (!spool_.isOpen() && !spool_.open()) {
            failOn(QDir::tempPath(), ErrorKind::Storage, spool_.errorString());
        }
        writeThrough(spool_, rendered);
        std::ranges::for_each(unpackParts(rendered), [this](const DocumentPart& part) { levels_.note(part); });
        // Scans of single pages follow one another, but a file of several pages is a document of its own.
        const auto own = std::find(items_.begin() + next_, items_.end(), page.item);
        const Item& item = page.item;
        const bool isNextPage = item.path == last_.path
                                    ? item.page == last_.page + 1
                                    : item.pageCount == 1 && last_.pageCount == 1 && item.folder() == last_.folder();
        pages_.push_back({rendered.size(), isNextPage && own == items_.begin() + next_});
        next_ = own != items_.end() ? own + 1 - items_.begin() : next_;
        last_ = item;
    }

    void finish() override {
        const QString name = items_.empty() ? path_ : items_.front().path;
        const std::unique_ptr<DocumentFormatter> formatter =
            makeFormatter_({sink(), QFileInfo(path_.isEmpty() ? name : path_).completeBaseName(),
                            path_.isEmpty() ? PictureSink() : picturesBeside(path_)});
        PartJoiner joiner([&](const DocumentPart& part) { formatter->write(part); });
        if (spool_.isOpen()) {
            spool_.seek(0);
        }
        for (const SpooledPage& page : pages_) {
            const QByteArray bytes = spool_.read(page.bytes);
            if (bytes.size() != page.bytes) {
                failOn(spool_.fileName(), ErrorKind::Storage, spool_.errorString());
            }
            if (!page.followsLast) {
                joiner.flush();
            }
            joiner.addPage(levels_.applyTo(unpackParts(bytes)));
        }
        joiner.flush();
        for (const QString& warning : formatter->finish()) {
            warnings_ << (path_.isEmpty() ? name : path_) + ": " + warning;
        }
    }

    QStringList warnings() const override { return warnings_; }

private:
    struct SpooledPage {
        qint64 bytes;
        bool followsLast;
    };

    MakeFormatter makeFormatter_;
    QString path_;
    std::vector<Item> items_;
    std::ptrdiff_t next_ = 0; ///< The item that comes next unless it fails.
    Item last_;
    QTemporaryFile spool_;
    std::vector<SpooledPage> pages_;
    HeadingLevels levels_;
    QStringList warnings_;
};

} // namespace

std::unique_ptr<ResultWriter> makeDocumentWriter(const OutputRequest& request, MakeFormatter makeFormatter) {
    return std::make_unique<DocumentWriter>(request, makeFormatter);
}

} // namespace glyphscope
