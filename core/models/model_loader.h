#pragma once

#include "core/models/model_choice.h"
#include "core/models/model_store.h"
#include "core/vision/model_files.h"
#include "core/vision/pipeline/pipeline.h"

namespace glyphscope {

struct Backend;

struct LoadedModel {
    std::shared_ptr<Pipeline> pipeline;
    QString model; ///< The one that was really loaded, as `--model` spells it.
    QString backend;
    /// Why the default text model could not be had, if something stands in for it: Tesseract's English network, or
    /// with the user's own recogniser the line finder. Otherwise empty.
    QString standInReason{};
    QString precision = "f32";
    std::shared_ptr<Backend> runsOn{};
    ModelFiles files{};
};

/// The file or folder that a model's name stands for. A catalogue model is downloaded if it is missing.
QString locateModel(const QString& name, const ModelStore& store, const DownloadControl& control);

/// With no `task`, the model decides, and the default reads text. Only that default has a stand-in: a model that was
/// named and cannot be had is an error.
LoadedModel loadModel(const ModelChoice& choice, const ModelStore& store, const std::shared_ptr<Backend>& backend,
                      const DownloadControl& control, std::optional<Task> task = std::nullopt);

/// The same model with the same settings, on another backend.
LoadedModel loadAgain(const LoadedModel& loaded, const std::shared_ptr<Backend>& backend, const std::stop_token& stop);

} // namespace glyphscope
