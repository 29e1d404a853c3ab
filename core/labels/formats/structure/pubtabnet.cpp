#include "core/input/image_loader.h"
#include "core/input/image_view.h"
#include "core/labels/editing/layout_labels.h"
#include "core/labels/formats/conventions.h"
#include "core/labels/formats/structure/sample_layout.h"
#include "core/labels/outlines.h"
#include "core/layout/grid_fitting.h"
#include "core/qt/qt_strings.h"

#include <QImage>
#include <QJsonArray>
#include <QRegularExpression>

namespace glyphscope {

// A picture for each table, and a line of JSON with its HTML tags and its cells' letters and boxes.

namespace {

QJsonArray structureTokensOf(const TableGrid& grid) {
    QJsonArray tokens;
    const std::vector<CellSpan> cells = grid.cells();
    auto cell = cells.begin();
    for (int row = 0; row < grid.rows(); ++row) {
        const QString section = row < grid.headerRows() ? "thead>" : "tbody>";
        if (row == 0 || row == grid.headerRows()) {
            tokens << '<' + section;
        }
        tokens << "<tr>";
        for (; cell != cells.end() && cell->row == row; ++cell) {
            QStringList own{"<td", QStringLiteral(" colspan=\"%1\"").arg(cell->columnSpan),
                            QStringLiteral(" rowspan=\"%1\"").arg(cell->rowSpan), ">"};
            own.removeIf([](const QString& token) { return token.endsWith("\"1\""); });
            std::ranges::copy((cell->isMerged() ? own : QStringList{"<td>"}) << "</td>", std::back_inserter(tokens));
        }
        tokens << "</tr>";
        if (row + 1 == grid.rows() || row + 1 == grid.headerRows()) {
            tokens << "</" + section;
        }
    }
    return tokens;
}

QJsonObject pubtabnetCellOf(const CellContent& cell, const Box& picture) {
    QJsonArray letters;
    for (const char32_t letter : cell.text.simplified().toStdU32String()) {
        letters << QString::fromUcs4(&letter, 1);
    }
    QJsonObject json{{"tokens", letters}};
    if (!cell.pieces.empty()) {
        Box box = cell.pieces.front().box;
        for (const LinePiece& piece : cell.pieces) {
            box = box.unitedWith(piece.box);
        }
        const auto across = [&](float x) { return qRound(std::clamp(x - picture.left, 0.0F, picture.width())); };
        const auto down = [&](float y) { return qRound(std::clamp(y - picture.top, 0.0F, picture.height())); };
        json["bbox"] = QJsonArray{across(box.left), down(box.top), across(box.right), down(box.bottom)};
    }
    return json;
}

/// Where the tokens put each cell, and how many rows the header has.
std::pair<std::vector<KnownCell>, int> cellsOfTokens(const QJsonArray& tokens) {
    static const QRegularExpression kSpan(R"re((row|col)span="?(\d{1,3}))re");
    std::vector<KnownCell> cells;
    std::vector<int> takenUntil(TableGrid::kMostLines + 1);
    CellSpan next{-1, 0};
    int headerRows = 0;
    for (const QJsonValue each : tokens) {
        const QString token = each.toString();
        if (const QRegularExpressionMatch span = kSpan.match(token); span.hasMatch()) {
            (span.captured(1) == "row" ? next.rowSpan : next.columnSpan) = std::max(span.captured(2).toInt(), 1);
        } else if (token == "<tr>") {
            next = {next.row + 1, 0};
        } else if (token == "</thead>") {
            headerRows = next.row + 1;
        } else if (token.endsWith("</td>")) {
            while (takenUntil[next.column] > next.row && next.row >= 0) {
                ++next.column;
            }
            if (next.row < 0 || next.endColumn() >= TableGrid::kMostLines) {
                fail(ErrorKind::BadInput, "a cell lies outside any row, or too far to the right");
            }
            std::fill_n(takenUntil.begin() + next.column, next.columnSpan, next.endRow());
            cells.push_back({next});
            next = {next.row, next.endColumn()};
        }
    }
    return {cells, headerRows};
}

/// Without the tags of bold, italic, raised and lowered text.
QString textOfTokens(const QJsonValue& tokens, bool& hasStyles) {
    static const QRegularExpression kTag(R"(^</?\w+>$)");
    QString text;
    for (const QJsonArray list = tokens.toArray(); const QJsonValue token : list) {
        const bool isTag = token.toString().contains(kTag);
        hasStyles = hasStyles || isTag;
        text += isTag ? QString() : token.toString();
    }
    return text.trimmed();
}

void readPubtabnetTable(LabelImporter& importer, LabelImporter::ImportedImage& image, const QJsonValue& html) {
    auto [cells, headerRows] = cellsOfTokens(html["structure"]["tokens"].toArray());
    const QJsonArray contents = html["cells"].toArray();
    if (cells.empty() || contents.size() != std::ssize(cells)) {
        fail(ErrorKind::BadInput, "the table's tags make ", cells.size(), " cells, but it has the contents of ",
             contents.size());
    }
    bool hasStyles = false;
    for (qsizetype index = 0; index < contents.size(); ++index) {
        const QString text = textOfTokens(contents[index]["tokens"], hasStyles);
        if (text.isEmpty()) {
            continue;
        }
        const auto edge = [&](int side) { return static_cast<float>(coordinateIn(contents[index]["bbox"][side])); };
        const Box box{edge(0), edge(1), edge(2), edge(3)};
        cells[index].text = box;
        Annotation line = shapeWith(polygonOf(box.corners()));
        line.text = text;
        image.add(line);
    }
    if (hasStyles) {
        importer.remarks.note(tr("Tables whose bold, italic, raised or lowered text became plain"),
                              image.item.shortName());
    }
    PageLayout layout{.frame = {image.labels.size.width(), image.labels.size.height(), 0}};
    TableGrid grid = gridAround(layout.frame.bounds(), cells);
    grid.setHeaderRows(headerRows);
    layout.blocks.push_back({.kind = BlockKind::Table, .box = grid.box(), .grid = grid});
    setLayout(image.labels, layout);
}

} // namespace

void readPubtabnet(LabelImporter& importer) {
    for (const QString& path : importer.files({"*.jsonl"})) {
        importer.forEachLine(path, [&](const QString& line) {
            const QJsonObject json = LabelImporter::parseJson(line.toUtf8()).object();
            const QString name = textField(json, "filename");
            // One file lists the pictures of all splits, each of which has a folder.
            if (const QString split = json["split"].toString();
                !importer.images.has(name) && !split.isEmpty() && !importer.folder().endsWith(split)) {
                importer.noteOtherFolder(split + '/' + name);
                return;
            }
            LabelImporter::ImportedImage& image = importer.importedImageFor(importer.images.named(name));
            importer.fill(image, path + ": " + name, [&] { readPubtabnetTable(importer, image, json["html"]); });
        });
    }
}

void writePubtabnet(LabelExporter& exporter) {
    QByteArray lines;
    int tables = 0;
    for (const LabelExporter::Sample& sample : exporter.samples()) {
        const std::optional<SampleLayout> layout = layoutOfSample(exporter, sample);
        if (!layout) {
            continue;
        }
        const int tablesBefore = tables;
        for (const BlockContent& content : layout->contents) {
            if (!content.block.grid) {
                continue;
            }
            const Box around = content.block.box.grownBy(4);
            const Box page = layout->frame.bounds();
            const Box picture{std::max(std::round(around.left), 0.0F), std::max(std::round(around.top), 0.0F),
                              std::min(std::round(around.right), page.right),
                              std::min(std::round(around.bottom), page.bottom)};
            QJsonArray cells;
            std::ranges::transform(content.cells, std::back_inserter(cells),
                                   [&](const CellContent& cell) { return pubtabnetCellOf(cell, picture); });
            const QString split = sample.isForValidation ? "val" : "train";
            const QString name =
                QStringLiteral("%1_table%2.png").arg(sample.stem, QString::number(tables - tablesBefore + 1));
            const QJsonObject html{{"structure", QJsonObject{{"tokens", structureTokensOf(*content.block.grid)}}},
                                   {"cells", cells}};
            lines +=
                compactJson({{"filename", name}, {"split", split}, {"imgid", tables++}, {"html", html}}).trimmed() +
                '\n';
            exporter.addFile(split + '/' + name, [item = sample.item, box = layout->frame.toImage(picture)] {
                return encodeImage(cropOf(loadImage(item), box), "png");
            });
        }
        if (tables == tablesBefore) {
            exporter.leaveOut(sample, tr("Images left out because they have no table"));
        }
    }
    exporter.addFile("PubTabNet.jsonl", lines);
}

} // namespace glyphscope
