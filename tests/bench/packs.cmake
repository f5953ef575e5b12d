add_executable(packs_bench bench/packs_bench.c)
target_link_libraries(packs_bench PRIVATE test-support)

add_executable(hull_bench bench/hull_bench.c)
target_link_libraries(hull_bench PRIVATE test-support)
