#pragma once

#include "gui/state/document/document_settings.h"
#include "gui/state/folder/page_turns.h"
#include "gui/state/outlines/outliner.h"
#include "gui/state/result_view.h"

namespace glyphscope::gui {

/// The window's state, with no widgets: what is open, the model, what it reads next, and what is shown.
class Workbench : public QObject {
    Q_OBJECT

public:
    Workbench(const ModelStore& store, const std::filesystem::path& pluginFolder);

    OpenImages& images() { return images_; }
    ActiveModel& model() { return model_; }
    ReadQueue& queue() { return queue_; }
    ResultView& view() { return view_; }
    FolderForms& forms() { return forms_; }
    PageTurns& turns() { return turns_; }
    DocumentSettings& documents() { return documents_; }
    Outliner& outliner() { return outliner_; }

    /// Set while anything slow is going on.
    std::optional<Progress> progress();
    void cancel();
    void setLabelling(bool isLabelling);

Q_SIGNALS:
    /// progress() may have a new value. It also may whenever the view has changed.
    void progressed();

private:
    OpenImages images_;
    ActiveModel model_;
    DocumentSettings documents_;
    Outliner outliner_;
    ReadQueue queue_{images_, model_};
    FolderForms forms_{images_};
    PageTurns turns_{images_};
    ResultView view_{images_, model_, queue_, forms_};
};

} // namespace glyphscope::gui
