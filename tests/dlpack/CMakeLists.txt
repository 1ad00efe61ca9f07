elemtune_c_test(tensors)
target_include_directories(test_tensors SYSTEM PRIVATE ${DLPACK_INCLUDE_DIR})
