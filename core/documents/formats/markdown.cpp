#include "core/documents/formats/markup.h"
#include "core/documents/formatter.h"

#include <QRegularExpression>

namespace glyphscope {

namespace {

QString escapedForMarkdown(const QString& text) {
    static const QRegularExpression kAnywhere(R"(([\\`*_\[\]|~$#]))");
    static const QRegularExpression kAtStart(R"(^(\d*)([-+=.)]))");
    QString escaped = escapedForMarkup(text).replace("&quot;", "\"").replace(kAnywhere, R"(\\1)");
    if (const QRegularExpressionMatch start = kAtStart.match(escaped); start.hasMatch()) {
        // "3.5" and "-4" start no list.
        const QChar next = start.capturedEnd() < escaped.size() ? escaped[start.capturedEnd()] : ' ';
        if (!next.isLetterOrNumber()) {
            escaped.insert(start.capturedStart(2), '\\');
        }
    }
    return escaped.replace('\n', "<br>");
}

QString markdownOfTable(const DocumentTable& table) {
    if (table.headerRows != 1 || std::ranges::any_of(table.cells, &CellSpan::isMerged, &DocumentCell::span)) {
        return htmlOfTable(table);
    }
    QString text;
    for (const DocumentCell& cell : table.cells) {
        text += "| " + escapedForMarkdown(cell.text) + (cell.span.endColumn() == table.columns() ? " |\n" : " ");
        if (cell.span.row == 0 && cell.span.endColumn() == table.columns()) {
            text += QString("|---").repeated(table.columns()) + "|\n";
        }
    }
    return text;
}

class MarkdownFormatter final : public DocumentFormatter {
public:
    explicit MarkdownFormatter(Target target) : target_(std::move(target)) {}

    void write(const DocumentPart& part) override {
        if (isMarginal(part.kind) && !indents_.empty()) {
            margins_ += textOf(part); // It would end the list.
            return;
        }
        const bool isItem = part.kind == BlockKind::ListItem;
        QString text = isFirst_ || (isItem && !indents_.empty()) ? "" : "\n";
        if (!isItem) {
            indents_.clear();
            text += margins_.isEmpty() ? QString() : std::exchange(margins_, {}) + '\n';
        }
        isFirst_ = false;
        target_.sink((text + textOf(part)).toUtf8());
    }

    QStringList finish() override {
        target_.sink(margins_.isEmpty() ? QByteArray() : ('\n' + margins_).toUtf8());
        return {};
    }

private:
    QString textOf(const DocumentPart& part) {
        if (isMarginal(part.kind)) {
            return QStringLiteral("<!-- %1: %2 -->\n")
                .arg(infoOf(part.kind).name, escapedForMarkup(part.text.simplified()).replace("--", "-&#45;"));
        }
        switch (part.kind) {
        case BlockKind::Heading: return QString(part.level, '#') + ' ' + escapedForMarkdown(part.text) + '\n';
        case BlockKind::ListItem: return itemOf(part);
        case BlockKind::Table: return markdownOfTable(part.table);
        case BlockKind::Figure:
        case BlockKind::Formula:
            return QStringLiteral("![%1](%2)\n")
                .arg(escapedForMarkdown(part.text.simplified()).replace("\\[", "&#91;").replace("\\]", "&#93;"),
                     target_.keepPicture ? target_.keepPicture(part.picture) : dataAddressOf(part.picture));
        default: return escapedForMarkdown(part.text) + '\n';
        }
    }

    QString itemOf(const DocumentPart& item) {
        const ListNumber number = ListNumber::of(item.marker, {});
        const bool isNative = number.style == ListNumber::Style::Decimal && number.before.isEmpty() &&
                              (number.after == "." || number.after == ")");
        const bool wasDeeper = std::ssize(indents_) >= item.level;
        indents_.resize(std::min<std::size_t>(indents_.size(), item.level - 1));
        const qsizetype indent = indents_.empty() ? 0 : indents_.back();
        const QString marker = isNative ? item.marker + ' ' : "- ";
        // Only a list that starts at 1 may follow its parent's text directly.
        const bool needsBlankLine = isNative && number.value != 1 && !wasDeeper && !indents_.empty();
        indents_.push_back(indent + marker.size());
        const QString text = isNative || item.marker.isEmpty() ? item.text : item.marker + ' ' + item.text;
        return (needsBlankLine ? "\n" : "") + QString(indent, ' ') + marker + escapedForMarkdown(text) + '\n';
    }

    Target target_;
    bool isFirst_ = true;
    std::vector<qsizetype> indents_; ///< Where the text of each open list starts.
    QString margins_;
};

} // namespace

std::unique_ptr<DocumentFormatter> makeMarkdownFormatter(const DocumentFormatter::Target& target) {
    return std::make_unique<MarkdownFormatter>(target);
}

} // namespace glyphscope
