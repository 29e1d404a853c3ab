#include "gui/folder_dialogs.h"

#include "gui/canvas/canvas.h"
#include "gui/classes/class_dialog.h"
#include "gui/classes/skeleton_dialog.h"
#include "gui/labels/label_controls.h"
#include "gui/quality/quality_dialog.h"

#include <QAction>
#include <QMainWindow>
#include <QPointer>

namespace glyphscope::gui {

void connectFolderDialogs(QMainWindow& window, LabelControls& labels, Canvas& canvas) {
    Workbench& workbench = labels.editor().workbench();
    QObject::connect(labels.actions().editClasses, &QAction::triggered, &labels, [&] {
        Q_EMIT labels.labeller().aboutToEdit();
        auto* dialog = new ClassDialog(labels.editor(), &window);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->open();
    });

    QObject::connect(labels.actions().editSkeleton, &QAction::triggered, &labels, [&] {
        auto* dialog = new SkeletonDialog(labels.editor(), &window);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->open();
    });
    const auto quality = std::make_shared<QPointer<QualityDialog>>();
    const auto showFault = [&](const Item& item, const Evaluation::Fault& fault) {
        labels.showShape(item, fault.shape);
        canvas.setHighlights({fault.outline});
        canvas.reveal(fault.outline.boundingRect());
    };
    QObject::connect(labels.actions().showQuality, &QAction::triggered, &labels, [&, quality, showFault] {
        if (!quality->isNull() && !(*quality)->isAboutFolderInView()) {
            delete *quality;
        }
        if (quality->isNull()) {
            *quality = new QualityDialog(workbench, &window);
            QObject::connect(*quality, &QualityDialog::faultChosen, &canvas, showFault);
            QObject::connect(*quality, &QDialog::finished, &canvas, [&canvas] { canvas.setHighlights({}); });
        }
        (*quality)->refresh();
        (*quality)->show();
        (*quality)->raise();
    });
    QObject::connect(&workbench.images(), &OpenImages::closing, &labels, [quality] { delete *quality; });
    QObject::connect(&workbench.images(), &OpenImages::moved, &canvas, [&canvas] { canvas.setHighlights({}); });
}

} // namespace glyphscope::gui
