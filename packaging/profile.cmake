# Has GCC optimise the program by a profile. A copy that counts its branches is built first, and
# train.cmake runs that. The build stays reproducible, as the counts do not depend on time, and the
# copy's tables, whose addresses are hashed, lie at a fixed place.
set(parts analysis protocol server spirv-analyzer)
add_executable(counting EXCLUDE_FROM_ALL)
target_link_options(counting PRIVATE -fprofile-generate -no-pie
                                     $<TARGET_PROPERTY:spirv-analyzer,LINK_OPTIONS>)

# GCC would otherwise know a static function by the path of its object, which differs in the copy.
foreach(part IN LISTS parts)
  target_compile_options(${part} PRIVATE --param=profile-func-internal-id=1)
endforeach()

# A profile fits only what is compiled in just the same way.
function(add_counting_copy part)
  get_target_property(sources ${part} SOURCES)
  foreach(source IN LISTS sources)
    foreach(property COMPILE_OPTIONS COMPILE_DEFINITIONS)
      get_property(value SOURCE ${source} TARGET_DIRECTORY ${part} PROPERTY ${property})
      set_property(SOURCE ${source} PROPERTY ${property} ${value})
    endforeach()
  endforeach()
  get_target_property(options ${part} COMPILE_OPTIONS)
  add_library(${part}-counting OBJECT EXCLUDE_FROM_ALL ${sources})
  set_target_properties(
    ${part}-counting
    PROPERTIES COMPILE_OPTIONS "${options};-w;-fno-lto;-fprofile-generate"
               COMPILE_DEFINITIONS $<TARGET_PROPERTY:${part},COMPILE_DEFINITIONS>
               INCLUDE_DIRECTORIES $<TARGET_PROPERTY:${part},INCLUDE_DIRECTORIES>
               EXPORT_COMPILE_COMMANDS OFF)
  get_target_property(libraries ${part} LINK_LIBRARIES)
  list(REMOVE_ITEM libraries ${parts})
  target_link_libraries(counting PRIVATE ${part}-counting ${libraries})
endfunction()

# Clang's tools read the compile commands and would refuse these options, so a file holds them.
# Partial training leaves what never ran optimised as usual, and the parameter makes all that ran hot.
set(specs ${CMAKE_CURRENT_BINARY_DIR}/profile.specs)
file(CONFIGURE OUTPUT ${specs} CONTENT "*cc1:\n+ -fprofile-use -fprofile-partial-training\n")
set(all_is_hot --param=hot-bb-count-ws-permille=1000)
target_link_options(spirv-analyzer PRIVATE ${all_is_hot})

# What the interpreter and the folder spend their time on differs from one shader to the next.
file(GLOB_RECURSE unguided ${PROJECT_SOURCE_DIR}/analysis/run/*.c
     ${PROJECT_SOURCE_DIR}/analysis/eval/fold/*.c)
set_property(SOURCE ${unguided} TARGET_DIRECTORY analysis APPEND PROPERTY COMPILE_OPTIONS
             -fno-profile-use --param=max-inline-insns-auto=160)

# Every source includes this empty file, so that a new profile has it compiled again.
set(stamp ${CMAKE_CURRENT_BINARY_DIR}/profile.h)
file(CONFIGURE OUTPUT ${stamp} CONTENT "")
add_custom_target(profile DEPENDS ${stamp})
foreach(part IN LISTS parts)
  add_counting_copy(${part})
  string(APPEND objects "list(APPEND counting [[$<TARGET_OBJECTS:${part}-counting>]])\n"
                        "list(APPEND guided [[$<TARGET_OBJECTS:${part}>]])\n")
  target_compile_options(${part} PRIVATE -specs=${specs} ${all_is_hot} -include${stamp})
  add_dependencies(${part} profile)
endforeach()
file(GENERATE OUTPUT objects.cmake CONTENT "${objects}")

set(example ${PROJECT_SOURCE_DIR}/examples/flock.spvasm)
add_custom_command(
  OUTPUT ${stamp}
  COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:counting> -DEXAMPLE=${example}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/train.cmake
  COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
  DEPENDS counting train.cmake ${example}
  COMMENT "Taking a profile"
  VERBATIM)
