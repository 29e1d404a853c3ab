#include "core/import/importer.h"
#include "core/import/npy.h"
#include "core/import/onnx/importer.h"
#include "tests/support/colour_models.h"
#include "tests/support/engine/tensors.h"
#include "tests/support/environment.h"
#include "tests/support/suite.h"

namespace glyphscope::test::quantised_test {

std::filesystem::path fixture(const QString& name) {
    return sourcePath("tests/fixtures/quantised/" + name).toStdString();
}

class QuantisedTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void matchesOnnxRuntime_data() {
        QTest::addColumn<QString>("name");
        for (const char* name : {"qdq", "operators", "dynamic", "opset_7"}) {
            QTest::newRow(name) << name;
        }
    }

    void matchesOnnxRuntime() {
        QFETCH(const QString, name);
        const Graph graph = importModel(fixture(name + ".onnx")).graph;
        const Tensor input = readNpy(fixture("input.npy"));
        const Tensor expected = readNpy(fixture(name + ".npy"));
        for (const char* backend : {"reference", "onednn", "opencl"}) {
            QCOMPARE_LE(difference(Session::optimised("net", graph, backendNamed(backend))->run({input})[0], expected),
                        1e-5);
        }
        const std::unique_ptr<Session> session = Session::optimised("net", graph, backendNamed("onednn"));
        session->setPrecision(Precision::Int8);
        const auto [low, high] = std::ranges::minmax(expected.floats());
        QCOMPARE_LE(difference(session->run({input})[0], expected), (high - low) / 250); // One step of a byte.
    }

    void productsKnowTheStepOfTheirInput() {
        for (const char* name : {"qdq.onnx", "operators.onnx"}) {
            const Graph graph = importModel(fixture(name)).graph;
            QVERIFY(graph.isQuantised);
            QCOMPARE(std::ranges::count_if(graph.nodes, [](const Node& node) { return node.inputStep > 0; }), 4);
        }
    }

    void aDynamicScaleLeavesConvolutionsToFuse() {
        const Graph graph =
            Session::optimised("net", importModel(fixture("dynamic.onnx")).graph, backendNamed("onednn"))->graph();
        const auto conv =
            std::ranges::find_if(graph.nodes, [](const Node& node) { return node.as<op::Conv>() != nullptr; });
        QVERIFY(conv != graph.nodes.end());
        QVERIFY(conv->input(Epilogue::kBiasInput) != kAbsent);
    }

    void arithmeticOnBytesIsRefused() {
        const QByteArray model = onnxFromText(
            "opset_import { version: 17 } graph { input { name: 'x' type { tensor_type { elem_type: 1 } } }"
            "initializer { name: 's' data_type: 1 float_data: 1 } output { name: 'y' }"
            "node { op_type: 'QuantizeLinear' input: ['x', 's'] output: 'q' }"
            "node { op_type: 'Transpose' input: 'q' output: 't' } node { op_type: 'Add' input: ['t', 't'] output: 'r' }"
            "node { op_type: 'DequantizeLinear' input: ['r', 's'] output: 'y' } }");
        VERIFY_CONTAINS(errorOf([&] { parseOnnx(model.toStdString(), {}); }), "Add with elements of type UINT8");
    }
};

const Suite<QuantisedTest> kSuite("quantised", Application::Console);

} // namespace glyphscope::test::quantised_test

#include "quantised_test.moc"
