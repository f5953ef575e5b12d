add_executable(tanks_bench bench/tanks_bench.c)
target_link_libraries(tanks_bench PRIVATE test-support)
target_compile_definitions(tanks_bench PRIVATE GROUSER_SAMPLE_TANK="${PROJECT_BINARY_DIR}/samples/tank.obj")
add_dependencies(tanks_bench sample-tank)
