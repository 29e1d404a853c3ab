#include "core/input/pdf/pdf_typed_text.h"

#include "core/input/pdf/open_pdf.h"
#include "core/input/pdf/pdf_form_fields.h"
#include "core/input/pdf/pdf_page_objects.h"

#include <QPdfSelection>

namespace glyphscope {

namespace {

constexpr char16_t kLineEndHyphen = 0xFFFE; // As the library marks it.

bool isTyped(std::optional<QPDFPageObjectHelper>& objects) {
    return objects && hasFonts(*objects) && !hasInvisibleText(*objects);
}

/// Each question parses the page anew, so they are asked line by line and not word by word.
class TypedLines {
public:
    TypedLines(QPdfDocument& document, int page, const QTransform& toPixels)
        : document_(document), page_(page), toPixels_(libraryToPage(document, page) * toPixels),
          text_(document.getAllText(page).text()) {}

    /// None if the library numbers the letters otherwise than its text does.
    std::vector<TypedLine> all() {
        constexpr int kMostLines = 2000;
        const auto endsLine = [](QChar each) {
            return each == '\r' || each == '\n' || each == kLineEndHyphen || each == '\2';
        };
        for (qsizetype from = 0; from < text_.size() && isSound_;) {
            qsizetype to = std::find_if(text_.cbegin() + from, text_.cend(), endsLine) - text_.cbegin();
            to += to < text_.size() && !text_[to].isSpace() ? 1 : 0;
            add(from, to);
            from = std::max(to, from + 1);
            isSound_ = isSound_ && std::ssize(lines_) <= kMostLines;
        }
        return isSound_ ? lines_ : std::vector<TypedLine>();
    }

private:
    QList<QRectF> boxesOf(qsizetype from, qsizetype to) {
        const QPdfSelection selection =
            document_.getSelectionAtIndex(page_, static_cast<int>(from), static_cast<int>(to - from));
        const auto lettersOf = [](QString text) {
            return text.removeIf([](QChar each) { return !each.isLetterOrNumber(); });
        };
        isSound_ = isSound_ && lettersOf(selection.text()) == lettersOf(text_.mid(from, to - from));
        QList<QRectF> boxes;
        for (const QPolygonF& box : selection.bounds()) {
            boxes << toPixels_.mapRect(box.boundingRect());
        }
        return boxes;
    }

    void add(qsizetype from, qsizetype to) {
        while (from < to && text_[from].isSpace()) {
            ++from;
        }
        while (from < to && text_[to - 1].isSpace()) {
            --to;
        }
        const QList<QRectF> boxes = from < to ? boxesOf(from, to) : QList<QRectF>();
        QRectF whole;
        double thickest = 0;
        for (const QRectF& box : boxes) {
            whole |= box;
            thickest = std::max(thickest, whole.width() > whole.height() ? box.height() : box.width());
        }
        if (whole.isEmpty()) {
            return;
        }
        // The cells of a row need not stand on one line.
        const qsizetype before = text_.lastIndexOf(' ', (from + to) / 2);
        const qsizetype space = before > from ? before : text_.indexOf(' ', from);
        if (std::min(whole.width(), whole.height()) > 1.5 * thickest && space > from && space < to) {
            add(from, space);
            add(space, to);
            return;
        }
        TypedLine line{text_.mid(from, to - from).replace(kLineEndHyphen, '-').replace('\2', '-'), whole, {}, {}};
        const bool isLevel =
            whole.width() > 0.25 * whole.height() * static_cast<double>(std::min<qsizetype>(to - from, 16));
        if (to - from > 2 && (!isLevel || !isUpright_)) {
            line.start = boxesOf(from, from + 1).value(0, whole).center();
            line.end = boxesOf(to - 1, to).value(0, whole).center();
            isUpright_ = isUpright_ || (isLevel && line.start.x() < line.end.x());
        }
        lines_.push_back(line);
    }

    QPdfDocument& document_;
    int page_;
    QTransform toPixels_;
    QString text_;
    std::vector<TypedLine> lines_;
    bool isSound_ = true;
    bool isUpright_ = false; ///< A level line was seen to run from left to right.
};

} // namespace

bool mayHaveTypedText(const Item& page) {
    bool found = false;
    try {
        if (isPdf(page.path)) {
            withPdf(page, [&](OpenPdf& pdf) {
                std::optional<QPDFPageObjectHelper> objects = pdf.objectsOf(page.page);
                found = isTyped(objects);
            });
        }
    } catch (const Error&) {
        return false; // Drawing it tells why.
    }
    return found;
}

TypedPage typedTextOf(const Item& page, QSize size) {
    TypedPage typed;
    if (mayHaveTypedText(page)) {
        withPdf(page, [&](OpenPdf& pdf) {
            if (std::optional<QPDFPageObjectHelper> objects = pdf.objectsOf(page.page)) {
                typed.lines = TypedLines(pdf.document(), page.page - 1, pixelsToPage(size, *objects).inverted()).all();
                typed.hasFields = !typedAreasOf(*objects).isEmpty();
            }
        });
    }
    return typed;
}

} // namespace glyphscope
