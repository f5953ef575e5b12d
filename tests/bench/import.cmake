add_executable(import_bench bench/import_bench.c)
target_link_libraries(import_bench PRIVATE deps::assimp m)
target_compile_definitions(import_bench PRIVATE _DEFAULT_SOURCE GROUSER_PROGRAM="${PROJECT_BINARY_DIR}/grouser")
