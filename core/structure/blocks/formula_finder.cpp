#include "core/structure/blocks/formula_finder.h"

#include "core/structure/page/text_patterns.h"

#include <QRegularExpression>

namespace glyphscope {

namespace {

bool hasSentence(const TextLine& line) {
    static const QRegularExpression kWords(
        QStringLiteral("(^|\\s)[A-Z]?[a-z]+,? [A-Za-z][a-z]{2,}\\b|[A-Za-z][a-z]{3,},? [a-z]{2,}\\b|\\p{Han}{4}"));
    return kWords.match(line.text).hasMatch();
}

bool hasRelation(const QString& text) {
    return std::ranges::any_of(text, [](QChar each) { return QStringView(u"=≤≥≈≠≡∑Σ∫∏√").contains(each); });
}

bool hasOperator(const TextLine& line) {
    return hasRelation(line.text) || line.text.contains('+') || line.text.contains(u'−');
}

class FormulaFinder {
public:
    FormulaFinder(std::span<const TextLine> lines, float size) : lines_(lines), size_(size), isText_(lines.size()) {
        for (std::size_t index = 0; index < lines.size(); ++index) {
            const TextLine& line = lines[index];
            const float share = shareInWords(line.text);
            isText_[index] = !line.isLevel ||
                             (share > 0.55F && line.text.size() > 4 && (!hasOperator(line) || line.text.size() > 30));
        }
        // A sentence that is full of symbols still starts at the margin, and what shares its row is a part of it.
        const std::vector<bool> isWordy = isText_;
        for (std::size_t index = 0; index < lines.size(); ++index) {
            isText_[index] =
                isWordy[index] || (hasSentence(lines[index]) && indentOf(lines[index].box, isWordy) < 2 * size);
        }
        const std::vector<bool> startsText = isText_;
        for (std::size_t index = 0; index < lines.size(); ++index) {
            if (startsText[index] && lines[index].box.width() > 8 * size) {
                markRowOf(lines[index].box);
            }
        }
    }

    std::vector<Box> find() const {

        std::vector<Box> formulas;
        std::vector<bool> isUsed = isText_;
        for (std::size_t seed = 0; seed < lines_.size(); ++seed) {
            const QString& text = lines_[seed].text;
            if (isUsed[seed] || !hasOperator(lines_[seed]) || text.endsWith(';') || text.endsWith('{')) {
                continue;
            }
            if (const std::vector<TextLine> parts = partsAround(seed, isUsed); needsPicture(parts)) {
                // Limits, roots and brackets reach past the letters that were read.
                Box box = boxAround(parts).grownBy(0.3F * size_);
                if (!formulas.empty() && formulas.back().grownBy(size_ / 2).sharedArea(box) > 0) {
                    box = box.unitedWith(formulas.back());
                    formulas.pop_back();
                }
                formulas.push_back(box);
            }
        }
        return formulas;
    }

private:
    /// From the margin of the long lines of text near it.
    float indentOf(const Box& box, const std::vector<bool>& isText) const {
        std::optional<float> margin;
        for (std::size_t index = 0; index < lines_.size(); ++index) {
            const Box& other = lines_[index].box;
            if (isText[index] && other.width() > 15 * size_ && other.left < box.left + size_ &&
                other.sharedWidth(box) > 0 && other.sharedHeight(box) > -12 * size_) {
                margin = std::max(margin.value_or(other.left), other.left);
            }
        }
        return box.left - margin.value_or(box.left);
    }

    void markRowOf(Box row) {
        for (bool hasGrown = true; hasGrown;) {
            hasGrown = false;
            for (std::size_t index = 0; index < lines_.size(); ++index) {
                const Box& other = lines_[index].box;
                if (!isText_[index] && other.sharedHeight(row) > 0.15F * size_ &&
                    other.sharedWidth(row) > -1.5F * size_) {
                    isText_[index] = true;
                    row = {std::min(row.left, other.left), row.top, std::max(row.right, other.right), row.bottom};
                    hasGrown = true;
                }
            }
        }
    }

    /// The seed, and the lines that touch it or one another.
    std::vector<TextLine> partsAround(std::size_t seed, std::vector<bool>& isUsed) const {
        std::vector<TextLine> parts{lines_[seed]};
        Box box = parts.front().box;
        isUsed[seed] = true;
        for (std::size_t known = 0; known < parts.size();) {
            known = parts.size();
            for (std::size_t index = 0; index < lines_.size(); ++index) {
                const TextLine& line = lines_[index];
                const bool mayLimit = line.text.size() < 12 || box.height() > 1.5F * size_;
                if (!isUsed[index] && line.box.sharedHeight(box) > (mayLimit ? -0.8F : 0) * size_ &&
                    line.box.sharedWidth(box) > -3 * size_) {
                    isUsed[index] = true;
                    parts.push_back(line);
                    box = box.unitedWith(line.box);
                }
            }
        }
        return parts;
    }

    bool needsPicture(const std::vector<TextLine>& parts) const {
        static const QRegularExpression kMathematics(
            QStringLiteral("[\\x{391}-\\x{3C9}\\x{2200}-\\x{2211}\\x{221A}-\\x{2263}\\x{2282}-\\x{22FF}²³^]"));
        const QString text = joinedText(parts);
        const Box box = boxAround(parts);
        const bool hasLetters = std::ranges::any_of(text, [](QChar each) { return each.isLetter(); });
        const bool isStacked = parts.size() > 2 && box.height() > 1.7F * size_;
        const bool isMostlyFigures =
            3 * std::ranges::count_if(parts, isFigure, &TextLine::text) > 2 * std::ssize(parts) && parts.size() > 6;
        return hasLetters && hasRelation(text) && text.size() > 4 && !isMostlyFigures &&
               (isStacked || kMathematics.match(text).hasMatch() || indentOf(box, isText_) > 3 * size_);
    }

    std::span<const TextLine> lines_;
    float size_;
    std::vector<bool> isText_;
};

} // namespace

std::vector<Box> findFormulas(std::span<const TextLine> lines, float textSize) {
    const bool mayHaveAny = std::ranges::any_of(lines, hasRelation, &TextLine::text);
    return mayHaveAny ? FormulaFinder(lines, textSize).find() : std::vector<Box>();
}

} // namespace glyphscope
