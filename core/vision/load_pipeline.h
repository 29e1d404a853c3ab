#pragma once

#include "core/runtime/backend.h"
#include "core/vision/model_files.h"
#include "core/vision/pipeline/pipeline.h"

#include <optional>

namespace glyphscope {

class LayoutModel;
class TableModel;

/// The networks that a file or a folder holds. Throws for a folder with none.
std::vector<std::filesystem::path> networksAt(const std::filesystem::path& path);

/// Sorts files and folders that were given together into the parts of one model. Errors name the file.
ModelFiles sortIntoParts(const std::vector<std::filesystem::path>& paths, HostEvaluator evaluate);

/// With no `task`, the networks decide; with one, a model for another task is an error. Errors name the file.
std::unique_ptr<Pipeline> loadPipeline(const ModelFiles& files, std::optional<Task> task,
                                       const std::shared_ptr<Backend>& backend, const RunContext& context = {});

/// From a file, or a folder with one network. Errors name the file.
std::shared_ptr<LayoutModel> layoutModelAt(const std::filesystem::path& path, const std::shared_ptr<Backend>& backend,
                                           const RunContext& context = {});
std::shared_ptr<TableModel> tableModelAt(const std::filesystem::path& path, const std::shared_ptr<Backend>& backend,
                                         const RunContext& context = {});

} // namespace glyphscope
