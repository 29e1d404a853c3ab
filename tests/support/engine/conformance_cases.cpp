#include "tests/support/engine/conformance_cases.h"

namespace glyphscope::test {
namespace {

using Cases = std::vector<ConformanceCase>;
using B = GraphBuilder;
using enum op::Binary::Kind;
using enum Window::Padding;

constexpr Dim kAny = kDynamic;
/// Below, between and just past the vector widths.
constexpr std::array<Dim, 6> kAwkwardChannels{1, 3, 12, 17, 32, 41};
const Epilogue kFullEpilogue{{Function::Gelu}, 1.5F, -0.25F, {Function::Relu}};

struct NamedWindow {
    const char* name;
    Pair kernel;
    Window window;
};

constexpr std::array kWindows{
    NamedWindow{"1x1", {1, 1}, {}},
    NamedWindow{"1x1 strided", {1, 1}, {.strides = {2, 2}}},
    NamedWindow{"3x3", {3, 3}, {.padBefore = {1, 1}, .padAfter = {1, 1}}},
    NamedWindow{"3x3 stride 2,1", {3, 3}, {.strides = {2, 1}, .padBefore = {1, 1}, .padAfter = {1, 1}}},
    NamedWindow{"2x2 same upper", {2, 2}, {.padding = SameUpper}},
    NamedWindow{"3x4 same lower strided", {3, 4}, {.strides = {2, 3}, .padding = SameLower}},
    NamedWindow{"1x7", {1, 7}, {.padBefore = {0, 3}, .padAfter = {0, 3}}},
    NamedWindow{"3x3 dilated and lopsided", {3, 3}, {.dilations = {2, 3}, .padBefore = {0, 4}, .padAfter = {1, 3}}},
    NamedWindow{"3x2 rounded up", {3, 2}, {.strides = {3, 2}, .padBefore = {1, 1}, .roundUp = true}},
};

void addWindowed(Cases& cases) {
    for (const NamedWindow& each : kWindows) {
        const auto filter = [each](B& b, Dim to, Dim from) {
            return b.weights({to, from, each.kernel[0], each.kernel[1]});
        };
        for (const Dim channels : kAwkwardChannels) {
            const std::string suffix = join(' ', each.name, ' ', channels);
            const Shape shape{2, channels, 5, kAny};
            cases.push_back({"conv" + suffix, [=](B& b) {
                                 b.add(op::Conv{each.window},
                                       {b.input(shape), filter(b, channels + 2, channels), b.weights({channels + 2})});
                             }});
            cases.push_back({"depthwise" + suffix, [=](B& b) {
                                 b.add(op::Conv{each.window, channels},
                                       {b.input(shape), filter(b, channels, 1), b.weights({channels})});
                             }});
        }
        cases.push_back(
            {join("grouped ", each.name), [=](B& b) {
                 b.add(op::Conv{each.window, 3}, {b.input({1, 15, 6, kAny}), filter(b, 21, 5), b.weights({21})});
             }});
        for (const auto kind : {op::Pool::Kind::Max, op::Pool::Kind::Average, op::Pool::Kind::AverageWithPadding}) {
            cases.push_back({join("pool ", static_cast<int>(kind), ' ', each.name), [=](B& b) {
                                 b.add(op::Pool{kind, each.kernel, each.window}, {b.input({2, 17, 5, kAny})});
                             }});
        }
    }
}

void addProducts(Cases& cases) {
    const Window same{.padding = SameUpper};
    for (const Dim groups : {1, 3, 21}) {
        cases.push_back({join("conv with epilogue in ", groups, " groups"), [=](B& b) {
                             b.add(op::Conv{same, groups, kFullEpilogue},
                                   {b.input({1, 21, 3, kAny}), b.weights({21, 21 / groups, 3, 3}), b.weights({21}),
                                    b.input({1, 21, 3, kAny})});
                         }});
    }
    cases.push_back({"conv over several panels", [](B& b) { b.conv(b.input({1, 19, 3, kAny}), 19, 803); }});
    for (const Dim side : {1, 3}) { // Wide enough for a GPU's library.
        cases.push_back({join("wide conv ", side), [=](B& b) {
                             b.add(op::Conv{same, 1, kFullEpilogue},
                                   {b.input({1, 97, 2, kAny}), b.weights({99, 97, side, side}, -0.1F, 0.1F),
                                    b.weights({99}), b.input({1, 99, 2, kAny})});
                         }});
    }
    cases.push_back({"wide linear", [](B& b) {
                         b.add(op::MatMul{.alpha = 0.5F}, {b.input({kAny, 130}), b.weights({130, 101})});
                     }});
    cases.push_back({"linear with broadcast residual",
                     [](B& b) {
                         b.add(op::MatMul{.epilogue = kFullEpilogue},
                               {b.input({1, 1, 5}), b.weights({5, 7}), kAbsent, b.input({2, kAny, 7})});
                     },
                     ConformanceCase::Cpu});
    cases.push_back({"grouped transposed conv with residual",
                     [](B& b) {
                         b.add(op::ConvTranspose{{}, 2},
                               {b.input({1, 6, 3, kAny}), b.weights({6, 2, 1, 1}), kAbsent, b.input({1, 4, 3, kAny})});
                     },
                     ConformanceCase::Cpu});
    cases.push_back({"conv on pooled features", [](B& b) { b.conv(b.input({kAny, 19, 1, 1}), 19, 6); }});
    cases.push_back(
        {"conv with broadcast residual",
         [](B& b) {
             b.add(op::Conv{}, {b.input({1, 3, 1, 1}), b.weights({5, 3, 1, 1}), kAbsent, b.input({1, 5, 2, kAny})});
         },
         ConformanceCase::Cpu});
    for (const Dim channels : {1, 17, 70}) {
        cases.push_back({join("transposed conv to ", channels), [=](B& b) {
                             b.add(op::ConvTranspose{{.strides = {2, 3}}, 1, {}, kFullEpilogue},
                                   {b.input({2, 5, 3, kAny}), b.weights({5, channels, 2, 3}), b.weights({channels})});
                         }});
    }
    cases.push_back(
        {"overlapping transposed conv", [](B& b) {
             b.add(op::ConvTranspose{{.strides = {2, 2}}}, {b.input({1, 3, 3, kAny}), b.weights({3, 4, 3, 3})});
         }});
    cases.push_back(
        {"padded transposed conv", [](B& b) {
             b.add(op::ConvTranspose{{.strides = {2, 3}, .dilations = {2, 1}, .padBefore = {1, 0}, .padAfter = {0, 2}},
                                     1,
                                     {1, 2},
                                     kFullEpilogue},
                   {b.input({2, 5, 3, kAny}), b.weights({5, 17, 3, 4}), b.weights({17})});
         }});

    for (const bool flipB : {false, true}) {
        for (const Dim columns : {1, 17, 1001}) {
            cases.push_back({join("linear ", flipB, ' ', columns), [=](B& b) {
                                 b.add(op::MatMul{false, flipB, 0.5F, kFullEpilogue},
                                       {b.input({3, kAny, 13}),
                                        b.weights(flipB ? Shape{columns, 13} : Shape{13, columns}),
                                        b.weights({columns}), b.input({3, kAny, columns})});
                             }});
        }
        for (const bool flipA : {false, true}) {
            cases.push_back({join("batched product ", flipA, flipB), [=](B& b) {
                                 b.add(op::MatMul{flipA, flipB, 0.25F},
                                       {b.input(flipA ? Shape{2, 1, 15, kAny} : Shape{2, 1, kAny, 15}),
                                        b.input(flipB ? Shape{3, kAny, 15} : Shape{3, 15, kAny})});
                             }});
        }
    }
    cases.push_back({"one deep row for each item", [](B& b) {
                         b.add(op::MatMul{}, {b.input({1, 301}), b.weights({301, 203}, -0.2F, 0.2F)});
                     }});
    cases.push_back({"matrix times vector", [](B& b) { b.add(op::MatMul{}, {b.input({kAny, 9}), b.weights({9})}); }});
    cases.push_back({"constant times matrix", [](B& b) {
                         b.add(op::MatMul{}, {b.weights({101, 9}), b.input({2, 9, kAny})});
                     }});

    for (const auto direction :
         {op::Lstm::Direction::Forward, op::Lstm::Direction::Reverse, op::Lstm::Direction::Both}) {
        for (const Dim hidden : {5, 100}) {
            cases.push_back({join("lstm ", static_cast<int>(direction), ' ', hidden), [=](B& b) {
                                 const op::Lstm lstm{direction};
                                 const Dim ways = lstm.directionCount();
                                 b.add(lstm, {b.input({kAny, 3, 7}), b.weights({ways, 4 * hidden, 7}),
                                              b.weights({ways, 4 * hidden, hidden}, -0.1F, 0.1F),
                                              b.weights({ways, 8 * hidden}), b.input({ways, 3, hidden}),
                                              b.weights({ways, 3, hidden})});
                             }});
        }
    }
    cases.push_back({"lstm over a varying batch", [](B& b) {
                         b.add(op::Lstm{}, {b.input({4, kAny, 3}), b.weights({1, 24, 3}), b.weights({1, 24, 6})});
                     }});
}

/// Shapes for which the CPU has kernels of their own.
void addShortcuts(Cases& cases) {
    for (const Dim channels : {33, 200}) {
        for (const Dim pad : {0, 1}) {
            cases.push_back({join("3x3 over ", channels, " channels, padded by ", pad), [=](B& b) {
                                 b.add(op::Conv{{.padBefore = {pad, 1}, .padAfter = {pad, 1}}, 1, kFullEpilogue},
                                       {b.input({1, channels, 5, kAny}),
                                        b.weights({channels + 3, channels, 3, 3}, -0.02F, 0.02F),
                                        b.weights({channels + 3})});
                             }});
        }
    }
    for (const Dim classes : {5, 1003}) {
        for (const bool softmax : {false, true}) {
            cases.push_back({join("best of ", classes, " products ", softmax), [=](B& b) {
                                 b.add(op::BestClass{softmax},
                                       {b.input({2, kAny, 19}), b.weights({19, classes}), b.weights({classes})});
                             }});
        }
    }
}

/// Sizes that the GPUs' vector and tensor kernels take.
void addWholeVectors(Cases& cases) {
    for (const NamedWindow& each : kWindows) {
        for (const Dim groups : {1, 2}) {
            cases.push_back({join("conv of vectors in ", groups, " groups ", each.name), [=](B& b) {
                                 b.add(op::Conv{each.window, groups, {{Function::Swish}}},
                                       {b.input({2, 16, 5, kAny}),
                                        b.weights({40, 16 / groups, each.kernel[0], each.kernel[1]}), b.weights({40})});
                             }});
        }
        for (const auto kind : {op::Pool::Kind::Max, op::Pool::Kind::Average, op::Pool::Kind::AverageWithPadding}) {
            cases.push_back({join("pool of vectors ", static_cast<int>(kind), ' ', each.name), [=](B& b) {
                                 b.add(op::Pool{kind, each.kernel, each.window}, {b.input({2, 16, 5, kAny})});
                             }});
        }
    }
    for (int index = 0; index <= static_cast<int>(Function::Mish); ++index) {
        const Activation activation{static_cast<Function>(index), 0.2F, 0.6F};
        cases.push_back({join("linear with ", nameOf(activation.function)), [=](B& b) {
                             b.add(op::MatMul{.epilogue = {activation, 1, 0, activation}},
                                   {b.input({kAny, 8}), b.weights({8, 16}, -2, 2), kAbsent, b.input({kAny, 16})});
                         }});
    }
    for (const Dim filters : {64, 96, 128}) {
        cases.push_back({join("conv to ", filters), [=](B& b) {
                             b.add(op::Conv{.epilogue = kFullEpilogue},
                                   {b.input({1, 104, 3, kAny}), b.weights({filters, 104, 1, 1}, -0.1F, 0.1F),
                                    b.weights({filters}), b.input({1, filters, 3, kAny})});
                         }});
    }
    for (const Pair sizes : {Pair{5, 7}, Pair{16, 16}, Pair{48, 93}, Pair{96, 192}, Pair{192, 192}}) {
        cases.push_back({join("expand and project ", toString(sizes)),
                         [=](B& b) {
                             const auto [in, out] = sizes;
                             b.add(op::ExpandProject{{Function::Gelu}, kFullEpilogue},
                                   {b.input({1, in, 2, kAny}), b.weights({in + 9, in, 1, 1}, -0.1F, 0.1F),
                                    b.weights({out}), b.input({1, out, 2, kAny}),
                                    b.weights({out, in + 9, 1, 1}, -0.1F, 0.1F), b.weights({in + 9})});
                         },
                         ConformanceCase::Cpu});
    }
    cases.push_back(
        {"attention over vectors", [](B& b) {
             const ValueId x = b.input({3, kAny, 16});
             b.add(op::MatMul{}, {b.add(op::Softmax{}, {b.add(op::MatMul{false, true, 0.25F}, {x, x})}), x});
         }});
    cases.push_back({"gate over vectors", [](B& b) {
                         const ValueId x = b.channelsLast(b.input({2, 16, 30, kAny}));
                         b.add(Mul, x, b.add(op::Reduce{.firstAxis = 2}, {x}));
                     }});
}

void addClassHeads(Cases& cases) {
    constexpr Dim kClasses = 333;
    // Every `gap`th class is allowed, so at 200 there are fewer than places.
    const auto allowed = [](B& b, Dim gap) {
        const Tensor flags(DataType::Bool, {kClasses});
        for (Dim index = 1; index < kClasses; index += std::max<Dim>(gap, 1)) {
            flags.values<Bool>()[index] = 1;
        }
        return gap == 0 ? kAbsent : b.graph.addConstant(flags);
    };
    for (const op::BestClass best : {op::BestClass{true, 4, 0}, op::BestClass{false, 2, 332}, op::BestClass{true}}) {
        for (const Dim gap : {0, 3, 200}) {
            const std::string name = join(best.ranked, " best classes of every ", gap);
            cases.push_back({name, [=](B& b) {
                                 b.add(best, {b.input({2, kAny, kClasses}), kAbsent, kAbsent, allowed(b, gap)});
                             }});
            for (const Dim depth : {19, 120, 136}) {
                cases.push_back({join(name, " at depth ", depth), [=](B& b) {
                                     b.add(best, {b.input({kAny, depth}), b.weights({depth, kClasses}, -0.2F, 0.2F),
                                                  b.weights({kClasses}), allowed(b, gap)});
                                 }});
            }
        }
    }
}

void addElementwise(Cases& cases) {
    for (int index = 0; index < static_cast<int>(Function::Not); ++index) {
        const Activation activation{static_cast<Function>(index), 0.2F, 0.6F};
        for (const float range : {4.0F, 200.0F}) {
            cases.push_back({join(nameOf(activation.function), " up to ", range),
                             [=](B& b) {
                                 b.add(activation, b.input({3, 7, kAny}));
                             },
                             activation.fitsEpilogue() ? ConformanceCase::Nobody : ConformanceCase::Cpu, range});
        }
    }
    const std::vector<Shape> partners{{2, 17, 3, kAny}, {2, 17, 1, 1}, {17, 1, 1}, {1, 1, 3, kAny},
                                      {kAny},           {3, kAny},     {},         {2, 1, 1, 1, 1}};
    for (const op::Binary::Kind kind : {Add, Sub, Mul, Div, Min, Max, PRelu}) {
        for (const Shape& partner : partners) {
            const std::string name = join(nameOf(op::Binary{kind}), toString(partner));
            cases.push_back({name, [=](B& b) { b.add(kind, b.input(partner), b.input({2, 17, 3, kAny})); }});
            cases.push_back({name + " channels-last", [=](B& b) {
                                 b.add(kind, b.channelsLast(b.input({2, 17, 3, kAny})), b.input(partner));
                             }});
        }
    }
    for (const op::Binary::Kind kind : {Equal, Less, LessOrEqual, Greater, GreaterOrEqual}) {
        for (const Shape& partner : {Shape{3, kAny}, Shape{3, 1}, Shape{}}) {
            cases.push_back(
                {join("choice by ", nameOf(op::Binary{kind}), toString(partner)), [=](B& b) {
                     const auto wholes = [&](const Shape& shape) { return b.add({Function::Round}, b.input(shape)); };
                     const ValueId truth = b.add({Function::Not}, b.add(kind, wholes(partner), wholes({2, 3, kAny})));
                     b.add(op::Where{}, {truth, b.input(partner), b.input({2, 1, 1, kAny})});
                 }});
        }
    }
    cases.push_back({"square", [](B& b) { b.add(Pow, b.channelsLast(b.input({1, 3, 2, kAny})), b.number(2)); }});
    cases.push_back({"constant operand", [](B& b) {
                         b.add(Sub, b.channelsLast(b.input({1, 3, 2, kAny})), b.weights({1, 3, 2, 1}));
                     }});
    cases.push_back({"operand computed from a shape", [](B& b) {
                         const ValueId x = b.input({3, kAny});
                         b.add(Add, x, b.add(op::Expand{}, {b.number(2), b.add(op::ShapeOf{}, {x})}));
                     }});
}

/// Each of these runs on a plain input and on a channels-last one.
void addEitherLayout(Cases& cases) {
    using Apply = std::function<void(B&, ValueId, Dim)>;
    const op::Resize nearest{.coordinates = op::Resize::Coordinates::Asymmetric,
                             .rounding = op::Resize::Rounding::Floor};
    const auto scales = [](B& b, float y, float x) {
        return b.graph.addConstant(Tensor::of<float>({4}, {1, 1, y, x}));
    };
    const std::vector<std::pair<const char*, Apply>> operations{
        {"relu", [](B& b, ValueId x, Dim) { b.add({Function::Relu}, x); }},
        {"affine",
         [](B& b, ValueId x, Dim c) {
             b.add(op::ChannelAffine{}, {x, b.weights({c}), b.weights({c})});
         }},
        {"mean over pixels", [](B& b, ValueId x, Dim) { b.add(op::Reduce{.firstAxis = 2}, {x}); }},
        {"sum over columns",
         [](B& b, ValueId x, Dim) {
             b.add(op::Reduce{op::Reduce::Kind::Sum, {-1}, false}, {x});
         }},
        {"softmax", [](B& b, ValueId x, Dim) { b.add(op::Softmax{}, {x}); }},
        {"flattened softmax",
         [](B& b, ValueId x, Dim) {
             b.add(op::Softmax{1, true}, {x});
         }},
        {"instance norm", [](B& b, ValueId x, Dim) { b.add(op::LayerNorm{2}, {x}); }},
        {"best class", [](B& b, ValueId x, Dim) { b.add(op::BestClass{}, {x}); }},
        {"best probability", [](B& b, ValueId x, Dim) { b.add(op::BestClass{true}, {x}); }},
        {"transpose",
         [](B& b, ValueId x, Dim) {
             b.add(op::Transpose{{3, 0, 2, 1}}, {x});
         }},
        {"reshape",
         [](B& b, ValueId x, Dim c) {
             b.add(op::Reshape{}, {x, b.list({0, c, -1})});
         }},
        {"slice",
         [](B& b, ValueId x, Dim) {
             b.add(op::Slice{}, {x, b.list({-1, 1}), b.list({-1000, 9}), b.list({3, 2}), b.list({-2, 3})});
         }},
        {"concat of channels",
         [](B& b, ValueId x, Dim) {
             b.add(op::Concat{1}, {x, b.input({2, 5, 11, kAny}), x});
         }},
        {"concat of columns",
         [](B& b, ValueId x, Dim c) {
             b.add(op::Concat{-1}, {b.weights({2, c, 11, 1}), x});
         }},
        {"split",
         [](B& b, ValueId x, Dim) {
             b.add(op::Split{2, 3}, {x});
         }},
        {"enlarge",
         [=](B& b, ValueId x, Dim) {
             b.add(nearest, {x, scales(b, 2, 3)});
         }},
        {"bilinear",
         [=](B& b, ValueId x, Dim) {
             b.add(op::Resize{op::Resize::Mode::Linear}, {x, scales(b, 1.5F, 2)});
         }},
        {"bilinear with corners aligned",
         [=](B& b, ValueId x, Dim) {
             b.add(op::Resize{op::Resize::Mode::Linear, op::Resize::Coordinates::AlignCorners},
                   {x, scales(b, 0.5F, 3)});
         }},
        {"grid sample",
         [](B& b, ValueId x, Dim) {
             b.add(op::GridSample{true}, {x, b.weights({2, 3, 5, 2}, -1.3F, 1.3F)});
         }},
        {"pad",
         [](B& b, ValueId x, Dim) {
             b.add(op::Pad{}, {x, b.list({0, 1, 2, 0, 0, 2, 0, 3}), b.number(0.5F)});
         }},
        {"pad with edges",
         [](B& b, ValueId x, Dim) {
             b.add(op::Pad{op::Pad::Mode::Edge}, {x, b.list({0, 0, 2, 1, 0, 0, 1, 3})});
         }},
        {"tile",
         [](B& b, ValueId x, Dim) {
             b.add(op::Tile{}, {x, b.list({1, 2, 1, 3})});
         }},
        {"gather",
         [](B& b, ValueId x, Dim) {
             b.add(op::Gather{1}, {x, b.list({2, -1, 0, 2})});
         }},
        {"expand",
         [](B& b, ValueId x, Dim) {
             b.add(op::Expand{}, {x, b.list({3, 1, 1, 1, 1})});
         }},
        {"softmax over channels", [](B& b, ValueId x, Dim) { b.add(op::Softmax{1}, {x}); }},
        {"largest of channels",
         [](B& b, ValueId x, Dim) {
             b.add(op::Reduce{op::Reduce::Kind::Max, {1}}, {x});
         }},
        {"sum over rows",
         [](B& b, ValueId x, Dim) {
             b.add(op::Reduce{op::Reduce::Kind::Sum, {2}, false}, {x});
         }},
        {"best column", [](B& b, ValueId x, Dim) { b.add(op::ArgExtreme{-1}, {x}); }},
        {"top columns",
         [](B& b, ValueId x, Dim) {
             b.add(op::TopK{}, {b.add(op::Flatten{2}, {x}), b.list({7})});
         }},
        {"resize unevenly",
         [=](B& b, ValueId x, Dim) {
             b.add(op::Resize{}, {x, scales(b, 0.6F, 1.7F)});
         }},
    };
    for (const auto& operation : operations) {
        for (const Dim channels : {3, 12, 16, 17}) {
            const Shape shape{2, channels, 11, kAny};
            const std::string name = join(operation.first, ' ', channels);
            cases.push_back({name, [=](B& b) { operation.second(b, b.input(shape), channels); }});
            cases.push_back({name + " channels-last",
                             [=](B& b) { operation.second(b, b.channelsLast(b.input(shape)), channels); }});
        }
    }
    cases.push_back({"layer norm", [](B& b) {
                         b.add(op::LayerNorm{}, {b.input({2, kAny, 37}), b.weights({37}), b.weights({37})});
                     }});
    cases.push_back(
        {"attention", [](B& b) {
             b.add(op::Attention{3, 0.4F}, {b.input({2, kAny, 15}), b.input({2, 70, 15}), b.input({2, 70, 21})});
         }});
    cases.push_back({"attention to any number of shared keys", [](B& b) {
                         b.add(op::Attention{2, 0.2F, true},
                               {b.input({3, 19, 64}), b.input({1, 64, kAny}), b.input({1, kAny, 64})});
                     }});
    cases.push_back({"attention with large scores and a bias", [](B& b) {
                         b.add(op::Attention{2, 3}, {b.input({2, 9, 16}), b.input({2, 300, 16}), b.input({2, 300, 8}),
                                                     b.weights({9, 600}, -30, 30)});
                     }});
    cases.push_back({"attention on a grid", [](B& b) {
                         b.add(op::Attention{2, 0.5F},
                               {b.input({2, kAny, 12}), b.input({2, 35, 12}), b.input({2, 35, 12}), kAbsent,
                                b.input({2, kAny, 2, 5}), b.input({2, kAny, 2, 7})});
                     }});
    for (const op::Reduce::Kind kind : {op::Reduce::Kind::Min, op::Reduce::Kind::Max}) {
        cases.push_back({join("extreme of an image ", static_cast<int>(kind)),
                         [=](B& b) {
                             b.add(op::Reduce{.kind = kind}, {b.channelsLast(b.input({1, 5, 3, kAny}))});
                         },
                         ConformanceCase::Anybody});
    }
    cases.push_back({"softmax of large scores",
                     [](B& b) {
                         b.add(op::Softmax{}, {b.input({3, kAny})});
                     },
                     ConformanceCase::Nobody, 500});
    cases.push_back({"integers moved", [](B& b) {
                         const ValueId best = b.add(op::BestClass{}, {b.input({3, kAny, 5})});
                         b.add(op::Concat{1}, {b.add(op::Transpose{}, {best}), b.add(op::Transpose{}, {best})});
                     }});
    cases.push_back({"empty slice",
                     [](B& b) {
                         b.add({Function::Relu}, b.add(op::Slice{}, {b.input({3, kAny}), b.list({2}), b.list({1})}));
                     },
                     ConformanceCase::Anybody});
}

/// What a GPU has to do itself, so that a detector's tensors stay on it.
void addRareOperators(Cases& cases) {
    const auto add = [&](const std::string& name, const std::function<void(B&)>& build) {
        cases.push_back({name, build, ConformanceCase::Cpu});
    };
    const auto wholes = [](B& b, const Shape& shape, float range) {
        return b.add(op::Cast{DataType::Int}, {b.add(Mul, b.input(shape), b.number(range))});
    };
    for (const op::Binary::Kind kind :
         {Add, Sub, Mul, Div, Min, Max, Mod, FMod, PRelu, Equal, Less, LessOrEqual, Greater, GreaterOrEqual}) {
        add(join(nameOf(op::Binary{kind}), " of integers"), [=](B& b) {
            b.add(kind, wholes(b, {kAny, 3}, 9), b.list({2, -3, -1}));
        });
    }
    for (const op::Binary::Kind kind : {Pow, Mod, FMod, Less, GreaterOrEqual}) {
        add(join(nameOf(op::Binary{kind}), " of floats"), [=](B& b) {
            b.add(kind, b.input({3, kAny}), b.number(kind == Pow ? 2 : -0.25F));
        });
    }
    for (const op::Binary::Kind kind : {And, Or, Xor}) {
        add(join("choice by ", nameOf(op::Binary{kind})), [=](B& b) {
            const ValueId x = b.channelsLast(b.input({2, 3, 2, kAny}));
            const ValueId truth =
                b.add(kind, b.add(Less, x, b.number(0)),
                      b.add({Function::Not}, b.add(op::Cast{DataType::Bool}, {wholes(b, {kAny}, 2)})));
            b.add(op::Where{}, {truth, x, b.add(op::Cast{}, {truth})});
        });
    }
    using Fold = op::Reduce::Kind;
    for (const Fold kind : {Fold::Mean, Fold::Max, Fold::Min, Fold::Product, Fold::L2}) {
        add(join("long reduction ", static_cast<int>(kind)), [=](B& b) {
            b.add(op::Reduce{kind, {2, 3}}, {b.channelsLast(b.input({2, 3, 150, kAny}))});
        });
    }
    add("log softmax", [](B& b) { b.add(op::Softmax{0, false, true}, {b.input({kAny, 3})}); });
    add("last of the smallest", [](B& b) {
        b.add(op::ArgExtreme{0, false, true, true}, {b.add({Function::Relu}, b.input({kAny, 3}))});
    });
    add("smallest rows with ties", [](B& b) {
        b.add(op::TopK{0, true}, {b.add({Function::Relu}, b.input({9, kAny})), b.list({6})});
    });
    add("embedding", [=](B& b) { b.add(op::Gather{}, {b.weights({5, 7}), wholes(b, {2, kAny}, 5)}); });
    add("gather elements", [=](B& b) {
        b.add(op::GatherElements{1}, {b.input({3, 6, kAny}), wholes(b, {2, 4, kAny}, 6)});
    });
    add("gather slabs", [=](B& b) { b.add(op::GatherNd{}, {b.input({4, 5, kAny}), wholes(b, {kAny, 2}, 4)}); });
    add("scatter slabs", [](B& b) {
        b.add(op::ScatterNd{},
              {b.input({4, 5, kAny}), b.graph.addConstant(Tensor::of<Dim>({2, 2}, {3, 0, -3, 4})), b.input({2, kAny})});
    });
    for (const bool centred : {false, true}) {
        add(join("suppression ", centred), [=](B& b) {
            b.add(op::Suppress{centred}, {b.add({Function::Abs}, b.input({2, kAny, 4})), b.input({2, 3, kAny}),
                                          b.list({20}), b.number(0.3F), b.number(-0.5F)});
        });
    }
}

} // namespace

std::vector<ConformanceCase> conformanceCases() {
    Cases cases;
    addWindowed(cases);
    addProducts(cases);
    addShortcuts(cases);
    addWholeVectors(cases);
    addClassHeads(cases);
    addElementwise(cases);
    addEitherLayout(cases);
    addRareOperators(cases);
    return cases;
}

} // namespace glyphscope::test
