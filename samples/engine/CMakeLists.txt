# A project of its own: copy this folder to start from it.
cmake_minimum_required(VERSION 3.22)
project(engine C)

set(GROUSER_URL "" CACHE STRING "A git URL to build grouser's runtime from, in place of an installed one")
set(GROUSER_TAG main CACHE STRING "The tag or commit to take from there")
if(GROUSER_URL)
  include(FetchContent)
  FetchContent_Declare(grouser GIT_REPOSITORY "${GROUSER_URL}" GIT_TAG ${GROUSER_TAG})
  FetchContent_MakeAvailable(grouser)
else()
  find_package(grouser 0.1 REQUIRED)
endif()

add_executable(engine engine.c)
target_link_libraries(engine PRIVATE grouser::grouser)

grouser_add_pack(level INPUT level.yaml OUTPUT level.gpack)
