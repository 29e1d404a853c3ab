#include "core/labels/quality/quality_tables.h"

#include "core/qt/qt_strings.h"
#include "core/results/result_json.h"

#include <QDir>
#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>

namespace glyphscope {

namespace {

using Cell = Table::Cell;

Cell shareCell(double share) {
    return share < 0 ? Cell() : Cell::figure(100 * share, 1);
}

Cell countCell(qsizetype count) {
    return Cell::figure(static_cast<double>(count), 0);
}

void addColumns(Table& table, std::initializer_list<std::pair<QString, const char*>> columns, bool areNumeric = true) {
    for (const auto& [title, key] : columns) {
        table.columns.push_back({title, key, areNumeric});
    }
}

void addCountColumns(Table& table) {
    addColumns(table, {{tr("Precision"), "precision"}, {tr("Recall"), "recall"}, {"F1", "f1"}});
}

void addCounts(Table::Row& row, const MatchCounts& counts) {
    for (const double share : {counts.precision(), counts.recall(), counts.f1()}) {
        row.cells.push_back(shareCell(share));
    }
}

void addAverages(Table::Row& row, const AveragePrecision& average) {
    for (const double share : {average.mean, average.at50, average.at75}) {
        row.cells.push_back(shareCell(share));
    }
}

QString wordsForFault(Evaluation::Fault::Kind kind) {
    switch (kind) {
    case Evaluation::Fault::Kind::Missed: return tr("missed");
    case Evaluation::Fault::Kind::Extra: return tr("not there");
    case Evaluation::Fault::Kind::WrongClass: return tr("wrong class");
    case Evaluation::Fault::Kind::WrongText: break;
    }
    return tr("misread");
}

QJsonArray rowsToJson(const Table& table, const std::vector<Table::Row>& rows) {
    QJsonArray list;
    for (const Table::Row& row : rows) {
        QJsonObject json;
        for (std::size_t column = 0; column < row.cells.size(); ++column) {
            if (const Cell& cell = row.cells[column]; !cell.text.isEmpty()) {
                json[table.columns[column].key] =
                    cell.number ? QJsonValue(rounded(*cell.number, 1e4)) : QJsonValue(cell.text);
            }
        }
        if (!row.members.empty()) {
            json["faults"] = rowsToJson(table, row.members);
        }
        list.append(json);
    }
    return list;
}

QJsonArray tableToJson(const Table& table) {
    return rowsToJson(table, table.rows);
}

} // namespace

Table modelTable(std::span<const Evaluation> evaluations) {
    Table table;
    addColumns(table, {{tr("Model"), "model"}, {tr("Runs in"), "runs_in"}, {tr("Results"), "results"}}, false);
    addColumns(table, {{tr("Images"), "images"},
                       {"mAP", "ap"},
                       {"mAP50", "ap50"},
                       {"mAP75", "ap75"},
                       {tr("Threshold"), "threshold"}});
    addCountColumns(table);
    addColumns(table, {{tr("Character errors"), "character_error_rate"}, {tr("ms an image"), "milliseconds"}});
    const bool namesMeasure =
        std::ranges::count(evaluations, OverlapMeasure::Boxes, &Evaluation::measure) < std::ssize(evaluations);
    if (namesMeasure) {
        addColumns(table, {{tr("Matched by"), "measure"}}, false);
    }
    for (const Evaluation& each : evaluations) {
        Table::Row& row = table.rows.emplace_back();
        Cell images = countCell(each.images);
        images.text = each.imagesNotRun > 0 ? tr("%L1 of %L2").arg(each.images).arg(each.images + each.imagesNotRun)
                                            : images.text;
        row.cells = {Cell{QFileInfo(QDir::cleanPath(each.model)).fileName()}, Cell{each.backend + ' ' + each.precision},
                     Cell{each.isFromStore ? tr("stored") : tr("measured")}, images};
        addAverages(row, each.average);
        row.cells.push_back(each.threshold > 0 ? Cell{QString::number(each.threshold, 'g', 3), each.threshold}
                                               : Cell());
        addCounts(row, each.counts);
        row.cells.push_back(shareCell(each.characters > 0 ? static_cast<double>(each.characterErrors) /
                                                                static_cast<double>(each.characters)
                                                          : -1));
        row.cells.push_back(Cell::figureIfAny(each.milliseconds, 1));
        if (namesMeasure) {
            row.cells.push_back(
                Cell{QStringList{tr("box IoU"), tr("mask IoU"), "OKS"}[static_cast<int>(each.measure)]});
        }
    }
    return table;
}

Table classTable(const Evaluation& evaluation) {
    Table table;
    addColumns(table, {{tr("Class"), "class"}}, false);
    addColumns(table, {{tr("Confirmed"), "truths"},
                       {tr("Predicted"), "predictions"},
                       {"AP", "ap"},
                       {"AP50", "ap50"},
                       {"AP75", "ap75"}});
    addCountColumns(table);
    for (const Evaluation::Class& each : evaluation.classes) {
        Table::Row& row = table.rows.emplace_back();
        row.cells = {Cell{each.name}, countCell(each.counts.truths), countCell(each.counts.predictions)};
        addAverages(row, each.average);
        addCounts(row, each.counts);
    }
    return table;
}

Table curveTable(const Evaluation& evaluation) {
    Table table;
    addColumns(table, {{tr("Threshold"), "threshold"}});
    addCountColumns(table);
    for (const auto& [threshold, counts] : evaluation.curve) {
        Table::Row& row = table.rows.emplace_back();
        row.cells = {Cell::figure(threshold, 2)};
        addCounts(row, counts);
    }
    return table;
}

Table worstTable(const Evaluation& evaluation) {
    Table table;
    addColumns(table, {{tr("Image"), "image"}}, false);
    addColumns(table, {{tr("Errors"), "errors"}});
    addColumns(table, {{tr("Fault"), "fault"}, {tr("Confirmed"), "truth"}, {tr("The model's"), "found"}}, false);
    addColumns(table, {{tr("Score"), "score"}});
    for (const Evaluation::Image& image : evaluation.worst) {
        Table::Row& row = table.rows.emplace_back();
        row.cells = {Cell{image.item.shortName()}, countCell(image.errors)};
        row.cells.resize(table.columns.size());
        for (const Evaluation::Fault& fault : image.faults) {
            row.members.emplace_back().cells = {Cell(),
                                                countCell(fault.errors),
                                                Cell{wordsForFault(fault.kind)},
                                                Cell{fault.truth},
                                                Cell{fault.found},
                                                fault.score < 0 ? Cell() : Cell::figure(fault.score, 2)};
        }
    }
    return table;
}

double bestThresholdOf(const Evaluation& evaluation) {
    return std::ranges::max(evaluation.curve, {}, [](const auto& point) { return point.second.f1(); }).first;
}

QByteArray qualityAsCsv(std::span<const Evaluation> evaluations) {
    Table table = modelTable(evaluations);
    const std::vector<Table::Row> models = table.rows;
    const std::size_t named = 3; // The columns that tell the models apart.
    addColumns(table, {{{}, "class"}, {{}, "truths"}, {{}, "predictions"}});
    for (std::size_t index = 0; index < models.size(); ++index) {
        std::vector<Cell>& total = table.rows[index].cells;
        total.insert(total.end(), {Cell(), countCell(evaluations[index].counts.truths),
                                   countCell(evaluations[index].counts.predictions)});
        const Table classes = classTable(evaluations[index]);
        for (const Table::Row& own : classes.rows) {
            std::vector<Cell> cells(models[index].cells.begin(), models[index].cells.begin() + named);
            for (const Table::Column& column : std::span(table.columns).subspan(named)) {
                const auto same = std::ranges::find(classes.columns, std::string_view(column.key), &Table::Column::key);
                cells.push_back(same != classes.columns.end() ? own.cells[same - classes.columns.begin()] : Cell());
            }
            table.rows.push_back({cells});
        }
    }
    return formatCsv(table);
}

QByteArray qualityAsJson(std::span<const Evaluation> evaluations) {
    QJsonArray all;
    for (const Evaluation& each : evaluations) {
        QJsonObject json = tableToJson(modelTable({&each, 1})).first().toObject();
        json["model"] = each.model;
        json["classes"] = tableToJson(classTable(each));
        json["curve"] = tableToJson(curveTable(each));
        json["worst"] = tableToJson(worstTable(each));
        all.append(json);
    }
    return QJsonDocument(QJsonObject{{"models", all}}).toJson();
}

} // namespace glyphscope
