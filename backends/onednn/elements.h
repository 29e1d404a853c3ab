#pragma once

#include "backends/onednn/simd/values.h"
#include "core/runtime/device.h"

namespace glyphscope::onednn {

/// Which of a step's buffers hold bf16. A kernel that does not ask for this gets floats.
class Elements {
public:
    Elements() = default;
    explicit Elements(const Step& step);

    /// Null for an input that is not read.
    ConstValues in(const Buffers& buffers, std::size_t index) const {
        return {buffers.in<std::byte>(index), index < inputs_.size() && inputs_[index]};
    }
    Values out(const Buffers& buffers, std::size_t index = 0) const {
        return {buffers.outputs[index], index < outputs_.size() && outputs_[index]};
    }

private:
    std::vector<bool> inputs_;
    std::vector<bool> outputs_;
};

/// Makes a step read an input in the element that it is stored in.
void readAsStored(Step& step, const StepRequest& request, std::size_t input);
/// Makes it write bf16 where that suits. Pooled features are few and weigh much, so they stay floats.
void writeAsSuits(Step& step, const StepRequest& request);
/// For a step that is no product: it reads all as stored, and writes bf16 only if it reads some.
Elements keepElements(Step& step, const StepRequest& request);

} // namespace glyphscope::onednn
