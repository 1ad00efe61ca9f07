add_executable(runtime-costs costs/main.c costs/chains.c)
target_link_libraries(runtime-costs PRIVATE elemtune_cells elemtune_measure)

include(peers/CMakeLists.txt OPTIONAL)
