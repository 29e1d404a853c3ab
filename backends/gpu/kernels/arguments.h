// What the host and the kernels agree on: C that is also C++. A kernel takes one struct by value, then its buffers,
// and last the run's notes.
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
    kVector = 8,         ///< The halves in 16 bytes, which a vector kernel's thread moves at once.
    kVectorRows = 4,     ///< Of a product, for one such thread.
    kMostPatchSide = 16, ///< Of a window, in a vector or tensor kernel.
    kMostRanked = 4,
    kTensorGroup = 128,  ///< The threads in a tensor kernel's group.
    kTensorTile = 32,    ///< The side of a warp's part of a product.
    kAttentionShift = 6, ///< An attention's group takes 1 << this keys at a time, and twice as many columns of values.
};

/// An Activation.
struct ActivationArgs {
    int function;
    float alpha;
    float beta;
};

/// An Epilogue. A residual lies as the output does.
struct EpilogueArgs {
    struct ActivationArgs activation;
    float scale;
    float shift;
    struct ActivationArgs afterResidual;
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
struct WalkArgs {
    int operation;
    int outputType;
    int firstType;
    int secondType;
    struct ActivationArgs after;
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
    float alpha;
    struct EpilogueArgs epilogue;
};

/// One item of an Attention, with the sizes of its AttentionGeometry.
struct Attending {
    struct Walk batch;  ///< Over the output, the queries, the keys and the values.
    struct Walk biases; ///< Over the output and the bias.
    int queries;
    int keys;
    int depth;
    int valueDepth;
    int keyStride;
    int keyDepthStride;
    int biasStride;
    int keyRows;
    int keyColumns;
    int rowTerms; ///< Where they start.
    int columnTerms;
};

struct AttentionArgs {
    int heads;
    int hasBias;
    struct Tiling tiling;
};

/// A channels-last tensor and the one that a window makes of it. Its starts count pixels.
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

struct WindowArgs {
    int channels;
    int filters;
    int groups;
    int kernelHeight;
    int kernelWidth;
    int strideY;
    int strideX;
    int dilationY;
    int dilationX;
    int kind;   ///< A Pool::Kind; for a convolution, whether it is transposed.
    int items;  ///< 0 for a product of dense rows, which has no table.
    int pixels; ///< Of all results.
    struct Tiling tiling;
};

/// An ExpandProject over dense rows.
struct Pairing {
    int rows;
    int channels;
    int hiddenTiles;
    int filters;
    struct ActivationArgs hidden;
    struct Tiling tiling;
};

/// A BestClass. Each row's classes are shared among `parts` threads, which leave their TopClasses.
struct Ranking {
    int rows;
    int depth;
    int classes;
    int parts;
    int ranked;
    int blank;
    int givesProbability;
    int hasAllowed;
};

/// Over some classes of a row.
struct TopClasses {
    float scores[kMostRanked];
    int classes[kMostRanked];
    float highest; ///< Allowed or not,
    float total;   ///< and the sum of e^(score - highest).
    float blank;   ///< Its score, or minus infinity if it is not among them.
};

/// A Crop, and the pixel at which its result starts.
struct Cut {
    float toImage[9];
    int left;
    int top;
    int right;
    int bottom;
    int samples;
    int straightWidth;
    int straightHeight;
    int width;
    int height;
    int paddedWidth;
    int output;
};

struct NormaliseArgs {
    int imageWidth;
    int redFirst;
    float scale[3];
    float shift[3];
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

struct ReduceArgs {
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
