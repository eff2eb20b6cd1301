# Runs PROGRAM on EXAMPLE, and puts each object's counts where GCC will look for them.
cmake_minimum_required(VERSION 3.22)
include(${CMAKE_CURRENT_BINARY_DIR}/objects.cmake)
list(TRANSFORM counting REPLACE "[.][^.]*$" .gcda)
list(TRANSFORM guided REPLACE "[.][^.]*$" .gcda)
file(REMOVE ${counting} ${guided})

# From standard input, since the length of a path and the folders above it would change the counts.
foreach(command explain facts "check;--no-validator" pseudo format "rewrite;--fold;--cse;--dce"
                "assemble;-o;-")
  execute_process(COMMAND ${PROGRAM} ${command} - INPUT_FILE ${EXAMPLE} OUTPUT_QUIET
                  ERROR_QUIET COMMAND_ERROR_IS_FATAL ANY)
endforeach()

foreach(from to IN ZIP_LISTS counting guided)
  cmake_path(GET to PARENT_PATH folder)
  file(MAKE_DIRECTORY ${folder})
  if(EXISTS ${from})
    file(COPY_FILE ${from} ${to})
  endif()
endforeach()
