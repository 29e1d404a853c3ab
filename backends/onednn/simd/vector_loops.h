#pragma once

// Our own inner loops. Each is compiled for several instruction sets and chosen at run time. They never touch
// memory outside their arguments, and an element's result does not depend on its place in a vector.

#include "backends/onednn/simd/values.h"
#include "core/graph/op_geometry.h"

namespace glyphscope::onednn {

// activation_loops.cpp

/// A block of values on its way through an Epilogue. `source` may be `target`.
struct EpilogueBlock {
    const float* source;
    Dim sourceStride;
    Values target;
    Dim targetStride;
    Dim rows;
    Dim columns;
    const float* bias = nullptr; ///< One per column.
    ConstValues residual{};      ///< Laid out as the target, and of its element.
    bool isRough = false;        ///< Lets GELU and swish be off by 0.0002.
};

bool isVectorised(Function function);
/// Only such an epilogue may have a target of bf16.
bool takesOnePass(const Epilogue& epilogue, bool hasResidual);
void applyEpilogue(const Epilogue& epilogue, const EpilogueBlock& block);

/// One LSTM step. The gates' inputs are `fromInput` + `fromState`, each [4, hidden] in op::Lstm's order.
void advanceLstm(const float* fromInput, const float* fromState, Dim hidden, float* h, float* c);

// window_loops.cpp

/// One output row of a window that slides over each channel of a channels-last image separately.
struct WindowRow {
    enum class Mode { WeightedSum, Sum, Max };

    Mode mode;
    const Sweeps& sweeps;
    Dim channels;
    Dim row;
    ConstValues image;
    Values target;
    const float* weights = nullptr; ///< [height, width, channels]
    const float* bias = nullptr;
};

void slideWindow(const WindowRow& job);

/// Copies `runs` stretches of `length` values, whose starts lie a stride apart.
void copyRuns(ConstValues source, Dim sourceStride, Values target, Dim targetStride, Dim runs, Dim length);
/// The same, but each stretch is a column of the source, whose rows lie `sourceStride` apart.
void transposeRuns(const float* source, Dim sourceStride, float* target, Dim targetStride, Dim runs, Dim length);

// row_loops.cpp

/// An operand whose elements follow one another, or one value that stands for all.
struct Run {
    ConstValues data;
    bool repeats;
};

bool isVectorised(op::Binary::Kind kind);
void combineRuns(op::Binary::Kind kind, Run a, Run b, Values target, Dim count);
/// target[c] = the sum of column c of a dense matrix.
void sumColumns(ConstValues source, Dim rows, Dim columns, float* target);
float sumRow(const float* source, Dim count);
float extremeOfRow(const float* source, Dim count, bool smallest);
/// A softmax down each of `columns` columns, whose `rows` values lie `stride` apart.
void softmaxColumns(const float* source, Dim rows, Dim stride, Dim columns, float* target);
/// The weighted sum of four pixels of a channels-last image.
void blendPixels(const float* image, const GridTaps& taps, Dim channels, float* target);
/// `scale` and `shift` may be null.
void normaliseRow(const float* source, Dim count, float epsilon, const float* scale, const float* shift, float* target);
void softmaxRow(const float* source, Dim count, float* target);

struct RowWinner {
    Dim index;
    float value;
};

RowWinner bestOfRow(const float* source, Dim count, bool softmax);

/// The highest of a row's scores so far, and the sum of e^(score - highest) over them.
struct SoftmaxSum {
    float highest = -std::numeric_limits<float>::infinity();
    float total = 0;
};
/// Takes in more scores, and gives the largest of those. It first adds `bias`, which may be null, to them in place.
float addToSoftmax(SoftmaxSum& sum, float* scores, const float* bias, Dim count);

/// The same for scores that all lie under `limit` and far under the highest, whose terms may then be off by 4%. If they
/// do not, it does nothing and returns false.
bool addRoughlyToSoftmax(SoftmaxSum& sum, const float* scores, const float* bias, Dim count, float limit);

// selection_loops.cpp: for runs of floats only

void compareRuns(op::Binary::Kind kind, Run a, Run b, Bool* target, Dim count);
void negateRun(const Bool* source, Bool* target, Dim count);

struct Condition {
    const Bool* truths;
    bool repeats;
    bool wanted;
};

/// Leaves the target as it is where a truth value is not the wanted one.
void copyWhere(Condition condition, Run source, float* target, Dim count);

} // namespace glyphscope::onednn
