#include "core/results/page_result.h"

#include "core/input/image_loader.h"
#include "core/input/image_view.h"
#include "core/models/model_loader.h"
#include "core/qt/qt_strings.h"

namespace glyphscope {

PageResult readPage(const LoadedModel& loaded, const Item& item, const QImage& decoded, const ReadOptions& options,
                    Clock::duration decoding, const PageReader& reader) {
    const Clock::time_point start = Clock::now() - decoding;
    Recorder* recorder = options.run.recorder;
    if (recorder != nullptr) {
        recorder->begin(*loaded.runsOn, decoding);
    }
    options.run.enter(Stage::Decode);
    const QImage image = decoded.isNull() ? loadImage(item) : decoded;
    PageResult result{item, image.size(), loaded.model, loaded.backend};
    result.precision = loaded.precision;
    ReadOptions own = options;
    own.warn = [&](const std::string& warning) { result.warnings << QString::fromStdString(warning); };
    try {
        result.task = loaded.pipeline->traits.task;
        if (reader) {
            reader(result, image, *loaded.pipeline, own);
        } else {
            result.regions = loaded.pipeline->read(viewOf(image), own);
        }
        result.warnings.removeDuplicates();
    } catch (const Error& error) {
        throw error.within(item.withPage(item.path).toStdString());
    } catch (const std::exception& error) { // OpenCV's, and running out of memory.
        failOn(item.withPage(item.path), ErrorKind::Backend, describe(error));
    }
    result.milliseconds = millisecondsOf(Clock::now() - start);
    if (recorder != nullptr) {
        result.report = std::make_shared<const JobReport>(recorder->end(*loaded.runsOn));
        result.peakBytes = result.report->peakBytes();
    }
    return result;
}

} // namespace glyphscope
