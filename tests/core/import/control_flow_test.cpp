#include "core/import/onnx/importer.h"
#include "core/passes/optimise.h"
#include "tests/support/colour_models.h"
#include "tests/support/engine/guarded_device.h"
#include "tests/support/engine/tensors.h"
#include "tests/support/environment.h"
#include "tests/support/suite.h"

#include <QTest>

namespace glyphscope::test::control_flow_test {

// These write protobuf's text format. Lists of names are given as "'a', 'b'".

std::string node(const char* type, const char* inputs, const char* outputs, const std::string& attributes = {}) {
    return join("node { op_type: '", type, "' input: [", inputs, "] output: [", outputs, "] ", attributes, " }");
}

std::string subgraph(const char* name, const std::vector<const char*>& inputs, const std::vector<const char*>& outputs,
                     const std::string& nodes) {
    std::string ports;
    for (const char* input : inputs) {
        ports += join("input { name: '", input, "' }");
    }
    for (const char* output : outputs) {
        ports += join("output { name: '", output, "' }");
    }
    return join("attribute { name: '", name, "' type: GRAPH g { ", ports, nodes, " } }");
}

/// From `x` to `y`, with a few constants.
Graph graphOf(const std::string& nodes) {
    return parseOnnx(onnxFromText(join("opset_import { version: 16 } graph { output { name: 'y' }"
                                       "input { name: 'x' type { tensor_type { elem_type: 1 } } }"
                                       "initializer { name: 'yes' data_type: 9 int32_data: 1 }"
                                       "initializer { name: 'three' data_type: 7 int64_data: 3 }"
                                       "initializer { name: 'first' data_type: 7 dims: 1 int64_data: 0 }"
                                       "initializer { name: 'ten' data_type: 1 float_data: 10 }",
                                       nodes, " }"))
                         .toStdString(),
                     {});
}

/// Doubles x for as long as it is under ten, and collects what it was.
Graph doubling() {
    return graphOf(node("Less", "'x', 'ten'", "'starts'") +
                   node("Loop", "'', 'starts', 'x'", "'last', 'y'",
                        subgraph("body", {"i", "c", "v"}, {"more", "next", "v"},
                                 node("Add", "'v', 'v'", "'next'") + node("Less", "'next', 'ten'", "'more'"))));
}

Tensor run(const Graph& graph, const Tensor& input, const char* backend = "onednn", const RunContext& context = {}) {
    return Session::optimised("net", graph, backendNamed(backend))->run({input}, context).front();
}

class ControlFlowTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theDataEndALoop() {
        for (const char* backend : {"onednn", "opencl", "reference"}) {
            const std::unique_ptr<Session> session = Session::optimised("net", doubling(), backendNamed(backend));
            const std::vector<Tensors> results =
                session->runPacked({{Tensor::scalar(1)}, {Tensor::scalar(6)}, {Tensor::scalar(20)}});
            QCOMPARE(difference(results[0][0], Tensor::of<float>({4}, {1, 2, 4, 8})), 0);
            QCOMPARE(difference(results[1][0], Tensor::of<float>({1}, {6})), 0);
            QCOMPARE(results[2][0].count(), 0);
        }
    }

    void anEndlessLoopIsAnError() {
        VERIFY_CONTAINS(errorOf([] { run(doubling(), Tensor::scalar(0)); }), "Loop 'last': the loop is endless");
        const std::string grows = node("Concat", "'v', 'v'", "'next'", "attribute { name: 'axis' type: INT i: 0 }");
        const Graph growing =
            graphOf(node("Loop", "'', '', 'x'", "'y'", subgraph("body", {"i", "c", "v"}, {"c", "next"}, grows)));
        VERIFY_CONTAINS(errorOf([&] { run(growing, Tensor(DataType::Float, {3})); }), "and the limit is");
    }

    void aLoopCanBeCancelled() {
        const std::stop_source source;
        const Watcher stopper{.wants =
                                  [&](int /*value*/) {
                                      source.request_stop(); // After the last step before the loop.
                                      return false;
                                  },
                              .see = {}};
        QVERIFY_THROWS_EXCEPTION(
            Cancelled, run(doubling(), Tensor::scalar(0), "onednn", {.stop = source.get_token(), .watcher = &stopper}));
    }

    void whatDoesNotChangeIsComputedOnce() {
        const std::string body = node("Sqrt", "'kept'", "'root'") + node("Neg", "'x'", "'less'") +
                                 node("Sum", "'v', 'root', 'root', 'less'", "'next'");
        const Graph graph = graphOf(node("Loop", "'three', '', 'x', 'x'", "'y', 'same'",
                                         subgraph("body", {"i", "c", "v", "kept"}, {"c", "next", "kept"}, body)));
        static int functionCalls = 0;
        static const HostEvaluator kPlain = backendNamed("reference")->evaluate;
        const Interpreter counting{
            [](const Op& operation, std::span<const Tensor* const> inputs, std::span<const Tensor> outputs) {
                functionCalls += std::holds_alternative<op::Unary>(operation) ? 1 : 0;
                kPlain(operation, inputs, outputs);
            }};
        QCOMPARE(counting.run(graph, {Tensor::scalar(9)}).front().floats()[0], 9.0F + 3 * (3 + 3 - 9));
        QCOMPARE(functionCalls, 2);
    }

    void anInnerLoopSeesEachOuterRound() {
        const std::string inner = node("Neg", "'v'", "'less'") + node("Sub", "'sum', 'less'", "'more'");
        const std::string outer =
            node("Loop", "'three', '', 'v'", "'next'", subgraph("body", {"j", "d", "sum"}, {"d", "more"}, inner));
        const Graph graph =
            graphOf(node("Loop", "'three', '', 'x'", "'y'", subgraph("body", {"i", "c", "v"}, {"c", "next"}, outer)));
        QCOMPARE(run(graph, Tensor::scalar(1)).floats()[0], 4.0F * 4 * 4);
    }

    void scatteringInPlaceChangesNothingThatIsStillRead() {
        const std::string body = node("Unsqueeze", "'i', 'first'", "'place'") +
                                 node("Unsqueeze", "'ten', 'first'", "'value'") +
                                 node("ScatterElements", "'v', 'place', 'value'", "'next'");
        const auto loopGiving = [&](const char* collected, const char* results) {
            return node("Loop", "'three', '', 'x'", results,
                        subgraph("body", {"i", "c", "v"}, {"c", "next", collected}, body));
        };
        const Tensor x = Tensor::of<float>({3}, {1, 2, 3});
        QCOMPARE(difference(run(graphOf(loopGiving("next", "'last', 'y'")), x),
                            Tensor::of<float>({3, 3}, {10, 2, 3, 10, 10, 3, 10, 10, 10})),
                 0);
        QCOMPARE(difference(run(graphOf(loopGiving("i", "'last'") + node("Sub", "'last', 'x'", "'y'")), x),
                            Tensor::of<float>({3}, {9, 8, 7})),
                 0);
    }

    void onlyTheBranchThatIsTakenRuns() {
        const Graph graph =
            graphOf(node("Less", "'x', 'ten'", "'small'") +
                    node("If", "'small'", "'y'",
                         subgraph("then_branch", {}, {"a"}, node("Neg", "'x'", "'a'")) +
                             subgraph("else_branch", {}, {"b"}, node("Squeeze", "'ten', 'first'", "'b'"))));
        QCOMPARE(run(graph, Tensor::scalar(2)).floats()[0], -2.0F);
        VERIFY_CONTAINS(errorOf([&] { run(graph, Tensor::scalar(20)); }), "If 'y': Squeeze 'b' on");
        VERIFY_CONTAINS(errorOf([&] { run(graph, Tensor(DataType::Float, {2})); }), "must be one value");
    }

    void aBranchRunsLayersOnTheFastKernels() {
        Random random(1);
        const Tensor weights = random.tensor({8, 8, 3, 3});
        const std::string stored = join("initializer { name: 'w' data_type: 1 dims: [8, 8, 3, 3] float_data: [",
                                        listed(weights.floats()), "] }");
        const Graph branching =
            graphOf(stored + node("If", "'yes'", "'y'",
                                  subgraph("then_branch", {}, {"a"}, node("Conv", "'x', 'w'", "'a'")) +
                                      subgraph("else_branch", {}, {"x"}, "")));
        const Tensor x = random.tensor({1, 8, 30, 31});
        const Tensors found = Session::optimised("net", branching, withGuardBytes(*backendNamed("onednn")))->run({x});
        // The same kernel rounds alike.
        QCOMPARE(difference(found.front(), run(graphOf(stored + node("Conv", "'x', 'w'", "'y'")), x)), 0);
    }

    void aGraphThatDoesNotFitItsNodeIsRefused_data() {
        QTest::addColumn<QString>("nodes");
        QTest::addColumn<QString>("cause");
        const auto row = [](const char* cause, const std::string& nodes) {
            QTest::newRow(cause) << QString::fromStdString(nodes) << cause;
        };
        row("its body is missing", node("Loop", "'three', ''", "'y'"));
        row("does not take its inputs",
            node("Loop", "'three', '', 'x'", "'y'", subgraph("body", {"i", "c"}, {"c", "i"}, "")));
        row("too few outputs", node("Loop", "'three', '', 'x'", "'y'", subgraph("body", {"i", "c", "v"}, {"c"}, "")));
        row("its input is missing",
            node("Loop", "'three', '', ''", "'y'", subgraph("body", {"i", "c", "v"}, {"c", "v"}, "")));
        row("'y' is read before", node("Loop", "'three', ''", "'y'", subgraph("body", {"i", "c"}, {"c", "y"}, "")));
        row("differ in their number of outputs",
            node("If", "'yes'", "'y'",
                 subgraph("then_branch", {}, {"x"}, "") + subgraph("else_branch", {}, {"x", "x"}, "")));
        row("does not support: Det",
            node("Loop", "'three', ''", "'y'", subgraph("body", {"i", "c"}, {"c", "d"}, node("Det", "'x'", "'d'"))));
    }

    void aGraphThatDoesNotFitItsNodeIsRefused() {
        QFETCH(const QString, nodes);
        QFETCH(const QString, cause);
        VERIFY_CONTAINS(errorOf([&] { graphOf(nodes.toStdString()); }), cause);
    }

    void theProfileSaysThatTheHostRunsALoop() {
        const std::shared_ptr<Backend> backend = backendNamed("opencl");
        Recorder recorder;
        recorder.begin(*backend);
        Session::optimised("net", doubling(), backend)->run({Tensor::scalar(1)}, {.recorder = &recorder});
        const StepFacts last = recorder.end(*backend).runs.front().plan->steps.back();
        QCOMPARE(last.backend, "host");
        QCOMPARE(last.fallbackReason, "its course depends on the data");
    }
};

const Suite<ControlFlowTest> kSuite("control_flow", Application::None);

} // namespace glyphscope::test::control_flow_test

#include "control_flow_test.moc"
