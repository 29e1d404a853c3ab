#pragma once

// What several formats have in common.

#include "core/input/item.h"
#include "core/labels/annotation.h"
#include "core/labels/shapes/skeleton.h"

namespace glyphscope {

/// The text of a region that cannot be read.
inline constexpr auto kUnreadableText = "###";

/// In a file's name, what fromPath() puts before a byte that is not UTF-8.
inline constexpr QChar kStrayByteMark = u'\u241B';

/// The class "text" makes it a line of text.
void setClassName(Annotation& shape, const QString& name);
void setWrittenText(Annotation& shape, const QString& text);
QString writtenTextOf(const Annotation& shape);

/// Keeps the keys of `json` but the `known` ones. Those that mean the same in every format go to the top of `extra`,
/// and the others under `format`.
void keepOtherKeys(QJsonObject& extra, const char* format, QJsonObject json, const QStringList& known);
/// `defaults`, then what was kept for `format`, then `own`: the later wins.
QJsonObject withKeptKeys(QJsonObject defaults, const QJsonObject& extra, const char* format, const QJsonObject& own);

/// As JSON, those of the classes that have key points among the shapes.
QJsonObject skeletonsUsedBy(const Annotations& shapes, const QMap<QString, Skeleton>& skeletons);

QByteArray compactJson(const QJsonObject& json);
/// Throws unless it is a finite number within reason.
double coordinateFromText(const QString& text);

// Scripts write numbers in quotes and texts without. These take both, and throw for any other type.
double coordinateIn(const QJsonValue& json);
/// [[x, y], ...]
QPolygonF pointsIn(const QJsonValue& json);
/// Empty for null or nothing. `key` is for the error.
QString textField(const QJsonValue& object, const char* key);
/// Empty if it is not given.
QSize sizeIn(const QVariant& width, const QVariant& height);

/// For each item, a file name without suffix that no other has in any letter case: "a", or "a_jpg" beside "a_png", or
/// "a_p2" for a page. A byte that is not UTF-8 becomes "%FC".
QStringList distinctStemsOf(const std::vector<Item>& items);

} // namespace glyphscope
