# The native side of bench/peers/run. It links no peer: those are opened at run time.
add_library(elemtune_peers MODULE ${CMAKE_CURRENT_LIST_DIR}/harness.c)
target_link_libraries(elemtune_peers PRIVATE elemtune_measure m)
add_dependencies(elemtune_peers elemtune elemtune_loops elemtune_mvec)
