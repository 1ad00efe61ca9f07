#include "measure/shim.h"

#include <benchmark/benchmark.h>
#include <sys/resource.h>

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

// One run of a job.
struct Sample {
    const shim_job *job;
    bool use_cpu_time;
};

class Collector : public benchmark::BenchmarkReporter {
  public:
    Collector(const std::vector<Sample> &samples, double *ns) : samples_(samples), ns_(ns) {}

    bool ReportContext(const Context &) override { return true; }

    void ReportRuns(const std::vector<Run> &runs) override {
        for (const Run &run : runs) {
            if (seen_ < samples_.size()) {
                const double seconds = samples_[seen_].use_cpu_time ? run.cpu_accumulated_time
                                                                    : run.real_accumulated_time;
                ns_[seen_] = seconds * 1e9 / static_cast<double>(run.iterations);
            }
            seen_++;
        }
    }

    bool complete() const { return seen_ == samples_.size(); }

  private:
    const std::vector<Sample> &samples_;
    double *ns_;
    size_t seen_ = 0;
};

rusage usage_so_far(const shim_job *job) {
    rusage usage{};
    if (job->one_thread)
        getrusage(RUSAGE_THREAD, &usage);
    return usage;
}

void take_sample(benchmark::State &state, Sample *sample) {
    const shim_job *job = sample->job;
    if (job->prepare)
        job->prepare(job->state);
    const rusage before = usage_so_far(job);
    while (state.KeepRunningBatch(state.max_iterations)) {
        if (job->run_timed)
            state.SetIterationTime(job->run_timed(job->state, job->iterations) * 1e-9);
        else
            job->run(job->state, job->iterations);
    }
    // Work that waits of its own accord is charged for that.
    const rusage after = usage_so_far(job);
    sample->use_cpu_time = after.ru_nivcsw > before.ru_nivcsw && after.ru_nvcsw == before.ru_nvcsw;
}

void register_sample(Sample *sample) {
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library's registry owns it
    auto *entry = benchmark::RegisterBenchmark("sample", take_sample, sample);
    entry->Iterations(static_cast<benchmark::IterationCount>(sample->job->iterations));
    if (sample->job->run_timed)
        entry->UseManualTime();
}

} // namespace

bool shim_run(const shim_job *jobs, const size_t *order, size_t count, double *ns) {
    [[maybe_unused]] static const bool ready = override_environment();
    if (count == 0)
        return true;
    std::vector<Sample> samples(count);
    for (size_t i = 0; i < count; i++) {
        samples[i].job = &jobs[order[i]];
        register_sample(&samples[i]);
    }
    Collector collector(samples, ns);
    benchmark::RunSpecifiedBenchmarks(&collector, ".*"); // "." is quadratic in the count
    benchmark::ClearRegisteredBenchmarks();
    return collector.complete();
}

double shim_now(void) {
    const auto now = std::chrono::steady_clock::now().time_since_epoch();
    return std::chrono::duration<double, std::nano>(now).count();
}
