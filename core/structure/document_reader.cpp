#include "core/structure/document_reader.h"

#include "core/input/image_view.h"
#include "core/models/structure/structure_loader.h"
#include "core/qt/qt_strings.h"
#include "core/structure/typed/typed_lines.h"

#include <QImage>

namespace glyphscope {

PageReader documentReader(bool usesPdfText, std::optional<StructureOptions> structure) {
    return [usesPdfText, structure = std::move(structure)](PageResult& page, const QImage& image, Pipeline& reader,
                                                           const ReadOptions& options) {
        std::optional<std::vector<Region>> typed =
            usesPdfText ? typedLinesOf(page.item, image, reader, options) : std::nullopt;
        page.regions = typed ? std::move(*typed) : reader.read(viewOf(image), options);
        if (structure) {
            page.layout = findLayout(image, page, *structure, options);
        }
    };
}

StructureOptions loadStructureModels(const StructureChoice& choice, const ModelStore& store,
                                     const std::shared_ptr<Backend>& backend, const DownloadControl& control,
                                     QStringList& warnings) {
    const auto attempt = [&](const QString& name, auto load) -> decltype(load(name, store, backend, control)) {
        try {
            return name.isEmpty() || name == "none" ? nullptr : load(name, store, backend, control);
        } catch (const Error& error) {
            warnings << tr("%1 is not used, and the rules do its work: %2").arg(name, describe(error));
            return nullptr;
        }
    };
    return {attempt(choice.layoutModel, loadLayoutModel), attempt(choice.tableModel, loadTableModel)};
}

} // namespace glyphscope
