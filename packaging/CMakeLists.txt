# What "cmake --install" puts in a prefix, and the packages of it. See docs/installing.md.
include(GNUInstallDirs)
include(licenses.cmake)

if(WIN32)
  include(windows/program.cmake)
else()
  include(unix.cmake)
endif()
if(SPIRV_ANALYZER_PROFILE AND optimises_whole_program AND NOT CMAKE_CROSSCOMPILING AND
   CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 10)
  include(profile.cmake)
endif()
gather_license(SPIRV-Headers ${SPIRV_HEADERS_INCLUDE} spirv-headers spirv-headers)
install(DIRECTORY ${licenses} TYPE DOC COMPONENT program)
install(FILES copyright TYPE DOC COMPONENT program)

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

find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(WIN32)
  set(CPACK_GENERATOR ZIP)
elseif(DPKG_SHLIBDEPS)
  set(CPACK_GENERATOR TGZ DEB)
else()
  set(CPACK_GENERATOR TGZ)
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
          $<$<BOOL:${WIN32}>:win32-x64>
  DEPENDS spirv-analyzer
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/editors/vscode
  COMMAND_EXPAND_LISTS VERBATIM)
