add_executable(rig_bench bench/rig_bench.c)
target_link_libraries(rig_bench PRIVATE test-support)
