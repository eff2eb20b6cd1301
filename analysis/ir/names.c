#include "analysis/ir/names.h"

#include "analysis/base/ascii.h"
#include "analysis/base/utf8.h"
#include "analysis/ir/annotation.h"
#include "analysis/ir/type.h"

enum { MAX_IDENTIFIER = 64, MAX_USES_SEARCHED = 1024 };

/* Debug information */

const GrammarEntry *names_debug_entry(const Ir *ir, InstRef inst) {
    const Inst *at = ir_inst(ir, inst);
    if (!(at->flags & INST_DEBUG) || at->flags & INST_OPAQUE || !at->set)
        return NULL;
    return grammar_by_value(&grammar.sets[at->set].instructions, ir_arg(ir, inst, 1)->value);
}

bool names_is_debug(const Ir *ir, InstRef inst, const char *name) {
    const GrammarEntry *entry = names_debug_entry(ir, inst);
    return entry && !strcmp(entry->name, name);
}

InstRef names_debug_string(const Ir *ir, InstRef inst) {
    const GrammarEntry *entry = names_debug_entry(ir, inst);
    if (!entry || !entry->slot_count || strcmp(entry->slots[0].name, "Name") != 0)
        return 0;
    InstRef string = ir_sound_definition(ir, ir_arg_id(ir, inst, 2));
    return ir_inst(ir, string)->opcode == SpvOpString ? string : 0;
}

/* The debug instruction that holds the name which this use gives to its id, or 0. The first two
 * arguments of an extended instruction are its set and its number. */
static InstRef named_by(const Ir *ir, const Operand *use) {
    InstRef inst = use->inst;
    int32_t index = ir_arg_index(ir, use);
    if (index == 9 && names_is_debug(ir, inst, "DebugGlobalVariable"))
        return inst;
    if (index != 3)
        return 0;
    /* Indexes, or operations in the expression, mean that the id is only a part of the variable. */
    InstRef expression = ir_definition(ir, ir_arg_id(ir, inst, 4));
    bool is_whole = ir_arg_count(ir, inst) == 5 && ir_inst(ir, expression)->flags & INST_DEBUG &&
                    ir_arg_count(ir, expression) == 2;
    if (names_is_debug(ir, inst, "DebugFunctionDefinition") ||
        (is_whole &&
         (names_is_debug(ir, inst, "DebugValue") || names_is_debug(ir, inst, "DebugDeclare"))))
        return ir_sound_definition(ir, ir_arg_id(ir, inst, 2));
    return 0;
}

InstRef names_given_by(const Ir *ir, const Operand *use) {
    return ir_inst(ir, use->inst)->flags & INST_DEBUG ? names_debug_string(ir, named_by(ir, use))
                                                      : 0;
}

static Str debug_name(Arena *arena, const Ir *ir, IdRef id) {
    uint32_t opcode = ir_inst(ir, ir_definition(ir, id))->opcode;
    /* One constant is the value of many variables. */
    if (ir_id(ir, id)->use_count > MAX_USES_SEARCHED || grammar_is_constant(opcode) ||
        opcode == SpvOpUndef)
        return (Str){0};
    InstRef first = 0, string = 0;
    IR_EACH_USE (use, ir, id) {
        InstRef found = names_given_by(ir, use);
        if (found && (!first || ir_is_before(ir, use->inst, first))) {
            first = use->inst;
            string = found;
        }
    }
    return string ? ir_string(arena, ir, ir_arg(ir, string, 0)) : (Str){0};
}

Str names_in_source(Arena *arena, const Ir *ir, IdRef id) {
    Str name = ir_id(ir, id)->annotations ? annotation_name(arena, ir, id, ANNOTATION_NO_MEMBER)
                                          : (Str){0};
    if (!name.length && ir->debug_count)
        name = debug_name(arena, ir, id);
    if (name.length && ir_inst(ir, ir_definition(ir, id))->opcode == SpvOpFunction)
        name.length = strcspn(name.data, "(");
    return name;
}

/* Identifiers */

Str names_identifier(Arena *arena, Str name) {
    if (!name.length)
        return name;
    char *text =
        ARENA_NEW(arena, char, (name.length < MAX_IDENTIFIER ? name.length : MAX_IDENTIFIER) + 6);
    size_t length = 0;
    if (ascii_is_digit(name.data[0]))
        text[length++] = '_';
    for (size_t at = 0; at < name.length && length < MAX_IDENTIFIER;) {
        char byte = name.data[at];
        size_t kept = byte & 0x80 ? printable_length(name, at)
                                  : ascii_is_letter(byte) || ascii_is_digit(byte) || byte == '_';
        if (kept)
            memcpy(text + length, name.data + at, kept);
        else if (!length || text[length - 1] != '_')
            text[length++] = '_';
        length += kept;
        at += kept ? kept : 1;
    }
    return (Str){text, length};
}

/* Those that GLSL does not spell "gl_" and the grammar's name, with "ID" for "Id" and "EXT" for
 * "KHR". */
static const struct {
    const char *grammar, *glsl;
} irregular_built_ins[] = {
    {"NumWorkgroups", "NumWorkGroups"},
    {"WorkgroupSize", "WorkGroupSize"},
    {"WorkgroupId", "WorkGroupID"},
    {"PatchVertices", "PatchVerticesIn"},
    {"DrawIndex", "DrawID"},
    {"SubgroupLocalInvocationId", "SubgroupInvocationID"},
    {"RayTmin", "RayTMinEXT"},
    {"RayTmax", "RayTMaxEXT"},
    {"RayGeometryIndex", "GeometryIndexEXT"},
    {"FragStencilRef", "FragStencilRefARB"},
    {"FullyCovered", "FragFullyCoveredNV"},
    {"SubgroupEqMask", "SubgroupEqMask"},
    {"SubgroupGeMask", "SubgroupGeMask"},
    {"SubgroupGtMask", "SubgroupGtMask"},
    {"SubgroupLeMask", "SubgroupLeMask"},
    {"SubgroupLtMask", "SubgroupLtMask"},
};

Str names_built_in(Arena *arena, uint32_t built_in) {
    Str stem = str_of(grammar_enumerant_name("BuiltIn", built_in)), vendor = STR("");
    if (stem.length < 3)
        return str_format(arena, "gl_BuiltIn%u", built_in);
    if (!strcmp(stem.data + stem.length - 3, "KHR") ||
        !strcmp(stem.data + stem.length - 3, "EXT")) {
        stem.length -= 3;
        vendor = STR("EXT");
    }
    for (size_t i = 0; i < COUNT_OF(irregular_built_ins); i++)
        if (str_equal(stem, str_of(irregular_built_ins[i].grammar)))
            return str_format(arena, "gl_%s", irregular_built_ins[i].glsl);
    bool is_id = stem.length > 2 && !memcmp(stem.data + stem.length - 2, "Id", 2);
    return str_format(arena, "gl_%.*s%s%s", (int)stem.length - (is_id ? 2 : 0), stem.data,
                      is_id ? "ID" : "", vendor.data);
}

/* The interface */

static bool decorated(const Ir *ir, IdRef id, SpvDecoration kind, uint32_t *parameter) {
    Decoration decoration = annotation_find(ir, id, ANNOTATION_NO_MEMBER, kind);
    *parameter = (uint32_t)annotation_parameter(ir, decoration);
    return decoration.inst;
}

static uint32_t storage_of(const Ir *ir, IdRef id) {
    const Type *type = type_of(ir, id);
    bool is_variable = opcode_is(ir_inst(ir, ir_definition(ir, id))->opcode, FAMILY_VARIABLE);
    return is_variable && type_is(type, TYPE_POINTER) ? type->storage : SpvStorageClassMax;
}

static Str built_in_name(Arena *arena, const Ir *ir, IdRef id) {
    uint32_t built_in;
    uint32_t storage = storage_of(ir, id);
    const Type *held = type_pointee(ir, type_of(ir, id)), *block = type_innermost(held);
    bool is_vertex_array = (storage == SpvStorageClassInput || storage == SpvStorageClassOutput) &&
                           held != block && type_is(block, TYPE_STRUCT) &&
                           annotation_find(ir, block->id, 0, SpvDecorationBuiltIn).inst;
    if (is_vertex_array)
        return storage == SpvStorageClassInput ? STR("gl_in") : STR("gl_out");
    if (!decorated(ir, id, SpvDecorationBuiltIn, &built_in))
        return (Str){0};
    /* A stage may have these both as an input and as an output. */
    if (storage == SpvStorageClassInput &&
        (built_in == SpvBuiltInSampleMask || built_in == SpvBuiltInPosition ||
         built_in == SpvBuiltInPointSize))
        return str_format(arena, "%sIn", names_built_in(arena, built_in).data);
    return names_built_in(arena, built_in);
}

static Str interface_name(Arena *arena, const Ir *ir, IdRef id) {
    uint32_t storage = storage_of(ir, id), number, second;
    if (storage == SpvStorageClassPushConstant)
        return STR("push_constants");
    if (decorated(ir, id, SpvDecorationSpecId, &number))
        return str_format(arena, "spec_id%u", number);
    if (decorated(ir, id, SpvDecorationBinding, &number)) {
        decorated(ir, id, SpvDecorationDescriptorSet, &second);
        return str_format(arena, "set%u_binding%u", second, number);
    }
    if (!decorated(ir, id, SpvDecorationLocation, &number))
        return (Str){0};
    const char *side = storage == SpvStorageClassInput    ? "in_"
                       : storage == SpvStorageClassOutput ? "out_"
                                                          : "";
    if (decorated(ir, id, SpvDecorationComponent, &second) && second)
        return str_format(arena, "%slocation%u_component%u", side, number, second);
    if (decorated(ir, id, SpvDecorationIndex, &second) && second)
        return str_format(arena, "%slocation%u_index%u", side, number, second);
    return str_format(arena, "%slocation%u", side, number);
}

Str names_of(Arena *arena, const Ir *ir, IdRef id) {
    Str name = names_identifier(arena, names_in_source(arena, ir, id));
    if (name.length || !ir_is_global(ir, ir_definition(ir, id)))
        return name;
    name = built_in_name(arena, ir, id);
    /* A disassembler starts the ids that it makes up with a digit or with '_'. */
    Str word = ir_id_name(ir, id);
    bool is_spelled = word.length > 1 && ascii_is_letter(word.data[1]);
    return name.length || is_spelled ? name : interface_name(arena, ir, id);
}

void names_all(Arena *arena, const Ir *ir, IdRef id, Str names[NAMES_ALL_COUNT]) {
    Str word = ir_id_name(ir, id);
    names[0] = names_in_source(arena, ir, id);
    names[1] = names_identifier(arena, names[0]);
    names[2] = built_in_name(arena, ir, id);
    names[3] = interface_name(arena, ir, id);
    names[4] = str_slice(word, 1, word.length);
}

bool names_match(const Ir *ir, IdRef id, Str word) {
    Arena arena = {0};
    Str names[NAMES_ALL_COUNT];
    names_all(&arena, ir, id, names);
    bool matches = false;
    for (unsigned i = 0; i < NAMES_ALL_COUNT; i++)
        matches |= word.length && str_equal(word, names[i]);
    arena_free(&arena);
    return matches;
}
