if(GROUSER_SCRIPT)
  add_executable(world_bench bench/world_bench.c)
  target_link_libraries(world_bench PRIVATE test-support)
endif()
