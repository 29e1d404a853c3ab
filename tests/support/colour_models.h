#pragma once

// Models so small that their results can be worked out on paper.

#include <QImage>

namespace glyphscope::test {

/// A Darknet cfg for 64 x 64 pixels, with one 16 x 16 box in each of 4 x 4 cells.
QByteArray squareDetectorConfig();
/// Its weights. With r and b a cell's most red and blue, from 0 to 1, objectness is sigmoid(gain * (r + b - 0.5)),
/// and the classes are sigmoid(40 * r - 10) and sigmoid(40 * b - 10).
QByteArray squareDetectorWeights(float gain = 8);
/// Writes squares.cfg, squares.weights and squares.names ("red" and "<b>blue"), and returns the cfg's path.
QString writeSquareDetector(const QString& folder);
/// 128 x 128 and black, with squares in three cells: red, blue and a dim red one that scores 0.69.
QImage squaresImage();

/// An ONNX model with no metadata whose three scores are the means of its input's channels.
QByteArray channelClassifier();

/// From protobuf's text format.
QByteArray onnxFromText(const std::string& text);

/// Writes an ONNX pair of the Segment Anything kind for 64 x 64 pixels into `folder`, which it returns. Its outlines
/// are discs around the points and a box's corners, less those around excluded points. They have the radii 8, 4 and 12
/// in its input, and the scores 0.9, 0.8 and 0.7.
QString writeDiscOutliner(const QString& folder);

} // namespace glyphscope::test
