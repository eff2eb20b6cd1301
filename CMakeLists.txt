cmake_minimum_required(VERSION 3.22)
project(spirv-analyzer VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Folded floats must round after every operation, on every host.
add_compile_options(-Wall -Wextra -Wshadow -Wvla -Werror -ffp-contract=off)

find_package(PkgConfig REQUIRED)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)
find_path(SPIRV_HEADERS_INCLUDE spirv/unified1/spirv.core.grammar.json REQUIRED)

add_subdirectory(analysis)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
