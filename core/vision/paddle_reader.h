#pragma once

#include "core/vision/db_detector.h"
#include "core/vision/line_recogniser.h"
#include "core/vision/orientation.h"

namespace glyphscope {

/// PaddleOCR's pipeline: a detector, an optional orientation model and a CTC recogniser.
class PaddleReader final : public TextReader {
public:
    PaddleReader(DbDetector detector, std::optional<OrientationClassifier> orientation,
                 std::unique_ptr<LineRecogniser> recogniser, int lineHeight);

private:
    std::vector<TextLine> findAndRecognise(const ImageView& view, const ReadOptions& options) override;
    float defaultThreshold() const override { return 0.5F; }
    std::vector<TextLine> recognise(const cv::Mat& image, const std::vector<Quad>& boxes, const ReadOptions& options);

    DbDetector detector_;
    std::optional<OrientationClassifier> orientation_;
    std::unique_ptr<LineRecogniser> recogniser_;
    int lineHeight_;
};

} // namespace glyphscope
