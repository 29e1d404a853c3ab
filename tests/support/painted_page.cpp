#include "tests/support/painted_page.h"

#include <QFontMetricsF>
#include <QPainter>
#include <QPdfWriter>
#include <QRandomGenerator>
#include <QTextDocument>

namespace glyphscope::test {

namespace {

QFont fontOfSize(int pixelSize, bool isBold) {
    QFont font("DejaVu Sans");
    font.setPixelSize(pixelSize);
    font.setBold(isBold);
    font.setHintingPreference(QFont::PreferNoHinting);
    return font;
}

Quad quadThrough(const QTransform& turn, const QRectF& box) {
    Quad quad;
    std::ranges::transform(
        std::array{box.topLeft(), box.topRight(), box.bottomRight(), box.bottomLeft()}, quad.begin(),
        [&](QPointF corner) {
            return Point{static_cast<float>(turn.map(corner).x()), static_cast<float>(turn.map(corner).y())};
        });
    return quad;
}

} // namespace

void PaintedPage::addLine(QPointF start, const QString& text, int pixelSize, bool isBold) {
    lines_ << Line{start, text, fontOfSize(pixelSize, isBold)};
}

QString PaintedPage::addParagraph(QPointF start, int width, int count, const QString& first, bool ends) {
    const QStringList words =
        QString("the boats leave early and return with the evening tide when fog lies over the quay").split(' ');
    const QFontMetricsF metrics(fontOfSize(18, false));
    QStringList all;
    qsizetype next = 0;
    for (int row = 0; row < count; ++row) {
        QString line = row == 0 ? first : words[next++ % words.size()];
        const bool isLast = ends && row + 1 == count;
        while (metrics.horizontalAdvance(line + ' ' + words[next % words.size()]) < (isLast ? width / 2 : width)) {
            line += ' ' + words[next++ % words.size()];
        }
        all << (isLast ? line + '.' : line);
        addLine(start + QPointF(0, 25 * row), all.back());
    }
    return all.join(' ');
}

void PaintedPage::addRows(double top, const QList<double>& lefts, const QStringList& rows) {
    for (const QString& row : rows) {
        for (qsizetype column = 0; const QString& cell : row.split('|')) {
            if (!cell.isEmpty()) {
                addLine({lefts[column], top + 22}, cell);
            }
            ++column;
        }
        top += 32;
    }
}

void PaintedPage::addGrid(const QList<double>& columns, const QList<double>& rows) {
    for (const double x : columns) {
        addRule({x, rows.front(), x, rows.back()});
    }
    for (const double y : rows) {
        addRule({columns.front(), y, columns.back(), y});
    }
}

void PaintedPage::paint(QPainter& painter) const {
    painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    painter.setPen(QPen(Qt::black, 1.5));
    painter.drawLines(rules_);
    for (const Line& line : lines_) {
        painter.setFont(line.font);
        painter.drawText(line.start, line.text);
    }
    for (const QRect& box : photos_) {
        QImage noise(box.size() / 3, QImage::Format_RGB32);
        QRandomGenerator(1).fillRange(reinterpret_cast<quint32*>(noise.bits()), noise.sizeInBytes() / 4);
        noise.reinterpretAsFormat(QImage::Format_ARGB32);
        painter.drawImage(box, noise);
    }
}

QTransform PaintedPage::turnBy(double degrees) const {
    return QImage::trueMatrix(QTransform().rotate(degrees), size_.width(), size_.height());
}

QImage PaintedPage::image(double degrees) const {
    QImage picture(turnBy(degrees).mapRect(QRect({}, size_)).size(), QImage::Format_RGB32);
    picture.fill(Qt::white);
    QPainter painter(&picture);
    painter.setTransform(turnBy(degrees));
    paint(painter);
    return picture;
}

PageResult PaintedPage::result(double degrees) const {
    PageResult page{.item = Item(), .size = turnBy(degrees).mapRect(QRect({}, size_)).size()};
    for (const auto& [start, text, font] : lines_) {
        const QFontMetricsF metrics(font);
        const auto boxOf = [&, origin = start](double from, double to) {
            return quadThrough(turnBy(degrees),
                               QRectF(origin.x() + from, origin.y() - metrics.ascent(), to - from, metrics.height()));
        };
        Region line{.box = boxOf(-2, metrics.horizontalAdvance(text) + 2), .text = text.toStdString(), .score = 1};
        for (int index = 0; index < text.size(); ++index) {
            line.characters.push_back(
                {QString(text[index]).toStdString(), 1,
                 boxOf(metrics.horizontalAdvance(text.left(index)), metrics.horizontalAdvance(text.left(index + 1)))});
        }
        page.regions.push_back(line);
    }
    return page;
}

void PaintedPage::saveAsPdf(const QString& path) const {
    QPdfWriter pdf(path);
    pdf.setResolution(72);
    pdf.setPageSize(QPageSize(size_, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    QPainter painter(&pdf);
    paint(painter);
}

void writeHarbourReport(const QString& path) {
    const QString text = "<p>The crews measured the depth of the water along each pier in spring, and compared their "
                         "results with the charts of earlier years before the first ferry came in.</p>";
    QString rows;
    for (int berth = 1; berth <= 24; ++berth) {
        rows += QStringLiteral("<tr><td>%1</td><td>Timber</td><td>%2.50</td></tr>")
                    .arg(berth, 3, 10, QChar('0'))
                    .arg(20 + berth);
    }
    QTextDocument document;
    document.setDefaultFont(QFont("DejaVu Sans", 10));
    document.setHtml("<h1>Harbour report</h1>" + text + "<h2>Methods of the survey</h2>" + text +
                     "<h3>Equipment on board</h3>"
                     "<ul><li>Echo sounder<ul><li>Checked each morning</li></ul></li><li>Tide gauge</li></ul>" +
                     text +
                     "<ol><li>Plan the route</li><li>Record the depth</li></ol><h2>Results</h2>"
                     "<table border=1 cellspacing=0 cellpadding=4 width=100% style='border-collapse:collapse'>"
                     "<thead><tr><th>Berth</th><th>Cargo</th><th>Depth</th></tr></thead>" +
                     rows + "</table>" + text);
    QPdfWriter pdf(path);
    pdf.setPageSize(QPageSize(QPageSize::A5));
    document.print(&pdf);
}

} // namespace glyphscope::test
