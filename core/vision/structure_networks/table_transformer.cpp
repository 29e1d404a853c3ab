#include "core/vision/structure_networks/table_transformer.h"

#include "core/vision/objects/object_detector.h"
#include "core/vision/structure_networks/table_parts.h"

#include <map>

namespace glyphscope {
namespace {

class TableTransformer final : public TableModel {
public:
    explicit TableTransformer(std::unique_ptr<Pipeline> detector) : detector_(std::move(detector)) {
        const std::vector<std::string>& names = detector_->traits.classNames;
        require(std::ranges::count(names, "table row") > 0 && std::ranges::count(names, "table column") > 0,
                "this detector does not find a table's cells: it has no classes 'table row' and 'table column'");
    }

    PredictedTable findCells(const ImageView& table, const ReadOptions& options) override {
        using enum TablePart::Kind;
        static const std::map<std::string, TablePart::Kind> kKinds{{"table row", RowBand},
                                                                   {"table column", ColumnBand},
                                                                   {"table column header", Header},
                                                                   {"table spanning cell", SpanningCell},
                                                                   {"table projected row header", RowTitle}};
        std::vector<TablePart> parts;
        for (const Region& object :
             detector_->read(table, {.run = options.run, .onNetworkInput = options.onNetworkInput})) {
            if (const auto kind = kKinds.find(object.label); kind != kKinds.end()) {
                parts.push_back({kind->second, Box::around(object.box), object.score});
            }
        }
        return {.cells = cellsOfParts(std::move(parts))};
    }

private:
    std::unique_ptr<Pipeline> detector_;
};

} // namespace

std::shared_ptr<TableModel> makeTableTransformer(Network network, const std::shared_ptr<Backend>& backend) {
    const std::string file = network.file.string();
    network.role = Network::Role::TableRecogniser; // Its name in profiles.
    std::unique_ptr<Pipeline> detector = makeDetector(std::move(network), {}, backend);
    return within(file, [&] { return std::make_shared<TableTransformer>(std::move(detector)); });
}

} // namespace glyphscope
