add_executable(animation_bench bench/animation_bench.c)
target_link_libraries(animation_bench PRIVATE test-support)
