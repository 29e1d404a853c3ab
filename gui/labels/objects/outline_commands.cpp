#include "gui/labels/objects/outline_commands.h"

#include "core/input/image_loader.h"
#include "core/input/image_view.h"
#include "core/labels/groups.h"
#include "core/labels/outlines.h"
#include "core/models/model_store.h"
#include "core/qt/qt_strings.h"
#include "core/vision/pipeline/box.h"
#include "gui/labels/editing/folder_editor.h"
#include "gui/labels/editing/labeller.h"
#include "gui/state/workbench.h"
#include "gui/widgets/file_dialogs.h"
#include "gui/widgets/notices/notice_bar.h"
#include "gui/widgets/plain_text.h"

#include <QActionGroup>
#include <QApplication>
#include <QFileInfo>
#include <QMenu>

namespace glyphscope::gui {
namespace {

bool isObjectBox(const Annotation& shape) {
    const Geometry& geometry = shape.geometry;
    return !shape.isText() && !shape.isUnreadable &&
           (geometry.is<RectangleShape>() || geometry.is<RotatedShape>() || geometry.is<QuadShape>());
}

/// Only a box that is still as it was when the model saw it.
int replaceBoxes(ImageLabels& labels, const ImageLabels& before, const std::map<qint64, QList<Geometry>>& outlines) {
    QHash<qint64, Geometry> seen;
    for (const Annotation& shape : before.shapes) {
        seen.insert(shape.id, shape.geometry);
    }
    qint64 nextGroup = unusedGroupAmong(labels.shapes);
    labels.lastId = labels.highestId();
    int count = 0;
    for (Annotation shape : std::exchange(labels.shapes, {})) {
        const auto found = outlines.find(shape.id);
        if (found == outlines.end() || seen[shape.id] != shape.geometry) {
            labels.shapes << shape;
            continue;
        }
        if (found->second.size() > 1 && shape.group().isEmpty()) {
            shape.extra[Annotation::kGroupKey] = nextGroup++;
        }
        shape.extra.remove("shape_type");
        for (qsizetype part = 0; part < found->second.size(); ++part) {
            shape.geometry = found->second[part];
            shape.id = part == 0 ? shape.id : ++labels.lastId;
            labels.shapes << shape;
        }
        ++count;
    }
    return count;
}

} // namespace

OutlineCommands::OutlineCommands(FolderEditor& editor, const LabelActions& actions, NoticeBar& notice)
    : editor_(editor), outliner_(editor.workbench().outliner()), actions_(actions), notice_(notice) {
    Labeller& labeller = editor.labeller();
    Workbench& workbench = editor.workbench();
    connect(actions.outlineSelected, &QAction::triggered, this, [&] {
        QSet<qint64> ids;
        for (const Annotation& shape : labeller.selected()) {
            ids << shape.id;
        }
        const int row = workbench.images().currentRow();
        start(snapshotsOf(workbench, [row](int each) { return each == row; }), ids);
    });
    connect(actions.outlineFolder, &QAction::triggered, this, [&] {
        const std::vector<Page>& pages = workbench.images().items().pages();
        start(
            snapshotsOf(workbench,
                        [&](int row) { return pages[row].labels.state != LabelState::New || pages[row].hasResult(); }),
            {});
    });
    connect(actions.outlineModels, &QMenu::aboutToShow, this, &OutlineCommands::fillModelMenu);
    connect(&outliner_, &Outliner::changed, this, &OutlineCommands::runOnceLoaded);
    connect(&outliner_, &Outliner::cancelled, this, &OutlineCommands::finish);
    connect(&workbench.images(), &OpenImages::aboutToClose, this, &OutlineCommands::finish);
    connect(&labeller, &Labeller::outlinesDropped, this, [this](int count) {
        notice_.present({tr("Outlines that were not ready yet, and were not kept: %L1").arg(count)});
    });
    connect(&outliner_, &Outliner::failed, this, [this](const QString& message) {
        waiting_.clear();
        refresh();
        notice_.present(
            {message, true, {}, tr("Choose another model"), [this] { actions_.outlineModels->popup(QCursor::pos()); }});
    });
    connect(&outliner_, &Outliner::chosen, this, [this] {
        const QString name = outliner_.model().isEmpty() ? infoOf(Task::Segmentation).defaultModel
                                                         : QFileInfo(outliner_.model()).fileName();
        notice_.present(
            {tr("%1 now makes the outlines. Choose the tool “Click to outline” to use it.").arg(name), false});
    });
    connect(&labeller, &Labeller::changed, this, &OutlineCommands::refresh);
    connect(&workbench.view(), &ResultView::changed, this, &OutlineCommands::refresh);
    connect(&labeller.selection(), &QItemSelectionModel::selectionChanged, this, &OutlineCommands::refresh);
    refresh();
}

void OutlineCommands::refresh() {
    const bool isIdle = waiting_.empty() && !job_.isHeld();
    OpenImages& images = editor_.workbench().images();
    actions_.outlineSelected->setEnabled(isIdle && editor_.labeller().canEdit() &&
                                         std::ranges::any_of(editor_.labeller().selected(), isObjectBox));
    actions_.outlineFolder->setEnabled(isIdle && images.currentPage() != nullptr &&
                                       images.storeSync().openLabels() != nullptr);
}

void OutlineCommands::fillModelMenu() {
    QMenu& menu = *actions_.outlineModels;
    menu.clear();
    delete menu.findChild<QActionGroup*>();
    auto* group = new QActionGroup(&menu);
    const auto add = [&](const QString& caption, const QString& name) {
        QAction* action =
            group->addAction(menu.addAction(plainCaption(caption), this, [this, name] { outliner_.choose(name); }));
        action->setCheckable(true);
        action->setChecked(name == outliner_.model() || (outliner_.model().isEmpty() && group->actions().size() == 1));
    };
    for (const ModelEntry& entry : outliner_.store().entries()) {
        if (needsPrompts(entry.task)) {
            add(entry.state == ModelEntry::State::Installed
                    ? entry.title
                    : tr("%1 (%2 download)").arg(entry.title, Progress::sizeText(entry.bytes)),
                entry.name);
        }
    }
    if (group->checkedAction() == nullptr && !outliner_.model().isEmpty()) {
        add(QFileInfo(outliner_.model()).fileName(), outliner_.model());
    }
    menu.addSeparator();
    menu.addAction(tr("A model folder…"), this, [this] {
        if (const QString folder = askForDirectory(QApplication::activeWindow(), "models", tr("Open a model"));
            !folder.isEmpty()) {
            outliner_.choose(folder);
        }
    });
}

void OutlineCommands::start(std::map<int, PageSnapshot> pages, const QSet<qint64>& ids) {
    if (pages.empty()) {
        notice_.present({tr("There are no boxes of objects to outline."), false});
        return;
    }
    waiting_ = std::move(pages);
    ids_ = ids;
    outliner_.load();
    runOnceLoaded();
    refresh();
}

OutlineCommands::OutlinedPage OutlineCommands::outlinePage(Segmenter& model, const PageSnapshot& page,
                                                           const QSet<qint64>& ids, OutlineForm form,
                                                           const std::stop_token& stop) {
    OutlinedPage result;
    try {
        result.before = page.labelsToEdit();
        result.before.shapes.removeIf([&](const Annotation& shape) {
            return !isObjectBox(shape) || (!ids.isEmpty() && !ids.contains(shape.id));
        });
        if (result.before.shapes.isEmpty()) {
            return result;
        }
        const ReadOptions options{.run = {stop}};
        const QImage image = loadImage(page.item);
        const ImageEncoding encoding = model.encode(viewOf(image), options);
        for (const Annotation& shape : std::as_const(result.before.shapes)) {
            const bool isInside = shape.geometry.bounds().intersects(image.rect());
            const std::vector<Region> found =
                isInside ? model.outline(encoding, {.box = quadOf(shape)}, options) : std::vector<Region>();
            if (found.empty()) {
                ++result.missed;
            } else {
                result.outlines[shape.id] =
                    shapesFromMask(std::get<MaskOutline>(found.front().outline).mask, form, image.size());
            }
        }
    } catch (const Error& error) {
        result.problem = describe(error);
    }
    return result;
}

void OutlineCommands::runOnceLoaded() {
    if (waiting_.empty() || !outliner_.segmenter()) {
        return;
    }
    const OutlineForm chosen = editor_.labeller().toolSettings().outlineForm;
    const auto pages = std::make_shared<const std::map<int, PageSnapshot>>(std::exchange(waiting_, {}));
    const auto show = [this, count = pages->size()] {
        const std::size_t done = std::min(done_.size(), count - 1);
        outliner_.showProgress(
            Progress{tr("Outlining the boxes of image %L1 of %L2").arg(done + 1).arg(count),
                     count > 1 ? static_cast<double>(done) / static_cast<double>(count) : Progress::kUnknown});
    };
    const auto work = [this, pages, show, ids = ids_, model = outliner_.segmenter(),
                       form = chosen == OutlineForm::Box ? OutlineForm::Polygon : chosen](const JobLink& link) {
        for (const auto& [row, page] : *pages) {
            RunContext{link.stop()}.checkpoint();
            OutlinedPage result = outlinePage(*model, page, ids, form, link.stop());
            result.row = row;
            link.send([this, show, result] {
                done_.push_back(result);
                show();
            });
        }
        return true;
    };
    job_ = worker_.start(
        work, [this](bool /*unused*/) { finish(); },
        [this](const QString& message) {
            done_.push_back({.problem = message});
            finish();
        });
    show();
}

int OutlineCommands::apply(const std::vector<OutlinedPage>& pages) {
    std::vector<int> rows;
    for (const OutlinedPage& page : pages) {
        if (!page.outlines.empty()) {
            rows.push_back(page.row);
        }
    }
    int count = 0;
    const auto fill = [&](FolderEdit& edit) {
        for (const OutlinedPage& page : pages) {
            if (page.outlines.empty()) {
                continue;
            }
            const PageSnapshot now = snapshotOf(editor_.workbench(), page.row);
            ImageLabels labels = now.labelsToEdit();
            if (const int replaced = replaceBoxes(labels, page.before, page.outlines); replaced > 0) {
                labels.state = LabelState::Edited; // Nobody has seen the outlines yet.
                edit.labels.emplace_back(now.item, labels);
                count += replaced;
            }
        }
    };
    return !rows.empty() && !editor_.applyToMany(tr("outlining"), rows, fill) ? -1 : count;
}

void OutlineCommands::finish() {
    const bool wasRunning = job_.isHeld();
    const std::vector<OutlinedPage> pages = std::exchange(done_, {});
    waiting_.clear();
    job_ = {};
    refresh();
    if (!wasRunning) {
        return;
    }
    outliner_.showProgress(std::nullopt);
    const int count = apply(pages);
    QStringList problems;
    int missed = 0;
    for (const OutlinedPage& page : pages) {
        missed += page.missed;
        problems += page.problem.isEmpty() ? QStringList() : QStringList{page.problem};
    }
    if (count < 0 || (!ids_.isEmpty() && count > 0 && missed == 0)) {
        return; // The failure to save is reported, and a few outlines speak for themselves.
    }
    QStringList sentences{count == 0 ? tr("No box became an outline.")
                                     : tr("Boxes that became outlines: %L1. Their images need confirming.").arg(count)};
    if (missed > 0) {
        sentences << tr("Boxes in which the model found nothing: %L1.").arg(missed);
    }
    if (!problems.isEmpty()) {
        sentences << tr("Images that failed: %L1. The first is %2").arg(problems.size()).arg(problems.front());
    }
    notice_.present({sentences.join(' '), !problems.isEmpty()});
}

} // namespace glyphscope::gui
