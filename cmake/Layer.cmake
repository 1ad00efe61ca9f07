# The static library elemtune_NAME, of all sources in and under this folder. The other arguments are
# those of target_link_libraries.
function(elemtune_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cc)
  add_library(elemtune_${name} STATIC ${sources})
  target_link_libraries(elemtune_${name} ${ARGN})
endfunction()
