#include "core/layout/layout_json.h"

#include "core/base/error.h"

#include <QJsonArray>

namespace glyphscope {

namespace {

QJsonArray placesToJson(const std::vector<float>& places) {
    QJsonArray list;
    for (const float place : places) {
        list.append(std::round(double{place} * 10) / 10);
    }
    return list;
}

std::vector<float> placesFromJson(const QJsonValue& json, std::size_t least) {
    constexpr double kFarthest = 1e6;
    std::vector<float> places;
    for (const QJsonArray list = json.toArray(); const QJsonValue place : list) {
        if (!place.isDouble() || std::abs(place.toDouble()) > kFarthest) {
            fail(ErrorKind::BadInput, "a place in the layout is no number, or far outside any image");
        }
        places.push_back(static_cast<float>(place.toDouble()));
    }
    if (places.size() < least) {
        fail(ErrorKind::BadInput, "a block of the layout has no box");
    }
    return places;
}

std::vector<float> innerLinesOf(const TableGrid& grid, Axis axis) {
    return {grid.lines(axis).begin() + 1, grid.lines(axis).end() - 1};
}

QJsonObject blockToJson(const PageBlock& block) {
    QJsonObject json{{"kind", infoOf(block.kind).name},
                     {"box", placesToJson({block.box.left, block.box.top, block.box.right, block.box.bottom})}};
    if (block.level > 0) {
        json["level"] = block.level;
    }
    if (block.textSize > 0) {
        json["size"] = placesToJson({block.textSize}).first();
    }
    if (block.isBold) {
        json["bold"] = true;
    }
    if (block.grid) {
        QJsonArray merged;
        for (const CellSpan& cell : block.grid->mergedCells()) {
            merged.append(QJsonArray{cell.row, cell.column, cell.rowSpan, cell.columnSpan});
        }
        json["row_lines"] = placesToJson(innerLinesOf(*block.grid, Axis::Rows));
        json["column_lines"] = placesToJson(innerLinesOf(*block.grid, Axis::Columns));
        json["merged"] = merged;
        json["header_rows"] = block.grid->headerRows();
    }
    return json;
}

TableGrid gridFromJson(const QJsonValue& json, const Box& box) {
    TableGrid grid(box);
    for (const float place : placesFromJson(json["row_lines"], 0)) {
        grid.addLine(Axis::Rows, place);
    }
    for (const float place : placesFromJson(json["column_lines"], 0)) {
        grid.addLine(Axis::Columns, place);
    }
    for (const QJsonArray merged = json["merged"].toArray(); const QJsonValue cell : merged) {
        grid.merge({cell[0].toInt(-1), cell[1].toInt(-1), cell[2].toInt(), cell[3].toInt()});
    }
    grid.setHeaderRows(json["header_rows"].toInt());
    return grid;
}

PageBlock blockFromJson(const QJsonValue& json) {
    const QString name = json["kind"].toString();
    const auto info =
        std::ranges::find(allBlockKinds(), name, [](const BlockKindInfo& each) { return QString(each.name); });
    if (info == allBlockKinds().end()) {
        fail(ErrorKind::BadInput, "a block is of the unknown kind '", name.left(40).toStdString(), "'");
    }
    const std::vector<float> edges = placesFromJson(json["box"], 4);
    PageBlock block;
    block.kind = info->kind;
    block.box = Box::around(Box{edges[0], edges[1], edges[2], edges[3]}.corners());
    block.level = std::clamp(json["level"].toInt(), 0, PageBlock::kDeepestLevel);
    block.textSize = static_cast<float>(std::clamp(json["size"].toDouble(), 0.0, 1e6));
    block.isBold = json["bold"].toBool();
    if (block.kind == BlockKind::Table) {
        block.grid = gridFromJson(json, block.box);
    }
    return block;
}

} // namespace

QJsonObject toJson(const PageLayout& layout) {
    QJsonArray blocks;
    std::ranges::transform(layout.blocks, std::back_inserter(blocks), blockToJson);
    return {{"width", layout.frame.imageWidth()},
            {"height", layout.frame.imageHeight()},
            {"turn", layout.frame.degrees()},
            {"blocks", blocks}};
}

PageLayout layoutFromJson(const QJsonObject& json) {
    if (!json["blocks"].isArray() || json["width"].toInt() < 1 || json["height"].toInt() < 1 ||
        std::abs(json["turn"].toDouble()) > 720) {
        fail(ErrorKind::BadInput, "the layout lacks its blocks or the page's size");
    }
    PageLayout layout;
    layout.frame = {json["width"].toInt(), json["height"].toInt(), json["turn"].toDouble()};
    for (const QJsonArray blocks = json["blocks"].toArray(); const QJsonValue block : blocks) {
        layout.blocks.push_back(blockFromJson(block));
    }
    return layout;
}

} // namespace glyphscope
