#pragma once

#include "core/labels/annotation.h"
#include "core/labels/shapes/mask_forms.h"
#include "core/vision/segmentation/segmenter.h"
#include "gui/jobs/worker.h"
#include "gui/labels/label_actions.h"
#include "gui/state/folder/page_snapshot.h"

#include <QObject>

namespace glyphscope::gui {

class FolderEditor;
class NoticeBar;
class Outliner;

/// Chooses the model for outlines, and has it turn boxes into outlines. That is one step to undo, however many images
/// it takes. A stop keeps what is done.
class OutlineCommands : public QObject {
    Q_OBJECT

public:
    OutlineCommands(FolderEditor& editor, const LabelActions& actions, NoticeBar& notice);

private:
    struct OutlinedPage {
        int row = 0;
        ImageLabels before{};
        std::map<qint64, QList<Geometry>> outlines{}; ///< By their boxes' ids.
        int missed = 0;
        QString problem{};
    };

    void refresh();
    void fillModelMenu();
    /// With no `ids`, all of their boxes.
    void start(std::map<int, PageSnapshot> pages, const QSet<qint64>& ids);
    void runOnceLoaded();
    static OutlinedPage outlinePage(Segmenter& model, const PageSnapshot& page, const QSet<qint64>& ids,
                                    OutlineForm form, const std::stop_token& stop);
    void finish();
    /// Returns how many boxes it has replaced.
    int apply(const std::vector<OutlinedPage>& pages);

    FolderEditor& editor_;
    Outliner& outliner_;
    const LabelActions& actions_;
    NoticeBar& notice_;
    std::map<int, PageSnapshot> waiting_; ///< For the model.
    QSet<qint64> ids_;
    std::vector<OutlinedPage> done_;
    Worker worker_;
    Ticket job_;
};

} // namespace glyphscope::gui
