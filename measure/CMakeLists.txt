find_package(benchmark REQUIRED)
pkg_check_modules(HWLOC REQUIRED IMPORTED_TARGET hwloc)
elemtune_layer(measure PUBLIC elemtune_support PkgConfig::HWLOC PRIVATE benchmark::benchmark)
