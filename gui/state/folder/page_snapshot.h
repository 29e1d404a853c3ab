#pragma once

#include "core/fields/form.h"
#include "core/labels/editing/labelled_text.h"
#include "core/labels/label_store.h"

namespace glyphscope::gui {

class Workbench;

/// A page's text: a person's labels, or else the model's lines as the labels that they would become.
struct PageText {
    LabelledText labelled{};
    QSize size{};
    /// False where the image's labels are objects, whose place the text would take.
    bool isEditable = true;

    PageResult asPage(const Item& item) const { return {.item = item, .size = size, .regions = labelled.lines()}; }
};

/// What any thread needs to get at an open page's result and labels. Its functions read the folder's file, and throw
/// if that fails.
struct PageSnapshot {
    Item item{};
    std::optional<PageResult> result{};
    bool hasStoredResult = false;
    std::optional<ImageLabels> knownLabels{}; ///< In place of those in the file.
    std::shared_ptr<LabelStore> store{};      ///< Null while the folder is being opened.
    QString model{};
    float threshold = 0;
    std::shared_ptr<const Form> form{};
    std::optional<int> turn{}; ///< A person's.

    /// Without what the zones leave out.
    std::optional<PageResult> prediction() const;
    ImageLabels ownLabels() const;
    /// Its own, or else the predictions as an edit would take them over. New if there are neither.
    ImageLabels labelsToEdit() const;
    /// None if it is not read yet.
    std::optional<PageText> text() const;
};

/// Whether a person's labels stand for the page's lines.
bool standForLines(const ImageLabels& labels, bool isRead);

/// Throws if its labels cannot be read.
PageSnapshot snapshotOf(Workbench& workbench, int row);
/// For the rows that are `wanted`; it reads no labels yet.
std::map<int, PageSnapshot> snapshotsOf(Workbench& workbench, const std::function<bool(int row)>& wanted);

} // namespace glyphscope::gui
