# For a target with no packages of its own: compiles the decoders of zstd and meshoptimizer into libgrouser, from
# their sources in the folder GROUSER_SOURCES.

file(GLOB zstd ${GROUSER_SOURCES}/*zstd*/lib)
file(GLOB meshoptimizer ${GROUSER_SOURCES}/meshoptimizer*/src)
if(NOT EXISTS "${zstd}/zstd.h" OR NOT EXISTS "${meshoptimizer}/meshoptimizer.h")
  message(FATAL_ERROR
    "${GROUSER_SOURCES} needs one copy each of the sources of zstd and meshoptimizer; see docs/engines.md")
endif()

enable_language(CXX)
file(GLOB zstd_sources ${zstd}/common/*.c ${zstd}/decompress/*.c)
add_library(grouser-decoders OBJECT ${zstd_sources} ${meshoptimizer}/indexcodec.cpp)
target_compile_definitions(grouser-decoders PRIVATE ZSTD_DISABLE_ASM)
target_compile_options(grouser-decoders PRIVATE -w "$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions;-fno-rtti>")

add_library(grouser-decoder-headers INTERFACE IMPORTED GLOBAL)
target_include_directories(grouser-decoder-headers INTERFACE ${zstd} ${meshoptimizer})
add_library(deps::zstd ALIAS grouser-decoder-headers)
add_library(deps::meshoptimizer ALIAS grouser-decoder-headers)
# zstd carries a copy of xxHash.
set(GROUSER_xxhash_INCLUDE_DIRS ${zstd}/common)
