# Each <name>_fuzz.c is a libFuzzer program. CTest gives it a short, seeded run as fuzz/<name>, starting from
# the files in seeds/<name> if there is such a folder. For a long run:
#   <name>_fuzz -max_len=65536 -max_total_time=600 CORPUS_FOLDER [seeds/<name>]

file(GLOB harnesses CONFIGURE_DEPENDS *_fuzz.c)
foreach(harness IN LISTS harnesses)
  get_filename_component(program ${harness} NAME_WE)
  string(REGEX REPLACE "_fuzz$" "" name ${program})
  add_executable(${program} ${harness})
  target_link_libraries(${program} PRIVATE test-support)
  target_link_options(${program} PRIVATE -fsanitize=fuzzer)

  file(GLOB seeds CONFIGURE_DEPENDS seeds/${name}/*)
  if(seeds)
    list(JOIN seeds "," seeds)
    set(seeds "-seed_inputs=${seeds}")
  endif()
  add_test(NAME fuzz/${name}
    COMMAND ${program} -seed=1 -runs=3000 -max_len=65536 -timeout=60 ${seeds})
endforeach()
