#include "analysis/flow/globals.h"

#include "analysis/ir/annotation.h"
#include "analysis/ir/capability.h"
#include "analysis/ir/pointer.h"

enum { TOLERATED_GARBAGE = 256 * 1024 };

const Global *globals_get(const Globals *globals, IdRef id) {
    static const Global nothing;
    uint32_t at = map_get(&globals->index, id);
    return at ? &globals->facts.items[at - 1] : &nothing;
}

static Global *entry_of(Globals *globals, IdRef id) {
    uint32_t at = map_get(&globals->index, id);
    if (!at) {
        array_push(&globals->facts, (Global){0});
        at = globals->facts.count;
        map_put(&globals->index, id, at);
    }
    return &globals->facts.items[at - 1];
}

const Value *globals_pin(const Globals *globals, Arena *arena, InstRef ref) {
    const Ir *ir = globals->ir;
    const Inst *inst = ir_inst(ir, ref);
    Str text = {0};
    if (inst->flags & INST_PINNED)
        text = text_view(ir->text, ir_pin_span(ir, ref));
    ARRAY_EACH (pin, globals->pins)
        if (str_equal(pin->id, ir_id_name(ir, inst->result)))
            text = pin->value;
    if (!text.length)
        return NULL;
    return value_parse(arena, type_declared(ir, inst->type), text, ASSUMES_PINNED);
}

/* Only earlier ids count, so that one pass in the order of the text is enough. */
static const Global *operand_fact(const Globals *globals, InstRef user, IdRef id) {
    bool earlier = ir_is_before(globals->ir, ir_definition(globals->ir, id), user);
    return globals_get(globals, earlier ? id : 0);
}

static Folded fold_operation(Globals *globals, InstRef inst, const Type *type) {
    const Ir *ir = globals->ir;
    Arena scratch = {0};
    uint32_t first = 0, count = ir_arg_count(ir, inst);
    const Type **types = ARENA_NEW(&scratch, const Type *, count);
    const Value **values = ARENA_NEW(&scratch, const Value *, count);
    uint32_t *literals = ARENA_NEW(&scratch, uint32_t, count);
    Operation operation = {.code = ir_code(ir, inst, &first),
                           .mode = mode_of(ir, &globals->modes, inst),
                           .type = type,
                           .types = types,
                           .values = values,
                           .literals = literals};
    for (uint32_t i = first; i < count; i++) {
        IdRef id = ir_arg_id(ir, inst, i);
        if (id) {
            types[operation.count] = type_of(ir, id);
            values[operation.count++] = operand_fact(globals, inst, id)->folded.value;
        } else {
            literals[operation.literal_count++] = ir_arg(ir, inst, i)->value;
        }
    }
    Folded folded = fold(&globals->arena, &operation);
    arena_free(&scratch);
    return folded;
}

static Folded evaluate(Globals *globals, InstRef inst) {
    const Ir *ir = globals->ir;
    Arena *arena = &globals->arena;
    const Type *type = type_declared(ir, ir_inst(ir, inst)->type);
    const Value *pinned = globals_pin(globals, arena, inst);
    unsigned opcode = ir_inst(ir, inst)->opcode;
    /* In a fragment, the function around an instruction may be what is missing. */
    bool may_fold = grammar_is_constant(opcode) || text_origin(ir->text)->has_holes;
    if (pinned || !type || !may_fold)
        return (Folded){.value = pinned};

    Assumes assumes = opcode >= SpvOpSpecConstantTrue ? ASSUMES_SPEC_DEFAULTS : 0;
    switch (opcode) {
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse: {
        bool truth = opcode == SpvOpConstantTrue || opcode == SpvOpSpecConstantTrue;
        return (Folded){.value = type->kind == TYPE_BOOL ? value_scalar(arena, type, truth, assumes)
                                                         : NULL};
    }
    case SpvOpConstant:
    case SpvOpSpecConstant:
        return (Folded){.value = value_scalar(arena, type, ir_arg_literal(ir, inst, 0), assumes)};
    case SpvOpConstantNull:
        return (Folded){.value = value_zero(arena, type)};
    default:
        return fold_operation(globals, inst, type);
    }
}

typedef struct Marks {
    const Ir *ir;
    uint8_t found;
    Map members; /* by member: the bits that all must have */
} Marks;

static uint8_t mark_of(const Ir *ir, Decoration decoration) {
    uint64_t parameter = annotation_parameter(ir, decoration);
    switch (decoration.kind) {
    case SpvDecorationBuiltIn:
        return parameter == SpvBuiltInHelperInvocation || parameter == SpvBuiltInRayTmaxKHR
                   ? MEMORY_CHANGING
                   : 0;
    case SpvDecorationVolatile:
        return MEMORY_CHANGING;
    case SpvDecorationBufferBlock:
        return MEMORY_BUFFER_BLOCK;
    case SpvDecorationAliased:
        return MEMORY_ALIASED;
    case SpvDecorationCoherent:
        return MEMORY_COHERENT;
    case SpvDecorationNonWritable:
        return MEMORY_NON_WRITABLE;
    case SpvDecorationRestrict:
        return MEMORY_RESTRICT;
    default:
        return 0;
    }
}

static void note_mark(void *data, Decoration decoration) {
    Marks *marks = data;
    uint8_t mark = mark_of(marks->ir, decoration);
    if (decoration.member == ANNOTATION_NO_MEMBER || mark & MEMORY_OF_ANY_PART)
        marks->found |= mark;
    else if (mark)
        map_put(&marks->members, decoration.member,
                map_get(&marks->members, decoration.member) | mark);
}

uint8_t globals_memory_marks(const Ir *ir, IdRef id) {
    if (!ir_id(ir, id)->annotations)
        return 0;
    Marks marks = {.ir = ir};
    annotation_visit(ir, id, note_mark, &marks);
    const Type *type = type_declared(ir, id);
    uint8_t of_all = type_is(type, TYPE_STRUCT) && type->count ? UINT8_MAX : 0;
    for (uint32_t i = 0; of_all && i < type->count; i++)
        of_all &= (uint8_t)map_get(&marks.members, i);
    map_free(&marks.members);
    return marks.found | of_all;
}

static uint8_t memory_of(const Globals *globals, InstRef inst) {
    const Ir *ir = globals->ir;
    uint8_t memory = globals_memory_marks(ir, ir_inst(ir, inst)->result);
    for (uint32_t i = 1; i < ir_inst(ir, inst)->operand_count; i++) {
        const Operand *operand = &ir_operands(ir, inst)[i];
        if (operand->form == FORM_ID)
            memory |= operand_fact(globals, inst, operand->value)->memory & MEMORY_OF_ANY_PART;
    }
    return memory;
}

/* SpvStorageClassMax for anything but a variable. */
static uint64_t storage_of(const Ir *ir, InstRef inst) {
    return ir_inst(ir, inst)->opcode == SpvOpVariable ? ir_arg_literal(ir, inst, 0)
                                                      : SpvStorageClassMax;
}

/* NonWritable only says that nothing writes through this variable. Restrict adds that nothing
 * reaches its memory through another. */
static bool is_read_only(const Globals *globals, InstRef inst, uint8_t memory) {
    const Ir *ir = globals->ir;
    uint64_t storage = storage_of(ir, inst);
    if (memory & (MEMORY_CHANGING | MEMORY_ALIASED))
        return false;
    if (storage == SpvStorageClassStorageBuffer || memory & MEMORY_BUFFER_BLOCK) {
        const Type *block = type_pointee(ir, type_of(ir, ir_inst(ir, inst)->result));
        block = type_innermost(block);
        memory |= block ? operand_fact(globals, inst, block->id)->memory : 0;
        return storage != SpvStorageClassMax && memory & MEMORY_NON_WRITABLE &&
               memory & MEMORY_RESTRICT && !(memory & MEMORY_COHERENT);
    }
    return storage == SpvStorageClassInput || storage == SpvStorageClassUniform ||
           storage == SpvStorageClassUniformConstant || storage == SpvStorageClassPushConstant;
}

static Global global_of(Globals *globals, InstRef inst) {
    uint8_t memory = memory_of(globals, inst);
    return (Global){.folded = evaluate(globals, inst),
                    .memory = memory,
                    .is_read_only = is_read_only(globals, inst, memory),
                    .is_aliased_image =
                        memory & MEMORY_ALIASED &&
                        storage_of(globals->ir, inst) == SpvStorageClassUniformConstant};
}

static void derive(Globals *globals, IdRef id) {
    InstRef inst = ir_sound_definition(globals->ir, id);
    pace_tick(globals->ir->pace);
    Global global =
        inst && ir_is_global(globals->ir, inst) ? global_of(globals, inst) : (Global){0};
    const Global *old = globals_get(globals, id);
    globals->aliased_images += global.is_aliased_image;
    globals->is_outdated |= global.is_aliased_image != old->is_aliased_image;
    if (global.folded.value || global.folded.undefined || global.memory || global.is_read_only ||
        map_get(&globals->index, id))
        *entry_of(globals, id) = global;
}

static void collect_asked(const Globals *globals, InstRef inst, U32Array *variables) {
    const Ir *ir = globals->ir;
    for (uint32_t i = 0; i < ir_inst(ir, inst)->operand_count; i++) {
        const Operand *operand = &ir_operands(ir, inst)[i];
        IdRef id = operand->form == FORM_ID ? operand->value : 0;
        IdRef root = ir_inst(ir, pointer_root(ir, id))->result;
        if (globals_get(globals, root)->writes != WRITES_UNKNOWN)
            array_push(variables, root);
    }
}

static void recheck_writes(Globals *globals, const IrChanges *changes, U32Array *changed) {
    U32Array variables = {0};
    ARRAY_EACH (inst, changes->removed)
        collect_asked(globals, *inst, &variables);
    ARRAY_EACH (inst, changes->added)
        collect_asked(globals, *inst, &variables);
    ARRAY_EACH (id, changes->affected)
        IR_EACH_DEFINITION (definition, globals->ir, *id)
            collect_asked(globals, definition->inst, &variables);
    array_sort_unique(&variables);
    ARRAY_EACH (id, variables) {
        uint8_t writes = pointer_is_only_read(globals->ir, *id) ? WRITES_NONE : WRITES_SOME;
        if (writes != globals_get(globals, *id)->writes)
            array_push(changed, *id);
        entry_of(globals, *id)->writes = writes;
    }
    array_free(&variables);
}

void globals_update(Globals *globals, const IrChanges *changes, U32Array *changed) {
    ARRAY_EACH (id, changes->affected)
        derive(globals, *id);
    if (globals->has_asked_writes)
        recheck_writes(globals, changes, changed);
}

static bool has_addresses(const Ir *ir) {
    return capability_is_declared(ir, SpvCapabilityAddresses) ||
           capability_is_declared(ir, SpvCapabilityKernel);
}

bool globals_are_stale(const Globals *globals) {
    ModuleModes modes = mode_of_module(globals->ir);
    return globals->is_outdated || memcmp(&modes, &globals->modes, sizeof modes) != 0 ||
           has_addresses(globals->ir) != globals->has_addresses ||
           (ir_first_hiding_ids(globals->ir) != 0) != globals->hides_ids ||
           globals->arena.used > globals->live_bytes * 2 + TOLERATED_GARBAGE;
}

static void forget(Globals *globals) {
    arena_free(&globals->arena);
    map_free(&globals->index);
    array_free(&globals->facts);
    globals->has_asked_writes = false;
    globals->aliased_images = 0;
}

void globals_rebuild(Globals *globals) {
    const Ir *ir = globals->ir;
    forget(globals);
    globals->modes = mode_of_module(ir);
    globals->has_addresses = has_addresses(ir);
    globals->hides_ids = ir_first_hiding_ids(ir);
    for (InstRef inst = ir_at_index(ir, 0); inst; inst = ir_next(ir, inst))
        if (ir_is_global(ir, inst) && ir_inst(ir, inst)->result)
            derive(globals, ir_inst(ir, inst)->result);
    globals->live_bytes = globals->arena.used;
    globals->is_outdated = false;
}

void globals_free(Globals *globals) {
    forget(globals);
    array_free(&globals->pins);
}

IdRef globals_fixed_contents(Globals *globals, IdRef variable) {
    const Ir *ir = globals->ir;
    IdRef initializer = ir_arg_id(ir, ir_definition(ir, variable), 1);
    if (!initializer || globals_get(globals, variable)->memory & MEMORY_OF_ANY_PART)
        return 0;
    uint64_t storage = storage_of(ir, ir_sound_definition(ir, variable));
    /* In a shader, the application may overwrite a uniform's initialiser. */
    bool is_constant =
        storage == SpvStorageClassUniformConstant && globals->modes.common & MODE_KERNEL;
    if ((storage != SpvStorageClassPrivate && !is_constant) ||
        annotation_has(ir, variable, SpvDecorationLinkageAttributes))
        return 0;
    if (is_constant || globals->hides_ids)
        return is_constant ? initializer : 0;
    Global *global = entry_of(globals, variable);
    if (global->writes == WRITES_UNKNOWN)
        global->writes = pointer_is_only_read(ir, variable) ? WRITES_NONE : WRITES_SOME;
    globals->has_asked_writes = true;
    return global->writes == WRITES_NONE ? initializer : 0;
}
