#pragma once

#include "core/labels/annotation.h"

#include <QHash>
#include <QJsonArray>

namespace glyphscope {

// FUNSD, PaddleOCR and X-AnyLabeling number a form's lines, and list each link as [from, to] at both of its ends.

/// What they call a line that has no key class.
inline constexpr auto kOtherKeyClass = "other";

class LinkReader {
public:
    /// For the shape that was added last. It keeps its number, to go out with it again.
    void add(Annotations& shapes, const QJsonValue& number, const QJsonValue& pairs);
    /// Makes the links. Throws after that if some lead to a number that no shape has, or several.
    void finish(Annotations& shapes) const;

private:
    QMultiHash<QString, qsizetype> places_; ///< By number.
    QList<std::pair<QString, QString>> pairs_;
};

class LinkWriter {
public:
    explicit LinkWriter(const Annotations& shapes);

    bool hasAny() const { return !pairs_.isEmpty(); }
    qint64 numberOf(const Annotation& shape) const { return numbers_[shape.id]; }
    QJsonArray pairsOf(const Annotation& shape) const { return pairs_[shape.id]; }

private:
    QHash<qint64, qint64> numbers_;
    QHash<qint64, QJsonArray> pairs_;
};

} // namespace glyphscope
