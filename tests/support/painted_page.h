#pragma once

#include "core/results/page_result.h"

#include <QFont>
#include <QImage>
#include <QLineF>
#include <QTransform>

namespace glyphscope::test {

/// A page that is painted piece by piece, with the lines that a flawless reader would give. Needs a QGuiApplication.
class PaintedPage {
public:
    explicit PaintedPage(QSize size = {1000, 1300}) : size_(size) {}

    /// In DejaVu Sans, from the left end of its baseline.
    void addLine(QPointF start, const QString& text, int pixelSize = 18, bool isBold = false);
    /// Sentences that fill `count` lines of this width. The first line starts with `first`. Returns the whole text.
    QString addParagraph(QPointF start, int width, int count, const QString& first, bool ends = true);
    /// Texts in columns that start at `lefts`, 32 pixels from row to row. A row's cells are parted by "|".
    void addRows(double top, const QList<double>& lefts, const QStringList& rows);
    void addRule(const QLineF& line) { rules_ << line; }
    void addGrid(const QList<double>& columns, const QList<double>& rows);
    void addPhoto(const QRect& box) { photos_ << box; }

    /// Turned clockwise about its middle.
    QImage image(double degrees = 0) const;
    PageResult result(double degrees = 0) const;
    /// With true text. A pixel is a point.
    void saveAsPdf(const QString& path) const;

private:
    struct Line {
        QPointF start;
        QString text;
        QFont font;
    };

    void paint(QPainter& painter) const;
    QTransform turnBy(double degrees) const;

    QSize size_;
    QList<Line> lines_;
    QList<QLineF> rules_;
    QList<QRect> photos_;
};

/// Two pages with three levels of headings, nested lists and a table that runs from one to the other.
void writeHarbourReport(const QString& path);

} // namespace glyphscope::test
