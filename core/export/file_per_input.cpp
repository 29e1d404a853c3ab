#include "core/export/file_per_input.h"

#include "core/export/overwrite_check.h"

namespace glyphscope {

namespace {

class WriterPerInput final : public ResultWriter {
public:
    WriterPerInput(const OutputFormat& format, const OutputRequest& request, QHash<QString, QString> paths)
        : ResultWriter(request), format_(format), task_(request.task), paths_(std::move(paths)),
          renderer_(format.makeWriter({.task = task_})) {
        for (const Item& item : request.items) {
            items_[item.path].push_back(item);
        }
    }

    QByteArray render(const PageResult& page, int number) const override { return renderer_->render(page, number); }

    void add(const PageResult& page, const QByteArray& rendered) override {
        const std::vector<Item>& items = items_[page.item.path];
        if (page.item.path != input_ || !writer_) {
            finish();
            input_ = page.item.path;
            const QString path = paths_.value(input_);
            refuseToOverwrite(path, {page.item}, &format_);
            file_ = std::make_unique<SafeFile>(path);
            writer_ = format_.makeWriter({.task = task_,
                                          .items = items,
                                          .sink = [this](const QByteArray& bytes) { file_->write(bytes); },
                                          .path = path});
        }
        writer_->add(page, rendered);
        if (page.item == items.back()) {
            finish();
        }
    }

    void finish() override {
        if (const std::unique_ptr<ResultWriter> writer = std::move(writer_)) {
            writer->finish();
            file_->commit();
            warnings_ += writer->warnings();
        }
    }

    QStringList warnings() const override { return warnings_; }

private:
    const OutputFormat& format_;
    Task task_;
    QHash<QString, QString> paths_;
    QHash<QString, std::vector<Item>> items_;
    std::unique_ptr<ResultWriter> renderer_;
    QString input_;
    std::unique_ptr<SafeFile> file_;
    std::unique_ptr<ResultWriter> writer_;
    QStringList warnings_;
};

} // namespace

std::unique_ptr<ResultWriter> makeWriterPerInput(const OutputFormat& format, const OutputRequest& request,
                                                 QHash<QString, QString> paths) {
    return std::make_unique<WriterPerInput>(format, request, std::move(paths));
}

} // namespace glyphscope
