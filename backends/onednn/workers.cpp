#include "backends/onednn/workers.h"

#include <atomic>
#include <exception>

#include <omp.h>

namespace glyphscope::onednn {
namespace {

/// Below this, waking another thread costs more than it saves.
constexpr Dim kLeastSharedCost = 1 << 14;
/// Several chunks each, so that a worker whose core is busy elsewhere does not hold up the rest.
constexpr Dim kChunksPerWorker = 8;

} // namespace

Workers::Workers(int count) : count_(count > 0 ? count : omp_get_max_threads()) {}

void Workers::run(Dim tasks, Dim cost, const Body& body) const {
    const bool alone = count_ == 1 || tasks * cost < kLeastSharedCost || omp_in_parallel() != 0;
    runInChunks(tasks, std::min(tasks, alone ? 1 : count_ * kChunksPerWorker), body);
}

void Workers::runInChunks(Dim tasks, Dim chunks, const Body& body) const {
    if (chunks == 1) {
        const SingleThreaded alone;
        body(0, tasks, 0);
        return;
    }
    std::atomic<Dim> nextChunk = 0;
    std::exception_ptr failure; // An exception that left the parallel region would end the process.
#pragma omp parallel num_threads(count_) default(shared)
    {
        const SingleThreaded alone;
        try {
            for (Dim chunk = nextChunk++; chunk < chunks; chunk = nextChunk++) {
                body(tasks * chunk / chunks, tasks * (chunk + 1) / chunks, omp_get_thread_num());
            }
        } catch (...) {
            nextChunk = chunks;
#pragma omp critical
            failure = std::current_exception();
        }
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

SingleThreaded::SingleThreaded() : previous_(omp_get_max_threads()) {
    omp_set_num_threads(1);
}

SingleThreaded::~SingleThreaded() {
    omp_set_num_threads(previous_);
}

} // namespace glyphscope::onednn
