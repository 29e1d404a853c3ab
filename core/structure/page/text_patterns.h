#pragma once

#include <QString>

#include <optional>

namespace glyphscope {

// What a piece of text tells of its role.

/// A number, an amount, a date, or what stands for a missing one.
bool isFigure(const QString& text);
bool startsInSmallLetter(const QString& text);
/// With a full stop, a question mark or the like, and perhaps closing quotes.
bool endsSentence(const QString& text);
/// "Table 3" or "Fig. 2", in several languages.
bool startsCaption(const QString& text);
/// "Source:" or "Note:", as below a table.
bool startsNote(const QString& text);
/// "Table 3 (continued)"
bool saysContinued(const QString& text);
/// Without the dots at its end that lead the eye to the next column.
QString withoutLeaders(QString text);
bool isPageNumber(const QString& text);
/// The share of its characters that are in words, as opposed to symbols, digits and single letters.
float shareInWords(const QString& text);

struct ListMarker {
    QString text{};       ///< As it is printed.
    qsizetype length = 0; ///< With the space behind it.
    bool isBullet = false;
};

/// The bullet, number or letter that it starts with, or is.
std::optional<ListMarker> listMarkerOf(const QString& text);
/// The level that a heading's number gives: 2 for "3.1". It is 0 for no number, or one that does not tell.
int levelOfNumber(const QString& heading);
/// Whether it starts with any number that headings have.
bool hasHeadingNumber(const QString& text);

} // namespace glyphscope
