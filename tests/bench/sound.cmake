add_executable(sound_bench bench/sound_bench.c)
target_link_libraries(sound_bench PRIVATE test-support)
