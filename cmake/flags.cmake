# The compiler's settings for all of grouser's own code.

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(
  -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wdouble-promotion -Wformat=2 -Wvla -Wundef -Wcast-qual
  -Wno-format-nonliteral -Wno-overlength-strings
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
  "$<$<BOOL:${GROUSER_WERROR}>:-Werror>"
  # A fused multiply-add rounds differently, and results must be the same bits on every machine.
  -ffp-contract=off
  # Lets a square root be one instruction.
  -fno-math-errno
  "$<$<NOT:$<BOOL:${EMSCRIPTEN}>>:-fno-semantic-interposition>"
  -ffunction-sections -fdata-sections)

# -O3 makes the runtime a quarter larger and no faster.
string(REPLACE "-O3" "-O2" CMAKE_C_FLAGS_RELEASE "${CMAKE_C_FLAGS_RELEASE}")

if(GROUSER_SANITIZE)
  add_compile_options(-fsanitize=${GROUSER_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -UNDEBUG)
  add_link_options(-fsanitize=${GROUSER_SANITIZE})
endif()

# libFuzzer comes with Clang, and steers by the coverage that this records.
if(GROUSER_SANITIZE MATCHES "address" AND CMAKE_C_COMPILER_ID MATCHES "Clang")
  set(GROUSER_FUZZ ON)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# Lists the C files in some folders; FOLDER/** takes its subfolders too. A file named for an x86
# instruction set is compiled for it, and its caller checks the processor first.
function(grouser_sources result)
  set(sources "")
  foreach(folder IN LISTS ARGN)
    if(folder MATCHES "^(.*)/\\*\\*$")
      file(GLOB_RECURSE found CONFIGURE_DEPENDS ${CMAKE_MATCH_1}/*.c)
    else()
      file(GLOB found CONFIGURE_DEPENDS ${folder}/*.c)
    endif()
    list(APPEND sources ${found})
  endforeach()
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    foreach(source IN LISTS sources)
      if(source MATCHES "_avx2\\.c$")
        set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS -mavx2)
      elseif(source MATCHES "_avx512\\.c$")
        set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS -mavx512f)
      endif()
    endforeach()
  endif()
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# Compiles a file into a target as `const char <symbol>[]`, with a NUL at its end.
function(grouser_embed target symbol file)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded/${symbol}.c)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake)
  add_custom_command(OUTPUT ${output} DEPENDS ${file} ${script} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DINPUT=${file} -DOUTPUT=${output} -DSYMBOL=${symbol} -P ${script})
  target_sources(${target} PRIVATE ${output})
endfunction()

# Embeds each file that matches a pattern as gr_<name>_<extension>.
function(grouser_embed_all target)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  foreach(file IN LISTS files)
    get_filename_component(name ${file} NAME)
    string(MAKE_C_IDENTIFIER gr_${name} symbol)
    grouser_embed(${target} ${symbol} ${file})
  endforeach()
endfunction()
