#pragma once

// A model's results beside a person's labels.

#include "core/labels/annotation.h"
#include "core/results/page_result.h"

namespace glyphscope {

/// The places in its text, in UTF-16 units, of the characters that the model was unsure of.
QList<int> doubtsOf(const Region& line);
/// Rounded as our JSON Lines are, so that a stored result gives the same as a fresh one.
Annotation annotationOf(const Region& region, qint64 id);
/// Those that score at least `threshold`. An id is the region's place, from 1. A classifier's classes are no shapes.
Annotations annotationsOf(const PageResult& page, float threshold);

/// Whether labels can stand in for the results of such a model: they are empty, or some shape is of its kind.
bool hasLabelsFor(const ImageLabels& labels, Task task);
/// `page` with a person's labels in the place of its regions, as lines or as objects by the page's task. Lines are the
/// shapes with a text that can be read, and a warning counts the others. One that is as the model left it keeps its
/// characters. An object's class is numbered by its place in `classes`, or else after them.
/// A person's blocks take the place of its layout.
PageResult withLabels(PageResult page, const ImageLabels& labels, QStringList classes = {});

/// For each of `wanted`, the index of the one among `offered` that covers it best, or -1. Each is taken once, and only
/// if their intersection is at least half of their union.
std::vector<qsizetype> matchShapes(const Annotations& wanted, const Annotations& offered);

/// Something that a rerun would change in a person's labels.
struct Suggestion {
    enum class Kind { Add, Change, Remove };

    Kind kind;
    QString key;
    Annotation current{};
    Annotation proposed{};

    const Annotation& place() const { return kind == Kind::Remove ? current : proposed; }
};

/// A sheet that starts from these predictions, and so has reviewed them.
ImageLabels labelsFrom(const Annotations& predicted, QSize size);
/// Only for predictions that the sheet has not reviewed. Shapes that a person made are never proposed for removal.
std::vector<Suggestion> suggestionsFor(const ImageLabels& labels, const Annotations& predicted);
void resolve(ImageLabels& labels, const Suggestion& suggestion, bool accepts);

} // namespace glyphscope
