#include "analysis/print/access.h"

#include "analysis/ir/annotation.h"
#include "analysis/ir/opcode.h"
#include "analysis/ir/pointer.h"

/* What the decorations of a variable, or of its struct, say. */
enum {
    MARK_SEEN = 1 << 0,
    MARK_VOLATILE = 1 << 1,
    MARK_READ_ONLY = 1 << 2,
    MARK_ALIASED = 1 << 3,
    MARK_BLOCK = 1 << 4,
    MARK_BUFFER_BLOCK = 1 << 5,
};

typedef struct Marks {
    const Ir *ir;
    uint32_t found, read_only_members;
} Marks;

void access_free(Accesses *accesses) {
    map_free(&accesses->marks);
}

static void note_mark(void *data, Decoration decoration) {
    Marks *marks = data;
    uint32_t kind = decoration.kind;
    uint64_t built_in =
        kind == SpvDecorationBuiltIn ? annotation_parameter(marks->ir, decoration) : SpvBuiltInMax;
    if (kind == SpvDecorationVolatile || built_in == SpvBuiltInHelperInvocation ||
        built_in == SpvBuiltInRayTmaxKHR)
        marks->found |= MARK_VOLATILE;
    else if (kind == SpvDecorationNonWritable && decoration.member != ANNOTATION_NO_MEMBER)
        marks->read_only_members++;
    else if (kind == SpvDecorationNonWritable)
        marks->found |= MARK_READ_ONLY;
    else if (kind == SpvDecorationAliased)
        marks->found |= MARK_ALIASED;
    else if (kind == SpvDecorationBlock || kind == SpvDecorationBufferBlock)
        marks->found |= kind == SpvDecorationBlock ? MARK_BLOCK : MARK_BUFFER_BLOCK;
}

static uint32_t marks_of(Accesses *accesses, IdRef id) {
    Marks marks = {accesses->ir, map_get(&accesses->marks, id), 0};
    if (marks.found)
        return marks.found;
    annotation_visit(accesses->ir, id, note_mark, &marks);
    const Type *type = type_declared(accesses->ir, id);
    if (type_is(type, TYPE_STRUCT) && marks.read_only_members == type->count)
        marks.found |= MARK_READ_ONLY;
    map_put(&accesses->marks, id, marks.found | MARK_SEEN);
    return marks.found;
}

/* Memory of which nothing is known counts as a block that may be written. */
static uint32_t marks_of_variable(Accesses *accesses, InstRef variable) {
    IdRef id = ir_inst(accesses->ir, variable)->result;
    const Type *type = type_innermost(type_pointee(accesses->ir, type_of(accesses->ir, id)));
    return marks_of(accesses, id) | (type ? marks_of(accesses, type->id) : MARK_BUFFER_BLOCK);
}

static Access access_through(Accesses *accesses, IdRef pointer) {
    const Ir *ir = accesses->ir;
    const Type *type = type_of(ir, pointer);
    if (!type_is(type, TYPE_POINTER) || type->storage == SpvStorageClassGeneric)
        return (Access){.spaces = SPACE_ALL};
    InstRef root = pointer_root(ir, pointer);
    uint32_t opcode = ir_inst(ir, root)->opcode;
    InstRef variable = opcode_is(opcode, FAMILY_VARIABLE) ? root : 0;
    if (type->storage == SpvStorageClassFunction) {
        bool is_callers = opcode == SpvOpFunctionParameter && !accesses->has_addresses;
        return (Access){variable,
                        variable     ? SPACE_LOCAL
                        : is_callers ? SPACE_PARAMETER
                                     : SPACE_LOCAL | SPACE_PARAMETER,
                        false};
    }
    uint32_t marks = marks_of_variable(accesses, variable);
    bool is_uniform = type->storage == SpvStorageClassUniform && !(marks & MARK_BUFFER_BLOCK);
    bool is_fixed = is_uniform || (marks & (MARK_READ_ONLY | MARK_ALIASED)) == MARK_READ_ONLY;
    if (marks & MARK_VOLATILE)
        return (Access){0, SPACE_PRIVATE | SPACE_BUFFER, true};
    switch (type->storage) {
    case SpvStorageClassInput:
    case SpvStorageClassUniformConstant:
    case SpvStorageClassPushConstant:
    case SpvStorageClassShaderRecordBufferKHR:
        return (Access){0};
    case SpvStorageClassWorkgroup:
        /* Its blocks all start at the same address. */
        return (Access){marks & (MARK_BLOCK | MARK_BUFFER_BLOCK) ? 0 : variable, SPACE_PRIVATE,
                        false};
    case SpvStorageClassPrivate:
    case SpvStorageClassOutput:
        return (Access){variable, SPACE_PRIVATE, false};
    default:
        return (Access){.spaces = is_fixed ? 0 : SPACE_BUFFER};
    }
}

Access access_read(Accesses *accesses, InstRef inst) {
    const Ir *ir = accesses->ir;
    OpcodeFlags flags = ir_flags(ir, inst);
    if (ir_inst(ir, inst)->opcode == SpvOpLoad && !(flags & OP_UNKNOWN)) {
        Access read = access_through(accesses, ir_arg_id(ir, inst, 0));
        read.is_volatile |= pointer_is_volatile_access(ir, inst);
        return read;
    }
    return (Access){.spaces = flags & OP_READS        ? SPACE_ALL
                              : flags & OP_CONVERGENT ? SPACE_GROUP
                                                      : 0};
}

uint8_t access_spaces_written(const Accesses *accesses, InstRef inst) {
    const Inst *at = ir_inst(accesses->ir, inst);
    OpcodeFlags flags = ir_flags(accesses->ir, inst);
    if (at->flags & INST_OPAQUE || (flags & OP_UNKNOWN && accesses->has_addresses))
        return SPACE_ALL;
    if (flags & (OP_SIDE_EFFECT | OP_BARRIER | OP_ATOMIC))
        return SPACE_PRIVATE | SPACE_BUFFER | SPACE_GROUP;
    return flags & OP_WRITES && !pointer_writes_first_arg(at->opcode) ? SPACE_BUFFER : 0;
}

Access access_written_through(Accesses *accesses, InstRef inst, uint32_t arg) {
    const Ir *ir = accesses->ir;
    IdRef id = ir_arg_id(ir, inst, arg);
    bool writes = pointer_writes_first_arg(ir_inst(ir, inst)->opcode)
                      ? arg == 0
                      : type_is(type_of(ir, id), TYPE_POINTER) && ir_flags(ir, inst) & OP_WRITES &&
                            ir_inst(ir, ir_definition(ir, id))->opcode != SpvOpFunction;
    return writes ? access_through(accesses, id) : (Access){0};
}

bool access_changes(Accesses *accesses, InstRef inst, Access read) {
    if (!read.spaces || !(ir_flags(accesses->ir, inst) & OP_EFFECTS))
        return false;
    if (access_spaces_written(accesses, inst) & read.spaces)
        return true;
    for (uint32_t i = 0; i < ir_arg_count(accesses->ir, inst); i++) {
        Access written = access_written_through(accesses, inst, i);
        if (written.spaces & read.spaces &&
            (!written.variable || !read.variable || written.variable == read.variable))
            return true;
    }
    return false;
}

/* glslang calls the copy of an argument "param", and DXC "param.var.x". */
static bool is_made_up(const Ir *ir, IdRef variable) {
    if (!ir_id(ir, variable)->annotations)
        return ir_is_numbered(ir, variable);
    Arena arena = {0};
    Str name = annotation_name(&arena, ir, variable, ANNOTATION_NO_MEMBER);
    bool is_copy = str_equal(name, STR("param")) || str_starts_with(name, STR("param.var."));
    arena_free(&arena);
    return is_copy;
}

Temporary access_temporary(const Accesses *accesses, IdRef variable) {
    const Ir *ir = accesses->ir;
    InstRef definition = ir_sound_definition(ir, variable);
    if (ir_inst(ir, definition)->opcode != SpvOpVariable || ir_is_global(ir, definition) ||
        ir_id(ir, variable)->use_count != 2 || ir_arg_count(ir, definition) != 1)
        return (Temporary){0};
    Temporary found = {0};
    IR_EACH_USE (use, ir, variable) {
        uint32_t opcode = ir_inst(ir, use->inst)->opcode;
        PointerUse how = pointer_use(ir, use);
        if (opcode == SpvOpStore && how == POINTER_WRITTEN)
            found.store = use->inst;
        else if ((opcode == SpvOpLoad && how == POINTER_READ) ||
                 (opcode == SpvOpFunctionCall && !accesses->has_addresses))
            found.reader = use->inst;
    }
    bool hands_on = found.store && found.reader && ir_inst(ir, found.store)->block &&
                    ir_inst(ir, found.store)->block == ir_inst(ir, found.reader)->block &&
                    ir_inst(ir, found.store)->function == ir_inst(ir, definition)->function &&
                    ir_is_before(ir, found.store, found.reader) && is_made_up(ir, variable);
    return hands_on ? found : (Temporary){0};
}
