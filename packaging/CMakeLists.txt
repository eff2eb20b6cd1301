# What "cmake --install" puts in a prefix, and the packages of it. See docs/installing.md.
include(GNUInstallDirs)
include(licenses.cmake)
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
set_target_properties(
  spirv-analyzer PROPERTIES INSTALL_RPATH
                            "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${libraries_from_program}")
install(TARGETS spirv-analyzer RUNTIME_DEPENDENCY_SET needed RUNTIME COMPONENT program)
install(RUNTIME_DEPENDENCY_SET needed
        PRE_INCLUDE_REGEXES "lib(${shipped})[.-]" PRE_EXCLUDE_REGEXES "."
        LIBRARY DESTINATION ${libraries} COMPONENT program)

gather_license(SPIRV-Tools ${SPIRV-Tools_DIR} spirv-tools spirv-tools)
gather_license(SPIRV-Headers ${SPIRV_HEADERS_INCLUDE} spirv-headers spirv-headers)
gather_license(jansson ${jansson_LIBDIR} jansson libjansson4)
gather_license(libuv ${libuv_LIBDIR} libuv libuv1-dev)
gather_license(libpng ${PNG_LIBRARY} libpng libpng-dev)
gather_license(zlib ${PNG_LIBRARY} libzlib zlib1g)
install(DIRECTORY ${licenses} TYPE DOC COMPONENT program)
install(FILES copyright TYPE DOC COMPONENT program)

add_custom_command(
  OUTPUT spirv-analyzer.1
  COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:spirv-analyzer> -DVERSION=${PROJECT_VERSION}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/manual.cmake
  DEPENDS spirv-analyzer manual.cmake spirv-analyzer.1.in
  COMMENT "Writing the manual page")
add_custom_target(manual ALL DEPENDS spirv-analyzer.1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/spirv-analyzer.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(DIRECTORY ../docs ../examples TYPE DOC)
install(FILES ../README.md TYPE DOC OPTIONAL)

# Neovim looks here under /usr, /usr/local and ~/.local.
install(DIRECTORY ../editors/neovim/
        DESTINATION ${CMAKE_INSTALL_DATADIR}/nvim/site/pack/spirv-analyzer/start/spirv-analyzer)

if(missing_licenses)
  message(WARNING "No packages can be made without the licences of: ${missing_licenses}. "
                  "Name each file with -DLICENSE_OF_name=FILE.")
  return()
endif()

set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
string(TOLOWER ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} platform)
set(CPACK_PACKAGE_FILE_NAME ${PROJECT_NAME}-${PROJECT_VERSION}-${platform})
set(CPACK_PACKAGE_CONTACT "The spirv-analyzer developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "language server and analyzer for SPIR-V assembly")
set(CPACK_PACKAGE_DESCRIPTION "Shows folded values, loop counts and errors in an editor or on the
command line. Includes a plugin for Neovim 0.11 and later.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
if(SPIRV_ANALYZER_SYSROOT)
  # dpkg-shlibdeps would go by where this system's glibc keeps each function.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.28)")
else()
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()
set(CPACK_SOURCE_GENERATOR "")
include(CPack)

add_custom_target(
  vsix
  COMMAND npm run --silent package -- ${PROJECT_BINARY_DIR} ${CPACK_PACKAGE_DIRECTORY}
  DEPENDS spirv-analyzer
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/editors/vscode
  VERBATIM)
