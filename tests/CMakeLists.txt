pkg_check_modules(check REQUIRED IMPORTED_TARGET check)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test-support STATIC ${support})
target_link_libraries(test-support PUBLIC analysis PkgConfig::check)

# Each unit/NAME.c is one Check program, test-NAME.
file(GLOB units CONFIGURE_DEPENDS unit/*.c)
foreach(source IN LISTS units)
  get_filename_component(name ${source} NAME_WE)
  add_executable(test-${name} ${source})
  target_link_libraries(test-${name} PRIVATE test-support)
  add_test(NAME unit/${name} COMMAND test-${name})
endforeach()
