# What makes the program behave on Windows as it does elsewhere.
target_sources(spirv-analyzer PRIVATE ${CMAKE_CURRENT_LIST_DIR}/program.rc)
# The shells of Windows leave wildcards to the program.
target_link_libraries(spirv-analyzer PRIVATE -l:CRT_glob.o)
# A stack as large as on Linux, and the functions of server/host/mingw_math.c in place of MinGW's.
target_link_options(spirv-analyzer PRIVATE LINKER:--stack,8388608 LINKER:--undefined,fma)

install(TARGETS spirv-analyzer RUNTIME COMPONENT program)

# The folders have the names of Debian's source packages; see "libraries" beside this file.
gather_license(SPIRV-Tools ${SPIRV_TOOLS_FILE} spirv-tools spirv-tools)
gather_license(jansson ${jansson_LIBDIR} jansson jansson)
gather_license(libuv ${libuv_LIBDIR} libuv libuv1)
gather_license(libpng ${PNG_INCLUDE} libpng libpng1.6)
gather_license(zlib ${ZLIB_LIBRARY} libzlib zlib1g)
gather_license(MinGW-w64 /usr/share mingw-w64 mingw-w64-common)
