#include "core/workspace/interchange/conventions.h"

#include "core/workspace/qt_strings.h"

#include <QFileInfo>
#include <QJsonDocument>

namespace glyphscope {

void setClassName(Annotation& shape, const QString& name) {
    shape.label = name == Annotation().className() ? QString() : name;
}

void setWrittenText(Annotation& shape, const QString& text) {
    shape.isUnreadable = text == kUnreadableText;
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

QStringList distinctStemsOf(const std::vector<Item>& items) {
    QStringList stems;
    QHash<QString, int> uses;
    for (const Item& item : items) {
        stems << QFileInfo(item.path).completeBaseName() +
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
