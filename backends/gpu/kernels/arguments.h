// What the host and the kernels agree on: C that is also C++. A kernel takes one struct by value, then its buffers.
// A table has one entry for each item, which GROUP_Y picks. Starts and strides count elements.
#ifndef GLYPHSCOPE_KERNEL_ARGUMENTS
#define GLYPHSCOPE_KERNEL_ARGUMENTS
// NOLINTBEGIN(modernize-avoid-c-arrays)

enum {
    kLargestGroup = 256, ///< Groups have a power of two of threads, from kTileDepth to this.
    kTileDepth = 16,
    kTransposeSide = 32,
    kMostAxes = 6,
    kMostHiddenUnits = 1024,
};

/// An Activation.
struct Curve {
    int function;
    float alpha;
    float beta;
};

/// An Epilogue. A residual lies as the output does.
struct Ending {
    struct Curve activation;
    float scale;
    float shift;
    struct Curve afterResidual;
    int hasBias;
    int hasResidual;
};

/// A loop over up to four operands, the output first. The last axis runs fastest.
struct Walk {
    int count;
    int rank;
    int sizes[kMostAxes];
    int starts[4];
    int strides[4][kMostAxes];
    int step;  ///< For gathering: the stride of the axis that indices address,
    int limit; ///< and its size.
};

/// For kernels with a table of walks. Types are in the order of DataType.
struct Walking {
    int operation;
    int outputType;
    int firstType;
    int secondType;
    struct Curve after;
};

/// What one position of one axis reads, for padding and resizing.
struct Tap {
    int offset; ///< Negative for the filler.
    int next;   ///< The distance to the neighbour that is mixed in, or 0.
    float weight;
};

/// Matrix products, [rows, depth] x [depth, columns], for each point of a walk over c, a and b.
struct Product {
    struct Walk batch;
    int rows;
    int depth;
    int columns;
    int aRowStride;
    int aDepthStride;
    int bDepthStride;
    int bColumnStride;
};

/// Each thread computes 4 x 4 results, and a group has 1 << acrossShift threads side by side.
struct Tiling {
    int acrossShift;
    int halfWeights;
    float alpha;
    int biasPeriod;
    struct Ending ending;
};

/// A channels-last tensor and the one that a window makes of it.
struct Image {
    int input;
    int output;
    int batch;
    int inputHeight;
    int inputWidth;
    int outputHeight;
    int outputWidth;
    int padTop;
    int padLeft;
    int padBottom;
    int padRight;
};

struct Sliding {
    int channels;
    int filters;
    int groups;
    int kernelHeight;
    int kernelWidth;
    int strideY;
    int strideX;
    int dilationY;
    int dilationX;
    int kind; ///< A Pool::Kind; for a convolution, whether it is transposed.
    struct Tiling tiling;
};

/// A tensor as [outer, length, inner], folded along its middle.
struct Lanes {
    int input;
    int output;
    int outer;
    int length;
    int inner;
    int chunks;  ///< Cuts each lane into parts with a result each.
    int share;   ///< The threads that work on one lane or part.
    int divisor; ///< For a mean.
};

struct Folding {
    int kind; ///< A Reduce::Kind.
    int starts;
    int ends; ///< A long reduction has two rounds: one starts it, and one ends it.
    float epsilon;
    int hasScale;
    int hasShift;
    int logarithm;
    int smallest;
    int lastOfEqual;
    int givesValue;
    int givesProbability;
};

struct Sequence {
    int gates;
    int output;
    int state;
    int firstHidden;
    int firstCell;
    int steps;
    int batch;
};

struct Recurrence {
    int hidden;
    int directions;
    int reverse;
    int hasFirstHidden;
    int hasFirstCell;
};

struct Candidates {
    int boxes;
    int scores;
    int output;
    int flags;
    int images;
    int classes;
    int count;
    int most;
    float overlapLimit;
    float scoreLimit;
};

// NOLINTEND(modernize-avoid-c-arrays)
#endif
