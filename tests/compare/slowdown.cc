// Preloaded by tools/gate-rates, it slows one benchmark of any program that is named `head` and
// loads Google Benchmark as a shared library. The program must run with --v=2, which names them.
//
//     SLOWDOWN="PERCENT PERIOD NAME"
//
// The extra work is a spin before the timer stops, for each whole PERIOD of calls that the
// repetition made. So one that is shorter than the period shows nothing.
#include <benchmark/benchmark.h>
#include <dlfcn.h>

#include <cerrno>
#include <cstdlib>
#include <ctime>
#include <iostream>
#include <sstream>
#include <string>

namespace {

// Passes the log on, and watches it for the benchmark's name.
class Slowdown : public std::streambuf {
  public:
    Slowdown() {
        const char *wish = std::getenv("SLOWDOWN");
        std::istringstream words(wish ? wish : "");
        std::getline(words >> percent >> period >> std::ws, name);
        log = std::clog.rdbuf(this);
        if (std::string("head") != program_invocation_short_name)
            percent = 0;
    }
    ~Slowdown() override { std::clog.rdbuf(log); }

    double share_of(benchmark::IterationCount calls) const {
        const auto counted = static_cast<double>(calls - calls % period);
        return is_running ? percent / 100 * counted / static_cast<double>(calls) : 0;
    }

  private:
    int_type overflow(int_type c) override {
        line += traits_type::to_char_type(c);
        if (c == '\n') {
            is_running = line.find(": Running " + name + " for ") != std::string::npos;
            log->sputn(line.data(), static_cast<std::streamsize>(line.size()));
            line.clear();
        }
        return c;
    }

    double percent = 0;
    benchmark::IterationCount period = 1;
    std::string name, line;
    std::streambuf *log;
    bool is_running = false;
};

Slowdown slowdown;
thread_local double start;

double cpu_seconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

auto *original(const char *symbol) {
    return reinterpret_cast<void (*)(benchmark::State *)>(dlsym(RTLD_NEXT, symbol));
}

} // namespace

void benchmark::State::StartKeepRunning() {
    static auto *const begin = original("_ZN9benchmark5State16StartKeepRunningEv");
    begin(this);
    start = cpu_seconds();
}

void benchmark::State::FinishKeepRunning() {
    const double now = cpu_seconds();
    const double until = now + (now - start) * slowdown.share_of(max_iterations);
    while (cpu_seconds() < until)
        continue;
    static auto *const finish = original("_ZN9benchmark5State17FinishKeepRunningEv");
    finish(this);
}
