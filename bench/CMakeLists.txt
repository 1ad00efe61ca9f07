add_executable(runtime-costs costs/main.c costs/chains.c)
target_link_libraries(runtime-costs PRIVATE elemtune_cells elemtune_measure)

add_executable(replay-search search/replay.c search/recorded.c)
target_link_libraries(replay-search PRIVATE elemtune_tuner)

include(peers/CMakeLists.txt OPTIONAL)
