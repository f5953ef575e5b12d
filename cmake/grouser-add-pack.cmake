# grouser_add_pack(<target> INPUT <model or scene> OUTPUT <pack> [OPTIONS <option>...] [DEPENDS <file or target>...])
#
# Adds a target, built by default, that compiles a pack and compiles it again when any file that went into it
# changes. INPUT is relative to the current source folder and OUTPUT to the current binary folder. OPTIONS go to
# `grouser build`, and DEPENDS names inputs that the build itself makes.
#
# The program is GROUSER_PROGRAM if that is set, else this package's own, else the one on the PATH.

# A function keeps the policies that it was defined under, and those decide how a depfile's paths are read.
cmake_policy(PUSH)
cmake_policy(VERSION 3.22)

function(grouser_add_pack target)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "INPUT;OUTPUT" "OPTIONS;DEPENDS")
  if(NOT DEFINED ARG_INPUT OR NOT ARG_OUTPUT MATCHES "\\.gpack$" OR DEFINED ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "grouser_add_pack(${target}) takes one INPUT, and an OUTPUT that ends with .gpack")
  endif()
  if(NOT GROUSER_PROGRAM AND TARGET grouser::program AND NOT CMAKE_CROSSCOMPILING)
    set(GROUSER_PROGRAM grouser::program)
  else()
    find_program(GROUSER_PROGRAM grouser REQUIRED)
  endif()
  cmake_path(ABSOLUTE_PATH ARG_INPUT BASE_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" OUTPUT_VARIABLE input)
  cmake_path(ABSOLUTE_PATH ARG_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" OUTPUT_VARIABLE output)
  set(depfile "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.gpack.d")
  add_custom_command(OUTPUT "${output}"
    COMMAND "${GROUSER_PROGRAM}" build "${input}" -o "${output}" --depfile "${depfile}" --quiet ${ARG_OPTIONS}
    DEPENDS "${input}" "${GROUSER_PROGRAM}" ${ARG_DEPENDS}
    DEPFILE "${depfile}"
    COMMENT "Building pack ${ARG_OUTPUT}"
    VERBATIM)
  add_custom_target(${target} ALL DEPENDS "${output}")
endfunction()

cmake_policy(POP)
