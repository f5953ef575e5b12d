# Everything but main() is a library, so that tests can reach it.
grouser_sources(sources . build commands os)
if(GROUSER_RENDER)
  grouser_sources(window_sources window)
else()
  list(FILTER sources EXCLUDE REGEX "/(render|pick|play)\\.c$")
endif()
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(grouser-commands STATIC ${sources} ${window_sources})
target_link_libraries(grouser-commands PUBLIC grouser-formats deps::openal Threads::Threads
  $<TARGET_NAME_IF_EXISTS:grouser-script>
  "$<$<BOOL:${GROUSER_RENDER}>:grouser-render;deps::sdl>")

add_executable(grouser-program main.c)
target_link_libraries(grouser-program PRIVATE grouser-commands)
set_target_properties(grouser-program PROPERTIES OUTPUT_NAME grouser EXPORT_NAME program
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_executable(grouser::program ALIAS grouser-program)
