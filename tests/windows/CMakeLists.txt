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

# A new module runs here once it is listed. Not these: protocol/endurance watches a process through
# /proc and POSIX's limits, and cli/system is about POSIX's signals and descriptors.
set(cli assemble check command_line embedded explain format forms graph hazards meaning project pseudo
        rewrite run run_checks target)
set(protocol actions calls debug diagnostics embedded filecheck lifecycle navigation order reading
             running settings sync uniformity views writing)
set(windows system numbers)
foreach(folder cli protocol windows)
  foreach(name IN LISTS ${folder})
    # For setarch, see start_wine in ./dev.
    add_project_test(${folder}/${name} setarch -R ${PYTHON} windows/under_wine.py ${folder}
                     test_${name}.py)
  endforeach()
endforeach()
