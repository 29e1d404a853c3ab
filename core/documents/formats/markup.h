#pragma once

#include "core/documents/document_part.h"

namespace glyphscope {

// What the formats share.

/// For XML and HTML. Characters that those cannot hold become U+FFFD.
QString escapedForMarkup(QString text);
QString dataAddressOf(const DocumentPicture& picture);

/// With no blank line in it, so that Markdown takes it whole. With `isForSpreadsheet`, it tells Excel and LibreOffice
/// which cells are text.
QString htmlOfTable(const DocumentTable& table, bool isForSpreadsheet = false);
/// With tabs between cells. Text that a spreadsheet would change gets an apostrophe before it.
QString tabbedTextOfTable(const DocumentTable& table);

/// A list item's number, taken apart.
struct ListNumber {
    enum class Style { Bullet, Decimal, Letter, CapitalLetter, Roman, Circled };

    Style style = Style::Bullet;
    int value = 0;
    QString before{};
    QString after{};

    /// `previous` is that of the item before it on its level, which tells the letter i from the numeral.
    static ListNumber of(const QString& marker, const ListNumber& previous);
    bool follows(const ListNumber& previous) const;
};

} // namespace glyphscope
