# Each <folder>/<name>_test.c is a cmocka program and each <folder>/<name>_test.py a unittest module.
# CTest calls them <folder>/<name>.

grouser_find(cmocka cmocka)
# Debian's Python packages serve the system's interpreter, which need not be the first on the PATH.
find_program(GROUSER_PYTHON python3 HINTS /usr/bin REQUIRED)

grouser_sources(support_sources support)
add_library(test-support STATIC ${support_sources})
target_link_libraries(test-support PUBLIC grouser-commands $<TARGET_NAME_IF_EXISTS:tank-generator> deps::cmocka)
target_compile_definitions(test-support PUBLIC GROUSER_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  GROUSER_BUILD_DIR="${PROJECT_BINARY_DIR}")

file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.c */*_test.py)
if(NOT GROUSER_RENDER)
  list(FILTER tests EXCLUDE REGEX "^render/")
endif()
if(NOT GROUSER_SCRIPT)
  list(FILTER tests EXCLUDE REGEX "^script/")
endif()

foreach(file IN LISTS tests)
  string(REGEX REPLACE "_test\\.[a-z]+$" "" name ${file})
  if(file MATCHES "\\.c$")
    string(REPLACE "/" "_" program ${name}_test)
    add_executable(${program} ${file})
    target_link_libraries(${program} PRIVATE test-support)
    add_test(NAME ${name} COMMAND ${program})
  else()
    add_test(NAME ${name} COMMAND ${GROUSER_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  endif()
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1200 ENVIRONMENT
    "ALSOFT_DRIVERS=null;GROUSER_BUILD=${PROJECT_BINARY_DIR};GROUSER_SANITIZE=${GROUSER_SANITIZE};PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/support")
endforeach()

# For tests in Python.
add_executable(skin-points animation/skin_points.c)
target_link_libraries(skin-points PRIVATE test-support)

grouser_calls_assimp(model/second_opinion_test.c bench/import_bench.c bench/packs_bench.c)

# portability/same_bits compiles this in many ways. Building it here too holds it to the same warnings.
add_library(hash-pack OBJECT portability/hash_pack.c)
target_link_libraries(hash-pack PRIVATE grouser)

if(GROUSER_FUZZ)
  add_subdirectory(fuzz)
endif()

if(GROUSER_BENCHMARKS)
  file(GLOB benchmarks CONFIGURE_DEPENDS bench/*.cmake)
  foreach(benchmark IN LISTS benchmarks)
    include(${benchmark})
  endforeach()
endif()
