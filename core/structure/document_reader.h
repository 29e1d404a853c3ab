#pragma once

#include "core/structure/layout_finder.h"

namespace glyphscope {

class ModelStore;
struct Backend;
struct DownloadControl;

/// Fills a page with a PDF's own text if `usesPdfText` and it has any, and with `structure` finds its blocks too.
PageReader documentReader(bool usesPdfText, std::optional<StructureOptions> structure);

/// As `--layout-model` and `--table-model` take them. An empty name, or "none", stands for the rules.
struct StructureChoice {
    QString layoutModel{};
    QString tableModel{};
    friend bool operator==(const StructureChoice&, const StructureChoice&) = default;
};

/// A model that cannot be had or loaded is left out, with one sentence in `warnings`.
StructureOptions loadStructureModels(const StructureChoice& choice, const ModelStore& store,
                                     const std::shared_ptr<Backend>& backend, const DownloadControl& control,
                                     QStringList& warnings);

} // namespace glyphscope
