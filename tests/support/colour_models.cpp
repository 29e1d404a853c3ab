#include "tests/support/colour_models.h"

#include "tests/support/environment.h"

#include <QPainter>

#include <google/protobuf/text_format.h>
#include <numeric>
#include <onnx/onnx_pb.h>

namespace glyphscope::test {
namespace {

template <typename T>
QByteArray bytesOf(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), static_cast<qsizetype>(values.size() * sizeof(T))};
}

} // namespace

QByteArray squareDetectorConfig() {
    return "[net]\nwidth=64\nheight=64\nchannels=3\n\n[maxpool]\nsize=16\nstride=16\npadding=0\n\n"
           "[convolutional]\nfilters=7\nsize=1\nactivation=linear\n\n[yolo]\nclasses=2\nnum=1\nanchors=16,16\n";
}

QByteArray squareDetectorWeights(float gain) {
    std::vector<float> kernel(12); // For the box, which stays at its anchor.
    kernel.insert(kernel.end(), {gain, 0, gain, 40, 0, 0, 0, 0, 40});
    return bytesOf<std::int32_t>({0, 2, 5, 0, 0}) + bytesOf<float>({0, 0, 0, 0, -gain / 2, -10, -10}) + bytesOf(kernel);
}

QString writeSquareDetector(const QString& folder) {
    writeBytes(folder + "/squares.weights", squareDetectorWeights());
    writeBytes(folder + "/squares.names", "red\n<b>blue\n");
    return writeBytes(folder + "/squares.cfg", squareDetectorConfig());
}

QImage squaresImage() {
    QImage image(128, 128, QImage::Format_RGB32);
    image.fill(Qt::black);
    QPainter painter(&image);
    painter.fillRect(8, 8, 16, 16, Qt::red);
    painter.fillRect(72, 40, 16, 16, QColor(0, 0, 230));
    painter.fillRect(104, 104, 16, 16, QColor(153, 0, 0));
    return image;
}

QByteArray channelClassifier() {
    return onnxFromText(
        "opset_import { version: 17 } graph { input { name: 'x' type { tensor_type { elem_type: 1 "
        "shape { dim { dim_param: 'n' } dim { dim_value: 3 } dim { dim_param: 'h' } dim { dim_param: 'w' } } } } }"
        "node { op_type: 'GlobalAveragePool' input: 'x' output: 'a' }"
        "node { op_type: 'Flatten' input: 'a' output: 'y' } output { name: 'y' } }");
}

QByteArray onnxFromText(const std::string& text) {
    onnx::ModelProto model;
    if (!google::protobuf::TextFormat::ParseFromString(text, &model)) {
        qFatal("bad test model");
    }
    return QByteArray::fromStdString(model.SerializeAsString());
}

QString writeDiscOutliner(const QString& folder) {
    const auto input = [](const char* name, const Shape& shape) {
        std::string text = join("input { name: '", name, "' type { tensor_type { elem_type: 1 shape { ");
        for (const Dim size : shape) {
            text += size > 0 ? join("dim { dim_value: ", size, " }") : "dim { dim_param: 'n' }";
        }
        return text + "} } } }";
    };
    const auto node = [](const char* type, const char* inputs, const char* output, const char* more = "") {
        return join("node { op_type: '", type, "' input: [", inputs, "] output: '", output, "' ", more, " }");
    };
    const auto floats = [](const char* name, const char* shape, const std::string& values) {
        return join("initializer { name: '", name, "' data_type: 1 dims: [", shape, "] float_data: [", values, "] }");
    };
    std::vector<float> centres(64);
    std::iota(centres.begin(), centres.end(), 0.5F);
    const std::string start = "opset_import { version: 17 } graph { ";
    writeBytes(folder + "/encoder.onnx",
               onnxFromText(start + input("x", {1, 3, 64, 64}) + node("Relu", "'x'", "y") + "output { name: 'y' } }"));
    writeBytes(folder + "/decoder.onnx",
               onnxFromText(
                   join(start, input("image_embeddings", {1, 3, 64, 64}), input("point_coords", {1, 0, 2}),
                        input("point_labels", {1, 0}), floats("columns", "64", listed(centres)),
                        floats("rows", "64, 1", listed(centres)), floats("radii", "4, 1, 1", "64, 64, 16, 144"),
                        floats("weights", "5", "-100, 1, 1, 1, 0"), floats("scores", "1, 4", "0.9, 0.9, 0.8, 0.7"),
                        floats("one", "1", "1"),
                        "initializer { name: 'each' data_type: 7 dims: 4 int64_data: [-1, 1, 1, 1] }"
                        "initializer { name: 'first' data_type: 7 dims: 1 int64_data: 0 }",
                        node("Split", "'point_coords'", "xs", "output: 'ys' attribute { name: 'axis' type: INT i: 2 }"),
                        node("Reshape", "'xs', 'each'", "x"), node("Sub", "'x', 'columns'", "dx"),
                        node("Mul", "'dx', 'dx'", "xx"), node("Reshape", "'ys', 'each'", "y"),
                        node("Sub", "'y', 'rows'", "dy"), node("Mul", "'dy', 'dy'", "yy"),
                        node("Add", "'xx', 'yy'", "distance"), node("Sub", "'radii', 'distance'", "depth"),
                        node("Relu", "'depth'", "discs"),
                        node("Cast", "'point_labels'", "labels", "attribute { name: 'to' type: INT i: 7 }"),
                        node("Gather", "'weights', 'labels'", "own"), node("Reshape", "'own', 'each'", "signs"),
                        node("Mul", "'discs', 'signs'", "signed"), node("ReduceSum", "'signed', 'first'", "sum"),
                        node("Sub", "'sum', 'one'", "masks"), node("Identity", "'scores'", "iou"),
                        "output { name: 'masks' } output { name: 'iou' } }")));
    return folder;
}

} // namespace glyphscope::test
