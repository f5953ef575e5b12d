# The generators of our own tanks and village, and the samples that they make.

grouser_sources(sources generator)
add_library(tank-generator STATIC ${sources})
target_include_directories(tank-generator PUBLIC generator)
target_link_libraries(tank-generator PUBLIC grouser)

add_library(sample-files STATIC files.c)
target_link_libraries(sample-files PUBLIC tank-generator deps::stb)

add_executable(make-tank make_tank.c)
grouser_sources(sources village_maker)
add_executable(make-village ${sources})
target_link_libraries(make-tank PRIVATE sample-files)
target_link_libraries(make-village PRIVATE sample-files)
set_target_properties(make-tank make-village PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

set(tank ${CMAKE_CURRENT_BINARY_DIR}/tank)
add_custom_command(OUTPUT ${tank}.obj ${tank}.mtl ${tank}-paint.png ${tank}-tread.png
  COMMAND make-tank ${tank}.obj DEPENDS make-tank VERBATIM)
set(models ${tank}.obj)
foreach(prop trailer trailer-wheel gate)
  set(stem ${tank}-${prop})
  add_custom_command(OUTPUT ${stem}.obj ${stem}.mtl ${stem}-paint.png ${stem}-tread.png
    COMMAND make-tank ${stem}.obj ${prop} DEPENDS make-tank VERBATIM)
  list(APPEND models ${stem}.obj)
endforeach()
set(village ${CMAKE_CURRENT_BINARY_DIR}/village)
add_custom_command(OUTPUT ${village}/streets.yaml COMMAND make-village ${village} DEPENDS make-village VERBATIM)
add_custom_target(sample-tank ALL DEPENDS ${models} ${village}/streets.yaml)

# The engine is a project of its own. Building it here too holds it to the same warnings.
add_executable(sample-engine engine/engine.c)
target_link_libraries(sample-engine PRIVATE grouser)

if(GROUSER_SCRIPT)
  add_executable(sample-network network/network.c)
  target_link_libraries(sample-network PRIVATE grouser-script)
endif()

# The scenes refer to the generated tank, so they are copied to lie beside it.
file(GLOB scene_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} level/* network/*.lua network/*.yaml
  village/* yard/*)
foreach(file IN LISTS scene_files)
  configure_file(${file} ${file} COPYONLY)
endforeach()
