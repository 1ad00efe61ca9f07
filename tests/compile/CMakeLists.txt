elemtune_c_test(built_code)
