# What find_package(grouser) reads. A component is one of the targets without its "grouser::".
include("${CMAKE_CURRENT_LIST_DIR}/grouser-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/grouser-add-pack.cmake")

foreach(grouser_component IN LISTS grouser_FIND_COMPONENTS)
  if(TARGET grouser::${grouser_component})
    set(grouser_${grouser_component}_FOUND TRUE)
  elseif(grouser_FIND_REQUIRED_${grouser_component})
    set(grouser_FOUND FALSE)
    set(grouser_NOT_FOUND_MESSAGE "this grouser was built without ${grouser_component}")
  endif()
endforeach()
