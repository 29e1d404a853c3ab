#include "gui/state/document/document_maker.h"

#include "core/input/image_loader.h"
#include "core/input/image_view.h"
#include "core/input/pdf/pdf_typed_text.h"
#include "core/labels/predictions.h"
#include "core/models/download.h"
#include "core/qt/qt_strings.h"
#include "core/structure/typed/typed_lines.h"

#include <QImage>

namespace glyphscope::gui {

bool DocumentMaker::takesOwnTextOf(const Item& item) const {
    return choice_.usesPdfText && !reader_.pipeline.expired() && mayHaveTypedText(item);
}

StructureOptions DocumentMaker::structure(const DownloadControl& control) {
    const std::scoped_lock lock(loading_);
    const std::shared_ptr<Backend> backend = reader_.backend.lock();
    if (!structure_ && backend) {
        QStringList warnings;
        structure_ = loadStructureModels(choice_, store_, backend, control, warnings);
        const std::scoped_lock warningLock(warningMutex_);
        warnings_ += warnings;
    }
    return structure_.value_or(StructureOptions());
}

QStringList DocumentMaker::takeWarnings() {
    const std::scoped_lock lock(warningMutex_);
    return std::exchange(warnings_, {});
}

std::optional<DocumentMaker::Result> DocumentMaker::pageOf(const PageSnapshot& page, QImage image,
                                                           const DownloadControl& control) {
    QStringList warnings;
    ReadOptions options{.settings = reader_.settings, .run = {control.stop}};
    options.warn = [&](const std::string& warning) { warnings << QString::fromStdString(warning); };
    std::optional<PageResult> read = page.prediction();
    read = read && readsText(read->task) ? read : std::nullopt;
    const ImageLabels own = page.ownLabels();
    const auto picture = [&]() -> const QImage& { return image = image.isNull() ? loadImage(page.item) : image; };

    if (const std::shared_ptr<Pipeline> pipeline = reader_.pipeline.lock(); pipeline && takesOwnTextOf(page.item)) {
        const std::optional<std::vector<Region>> typed = typedLinesOf(page.item, picture(), *pipeline, options);
        if (typed || !read) {
            read = PageResult{.item = page.item, .size = image.size()};
            read->regions = typed ? *typed : pipeline->read(viewOf(image), options);
            read->regions = page.form ? page.form->linesToKeep(*read) : read->regions;
        }
    }
    const bool usesOwn = standForLines(own, read.has_value());
    if (!read && !usesOwn) {
        return std::nullopt;
    }
    Result result{read.value_or(PageResult{.size = own.size}), {}};
    result.read.item = page.item;
    result.read.turn = page.turn;
    result.shown = usesOwn ? withLabels(result.read, own) : result.read;
    if (!result.shown.layout) {
        result.shown.layout = findLayout(picture(), result.shown, structure(control), options);
    }
    result.shown.warnings += warnings;
    return result;
}

} // namespace glyphscope::gui
