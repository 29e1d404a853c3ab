#include "core/vision/networks/input_recipe.h"

#include <deque>

#include <opencv2/core/hal/intrin.hpp>
#include <opencv2/imgproc.hpp>

namespace glyphscope {
namespace {

using Filter = InputRecipe::Filter;

/// The source pixels that make one pixel of the input.
struct Taps {
    int first = 0;
    std::vector<float> weights{};
};

double kernelAt(Filter filter, double distance) {
    const double x = std::abs(distance);
    if (filter != Filter::SmoothCubic) {
        return std::max(1 - x, 0.0);
    }
    return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : x < 2 ? ((-0.5 * x + 2.5) * x - 4) * x + 2 : 0;
}

/// For an axis of `source` pixels that lies at [start, start + length) of `target` pixels. Padding has no weights.
std::vector<Taps> tapsAlong(Filter filter, int source, double start, double length, int target) {
    const double step = source / length;
    const double spread = filter >= Filter::SmoothLinear ? std::max(step, 1.0) : 1;
    const double reach = spread * (filter == Filter::SmoothCubic ? 2 : 1);
    std::vector<Taps> all(target);
    for (auto index = static_cast<int>(std::max(start, 0.0)); index < target && index < start + length; ++index) {
        const double place = index - start;
        const double centre = filter == Filter::CornersAligned ? place * (source - 1) / std::max(length - 1, 1.0)
                                                               : (place + 0.5) * step - 0.5;
        Taps& taps = all[index];
        taps.first = static_cast<int>(std::clamp(std::floor(centre - reach) + 1, 0.0, source - 1.0));
        float sum = 0;
        for (int pixel = taps.first; pixel < source && pixel < centre + reach; ++pixel) {
            sum += taps.weights.emplace_back(static_cast<float>(kernelAt(filter, (pixel - centre) / spread)));
        }
        for (float& weight : taps.weights) {
            weight /= sum;
        }
    }
    return all;
}

/// Gives the resized rows in order: along each source row first, and then across them. Pillow rounds to bytes after
/// both passes, which moves a close score by 0.05, so its filters do too.
class Resampler {
public:
    using Row = std::vector<cv::Vec4f>;

    Resampler(const cv::Mat& image, Filter filter, std::vector<Taps> columns)
        : image_(image), filter_(filter), columns_(std::move(columns)) {}

    Row row(const Taps& taps) {
        for (; !held_.empty() && first_ < taps.first; ++first_) {
            held_.pop_front();
        }
        first_ = std::max(first_, taps.first);
        Row mixed(columns_.size());
        for (std::size_t tap = 0; tap < taps.weights.size(); ++tap) {
            if (tap == held_.size()) {
                held_.push_back(along(image_.ptr<cv::Vec4b>(first_ + static_cast<int>(tap))));
            }
            const Row& held = held_[tap];
            const cv::v_float32x4 weight = cv::v_setall_f32(taps.weights[tap]);
            for (std::size_t x = 0; x < mixed.size(); ++x) {
                cv::v_store(mixed[x].val, cv::v_load(mixed[x].val) + cv::v_load(held[x].val) * weight);
            }
        }
        return filter_ == Filter::CornersAligned ? mixed : inBytes(std::move(mixed));
    }

private:
    static Row inBytes(Row row) {
        for (cv::Vec4f& colour : row) {
            const cv::v_float32x4 raised = cv::v_load(colour.val) + cv::v_setall_f32(1e-4F); // Halves go up.
            const cv::v_float32x4 bounded = cv::v_min(cv::v_max(raised, cv::v_setzero_f32()), cv::v_setall_f32(255));
            cv::v_store(colour.val, cv::v_cvt_f32(cv::v_round(bounded)));
        }
        return row;
    }

    Row along(const cv::Vec4b* source) const {
        Row row(columns_.size());
        for (std::size_t x = 0; x < row.size(); ++x) {
            cv::v_float32x4 sum = cv::v_setzero_f32();
            for (std::size_t tap = 0; tap < columns_[x].weights.size(); ++tap) {
                const cv::v_uint32x4 bytes = cv::v_load_expand_q(source[columns_[x].first + tap].val);
                sum = sum + cv::v_cvt_f32(cv::v_reinterpret_as_s32(bytes)) * cv::v_setall_f32(columns_[x].weights[tap]);
            }
            cv::v_store(row[x].val, sum);
        }
        return filter_ >= Filter::SmoothLinear ? inBytes(std::move(row)) : row;
    }

    const cv::Mat& image_;
    Filter filter_;
    std::vector<Taps> columns_;
    std::deque<Row> held_;
    int first_ = 0; ///< The source row of the first one held.
};

} // namespace

Point Placement::toImage(float x, float y) const {
    return {static_cast<float>((x - area.x) * image.width / area.width),
            static_cast<float>((y - area.y) * image.height / area.height)};
}

Point Placement::toInput(Point point) const {
    return {static_cast<float>(area.x + point.x * area.width / image.width),
            static_cast<float>(area.y + point.y * area.height / image.height)};
}

LogitGrid Placement::gridOf(std::span<const float> logits, Dim rows, Dim columns) const {
    return {.values = logits,
            .columns = static_cast<int>(columns),
            .rows = static_cast<int>(rows),
            .topLeft = toImage(0, 0),
            .bottomRight = toImage(static_cast<float>(input.width), static_cast<float>(input.height))};
}

NetworkInput InputRecipe::networkInput(Session& session, const cv::Mat& image) const {
    const Placement placement = place(image.size());
    Quad seen = wholeImage(placement.input.width, placement.input.height);
    for (Point& corner : seen) {
        corner = placement.toImage(corner.x, corner.y);
    }
    return {&session, {{prepare(image, placement)}}, {seen}};
}

std::set<std::string> preparationKeys() {
    return {"resize", "channels", "pixel-range", "mean", "std"};
}

void InputRecipe::describe(ModelTraits& traits) const {
    Settings& settings = traits.settings;
    settings.set("input-width", size.width);
    settings.set("input-height", size.height);
    settings.choose("resize", resize);
    if (classifiesImages(traits.task)) {
        settings.set("crop-share", cropShare);
    }
    settings.choose("channels", normalisation.redFirst);
    settings.choose("pixel-range", keepsBytes);
    settings.set("mean", normalisation.mean);
    settings.set("std", normalisation.deviation);
    if (hasFixedSize) {
        traits.fixed.insert({"input-width", "input-height"});
    }
}

InputRecipe InputRecipe::with(const Settings& settings) const {
    InputRecipe recipe = *this;
    recipe.size = {settings.whole("input-width"), settings.whole("input-height")};
    if (recipe.size != size) {
        require(!hasFixedSize, "the network was exported for ", size.width, " x ", size.height, " pixels only");
        recipe.size = {static_cast<int>(roundUp(recipe.size.width, sideMultiple)),
                       static_cast<int>(roundUp(recipe.size.height, sideMultiple))};
    }
    recipe.resize = settings.choice<Resize>("resize");
    recipe.cropShare = settings.has("crop-share") ? settings.number("crop-share") : cropShare;
    recipe.keepsBytes = settings.choice<bool>("pixel-range");
    recipe.normalisation = {settings.triple("mean"), settings.triple("std"), settings.choice<bool>("channels")};
    return recipe;
}

Placement InputRecipe::place(cv::Size image) const {
    const cv::Size2d from = image;
    const cv::Size2d to = size;
    const auto scaled = [&](double scale) {
        const auto side = [&](double length) {
            return std::max(std::floor(length * scale + (roundsSides ? 0.5 : 1e-6)), 1.0);
        };
        return cv::Size2d(side(from.width), side(from.height));
    };
    const auto centred = [](cv::Size2d inner, cv::Size2d outer) {
        return cv::Rect2d({std::trunc((outer.width - inner.width) / 2), std::trunc((outer.height - inner.height) / 2)},
                          inner);
    };
    const double inside = std::min(to.width / from.width, to.height / from.height);
    switch (resize) {
    case Resize::Stretch: break;
    case Resize::Letterbox: return {image, size, centred(scaled(inside), to)};
    case Resize::Corner: return {image, size, {{}, scaled(inside)}};
    case Resize::Line:
        return {image, size, {0, 0, std::min(std::ceil(from.width * to.height / from.height), to.width), to.height}};
    case Resize::Crop: {
        const auto before = [&](double length) { return std::floor(length / cropShare + 1e-3); };
        const cv::Size2d whole(before(to.width), before(to.height));
        const double covering = std::max(whole.width / from.width, whole.height / from.height);
        return {image, size, centred(stretchesBeforeCrop ? whole : scaled(covering), to)};
    }
    case Resize::Fit: {
        const auto [shorter, longer] = std::minmax(from.width, from.height);
        const double byShorter = std::min(to.width, to.height) / shorter;
        const double scale = std::min(byShorter, std::max(to.width, to.height) / longer);
        cv::Size2d inner = scaled(scale);
        (from.width < from.height ? inner.width : inner.height) = std::max(std::round(shorter * scale), 1.0);
        inner = fitsUpright ? scaled(inside) : inner;
        if (hasFixedSize) {
            return {image, size, centred(scaled(inside), to)};
        }
        const auto padded = [&](double side, int least) {
            return std::max(static_cast<int>(roundUp(static_cast<Dim>(side), sideMultiple)), least);
        };
        const cv::Size input(padded(inner.width, leastInput.width), padded(inner.height, leastInput.height));
        return {image, input, leastInput.empty() ? centred(inner, input) : cv::Rect2d({}, inner)};
    }
    }
    return {image, size, {{}, to}};
}

Tensor InputRecipe::prepare(const cv::Mat& original, const Placement& placement) const {
    const auto [width, height] = placement.input;
    cv::Mat image = original;
    // OpenCV rounds in its own way. A crop is left to the taps, since its whole may be very large.
    if (filter == Filter::Linear && placement.area.width <= width && placement.area.height <= height) {
        image.release();
        cv::resize(original, image, cv::Size(placement.area.size()));
    }
    const std::vector<Taps> columns = tapsAlong(filter, image.cols, placement.area.x, placement.area.width, width);
    const std::vector<Taps> rows = tapsAlong(filter, image.rows, placement.area.y, placement.area.height, height);
    Tensor tensor(DataType::Float, {batch, channels, height, width});
    const std::span<float> values = tensor.floats();
    const Dim plane = Dim{width} * height;
    const float unit = keepsBytes ? 1 : 1.0F / 255;
    const auto store = [&](Dim pixel, const cv::Vec4f& colour) {
        for (int channel = 0; channel < channels; ++channel) {
            const float level = channels == 1 ? colour.dot({0.114F, 0.587F, 0.299F, 0})
                                              : colour[normalisation.redFirst ? 2 - channel : channel];
            values[channel * plane + pixel] =
                (level * unit - normalisation.mean[channel]) / normalisation.deviation[channel];
        }
    };

    cv::Vec4f ground = cv::Vec4f::all(padding);
    for (int channel = 0; padsWithMean && channel < 3; ++channel) {
        ground[normalisation.redFirst ? 2 - channel : channel] = normalisation.mean[channel] / unit;
    }

    Resampler resampler(image, filter, columns);
    for (int y = 0; y < height; ++y) {
        const Resampler::Row row = resampler.row(rows[y]);
        for (int x = 0; x < width; ++x) {
            store(Dim{y} * width + x, columns[x].weights.empty() || rows[y].weights.empty() ? ground : row[x]);
        }
    }
    for (int copy = 1; copy < batch; ++copy) {
        std::ranges::copy(values.first(channels * plane), values.begin() + Dim{copy} * channels * plane);
    }
    return tensor;
}

} // namespace glyphscope
