#include "core/vision/structure_networks/paddle_layout.h"

#include "core/graph/tail.h"
#include "core/vision/pipeline/geometry.h"
#include "core/vision/structure_networks/layout_classes.h"

#include <opencv2/imgproc.hpp>

namespace glyphscope {
namespace {

class PaddleLayout final : public LayoutModel {
public:
    PaddleLayout(Network network, const std::shared_ptr<Backend>& backend)
        : classes_(classesOf(network)), colours_(network.config.layoutColours),
          size_(network.config.layoutSize.value_or(cv::Size(kUsualSide, kUsualSide))) {
        within(network.file.string(), [&] {
            readInputs(network.graph);
            keepRows(network.graph, backend->evaluate);
        });
        session_ = network.intoSession(backend);
    }

    std::vector<LayoutBox> findBlocks(const ImageView& page, const ReadOptions& options) override {
        options.run.enter(Stage::Prepare);
        const NetworkInput input{session_.get(), {inputsFor(matOf(page))}, {wholeImage(page.width, page.height)}};
        const Tensor rows = input.run(options).front().front();
        std::vector<LayoutBox> blocks;
        for (const BoxRow& row : confidentRowsOf(rows)) {
            const auto width = static_cast<float>(page.width);
            const auto height = static_cast<float>(page.height);
            const Box box{std::max(row[2], 0.0F), std::max(row[3], 0.0F), std::min(row[4], width),
                          std::min(row[5], height)};
            std::optional<LayoutBox> block = classes_.blockOf(static_cast<int>(row[0]), box, row[1], page.height);
            // A scan as a whole is now and then taken for a picture.
            const float mostOfPage = (width > height ? 0.82F : 0.93F) * width * height;
            if (block && box.area() > 0 && (block->kind != BlockKind::Figure || box.area() <= mostOfPage)) {
                block->order = row.size() > kRank ? std::optional(static_cast<int>(blocks.size())) : std::nullopt;
                blocks.push_back(*block);
            }
        }
        return withoutDoubles(std::move(blocks), {.withinKind = 0.6F, .acrossKinds = 0.98F});
    }

private:
    enum class Input { Image, InputSize, Scale };
    /// Class, score, left, top, right and bottom. V3 adds the rank in reading order, and V2 also what breaks its ties.
    using BoxRow = std::span<const float>;
    static constexpr std::size_t kRank = 6;
    static constexpr int kUsualSide = 800;

    static LayoutClasses classesOf(const Network& network) {
        require(!network.config.file.empty(), network.file.string(),
                ": its inference.yml, which names its classes, is not beside it");
        return within(network.config.file.string(), [&] { return LayoutClasses(network.config.labels); });
    }

    void readInputs(const Graph& graph) {
        for (const GraphInput& input : graph.inputs) {
            inputs_.push_back(input.name == "scale_factor" ? Input::Scale
                              : input.name == "im_shape"   ? Input::InputSize
                                                           : Input::Image);
            const Shape declared = input.declaredShape.value_or(Shape());
            if (inputs_.back() == Input::Image && declared.size() == 4 && declared[2] != kDynamic &&
                declared[3] != kDynamic) {
                constexpr Dim kLargestSide = 4096;
                require(std::max(declared[2], declared[3]) <= kLargestSide, "an image size of ",
                        std::max(declared[2], declared[3]), " is out of range");
                size_ = {static_cast<int>(declared[3]), static_cast<int>(declared[2])};
            }
        }
        require(std::ranges::count(inputs_, Input::Image) == 1,
                "it must take one image, besides im_shape and scale_factor");
    }

    /// The others are a count and the masks, which then need not be computed.
    void keepRows(Graph& graph, HostEvaluator evaluate) const {
        std::vector<Shape> shapes;
        shapes.reserve(inputs_.size());
        for (const Input input : inputs_) {
            shapes.push_back(input == Input::Image ? Shape{1, 3, size_.height, size_.width} : Shape{1, 2});
        }
        const std::vector<Shape> outputs = outputShapes(graph, shapes, evaluate);
        const auto rows = std::ranges::find_if(
            outputs, [](const Shape& shape) { return shape.size() == 2 && shape[1] >= 6 && shape[1] <= 8; });
        require(rows != outputs.end(), "it has no output with rows of class, score and box");
        graph.outputs = {graph.outputs[rows - outputs.begin()]};
    }

    Tensors inputsFor(const cv::Mat& page) const {
        cv::Mat stretched;
        cv::resize(page, stretched, size_, 0, 0, cv::INTER_CUBIC);
        const cv::Size2f size = size_;
        Tensors tensors;
        for (const Input input : inputs_) {
            if (input == Input::Image) {
                tensors.push_back(toTensor(stretched, colours_, size_.width));
            } else {
                const cv::Size2f unit = input == Input::Scale ? page.size() : cv::Size(1, 1);
                tensors.push_back(Tensor::of<float>({1, 2}, {size.height / unit.height, size.width / unit.width}));
            }
        }
        return tensors;
    }

    /// In reading order, if they tell it.
    static std::vector<BoxRow> confidentRowsOf(const Tensor& output) {
        constexpr float kLeastScore = 0.3F;
        const Dim length = output.shape().back();
        std::vector<BoxRow> rows;
        for (Dim start = 0; start < output.count(); start += length) {
            const BoxRow row = output.floats().subspan(start, length);
            if (row[1] > kLeastScore && std::ranges::all_of(row, [](float value) { return std::abs(value) < 1e9F; })) {
                rows.push_back(row);
            }
        }
        std::ranges::stable_sort(rows, {}, [](const BoxRow& row) {
            return std::pair(row.size() > kRank ? row[kRank] : 0, row.size() > kRank + 1 ? -row[kRank + 1] : 0);
        });
        return rows;
    }

    LayoutClasses classes_;
    Normalisation colours_;
    cv::Size size_;
    std::vector<Input> inputs_;
    std::unique_ptr<Session> session_;
};

} // namespace

std::shared_ptr<LayoutModel> makePaddleLayout(Network network, const std::shared_ptr<Backend>& backend) {
    return std::make_shared<PaddleLayout>(std::move(network), backend);
}

} // namespace glyphscope
