#include "core/import/importer.h"
#include "core/import/onnx/importer.h"
#include "core/passes/optimise.h"
#include "tests/support/colour_models.h"
#include "tests/support/engine/tensors.h"
#include "tests/support/environment.h"
#include "tests/support/suite.h"

#include <QTemporaryDir>
#include <QTest>

#include <google/protobuf/stubs/logging.h>

namespace glyphscope::test::onnx_import_test {

/// A model from `x` to `y`, with `body` in protobuf's text format.
std::string modelOf(const std::string& body, int opset = 21) {
    return onnxFromText(
               join("opset_import { version: ", opset,
                    " } graph { input { name: 'x' type { tensor_type { elem_type: 1 } } } output { name: 'y' } ", body,
                    " }"))
        .toStdString();
}

std::string ints(const char* name, const std::vector<Dim>& values) {
    return join("initializer { name: '", name, "' data_type: 7 dims: ", values.size(),
                " int64_data: ", toString(values), " }");
}

Tensor run(const Graph& graph, const Tensor& input) {
    const std::shared_ptr<Backend> backend = backendNamed("onednn");
    return Session("net", optimise(graph, backend->evaluate), backend).run({input}).front();
}

QString graphError(const std::string& body, int opset = 21) {
    return errorOf([&] { parseOnnx(modelOf(body, opset), {}); });
}

class OnnxImportTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void listsEverythingThatIsMissing() {
        QCOMPARE(
            graphError(
                "node { op_type: 'Det' input: 'x' output: 'a' }"
                "node { op_type: 'Resize' input: 'a' output: 'b' attribute { name: 'mode' type: STRING s: 'cubic' } }"
                "node { op_type: 'Det' input: 'b' output: 'c' }"
                "node { op_type: 'Relu' input: 'c' output: 'd' attribute { name: 'future' type: INT i: 1 } }"
                "node { op_type: 'Gelu' domain: 'com.microsoft' input: 'd' output: 'y' }"),
            "the model needs what Glyphscope does not support: Det; Relu with attribute future; Resize with "
            "mode=cubic; com.microsoft.Gelu");
        VERIFY_CONTAINS(graphError("node { op_type: 'PRelu' input: 'x' output: 'y' }", 6), "PRelu with opset 6");
    }

    void aContractionBecomesAProduct_data() {
        QTest::addColumn<QString>("equation");
        QTest::addColumn<QStringList>("parts");
        QTest::newRow("batched") << "bqc, bpc -> pbq" << QStringList{"bqc", "bpc", "pbq"};
        QTest::newRow("two summed axes") << "bqc,aqc" << QStringList{"bqc", "aqc", "ab"};
        QTest::newRow("two free axes") << "bqc,xyc->ybqx" << QStringList{"bqc", "xyc", "ybqx"};
        QTest::newRow("nothing summed") << "abc,abc->cab" << QStringList{"abc", "abc", "cab"};
    }

    void aContractionBecomesAProduct() {
        QFETCH(const QString, equation);
        QFETCH(const QStringList, parts);
        const Graph imported = parseOnnx(modelOf(join("node { op_type: 'Sin' input: 'x' output: 's' }"
                                                      "node { op_type: 'Einsum' input: ['x', 's'] output: 'y' "
                                                      "attribute { name: 'equation' type: STRING s: '",
                                                      equation.toStdString(), "' } }")),
                                         {});
        VERIFY_CONTAINS(QString::fromStdString(typesOf(imported)), "MatMul");
        Graph plain;
        const ValueId x = plain.addInput("x", DataType::Float, std::nullopt);
        const op::Einsum einsum{{parts[0].toStdString(), parts[1].toStdString()}, parts[2].toStdString()};
        plain.outputs = {plain.add(einsum, {x, plain.add(op::Unary{{Function::Sin}}, {x})})};
        const Tensor input = Random(1).tensor({2, 3, 5});
        QCOMPARE_LE(difference(run(imported, input), run(plain, input)), 1e-5);
    }

    // ONNX's packaged cases stop at opset 17. These values follow from the later definitions.
    void readsLaterOpsets_data() {
        QTest::addColumn<QString>("body");
        QTest::addColumn<Shape>("shape");
        QTest::addColumn<std::vector<float>>("values");
        const auto row = [](const char* name, const std::string& body, const Shape& shape,
                            const std::vector<float>& values) {
            QTest::newRow(name) << QString::fromStdString(body) << shape << values;
        };
        row("axes as an input", ints("a", {1}) + "node { op_type: 'ReduceMean' input: ['x', 'a'] output: 'y' }", {1, 1},
            {2.0F / 3});
        row("no axes, no reduction",
            "node { op_type: 'ReduceSum' input: 'x' output: 'y' attribute { name: 'noop_with_empty_axes' type: INT i: "
            "1 } }",
            {1, 3}, {-1, 1, 2});
        row("uneven split",
            "node { op_type: 'Split' input: 'x' output: ['a', 'y'] attribute { name: 'axis' type: INT i: 1 } attribute "
            "{ name: 'num_outputs' type: INT i: 2 } }",
            {1, 1}, {2});
        row("wrapping pad on one axis",
            ints("p", {1, 2}) + ints("a", {-1}) +
                "node { op_type: 'Pad' input: ['x', 'p', '', 'a'] output: 'y' attribute { name: 'mode' type: STRING s: "
                "'wrap' } }",
            {1, 6}, {2, -1, 1, 2, -1, 1});
        // These two are ONNX Runtime 1.32's results: what is cut off is not repeated.
        const std::string wrap =
            "node { op_type: 'Pad' input: ['x', 'p'] output: 'y' attribute { name: 'mode' type: STRING s: 'wrap' } }";
        row("wrapping after a cut", ints("p", {0, -1, 0, 3}) + wrap, {1, 5}, {1, 2, 1, 2, 1});
        row("wrapping by computed pads",
            ints("q", {0, -2, 0, 1}) + "node { op_type: 'Neg' input: 'q' output: 'p' }" + wrap, {1, 4}, {-1, 1, -1, 1});
        row("resize of one axis",
            ints("s", {6}) + "node { op_type: 'Resize' input: ['x', '', '', 's'] output: 'y' attribute { name: 'axes' "
                             "type: INTS ints: 1 } }",
            {1, 6}, {-1, -1, 1, 1, 2, 2});
        row("gelu", "node { op_type: 'Gelu' input: 'x' output: 'y' }", {1, 3}, {-0.158655F, 0.841345F, 1.954500F});
        row("gelu by tanh",
            "node { op_type: 'Gelu' input: 'x' output: 'y' attribute { name: 'approximate' type: STRING s: 'tanh' } }",
            {1, 3}, {-0.158808F, 0.841192F, 1.954598F});
        row("mish", "node { op_type: 'Mish' input: 'x' output: 'y' }", {1, 3}, {-0.303401F, 0.865098F, 1.943959F});
        row("half-precision weights",
            "initializer { name: 'w' data_type: 10 dims: 3 int32_data: [15360, 49152, 13312] } node { op_type: 'Mul' "
            "input: ['x', 'w'] output: 'y' }",
            {1, 3}, {-1, -2, 0.5F});
    }

    void readsLaterOpsets() {
        QFETCH(const QString, body);
        QFETCH(const Shape, shape);
        QFETCH(const std::vector<float>, values);
        QCOMPARE_LE(difference(run(parseOnnx(modelOf(body.toStdString()), {}), Tensor::of<float>({1, 3}, {-1, 1, 2})),
                               Tensor::of(shape, values)),
                    2e-6);
    }

    void softmaxFlattensBeforeOpset13() {
        const std::string node = "node { op_type: 'Softmax' input: 'x' output: 'y' }";
        const Tensor zeros(DataType::Float, {1, 2, 2});
        QCOMPARE(run(parseOnnx(modelOf(node, 12), {}), zeros).floats()[0], 0.25F);
        QCOMPARE(run(parseOnnx(modelOf(node, 13), {}), zeros).floats()[0], 0.5F);
    }

    void refusesContradictions() {
        const std::string add = "node { op_type: 'Add' input: ['x', 'w'] output: 'y' }";
        VERIFY_CONTAINS(graphError("initializer { name: 'w' data_type: 1 dims: [23, 23] }" + add),
                        "weights 'w': a tensor of shape [23, 23] needs 2116 bytes, and has 0");
        VERIFY_CONTAINS(graphError("initializer { name: 'w' data_type: 1 dims: [4000000000, 4000000000] }" + add),
                        "past the limit");
        VERIFY_CONTAINS(graphError(add), "'w' is read before anything computes it");
    }

    void externalDataStaysInTheFolder() {
        const QTemporaryDir folder;
        const std::array<float, 2> stored{9, 5};
        writeBytes(folder.filePath("m/w.bin"),
                   QByteArray(reinterpret_cast<const char*>(stored.data()), sizeof(stored)));
        const auto load = [&](const char* location) {
            const std::string body = join(
                "initializer { name: 'w' data_type: 1 data_location: EXTERNAL external_data { key: 'location' value: '",
                location,
                "' } external_data { key: 'offset' value: '4' } } node { op_type: 'Add' input: ['x', 'w'] output: 'y' "
                "}");
            return importModel(writeBytes(folder.filePath("m/net.onnx"), QByteArray::fromStdString(modelOf(body)))
                                   .toStdString())
                .graph;
        };
        QCOMPARE(run(load("w.bin"), Tensor::scalar(1)).floats()[0], 6.0F);
        VERIFY_CONTAINS(errorOf([&] { load("../m/w.bin"); }), "outside the model's folder");
        VERIFY_CONTAINS(errorOf([&] { load("gone.bin"); }), "gone.bin");
        QVERIFY(QFile::link(writeBytes(folder.filePath("secret"), "12345678"), folder.filePath("m/link.bin")));
        VERIFY_CONTAINS(errorOf([&] { load("link.bin"); }), "outside the model's folder");
    }

    void namesForeignFiles() {
        const QTemporaryDir folder;
        const auto errorFor = [&](const QByteArray& bytes) {
            return errorOf([&] { importModel(writeBytes(folder.filePath("m.onnx"), bytes).toStdString()); });
        };
        VERIFY_CONTAINS(errorFor("<html>Not found</html>"), "m.onnx: this is a web page");
        VERIFY_CONTAINS(errorFor("Not found"), "m.onnx: this is not an ONNX model");
        VERIFY_CONTAINS(errorFor({}), "m.onnx: the file is empty");
        VERIFY_CONTAINS(errorFor("version https://git-lfs.github.com/spec/v1\n"), "Git LFS pointer");
    }

    void damageGivesAnErrorOrAResult() {
        const std::string model = modelOf(
            "initializer { name: 'w' data_type: 1 dims: [2, 1, 1, 2] float_data: [1, 2, 3, 4] }" +
            ints("s", {0, -1, 3}) + ints("b", {1}) + ints("e", {3}) +
            "node { op_type: 'Conv' input: ['x', 'w'] output: 'a' attribute { name: 'group' type: INT i: 2 } attribute "
            "{ name: 'pads' type: INTS ints: [0, 1, 0, 0] } }"
            "node { op_type: 'MaxPool' input: 'a' output: 'c' attribute { name: 'kernel_shape' type: INTS ints: [2, 2] "
            "} attribute { name: 'strides' type: INTS ints: [1, 2] } }"
            "node { op_type: 'Reshape' input: ['c', 's'] output: 'd' } node { op_type: 'Slice' input: ['d', 'b', 'e', "
            "'b'] output: 'f' }"
            "node { op_type: 'Transpose' input: 'f' output: 'g' attribute { name: 'perm' type: INTS ints: [0, 2, 1] } }"
            "node { op_type: 'MatMul' input: ['f', 'g'] output: 'y' }");
        Random random(5);
        const Tensor input = random.tensor({1, 2, 4, 6});
        QCOMPARE(run(parseOnnx(model, {}), input).shape(), Shape({1, 2, 2}));
        const google::protobuf::LogSilencer quiet;
        int refused = 0;
        for (int round = 0; round < 5000; ++round) {
            refused += errorOf([&] { run(parseOnnx(random.damaged(model), {}), input); }).isEmpty() ? 0 : 1;
        }
        QVERIFY(refused > 2500 && refused < 5000);
    }
};

const Suite<OnnxImportTest> kSuite("onnx_import", Application::None);

} // namespace glyphscope::test::onnx_import_test

#include "onnx_import_test.moc"
