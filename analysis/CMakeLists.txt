add_executable(generate-grammar grammar/generator/generate.c base/memory.c base/arena.c base/str.c)
target_include_directories(generate-grammar PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(generate-grammar PRIVATE PkgConfig::jansson)

set(grammars ${SPIRV_HEADERS_INCLUDE}/spirv/unified1)
file(GLOB extended_sets ${grammars}/extinst.*.grammar.json)
add_custom_command(
  OUTPUT grammar_tables.c
  COMMAND generate-grammar grammar_tables.c ${grammars}/spirv.core.grammar.json ${extended_sets}
  DEPENDS generate-grammar ${grammars}/spirv.core.grammar.json ${extended_sets}
  COMMENT "Generating the grammar tables")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/grammar/generator/")
add_library(analysis STATIC ${sources} grammar_tables.c)
target_include_directories(analysis PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(analysis SYSTEM PUBLIC ${SPIRV_HEADERS_INCLUDE})
target_link_libraries(analysis PUBLIC m)
