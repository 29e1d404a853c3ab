#pragma once

#include "cli/arguments.h"
#include "core/input/item.h"
#include "core/models/model_loader.h"

namespace glyphscope::cli {

/// The flags that point at objects: points and a box for `segment`, and examples for `detect`.
class PromptOptions {
public:
    static QList<QCommandLineOption> optionsFor(Task task);

    /// Checks the flags, and touches no file.
    explicit PromptOptions(const Arguments& arguments);

    /// Reads the examples. Throws if the model needs another kind of prompt.
    void applyTo(ReadOptions& options, const LoadedModel& loaded, const std::shared_ptr<PdfSource>& pdfSource) const;
    /// What stands for the points and the box in a run's key. It is empty if there are none.
    QByteArray key() const;

private:
    struct Example {
        QString name;
        QString image;
        std::optional<Quad> box;
    };

    Prompt prompt_;
    std::vector<Example> examples_;
};

} // namespace glyphscope::cli
