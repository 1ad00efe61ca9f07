// Benchmarks that are hard to drive from outside. Most report a time of their own, so that tests
// need no clock. In a copy named `head`, the variable FAULT says what goes wrong with which one.
#include <benchmark/benchmark.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <limits>
#include <string>
#include <thread>
#include <utility>
#include <vector>

extern "C" const char *awkward_part_path();

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns what is registered
namespace {

bool has_fault(const std::string &name, const char *kind) {
    const char *fault = std::getenv("FAULT");
    return fault && name + " " + kind == fault &&
           std::string("head") == program_invocation_short_name;
}

void hang_with_a_daemon() {
    if (fork() == 0)
        setsid();
    std::ofstream("hanging", std::ios::app) << getpid() << std::endl;
    for (;; usleep(1000))
        std::fprintf(stderr, "%9999s", "still here\n");
}

// The third process to come here is well into the timing.
bool is_late() {
    std::ofstream visits("visits", std::ios::app);
    static const bool late = (visits << '.' << std::flush).tellp() >= 3;
    return late;
}

// Stands for the pages of a file that happen to be slow. A copy has others.
bool is_unlucky(const char *path) {
    struct stat info {};
    return stat(path, &info) == 0 && info.st_mtime == 0;
}

bool finds_its_data() {
    const auto folder = std::filesystem::canonical("/proc/self/exe").parent_path();
    return std::filesystem::exists(folder / "beside") &&
           std::filesystem::exists(folder / "../share/above") &&
           std::filesystem::exists(program_invocation_name + std::string(".data"));
}

bool lists_a_plain_file() {
    const auto folder = std::filesystem::canonical("/proc/self/exe").parent_path();
    return !std::filesystem::is_symlink(folder / "beside");
}

// Each repetition counts its calls anew.
double cost_of_call(const std::string &name, size_t call) {
    if (has_fault(name, "has bursts"))
        return call % 200 ? 1 : 101;
    if (has_fault(name, "has no bursts"))
        return 1.1;
    if (name == "listing")
        return lists_a_plain_file() ? 10 : 1;
    if (name == "bursty")
        return call % 20 ? 1 : 11;
    const bool unlucky = is_unlucky("/proc/self/exe") || is_unlucky(awkward_part_path());
    return has_fault(name, "is slow") || unlucky ? 1.1 : 1;
}

void report_time(benchmark::State &state, const std::string &name, double seconds) {
    std::printf("{\"noise\": [\n");
    std::fprintf(stderr, "no newline");
    if (has_fault(name, "crashes") || (has_fault(name, "crashes late") && is_late()))
        std::raise(SIGTRAP);
    if (has_fault(name, "exits"))
        std::exit(0);
    if (has_fault(name, "hangs") || (has_fault(name, "hangs late") && is_late()))
        hang_with_a_daemon();
    if (has_fault(name, "fails") || (has_fault(name, "fails late") && is_late()))
        state.SkipWithError("no input");
    if (name == "needy" && !finds_its_data())
        state.SkipWithError("no data");
    if (name == "laborious")
        usleep(300000);
    static bool has_led = false;
    has_led |= name == "leader";
    if (name == "leader") // so that it is not timed, and never shares a process with its follower
        state.SkipWithError("it only prepares");
    if (name == "follower" && !has_led)
        state.SkipWithError("no leader");
    if (name == "finite" && state.max_iterations > 100)
        state.SkipWithError("out of input");
    if (name == "homesick" && !lists_a_plain_file())
        state.SkipWithError("not at home");
    for (size_t call = 1; state.KeepRunning(); call++)
        state.SetIterationTime(seconds * cost_of_call(name, call));
    state.SetLabel("\x1b[1m\"caf\xe9\"\\");
    state.counters["ratio"] = std::numeric_limits<double>::infinity();
}

auto *add(const std::string &name, double seconds = 1e-3) {
    return benchmark::RegisterBenchmark(name.c_str(), report_time, name, seconds)->UseManualTime();
}

// Tests open descriptor 9 for this, since a joint run may not make a file.
void tell(const std::string &word) { dprintf(9, "%s\n", word.c_str()); }

// The same, for a descriptor that nothing else writes to.
bool is_first_to_tell() { return lseek(8, 0, SEEK_END) == 0 && write(8, ".", 1) == 1; }

void do_more_than_compute(const std::string &habit) {
    if (habit == "discarding")
        std::ofstream("/dev/null") << '.';
    if (habit == "nesting" && mkdir("nest", 0700) == 0) { // which must not be left behind
        close(socket(AF_UNIX, SOCK_STREAM, 0));
        rmdir("nest");
    }
    if (habit == "writing")
        std::ofstream("written", std::ios::app) << '.';
    if (habit == "updating") // as it must to map a file
        close(open("written", O_RDWR | O_CREAT | O_CLOEXEC, 0600));
    if (habit == "permitting")
        chmod("written", 0600);
    if (habit == "connecting")
        close(socket(AF_UNIX, SOCK_STREAM, 0));
    if (habit == "sleeping")
        usleep(3000);
    if (habit == "threaded")
        std::thread([] { benchmark::DoNotOptimize(std::vector<char>(1 << 20, 1).data()); }).join();
    if (habit == "hungry")
        static const std::vector<char> hoard(size_t{270} << 20, 1);
}

// It goes by the real clocks, and tells if it meets another copy of itself.
void compute(benchmark::State &state, const std::string &habit) {
    do_more_than_compute(habit);
    std::puts("what it prints is no harm");
    static const int folder = open(".", O_RDONLY | O_CLOEXEC);
    const bool has_company = flock(folder, LOCK_EX | LOCK_NB) != 0;
    if (has_company && habit != "saving") {
        tell("met");
        if (habit == "fragile")
            std::abort();
        if (habit == "exclusive")
            state.SkipWithError("the port is taken");
    }
    const bool naps = has_fault(habit, "naps"), saves = habit == "saving";
    const bool crashes = has_fault(habit, "crashes"), fails = has_fault(habit, "fails");
    const bool falters = has_fault(habit, "crashes once");
    for (size_t call = 1; state.KeepRunning(); call++) {
        for (int i = 0; i < 10000; i++)
            benchmark::DoNotOptimize(i);
        if (naps && call % 1000 == 0)
            usleep(15000);
        if (saves && call == 2000) {
            std::ofstream saved("saved");
            if (has_company)
                tell("met");
        }
        if (call == 2000 && (crashes || (falters && is_first_to_tell())))
            std::abort();
        if (fails && call == 2000)
            state.SkipWithError("worn out");
    }
}

// HEAD spins until a deadline, which in company costs it only half of the CPU time.
void poll(benchmark::State &state) {
    const auto wait = std::chrono::milliseconds(has_fault("polling", "is slow") ? 40 : 0);
    while (state.KeepRunning()) {
        const auto until = std::chrono::steady_clock::now() + wait;
        for (const auto done = std::clock() + CLOCKS_PER_SEC / 200; std::clock() < done;)
            continue;
        while (std::chrono::steady_clock::now() < until)
            continue;
    }
}

// Each locks the byte of its letter, and tells if a later letter's is locked too.
void seek_neighbour(benchmark::State &state, char letter) {
    const int folder = open(".", O_RDONLY | O_CLOEXEC);
    struct flock own = {F_RDLCK, SEEK_SET, letter, 1, 0},
                 later = {F_WRLCK, SEEK_SET, letter + 1, 0, 0};
    fcntl(folder, F_SETLK, &own);
    while (state.KeepRunning())
        benchmark::ClobberMemory();
    if (fcntl(folder, F_GETLK, &later) == 0 && later.l_type != F_UNLCK)
        tell("neighbours");
    close(folder);
}

// Its original loses the CPU in the first call, so that Google Benchmark makes no second.
void stumble(benchmark::State &state) {
    static bool is_due = lists_a_plain_file();
    while (state.KeepRunning())
        if (std::exchange(is_due, false))
            usleep(5000);
}

class Fixture : public benchmark::Fixture {};

BENCHMARK_DEFINE_F(Fixture, method)(benchmark::State &state) { report_time(state, "method", 1e-3); }
BENCHMARK_REGISTER_F(Fixture, method)->UseManualTime();

} // namespace

int main(int argc, char **argv) {
    std::printf("Starting up... ");
    benchmark::Initialize(&argc, argv);
    for (int i = 1; i < argc; i++) {
        if (std::string(argv[i]) == "--load-slowly")
            usleep(20000);
        else if (std::string(argv[i]) == "polling")
            benchmark::RegisterBenchmark("polling", poll);
        else if (std::string(argv[i]) == "stumbling")
            benchmark::RegisterBenchmark("stumbling", stumble);
        else if (argv[i][0] == '@')
            benchmark::RegisterBenchmark(argv[i] + 1, seek_neighbour, argv[i][1]);
        else if (argv[i][0] == '+')
            benchmark::RegisterBenchmark(argv[i] + 1, compute, argv[i] + 1);
        else
            add(argv[i]);
    }
    if (has_fault("extra", "is added"))
        add("extra");
    add("plain");
    add("-f<a[2], (b|c)*>+{1}?^$.\\ for 2");
    add("caf\xe9");
    add("threads")->Threads(2);
    add("fixed")->Iterations(3)->Unit(benchmark::kMillisecond);
    add("summed")->Repetitions(3)->ReportAggregatesOnly();
    add("prepared")->Setup([](const benchmark::State &) {
        if (has_fault("prepared", "crashes in its set-up"))
            std::abort();
    });
    add("twin");
    add("twin", 5e-3);
    benchmark::RunSpecifiedBenchmarks();
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)
