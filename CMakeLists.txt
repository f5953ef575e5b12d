cmake_minimum_required(VERSION 3.22)
project(grouser VERSION 0.2.0 LANGUAGES C
  DESCRIPTION "Asset pipeline, scene compiler and runtime for tracked vehicles")

include(CMakeDependentOption)
option(GROUSER_TOOLS "Build the compiler and the grouser program, not just the runtime" ${PROJECT_IS_TOP_LEVEL})
cmake_dependent_option(GROUSER_BAKE "Build the maker of hulls and mesh trees" OFF "NOT GROUSER_TOOLS" ON)
option(GROUSER_SCRIPT "Build Lua scripting" ${GROUSER_TOOLS})
option(GROUSER_RENDER "Build the renderer, and with it render, pick and play" ${GROUSER_TOOLS})
cmake_dependent_option(GROUSER_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL} GROUSER_TOOLS OFF)
cmake_dependent_option(GROUSER_BENCHMARKS "Build the benchmarks" OFF GROUSER_TESTS OFF)
cmake_dependent_option(GROUSER_SHARED_LIBRARIES "Build shared libraries beside the static ones"
  ${PROJECT_IS_TOP_LEVEL} "NOT APPLE" OFF)
option(GROUSER_INSTALL "Add rules to install and package" ${PROJECT_IS_TOP_LEVEL})
option(GROUSER_WERROR "Treat warnings as errors" OFF)
set(GROUSER_SOURCES "" CACHE PATH "A folder with the sources of zstd and meshoptimizer, to use in place of packages")
set(GROUSER_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release or RelWithDebInfo" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/flags.cmake)
include(cmake/dependencies.cmake)
include(cmake/libraries.cmake)
include(cmake/grouser-add-pack.cmake)

if(GROUSER_SOURCES)
  target_sources(grouser PRIVATE $<TARGET_OBJECTS:grouser-decoders>)
endif()

# The sample engine shows that a cross build runs.
if(CMAKE_CROSSCOMPILING AND PROJECT_IS_TOP_LEVEL)
  add_executable(engine samples/engine/engine.c)
  target_link_libraries(engine PRIVATE grouser)
endif()

if(GROUSER_TOOLS)
  add_subdirectory(cli)
endif()

if(GROUSER_TOOLS AND (PROJECT_IS_TOP_LEVEL OR GROUSER_TESTS))
  add_subdirectory(samples)
endif()

if(GROUSER_INSTALL)
  include(cmake/install.cmake)
endif()

if(GROUSER_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
