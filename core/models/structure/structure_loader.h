#pragma once

#include "core/models/model_store.h"

namespace glyphscope {

struct Backend;
class LayoutModel;
class TableModel;

/// `name` is a catalogue name, a file or a folder. A catalogue model is downloaded if it is missing. A model that
/// cannot be had or is for another job is an Error, and `control.stop` ends the work with Cancelled.
std::shared_ptr<LayoutModel> loadLayoutModel(const QString& name, const ModelStore& store,
                                             const std::shared_ptr<Backend>& backend, const DownloadControl& control);
std::shared_ptr<TableModel> loadTableModel(const QString& name, const ModelStore& store,
                                           const std::shared_ptr<Backend>& backend, const DownloadControl& control);

} // namespace glyphscope
