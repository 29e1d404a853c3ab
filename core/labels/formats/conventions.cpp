#include "core/labels/formats/conventions.h"

#include "core/qt/qt_strings.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>

namespace glyphscope {

void setClassName(Annotation& shape, const QString& name) {
    shape.label = name == Annotation().className() ? QString() : name;
}

void setWrittenText(Annotation& shape, const QString& text) {
    shape.isUnreadable = text.trimmed() == kUnreadableText;
    shape.text = shape.isUnreadable ? QString() : text;
}

QString writtenTextOf(const Annotation& shape) {
    return shape.isUnreadable ? kUnreadableText : shape.text;
}

void keepOtherKeys(QJsonObject& extra, const char* format, QJsonObject json, const QStringList& known) {
    for (const QString& key : known) {
        json.remove(key);
    }
    for (const char* key : {"difficult", "group_id"}) {
        if (const QJsonValue value = json.take(key); !value.isNull() && !value.isUndefined()) {
            extra[key] = value;
        }
    }
    if (!json.isEmpty()) {
        extra[format] = json;
    }
}

QJsonObject withKeptKeys(QJsonObject defaults, const QJsonObject& extra, const char* format, const QJsonObject& own) {
    for (const QJsonObject& layer : {extra[format].toObject(), own}) {
        for (auto entry = layer.begin(); entry != layer.end(); ++entry) {
            defaults[entry.key()] = entry.value();
        }
    }
    return defaults;
}

QJsonObject skeletonsUsedBy(const Annotations& shapes, const QMap<QString, Skeleton>& skeletons) {
    QMap<QString, Skeleton> used;
    for (const Annotation& shape : shapes) {
        if (shape.geometry.is<KeyPointShape>()) {
            used[shape.className()] = skeletons[shape.className()];
        }
    }
    return skeletonsToJson(used);
}

QByteArray compactJson(const QJsonObject& json) {
    return QJsonDocument(json).toJson(QJsonDocument::Compact) + '\n';
}

double coordinateFromText(const QString& text) {
    bool isNumber = false;
    const double value = text.toDouble(&isNumber);
    if (!isNumber) {
        fail(ErrorKind::BadInput, "'", text.left(40).toStdString(), "' is not a number");
    }
    return coordinateFromJson(value);
}

double coordinateIn(const QJsonValue& json) {
    return json.isString() ? coordinateFromText(json.toString()) : coordinateFromJson(json);
}

QPolygonF pointsIn(const QJsonValue& json) {
    QPolygonF points;
    for (const QJsonArray list = json.toArray(); const QJsonValue point : list) {
        if (point.toArray().size() != 2) {
            fail(ErrorKind::BadInput, "a point is not a list of two numbers");
        }
        points.append({coordinateIn(point[0]), coordinateIn(point[1])});
    }
    if (points.isEmpty()) {
        fail(ErrorKind::BadInput, "a shape has no points");
    }
    return points;
}

QString textField(const QJsonValue& object, const char* key) {
    const QJsonValue json = object[QLatin1String(key)];
    if (json.isArray() || json.isObject() || json.isBool()) {
        fail(ErrorKind::BadInput, "its '", std::string(key), "' is not a text");
    }
    const bool isFraction = json.toVariant().typeId() == QMetaType::Double;
    return isFraction ? QString::number(json.toDouble(), 'f', QLocale::FloatingPointShortest)
                      : json.toVariant().toString();
}

QSize sizeIn(const QVariant& width, const QVariant& height) {
    const auto side = [](const QVariant& value) {
        constexpr double kLongest = 1e9;
        const double pixels = value.toDouble();
        return pixels > 0 ? qRound(std::min(pixels, kLongest)) : 0;
    };
    return {side(width), side(height)};
}

QStringList distinctStemsOf(const std::vector<Item>& items) {
    QStringList stems;
    QHash<QString, int> uses;
    for (const Item& item : items) {
        stems << QFileInfo(item.path).completeBaseName().replace(kStrayByteMark, '%') +
                     (item.pageCount > 1 ? "_p" + QString::number(item.page) : QString());
        ++uses[stems.back().toCaseFolded()];
    }
    for (qsizetype index = 0; index < stems.size(); ++index) {
        if (QString& stem = stems[index]; uses.value(stem.toCaseFolded()) > 1) {
            stem += '_' + QFileInfo(items[index].path).suffix();
            while (uses.contains(stem.toCaseFolded())) {
                stem += '_';
            }
            uses[stem.toCaseFolded()] = 1;
        }
    }
    return stems;
}

} // namespace glyphscope
