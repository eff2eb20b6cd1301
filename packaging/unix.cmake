include(older_linux.cmake)

# The libraries go with the program, since those that it was built with may be in .deps or an SDK.
set(shipped "jansson|uv|png16|z|SPIRV-Tools")
if(SPIRV_ANALYZER_SYSROOT)
  # SPIRV-Tools needs a newer C++ runtime than an old system has.
  string(APPEND shipped "|stdc[+][+]|gcc_s")
  file(GLOB texts ${conda}/share/licenses/libstdc++/* /usr/share/common-licenses/GPL-3
       /usr/share/licenses/libgcc/COPYING3 /usr/share/licenses/spdx/GPL-3.0-only.txt)
  write_license(GCC ${texts})
endif()
set(libraries ${CMAKE_INSTALL_LIBDIR}/${PROJECT_NAME})
file(RELATIVE_PATH libraries_from_program ${CMAKE_INSTALL_FULL_BINDIR}
     ${CMAKE_INSTALL_FULL_LIBDIR}/${PROJECT_NAME})
install(TARGETS spirv-analyzer RUNTIME_DEPENDENCY_SET needed RUNTIME COMPONENT program)
if(APPLE)
  set_property(TARGET spirv-analyzer PROPERTY INSTALL_RPATH @loader_path/${libraries_from_program})
else()
  # To rewrite the search path on installing, CMake would pad it with empty entries. Those mean the
  # current folder, and editors run the built program in folders that nobody has vouched for.
  set(own $ORIGIN/${libraries_from_program})
  cmake_path(GET PNG_LIBRARY PARENT_PATH png_folder)
  set(found $<TARGET_FILE_DIR:${SPIRV_TOOLS_LIBRARY}> ${jansson_LIBDIR} ${libuv_LIBDIR} ${png_folder})
  set_target_properties(spirv-analyzer PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH
                                                  "${found};${own}")
  install(CODE "set(folder [[${CMAKE_INSTALL_BINDIR}]])
                cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY \"\${CMAKE_INSTALL_PREFIX}\")
                file(RPATH_SET FILE \"\$ENV{DESTDIR}\${folder}/spirv-analyzer\" NEW_RPATH [[${own}]])"
          COMPONENT program)
endif()
install(RUNTIME_DEPENDENCY_SET needed
        PRE_INCLUDE_REGEXES "lib(${shipped})[.-]" PRE_EXCLUDE_REGEXES "."
        LIBRARY DESTINATION ${libraries} COMPONENT program)

gather_license(SPIRV-Tools ${SPIRV-Tools_DIR} spirv-tools spirv-tools)
gather_license(jansson ${jansson_LIBDIR} jansson libjansson4)
gather_license(libuv ${libuv_LIBDIR} libuv libuv1-dev)
gather_license(libpng ${PNG_LIBRARY} libpng libpng-dev)
gather_license(zlib ${PNG_LIBRARY} libzlib zlib1g)

add_custom_command(
  OUTPUT spirv-analyzer.1
  COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:spirv-analyzer> -DVERSION=${PROJECT_VERSION}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/manual.cmake
  DEPENDS spirv-analyzer manual.cmake spirv-analyzer.1.in
  COMMENT "Writing the manual page")
add_custom_target(manual ALL DEPENDS spirv-analyzer.1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/spirv-analyzer.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
