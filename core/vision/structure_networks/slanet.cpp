#include "core/vision/structure_networks/slanet.h"

#include "core/vision/pipeline/geometry.h"
#include "core/vision/structure_networks/table_tokens.h"

#include <opencv2/imgproc.hpp>

namespace glyphscope {
namespace {

class Slanet final : public TableModel {
public:
    Slanet(Network network, const std::shared_ptr<Backend>& backend) {
        if (network.sampleOutputs[0].back() != kCornerValues) {
            std::swap(network.graph.outputs[0], network.graph.outputs[1]);
        }
        session_ = network.intoSession(backend);
    }

    PredictedTable findCells(const ImageView& table, const ReadOptions& options) override {
        options.run.enter(Stage::Prepare);
        const int longSide = std::max(table.width, table.height);
        const NetworkInput input{session_.get(), {{inputFor(matOf(table))}}, {wholeImage(longSide, longSide)}};
        const Tensors outputs = input.run(options).front();
        const std::span<const float> corners = outputs[0].floats();
        const std::span<const float> scores = outputs[1].floats();

        std::vector<TableToken> tokens(std::min(corners.size() / kCornerValues, scores.size() / kTokens));
        for (std::size_t step = 0; step < tokens.size(); ++step) {
            const std::span<const float> row = scores.subspan(step * kTokens, kTokens);
            Quad quad;
            for (std::size_t index = step * kCornerValues; Point & corner : quad) {
                corner = Point{corners[index], corners[index + 1]} * static_cast<float>(longSide);
                corner = std::isfinite(corner.x + corner.y) ? corner : Point{};
                index += 2;
            }
            tokens[step] = {static_cast<int>(std::ranges::max_element(row) - row.begin()),
                            Box::around(clampedTo(quad, table.width, table.height))};
        }
        return tableOfTokens(tokens);
    }

private:
    static constexpr int kSide = 488;
    static constexpr int kCornerValues = 8;
    static constexpr int kTokens = TableToken::End + 1;

    /// The table lies in the top left corner, and the rest is zeros.
    static Tensor inputFor(const cv::Mat& table) {
        const double scale = static_cast<double>(kSide) / std::max(table.cols, table.rows);
        const auto scaled = [scale](int side) { return std::clamp(static_cast<int>(side * scale), 1, kSide); };
        cv::Mat small;
        cv::resize(table, small, {scaled(table.cols), scaled(table.rows)}, 0, 0, cv::INTER_LINEAR);
        const Tensor upper = toTensor(small, Normalisation::imageNet(false), kSide);
        Tensor input(DataType::Float, {1, 3, kSide, kSide});
        const Dim filled = Dim{small.rows} * kSide;
        for (Dim channel = 0; channel < 3; ++channel) {
            std::ranges::copy(upper.floats().subspan(channel * filled, filled),
                              input.floats().begin() + channel * kSide * kSide);
        }
        return input;
    }

    std::unique_ptr<Session> session_;
};

} // namespace

std::shared_ptr<TableModel> makeSlanet(Network network, const std::shared_ptr<Backend>& backend) {
    return std::make_shared<Slanet>(std::move(network), backend);
}

} // namespace glyphscope
