find_package(benchmark REQUIRED)
pkg_check_modules(HWLOC REQUIRED IMPORTED_TARGET hwloc>=2.4) # for the kinds of CPU
elemtune_layer(measure PUBLIC elemtune_support PkgConfig::HWLOC PRIVATE benchmark::benchmark)
