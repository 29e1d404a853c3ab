#include "backends/onednn/library.h"

#include "backends/onednn/workers.h"
#include "core/graph/error.h"

#include <array>

#include <oneapi/dnnl/dnnl.hpp>

namespace glyphscope::onednn {
namespace {

using Tag = dnnl::memory::format_tag;
using Description = dnnl::convolution_forward::primitive_desc;

constexpr Dim kWidestPanel = 384;
constexpr Dim kWidestVector = 16;

const dnnl::engine& engine() {
    static const dnnl::engine cpu(dnnl::engine::kind::cpu, 0);
    return cpu;
}

template <typename Call>
auto guarded(Call&& call) {
    try {
        return call();
    } catch (const dnnl::error& error) {
        fail(ErrorKind::Backend, "oneDNN: ", error.what());
    }
}

dnnl::memory::desc floats(const dnnl::memory::dims& dims, Tag tag) {
    return {dims, dnnl::memory::data_type::f32, tag};
}

std::size_t cacheLines(std::size_t bytes) {
    return roundUp(static_cast<Dim>(bytes), 64);
}

// A 1x1 convolution, since oneDNN 2's matmul packs no weights on AVX2.
Description describeProduct(Dim rows, Dim depth, Dim columns) {
    const auto source = floats({1, depth, 1, rows}, Tag::nhwc);
    const auto weights = floats({columns, depth, 1, 1}, Tag::any);
    const auto result = floats({1, columns, 1, rows}, Tag::nhwc);
    constexpr auto kInference = dnnl::prop_kind::forward_inference;
    constexpr auto kDirect = dnnl::algorithm::convolution_direct;
    dnnl::primitive_attr attributes;
    attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user); // The default ties a primitive to one thread.
#if DNNL_VERSION_MAJOR >= 3
    return {engine(), kInference, kDirect, source, weights, result, {1, 1}, {0, 0}, {0, 0}, attributes};
#else
    return {{kInference, kDirect, source, weights, result, {1, 1}, {0, 0}, {0, 0}}, attributes, engine()};
#endif
}

} // namespace

VectorWidth vectorWidth() {
    const auto has = [](dnnl::cpu_isa wanted) {
        const auto bits = static_cast<unsigned>(wanted);
        return (static_cast<unsigned>(dnnl::get_effective_cpu_isa()) & bits) == bits;
    };
    if (has(dnnl::cpu_isa::avx512_core)) {
        return VectorWidth::Avx512;
    }
    return has(dnnl::cpu_isa::avx2) ? VectorWidth::Avx2 : VectorWidth::Narrow;
}

std::string libraryVersion() {
    const dnnl::version_t& version = *dnnl::version();
    return join("oneDNN ", version.major, '.', version.minor, '.', version.patch);
}

struct PackedMatrix::Handles {
    Description description;
    dnnl::convolution_forward product;
    std::vector<dnnl::memory> panels; ///< Sized by oneDNN: its blocked layouts are larger than their shapes.

    std::size_t tileBytes() const { return cacheLines(description.src_desc().get_size()); }
    std::size_t productBytes() const { return cacheLines(description.dst_desc().get_size()); }
};

PackedMatrix::PackedMatrix(Dim depth, Dim columns, Dim tileRows, const ColumnSource& source)
    : depth_(depth), columns_(columns), tileRows_(tileRows),
      panelWidth_(columns <= kWidestPanel ? columns
                                          : roundUp(ceilDiv(columns, ceilDiv(columns, kWidestPanel)), kWidestVector)),
      handles_(std::make_unique<Handles>()) {
    const SingleThreaded alone;
    guarded([&] {
        handles_->description = describeProduct(tileRows_, depth_, panelWidth_);
        handles_->product = dnnl::convolution_forward(handles_->description);
        std::vector<float> weights(panelWidth_ * depth_);
        dnnl::memory plain(floats({panelWidth_, depth_, 1, 1}, Tag::oihw), engine(), weights.data());
        dnnl::stream stream(engine());
        for (Dim first = 0; first < columns_; first += panelWidth_) {
            std::ranges::fill(weights, 0.0F);
            for (Dim column = first; column < std::min(first + panelWidth_, columns_); ++column) {
                source(column, &weights[(column - first) * depth_]);
            }
            std::ranges::transform(weights, weights.begin(), flushSubnormal);
            dnnl::memory& packed = handles_->panels.emplace_back(handles_->description.weights_desc(), engine());
            dnnl::reorder(plain, packed).execute(stream, plain, packed);
            stream.wait();
        }
    });
}

PackedMatrix::~PackedMatrix() = default;

std::string PackedMatrix::kernelName() const {
    return handles_->description.impl_info_str();
}

std::size_t PackedMatrix::bytes() const {
    return handles_->panels.size() * handles_->description.weights_desc().get_size();
}

std::size_t PackedMatrix::scratchBytes() const {
    return handles_->tileBytes() + handles_->productBytes() +
           cacheLines(handles_->description.scratchpad_desc().get_size());
}

struct PackedMatrix::Multiplier::Handles {
    Handles(const PackedMatrix::Handles& packed, std::byte* scratch)
        : matrix(packed), buffer(reinterpret_cast<float*>(scratch)),
          product(reinterpret_cast<float*>(scratch + packed.tileBytes())), stream(engine()),
          tile(packed.description.src_desc(), engine(), buffer),
          result(packed.description.dst_desc(), engine(), product),
          scratchpad(packed.description.scratchpad_desc(), engine(),
                     scratch + packed.tileBytes() + packed.productBytes()) {}

    const PackedMatrix::Handles& matrix;
    float* buffer;
    float* product;
    dnnl::stream stream;
    dnnl::memory tile;
    dnnl::memory result;
    dnnl::memory scratchpad;
};

PackedMatrix::Multiplier::Multiplier(const PackedMatrix& matrix, std::byte* scratch)
    : handles_(guarded([&] { return std::make_unique<Handles>(*matrix.handles_, scratch); })) {}

PackedMatrix::Multiplier::~Multiplier() = default;

float* PackedMatrix::Multiplier::tileBuffer() const {
    return handles_->buffer;
}

float* PackedMatrix::Multiplier::multiply(const float* tile, Dim panel) {
    Handles& own = *handles_;
    guarded([&] {
        own.tile.set_data_handle(const_cast<float*>(tile));
        // The C call, since the C++ one builds a hash map every time.
        const std::array<dnnl_exec_arg_t, 4> arguments{{{DNNL_ARG_SRC, own.tile.get()},
                                                        {DNNL_ARG_WEIGHTS, own.matrix.panels[panel].get()},
                                                        {DNNL_ARG_DST, own.result.get()},
                                                        {DNNL_ARG_SCRATCHPAD, own.scratchpad.get()}}};
        dnnl::error::wrap_c_api(
            dnnl_primitive_execute(own.matrix.product.get(), own.stream.get(), arguments.size(), arguments.data()),
            "a matrix product failed");
        own.stream.wait();
    });
    return own.product;
}

void multiplyUnpacked(const MatrixView& a, const MatrixView& b, float alpha, Dim rows, Dim depth, Dim columns,
                      float* out) {
    const dnnl::status status = dnnl::sgemm(a.transposed ? 'T' : 'N', b.transposed ? 'T' : 'N', rows, columns, depth,
                                            alpha, a.data, a.stride, b.data, b.stride, 0, out, columns);
    if (status != dnnl::status::success) {
        fail(ErrorKind::Backend, "oneDNN: a matrix product failed with status ", static_cast<int>(status));
    }
}

} // namespace glyphscope::onednn
