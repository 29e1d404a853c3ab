#pragma once

#include "core/vision/ocr_model.h"
#include "core/workspace/model_store.h"

namespace glyphscope {

/// What a user chose. All are optional.
struct ModelChoice {
    QString model{}; ///< A catalogue name, "tessdata:CODE", a file or a folder. Empty for the default.
    QString detector{};
    QString orientation{};
    QString recogniser{};
    QString dictionary{};
};

struct LoadedReader {
    std::unique_ptr<TextReader> reader;
    QString model; ///< The one that was really loaded, as `--model` spells it.
    QString backend;
    /// Why the default model could not be had, if Tesseract's English network stands in for it. Otherwise empty.
    QString standInReason{};
};

/// The file or folder that a model's name stands for. A catalogue model is downloaded if it is missing.
QString locateModel(const QString& name, const ModelStore& store, const DownloadControl& control);

/// Only the default model has a stand-in: a model that was named and cannot be had is an error.
LoadedReader loadReader(const ModelChoice& choice, const ModelStore& store, const std::shared_ptr<Backend>& backend,
                        const DownloadControl& control);

} // namespace glyphscope
