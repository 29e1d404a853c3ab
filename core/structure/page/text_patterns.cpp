#include "core/structure/page/text_patterns.h"

#include <QRegularExpression>

namespace glyphscope {

namespace {

QRegularExpression pattern(const char* expression) {
    return QRegularExpression(QString::fromUtf8(expression), QRegularExpression::UseUnicodePropertiesOption);
}

} // namespace

bool isFigure(const QString& text) {
    static const QRegularExpression kMissing = pattern(R"((?i)^\(?(n[./]?[acds]\.?|x)\)?$)");
    const auto digits = std::ranges::count_if(text, [](QChar each) { return each.isDigit(); });
    const auto letters = std::ranges::count_if(text, [](QChar each) { return each.isLetter(); });
    return digits > letters || letters == 0 || kMissing.match(text).hasMatch();
}

bool startsInSmallLetter(const QString& text) {
    return !text.isEmpty() && text.front().isLower();
}

bool endsSentence(const QString& text) {
    static const QRegularExpression kEnd = pattern(R"([.!?:;。！？：；…][\s"'”’»)\]）」』]*$)");
    return kEnd.match(text.right(8)).hasMatch();
}

bool startsCaption(const QString& text) {
    static const QRegularExpression kCaption = pattern(
        R"(^((?i:fig(ure|ura)?|tab(le|leau|elle|la|ella|ela)?|chart|exhibit|graph|plate|scheme|abb(ildung)?|рис(унок)?|)"
        R"(таблица)\.?\s*([A-Z]{1,2}[-.]?)?(\d+|[IVX]+\b)|(图表|[图圖図表]|그림|표)\s*[\d一二三四五六七八九十]+))");
    return kCaption.match(text).hasMatch();
}

bool startsNote(const QString& text) {
    static const QRegularExpression kNote =
        pattern(R"((?i)^(notes?|sources?|quelle|fuente|注|(资料|数据)?来源)\s*[:：])");
    return kNote.match(text).hasMatch();
}

bool saysContinued(const QString& text) {
    static const QRegularExpression kWord =
        pattern(R"((?i)(^|[(（—–-]\s?)(continued|cont\.|cont['’]d|fortsetzung|suite|续表?|続き))");
    return kWord.match(text).hasMatch();
}

QString withoutLeaders(QString text) {
    static const QRegularExpression kDots = pattern(R"((?<=[^.\s])\s*+(\.\s*+){4,}+$)");
    return text.remove(kDots);
}

bool isPageNumber(const QString& text) {
    static const QRegularExpression kNumber = pattern(
        R"(^[-–—·•*\s]*((?i:page|seite|página|p\.)\s*|第\s*)?(([A-Z]{1,2}|\d{1,2})\s?[-–]\s?)?(\d{1,4}|[ivx]{1,6}))"
        R"((\s*(/|of|von|de|sur)\s*\d{1,4})?\s*页?[-–—·•*\s]*$)");
    return kNumber.match(text).hasMatch();
}

float shareInWords(const QString& text) {
    static const QRegularExpression kWord = pattern(R"(\p{Han}|\p{Hiragana}|\p{Katakana}|\p{Hangul}|)"
                                                    R"((?<![^\s("“'-])\p{L}[\p{L}'’]{2,}(?![^\s.,;:!?"”)-]))");
    qsizetype inWords = 0;
    for (const QRegularExpressionMatch& word : kWord.globalMatch(text)) {
        inWords += word.capturedLength();
    }
    return static_cast<float>(inWords) / static_cast<float>(std::max<qsizetype>(text.size() - text.count(' '), 1));
}

std::optional<ListMarker> listMarkerOf(const QString& text) {
    // Symbol fonts keep their bullets among the private characters, and a model reads a hollow bullet as a letter.
    static const QRegularExpression kBullet =
        pattern(R"(^([•◦▪▫■□●○◆◇❖♦➢➤►▶✓✔·∙‣⁃\x{F000}-\x{F0FF}]|[-–—−*](?=\s+[^\d\s]|$)|[o。](?=\s+\p{Lu}))\s*)");
    static const QRegularExpression kNumber = pattern(
        R"(^((\d{1,3}|[a-z]|[ivx]{1,4})[.)](?=\s|$|\p{Han})|[A-Z]\)(?=\s|$)|\d{1,2}[.)](?=\p{Lu}\p{Ll})|\d{1,3}、|)"
        R"([(（](\d{1,3}|[a-zA-Z]|[ivx]{1,4})[)）]|\[\d{1,3}\]|[①-⑳])\s*)");
    for (const QRegularExpression* expression : {&kBullet, &kNumber}) {
        if (const QRegularExpressionMatch match = expression->match(text); match.hasMatch()) {
            return ListMarker{match.captured(1), match.capturedLength(), expression == &kBullet};
        }
    }
    return std::nullopt;
}

int levelOfNumber(const QString& heading) {
    static const QRegularExpression kDecimal =
        pattern(R"(^(\d{1,2}(\.\s?\d{1,2})*)(\.\s*|\s+|(?=\p{Han}))[^\d\s\p{Ll}%])");
    static const QRegularExpression kChapter = pattern(R"(^((?i:chapter|kapitel|chapitre)\s+\w+|第.{1,4}章))");
    static const QRegularExpression kSection = pattern("^第.{1,4}[节節]");
    if (const QRegularExpressionMatch match = kDecimal.match(heading); match.hasMatch()) {
        return static_cast<int>(match.captured(1).count('.')) + 1;
    }
    if (kChapter.match(heading).hasMatch()) {
        return 1;
    }
    return kSection.match(heading).hasMatch() ? 2 : 0;
}

bool hasHeadingNumber(const QString& text) {
    static const QRegularExpression kOther =
        pattern(R"(^([IVX]{1,4}\.\s+\p{Lu}|[一二三四五六七八九十]{1,3}、|[(（][一二三四五六七八九十]{1,3}[)）]))");
    return levelOfNumber(text) > 0 || kOther.match(text).hasMatch();
}

} // namespace glyphscope
