#include "harness/system/stopwatch.h"

#include <benchmark/benchmark.h>

#include <cmath>
#include <vector>

namespace {

class TimeKeeper : public benchmark::BenchmarkReporter {
  public:
    bool ReportContext(const Context & /*context*/) override {
        return true;
    }

    void ReportRuns(const std::vector<Run> &runs) override {
        nanoseconds = runs.front().GetAdjustedRealTime();
    }

    double nanoseconds = NAN;
};

} // namespace

double stopwatch_time(void (*body)(void *user), void (*between)(void *user), void *user, uint64_t iterations) {
    const auto loop = [=](benchmark::State &state) {
        bool first = true;
        for ([[maybe_unused]] auto iteration : state) {
            if (!first && between != nullptr) {
                state.PauseTiming();
                between(user);
                state.ResumeTiming();
            }
            first = false;
            body(user);
        }
    };
    // The default clock is the calling thread's CPU time, which misses what OpenMP threads do. The harness fixes the
    // iterations and runs one repetition, because it schedules the rounds of several variants itself.
    benchmark::RegisterBenchmark("round", loop) // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks): cleared below
        ->UseRealTime()
        ->MeasureProcessCPUTime()
        ->Unit(benchmark::kNanosecond)
        ->Repetitions(1)
        ->Iterations(static_cast<benchmark::IterationCount>(iterations));
    TimeKeeper keeper;
    benchmark::RunSpecifiedBenchmarks(&keeper, "round");
    benchmark::ClearRegisteredBenchmarks();
    return keeper.nanoseconds;
}
