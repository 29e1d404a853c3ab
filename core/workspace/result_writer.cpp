#include "core/workspace/result_writer.h"

#include "core/workspace/hocr.h"
#include "core/workspace/qt_strings.h"
#include "core/workspace/result_image.h"

#include <QSaveFile>

namespace glyphscope {

ResultWriter::ResultWriter(ResultFormat format, Task task, const std::vector<Item>& items, ByteSink sink)
    : format_(format), titlesPages_(items.size() > 1), sink_(std::move(sink)) {
    if (format == ResultFormat::Pdf) {
        pdf_ = std::make_unique<SearchablePdf>(items);
    } else if (format == ResultFormat::Hocr || format == ResultFormat::Csv) {
        sink_(format == ResultFormat::Hocr ? hocrHead() : csvHead(task));
    }
}

void ResultWriter::add(const PageResult& page) {
    switch (format_) {
    case ResultFormat::Pdf: return pdf_->add(page);
    case ResultFormat::Hocr: return sink_(hocrPage(page, ++pages_));
    case ResultFormat::Picture: return sink_(drawResult(page));
    default: return sink_(formatPage(page, format_, titlesPages_));
    }
}

void ResultWriter::finish() {
    if (pdf_) {
        pdf_->write(sink_);
    } else if (format_ == ResultFormat::Hocr) {
        sink_(hocrTail());
    }
}

void saveStreamed(const QString& path, const std::function<void(const ByteSink&)>& write) {
    QSaveFile file(path);
    const auto check = [&](bool isDone) {
        if (!isDone) {
            failOn(path, ErrorKind::Storage, file.errorString());
        }
    };
    check(file.open(QIODevice::WriteOnly));
    write([&](const QByteArray& bytes) { check(file.write(bytes) == bytes.size()); });
    check(file.commit());
}

} // namespace glyphscope
