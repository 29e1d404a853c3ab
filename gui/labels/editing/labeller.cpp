#include "gui/labels/editing/labeller.h"

#include "core/input/image_view.h"
#include "core/labels/edits.h"
#include "core/labels/formats/conventions.h"
#include "core/labels/groups.h"
#include "core/labels/outlines.h"
#include "core/models/model_loader.h"
#include "gui/canvas/object_painter.h"
#include "gui/canvas/region_painter.h"

#include <QJsonArray>

namespace glyphscope::gui {

Labeller::Labeller(Workbench& workbench) : workbench_(workbench) {
    connect(&workbench.view(), &ResultView::changed, this, &Labeller::refresh);
    connect(&workbench.images(), &OpenImages::aboutToLeave, this, &Labeller::aboutToEdit);
    connect(&workbench.images(), &OpenImages::opened, this, [this] {
        recognitions_.clear();
        drawingClass_.reset();
        setOn(false);
    });
}

void Labeller::setOn(bool isOn) {
    Q_EMIT aboutToEdit();
    isOn_ = isOn;
    item_.reset();
    refusal_.clear();
    workbench_.setLabelling(isOn); // Which refreshes.
    Q_EMIT changed();
}

bool Labeller::canEdit() const {
    return item_ && isWritable_ && !workbench_.images().picture().isNull() &&
           workbench_.images().storeSync().openLabels() != nullptr;
}

const Document* Labeller::document() const {
    return canEdit() && item_ ? &workbench_.images().storeSync().openLabels()->documentOf(*item_) : nullptr;
}

void Labeller::refresh() {
    const Page* page = workbench_.images().currentPage();
    OpenLabels* openLabels = workbench_.images().storeSync().openLabels();
    if (!isOn_ || page == nullptr || openLabels == nullptr) {
        item_.reset();
        present({}, {});
        return;
    }
    if (item_ != page->item) {
        item_ = page->item;
        selection_.clear();
        suggestionInView_ = -1;
        try {
            isWritable_ = false;
            workbench_.images().storeSync().claim(page->item);
            isWritable_ = true;
        } catch (const Error& error) {
            if (refusal_ != describe(error)) {
                refusal_ = describe(error);
                Q_EMIT storageFailed(error);
            }
        }
    } else if (isBusy_) {
        return;
    }
    Annotations predicted;
    const bool isPredicted = page->result && (!labelsObjects_ || !readsText(page->result->task));
    if (isPredicted) {
        const std::shared_ptr<const Form> form = workbench_.forms().formOf(page->item);
        predicted = annotationsOf(
            {.item = page->item, .regions = form ? form->linesToKeep(*page->result) : page->result->regions},
            workbench_.images().items().filter().threshold);
        predicted = workbench_.view().classSet().mapped(predicted);
    }
    ImageLabels labels;
    try {
        labels = openLabels->documentOf(page->item).labels();
    } catch (const Error&) {
        isWritable_ = false; // Claiming has said why.
    }
    if (labels.state == LabelState::New) {
        labels = {isPredicted ? LabelState::Predicted : LabelState::New, predicted};
    }
    labels.size = workbench_.images().picture().isNull() ? labels.size : workbench_.images().picture().image().size();
    present(std::move(labels), predicted);
}

void Labeller::present(ImageLabels labels, Annotations predicted) {
    QStringList classes =
        item_ ? workbench_.images().storeSync().openLabels()->storeOf(*item_)->classes() : QStringList();
    for (const Annotation& shape : std::as_const(labels.shapes)) {
        if (!shape.isText()) {
            classes << shape.label;
        }
    }
    classes += drawingClass_.value_or(QString()).isEmpty() ? QStringList() : QStringList{drawingClass()};
    classes.removeDuplicates();
    const QSet<QString>& hidden = workbench_.view().hiddenClasses();
    const ClassColours& colours = workbench_.view().regions().classColours();
    const ClassSet skeletons = knownSkeletons();
    if (skeletons == skeletons_ && labels == whole_ && predicted == predicted_ && classes == classes_ &&
        hidden == hidden_ && colours == colours_) {
        return;
    }
    Ids ids;
    for (const Annotation& shape : selected()) {
        ids << shape.id;
    }
    hidden_ = hidden;
    colours_ = colours;
    skeletons_ = skeletons;
    whole_ = std::move(labels);
    labels_ = whole_;
    labels_.shapes.removeIf([this](const Annotation& shape) { return hidden_.contains(shape.className()); });
    predicted_ = std::move(predicted);
    classes_ = classes;
    // A text reader has nothing to say about a set of objects, nor a detector about text.
    const bool isAlike =
        predicted_.isEmpty() || whole_.shapes.isEmpty() ||
        std::ranges::count(std::as_const(whole_.shapes), predicted_.constFirst().isText(), &Annotation::isText) > 0;
    suggestions_ =
        isAlike && whole_.shapes != predicted_ ? suggestionsFor(whole_, predicted_) : std::vector<Suggestion>();
    std::erase_if(suggestions_, [this](const Suggestion& each) {
        return hidden_.contains(each.place().className()) ||
               (each.current.id != 0 && hidden_.contains(each.current.className()));
    });
    suggestionInView_ = std::min<qsizetype>(suggestionInView_, std::ssize(suggestions_) - 1);
    shapes_.setShapes(labels_.shapes);
    if (!selection_.hasSelection()) {
        select(ids);
    }
    Q_EMIT changed();
}

void Labeller::viewSuggestion(qsizetype place) {
    suggestionInView_ = place < 0 || suggestions_.empty() ? -1 : place % std::ssize(suggestions_);
    Q_EMIT changed();
}

QColor Labeller::colourOf(const Annotation& shape) const {
    if (shape.isUnreadable) {
        return Qt::gray;
    }
    if (!shape.isText()) {
        return colours_.of(shape.label);
    }
    if (!shape.keyClass.isEmpty()) {
        return colourOfKeyClass(shape.keyClass);
    }
    const bool isDoubtful = shape.hasScore() && RegionListModel::isDoubtful({.score = static_cast<float>(shape.score)});
    return shape.text.isEmpty() || isDoubtful ? kDoubtfulColour : kBoxColour;
}

ClassSet Labeller::knownSkeletons() const {
    const ClassSet folder = workbench_.view().classSet();
    const ModelTraits& traits = workbench_.model().traits();
    ClassSet known;
    for (std::size_t index = 0; index < std::min(traits.keyPointNames.size(), traits.classNames.size()); ++index) {
        QJsonArray names;
        std::ranges::transform(traits.keyPointNames[index], std::back_inserter(names), QString::fromStdString);
        const QString own = QString::fromStdString(traits.classNames[index]);
        if (const Skeleton named = Skeleton::fromJson({{"keypoints", names}}); named.names.value(0, "0") != "0") {
            known.skeletons[folder.modelMap.value(own, own)] =
                named.names == Skeleton::person().names ? Skeleton::person() : named;
        }
    }
    known.skeletons.insert(folder.skeletons);
    return known;
}

void Labeller::pinColoursAndSkeletons() {
    const ClassSet classes = workbench_.view().classSet();
    ClassSet pinned = workbench_.view().regions().classColours().pinnedIn(classes);
    for (const Annotation& shape : std::as_const(whole_.shapes)) {
        if (shape.geometry.is<KeyPointShape>() && skeletons_.skeletons.contains(shape.label)) {
            pinned.skeletons[shape.label] = skeletons_.skeletons[shape.label];
        }
    }
    try {
        if (item_ && pinned != classes) {
            workbench_.images().storeSync().openLabels()->storeOf(*item_)->setClassSet(pinned);
        }
    } catch (const Error& error) {
        Q_EMIT storageFailed(error);
    }
}

QString Labeller::drawingClass() const {
    if (drawingClass_ && (!labelsObjects_ || !drawingClass_->isEmpty())) {
        return *drawingClass_;
    }
    if (!labels_.shapes.isEmpty() && (!labelsObjects_ || !labels_.shapes.back().isText())) {
        return labels_.shapes.back().label;
    }
    const ModelTraits& traits = workbench_.model().traits();
    if (const auto first = std::ranges::find_if_not(classes_, ClassSet::isGap); first != classes_.end()) {
        return *first;
    }
    return labelsObjects_ || findsObjects(traits.task) ? tr("object") : QString();
}

void Labeller::setLabelsObjects(bool labelsObjects) {
    if (labelsObjects_ != labelsObjects) {
        labelsObjects_ = labelsObjects;
        workbench_.queue().setLabelsObjects(labelsObjects);
        refresh();
        Q_EMIT changed();
    }
}

void Labeller::changeToolSettings(const std::function<void(ToolSettings&)>& change) {
    change(toolSettings_);
    toolSettings_.save();
    Q_EMIT changed();
}

void Labeller::chooseClass(const QString& name) {
    Annotation sample;
    setClassName(sample, name);
    drawingClass_ = sample.label;
    Annotations chosen = selected();
    chosen.removeIf([&](const Annotation& shape) { return shape.label == sample.label; });
    for (Annotation& shape : chosen) {
        shape.label = sample.label;
        shape.score = Annotation::kNoScore;
    }
    replace(tr("class"), chosen);
    refresh();
    Q_EMIT changed();
}

Annotations Labeller::selected() const {
    QModelIndexList rows = selection_.selection().indexes();
    std::sort(rows.begin(), rows.end());
    Annotations chosen;
    for (const QModelIndex& row : std::as_const(rows)) {
        chosen << shapes_.shapes()[row.row()];
    }
    return chosen;
}

int Labeller::rowOf(qint64 id) const {
    const auto found = std::ranges::find(labels_.shapes, id, &Annotation::id);
    return found == labels_.shapes.end() ? -1 : static_cast<int>(found - labels_.shapes.begin());
}

void Labeller::select(const Ids& ids) {
    const QSet<qint64> wanted(ids.begin(), ids.end());
    const auto isWanted = [&](int row) {
        return row < shapes_.rowCount() && wanted.contains(shapes_.shapes()[row].id);
    };
    QItemSelection rows;
    for (int row = 0; row < shapes_.rowCount(); ++row) {
        if (const int first = row; isWanted(row)) {
            while (isWanted(row + 1)) {
                ++row;
            }
            rows.select(shapes_.index(first), shapes_.index(row));
        }
    }
    selection_.select(rows, QItemSelectionModel::ClearAndSelect);
    if (!rows.isEmpty()) {
        selection_.setCurrentIndex(rows.front().topLeft(), QItemSelectionModel::NoUpdate);
    }
}

void Labeller::takeOverSelection() {
    if (isOn_) {
        return;
    }
    std::vector<Region> chosen;
    for (const QModelIndex& row : workbench_.view().selectedRegions().selectedIndexes()) {
        chosen.push_back(workbench_.view().regions().regions()[row.row()]);
    }
    setOn(true);
    Annotations wanted;
    for (const Region& region : chosen) {
        wanted << annotationOf(region, 0);
    }
    Ids ids;
    for (const qsizetype place : matchShapes(wanted, labels_.shapes)) {
        ids << labels_.shapes.value(place).id;
    }
    select(ids);
}

void Labeller::edit(const QString& name, const std::function<void(ImageLabels&)>& change, bool continues) {
    if (!continues) {
        Q_EMIT aboutToEdit();
    }
    const Document* current = document();
    if (current == nullptr || !item_) {
        return;
    }
    ImageLabels next = current->labels().state == LabelState::New ? labelsFrom(whole_.shapes, whole_.size) : whole_;
    next.state = std::max(next.state, LabelState::Edited);
    const ImageLabels untouched = next;
    next.lastId = next.highestId();
    next.shapes = labels_.shapes;
    change(next);
    QSet<QString> hidden = hidden_; // What a person draws or renames must not vanish.
    for (const Annotation& shape : std::as_const(next.shapes)) {
        hidden.remove(shape.className());
    }
    for (qsizetype place = 0; place < untouched.shapes.size(); ++place) {
        if (hidden_.contains(untouched.shapes[place].className())) {
            next.shapes.insert(std::min(place, next.shapes.size()), untouched.shapes[place]);
        }
    }
    if (next == untouched) {
        return;
    }
    OpenLabels& openLabels = *workbench_.images().storeSync().openLabels();
    continues && current->undoName() == name ? openLabels.amend(*item_, next) : openLabels.apply(*item_, name, next);
    afterChange({*item_});
    if (hidden != hidden_) {
        workbench_.view().setHiddenClasses(hidden);
    }
    if (!openLabels.storageError()) {
        pinColoursAndSkeletons();
    }
}

void Labeller::afterChange(const std::vector<Item>& items) {
    OpenLabels& openLabels = *workbench_.images().storeSync().openLabels();
    for (const Item& item : items) {
        if (const int row = workbench_.images().items().rowOf(item); row >= 0) {
            const ImageLabels& labels = openLabels.documentOf(item).labels();
            workbench_.images().items().setLabels(row, {labels.state, static_cast<int>(labels.shapes.size())});
        }
    }
    const bool wasBusy = std::exchange(isBusy_, false);
    workbench_.view().update(); // Which refreshes.
    isBusy_ = wasBusy;
    Q_EMIT changed();
    if (const std::optional<Error> storageError = openLabels.storageError()) {
        Q_EMIT storageFailed(*storageError);
    } else {
        Q_EMIT saved();
    }
}

void Labeller::replace(const QString& name, const Annotations& changed, bool continues) {
    QHash<qint64, const Annotation*> byId;
    for (const Annotation& shape : changed) {
        byId.insert(shape.id, &shape);
    }
    edit(
        name,
        [&](ImageLabels& labels) {
            for (Annotation& shape : labels.shapes) {
                shape = *byId.value(shape.id, &shape);
            }
        },
        continues);
}

void Labeller::addDrawn(Annotation shape) {
    shape.label = drawingClass();
    edit(tr("drawing"), [&](ImageLabels& labels) {
        shape.id = labels.add(shape, shape.isText() ? placeInReadingOrder(labels.shapes, shape) : -1);
    });
    select({shape.id});
    if (shape.isText() && shape.id != 0) {
        recognise(shape, true);
    }
}

void Labeller::addObject(const QString& step, const QList<Geometry>& parts, const QString& className) {
    Ids ids;
    edit(step, [&](ImageLabels& labels) {
        const qint64 group = unusedGroupAmong(whole_.shapes);
        for (const Geometry& part : parts) {
            Annotation shape{.geometry = part, .label = className};
            if (parts.size() > 1) {
                shape.extra[Annotation::kGroupKey] = group;
            }
            ids << labels.add(shape);
        }
    });
    select(ids);
}

bool Labeller::canRecognise() const {
    return canEdit() && workbench_.model().isReady() && readsText(workbench_.model().traits().task);
}

void Labeller::recognise(const Annotation& shape, bool isNew, bool keepsDirection) {
    if (!canRecognise()) {
        return;
    }
    const auto ticket = recognitions_.emplace(recognitions_.end());
    const auto use = [this, ticket, shape, isNew, row = workbench_.images().currentRow()](const Annotation& read) {
        recognitions_.erase(ticket);
        OpenLabels* openLabels = workbench_.images().storeSync().openLabels();
        if (openLabels == nullptr) {
            return;
        }
        const Item& item = workbench_.images().items().pages()[row].item;
        Annotation filled = shape;
        filled.text = read.text;
        filled.isUnreadable = false;
        filled.score = read.score;
        filled.doubts = read.doubts;
        filled.alternatives = read.alternatives;
        if (isNew) {
            openLabels->rewrite(item, shape, filled);
        } else {
            addReading(item, shape, filled);
        }
        afterChange({item});
    };
    const ModelJob work = [use, keepsDirection, image = workbench_.images().picture().image(),
                           box = quadOf(shape)](const JobContext& context) -> JobCallback {
        ReadOptions options = context.options;
        options.keepsDirection = keepsDirection;
        const Annotation read = annotationOf(context.loaded.pipeline->readLine(viewOf(image), box, options), 0);
        return [use, read] { use(read); };
    };
    const auto failed = [this, ticket](const QString& message) {
        recognitions_.erase(ticket);
        Q_EMIT storageFailed({ErrorKind::Backend, message.toStdString()});
    };
    *ticket = workbench_.model().startJob({}, work, {[](const Progress&) {}, {}, failed}, ModelRole::Prompts);
}

void Labeller::addReading(const Item& item, const Annotation& before, const Annotation& after) {
    OpenLabels& openLabels = *workbench_.images().storeSync().openLabels();
    const Document& own = openLabels.documentOf(item);
    ImageLabels next =
        own.labels().state == LabelState::New && item == item_ ? labelsFrom(whole_.shapes, whole_.size) : own.labels();
    if (const qsizetype place = next.shapes.indexOf(before); place >= 0) {
        next.shapes[place] = after;
        next.state = std::max(next.state, LabelState::Edited);
        const QString step = tr("reading");
        own.undoName() == step ? openLabels.amend(item, next) : openLabels.apply(item, step, next);
    }
}

bool Labeller::flush() {
    OpenLabels* openLabels = workbench_.images().storeSync().openLabels();
    const bool isSaved = openLabels == nullptr || openLabels->flush();
    if (isSaved) {
        Q_EMIT saved();
    }
    return isSaved;
}

void Labeller::setBusy(bool isBusy) {
    const bool hasEnded = isBusy_ && !isBusy;
    isBusy_ = isBusy;
    if (hasEnded) {
        refresh();
    }
}

} // namespace glyphscope::gui
