add_executable(queries_bench bench/queries_bench.c bench/queries_scenes.c)
target_link_libraries(queries_bench PRIVATE test-support)

find_library(GROUSER_EMBREE embree3)
if(GROUSER_EMBREE)
  target_sources(queries_bench PRIVATE bench/queries_embree.c)
  target_link_libraries(queries_bench PRIVATE ${GROUSER_EMBREE})
endif()

pkg_check_modules(QUERIES_BULLET QUIET IMPORTED_TARGET bullet)
if(QUERIES_BULLET_FOUND)
  enable_language(CXX)
  target_sources(queries_bench PRIVATE bench/queries_bullet.cpp)
  target_link_libraries(queries_bench PRIVATE PkgConfig::QUERIES_BULLET)
endif()

add_executable(exact_bench bench/exact_bench.c)
target_link_libraries(exact_bench PRIVATE test-support)
add_dependencies(exact_bench grouser-program make-tank)
