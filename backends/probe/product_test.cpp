#include "backends/probe/product_test.h"

#include "backends/reference/reference_device.h"
#include "core/runtime/session.h"

#include <cmath>

namespace glyphscope::probe {
namespace {

Tensor wavy(Shape shape) {
    Tensor tensor(DataType::Float, std::move(shape));
    for (Dim index = 0; index < tensor.count(); ++index) {
        tensor.floats()[index] = std::sin(static_cast<float>(index % 1009));
    }
    return tensor;
}

Graph convolution(Dim channels, Dim filters, Dim side) {
    Graph graph;
    const ValueId x = graph.addInput("x", DataType::Float, std::nullopt);
    graph.outputs = {
        graph.add(op::Conv{.window = {.padding = Window::Padding::SameUpper}, .epilogue = {{Function::Relu}}},
                  {x, graph.addConstant(wavy({filters, channels, side, side})), graph.addConstant(wavy({filters}))})};
    return graph;
}

bool agree(const Tensor& a, const Tensor& b) {
    return std::ranges::equal(a.floats(), b.floats(), [](float x, float y) { return std::abs(x - y) <= 2e-3F; });
}

std::shared_ptr<Backend> backendOn(std::shared_ptr<Device> device) {
    return std::make_shared<Backend>(std::vector{std::move(device)}, reference::evaluate);
}

/// At sizes that fill no tile. The first run leaves other values in the memory that the second gets.
bool isRight(const std::shared_ptr<Backend>& backend) {
    return std::ranges::all_of(std::array<Dim, 2>{1, 3}, [&](Dim side) {
        const Graph graph = convolution(101, 131, side);
        Session session("test", graph, backend);
        const Tensor poison(DataType::Float, {1, 101, 9, 13});
        std::ranges::fill(poison.floats(), NAN);
        session.run({poison});
        const Tensors input{wavy({1, 101, 7, 11})};
        return agree(session.run(input).front(),
                     Session("oracle", graph, backendOn(reference::openDevice())).run(input).front());
    });
}

struct Lap {
    Clock::duration time;
    Tensor result;
};

Lap timeProduct(const std::shared_ptr<Backend>& backend, Dim rows) {
    constexpr Dim kSide = 384;
    Session session("race", convolution(kSide, kSide, 1), backend);
    const Tensors input{wavy({1, kSide, 1, rows})};
    Lap lap{Clock::duration::max(), session.run(input).front()};
    for (int round = 0; round < 3; ++round) {
        Recorder recorder;
        session.run(input, {.recorder = &recorder});
        const std::vector<StepFacts>& steps = recorder.runs().front().plan->steps;
        lap.time = std::min(lap.time, recorder.runs()
                                          .front()
                                          .stepTimes[std::ranges::find(steps, "Conv", &StepFacts::type) - steps.begin()]
                                          .length);
    }
    return lap;
}

} // namespace

void testProducts(const PluginEntry& plugin, DeviceOptions options, bool triesLibrary,
                  const std::function<void(const Verdict&)>& report) {
    constexpr Dim kMostRows = 16384;
    std::shared_ptr<Backend> own;
    try {
        own = backendOn(plugin.open(options));
        require(isRight(own), "it gives wrong results for a matrix product");
    } catch (const std::exception& error) {
        report({error.what()});
        return;
    }
    report({});
    if (!triesLibrary) {
        return;
    }
    // Libraries switch kernels with the size, so the race is as long as the device can run in a blink.
    Dim rows = kMostRows / 16;
    while (rows < kMostRows && timeProduct(own, rows).time < std::chrono::milliseconds(3)) {
        rows *= 4;
    }
    options.usesGemmLibrary = true;
    const std::shared_ptr<Backend> library = backendOn(plugin.open(options));
    const Lap ours = timeProduct(own, rows);
    const Lap theirs = timeProduct(library, rows);
    report({{}, isRight(library) && agree(ours.result, theirs.result), theirs.time < ours.time});
}

} // namespace glyphscope::probe
