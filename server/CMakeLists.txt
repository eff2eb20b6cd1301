# Everything but main is a library, so that tests and fuzzers can link it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
add_library(server STATIC ${sources})
target_compile_definitions(server PUBLIC SPIRV_ANALYZER_VERSION="${PROJECT_VERSION}")
target_include_directories(server SYSTEM PRIVATE ${PNG_INCLUDE})
target_link_libraries(server PUBLIC analysis protocol PkgConfig::libuv ${PNG_LIBRARY}
                                    ${SPIRV_TOOLS_LIBRARY})

# SPIRV-Tools has no macro for its version. Two switches of its validator came in 2025.
include(CheckCXXSymbolExists)
set(CMAKE_REQUIRED_LIBRARIES SPIRV-Tools)
if(TARGET SPIRV-Tools-static)
  set(CMAKE_REQUIRED_LIBRARIES SPIRV-Tools-static)
endif()
set(CMAKE_REQUIRED_QUIET ON)
check_cxx_symbol_exists(spvValidatorOptionsSetAllowVulkan32BitBitwise spirv-tools/libspirv.h
                        HAS_NEWER_SWITCHES)
set_property(SOURCE core/tools/validation.c PROPERTY COMPILE_DEFINITIONS
             HAS_NEWER_SWITCHES=$<BOOL:${HAS_NEWER_SWITCHES}>)

add_executable(spirv-analyzer ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
target_link_libraries(spirv-analyzer PRIVATE server)
set_target_properties(spirv-analyzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
