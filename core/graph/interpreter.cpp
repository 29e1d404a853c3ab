#include "core/graph/interpreter.h"

#include "core/base/error.h"

#include <utility>

namespace glyphscope {
namespace {

using Slots = std::vector<std::optional<Tensor>>;

// Optionals are kept out of the functions with many branches, on which clang-tidy 16's check of them never ends.
Tensor valueOrEmpty(const std::optional<Tensor>& slot) {
    return slot.value_or(Tensor(DataType::Float, {0}));
}
using OperandList = std::span<const Tensor* const>;

template <typename T>
T soleValueOf(const Tensor& tensor) {
    if (tensor.count() != 1) {
        fail(ErrorKind::BadModel, "a condition or a number of rounds must be one value, not ",
             toString(tensor.shape()));
    }
    return tensor.values<T>()[0];
}

/// Without rounds, nothing tells their type or shape.
Tensor stackedRounds(const std::vector<Tensor>& rounds) {
    if (rounds.empty()) {
        return {DataType::Float, {0}};
    }
    Shape shape = rounds.front().shape();
    shape.insert(shape.begin(), std::ssize(rounds));
    Tensor all(rounds.front().type(), shape);
    std::byte* next = all.bytes().data();
    for (const Tensor& round : rounds) {
        require(round.type() == all.type() && round.shape() == rounds.front().shape(),
                "the values that it collects differ in shape from round to round");
        next = std::ranges::copy(round.bytes(), next).out;
    }
    return all;
}

/// Whether the output holds the first input's elements as they are. Exporters spell an assignment as adding zero.
bool passesElementsOn(const Graph& graph, const Node& node, const Tensor& input, const TensorInfo& output) {
    if (output.type != input.type() || elementCount(output.shape) != input.count()) {
        return false;
    }
    if (const auto* binary = node.as<op::Binary>()) {
        const Tensor* addend = binary->kind == op::Binary::Kind::Add ? graph.constant(node.input(1)) : nullptr;
        return addend != nullptr &&
               std::ranges::all_of(addend->bytes(), [](std::byte each) { return each == std::byte{}; });
    }
    if (node.as<op::Transpose>() != nullptr) {
        return std::ranges::count(input.shape(), 1) + 1 >= std::ssize(input.shape());
    }
    return isView(node.op) || node.as<op::Cast>() != nullptr || node.as<op::Expand>() != nullptr ||
           node.as<op::Tile>() != nullptr;
}

/// What the loops of one run have used up.
struct LoopBudget {
    Dim rounds = 0;
    Dim elements = 0;

    void spend(Dim moreRounds, Dim moreElements) {
        rounds += moreRounds;
        elements += moreElements;
        if (rounds > Interpreter::kMostRounds || elements > Interpreter::kMostLoopedElements) {
            fail(ErrorKind::Limit, "the loop is endless or too long: it was stopped in round ", rounds);
        }
    }
};

/// The values of one graph while it runs. In a loop it runs many times, and keeps what it has found out.
class GraphFrame {
public:
    /// `steadyInputs` are the indices of those that stay the same from one round to the next.
    GraphFrame(const Graph& graph, const Interpreter& interpreter, LoopBudget& budget, bool isInLoop,
               const std::vector<std::size_t>& steadyInputs = {})
        : graph_(graph), interpreter_(interpreter), budget_(budget), isInLoop_(isInLoop), values_(graph.valueCount()),
          lastReaders_(graph.valueCount()), isSteady_(graph.valueCount()), states_(graph.nodes.size()) {
        for (const std::size_t index : steadyInputs) {
            isSteady_[graph.inputs[index].value] = true;
        }
        const auto isFixed = [this](ValueId value) { return value == kAbsent || graph_.constant(value) != nullptr; };
        for (std::size_t index = 0; const Node& node : graph.nodes) {
            NodeState& state = states_[index++];
            state.isSteady = true;
            for (std::size_t input = 0; const ValueId value : node.inputs) {
                if (!isFixed(value)) {
                    lastReaders_[value] = &node;
                    state.isSteady = state.isSteady && isSteady_[value];
                    state.followsContents = state.followsContents || decidesShape(node.op, input);
                }
                ++input;
            }
            for (const ValueId value : node.outputs) {
                isSteady_[value] = state.isSteady;
            }
        }
        for (const ValueId value : graph.outputs) {
            lastReaders_[value] = &kCaller;
        }
    }

    /// It takes the inputs out of their slots. After the first round, those of steady inputs may be empty.
    std::vector<Tensor> run(Slots& inputs, bool isFirstRound = true) {
        for (std::size_t index = 0; index < inputs.size(); ++index) {
            takeInput(graph_.inputs[index].value, inputs[index]);
        }
        for (std::size_t index = 0; index < states_.size(); ++index) {
            if (isFirstRound || !states_[index].isSteady) {
                runNode(graph_.nodes[index], states_[index]);
            }
        }
        std::vector<Tensor> outputs;
        outputs.reserve(graph_.outputs.size());
        for (const ValueId value : graph_.outputs) {
            outputs.push_back(*tensorOf(value));
        }
        for (const ValueId value : graph_.outputs) {
            releaseAfter(&kCaller, value);
        }
        return outputs;
    }

private:
    struct NodeState {
        bool isSteady = false;
        bool followsContents = false; ///< Its shapes may change although those of its inputs do not.
        std::vector<TensorInfo> inputs{};
        std::vector<TensorInfo> outputs{};
        bool passesOn = false;
        bool isPrepared = false;
        HostStep step{};
        std::vector<Tensor> results{}; ///< A loop writes into them again once nothing else holds them.
        std::array<std::unique_ptr<GraphFrame>, 2> frames{};
    };

    /// Stands for the reader of the graph's outputs.
    static inline const Node kCaller{};

    const Tensor* tensorOf(ValueId value) const {
        if (value == kAbsent) {
            return nullptr;
        }
        const std::optional<Tensor>& computed = values_[value];
        return computed ? &*computed : graph_.constant(value);
    }

    void takeInput(ValueId value, std::optional<Tensor>& slot) {
        std::optional<Tensor> given = std::exchange(slot, std::nullopt);
        if (given && lastReaders_[value] != nullptr) {
            values_[value] = std::move(given);
        }
    }

    static void startRound(Slots& inputs, Dim round) {
        inputs[0] = Tensor::of<Dim>({}, {round});
        inputs[1] = Tensor::of<Bool>({}, {1});
    }

    void releaseAfter(const Node* reader, ValueId value) {
        if (value != kAbsent && lastReaders_[value] == reader && !(isInLoop_ && isSteady_[value])) {
            values_[value].reset();
        }
    }

    void checkpoint() const {
        if (interpreter_.checkpoint) {
            interpreter_.checkpoint();
        }
    }

    void runNode(const Node& node, NodeState& state) {
        checkpoint();
        operands_.resize(node.inputs.size());
        std::ranges::transform(node.inputs, operands_.begin(), [this](ValueId value) { return tensorOf(value); });
        try {
            if (const auto* loop = node.as<op::Loop>()) {
                store(node, runLoop(*loop, state));
            } else if (const auto* choice = node.as<op::If>()) {
                store(node, runBranch(*choice, state));
            } else {
                compute(node, state);
            }
        } catch (const Error& error) {
            std::string place = node.describe();
            for (bool isFirst = true; const Tensor* operand : isControlFlow(node.op) ? OperandList() : operands_) {
                place += operand != nullptr
                             ? join(std::exchange(isFirst, false) ? " on " : " ", toString(operand->shape()))
                             : "";
            }
            throw error.within(place);
        }
        for (const ValueId value : node.inputs) {
            releaseAfter(&node, value);
        }
        for (const ValueId value : node.outputs) {
            releaseAfter(nullptr, value);
        }
    }

    void store(const Node& node, const std::vector<Tensor>& results) {
        for (std::size_t index = 0; index < results.size(); ++index) {
            values_[node.outputs[index]] = results[index];
        }
    }

    /// Applies the shape rule, unless its last answer holds.
    void infer(const Node& node, NodeState& state) {
        const auto isAsBefore = [](const Tensor* now, const TensorInfo& before) {
            return now == nullptr || (now->type() == before.type && now->shape() == before.shape);
        };
        if (!state.outputs.empty() && !state.followsContents &&
            std::ranges::equal(operands_, state.inputs, isAsBefore)) {
            return;
        }
        state.inputs.resize(operands_.size());
        infos_.assign(operands_.size(), nullptr);
        for (std::size_t index = 0; index < operands_.size(); ++index) {
            if (const Tensor* operand = operands_[index]) {
                TensorInfo& info = state.inputs[index];
                info.type = operand->type();
                info.shape = operand->shape();
                info.known = TensorPtr(TensorPtr(), operand); // Owning it would keep it from being written again.
                infos_[index] = &info;
            }
        }
        state.outputs = applyShapeRule(node.op, infos_);
        state.passesOn = passesElementsOn(graph_, node, *operands_[0], state.outputs[0]);
        state.isPrepared = false;
    }

    void compute(const Node& node, NodeState& state) {
        infer(node, state);
        const TensorInfo& first = state.outputs[0];
        std::optional<Tensor>& output = values_[node.outputs[0]];
        if (isInLoop_) {
            constexpr Dim kLeastWork = 256;
            budget_.spend(0, state.passesOn ? kLeastWork
                                            : std::max({kLeastWork, elementCount(first.shape), operands_[0]->count()}));
        }
        if (first.known || state.passesOn) {
            output = first.known ? *first.known : operands_[0]->reshaped(first.shape);
        } else if (canScatterInPlace(node)) {
            output = *operands_[0];
            interpreter_.evaluate(node.op, operands_, std::span(&*output, 1));
        } else {
            makeRoom(state);
            const HostStep& step = stepFor(node, state);
            step ? step(operands_, state.results) : interpreter_.evaluate(node.op, operands_, state.results);
            store(node, state.results);
            if (!isInLoop_ || isScatter(node)) {
                state.results.clear();
            }
        }
    }

    static bool isScatter(const Node& node) {
        return node.as<op::ScatterElements>() != nullptr || node.as<op::ScatterNd>() != nullptr;
    }

    bool canScatterInPlace(const Node& node) const {
        const ValueId target = node.input(0);
        return isScatter(node) && values_[target] && operands_[0]->isSoleOwner() && lastReaders_[target] == &node &&
               !isSteady_[target] && std::ranges::count(node.inputs, target) == 1;
    }

    void makeRoom(NodeState& state) {
        const auto isReusable = [](const Tensor& last, const TensorInfo& wanted) {
            return last.isSoleOwner() && last.type() == wanted.type && last.shape() == wanted.shape;
        };
        if (!std::ranges::equal(state.results, state.outputs, isReusable)) {
            state.results.clear();
            for (const TensorInfo& output : state.outputs) {
                checkEvaluatedSize(output.shape, operands_);
                state.results.emplace_back(output.type, output.shape);
            }
        }
    }

    /// None where preparing it would take longer than it saves.
    const HostStep& stepFor(const Node& node, NodeState& state) {
        if (!state.isPrepared) {
            const Dim least = isInLoop_ && !state.followsContents ? 32 : 4096;
            const Dim size = std::max(state.results[0].count(), state.followsContents ? 0 : operands_[0]->count());
            const bool isWorthIt = interpreter_.prepare && (size >= least || node.as<op::MatMul>() != nullptr);
            state.step = isWorthIt ? interpreter_.prepare(graph_, node, operands_, state.results) : HostStep();
            state.isPrepared = true;
        }
        return state.step;
    }

    Slots slotsOf(std::size_t first, std::size_t count) const {
        Slots slots(count);
        for (std::size_t index = 0; index < count; ++index) {
            if (const Tensor* operand = operands_[first + index]) {
                slots[index] = *operand;
            }
        }
        return slots;
    }

    std::vector<Tensor> runBranch(const op::If& choice, NodeState& state) {
        const std::size_t taken = soleValueOf<Bool>(*operands_[0]) != 0 ? 0 : 1;
        const Graph& branch = *choice.branches.at(taken);
        std::unique_ptr<GraphFrame>& frame = state.frames.at(taken);
        if (!frame) {
            frame = std::make_unique<GraphFrame>(branch, interpreter_, budget_, isInLoop_);
        }
        Slots inputs = slotsOf(1 + taken * choice.branches[0]->inputs.size(), branch.inputs.size());
        return frame->run(inputs);
    }

    /// What the body reads from outside, and the carried values that it hands on unchanged.
    static std::vector<std::size_t> steadyInputsOf(const op::Loop& loop) {
        const Graph& body = *loop.body;
        std::vector<std::size_t> steady;
        for (std::size_t index = op::Loop::kFirstCarried; index < body.inputs.size(); ++index) {
            if (index >= op::Loop::kFirstCarried + loop.carried ||
                body.outputs[index - 1] == body.inputs[index].value) {
                steady.push_back(index);
            }
        }
        return steady;
    }

    std::vector<Tensor> runLoop(const op::Loop& loop, NodeState& state) {
        std::unique_ptr<GraphFrame>& frame = state.frames[0];
        if (!frame) {
            frame = std::make_unique<GraphFrame>(*loop.body, interpreter_, budget_, true, steadyInputsOf(loop));
        }
        const Dim stated = operands_[0] != nullptr ? soleValueOf<Dim>(*operands_[0]) : std::numeric_limits<Dim>::max();
        const Dim mostRounds = interpreter_.samplesLoops ? 1 : stated;
        const bool heedsCondition = operands_[1] != nullptr;
        bool goesOn = !heedsCondition || soleValueOf<Bool>(*operands_[1]) != 0 || interpreter_.samplesLoops;

        Slots inputs = slotsOf(0, operands_.size());
        const std::span carried = std::span(inputs).subspan(op::Loop::kFirstCarried, loop.carried);
        std::vector<std::vector<Tensor>> collected(loop.body->outputs.size() - 1 - loop.carried);
        Dim collectedElements = 0;
        for (Dim round = 0; round < mostRounds && goesOn; ++round) {
            checkpoint();
            budget_.spend(1, 0);
            startRound(inputs, round);
            std::vector<Tensor> outputs = frame->run(inputs, round == 0);
            goesOn = !heedsCondition || soleValueOf<Bool>(outputs[0]) != 0;
            std::move(outputs.begin() + 1, outputs.begin() + 1 + std::ssize(carried), carried.begin());
            for (std::size_t index = 1 + loop.carried; std::vector<Tensor> & rounds : collected) {
                collectedElements += rounds.emplace_back(std::move(outputs[index++])).count();
                checkEvaluatedSize({collectedElements}, {});
            }
        }
        std::vector<Tensor> results;
        std::ranges::transform(carried, std::back_inserter(results), valueOrEmpty);
        std::ranges::transform(collected, std::back_inserter(results), stackedRounds);
        return results;
    }

    const Graph& graph_;
    const Interpreter& interpreter_;
    LoopBudget& budget_;
    bool isInLoop_;
    Slots values_;
    std::vector<const Node*> lastReaders_; ///< By value; null if nothing reads it.
    std::vector<bool> isSteady_;           ///< By value.
    std::vector<NodeState> states_;        ///< By node.
    std::vector<const Tensor*> operands_;  ///< Those of the node that runs.
    std::vector<const TensorInfo*> infos_;
};

} // namespace

std::vector<Tensor> Interpreter::run(const Graph& graph, std::vector<Tensor> inputs) const {
    LoopBudget budget;
    Slots slots(std::make_move_iterator(inputs.begin()), std::make_move_iterator(inputs.end()));
    return GraphFrame(graph, *this, budget, false).run(slots);
}

} // namespace glyphscope
