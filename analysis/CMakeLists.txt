set(base base/memory.c base/arena.c base/str.c)
add_executable(generate-grammar grammar/generator/generate.c ${base})
target_include_directories(generate-grammar PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(generate-grammar PRIVATE PkgConfig::jansson)

set(grammars ${SPIRV_HEADERS_INCLUDE}/spirv/unified1)
file(GLOB extended_sets ${grammars}/extinst.*.grammar.json)
add_custom_command(
  OUTPUT grammar_tables.c
  COMMAND generate-grammar grammar_tables.c ${grammars}/spirv.core.grammar.json ${extended_sets}
  DEPENDS generate-grammar ${grammars}/spirv.core.grammar.json ${extended_sets}
  COMMENT "Generating the grammar tables")

add_library(grammar-tables OBJECT grammar_tables.c)
target_include_directories(grammar-tables PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(grammar-tables SYSTEM PUBLIC ${SPIRV_HEADERS_INCLUDE})

add_executable(generate-opcodes opcodes/generator/generate.c grammar/grammar.c ${base})
target_link_libraries(generate-opcodes PRIVATE grammar-tables)
add_custom_command(
  OUTPUT opcode_tables.c
  COMMAND generate-opcodes opcode_tables.c
  DEPENDS generate-opcodes
  COMMENT "Generating the table of opcodes")
add_library(opcode-tables OBJECT opcode_tables.c)
target_link_libraries(opcode-tables PUBLIC grammar-tables)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/generator/")
add_library(analysis STATIC ${sources})
target_link_libraries(analysis PUBLIC grammar-tables opcode-tables m)

# Nobody reads errno, and without it the folder's loops can drop or share calls such as sqrt.
file(GLOB folder_sources eval/fold/*.c)
set_source_files_properties(${folder_sources} PROPERTIES COMPILE_OPTIONS -fno-math-errno)
