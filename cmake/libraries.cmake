# The libraries, lowest first. Each takes every C file in its folders.

function(grouser_library name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "FOLDERS;LINKS")
  grouser_sources(sources ${ARG_FOLDERS})
  add_library(${name} STATIC ${sources} lib/base/common.h)
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C)
  target_include_directories(${name} PUBLIC lib/include lib .)
  target_link_libraries(${name} PUBLIC ${ARG_LINKS})
endfunction()

grouser_library(grouser
  FOLDERS lib/base lib/asset lib/collision lib/physics lib/vehicle lib/world lib/world/systems formats/pack
  LINKS deps::zstd ${GROUSER_MESHOPTIMIZER} m)

if(GROUSER_SCRIPT)
  grouser_library(grouser-script FOLDERS lib/script LINKS grouser deps::lua)
  target_compile_definitions(grouser-script PUBLIC GROUSER_SCRIPT)
  grouser_embed_all(grouser-script lib/script/*.lua)
endif()

if(GROUSER_RENDER)
  grouser_library(grouser-render FOLDERS lib/render LINKS grouser deps::epoxy)
  target_compile_definitions(grouser-render PUBLIC GROUSER_RENDER)
  grouser_embed_all(grouser-render lib/render/shaders/*)
endif()

if(GROUSER_TOOLS)
  grouser_library(grouser-bake FOLDERS lib/geometry lib/rig lib/rig/find lib/rig/cut LINKS grouser deps::qhull)
  grouser_library(grouser-check FOLDERS lib/check LINKS grouser-bake)
  grouser_library(grouser-formats
    FOLDERS formats formats/gltf formats/image formats/model formats/obj formats/pack/write formats/report
      formats/scene formats/yaml
    LINKS grouser-check deps::assimp deps::jansson deps::stb deps::xxhash deps::yaml)
  target_compile_definitions(grouser-formats PUBLIC _XOPEN_SOURCE=700)
  grouser_embed_all(grouser-formats formats/report/*.css formats/report/*.js formats/report/*.html)
endif()
