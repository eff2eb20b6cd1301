# On Windows the libraries are linked in, so that the program is one file.
pkg_search_module(libuv REQUIRED IMPORTED_TARGET libuv-static libuv)
target_link_directories(PkgConfig::libuv INTERFACE ${libuv_LIBRARY_DIRS})
find_library(ZLIB_LIBRARY z REQUIRED)
list(APPEND PNG_LIBRARY ${ZLIB_LIBRARY})

# The cross build makes only this one of SPIRV-Tools' libraries, and so has no CMake package of it.
find_library(SPIRV_TOOLS_FILE SPIRV-Tools REQUIRED)
find_path(SPIRV_TOOLS_INCLUDE spirv-tools/libspirv.h REQUIRED)
add_library(SPIRV-Tools-static STATIC IMPORTED)
set_target_properties(
  SPIRV-Tools-static PROPERTIES IMPORTED_LOCATION ${SPIRV_TOOLS_FILE}
                                IMPORTED_LINK_INTERFACE_LANGUAGES CXX
                                INTERFACE_INCLUDE_DIRECTORIES ${SPIRV_TOOLS_INCLUDE})
