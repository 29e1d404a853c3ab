// gpu-check BACKEND conformance
// gpu-check BACKEND compare MODEL [SHAPE | FOLDER]    against the reference, or a folder's input.npy and output_N.npy
// gpu-check BACKEND time MODEL SHAPE [f16]            the median milliseconds of a run, transfers included
//
// It needs neither Qt nor OpenCV, and finds its plugins beside it.

#include "backends/registry.h"
#include "core/import/importer.h"
#include "core/import/npy.h"
#include "core/passes/optimise.h"
#include "tests/support/conformance_cases.h"

#include <iostream>

using namespace glyphscope;
using namespace glyphscope::test;

namespace {

/// From "1x3x48x320".
Tensor randomInput(const std::string& sizes) {
    Shape shape;
    std::istringstream text(sizes);
    for (std::string size; std::getline(text, size, 'x');) {
        shape.push_back(std::stoi(size));
    }
    return Random(1).tensor(shape);
}

bool checkConformance(const std::shared_ptr<Backend>& backend) {
    const std::vector<ConformanceCase> cases = conformanceCases();
    std::size_t passed = 0;
    for (const ConformanceCase& sample : cases) {
        const std::string problem = within(sample.name, [&] { return conformanceProblem(sample, *backend, backend); });
        std::cout << (problem.empty() ? "" : join("FAIL ", sample.name, ": ", problem, '\n'));
        passed += problem.empty() ? 1 : 0;
    }
    std::cout << passed << " of " << cases.size() << " cases pass on " << backend->devices.front()->description()
              << '\n';
    return passed == cases.size();
}

bool compare(Session& session, const std::filesystem::path& source) {
    constexpr double kLimit = 1e-3;
    const bool isFolder = is_directory(source);
    const Tensors input{isFolder ? readNpy(source / "input.npy") : randomInput(source)};
    const Tensors expected =
        isFolder ? outputsIn(source) : Session("oracle", session.graph(), openBackend({"reference"})).run(input);
    Recorder recorder;
    const double error = difference(session.run(input, {.recorder = &recorder}), expected);
    const auto fallbacks = std::ranges::count_if(recorder.runs().front().plan->steps,
                                                 [](const StepFacts& step) { return !step.fallbackReason.empty(); });
    std::cout << recorder.runs().front().network << ": off by " << error << ", " << fallbacks << " steps fell back\n";
    return error <= kLimit && fallbacks == 0;
}

void time(Session& session, const Tensors& input) {
    session.run(input);
    std::vector<Clock::duration> times;
    for (const Clock::time_point first = Clock::now();
         times.size() < 5 || Clock::now() - first < std::chrono::seconds(1);) {
        const Clock::time_point start = Clock::now();
        session.run(input);
        times.push_back(Clock::now() - start);
    }
    std::ranges::sort(times);
    std::cout << std::chrono::duration<double, std::milli>(times[times.size() / 2]).count() << '\n';
}

bool run(const std::vector<std::string>& words) {
    const std::shared_ptr<Backend> backend = openBackend({words.at(0),
                                                          std::filesystem::canonical("/proc/self/exe").parent_path(),
                                                          {.halfPrecision = words.back() == "f16"}});
    if (words.at(1) == "conformance") {
        return checkConformance(backend);
    }
    Session session(words.at(2), optimise(importModel(words.at(2)).graph, backend->evaluate), backend);
    if (words.at(1) == "compare") {
        return compare(session, words.at(3));
    }
    time(session, {randomInput(words.at(3))});
    return true;
}

} // namespace

int main(int argc, char** argv) {
    try {
        return run({argv + 1, argv + argc}) ? 0 : 1;
    } catch (const std::exception& error) {
        std::cerr << "gpu-check: " << error.what() << '\n';
        return 1;
    }
}
