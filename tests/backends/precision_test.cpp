#include "backends/onednn/simd/tile_product.h"
#include "tests/support/engine/graph_builder.h"
#include "tests/support/engine/guarded_device.h"
#include "tests/support/environment.h"
#include "tests/support/suite.h"

#include <QTest>

#include <bit>
#include <cstring>

namespace glyphscope::test::precision_test {

using Build = std::function<void(GraphBuilder&)>;

/// The length of the error over that of the right values.
double relativeError(const Tensor& actual, const Tensor& expected) {
    double errors = 0;
    double values = 0;
    for (std::size_t index = 0; index < expected.floats().size(); ++index) {
        errors += std::pow(actual.floats()[index] - expected.floats()[index], 2);
        values += std::pow(expected.floats()[index], 2);
    }
    return std::sqrt(errors / values);
}

std::map<std::string, Build> networks() {
    std::map<std::string, Build> all;
    for (const Pair sizes : {Pair{64, 24}, Pair{67, 41}, Pair{193, 250}, Pair{1301, 97}}) {
        all[join("linear ", sizes[0], 'x', sizes[1])] = [=](GraphBuilder& b) {
            b.add(op::MatMul{}, {b.input({kDynamic, sizes[0]}), b.weights({sizes[0], sizes[1]})});
        };
    }
    all["3x3"] = [](GraphBuilder& b) { b.conv(b.input({1, 130, 3, kDynamic}), 130, 131, 3); };
    all["3x3 with a stride"] = [](GraphBuilder& b) {
        b.add(op::Conv{{.strides = {2, 2}, .padding = Window::Padding::SameUpper}},
              {b.input({1, 21, 5, kDynamic}), b.weights({40, 21, 3, 3})});
    };
    all["GELU and residual"] = [](GraphBuilder& b) {
        b.add(op::Conv{{}, 1, {{Function::Gelu}}}, {b.input({1, 70, 2, kDynamic}), b.weights({50, 70, 1, 1}),
                                                    b.weights({50}), b.input({1, 50, 2, kDynamic})});
    };
    return all;
}

/// Every kernel that reads or writes bf16, with channels that fill no vector.
Graph mobileNetwork(GraphBuilder& b) {
    using enum op::Binary::Kind;
    constexpr Dim kWidth = 67;
    const Window same{.padding = Window::Padding::SameUpper};
    const auto weights = [&](const Shape& shape) {
        const float range = std::sqrt(3.0F / static_cast<float>(elementCount(shape, 1, shape.size())));
        return b.weights(shape, -range, range);
    };
    const auto conv = [&](ValueId x, Dim from, Dim to, Dim kernel, Dim groups = 1,
                          Function function = Function::Identity) {
        return b.add(op::Conv{same, groups, {{function}}},
                     {x, weights({to, from / groups, kernel, kernel}), b.weights({to})});
    };
    ValueId x = conv(b.input({1, 3, 12, kDynamic}), 3, 30, 3, 1, Function::Relu);
    const ValueId pooled = b.add(op::Pool{op::Pool::Kind::Max, {2, 2}, same}, {x});
    x = b.add(op::Concat{1}, {pooled, conv(x, 30, kWidth - 30, 2)});
    for (const Dim kernel : {3, 5, 7, 2}) {
        x = b.add(Add, x, conv(x, kWidth, kWidth, kernel, kWidth, kernel == 5 ? Function::Swish : Function::Identity));
    }
    x = b.add(op::ExpandProject{{Function::Gelu}}, {x, weights({210, kWidth, 1, 1}), b.weights({kWidth}), x,
                                                    weights({kWidth, 210, 1, 1}), b.weights({210})});
    const ValueId gates = conv(b.add(op::Reduce{.axes = {2, 3}}, {x}), kWidth, kWidth, 1, 1, Function::Sigmoid);
    x = b.add({Function::Tanh}, b.add(Mul, x, gates));
    x = b.add(op::Pool{op::Pool::Kind::Average, {3, 3}, same}, {conv(x, kWidth, kWidth, 3)});
    x = b.add(op::Resize{}, {x, b.graph.addConstant(Tensor::of<float>({4}, {1, 1, 2, 1}))});
    x = b.add(op::Slice{}, {x, b.list({2}), b.list({66}), b.list({1})});
    x = b.add(op::ConvTranspose{{.strides = {2, 2}}}, {x, b.weights({64, 9, 2, 2}, -0.2F, 0.2F)});
    b.add(op::MatMul{}, {b.add(op::Transpose{{0, 2, 3, 1}}, {x}), b.weights({9, 2})});
    return b.finish();
}

std::int32_t productOfUnits(std::uint32_t left, std::uint32_t right) {
    std::int32_t sum = 0;
    for (const int shift : {0, 8, 16, 24}) {
        sum += static_cast<std::uint8_t>(left >> shift) * static_cast<std::int8_t>(right >> shift);
    }
    return sum;
}

/// AMX's instructions for bytes, as Intel's manual defines them.
struct SimulatedTiles {
    using Tile = std::array<std::array<std::uint32_t, 16>, 16>;
    static inline std::array<Tile, 8> tiles{};

    static void clearSums() { std::fill_n(tiles.begin(), 4, Tile{}); }
    template <int kTile>
    static void load(const void* start, Dim stride) {
        for (Dim row = 0; row < 16; ++row) {
            std::memcpy(tiles[kTile][row].data(), static_cast<const char*>(start) + row * stride, 64);
        }
    }
    template <int kTile>
    static void store(void* start, Dim stride) {
        for (Dim row = 0; row < 16; ++row) {
            std::memcpy(static_cast<char*>(start) + row * stride, tiles[kTile][row].data(), 64);
        }
    }
    template <int kSums, int kLeft, int kRight>
    static void multiply() {
        for (int cell = 0; cell < 256; ++cell) {
            for (int k = 0; k < 16; ++k) {
                tiles[kSums][cell / 16][cell % 16] +=
                    productOfUnits(tiles[kLeft][cell / 16][k], tiles[kRight][k][cell % 16]);
            }
        }
    }
};

class PrecisionTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void staysNearTheReference_data() {
        QTest::addColumn<std::string>("network");
        QTest::addColumn<Precision>("precision");
        QTest::addColumn<double>("tolerance");
        for (const auto& [name, build] : networks()) {
            // Rounding a row of 1,301 values to 1 step in 32,000 of its length, or both operands to 9 significant bits
            // or to 1 step in 127, errs by half of this.
            QTest::addRow("int16 %s", name.c_str()) << name << Precision::Int16 << 0.0007;
            QTest::addRow("bf16 %s", name.c_str()) << name << Precision::BFloat16 << 0.005;
            QTest::addRow("int8 %s", name.c_str()) << name << Precision::Int8 << 0.02;
        }
    }

    void staysNearTheReference() {
        QFETCH(const std::string, network);
        QFETCH(const Precision, precision);
        QFETCH(const double, tolerance);
        GraphBuilder builder;
        networks().at(network)(builder);
        const Graph graph = builder.finish();
        const std::vector items{builder.sampleInputs(7), builder.sampleInputs(1, 1000), builder.sampleInputs(101)};
        Session oracle("oracle", graph, backendNamed("reference"));
        Session packed("packed", graph, withGuardBytes(*backendNamed("onednn", 3)));
        Session alone("alone", graph, backendNamed("onednn", 1));
        const Tensors exact = alone.run(items[0]);
        packed.setPrecision(precision);
        alone.setPrecision(precision);

        const std::vector<Tensors> results = packed.runPacked(items);
        for (std::size_t item = 0; item < items.size(); ++item) {
            const double error = relativeError(results[item][0], oracle.run(items[item])[0]);
            QCOMPARE_LE(error, tolerance);
            QCOMPARE_GT(error, 1e-5);
            QCOMPARE(difference(results[item], alone.run(items[item])), 0);
        }
        QCOMPARE(difference(packed.run(items[0], {.isExact = true}), exact), 0);
        alone.setPrecision(Precision::Float32);
        QCOMPARE(difference(alone.run(items[0]), exact), 0);
    }

    void tensorsBetweenProductsAreNarrow_data() {
        QTest::addColumn<Precision>("precision");
        QTest::addColumn<double>("tolerance");
        QTest::newRow("int16") << Precision::Int16 << 0.001;
        QTest::newRow("bf16") << Precision::BFloat16 << 0.01;
        QTest::newRow("int8") << Precision::Int8 << 0.03;
    }

    void tensorsBetweenProductsAreNarrow() {
        QFETCH(const Precision, precision);
        QFETCH(const double, tolerance);
        GraphBuilder builder;
        const Graph graph = mobileNetwork(builder);
        const std::vector items{builder.sampleInputs(19), builder.sampleInputs(1), builder.sampleInputs(8)};
        Session oracle("oracle", graph, backendNamed("reference"));
        Session packed("packed", graph, withGuardBytes(*backendNamed("onednn", 3)));
        Session alone("alone", graph, backendNamed("onednn", 1));
        packed.setPrecision(precision);
        alone.setPrecision(precision);
        const std::vector<Tensors> results = packed.runPacked(items);
        for (std::size_t item = 0; item < items.size(); ++item) {
            QCOMPARE_LE(relativeError(results[item][0], oracle.run(items[item])[0]), tolerance);
            QCOMPARE(difference(results[item], alone.run(items[item])), 0);
        }

        // A watcher sees floats, whatever they are stored in.
        std::map<int, Tensor> seen;
        double worst = 0;
        const auto all = [](int /*value*/) { return true; };
        const Watcher keep{
            all, [&](const StepFacts& /*step*/, int value, std::vector<Tensor> each) { seen.emplace(value, each[0]); }};
        const Watcher compare{all, [&](const StepFacts& /*step*/, int value, std::vector<Tensor> each) {
                                  worst = std::max(worst, relativeError(each[0], seen.at(value)));
                              }};
        Recorder recorder;
        oracle.run(items[0], {.watcher = &keep});
        alone.run(items[0], {.recorder = &recorder, .watcher = &compare});
        QCOMPARE_LE(worst, tolerance);

        const std::vector<StepFacts>& steps = recorder.runs().front().plan->steps;
        const bool isNarrow = precision != Precision::Int16 && alone.device().storesBFloats();
        QCOMPARE(std::ranges::find(steps, "Concat", &StepFacts::type)->outputBytes, 67U * 12 * 19 * (isNarrow ? 2 : 4));
        QCOMPARE(std::ranges::count(steps, "Cast", &StepFacts::type), 0);
    }

    void largeWinogradBlocksAreNearlyExact() {
        GraphBuilder builder;
        builder.conv(builder.input({2, 17, 9, kDynamic}), 17, 35, 3);
        const Graph graph = builder.finish();
        const std::vector items{builder.sampleInputs(1), builder.sampleInputs(4), builder.sampleInputs(103)};
        Session session("net", graph, withGuardBytes(*backendNamed("onednn", 3)));
        session.setPrecision(Precision::Int16);
        const std::vector<Tensors> results = session.runPacked(items);
        for (std::size_t item = 0; item < items.size(); ++item) {
            QCOMPARE_LE(relativeError(results[item][0],
                                      Session("oracle", graph, backendNamed("reference")).run(items[item])[0]),
                        1e-5);
        }
    }

    void roughActivationsKeepTheirBound() {
        for (const Function function : {Function::Gelu, Function::Swish}) {
            GraphBuilder builder;
            builder.add(op::Conv{{}, 1, {{function}}},
                        {builder.input({1, 1, 1, kDynamic}), builder.weights({1, 1, 1, 1}, 1, 1)});
            const Graph graph = builder.finish();
            Session session("net", graph, backendNamed("onednn"));
            session.setPrecision(Precision::Int16);
            for (const float range : {8.0F, 500.0F}) {
                const Tensors inputs = builder.sampleInputs(5000, range);
                QCOMPARE_LE(difference(session.run(inputs),
                                       Session("oracle", graph, backendNamed("reference")).run(inputs), 1e-5),
                            2e-4);
            }
        }
    }

    void tilesTakeTheStripsAsTheyLie() {
        constexpr Dim kDepth = 48;
        Random random(1);
        constexpr Dim kRows = 64;
        constexpr Dim kStride = 48;
        std::vector<std::uint32_t> left(kRows * kDepth);
        std::vector<std::uint32_t> weights(kDepth * 32);
        for (auto* units : {&left, &weights}) {
            std::ranges::generate(*units, [&] { return random.between(0, 1 << 30) * 2654435761U; });
        }
        for (const Pair size : {Pair{1, 1}, Pair{16, 2}, Pair{17, 1}, Pair{33, 2}, Pair{64, 2}}) {
            const Dim vectors = size[1];
            std::vector<float> sums(kRows * kStride);
            onednn::multiplyInTiles<SimulatedTiles>({reinterpret_cast<const std::byte*>(left.data()), kDepth * 4,
                                                     size[0], kDepth, weights.data(), vectors, sums.data(), kStride});
            for (Dim cell = 0; cell < std::ssize(sums); ++cell) {
                const Dim row = cell / kStride;
                const Dim column = cell % kStride;
                std::int32_t expected = 0;
                for (Dim unit = 0; unit < kDepth && row < roundUp(size[0], 16) && column < 16 * vectors; ++unit) {
                    expected += productOfUnits(left[row * kDepth + unit], weights[unit * 16 * vectors + column]);
                }
                QCOMPARE(std::bit_cast<std::int32_t>(sums[cell]), expected);
            }
        }
    }

    void aRoughSoftmaxKeepsTheWinnerAndItsScore() {
        constexpr Dim kClasses = 5000;
        GraphBuilder builder;
        // The first class leads the others by so much that they are summed roughly, and yet they weigh a third.
        const Tensor bias = Random(3).tensor({kClasses}, -11, -8);
        bias.floats()[0] = 0;
        bias.floats()[kClasses - 1] = -2;
        builder.add(op::BestClass{true, 2, 0},
                    {builder.input({kDynamic, 8}), builder.weights({8, kClasses}, -0.05F, 0.05F),
                     builder.graph.addConstant(bias)});
        const Graph graph = builder.finish();
        const Tensors inputs = builder.sampleInputs(100);
        Session session("net", graph, backendNamed("onednn"));
        session.setPrecision(Precision::Int16);
        const Tensors found = session.run(inputs);
        const Tensors expected = Session("oracle", graph, backendNamed("reference")).run(inputs);
        QCOMPARE(difference(found[0], expected[0]), 0);
        QCOMPARE_LE(relativeError(found[1], expected[1]), 0.001);
        QCOMPARE_GT(relativeError(found[1], expected[1]), 1e-6);
    }

    void aQuantisedProductKeepsItsNumbers() {
        GraphBuilder builder;
        const Tensor weights = Random(2).tensor({300, 40}, -100, 100);
        for (Dim index = 0; float& weight : weights.floats()) {
            weight = std::round(weight) * 0.001F * static_cast<float>(1 + index++ % 40);
        }
        const ValueId rounded = builder.add(Activation{Function::Quantise, 0.01F, -77}, builder.input({kDynamic, 300}));
        builder.add(op::MatMul{}, {rounded, builder.graph.addConstant(weights)});
        builder.graph.nodes.back().inputStep = 0.01F;
        builder.graph.isQuantised = true;
        const Graph graph = builder.finish();
        const Tensors inputs = builder.sampleInputs(50, 2);
        Session session("net", graph, backendNamed("onednn"));
        session.setPrecision(Precision::Int8);
        Recorder recorder;
        const double error = relativeError(session.run(inputs, {.recorder = &recorder})[0],
                                           Session("oracle", graph, backendNamed("reference")).run(inputs)[0]);
        const std::string used = recorder.runs().front().plan->steps.back().precision;
        QVERIFY(used == "int8" || used == "int16");
        QCOMPARE_LE(error, used == "int8" ? 1e-6 : 0.001);
    }

    void rowsOfOneValueNeitherOverflowNorDivideByZero() {
        GraphBuilder builder;
        builder.add(op::MatMul{}, {builder.input({3, 512}), builder.weights({512, 32}, 1, 1)});
        Session session("net", builder.finish(), backendNamed("onednn"));
        for (const auto& [precision, value] : std::vector<std::pair<Precision, float>>{{Precision::Int8, 0},
                                                                                       {Precision::Int8, 3},
                                                                                       {Precision::Int8, -3},
                                                                                       {Precision::Int8, 1e20F},
                                                                                       {Precision::Int16, 0},
                                                                                       {Precision::Int16, 3},
                                                                                       {Precision::Int16, 1e-12F},
                                                                                       {Precision::Int16, -1e20F}}) {
            session.setPrecision(precision);
            const Tensor sums = session.run({Random(1).tensor({3, 512}, value, value)}).front();
            QCOMPARE_LE(difference(sums, Random(1).tensor({3, 32}, 512 * value, 512 * value), 0.01), 0);
        }
    }
};

const Suite<PrecisionTest> kSuite("precision", Application::None);

} // namespace glyphscope::test::precision_test

#include "precision_test.moc"
