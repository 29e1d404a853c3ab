#include "backends/onednn/library.h"

#include "backends/onednn/workers.h"
#include "core/base/error.h"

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

bool hasInstructions(dnnl::cpu_isa wanted) {
    const auto bits = static_cast<unsigned>(wanted);
    return (static_cast<unsigned>(dnnl::get_effective_cpu_isa()) & bits) == bits;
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

Dim libraryPanelWidth(Dim columns) {
    return columns <= kWidestPanel ? columns : roundUp(ceilDiv(columns, ceilDiv(columns, kWidestPanel)), kWidestVector);
}

class LibraryMatrix final : public PackedMatrix {
public:
    LibraryMatrix(const Form& form, const ColumnSource& source)
        : PackedMatrix(form, libraryPanelWidth(form.columns)),
          description_(describeProduct(tileRows(), depth(), panelWidth())), product_(description_) {
        std::vector<float> weights(panelWidth() * depth());
        dnnl::memory plain(floats({panelWidth(), depth(), 1, 1}, Tag::oihw), engine(), weights.data());
        dnnl::stream stream(engine());
        for (Dim first = 0; first < columns(); first += panelWidth()) {
            std::ranges::fill(weights, 0.0F);
            for (Dim column = first; column < std::min(first + panelWidth(), columns()); ++column) {
                source(column, &weights[(column - first) * depth()]);
            }
            std::ranges::transform(weights, weights.begin(), flushSubnormal);
            dnnl::memory& packed = panels_.emplace_back(description_.weights_desc(), engine());
            dnnl::reorder(plain, packed).execute(stream, plain, packed);
            stream.wait();
        }
    }

    std::string kernelName() const override { return description_.impl_info_str(); }
    std::size_t bytes() const override { return panels_.size() * description_.weights_desc().get_size(); }
    std::size_t scratchBytes() const override {
        return tileBytes() + productBytes() + inCacheLines(description_.scratchpad_desc().get_size());
    }
    std::unique_ptr<Multiplier> multiplier(std::byte* scratch) const override {
        return guarded([&] { return std::make_unique<Use>(*this, scratch); });
    }

private:
    class Use final : public Multiplier {
    public:
        Use(const LibraryMatrix& matrix, std::byte* scratch)
            : matrix_(matrix), buffer_(reinterpret_cast<float*>(scratch)),
              sums_(reinterpret_cast<float*>(scratch + matrix.tileBytes())), stream_(engine()),
              tile_(matrix.description_.src_desc(), engine(), buffer_),
              result_(matrix.description_.dst_desc(), engine(), sums_),
              scratchpad_(matrix.description_.scratchpad_desc(), engine(),
                          scratch + matrix.tileBytes() + matrix.productBytes()) {}

        TileBuffer tileBuffer() const override { return {buffer_, matrix_.depth()}; }

        void load(ConstValues values, Dim rows) override {
            const auto* tile = values.as<float>(); // With such narrow vectors, no tensor is bf16.
            if (rows < matrix_.tileRows()) {       // The primitive always reads a whole tile.
                if (tile != buffer_) {
                    std::copy_n(tile, rows * matrix_.depth(), buffer_);
                }
                std::fill(buffer_ + rows * matrix_.depth(), buffer_ + matrix_.tileRows() * matrix_.depth(), 0.0F);
                tile = buffer_;
            }
            guarded([&] { tile_.set_data_handle(const_cast<float*>(tile)); });
        }

        float* multiply(Dim panel, Lookahead* /*later*/) override {
            guarded([&] {
                // The C call, since the C++ one builds a hash map every time.
                const std::array<dnnl_exec_arg_t, 4> arguments{{{DNNL_ARG_SRC, tile_.get()},
                                                                {DNNL_ARG_WEIGHTS, matrix_.panels_[panel].get()},
                                                                {DNNL_ARG_DST, result_.get()},
                                                                {DNNL_ARG_SCRATCHPAD, scratchpad_.get()}}};
                dnnl::error::wrap_c_api(
                    dnnl_primitive_execute(matrix_.product_.get(), stream_.get(), arguments.size(), arguments.data()),
                    "a matrix product failed");
                stream_.wait();
            });
            return sums_;
        }

    private:
        const LibraryMatrix& matrix_;
        float* buffer_;
        float* sums_;
        dnnl::stream stream_;
        dnnl::memory tile_;
        dnnl::memory result_;
        dnnl::memory scratchpad_;
    };

    std::size_t tileBytes() const { return inCacheLines(description_.src_desc().get_size()); }
    std::size_t productBytes() const { return inCacheLines(description_.dst_desc().get_size()); }

    Description description_;
    dnnl::convolution_forward product_;
    std::vector<dnnl::memory> panels_; ///< Sized by oneDNN: its blocked layouts are larger than their shapes.
};

} // namespace

VectorWidth vectorWidth() {
    if (hasInstructions(dnnl::cpu_isa::avx512_core)) {
        return VectorWidth::Avx512;
    }
    return hasInstructions(dnnl::cpu_isa::avx2) ? VectorWidth::Avx2 : VectorWidth::Narrow;
}

bool multipliesBytes() {
    return hasInstructions(vectorWidth() == VectorWidth::Avx512 ? dnnl::cpu_isa::avx512_core_vnni
                                                                : dnnl::cpu_isa::avx2_vnni);
}

bool hasTiles() {
    return hasInstructions(dnnl::cpu_isa::avx512_core_amx);
}

std::string libraryVersion() {
    const dnnl::version_t& version = *dnnl::version();
    return join("oneDNN ", version.major, '.', version.minor, '.', version.patch);
}

std::unique_ptr<PackedMatrix> packForLibrary(const PackedMatrix::Form& form, const PackedMatrix::ColumnSource& source) {
    const SingleThreaded alone;
    return guarded([&] { return std::make_unique<LibraryMatrix>(form, source); });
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
