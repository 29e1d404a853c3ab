#include "core/models/backend_preference.h"

#include "core/models/saved_models.h"
#include "core/runtime/backend.h"

namespace glyphscope {

std::shared_ptr<Backend> openPreferredBackend(const BackendPreference& preference, BackendChoice choice) {
    choice.name = preference.name.toStdString();
    choice.options.memoryMiB = preference.memoryMiB;
    choice.options.halfPrecision = preference.usesHalf && choice.kinds != BackendChoice::Kinds::CpuOnly;
    choice.precision = precisionNamed(preference.cpuPrecision.toStdString()); // None for "auto".
    std::shared_ptr<Backend> opened = openBackend(choice);
    if (opened->accelerator() != nullptr && !preference.usesHalf) {
        opened->precision = preference.triesHalf ? std::nullopt : std::optional(Precision::Float32);
    }
    opened->tuning = savedTuning(opened->devices.front()->hardware());
    return opened;
}

BackendSummary summaryOf(const Backend& backend) {
    return {.name = QString::fromStdString(backend.name()),
            .passedOver = QString::fromStdString(backend.passedOver),
            .hardware = backend.devices.front()->hardware(),
            .isGpu = backend.accelerator() != nullptr};
}

void withShareOfThreads(const Backend& backend, double share, const std::function<void()>& job) {
    Device& device = *backend.devices.front();
    device.withThreads(std::max(static_cast<int>(device.lanes() * share), 1), job);
}

} // namespace glyphscope
