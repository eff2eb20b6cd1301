# Tests of the cross-built program, under Wine.
if(NOT CMAKE_CROSSCOMPILING)
  return()
endif()
add_executable(relay relay.c)
set(tested_program ${CMAKE_CURRENT_BINARY_DIR}/spirv-analyzer)
file(GENERATE OUTPUT ${tested_program} INPUT spirv-analyzer.in
     FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
include(../running.cmake)
# Starting a program takes too long here for a whole corpus.
list(APPEND test_environment SPIRV_ANALYZER_CORPUS=unset:)
# The hidden console of a validator that is killed early would stay, and hold a test's output open.
list(APPEND test_environment WINEDLLOVERRIDES=set:conhost.exe=)

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/tests
     ../cli/test_*.py ../protocol/test_*.py test_*.py)
# These two watch the program through /proc, and through POSIX's limits, signals and descriptors.
list(REMOVE_ITEM scripts cli/test_system.py protocol/test_endurance.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE "/test_(.*)\\.py$" "/\\1" name ${script})
  string(REPLACE "/" ";" folder_and_file ${script})
  # For setarch, see start_wine in ./dev.
  add_project_test(${name} setarch -R ${PYTHON} windows/under_wine.py ${folder_and_file})
  # A process of Wine's that stays must not hold up the rest.
  set_tests_properties(${name} PROPERTIES TIMEOUT 400)
endforeach()
