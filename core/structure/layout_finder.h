#pragma once

class QImage;

#include "core/layout/page_layout.h"
#include "core/results/page_result.h"

#include <memory>

namespace glyphscope {

class LayoutModel;
class TableModel;

/// How pages are taken apart. With no models, rules do it all.
struct StructureOptions {
    std::shared_ptr<LayoutModel> layoutModel{};
    std::shared_ptr<TableModel> tableModel{};
    bool isOneTable = false; ///< The whole image is.
};

/// The blocks of a page whose lines have been read. Of `reading`, only what a model's run takes applies. Any threads
/// may call this at once.
PageLayout findLayout(const QImage& image, const PageResult& page, const StructureOptions& options = {},
                      const ReadOptions& reading = {});

/// The cells of a table that fills `box`, by rules.
TableGrid findGrid(const QImage& image, std::span<const Region> lines, const UprightFrame& frame, const Box& box);

} // namespace glyphscope
