#include "core/workspace/page_result.h"

#include "core/workspace/image_loader.h"
#include "core/workspace/model_loader.h"
#include "core/workspace/qt_strings.h"

namespace glyphscope {

PageResult readPage(const LoadedModel& loaded, const Item& item, const QImage& decoded, const ReadOptions& options) {
    const Clock::time_point start = Clock::now();
    const QImage image = decoded.isNull() ? loadImage(item) : decoded;
    PageResult result{item, image.size(), loaded.model, loaded.backend};
    result.precision = loaded.precision;
    try {
        result.task = loaded.pipeline->traits.task;
        result.regions = loaded.pipeline->read(
            {image.constBits(), image.width(), image.height(), static_cast<std::size_t>(image.bytesPerLine())},
            options);
    } catch (const Error& error) {
        throw error.within(item.withPage(item.path).toStdString());
    } catch (const std::exception& error) { // OpenCV's, and running out of memory.
        failOn(item.withPage(item.path), ErrorKind::Backend, describe(error));
    }
    result.milliseconds = std::chrono::duration<double, std::milli>(Clock::now() - start).count();
    return result;
}

} // namespace glyphscope
