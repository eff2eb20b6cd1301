find_program(PYTHON python3 REQUIRED)

foreach(name framing parser session run)
  add_executable(fuzz-${name} ${name}.c harness.c)
  target_link_libraries(fuzz-${name} PRIVATE server)
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  add_test(NAME fuzz/${name} COMMAND ${PYTHON} -B -m fuzz.run ${name} $<TARGET_FILE:fuzz-${name}>
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests)
endforeach()
