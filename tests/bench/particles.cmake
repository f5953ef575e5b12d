add_executable(particles_bench bench/particles_bench.c)
target_link_libraries(particles_bench PRIVATE test-support)
