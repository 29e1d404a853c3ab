// In the order of Function, Binary::Kind and DataType.
enum {
    Identity,
    Relu,
    LeakyRelu,
    Clip,
    Sigmoid,
    Tanh,
    HardSigmoid,
    HardSwish,
    Swish,
    Gelu,
    GeluTanh,
    Quantise,
    Mish,
    Elu,
    Softplus,
    Erf,
    Exp,
    Log,
    Sqrt,
    Reciprocal,
    Neg,
    Abs,
    Sign,
    Floor,
    Ceil,
    Round,
    Sin,
    Cos,
    Not
};
enum {
    Add,
    Sub,
    Mul,
    Div,
    Pow,
    Min,
    Max,
    Mod,
    FMod,
    PRelu,
    And,
    Or,
    Xor,
    Equal,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Affine,
    Where,
    First
};
enum { FloatType, IntType, BoolType };

FUNCTION int divideUp(int value, int divisor) {
    return (value + divisor - 1) / divisor;
}

// Unlike fmin and fmax, it keeps a NaN.
FUNCTION float limited(float x, float low, float high) {
    x = x < low ? low : x;
    return x > high ? high : x;
}

FUNCTION float sigmoid(float x) {
    return 1.0f / (1.0f + exp(-x));
}

FUNCTION float activate(struct ActivationArgs activation, float x) {
    switch (activation.function) {
    case Relu: return x < 0.0f ? 0.0f : x;
    case LeakyRelu: return x < 0.0f ? activation.alpha * x : x;
    case Clip: return limited(x, activation.alpha, activation.beta);
    case Sigmoid: return sigmoid(x);
    case Tanh: return tanh(x);
    case HardSigmoid: return limited(activation.alpha * x + activation.beta, 0.0f, 1.0f);
    case HardSwish: return x * limited(activation.alpha * x + activation.beta, 0.0f, 1.0f);
    case Swish: return x * sigmoid(x);
    case Gelu: return 0.5f * x * (1.0f + erf(x * 0.70710678f));
    case GeluTanh: return x * sigmoid(1.59576912f * (x + 0.044715f * x * x * x));
    case Quantise:
        return rint(limited(x / activation.alpha, activation.beta, activation.beta + 255.0f)) * activation.alpha;
    case Mish: {
        const float power = exp(fmin(x, 20.0f));
        const float rise = power * (power + 2.0f);
        return x * rise / (rise + 2.0f);
    }
    default: return x;
    }
}

FUNCTION float finish(struct EpilogueArgs epilogue, float sum, GLOBAL const float* bias, int channel,
                      IN(float, residual), int at) {
    float value =
        activate(epilogue.activation, epilogue.hasBias ? sum + bias[channel] : sum) * epilogue.scale + epilogue.shift;
    if (epilogue.hasResidual) {
        value += LOAD(residual, at);
    }
    return activate(epilogue.afterResidual, value);
}

// Fills in where the first `operands` operands are at step `index` of a walk.
FUNCTION void walkTo(GLOBAL const struct Walk* walk, int index, int operands, int* at) {
    for (int operand = 0; operand < operands; ++operand) {
        at[operand] = walk->starts[operand];
    }
    for (int axis = walk->rank - 1; axis >= 0; --axis) {
        const int rest = axis > 0 ? (int)((unsigned)index / (unsigned)walk->sizes[axis]) : 0;
        const int position = index - rest * walk->sizes[axis];
        index = rest;
        for (int operand = 0; operand < operands; ++operand) {
            at[operand] += position * walk->strides[operand][axis];
        }
    }
}

FUNCTION void copyElement(int type, GLOBAL unsigned char* to, int toIndex, GLOBAL const unsigned char* from,
                          int fromIndex) {
    if (type == FloatType) {
        ((GLOBAL int*)to)[toIndex] = ((GLOBAL const int*)from)[fromIndex];
    } else if (type == IntType) {
        ((GLOBAL Int*)to)[toIndex] = ((GLOBAL const Int*)from)[fromIndex];
    } else {
        to[toIndex] = from[fromIndex];
    }
}

FUNCTION int checkedIndex(Int index, int size, NOTES) {
    if (index < -size || index >= size) {
        NOTE(FaultNote, BadIndex);
        return 0;
    }
    return (int)(index < 0 ? index + size : index);
}
