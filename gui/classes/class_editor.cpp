#include "gui/classes/class_editor.h"

#include "gui/labels/editing/folder_editor.h"
#include "gui/state/folder/page_snapshot.h"
#include "gui/state/workbench.h"

namespace glyphscope::gui {

ClassEditor::ClassEditor(FolderEditor& editor)
    : editor_(editor), workbench_(editor.workbench()),
      store_(workbench_.images().storeSync().openLabels()->storeOf(workbench_.images().currentPage()->item)),
      row_(workbench_.images().currentRow()) {}

std::vector<Item> ClassEditor::labelledItems() const {
    const OpenLabels& openLabels = *workbench_.images().storeSync().openLabels();
    std::map<std::pair<QString, int>, Item> items;
    const QString own = workbench_.images().items().pages()[row_].item.folder();
    for (const auto& [name, page] : store_->labelledPages()) {
        items[{name, page}] = {own.endsWith('/') ? own + name : name, page};
    }
    for (const Page& page : workbench_.images().items().pages()) { // As the window spells them.
        if (page.labels.state != LabelState::New && openLabels.storeOf(page.item) == store_) {
            items[{page.item.fileName(), page.item.page}] = page.item;
        }
    }
    std::vector<Item> all(items.size());
    std::ranges::transform(items, all.begin(), [](const auto& each) { return each.second; });
    return all;
}

ClassSet ClassEditor::classesWithColours() const {
    return ClassColours(classes(), workbench_.model().traits().classNames).pinnedIn(classes());
}

void ClassEditor::rename(const QString& step, const QStringList& from, const QString& to) {
    editor_.applyToMany(step, {row_}, [&](FolderEdit& edit) {
        ClassSet& set = edit.classes[store_.get()] = classesWithColours();
        for (const QString& name : from) {
            set.rename(name, to);
        }
        for (const Item& item : labelledItems()) {
            ImageLabels labels = workbench_.images().storeSync().openLabels()->documentOf(item).labels();
            if (std::ranges::count_if(from, [&](const QString& name) { return renameClass(labels, name, to); }) > 0) {
                edit.labels.emplace_back(item, labels);
            }
        }
    });
    recount();
}

void ClassEditor::setSkeleton(const QString& name, const Skeleton& skeleton) {
    editor_.applyToMany(tr("skeleton"), {row_}, [&](FolderEdit& edit) {
        const ClassSet before = classesWithColours();
        (edit.classes[store_.get()] = before).skeletons[name] = skeleton;
        for (const Item& item : labelledItems()) {
            const ImageLabels own = workbench_.images().storeSync().openLabels()->documentOf(item).labels();
            ImageLabels labels = own;
            for (Annotation& shape : labels.shapes) {
                if (const auto* posed = shape.geometry.as<KeyPointShape>(); posed != nullptr && shape.label == name) {
                    shape.geometry =
                        posed->reordered(before.skeletonOf(name, posed->keyPoints.size()).placesIn(skeleton));
                }
            }
            if (labels != own) {
                edit.labels.emplace_back(item, labels);
            }
        }
    });
}

void ClassEditor::change(const QString& step, const std::function<void(ClassSet&)>& edit) {
    const ClassSet before = classes();
    editor_.applyToMany(step, {row_}, [&](FolderEdit& all) { edit(all.classes[store_.get()] = classesWithColours()); });
    classes().modelMap != before.modelMap ? recount() : Q_EMIT changed();
}

void ClassEditor::recount() {
    const std::vector<Page>& pages = workbench_.images().items().pages();
    const bool predicts = findsObjects(workbench_.model().traits().task);
    const auto unlabelled = std::make_shared<const std::map<int, PageSnapshot>>(snapshotsOf(workbench_, [&](int row) {
        return predicts && pages[row].labels.state == LabelState::New && pages[row].hasResult();
    }));
    const auto work = [store = store_, items = labelledItems(), unlabelled](const JobLink& link) {
        QMap<QString, Count> counts;
        for (const Item& item : items) {
            RunContext{link.stop()}.checkpoint();
            QSet<QString> seen;
            for (const Annotations shapes = store->labelsOf(item).shapes; const Annotation& shape : shapes) {
                ++counts[shape.label].boxes;
                counts[shape.label].images += seen.contains(shape.label) ? 0 : 1;
                seen << shape.label;
            }
        }
        for (const auto& [row, page] : *unlabelled) {
            RunContext{link.stop()}.checkpoint();
            for (const Annotations shapes = page.store == store ? page.labelsToEdit().shapes : Annotations();
                 const Annotation& shape : shapes) {
                ++counts[shape.label].predicted;
            }
        }
        counts.remove({});
        return counts;
    };
    const auto take = [this](const QMap<QString, Count>& counts) {
        counting_ = {};
        counts_ = counts;
        Q_EMIT changed();
    };
    counts_.clear();
    counting_ = worker_.start(work, take, [this, take](const QString& message) {
        take({});
        Q_EMIT failed(message);
    });
    Q_EMIT changed();
}

} // namespace glyphscope::gui
