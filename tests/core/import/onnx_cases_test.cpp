// ONNX's own operator cases, from Debian's libonnx-testdata.

#include "core/import/onnx/importer.h"
#include "core/import/onnx/operators.h"
#include "core/import/onnx/tensors.h"
#include "core/passes/optimise.h"
#include "tests/support/engine/guarded_device.h"
#include "tests/support/engine/tensors.h"
#include "tests/support/environment.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QRegularExpression>
#include <QTest>

#include <onnx/onnx_pb.h>

namespace glyphscope::test::onnx_cases_test {

QDir casesFolder() {
    return {"/usr/share/libonnx-testdata/data/node"};
}

template <typename Message>
Message readMessage(const QString& name, const QString& file) {
    Message message;
    message.ParseFromString(readBytes(casesFolder().filePath(name + '/' + file)).toStdString());
    return message;
}

onnx::TensorProto readTensor(const QString& name, const char* kind, int index) {
    return readMessage<onnx::TensorProto>(name, QStringLiteral("test_data_set_0/%1_%2.pb").arg(kind).arg(index));
}

/// The cases pass weights, shapes and axes as inputs. All but the first become constants, as in real models.
Graph importCase(const QString& name) {
    auto model = readMessage<onnx::ModelProto>(name, "model.onnx");
    const auto takesSizes = [](const onnx::NodeProto& node) {
        return node.op_type() == "Range" || node.op_type() == "ConstantOfShape";
    };
    const int variable = std::ranges::any_of(model.graph().node(), takesSizes) ? 0 : 1;
    for (int index = variable; index < model.graph().input_size(); ++index) {
        onnx::TensorProto& constant = *model.mutable_graph()->add_initializer() = readTensor(name, "input", index);
        constant.set_name(model.graph().input(index).name());
    }
    return parseOnnx(model.SerializeAsString(), {});
}

/// Features of supported operators that are refused on purpose. Any other refusal fails the test.
bool isKnownRefusal(const QString& message) {
    static const QRegularExpression kKnown(
        "elements of type|3 spatial dimensions|mode=cubic|tf_crop_and_resize|tf_half_pixel_for_nn|training_mode|"
        "with output [12]|output_shape|peepholes|sequence_lens|layout=1|"
        "GridSample with (padding_)?mode=|batch_dims=|ScatterND with reduction=");
    return message.contains(kKnown);
}

bool hasOnlyOurOperators(const onnx::GraphProto& graph) {
    return std::ranges::all_of(graph.node(), [](const onnx::NodeProto& node) {
        return onnx_import::translationOf(node.op_type()) != nullptr &&
               std::ranges::all_of(node.attribute(), hasOnlyOurOperators, &onnx::AttributeProto::g);
    });
}

class OnnxCasesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void matchesOrIsRefused_data() {
        if (!casesFolder().exists()) {
            SKIP_FOR(Download, "libonnx-testdata is not installed");
        }
        QTest::addColumn<QString>("name");
        for (const QString& name : casesFolder().entryList({"test_*"})) {
            if (name.contains("BFLOAT16")) {
                continue; // Their data files claim to hold integers, since NumPy has no such type.
            }
            const auto model = readMessage<onnx::ModelProto>(name, "model.onnx");
            const auto isTensor = [](const onnx::ValueInfoProto& input) { return input.type().has_tensor_type(); };
            if (hasOnlyOurOperators(model.graph()) && std::ranges::all_of(model.graph().input(), isTensor)) {
                QTest::newRow(qPrintable(name)) << name;
            }
        }
    }

    void matchesOrIsRefused() {
        QFETCH(const QString, name);
        Graph graph;
        if (const QString refusal = errorOf([&] { graph = importCase(name); }); !refusal.isEmpty()) {
            QVERIFY2(isKnownRefusal(refusal), qPrintable(refusal));
            return;
        }
        Tensors inputs;
        Tensors expected;
        if (!graph.inputs.empty()) {
            inputs.push_back(onnx_import::decodeTensor(readTensor(name, "input", 0), {}));
        }
        while (expected.size() < graph.outputs.size()) {
            expected.push_back(
                onnx_import::decodeTensor(readTensor(name, "output", static_cast<int>(expected.size())), {}));
        }
        if (name == "test_resize_downsample_scales_linear_align_corners") {
            // The case aligns corners to a fractional output size. This is ONNX Runtime's result, which models expect.
            expected = {Tensor::of<float>({1, 1, 1, 2}, {1, 4})};
        }
        for (const char* backendName : {"reference", "onednn"}) {
            const std::shared_ptr<Backend> backend = withGuardBytes(*backendNamed(backendName));
            // The relative tolerance is the one that ONNX's test runner uses.
            QCOMPARE_LE(difference(Session("as imported", graph, backend).run(inputs), expected, 1e-3), 2e-6);
            QCOMPARE_LE(difference(Session("optimised", optimise(graph, backend->evaluate), backend).run(inputs),
                                   expected, 1e-3),
                        2e-6);
        }
        ++matched_;
    }

    void mostCasesRun() {
        if (!casesFolder().exists()) {
            SKIP_FOR(Download, "libonnx-testdata is not installed");
        }
        qInfo("%d cases matched", matched_);
        QCOMPARE_GE(matched_, 546);
    }

private:
    int matched_ = 0;
};

const Suite<OnnxCasesTest> kSuite("onnx_cases", Application::None);

} // namespace glyphscope::test::onnx_cases_test

#include "onnx_cases_test.moc"
