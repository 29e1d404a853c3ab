#pragma once

#include "core/labels/predictions.h"
#include "gui/labels/editing/shape_list_model.h"
#include "gui/labels/editing/tool_settings.h"
#include "gui/state/workbench.h"

#include <list>

namespace glyphscope::gui {

/// The labels of the image in view, their selection and the one way to change them. It has no widgets.
class Labeller : public QObject {
    Q_OBJECT

public:
    using Ids = QList<qint64>;

    explicit Labeller(Workbench& workbench);

    Workbench& workbench() const { return workbench_; }
    /// While it is off, the window shows the model's results.
    bool isOn() const { return isOn_; }
    /// Turning it on again asks anew for a store that was refused.
    void setOn(bool isOn);
    /// False while the image is being opened, or its folder's file cannot be written.
    bool canEdit() const;

    /// The person's labels, or else the predictions, without the hidden classes. Edits leave those as they are.
    const ImageLabels& labels() const { return labels_; }
    qsizetype hiddenCount() const { return whole_.shapes.size() - labels_.shapes.size(); }
    /// Null unless labels are shown.
    const Document* document() const;
    const std::vector<Suggestion>& suggestions() const { return suggestions_; }
    /// The place of the one that the user is looking at, or -1.
    qsizetype suggestionInView() const { return suggestionInView_; }
    void viewSuggestion(qsizetype place);

    /// The folder's and then this image's. A class's place gives its digit.
    const QStringList& classes() const { return classes_; }
    QColor colourOf(const Annotation& shape) const;

    /// That of the next shape drawn; empty for a line of text.
    QString drawingClass() const;
    /// For the selected shapes and the next ones.
    void chooseClass(const QString& name);

    /// While it is set, new shapes are objects, and lines that a model has read are left aside.
    void setLabelsObjects(bool labelsObjects);
    bool labelsObjects() const { return labelsObjects_; }
    Skeleton skeletonOf(const QString& name, qsizetype points = 0) const { return skeletons_.skeletonOf(name, points); }
    const ToolSettings& toolSettings() const { return toolSettings_; }
    void changeToolSettings(const std::function<void(ToolSettings&)>& change);

    ShapeListModel& shapes() { return shapes_; }
    QItemSelectionModel& selection() { return selection_; }
    /// In the sheet's order.
    Annotations selected() const;
    /// -1 if there is none.
    int rowOf(qint64 id) const;
    void select(const Ids& ids);
    /// Turns it on if it is off, with the shapes of the results that are selected.
    void takeOverSelection();

    /// One step to undo, saved at once. If it `continues` a step of the same name, the two become one.
    void edit(const QString& name, const std::function<void(ImageLabels&)>& change, bool continues = false);
    /// Puts shapes in the place of those with their ids.
    void replace(const QString& name, const Annotations& changed, bool continues = false);
    /// Selects it, and has the model read it if it is a line of text.
    void addDrawn(Annotation shape);
    /// One object, which it selects. Several parts make a group.
    void addObject(const QString& step, const QList<Geometry>& parts, const QString& className);
    /// The result is dropped if the shape has changed meanwhile. If the shape `isNew`, the result belongs to the step
    /// that made it, however many have followed.
    void recognise(const Annotation& shape, bool isNew, bool keepsDirection = false);
    bool canRecognise() const;
    /// Brings the views up to date, and says whether the change is saved.
    void afterChange(const std::vector<Item>& items);
    /// Tries again to save what could not be.
    bool flush();
    /// While the user types or drags, fresh predictions wait.
    void setBusy(bool isBusy);

Q_SIGNALS:
    /// Any of the getters but the selection may have a new value.
    void changed();
    /// The last moment to finish typing.
    void aboutToEdit();
    void storageFailed(const glyphscope::Error& error);
    void saved();
    /// What the tool shows has changed, though no key or button was pressed.
    void toolChanged();
    void skeletonWanted();
    /// Their image or tool was left before the model had answered.
    void outlinesDropped(int count);

private:
    void refresh();
    void present(ImageLabels labels, Annotations predicted);
    ClassSet knownSkeletons() const;
    void pinColoursAndSkeletons();
    void addReading(const Item& item, const Annotation& before, const Annotation& after);

    Workbench& workbench_;
    bool isOn_ = false;
    bool isBusy_ = false;
    bool labelsObjects_ = false;
    ToolSettings toolSettings_;
    ClassSet skeletons_;       ///< It holds only those: the folder's, and else the model's.
    std::optional<Item> item_; ///< Whose labels are shown.
    QString refusal_;          ///< The latest that was reported.
    bool isWritable_ = false;
    ImageLabels whole_;
    ImageLabels labels_; ///< What of that is shown.
    Annotations predicted_;
    std::vector<Suggestion> suggestions_;
    qsizetype suggestionInView_ = -1;
    QStringList classes_;
    QSet<QString> hidden_;
    ClassColours colours_;
    std::optional<QString> drawingClass_;
    ShapeListModel shapes_;
    QItemSelectionModel selection_{&shapes_};
    std::list<Ticket> recognitions_;
};

} // namespace glyphscope::gui
