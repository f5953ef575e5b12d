# Finds the libraries that the chosen parts need.

find_package(PkgConfig REQUIRED)

# Makes the target deps::<name> from a pkg-config module.
function(grouser_find name module)
  pkg_check_modules(GROUSER_${name} QUIET IMPORTED_TARGET GLOBAL ${module})
  if(NOT GROUSER_${name}_FOUND)
    message(FATAL_ERROR "grouser needs ${module}; ./bootstrap build installs or lists what is missing")
  endif()
  add_library(deps::${name} ALIAS PkgConfig::GROUSER_${name})
endfunction()

grouser_find(zstd libzstd)
grouser_find(xxhash libxxhash)

# meshoptimizer has no pkg-config file.
find_library(GROUSER_MESHOPTIMIZER meshoptimizer REQUIRED)
find_path(GROUSER_MESHOPTIMIZER_HEADERS meshoptimizer.h REQUIRED)
add_library(deps::meshoptimizer UNKNOWN IMPORTED GLOBAL)
set_target_properties(deps::meshoptimizer PROPERTIES
  IMPORTED_LOCATION ${GROUSER_MESHOPTIMIZER} INTERFACE_INCLUDE_DIRECTORIES ${GROUSER_MESHOPTIMIZER_HEADERS})
set(GROUSER_meshoptimizer_LDFLAGS -lmeshoptimizer)
cmake_path(GET GROUSER_MESHOPTIMIZER PARENT_PATH folder)
if(NOT folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
  list(PREPEND GROUSER_meshoptimizer_LDFLAGS -L${folder})
endif()

if(GROUSER_BAKE)
  grouser_find(qhull qhull_r)
endif()

if(GROUSER_SCRIPT)
  grouser_find(lua lua5.4)
endif()

if(GROUSER_RENDER)
  grouser_find(epoxy epoxy)
endif()

if(GROUSER_TOOLS)
  find_package(Threads REQUIRED)
  grouser_find(assimp assimp)
  grouser_find(jansson jansson)
  grouser_find(stb stb)
  grouser_find(yaml yaml-0.1)
  if(GROUSER_RENDER)
    grouser_find(sdl sdl2)
  endif()
endif()
