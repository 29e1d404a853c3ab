#pragma once

#include "core/labels/shapes/geometry.h"
#include "core/vision/pipeline/region.h"

#include <QJsonObject>
#include <QPolygonF>
#include <QSet>
#include <QVariant>

namespace glyphscope {

/// A line of text or an object, as a person may edit it.
struct Annotation {
    static constexpr double kNoScore = -1;
    /// Our own keys of `extra`, which an earlier Glyphscope therefore keeps.
    static constexpr auto kParagraphKey = "starts_paragraph";
    static constexpr auto kModelClassKey = "model_class";
    static constexpr auto kGroupKey = "group_id";
    static constexpr auto kEntityKey = "entity"; ///< Its number in the form that it came from.

    qint64 id = 0; ///< Unique in its image, kept through edits, and never used again.
    Geometry geometry{};
    QString label{}; ///< The class; empty for a line of text.
    QString text{};
    bool isUnreadable = false;
    double score = kNoScore; ///< The model's, until a person changes what it says.
    QList<int> doubts{};     ///< The places in `text` of characters that the model was unsure of.
    /// What other tools wrote: "difficult", "group_id", and an object for each format, which we do not edit.
    QJsonObject extra{};
    /// For each doubtful word of `text`, a list of what else the model took it for.
    QJsonObject alternatives{};
    QString keyClass{};    ///< What a line is on a form, such as "question".
    QList<qint64> links{}; ///< The ids of the shapes that it points at. Some may be gone.

    friend bool operator==(const Annotation&, const Annotation&) = default;
    const QPolygonF& points() const { return geometry.points(); }
    bool isText() const { return label.isEmpty(); }
    bool hasScore() const { return score >= 0; }
    bool hasReadableText() const { return !isUnreadable && !text.isEmpty(); }
    /// See Region.
    std::optional<bool> startsParagraph() const {
        return extra[kParagraphKey].isBool() ? std::optional(extra[kParagraphKey].toBool()) : std::nullopt;
    }
    /// What the model called it, before the class was renamed.
    QString modelClass() const { return extra[kModelClassKey].toString(label); }
    /// What the shapes of one group share; empty for none.
    QString group() const { return extra[kGroupKey].toVariant().toString(); }
    /// The class as other tools know it.
    QString className() const { return isText() ? QStringLiteral("text") : label; }
    const QString& caption() const { return text.isEmpty() ? label : text; }

    /// Drops one of the keys that an import in this format has kept.
    void forgetKept(const char* format, const char* key);
    void setKeyClass(const QString& name);
};

using Annotations = QList<Annotation>;

enum class LabelState { New, Predicted, Edited, Confirmed };

/// The labels of one image. While it is New, there are none, and a model's predictions stand in.
struct ImageLabels {
    LabelState state = LabelState::New;
    Annotations shapes{};
    QSize size{};
    QSet<QString> reviewed{}; ///< The keys of the suggestions that a person has dealt with.
    QJsonObject extra{};      ///< As an annotation's.

    /// No new shape gets an id up to this, or up to that of any shape. Comparing ignores it.
    qint64 lastId = 0;

    friend bool operator==(const ImageLabels& a, const ImageLabels& b) {
        return std::tie(a.state, a.shapes, a.size, a.reviewed, a.extra) ==
               std::tie(b.state, b.shapes, b.size, b.reviewed, b.extra);
    }

    /// The highest id that has been used.
    qint64 highestId() const;
    /// Gives it a new id, which it returns.
    qint64 add(Annotation shape, qsizetype position = -1);
};

/// "confirmed"
const char* nameOf(LabelState state);
/// Throws for any other word.
LabelState stateNamed(const QString& name);

/// These are the forms in our own files. The readers throw for what is no such thing.
QJsonObject toJson(const Annotation& shape);
QJsonObject toJson(const ImageLabels& labels);
Annotation annotationFromJson(const QJsonValue& json);
ImageLabels labelsFromJson(const QJsonObject& json);

/// [[x, y], ...]
QJsonArray toJson(const QPolygonF& points);
QPolygonF pointsFromJson(const QJsonValue& json);
/// Throws unless it is a finite number within reason.
double coordinateFromJson(const QJsonValue& json);

} // namespace glyphscope
