# How a test is run, and what it is told. `tested_program` names the program.
find_program(PYTHON python3 REQUIRED)

# The reference tools must be of the release that is built in, so their folder comes first.
find_program(SPIRV_AS spirv-as)
set(test_environment
    SPIRV_ANALYZER=set:${tested_program}
    SPIRV_ANALYZER_BUILD=set:${PROJECT_BINARY_DIR}
    SPIRV_ANALYZER_SYSROOT=set:${SPIRV_ANALYZER_SYSROOT}
    PYTHONPATH=set:${PROJECT_SOURCE_DIR}/tests
    PYTHONDONTWRITEBYTECODE=set:1)
if(SPIRV_AS)
  get_filename_component(tools_folder ${SPIRV_AS} DIRECTORY)
  list(APPEND test_environment PATH=path_list_prepend:${tools_folder})
endif()
if(CMAKE_C_FLAGS MATCHES "-fsanitize=")
  list(APPEND test_environment SPIRV_ANALYZER_SANITIZED=set:1
       ASAN_OPTIONS=string_prepend:exitcode=99:
       UBSAN_OPTIONS=string_prepend:exitcode=99:print_stacktrace=1:)
endif()

# A test that cannot run prints "skipped 'REASON'", as unittest does, and may exit with 77.
function(add_project_test name)
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT_MODIFICATION "${test_environment}"
                                          SKIP_RETURN_CODE 77)
endfunction()
