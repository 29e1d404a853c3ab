#include "core/documents/formats/markup.h"
#include "core/documents/formatter.h"

#include <map>

namespace glyphscope {

namespace {

constexpr auto kHtmlStart = R"(<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>%1</title>
<style>
body { font-family: sans-serif; line-height: 1.45; max-width: 50em; margin: 2em auto; padding: 0 1em; }
table { border-collapse: collapse; margin: 1em 0; }
td, th { border: 1px solid #999; padding: 0.2em 0.6em; }
img { max-width: 100%; }
.caption { font-style: italic; }
.footnote { font-size: smaller; }
.header, .footer, .page_number { color: #777; font-size: smaller; }
.marked { list-style: none; }
</style>
</head>
<body>
)";

class HtmlFormatter final : public DocumentFormatter {
public:
    explicit HtmlFormatter(Target target) : target_(std::move(target)) {}

    void write(const DocumentPart& part) override {
        if (isMarginal(part.kind) && !lists_.empty()) {
            margins_ += htmlOf(part);
        } else {
            add(part.kind == BlockKind::ListItem ? itemOf(part) : endOfLists() + htmlOf(part));
        }
    }

    QStringList finish() override {
        add(endOfLists() + "</body>\n</html>\n");
        return {};
    }

private:
    struct OpenList {
        ListNumber last;
        QString tag;
    };

    void add(const QString& html) {
        target_.sink(
            ((hasStarted_ ? QString() : QString(kHtmlStart).arg(escapedForMarkup(target_.title))) + html).toUtf8());
        hasStarted_ = true;
    }

    static QString htmlOf(const DocumentPart& part) {
        const QString text = escapedForMarkup(part.text);
        const QString name = infoOf(part.kind).name;
        switch (part.kind) {
        case BlockKind::Heading:
            return QStringLiteral("<h%1 dir=\"auto\">%2</h%1>\n").arg(QString::number(part.level), text);
        case BlockKind::Table: return htmlOfTable(part.table);
        case BlockKind::Paragraph: return "<p dir=\"auto\">" + text + "</p>\n";
        case BlockKind::Figure:
        case BlockKind::Formula:
            return QStringLiteral("<p class=\"%1\"><img width=\"%2\" alt=\"%3\" src=\"%4\"></p>\n")
                .arg(name, QString::number(std::max(qRound(900 * part.place.width()), 1)), text,
                     dataAddressOf(part.picture));
        default: return QStringLiteral("<p class=\"%1\" dir=\"auto\">%2</p>\n").arg(name, text);
        }
    }

    QString closeListsBelow(std::size_t depth) {
        QString html;
        for (; lists_.size() > depth; lists_.pop_back()) {
            html += "</li>\n</" + lists_.back().tag + ">\n";
        }
        return html;
    }

    QString endOfLists() { return closeListsBelow(0) + std::exchange(margins_, {}); }

    QString itemOf(const DocumentPart& item) {
        using enum ListNumber::Style;
        QString html = closeListsBelow(item.level);
        const bool hasSibling = std::ssize(lists_) == item.level;
        const ListNumber number = ListNumber::of(item.marker, hasSibling ? lists_.back().last : ListNumber());
        const bool isNative = item.marker.isEmpty() || (number.before.isEmpty() && number.after == ".");
        if (hasSibling && number.follows(lists_.back().last)) {
            html += "</li>\n";
            lists_.back().last = number;
        } else {
            html += closeListsBelow(item.level - 1);
            const std::map<ListNumber::Style, const char*> types{{Letter, "a"}, {CapitalLetter, "A"}, {Roman, "i"}};
            const QString numbering = QStringLiteral(" type=\"%1\" start=\"%2\"")
                                          .arg(types.contains(number.style) ? types.at(number.style) : "1")
                                          .arg(number.value);
            lists_.push_back({number, item.marker.isEmpty() ? "ul" : "ol"});
            html += '<' + lists_.back().tag + (item.marker.isEmpty() ? QString() : numbering) +
                    (isNative ? ">\n" : " class=\"marked\">\n");
        }
        return html + "<li dir=\"auto\">" + escapedForMarkup(isNative ? item.text : item.marker + ' ' + item.text);
    }

    Target target_;
    bool hasStarted_ = false;
    std::vector<OpenList> lists_; ///< The last item of each is still open.
    QString margins_;             ///< They wait for the lists' end.
};

} // namespace

std::unique_ptr<DocumentFormatter> makeHtmlFormatter(const DocumentFormatter::Target& target) {
    return std::make_unique<HtmlFormatter>(target);
}

} // namespace glyphscope
