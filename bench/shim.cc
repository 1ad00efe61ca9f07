#include "bench/shim.h"

#include <benchmark/benchmark.h>

#include <chrono>
#include <string>
#include <vector>

namespace {

// BENCHMARK_* variables apply silently, and could reorder, repeat or drop samples. Flags override
// them, and a version of the library that lacks a flag passes over it.
bool override_environment() {
    // Static, as the library keeps argv[0].
    static std::vector<std::string> flags = {"elemtune",
                                             "--benchmark_color=false",
                                             "--benchmark_display_aggregates_only=false",
                                             "--benchmark_dry_run=false",
                                             "--benchmark_enable_random_interleaving=false",
                                             "--benchmark_format=console",
                                             "--benchmark_list_tests=false",
                                             "--benchmark_min_warmup_time=0",
                                             "--benchmark_out=",
                                             "--benchmark_out_format=json",
                                             "--benchmark_perf_counters=",
                                             "--benchmark_repetitions=1",
                                             "--benchmark_report_aggregates_only=false",
                                             "--benchmark_time_unit=ns",
                                             "--v=0"};
    std::vector<char *> argv;
    argv.reserve(flags.size());
    for (std::string &flag : flags)
        argv.push_back(flag.data());
    int argc = static_cast<int>(argv.size());
    benchmark::Initialize(&argc, argv.data());
    return true;
}

class Collector : public benchmark::BenchmarkReporter {
  public:
    Collector(double *ns, size_t count) : ns_(ns), wanted_(count) {}

    bool ReportContext(const Context &) override { return true; }

    void ReportRuns(const std::vector<Run> &runs) override {
        for (const Run &run : runs) {
            if (seen_ < wanted_)
                ns_[seen_] = run.real_accumulated_time * 1e9 / static_cast<double>(run.iterations);
            seen_++;
        }
    }

    bool complete() const { return seen_ == wanted_; }

  private:
    double *ns_;
    size_t wanted_, seen_ = 0;
};

void take_sample(benchmark::State &state, const shim_job *job) {
    if (job->prepare)
        job->prepare(job->state);
    while (state.KeepRunningBatch(state.max_iterations)) {
        if (job->run_timed)
            state.SetIterationTime(job->run_timed(job->state, job->iterations) * 1e-9);
        else
            job->run(job->state, job->iterations);
    }
}

void register_sample(const shim_job *job) {
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library's registry owns it
    auto *sample = benchmark::RegisterBenchmark("sample", take_sample, job);
    sample->Iterations(static_cast<benchmark::IterationCount>(job->iterations));
    if (job->run_timed)
        sample->UseManualTime();
}

} // namespace

bool shim_run(const shim_job *jobs, const size_t *order, size_t count, double *ns) {
    [[maybe_unused]] static const bool ready = override_environment();
    if (count == 0)
        return true;
    for (size_t i = 0; i < count; i++)
        register_sample(&jobs[order[i]]);
    Collector collector(ns, count);
    benchmark::RunSpecifiedBenchmarks(&collector, ".*"); // "." is quadratic in the count
    benchmark::ClearRegisteredBenchmarks();
    return collector.complete();
}

double shim_now(void) {
    const auto now = std::chrono::steady_clock::now().time_since_epoch();
    return std::chrono::duration<double, std::nano>(now).count();
}
