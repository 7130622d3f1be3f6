#include "harness/system/stopwatch.h"

#include "harness/system/clock.h"

#include <benchmark/benchmark.h>
#include <dirent.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <string>
#include <vector>

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): ClearRegisteredBenchmarks frees what it takes for a leak
namespace {

// How long this process's threads have been ready to run while their processors ran something else.
double read_delay() {
    double total = 0;
    DIR *threads = opendir("/proc/self/task");
    for (const dirent *entry = nullptr; threads != nullptr && (entry = readdir(threads)) != nullptr;) {
        const std::string path = std::string("/proc/self/task/") + entry->d_name + "/schedstat";
        FILE *file = entry->d_name[0] != '.' ? fopen(path.c_str(), "re") : nullptr;
        double delay = 0;
        if (file != nullptr) {
            total += fscanf(file, "%*s %lf", &delay) == 1 ? delay : 0;
            fclose(file);
        }
    }
    if (threads != nullptr) {
        closedir(threads);
    }
    return total;
}

double read_page_faults() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_minflt + usage.ru_majflt);
}

class Clocks : public benchmark::BenchmarkReporter {
  public:
    explicit Clocks(const Work &work) {
        // The harness fixes the iterations and runs one repetition, because it schedules the rounds itself.
        benchmark::RegisterBenchmark("round", [&](benchmark::State &state) { loop(work, state); })
            ->UseRealTime()
            ->MeasureProcessCPUTime()
            ->Repetitions(1)
            ->Iterations(static_cast<benchmark::IterationCount>(work.iterations));
        benchmark::RunSpecifiedBenchmarks(this, "round");
        benchmark::ClearRegisteredBenchmarks();
    }

    bool ReportContext(const Context & /*context*/) override {
        return true;
    }

    void ReportRuns(const std::vector<Run> &runs) override {
        wall = runs.front().real_accumulated_time * 1e9;
        cpu = runs.front().cpu_accumulated_time * 1e9;
    }

    double wall = NAN, cpu = NAN, own_cpu = 0, delay = 0, stops = 1, faults = 0;
    bool slept = false;

  private:
    void pause(const Work &work, benchmark::State &state) {
        state.PauseTiming();
        own_cpu += clock_thread_nanoseconds();
        faults += read_page_faults();
        work.between(work.user);
        faults -= read_page_faults();
        stops++;
        own_cpu -= clock_thread_nanoseconds();
        state.ResumeTiming();
    }

    void loop(const Work &work, benchmark::State &state) {
        delay = -read_delay();
        const long sleeps = clock_thread_sleeps();
        faults = -read_page_faults();
        own_cpu = -clock_thread_nanoseconds();
        bool first = true;
        for ([[maybe_unused]] auto iteration : state) {
            do {
                if (!first && work.between != nullptr) {
                    pause(work, state);
                }
                first = false;
                work.body(work.user);
            } while (work.unfinished != nullptr && *work.unfinished);
        }
        own_cpu += clock_thread_nanoseconds();
        faults += read_page_faults();
        slept = clock_thread_sleeps() != sleeps;
        delay += read_delay();
    }
};

Elapsed measure_stop() {
    const Work nothing = {[](void *) {}, [](void *) {}, nullptr, 16, 1, nullptr, nullptr};
    Elapsed least = {INFINITY, INFINITY, INFINITY, 0, 0};
    for (int attempt = 0; attempt < 5; attempt++) {
        const Clocks clocks(nothing);
        least = {std::min(least.charged, clocks.own_cpu / clocks.stops),
                 std::min(least.wall, clocks.wall / clocks.stops), std::min(least.cpu, clocks.cpu / clocks.stops), 0,
                 0};
    }
    return least;
}

} // namespace

// Threads that never wait are charged their processor time. Otherwise it is the wall time less what the threads lost
// to other programs. Threads can lose the same moment twice, so the processor time is a floor for that.
Elapsed stopwatch_read(const Work *work) {
    static const Elapsed stop = measure_stop();
    const Clocks clocks(*work);
    const double wall = std::max(clocks.wall - clocks.stops * stop.wall, 1.0);
    const double cpu = std::max(clocks.cpu - clocks.stops * stop.cpu, 1.0);
    double charged = cpu / work->cores;
    bool waited = clocks.slept;
    if (work->shared != nullptr) {
        charged = std::max(work->shared->busy_ns / work->cores - clocks.stops * stop.cpu, 1.0);
        waited = work->shared->slept;
    } else if (work->cores > 1) {
        charged = std::max(charged, clocks.own_cpu - clocks.stops * stop.charged);
        waited = true;
    }
    charged = waited ? std::max(charged, wall - clocks.delay) : charged;
    const auto iterations = static_cast<double>(work->iterations);
    return {std::min(charged, wall) / iterations, wall / iterations, cpu / iterations, clocks.faults / iterations, 0};
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)
