elemtune_c_test(engine)
elemtune_c_test(machine)
# Google Benchmark reads such variables, and they must change nothing.
elemtune_c_test(timing ENVIRONMENT BENCHMARK_REPETITIONS=3 BENCHMARK_FILTER=none
                BENCHMARK_ENABLE_RANDOM_INTERLEAVING=true)
