foreach(name knob_spaces knob_constraints knob_strategy)
  elemtune_c_test(${name})
endforeach()
elemtune_test(replay_search COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/replay.sh
              $<TARGET_FILE:replay-search>)
