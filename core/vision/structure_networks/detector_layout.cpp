#include "core/vision/structure_networks/detector_layout.h"

#include "core/vision/objects/object_detector.h"
#include "core/vision/structure_networks/layout_classes.h"

namespace glyphscope {
namespace {

class DetectorLayout final : public LayoutModel {
public:
    explicit DetectorLayout(std::unique_ptr<Pipeline> detector)
        : detector_(std::move(detector)), classes_(detector_->traits.classNames) {}

    std::vector<LayoutBox> findBlocks(const ImageView& page, const ReadOptions& options) override {
        const Box whole{0, 0, static_cast<float>(page.width), static_cast<float>(page.height)};
        std::vector<LayoutBox> blocks;
        for (const Region& object :
             detector_->read(page, {.run = options.run, .onNetworkInput = options.onNetworkInput})) {
            const Box around = Box::around(object.box); // An oriented box may reach past the page.
            const Box inside{std::max(around.left, whole.left), std::max(around.top, whole.top),
                             std::min(around.right, whole.right), std::min(around.bottom, whole.bottom)};
            if (const std::optional<LayoutBox> block =
                    classes_.blockOf(object.classIndex, inside, object.score, page.height)) {
                blocks.push_back(*block);
            }
        }
        return withoutDoubles(std::move(blocks), {.withinKind = 0.5F, .acrossKinds = 0.5F});
    }

private:
    std::unique_ptr<Pipeline> detector_;
    LayoutClasses classes_;
};

} // namespace

std::shared_ptr<LayoutModel> makeDetectorLayout(Network network, const std::shared_ptr<Backend>& backend) {
    const std::string file = network.file.string();
    network.role = Network::Role::LayoutDetector; // Its name in profiles.
    std::unique_ptr<Pipeline> detector = makeDetector(std::move(network), {}, backend);
    return within(file, [&] { return std::make_shared<DetectorLayout>(std::move(detector)); });
}

} // namespace glyphscope
