# conda-forge's libraries run on old systems. With its copy of an old glibc beside them, an optimised
# program is built against that, and runs there too. The tests use the system's, as their drivers do.
string(REGEX REPLACE "/lib/cmake/[^/]*$" "" conda ${SPIRV-Tools_DIR})
set(sysroot ${conda}/${CMAKE_SYSTEM_PROCESSOR}-conda-linux-gnu/sysroot)
if(NOT CMAKE_BUILD_TYPE STREQUAL Release OR NOT EXISTS ${sysroot})
  return()
endif()
foreach(library ${jansson_LIBDIR} ${libuv_LIBDIR} ${PNG_LIBRARY})
  cmake_path(IS_PREFIX conda ${library} is_from_conda)
  if(NOT is_from_conda)
    return()
  endif()
endforeach()

set(SPIRV_ANALYZER_SYSROOT ${sysroot})
set(SPIRV_ANALYZER_SYSROOT ${sysroot} PARENT_SCOPE)
foreach(target grammar-tables opcode-tables analysis protocol server spirv-analyzer)
  target_compile_options(${target} PRIVATE --sysroot=${sysroot})
endforeach()
# Without -B and -static-libgcc, the compiler links its own start-up files and runtime libraries.
target_link_options(spirv-analyzer PRIVATE --sysroot=${sysroot} -B${sysroot}/usr/lib64 -pthread
                    -static-libgcc LINKER:-rpath-link,${sysroot}/lib64:${conda}/lib)
