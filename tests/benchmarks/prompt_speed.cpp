// prompt-speed MODEL IMAGE PRECISION THREADS ROUNDS prints, as JSON, the median milliseconds for a decoded image and,
// with a model that outlines, for a click on it.

#include "backends/registry.h"
#include "core/input/image_loader.h"
#include "core/input/image_view.h"
#include "core/models/backend_preference.h"
#include "core/models/model_loader.h"
#include "core/qt/qt_strings.h"
#include "core/vision/segmentation/segmenter.h"

#include <QImage>

#include <iostream>

namespace {

using namespace glyphscope;

double medianTimeOf(int rounds, const std::function<void()>& work) {
    work();
    std::vector<double> times;
    for (int round = 0; round < rounds; ++round) {
        const auto start = std::chrono::steady_clock::now();
        work();
        times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    std::ranges::sort(times);
    return times.at(times.size() / 2);
}

void measure(const QStringList& words) {
    const auto backend = openPreferredBackend(
        {.name = "onednn", .cpuPrecision = words[3]},
        {.pluginFolder = pluginFolderBeside(toPath(QCoreApplication::applicationDirPath() + "/../bin")),
         .options = {words[4].toInt()}});
    const LoadedModel loaded = loadModel({words[1]}, ModelStore(), backend, {});
    const QImage image = loadImage({words[2]});
    const int rounds = words[5].toInt();
    std::cout << R"({"precision": ")" << loaded.precision.toStdString() << R"(", "image": )";
    if (auto* segmenter = dynamic_cast<Segmenter*>(loaded.pipeline.get())) {
        ImageEncoding encoding;
        std::cout << medianTimeOf(rounds, [&] { encoding = segmenter->encode(viewOf(image), {}); });
        const Prompt click{.points = {{static_cast<float>(image.width()) / 2, static_cast<float>(image.height()) / 2}}};
        std::cout << R"(, "click": )" << medianTimeOf(5 * rounds, [&] { segmenter->outline(encoding, click, {}); });
    } else {
        ReadOptions options;
        options.settings.set("find", "cat");
        std::cout << medianTimeOf(rounds, [&] { loaded.pipeline->read(viewOf(image), options); });
    }
    std::cout << "}\n";
}

} // namespace

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    if (argc != 6) {
        std::cerr << "Usage: prompt-speed MODEL IMAGE PRECISION THREADS ROUNDS\n";
        return 2;
    }
    try {
        measure(QCoreApplication::arguments());
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
    return 0;
}
