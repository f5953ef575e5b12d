add_executable(rig_bench bench/rig_bench.c)
target_link_libraries(rig_bench PRIVATE test-support sample-files)
target_compile_definitions(rig_bench PRIVATE WORK_FOLDER="${CMAKE_CURRENT_BINARY_DIR}/rig_bench_files/")
