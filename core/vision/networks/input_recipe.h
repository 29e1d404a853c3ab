#pragma once

// How a whole image becomes the input of a detector or a classifier.

#include "core/vision/pipeline/network_input.h"
#include "core/vision/pipeline/pixels.h"
#include "core/vision/shapes/logit_grid.h"

namespace glyphscope {

/// Where the image lies on the network's input. It may reach past it.
struct Placement {
    cv::Size image;
    cv::Size input;
    cv::Rect2d area;

    Point toImage(float x, float y) const;
    Point toInput(Point point) const;
    /// Logits [rows, columns] that cover the whole input.
    LogitGrid gridOf(std::span<const float> logits, Dim rows, Dim columns) const;
};

struct InputRecipe {
    /// As the setting "resize" describes them.
    enum class Resize { Stretch, Letterbox, Corner, Crop, Fit, Line };
    /// Networks see differences between these, so each gets the one that it was trained with.
    enum class Filter {
        Linear,         ///< OpenCV's
        CornersAligned, ///< Darknet's
        SmoothLinear,   ///< Pillow's, which widen when they shrink
        SmoothCubic,
    };

    cv::Size size{640, 640};
    Resize resize = Resize::Stretch;
    Filter filter = Filter::Linear;
    Normalisation normalisation{{0, 0, 0}, {1, 1, 1}, true};
    bool keepsBytes = false; ///< The mean and deviation apply to colours from 0 to 255, and not from 0 to 1.
    float cropShare = 1;
    float padding = 114;
    bool padsWithMean = false;        ///< So the network gets zeros, whatever `padding` is.
    bool stretchesBeforeCrop = false; ///< For Crop, which otherwise keeps the image's proportions.
    bool fitsUpright = false;         ///< For Fit, which otherwise turns `size` to suit the image.
    cv::Size leastInput{};            ///< For Fit. A smaller image is padded to the right and below.
    bool roundsSides = false;         ///< Otherwise a scaled side is truncated.
    int sideMultiple = 1;
    int channels = 3;
    int batch = 1; ///< For networks exported with a larger one; the image is repeated.
    bool hasFixedSize = false;

    /// Adds the settings that users may change.
    void describe(ModelTraits& traits) const;
    /// Throws if they change a fixed size.
    InputRecipe with(const Settings& settings) const;

    Placement place(cv::Size image) const;
    Tensor prepare(const cv::Mat& original, const Placement& placement) const;
    NetworkInput networkInput(Session& session, const cv::Mat& image) const;
};

/// The keys that say how an image is prepared, but not its size.
std::set<std::string> preparationKeys();

} // namespace glyphscope
