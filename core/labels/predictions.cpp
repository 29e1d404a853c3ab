#include "core/labels/predictions.h"

#include "core/labels/editing/layout_labels.h"
#include "core/labels/outlines.h"
#include "core/qt/qt_strings.h"
#include "core/vision/pipeline/geometry.h"

#include <QCryptographicHash>
#include <QJsonArray>

namespace glyphscope {
namespace {

QString keyOf(const Annotation& shape) {
    QString facts = shape.modelClass() + '\n' + shape.text;
    for (const QPointF& point : shape.points()) {
        facts += QStringLiteral(" %1,%2").arg(qRound(point.x())).arg(qRound(point.y()));
    }
    return QCryptographicHash::hash(facts.toUtf8(), QCryptographicHash::Sha1).left(6).toHex();
}

QPolygonF roundedPointsOf(const Region& region) {
    const double steps = region.isLine() && std::holds_alternative<BoxOutline>(region.outline) ? 1 : 10;
    QPolygonF points = outlineOf(region);
    for (QPointF& point : points) {
        point = QPointF(std::round(point.x() * steps), std::round(point.y() * steps)) / steps;
    }
    return points;
}

Geometry geometryOf(const Region& region) {
    if (const auto* masked = std::get_if<MaskOutline>(&region.outline); masked != nullptr && !masked->mask.empty()) {
        return MaskShape(masked->mask);
    }
    const QPolygonF points = roundedPointsOf(region);
    if (const auto* pose = std::get_if<KeyPointOutline>(&region.outline)) {
        KeyPointShape shape(points.boundingRect());
        for (const KeyPointOutline::KeyPoint& point : pose->points) {
            shape.keyPoints.append({QPointF(std::round(point.place.x * 10.0), std::round(point.place.y * 10.0)) / 10,
                                    point.isFound() ? Visibility::Seen : Visibility::Absent});
        }
        return shape;
    }
    if (std::holds_alternative<PolygonOutline>(region.outline)) {
        return PolygonShape(points);
    }
    const Geometry plain = Geometry::through(points);
    return !region.isLine() && plain.is<QuadShape>() && isRectangular(points) ? RotatedShape(points) : plain;
}

RegionOutline regionOutlineOf(const Annotation& shape) {
    if (const auto* masked = shape.geometry.as<MaskShape>()) {
        return MaskOutline{masked->mask};
    }
    if (const auto* posed = shape.geometry.as<KeyPointShape>()) {
        KeyPointOutline pose;
        for (const KeyPoint& point : posed->keyPoints) {
            pose.points.push_back({{static_cast<float>(point.place.x()), static_cast<float>(point.place.y())},
                                   point.isPresent() ? 1.0F : 0.0F});
        }
        return pose;
    }
    PolygonOutline polygon;
    for (const QPointF& point : shape.geometry.outline()) {
        polygon.corners.push_back({static_cast<float>(point.x()), static_cast<float>(point.y())});
    }
    return polygon.corners.size() == 4 || !shape.geometry.hasInside() ? RegionOutline() : polygon;
}

/// Adds it if it is new.
int numberOfClass(const QString& name, QStringList& classes) {
    if (!classes.contains(name)) {
        classes << name;
    }
    return static_cast<int>(classes.indexOf(name));
}

/// A box that a person has placed is not worth a suggestion for being a little off.
bool saysTheSame(const Annotation& own, const Annotation& predicted) {
    return own.isUnreadable || (own.label == predicted.label && (!own.isText() || own.text == predicted.text));
}

} // namespace

QList<int> doubtsOf(const Region& line) {
    constexpr float kDoubtfulCharacter = 0.6F;
    QList<int> doubts;
    int place = 0;
    for (const Character& character : line.characters) {
        for (qsizetype left = QString::fromStdString(character.text).size(); left > 0; --left, ++place) {
            if (character.score < kDoubtfulCharacter && character.text != " ") {
                doubts << place;
            }
        }
    }
    return doubts;
}

Annotation annotationOf(const Region& region, qint64 id) {
    Annotation shape;
    shape.id = id;
    shape.geometry = geometryOf(region);
    shape.label = QString::fromStdString(region.label);
    shape.text = QString::fromStdString(region.text);
    shape.score = std::round(region.score * 1e4) / 1e4;
    shape.doubts = doubtsOf(region);
    for (const WordAlternatives& each : region.alternatives) {
        QJsonArray others;
        std::ranges::transform(each.others, std::back_inserter(others), QString::fromStdString);
        shape.alternatives[QString::fromStdString(each.word)] = others;
    }
    return shape;
}

Annotations annotationsOf(const PageResult& page, float threshold) {
    Annotations shapes;
    qint64 id = 0;
    for (const Region& region : page.regions) {
        ++id;
        if (region.kind != RegionKind::ImageClass && region.score >= threshold) {
            shapes << annotationOf(region, id);
        }
    }
    return shapes;
}

bool hasLabelsFor(const ImageLabels& labels, Task task) {
    const auto isOfKind = [task](const Annotation& shape) {
        return readsText(task) ? shape.isText() || !shape.text.isEmpty() : !shape.isText();
    };
    return !classifiesImages(task) && (labels.shapes.isEmpty() || std::ranges::any_of(labels.shapes, isOfKind));
}

namespace {

/// The model's region, with what a person has changed in `own`, which stands for `shape`.
Region withCorrections(Region original, const Region& own, const Annotation& shape) {
    original.text = own.text;
    original.label = own.label;
    original.startsParagraph = own.startsParagraph;
    if (!shape.geometry.isJustOutline() && geometryOf(original) != shape.geometry) {
        original.outline = own.outline;
    }
    return original;
}

} // namespace

PageResult withLabels(PageResult page, const ImageLabels& labels, QStringList classes) {
    const bool isText = readsText(page.task);
    const std::vector<Region> predicted = std::exchange(page.regions, {});
    QMultiHash<QPoint, const Region*> byCorner;
    for (const Region& region : predicted) {
        byCorner.insert(roundedPointsOf(region).constFirst().toPoint(), &region);
    }
    const auto originalOf = [&](const Annotation& shape, const Region& own) {
        for (auto [each, end] = byCorner.equal_range(shape.points().value(0).toPoint()); each != end; ++each) {
            if ((*each)->caption() == own.caption() && roundedPointsOf(**each) == shape.points()) {
                return withCorrections(**each, own, shape);
            }
        }
        return own;
    };

    for (const Annotation& shape : labels.shapes) {
        const QString text = shape.isUnreadable ? QString() : shape.text;
        if (isText && !shape.hasReadableText()) {
            continue;
        }
        Region region;
        region.box = quadOf(shape);
        region.text = text.toStdString();
        region.score = shape.hasScore() ? static_cast<float>(shape.score) : 1;
        region.kind = infoOf(page.task).finds;
        region.label = (isText ? shape.label : shape.className()).toStdString();
        region.classIndex = isText ? 0 : numberOfClass(shape.className(), classes);
        region.outline = regionOutlineOf(shape);
        region.startsParagraph = shape.startsParagraph();
        page.regions.push_back(originalOf(shape, region));
    }
    if (const qsizetype left = labels.shapes.size() - std::ssize(page.regions); left > 0) {
        page.warnings << tr("Shapes left out because they are unreadable or have no text: %L1").arg(left);
    }
    page.size = labels.size;
    if (const std::optional<PageLayout> layout = isText ? layoutIn(labels) : std::nullopt) {
        page.layout = layout;
    }
    return page;
}

std::vector<qsizetype> matchShapes(const Annotations& wanted, const Annotations& offered) {
    constexpr float kLeastOverlap = 0.5F;
    std::vector<QRectF> bounds(offered.size());
    std::transform(offered.begin(), offered.end(), bounds.begin(),
                   [](const Annotation& shape) { return shape.geometry.bounds(); });
    std::vector<std::tuple<float, qsizetype, qsizetype>> pairs;
    for (qsizetype own = 0; own < wanted.size(); ++own) {
        const Annotation& shape = wanted[own];
        const QRectF around = shape.geometry.bounds();
        for (qsizetype other = 0; other < offered.size(); ++other) {
            if (!around.intersects(bounds[other])) {
                continue;
            }
            // A detector's upright box can only be held against the upright box around an outline.
            const bool isUpright = !shape.isText() && (offered[other].geometry.is<RectangleShape>() ||
                                                       !offered[other].geometry.isJustOutline());
            const float overlap =
                overlapOf(quadOf(isUpright ? shapeWith(cornersOf(around)) : shape), quadOf(offered[other]));
            if (overlap >= kLeastOverlap) {
                pairs.emplace_back(-overlap, own, other);
            }
        }
    }
    std::ranges::sort(pairs);
    std::vector<qsizetype> matches(wanted.size(), -1);
    std::vector<bool> taken(offered.size());
    for (const auto& [overlap, own, other] : pairs) {
        if (matches[own] < 0 && !taken[other]) {
            matches[own] = other;
            taken[other] = true;
        }
    }
    return matches;
}

ImageLabels labelsFrom(const Annotations& predicted, QSize size) {
    ImageLabels labels{LabelState::Edited, predicted, size};
    labels.lastId = labels.highestId();
    for (const Annotation& shape : predicted) {
        labels.reviewed << keyOf(shape);
    }
    return labels;
}

std::vector<Suggestion> suggestionsFor(const ImageLabels& labels, const Annotations& predicted) {
    using enum Suggestion::Kind;
    QStringList keys(predicted.size());
    std::transform(predicted.begin(), predicted.end(), keys.begin(), keyOf);
    const QSet<QString> present(keys.begin(), keys.end());
    if (present == labels.reviewed || predicted.isEmpty()) {
        return {};
    }
    std::vector<Suggestion> suggestions;
    std::vector<bool> isNew(predicted.size(), true);
    const std::vector<qsizetype> matches = matchShapes(labels.shapes, predicted);
    for (qsizetype index = 0; index < labels.shapes.size(); ++index) {
        const Annotation& own = labels.shapes[index];
        if (const qsizetype match = matches[index]; match >= 0) {
            isNew[match] = false;
            if (!saysTheSame(own, predicted[match])) {
                suggestions.push_back({Change, keys[match], own, predicted[match]});
            }
        } else if (own.hasScore() && own.isText() == predicted.front().isText() &&
                   labels.reviewed.contains(keyOf(own))) {
            suggestions.push_back({Remove, '-' + keyOf(own), own});
        }
    }
    for (qsizetype index = 0; index < predicted.size(); ++index) {
        if (isNew[index]) {
            suggestions.push_back({Add, keys[index], {}, predicted[index]});
        }
    }
    std::erase_if(suggestions, [&](const Suggestion& each) { return labels.reviewed.contains(each.key); });
    return suggestions;
}

void resolve(ImageLabels& labels, const Suggestion& suggestion, bool accepts) {
    labels.reviewed << suggestion.key;
    if (!accepts) {
        return;
    }
    const auto own = std::ranges::find(labels.shapes, suggestion.current.id, &Annotation::id);
    if (suggestion.kind == Suggestion::Kind::Add) {
        labels.add(suggestion.proposed);
    } else if (suggestion.kind == Suggestion::Kind::Remove) {
        labels.shapes.erase(own);
    } else {
        own->label = suggestion.proposed.label;
        own->text = own->isText() ? suggestion.proposed.text : own->text;
        own->score = suggestion.proposed.score;
        own->doubts = suggestion.proposed.doubts;
        own->alternatives = suggestion.proposed.alternatives;
    }
}

} // namespace glyphscope
