#include "core/labels/formats/forms/form_links.h"

#include "core/base/error.h"
#include "core/labels/groups.h"

namespace glyphscope {

void LinkReader::add(Annotations& shapes, const QJsonValue& number, const QJsonValue& pairs) {
    if (const QString text = number.toVariant().toString(); !text.isEmpty()) {
        places_.insert(text, shapes.size() - 1);
        shapes.back().extra[Annotation::kEntityKey] = number;
    }
    if (!pairs.isArray() && !pairs.isUndefined() && !pairs.isNull()) {
        fail(ErrorKind::BadInput, "a link is not a pair of numbers");
    }
    for (const QJsonArray list = pairs.toArray(); const QJsonValue pair : list) {
        if (pair.toArray().size() != 2) {
            fail(ErrorKind::BadInput, "a link is not a pair of numbers");
        }
        pairs_.emplace_back(pair[0].toVariant().toString(), pair[1].toVariant().toString());
    }
}

void LinkReader::finish(Annotations& shapes) const {
    const auto placeOf = [this](const QString& number) {
        const auto [first, end] = places_.equal_range(number);
        return first != end && std::next(first) == end ? *first : -1;
    };
    QSet<std::pair<QString, QString>> seen;
    QStringList strays;
    for (const auto& pair : pairs_) {
        if (placeOf(pair.first) < 0 || placeOf(pair.second) < 0) {
            strays << pair.first + ", " + pair.second;
        } else if (!seen.contains(pair)) {
            shapes[placeOf(pair.first)].links << shapes[placeOf(pair.second)].id;
        }
        seen << pair;
    }
    if (!strays.isEmpty()) {
        fail(ErrorKind::BadInput, "the link [", strays.front().left(80).toStdString(),
             "] names a number that no line has, or several");
    }
}

LinkWriter::LinkWriter(const Annotations& shapes) {
    constexpr qint64 kLargest = qint64{1} << 52;
    QSet<qint64> taken;
    qint64 next = 0;
    for (const Annotation& shape : shapes) {
        if (const qint64 kept = shape.extra[Annotation::kEntityKey].toInteger(-1);
            kept >= 0 && kept < kLargest && !taken.contains(kept)) {
            numbers_[shape.id] = kept;
            taken << kept;
            next = std::max(next, kept + 1);
        }
    }
    for (const Annotation& shape : shapes) {
        if (!numbers_.contains(shape.id)) {
            numbers_[shape.id] = next++;
        }
    }
    for (const auto& [from, to] : linksAmong(shapes)) {
        const QJsonArray pair{numberOf(shapes[from]), numberOf(shapes[to])};
        pairs_[shapes[from].id].append(pair);
        if (to != from) {
            pairs_[shapes[to].id].append(pair);
        }
    }
}

} // namespace glyphscope
