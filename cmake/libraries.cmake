# The libraries, lowest first. Each takes every C file in its folders.

# The root and lib/ are for grouser's own code. A project that links a library sees only the public headers.
include_directories(lib .)

function(grouser_library name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "FOLDERS;LINKS")
  grouser_sources(sources ${ARG_FOLDERS})
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARG_LINKS})
endfunction()

# A library that engines link, as grouser::<AS> and grouser::<AS>-shared. NEEDS names its dependencies,
# and ON another of these that it stands on.
function(grouser_public_library name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "AS;ABOUT;ON" "FOLDERS;NEEDS")
  if(name STREQUAL "grouser")
    set(base "")
  else()
    set(base grouser)
  endif()
  grouser_library(${name} FOLDERS ${ARG_FOLDERS} LINKS ${ARG_ON} ${base})
  foreach(need IN LISTS ARG_NEEDS)
    target_link_libraries(${name} PUBLIC $<BUILD_INTERFACE:deps::${need}>)
    list(APPEND flags ${GROUSER_${need}_LDFLAGS})
  endforeach()
  target_link_libraries(${name} PUBLIC "$<INSTALL_INTERFACE:${flags}>" m)
  set_target_properties(${name} PROPERTIES EXPORT_NAME ${ARG_AS} GROUSER_ABOUT ${ARG_ABOUT} GROUSER_FLAGS "${flags}"
    GROUSER_ON "${ARG_ON}")
  set(targets ${name})

  if(GROUSER_SHARED_LIBRARIES)
    if(WIN32)
      # What a DLL exports is marked in its objects, and a program that linked those would export it too.
      add_library(${name}-shared SHARED $<TARGET_PROPERTY:${name},SOURCES>)
      target_compile_definitions(${name}-shared PRIVATE GR_BUILDING_DLL)
      target_include_directories(${name}-shared SYSTEM PRIVATE ${GROUSER_xxhash_INCLUDE_DIRS})
      # A helper from the archive may bring a function that is also imported.
      target_link_options(${name}-shared PRIVATE LINKER:--allow-multiple-definition)
    else()
      add_library(${name}-shared SHARED $<TARGET_OBJECTS:${name}>)
    endif()
    add_dependencies(${name}-shared ${name})
    set_target_properties(${name}-shared PROPERTIES OUTPUT_NAME ${name} EXPORT_NAME ${ARG_AS}-shared
      LINKER_LANGUAGE C VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
      INSTALL_RPATH $ORIGIN)
    # The helpers that a shared library hides come from its archive.
    foreach(below IN LISTS ARG_ON base)
      target_link_libraries(${name}-shared PUBLIC ${below}-shared)
    endforeach()
    target_link_libraries(${name}-shared PRIVATE ${ARG_ON} ${base})
    list(TRANSFORM ARG_NEEDS PREPEND deps::)
    target_link_libraries(${name}-shared PRIVATE ${ARG_NEEDS} PUBLIC m)
    target_link_options(${name}-shared PRIVATE LINKER:--exclude-libs,ALL LINKER:--gc-sections LINKER:--as-needed)
    if(NOT GROUSER_SANITIZE)
      target_link_options(${name}-shared PRIVATE LINKER:--no-undefined)
    endif()
    list(APPEND targets ${name}-shared)
  endif()

  foreach(target IN LISTS targets)
    get_target_property(alias ${target} EXPORT_NAME)
    add_library(grouser::${alias} ALIAS ${target})
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/lib/include>)
  endforeach()
  set(GROUSER_LIBRARIES ${GROUSER_LIBRARIES} ${name} PARENT_SCOPE)
endfunction()

grouser_public_library(grouser AS grouser ABOUT "Packs, collision, physics, tracked vehicles and scenes"
  FOLDERS lib/base lib/asset lib/collision/** lib/physics/** lib/vehicle/** lib/world/** formats/pack
  NEEDS zstd meshoptimizer)
target_include_directories(grouser SYSTEM PRIVATE ${GROUSER_xxhash_INCLUDE_DIRS})

# Every engine carries libgrouser, so a release build spends bytes only where they buy speed. Code that sets things up,
# or takes little of a step, is compiled for size. Nothing unwinds through it, but on Windows longjmp needs the tables.
file(GLOB set_up_code formats/pack/*.c)
list(FILTER set_up_code EXCLUDE REGEX "(_decode|record_reader)\\.c$")
list(APPEND set_up_code lib/asset/poses.c lib/asset/shape_mass.c lib/asset/shape_validate.c lib/asset/travel.c
  lib/physics/body_motion.c lib/physics/compounds.c lib/physics/save/whole.c lib/physics/waking.c
  lib/physics/constraints/joint_kind.c lib/physics/constraints/joint_measure.c lib/physics/constraints/joints.c
  lib/physics/constraints/joint_linkages.c lib/physics/continuous/stops.c lib/physics/physics.c
  lib/physics/constraints/support_leveling.c lib/physics/save/restore.c lib/physics/solver/bracing.c
  lib/vehicle/chain_layout.c lib/vehicle/drivetrain.c lib/vehicle/layout.c lib/vehicle/settings.c lib/vehicle/step.c
  lib/vehicle/vehicle.c
  lib/world/ball_hull.c lib/world/component.c lib/world/entity.c lib/world/form.c lib/world/hash.c lib/world/parts.c
  lib/world/schedule.c lib/world/shape_copy.c lib/world/spawn.c lib/world/store.c lib/world/world.c
  lib/world/systems/action.c lib/world/systems/blast.c lib/world/systems/constraint.c lib/world/systems/cue.c
  lib/world/systems/dirt.c lib/world/systems/exact.c lib/world/systems/pose.c)
# Vector arithmetic is smaller in place than GCC reckons, and smaller than the calls to it.
set(for_size -Os "$<$<C_COMPILER_ID:GNU>:-ftree-slp-vectorize;--param=max-inline-insns-size=6>")
set_source_files_properties(${set_up_code} PROPERTIES COMPILE_OPTIONS "$<$<CONFIG:Release>:${for_size}>")
# So is the solver for the few x86 processors that lack AVX2.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_source_files_properties(lib/physics/solver/kernel_128.c lib/physics/constraints/joint_kernel_128.c
    PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-Os>)
endif()
target_compile_options(grouser PRIVATE
  $<$<AND:$<CONFIG:Release>,$<PLATFORM_ID:Linux>>:-fno-asynchronous-unwind-tables>
  "$<$<AND:$<CONFIG:Release>,$<C_COMPILER_ID:GNU>>:-fno-align-functions;-fno-align-jumps>")
# The copies of code that GCC makes are a twelfth of its size. Only collision and decoding gain by some of them.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  target_compile_options(grouser PRIVATE $<$<CONFIG:Release>:--param=max-jump-thread-duplication-stmts=0>)
  set(no_copies -fno-align-loops -fno-inline-functions --param=max-loop-header-insns=0
    --param=max-grow-copy-bb-insns=0 --param=partial-inlining-entry-probability=0)
  get_target_property(plain_code grouser SOURCES)
  list(FILTER plain_code EXCLUDE REGEX "/lib/collision/|_decode\\.c$")
  set_property(SOURCE ${plain_code} APPEND PROPERTY COMPILE_OPTIONS "$<$<CONFIG:Release>:${no_copies}>")
endif()

grouser_public_library(grouser-effects AS effects
  ABOUT "Animation, particles, sound, wind, foliage and occlusion for grouser"
  FOLDERS lib/effects/** formats/pack/effects)

# The code that compiles models is in no small engine, and is quicker at -O3.
set(speed_over_size $<$<CONFIG:Release>:-O3>)

if(GROUSER_BAKE)
  grouser_public_library(grouser-bake AS bake ABOUT "Makes hulls and mesh trees for grouser"
    FOLDERS lib/geometry/** NEEDS qhull meshoptimizer)
  target_compile_options(grouser-bake PRIVATE ${speed_over_size})
endif()

if(GROUSER_SCRIPT)
  grouser_public_library(grouser-script AS script ABOUT "Lua scripts for grouser" FOLDERS lib/script/** NEEDS lua
    ON grouser-effects)
  target_compile_definitions(grouser-script PUBLIC GROUSER_SCRIPT)
  grouser_embed_all(grouser-script lib/script/*.lua)
endif()

if(GROUSER_RENDER)
  grouser_public_library(grouser-render AS render ABOUT "An OpenGL renderer for grouser"
    FOLDERS lib/render NEEDS epoxy ON grouser-effects)
  target_compile_definitions(grouser-render PUBLIC GROUSER_RENDER)
  grouser_embed_all(grouser-render lib/render/shaders/*)
endif()

if(GROUSER_TOOLS)
  grouser_library(grouser-check FOLDERS lib/check/** LINKS grouser-bake grouser-effects)
  grouser_library(grouser-compile FOLDERS lib/rig/** lib/compile/** lib/export LINKS grouser-check deps::stb deps::xxhash)
  target_sources(grouser-compile PRIVATE lib/compile/texture/astc.cpp)
  target_link_libraries(grouser-compile PRIVATE astcenc::astcenc)
  grouser_library(grouser-formats
    FOLDERS formats formats/audio formats/collada formats/fbx formats/gltf/** formats/image formats/import
      formats/model_file formats/obj formats/pack/write formats/report formats/scene_file formats/yaml
    LINKS grouser-compile deps::assimp deps::jansson deps::minizip deps::sndfile deps::webp deps::xml deps::yaml
      deps::zlib)
  grouser_calls_assimp(formats/gltf/read/draco.c formats/gltf/read/version1.c)
  target_compile_options(grouser-check PRIVATE ${speed_over_size})
  target_compile_options(grouser-compile PRIVATE ${speed_over_size})
  target_compile_options(grouser-formats PRIVATE ${speed_over_size})
  target_compile_definitions(grouser-formats PUBLIC _XOPEN_SOURCE=700)
  grouser_embed_all(grouser-formats formats/report/*.css formats/report/*.js formats/report/*.html)
endif()
