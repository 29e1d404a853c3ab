#include "core/graph/ops.h"

#include "core/graph/graph.h"

namespace glyphscope {
namespace {

constexpr std::array kFunctionNames{"Identity",    "Relu",       "LeakyRelu", "Clip", "Sigmoid",  "Tanh",
                                    "HardSigmoid", "HardSwish",  "Swish",     "Gelu", "GeluTanh", "Quantise",
                                    "Mish",        "Elu",        "Softplus",  "Erf",  "Exp",      "Log",
                                    "Sqrt",        "Reciprocal", "Neg",       "Abs",  "Sign",     "Floor",
                                    "Ceil",        "Round",      "Sin",       "Cos",  "Not",      "Lookup"};
static_assert(kFunctionNames.size() == static_cast<std::size_t>(Function::Lookup) + 1);

constexpr std::array kBinaryNames{"Add", "Sub",   "Mul",  "Div",         "Pow",     "Min",
                                  "Max", "Mod",   "FMod", "PRelu",       "And",     "Or",
                                  "Xor", "Equal", "Less", "LessOrEqual", "Greater", "GreaterOrEqual"};
static_assert(kBinaryNames.size() == static_cast<std::size_t>(op::Binary::Kind::GreaterOrEqual) + 1);

struct Namer {
    std::string_view operator()(const op::Unary& unary) const { return nameOf(unary.activation.function); }
    std::string_view operator()(const op::Binary& binary) const {
        return kBinaryNames.at(static_cast<std::size_t>(binary.kind));
    }
    template <typename T>
    std::string_view operator()(const T& /*operation*/) const {
        return T::kName;
    }
};

} // namespace

bool isView(const Op& operation) {
    return std::visit([]<typename T>(const T&) { return ViewOp<T>; }, operation);
}

bool isControlFlow(const Op& operation) {
    return std::holds_alternative<op::Loop>(operation) || std::holds_alternative<op::If>(operation);
}

std::string_view nameOf(Function function) {
    return kFunctionNames.at(static_cast<std::size_t>(function));
}

std::string_view nameOf(const Op& operation) {
    return std::visit(Namer{}, operation);
}

const std::vector<std::string_view>& operatorNames() {
    static const std::vector<std::string_view> kNames = []<typename... Types>(const std::variant<Types...>&) {
        std::vector<std::string_view> names{Namer{}(Types{})...};
        names.insert(names.end(), kFunctionNames.begin(), kFunctionNames.end());
        names.insert(names.end(), kBinaryNames.begin(), kBinaryNames.end());
        return names;
    }(Op());
    return kNames;
}

std::size_t outputCount(const Op& operation) {
    if (const auto* split = std::get_if<op::Split>(&operation)) {
        return split->parts;
    }
    if (const auto* loop = std::get_if<op::Loop>(&operation)) {
        return loop->body->outputs.size() - 1;
    }
    if (const auto* choice = std::get_if<op::If>(&operation)) {
        return choice->branches[0]->outputs.size();
    }
    if (std::holds_alternative<op::Lstm>(operation)) {
        return 3;
    }
    return std::holds_alternative<op::BestClass>(operation) || std::holds_alternative<op::TopK>(operation) ? 2 : 1;
}

Epilogue* epilogueOf(Op& operation) {
    return std::visit(
        [](auto& typed) -> Epilogue* {
            if constexpr (requires { typed.epilogue; }) {
                return &typed.epilogue;
            }
            return nullptr;
        },
        operation);
}

} // namespace glyphscope
