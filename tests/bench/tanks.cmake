add_executable(tanks_bench bench/tanks_bench.c)
target_link_libraries(tanks_bench PRIVATE test-support)

add_executable(driving_bench bench/driving_bench.c)
target_link_libraries(driving_bench PRIVATE test-support)
