#include "core/passes/optimise.h"
#include "tests/support/engine/graph_builder.h"
#include "tests/support/environment.h"
#include "tests/support/suite.h"

#include <QTest>

#include <numbers>

namespace glyphscope::test::passes_test {

using B = GraphBuilder;
using enum op::Binary::Kind;
using enum Function;
constexpr float kRootTwo = std::numbers::sqrt2_v<float>;

struct Case {
    const char* name;
    const char* remaining;
    void (*build)(B&);
};

ValueId image(B& b) {
    return b.input({1, 4, 4, kDynamic});
}
ValueId sequence(B& b) {
    return b.input({1, kDynamic, 6});
}
ValueId conv(B& b) {
    return b.conv(image(b), 4, 4, 3);
}
ValueId linear(B& b) {
    return b.add(op::MatMul{}, {sequence(b), b.weights({6, 6})});
}
ValueId affine(B& b, ValueId x, Dim channels = 4) {
    return b.add(op::ChannelAffine{}, {x, b.weights({channels}), b.weights({channels})});
}
ValueId exposed(B& b, ValueId value) {
    return b.graph.outputs.emplace_back(value);
}
ValueId erfGate(B& b, ValueId x, float divisor = kRootTwo) {
    return b.add(Add, b.add({Erf}, b.add(Div, x, b.number(divisor))), b.number(1));
}
ValueId gelu(B& b, ValueId x, float divisor = kRootTwo) {
    return b.add(Mul, b.add(Mul, x, erfGate(b, x, divisor)), b.number(0.5F));
}

void hardSwish(B& b, float divisor) {
    const ValueId x = image(b);
    b.add(Div, b.add(Mul, x, b.add({Clip, 0, 6}, b.add(Add, x, b.number(3)))), b.number(divisor));
}

ValueId normalise(B& b, Dim axis = -1, float power = 2, bool exposeCentred = false) {
    const ValueId x = sequence(b);
    const op::Reduce mean{.axes = {axis}};
    const ValueId centred = b.add(Sub, x, b.add(mean, {x}));
    if (exposeCentred) {
        exposed(b, centred);
    }
    return b.add(Div, centred,
                 b.add({Sqrt}, b.add(Add, b.add(mean, {b.add(Pow, centred, b.number(power))}), b.number(1e-3F))));
}

/// The pixels of each 2 x 2 block as channels, and a convolution. The parts start at these rows and columns.
void stackPixels(B& b, const std::vector<Pair>& starts, Dim end = std::numeric_limits<Dim>::max()) {
    const ValueId x = b.input({kDynamic, 3, 6, 8});
    std::vector<ValueId> parts;
    for (const Pair& start : starts) {
        const ValueId rows = b.add(op::Slice{}, {x, b.list({start[0]}), b.list({end}), b.list({2}), b.list({2})});
        parts.push_back(b.add(op::Slice{}, {rows, b.list({start[1]}), b.list({end}), b.list({3}), b.list({2})}));
    }
    b.add(op::Conv{{.padBefore = {1, 0}, .padAfter = {1, 2}}}, {b.add(op::Concat{1}, parts), b.weights({5, 12, 3, 2})});
}

std::vector<Case> fusing() {
    return {
        {"stacked pixels", "Conv",
         [](B& b) {
             stackPixels(b, {{0, 0}, {1, 0}, {0, 1}, {1, 1}});
         }},
        {"constants", "Mul",
         [](B& b) {
             b.add(Mul, image(b), b.add({Exp}, b.add(op::Reshape{}, {b.weights({4}), b.list({4, 1, 1})})));
         }},
        {"identity and unused nodes", "Relu",
         [](B& b) {
             const ValueId x = image(b);
             b.add({Tanh}, x);
             b.add({Identity}, b.add({Relu}, b.add({Identity}, x)));
         }},
        {"bias, batch norm, activation", "Conv",
         [](B& b) {
             b.add({Relu}, affine(b, b.add(Add, conv(b), b.weights({1, 4, 1, 1}))));
         }},
        {"channel scale", "Conv",
         [](B& b) {
             b.add(Mul, b.weights({4, 1, 1}), conv(b));
         }},
        {"scale after activation", "Conv",
         [](B& b) { b.add(Sub, b.number(2), b.add(Mul, b.add({Tanh}, conv(b)), b.number(3))); }},
        {"residual, then activation", "Conv", [](B& b) { b.add({Relu}, b.add(Add, image(b), conv(b))); }},
        {"activation, then residual", "Conv", [](B& b) { b.add(Add, b.add({Relu}, conv(b)), image(b)); }},
        {"residual computed later", "Tanh Conv",
         [](B& b) {
             const ValueId y = conv(b);
             b.add(Add, y, b.add({Tanh}, image(b)));
         }},
        {"batch norm into transposed conv", "ConvTranspose",
         [](B& b) {
             affine(b, b.add(op::ConvTranspose{}, {image(b), b.weights({4, 3, 2, 2})}), 3);
         }},
        {"shared weights stay as they are", "Conv Conv",
         [](B& b) {
             const std::vector inputs{image(b), b.weights({4, 4, 1, 1})};
             exposed(b, affine(b, b.add(op::Conv{}, inputs)));
             b.add(op::Conv{}, inputs);
         }},
        {"linear layer", "MatMul", [](B& b) { gelu(b, b.add(Add, linear(b), b.weights({6}))); }},
        {"attention scores", "MatMul",
         [](B& b) {
             const ValueId query = b.add(Add, b.add(Mul, sequence(b), b.number(0.3F)), b.number(0));
             b.add(Div, b.add(op::MatMul{}, {query, b.add(op::Transpose{{0, 2, 1}}, {sequence(b)})}), b.number(4));
         }},
        {"transposed left operand", "MatMul",
         [](B& b) {
             b.add(op::MatMul{}, {b.add(op::Transpose{{0, 2, 1}}, {sequence(b)}), sequence(b)});
         }},
        {"gelu", "Gelu", [](B& b) { gelu(b, image(b)); }},
        {"gelu, halved first", "Gelu",
         [](B& b) {
             const ValueId x = image(b);
             b.add(Mul, b.add(Mul, x, b.number(0.5F)), erfGate(b, x));
         }},
        {"gelu, gate halved", "Gelu",
         [](B& b) {
             const ValueId x = image(b);
             b.add(Mul, b.add(Mul, b.number(0.5F), erfGate(b, x)), x);
         }},
        {"swish", "Swish",
         [](B& b) {
             const ValueId x = image(b);
             b.add(Mul, b.add({Sigmoid}, x), x);
         }},
        {"mish", "Mish",
         [](B& b) {
             const ValueId x = image(b);
             b.add(Mul, x, b.add({Tanh}, b.add({Softplus}, x)));
         }},
        {"hardswish from clip", "HardSwish", [](B& b) { hardSwish(b, 6); }},
        {"hardswish from hardsigmoid", "HardSwish",
         [](B& b) {
             const ValueId x = image(b);
             b.add(Mul, x, b.add({HardSigmoid, 0.2F, 0.5F}, x));
         }},
        {"layer norm", "LayerNorm", [](B& b) { b.add(Add, b.add(Mul, normalise(b), b.weights({6})), b.weights({6})); }},
        {"layer norm by axis number", "LayerNorm", [](B& b) { normalise(b, 2); }},
        {"best probability", "BestClass", [](B& b) { b.add(op::BestClass{}, {b.add(op::Softmax{2}, {sequence(b)})}); }},
    };
}

std::vector<Case> notFusing() {
    return {
        {"stacked pixels of a corner", "Slice Slice Slice Slice Slice Slice Slice Slice Concat Conv",
         [](B& b) {
             stackPixels(b, {{0, 0}, {1, 0}, {0, 1}, {1, 1}}, 4);
         }},
        {"a pixel stacked twice", "Slice Slice Slice Slice Slice Slice Slice Slice Concat Conv",
         [](B& b) {
             stackPixels(b, {{0, 0}, {1, 0}, {0, 0}, {1, 1}});
         }},
        {"product is an output", "Conv Relu", [](B& b) { b.add({Relu}, exposed(b, conv(b))); }},
        {"product has two readers", "Conv Relu Sub",
         [](B& b) {
             const ValueId y = conv(b);
             b.add(Sub, b.add({Relu}, y), y);
         }},
        {"product added to itself", "Conv Add",
         [](B& b) {
             const ValueId y = conv(b);
             b.add(Add, y, y);
         }},
        {"batch norm after activation", "Conv ChannelAffine", [](B& b) { affine(b, b.add({Relu}, conv(b))); }},
        {"batch norm after residual", "Conv ChannelAffine", [](B& b) { affine(b, b.add(Add, conv(b), image(b))); }},
        {"batch norm along a sequence", "MatMul ChannelAffine",
         [](B& b) {
             affine(b, b.add(op::MatMul{}, {b.input({1, 6, 6}), b.weights({6, 6})}), 6);
         }},
        {"bias along rows", "Conv Add",
         [](B& b) {
             b.add(Add, conv(b), b.weights({4, 1}));
         }},
        {"bias after activation", "Conv Add",
         [](B& b) {
             b.add(Add, b.add({Relu}, conv(b)), b.weights({4, 1, 1}));
         }},
        {"constant that adds dimensions", "MatMul Add",
         [](B& b) {
             b.add(Add, linear(b), b.weights({1, 1, 1, 1}));
         }},
        {"broadcast residual", "Conv Add",
         [](B& b) {
             b.add(Add, conv(b), b.input({1, 4, 1, 1}));
         }},
        {"second residual", "Conv Add", [](B& b) { b.add(Add, b.add(Add, conv(b), image(b)), image(b)); }},
        {"scale after residual", "Conv Mul", [](B& b) { b.add(Mul, b.add(Add, conv(b), image(b)), b.number(2)); }},
        {"constant over the product", "Conv Div", [](B& b) { b.add(Div, b.number(2), b.add({Sigmoid}, conv(b))); }},
        {"shifted operand", "Add MatMul",
         [](B& b) {
             b.add(op::MatMul{}, {b.add(Add, sequence(b), b.number(1)), b.weights({6, 2})});
         }},
        {"transposed batch axes", "Transpose MatMul",
         [](B& b) {
             const ValueId right = b.add(op::Transpose{{1, 0, 2}}, {b.input({6, 1, 3})});
             b.add(op::MatMul{}, {sequence(b), right});
         }},
        {"transpose with another reader", "Transpose MatMul",
         [](B& b) {
             const ValueId right = exposed(b, b.add(op::Transpose{{0, 2, 1}}, {sequence(b)}));
             b.add(op::MatMul{}, {sequence(b), right});
         }},
        {"gelu with another divisor", "Div Erf Add Mul Mul", [](B& b) { gelu(b, image(b), 1.42F); }},
        {"gelu whose gate is an output", "Div Erf Add Mul Mul",
         [](B& b) {
             const ValueId x = image(b);
             b.add(Mul, b.add(Mul, x, exposed(b, erfGate(b, x))), b.number(0.5F));
         }},
        {"gate of another tensor", "Sigmoid Mul", [](B& b) { b.add(Mul, image(b), b.add({Sigmoid}, image(b))); }},
        {"swish with a slope", "Mul Sigmoid Mul",
         [](B& b) {
             const ValueId x = image(b);
             b.add(Mul, x, b.add({Sigmoid}, b.add(Mul, x, b.number(1.702F))));
         }},
        {"mish with another gate", "Softplus Sigmoid Mul",
         [](B& b) {
             const ValueId x = image(b);
             b.add(Mul, x, b.add({Sigmoid}, b.add({Softplus}, x)));
         }},
        {"hardswish with another divisor", "Add Clip Mul Div", [](B& b) { hardSwish(b, 5); }},
        {"norm over another axis", "Reduce Sub Pow Reduce Add Sqrt Div", [](B& b) { normalise(b, 1); }},
        {"norm with another power", "Reduce Sub Pow Reduce Add Sqrt Div", [](B& b) { normalise(b, -1, 4); }},
        {"norm whose middle is an output", "Reduce Sub Pow Reduce Add Sqrt Div",
         [](B& b) { normalise(b, -1, 2, true); }},
        {"norm scaled after its shift", "LayerNorm Mul",
         [](B& b) { b.add(Mul, b.add(Add, normalise(b), b.weights({6})), b.weights({6})); }},
        {"softmax over another axis", "Softmax BestClass",
         [](B& b) { b.add(op::BestClass{}, {b.add(op::Softmax{1}, {sequence(b)})}); }},
    };
}

/// How far optimising moves the results, on a size that the passes have not seen.
double drift(B& builder, const Graph& original, const Graph& optimised) {
    const std::shared_ptr<Backend> backend = backendNamed("reference");
    const Tensors inputs = builder.sampleInputs(5, 4);
    return difference(Session("optimised", optimised, backend).run(inputs),
                      Session("original", original, backend).run(inputs), 1e-5);
}

Graph optimised(const Graph& graph) {
    return optimise(graph, backendNamed("reference")->evaluate);
}

ValueId addRandomNode(B& b, Random& random, ValueId x, ValueId other) {
    switch (random.between(0, 9)) {
    case 0: return b.add({Relu}, x);
    case 1: return b.add({Sigmoid}, x);
    case 2: return affine(b, x);
    case 3: return b.add(Add, x, other);
    case 4: return b.add(Mul, b.add({Sigmoid}, x), other);
    case 5: return b.add(random.between(0, 1) == 0 ? Mul : Sub, b.number(random.real(-1, 1)), x);
    case 6: return b.add(Add, x, b.weights({4, 1, 1}));
    case 7: return gelu(b, x);
    default: return b.conv(x, 4, 4);
    }
}

class PassesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void rewrites_data() {
        QTest::addColumn<bool>("fuses");
        QTest::addColumn<std::size_t>("index");
        for (const bool fuses : {true, false}) {
            const std::vector<Case> cases = fuses ? fusing() : notFusing();
            for (std::size_t index = 0; index < cases.size(); ++index) {
                QTest::addRow("%s: %s", fuses ? "fuses" : "must not fuse", cases[index].name) << fuses << index;
            }
        }
    }

    void rewrites() {
        QFETCH(const bool, fuses);
        QFETCH(const std::size_t, index);
        const Case sample = (fuses ? fusing() : notFusing())[index];
        B builder;
        sample.build(builder);
        const Graph graph = builder.finish();
        const Graph result = optimised(graph);
        QCOMPARE(QString::fromStdString(typesOf(result)), sample.remaining);
        QCOMPARE_LE(drift(builder, graph, result), 1e-5);
    }

    void onlyLargeAttentionIsFused() {
        const auto spelt = [](B& b, Dim keys, bool exposesScores) {
            const ValueId product = b.add(op::MatMul{}, {b.input({2, 2048, 2}), b.input({2, 2, keys})});
            const ValueId scores =
                b.add(op::Softmax{}, {b.add(Add, b.add(Mul, product, b.number(0.3F)), b.input({2, 1, keys}))});
            b.add(op::MatMul{}, {exposesScores ? exposed(b, scores) : scores, b.input({2, keys, 3})});
            return b.finish();
        };
        B large;
        const Graph graph = spelt(large, 1024, false);
        QCOMPARE(QString::fromStdString(typesOf(optimised(graph))), "Attention");
        QCOMPARE_LE(drift(large, graph, optimised(graph)), 1e-5);
        for (const auto& [keys, exposesScores] : {std::pair{100, false}, {1024, true}}) {
            B other;
            QCOMPARE(typesOf(optimised(spelt(other, keys, exposesScores))).find("Attention"), std::string::npos);
        }
    }

    void functionsOfBytesBecomeOneTable() {
        const auto quantisedSwish = [](B& b, bool exposesBytes) {
            const ValueId x = b.input({1, 4, 40, kDynamic});
            // Sums of quarters are exact, so no rounding can fall the other way.
            const ValueId quarters = b.add({Quantise, 0.25F, -128}, b.add(op::Pool{}, {x}));
            const ValueId bytes =
                b.add({Quantise, 0.0625F, -100}, b.add(op::Conv{}, {quarters, b.weights({37, 4, 1, 1}, 0.75F, 0.75F)}));
            const ValueId gate =
                b.add({Quantise, 1.0F / 256, 0}, b.add({Sigmoid}, exposesBytes ? exposed(b, bytes) : bytes));
            b.add(Sub, b.number(1), b.add({Quantise, 0.03125F, -9}, b.add(Mul, bytes, gate)));
            b.graph.isQuantised = true;
            return b.finish();
        };
        for (const bool exposesBytes : {false, true}) {
            B b;
            const Graph graph = quantisedSwish(b, exposesBytes);
            const Graph result = optimise(graph, backendNamed("reference")->evaluate, nullptr, true, true);
            QCOMPARE(QString::fromStdString(typesOf(result)),
                     exposesBytes ? "Pool Quantise Conv Quantise Lookup" : "Pool Quantise Conv");
            QCOMPARE(drift(b, graph, result), 0);
            const Tensors inputs = b.sampleInputs(9, 6);
            QCOMPARE(difference(Session("tables", result, backendNamed("onednn")).run(inputs, {.isExact = true}),
                                Session("original", graph, backendNamed("reference")).run(inputs)),
                     0);
            QCOMPARE(typesOf(optimised(graph)).find("Lookup"), std::string::npos);
        }
    }

    void fusedNodesKeepTheirSources() {
        B b;
        b.graph.add(op::Unary{{Relu}}, {b.graph.add(op::Conv{}, {image(b), b.weights({4, 4, 1, 1})}, "stem")},
                    "stem_relu");
        QCOMPARE(optimised(b.finish()).nodes.front().describe(), "Conv 'stem' (fused from stem, stem_relu)");
    }

    void randomGraphsKeepTheirResults() {
        Random random(11);
        for (int round = 0; round < 300; ++round) {
            B builder;
            std::vector<ValueId> values{image(builder)};
            const auto recent = [&](int reach) {
                return values[values.size() - 1 -
                              random.between(0, std::min(reach, static_cast<int>(values.size()) - 1))];
            };
            for (int count = random.between(2, 12); count > 0; --count) {
                const ValueId x = recent(1);
                values.push_back(addRandomNode(builder, random, x, recent(4)));
            }
            exposed(builder, recent(6));
            const Graph graph = builder.finish();
            QVERIFY2(drift(builder, graph, optimised(graph)) <= 1e-4, typesOf(graph).c_str());
        }
    }
};

const Suite<PassesTest> kSuite("passes", Application::None);

} // namespace glyphscope::test::passes_test

#include "passes_test.moc"
