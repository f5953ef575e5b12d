# What `cmake --install` and `cpack` deliver. The installed tree can be moved as a whole.

function(grouser_install_pkg_config library)
  get_target_property(about ${library} GROUSER_ABOUT)
  get_target_property(flags ${library} GROUSER_FLAGS)
  list(JOIN flags " " private_flags)
  set(public_flags -lm)
  if(NOT GROUSER_SHARED_LIBRARIES)
    set(public_flags "${private_flags} -lm")
    set(private_flags "")
  endif()
  set(requires "")
  if(NOT library STREQUAL "grouser")
    get_target_property(below ${library} GROUSER_ON)
    string(STRIP "${below} grouser = ${PROJECT_VERSION}" requires)
  endif()
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig"
    OUTPUT_VARIABLE to_prefix)
  cmake_path(APPEND libdir "\${prefix}" "${CMAKE_INSTALL_LIBDIR}")
  cmake_path(APPEND includedir "\${prefix}" "${CMAKE_INSTALL_INCLUDEDIR}")
  configure_file(cmake/grouser.pc.in ${library}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/${library}.pc" DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

# Everything that is installed, without the tests.
add_custom_target(grouser-installed)

foreach(library IN LISTS GROUSER_LIBRARIES)
  add_dependencies(grouser-installed ${library})
  install(TARGETS ${library} EXPORT grouser INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  if(GROUSER_SHARED_LIBRARIES)
    add_dependencies(grouser-installed ${library}-shared)
    install(TARGETS ${library}-shared EXPORT grouser INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  endif()
  grouser_install_pkg_config(${library})
endforeach()

foreach(part bake render script)
  if(NOT TARGET grouser-${part})
    list(APPEND absent_headers PATTERN ${part}.h EXCLUDE)
  endif()
endforeach()
install(DIRECTORY lib/include/grouser TYPE INCLUDE ${absent_headers})
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs/ TYPE DOC)
install(DIRECTORY samples/engine samples/bazel samples/blender DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples PATTERN bazel-* EXCLUDE)

install(FILES lib/render/shaders/track_link.glsl lib/render/shaders/plant_sway.glsl
  DESTINATION ${CMAKE_INSTALL_DATADIR}/grouser)

if(GROUSER_TOOLS)
  add_subdirectory(man)
  add_dependencies(grouser-installed grouser-program)
  install(TARGETS grouser-program EXPORT grouser)
  install(DIRECTORY schemas DESTINATION ${CMAKE_INSTALL_DATADIR}/grouser)
  install(FILES cli/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME grouser)
endif()

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/grouser)
write_basic_package_version_file(grouser-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT grouser NAMESPACE grouser:: FILE grouser-targets.cmake DESTINATION ${package_folder})
install(FILES cmake/grouser-config.cmake cmake/grouser-add-pack.cmake
  "${PROJECT_BINARY_DIR}/grouser-config-version.cmake" DESTINATION ${package_folder})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The grouser project" CACHE STRING "The maintainer that the .deb names")
  set(CPACK_PACKAGE_DESCRIPTION "Compiles models and YAML scenes into compact packs, rigs tracked vehicles,
and runs them in a small physics runtime that engines can link.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  # What a static link needs, and what is loaded only when a picture is drawn.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libzstd-dev, libmeshoptimizer-dev, libegl-mesa0, libegl1, libgl1-mesa-dri")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libqhull-dev, liblua5.4-dev, libepoxy-dev")
  include(CPack)
endif()
