#include "tests/support/colour_models.h"

#include "tests/support/environment.h"

#include <QPainter>

#include <google/protobuf/text_format.h>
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

} // namespace glyphscope::test
