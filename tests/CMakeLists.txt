pkg_check_modules(check REQUIRED IMPORTED_TARGET check)
find_package(Vulkan QUIET)
add_compile_options(-fno-lto)
add_link_options(-fno-lto)

set(tested_program $<TARGET_FILE:spirv-analyzer>)
include(running.cmake)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
file(GLOB units CONFIGURE_DEPENDS unit/*.c)
file(GLOB helpers CONFIGURE_DEPENDS oracles/*.c)
if(NOT Vulkan_FOUND)
  foreach(sources support units helpers)
    list(FILTER ${sources} EXCLUDE REGEX "/device[^/]*$")
  endforeach()
  add_project_test(device sh -c "echo \"skipped 'the Vulkan loader was not found'\" && exit 77")
endif()

add_library(test-support STATIC ${support})
target_link_libraries(test-support PUBLIC analysis protocol PkgConfig::check
                                          ${SPIRV_TOOLS_LIBRARY})
if(Vulkan_FOUND)
  target_link_libraries(test-support PUBLIC Vulkan::Vulkan)
  target_compile_definitions(test-support PUBLIC HAVE_VULKAN)
endif()

# Each unit/NAME.c is one Check program, test-NAME.
foreach(source IN LISTS units)
  get_filename_component(name ${source} NAME_WE)
  add_executable(test-${name} ${source})
  target_link_libraries(test-${name} PRIVATE test-support)
  add_project_test(unit/${name} $<TARGET_FILE:test-${name}>)
endforeach()

target_link_libraries(test-giving_way PRIVATE server)

# Each oracles/NAME.c is a program that a Python test runs.
foreach(source IN LISTS helpers)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test-support)
endforeach()

# Built here only so that the linters see them.
file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/*.c)
add_library(fuzzer-objects OBJECT EXCLUDE_FROM_ALL ${fuzzers} windows/relay.c)
target_link_libraries(fuzzer-objects PRIVATE server)

# Each test_NAME.py is one unittest module.
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     cli/test_*.py oracles/test_*.py project/test_*.py protocol/test_*.py)
if(SPIRV_ANALYZER_PRODUCT_TESTS)
  file(GLOB product_scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
       editors/test_*.py install/test_*.py)
  list(APPEND scripts ${product_scripts})
endif()
foreach(script IN LISTS scripts)
  string(REGEX REPLACE "/test_(.*)\\.py$" "/\\1" name ${script})
  get_filename_component(folder ${script} DIRECTORY)
  get_filename_component(file ${script} NAME)
  add_project_test(${name} ${PYTHON} -m unittest discover -v -s ${folder} -p ${file})
endforeach()
