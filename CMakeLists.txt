cmake_minimum_required(VERSION 3.22)
# C++ only links SPIRV-Tools, where that is a static library.
project(spirv-analyzer VERSION 0.2.0 LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_C_FLAGS)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
option(SPIRV_ANALYZER_WERROR "Treat compiler warnings as errors" OFF)
option(SPIRV_ANALYZER_FUZZ "Build the libFuzzer targets in place of the tests" OFF)
option(SPIRV_ANALYZER_PROFILE "Optimise a release build by a profile, where GCC can" ON)
option(SPIRV_ANALYZER_PRODUCT_TESTS "Also test the editor plugins and the packages" ON)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Folded floats must round after every operation, on every host.
add_compile_options(-Wall -Wextra -Wshadow -Wvla -Wenum-compare -ffp-contract=off
                    $<$<BOOL:${SPIRV_ANALYZER_WERROR}>:-Werror>)

# The parser and the sweep call small functions of other files all the time. The objects also keep
# their plain code, which the tests link in a fraction of the time.
if(CMAKE_BUILD_TYPE STREQUAL Release AND CMAKE_C_COMPILER_ID STREQUAL GNU AND NOT WIN32)
  set(optimises_whole_program ON)
  add_compile_options(-flto=auto -ffat-lto-objects)
endif()

if(MINGW)
  # MinGW's own printf and strtod follow C99, but GCC checks formats as for those of Windows. Nobody
  # reads errno, and server/host/mingw_math.c does not set it.
  add_compile_definitions(__USE_MINGW_ANSI_STDIO=1)
  add_compile_options(-Wno-format -fno-math-errno)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson>=2.14)
# pkg-config would also ask for zlib's development files, which the shared library does not need.
find_path(PNG_INCLUDE png.h PATH_SUFFIXES libpng16 REQUIRED)
find_library(PNG_LIBRARY png16 REQUIRED)
find_path(SPIRV_HEADERS_INCLUDE spirv/unified1/spirv.core.grammar.json REQUIRED)
if(WIN32)
  include(packaging/windows/libraries.cmake)
else()
  pkg_check_modules(libuv REQUIRED IMPORTED_TARGET libuv>=1.44)
  find_package(SPIRV-Tools REQUIRED)
endif()
# The target's name depends on how SPIRV-Tools was built.
set(SPIRV_TOOLS_LIBRARY $<IF:$<TARGET_EXISTS:SPIRV-Tools-static>,SPIRV-Tools-static,SPIRV-Tools>)

add_subdirectory(analysis)
add_subdirectory(protocol)
add_subdirectory(server)
add_subdirectory(packaging)

include(CTest)
if(SPIRV_ANALYZER_FUZZ)
  add_subdirectory(tests/fuzz)
elseif(BUILD_TESTING AND WIN32)
  add_subdirectory(tests/windows)
elseif(BUILD_TESTING)
  add_subdirectory(tests)
endif()
