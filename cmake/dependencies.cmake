# Finds the libraries that the chosen parts need.

find_package(PkgConfig REQUIRED)

function(grouser_require_version library found oldest)
  if(found VERSION_LESS oldest)
    message(FATAL_ERROR "grouser needs ${library} ${oldest} or later, and found ${found}; upgrade it")
  endif()
endfunction()

# Makes the target deps::<name> from a pkg-config module. A third argument is the oldest version that will do.
function(grouser_find name module)
  pkg_check_modules(GROUSER_${name} QUIET IMPORTED_TARGET GLOBAL ${module})
  if(NOT GROUSER_${name}_FOUND)
    message(FATAL_ERROR "grouser needs ${module}; ./bootstrap build installs or lists what is missing")
  endif()
  if(GROUSER_${name}_VERSION VERSION_LESS "${ARGN}")
    # So that it is looked for again once it has been upgraded.
    unset(GROUSER_${name}_FOUND CACHE)
  endif()
  grouser_require_version(${module} "${GROUSER_${name}_VERSION}" "${ARGN}")
  add_library(deps::${name} ALIAS PkgConfig::GROUSER_${name})
endfunction()

grouser_find(zstd libzstd 1.4)
grouser_find(xxhash libxxhash 0.8)

# meshoptimizer has no pkg-config file.
find_library(GROUSER_MESHOPTIMIZER meshoptimizer REQUIRED)
find_path(GROUSER_MESHOPTIMIZER_HEADERS meshoptimizer.h REQUIRED)
file(STRINGS ${GROUSER_MESHOPTIMIZER_HEADERS}/meshoptimizer.h version REGEX "define MESHOPTIMIZER_VERSION")
string(REGEX MATCH "[0-9]+" version "${version}")
math(EXPR major "${version} / 1000")
math(EXPR minor "${version} % 1000 / 10")
grouser_require_version(meshoptimizer ${major}.${minor} 0.18)
add_library(deps::meshoptimizer UNKNOWN IMPORTED GLOBAL)
set_target_properties(deps::meshoptimizer PROPERTIES
  IMPORTED_LOCATION ${GROUSER_MESHOPTIMIZER} INTERFACE_INCLUDE_DIRECTORIES ${GROUSER_MESHOPTIMIZER_HEADERS})
set(GROUSER_meshoptimizer_LDFLAGS -lmeshoptimizer)
cmake_path(GET GROUSER_MESHOPTIMIZER PARENT_PATH folder)
if(NOT folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
  list(PREPEND GROUSER_meshoptimizer_LDFLAGS -L${folder})
endif()

if(GROUSER_BAKE)
  grouser_find(qhull qhull_r 8.0)
endif()

if(GROUSER_SCRIPT)
  grouser_find(lua lua5.4 5.4)
endif()

if(GROUSER_RENDER)
  grouser_find(epoxy epoxy 1.5)
endif()

if(GROUSER_TOOLS)
  find_package(Threads REQUIRED)
  # astcenc has no pkg-config file, and its header is C++.
  enable_language(CXX)
  find_package(astcenc QUIET)
  if(NOT astcenc_FOUND)
    message(FATAL_ERROR "grouser needs astcenc; ./bootstrap build installs or lists what is missing")
  endif()
  grouser_require_version(astcenc ${astcenc_VERSION} 4.0)
  grouser_find(assimp assimp 5.2)
  grouser_find(jansson jansson 2.13)
  grouser_find(minizip minizip 1.1)
  grouser_find(stb stb)
  grouser_find(xml libxml-2.0 2.9.10)
  grouser_find(zlib zlib 1.2)
  grouser_find(yaml yaml-0.1 0.2)
  if(GROUSER_RENDER)
    grouser_find(sdl sdl2 2.0.10)
  endif()
endif()
