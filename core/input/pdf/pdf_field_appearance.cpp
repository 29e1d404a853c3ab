#include "core/input/pdf/pdf_field_appearance.h"

#include <QRegularExpression>
#include <QTransform>

#include <qpdf/QUtil.hh>

namespace glyphscope {
namespace {

constexpr double kCourierWidth = 0.6; // Of the font's size.
constexpr double kLinePitch = 1.2;

/// Neither is embedded. For the second, the library takes a Chinese font of the system, which has the other scripts
/// too.
constexpr auto kFieldFonts =
    "<< /Font << /Western << /Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding >> "
    "/Other << /Type /Font /Subtype /Type0 /BaseFont /STSong-Light /Encoding /UniGB-UTF16-H /DescendantFonts [<< "
    "/Type /Font /Subtype /CIDFontType2 /BaseFont /STSong-Light /DW 1000 "
    "/CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 5 >> >>] >> >> >>";

double advanceOf(QChar letter) {
    constexpr char16_t kFirstWideLetter = 0x2E80;
    return letter.unicode() < kFirstWideLetter ? kCourierWidth : 1;
}

/// At a space where there is one. `width` is in sizes of the font.
QStringList brokenIntoLines(const QString& text, double width) {
    static const QRegularExpression kLineEnd(R"(\R)");
    QStringList lines;
    for (QString rest : text.split(kLineEnd)) {
        do {
            qsizetype count = 0;
            for (double used = 0; count < rest.size() && (count == 0 || used + advanceOf(rest[count]) <= width);) {
                used += advanceOf(rest[count++]);
            }
            const qsizetype space = count < rest.size() ? rest.lastIndexOf(' ', count) : -1;
            lines << rest.left(space > 0 ? space : count);
            rest.remove(0, space > 0 ? space + 1 : count);
        } while (!rest.isEmpty());
    }
    return lines;
}

std::string pdfNumber(double value) {
    return QByteArray::number(value, 'f', 3).toStdString() + ' ';
}

/// Each letter is placed on its own, since the widths of the system's font are not known.
std::string operatorsForLine(const QString& line, QPointF start, double size) {
    std::string operators;
    for (const QChar letter : line) {
        std::string western;
        const bool isWestern = QUtil::utf8_to_win_ansi(QString(letter).toStdString(), western);
        // A narrow letter of the Chinese font is drawn in the middle of a wide one's room.
        const double left = start.x() - (isWestern ? 0 : size * (1 - advanceOf(letter)) / 2);
        operators +=
            join(isWestern ? "/Western " : "/Other ", pdfNumber(size), "Tf 1 0 0 1 ", pdfNumber(left),
                 pdfNumber(start.y()), "Tm <",
                 isWestern ? QUtil::hex_encode(western) : QUtil::int_to_string_base(letter.unicode(), 16, 4), "> Tj\n");
        start.rx() += size * advanceOf(letter);
    }
    return operators;
}

} // namespace

bool canTypeset(const QString& text) {
    constexpr std::array kScripts{QChar::Script_Common,   QChar::Script_Inherited, QChar::Script_Latin,
                                  QChar::Script_Greek,    QChar::Script_Cyrillic,  QChar::Script_Han,
                                  QChar::Script_Hiragana, QChar::Script_Katakana,  QChar::Script_Hangul};
    return std::ranges::all_of(text, [&](QChar letter) { return std::ranges::count(kScripts, letter.script()) > 0; });
}

QPDFObjectHandle typesetField(QPDF& pdf, QPDFObjectHandle widget, const QString& text, bool wraps) {
    constexpr double kMargin = 2;
    constexpr double kSmallestSize = 2;
    QPDFObjectHandle rotation = widget.getKey("/MK").getKeyIfDict("/R");
    const QTransform turn = QTransform().rotate(rotation.isInteger() ? rotation.getIntValueAsInt() / 90 * 90 : 0);
    const QSizeF box = turn.mapRect(rectOf(widget.getKey("/Rect"))).size();

    double size = 12;
    QStringList lines;
    for (;; size *= 0.9) {
        lines = brokenIntoLines(text.trimmed(), (box.width() - 2 * kMargin) / size);
        const bool fits = static_cast<double>(lines.size()) * kLinePitch * size <= box.height();
        if (size < kSmallestSize || fits) {
            break;
        }
    }
    const double spare = std::max(box.height() - static_cast<double>(lines.size()) * kLinePitch * size, 0.0);
    QPointF start(kMargin, box.height() - (wraps ? 0 : spare / 2) - 0.9 * size);
    std::string operators = "0 g BT\n";
    for (const QString& line : std::as_const(lines)) {
        operators += operatorsForLine(line, start, size);
        start.ry() -= kLinePitch * size;
    }
    QPDFObjectHandle appearance = pdf.newStream(operators + "ET\n");
    appearance.replaceDict(QPDFObjectHandle::parse(
        join("<< /Type /XObject /Subtype /Form /BBox [0 0 ", pdfNumber(box.width()), pdfNumber(box.height()),
             "] /Matrix [", pdfNumber(turn.m11()), pdfNumber(turn.m12()), pdfNumber(turn.m21()), pdfNumber(turn.m22()),
             "0 0] /Resources ", kFieldFonts, " >>")));
    return appearance;
}

} // namespace glyphscope
