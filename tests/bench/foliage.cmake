add_executable(foliage_bench bench/foliage_bench.c)
target_link_libraries(foliage_bench PRIVATE test-support)
