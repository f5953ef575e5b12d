add_executable(occlusion_bench bench/occlusion_bench.c)
target_link_libraries(occlusion_bench PRIVATE test-support)
add_dependencies(occlusion_bench grouser-program)

if(GROUSER_RENDER)
  add_executable(occlusion_pictures_bench bench/occlusion_pictures_bench.c)
  target_link_libraries(occlusion_pictures_bench PRIVATE test-support)
endif()
