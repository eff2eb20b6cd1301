/* A first pass, in the order of the text, finds all that the function may do. Where it matters, a
 * second follows the CFG, to learn what is sure to be written before it is read or the function
 * returns. */
#include "analysis/flow/calls/scan.h"

#include "analysis/eval/graph/node.h"
#include "analysis/ir/pointer.h"

/* A small composite of the function's own has a bit for each part, since compilers fill those one
 * part at a time. */
enum { MAX_OWN_BITS = 256, MAX_PARTS_TOLD_APART = 8 };

/* What is sure to have been written. */
typedef struct Written {
    GlobalSet globals;
    uint64_t parameters;
    uint64_t own[MAX_OWN_BITS / 64];
} Written;

typedef struct Scan {
    Summaries *summaries;
    Globals *globals;
    const Ir *ir;
    InstRef function;
    Summary summary;
    Map places; /* from a parameter to its number, or a variable to its first bit; plus one */
    uint32_t own_bits;
    bool follows_paths;
    bool has_lost_track; /* of where a pointer comes from */
    Written written;
} Scan;

static uint32_t bits_of(const Ir *ir, IdRef variable) {
    const Type *type = type_pointee(ir, type_of(ir, variable));
    return type && type->count && type->count <= MAX_PARTS_TOLD_APART ? type->count : 1;
}

static void access_own(Scan *scan, InstRef variable, IdRef pointer, Usage usage) {
    const Ir *ir = scan->ir;
    IdRef whole = ir_inst(ir, variable)->result;
    uint32_t first = map_get(&scan->places, variable), count = bits_of(ir, whole);
    if (!first--) {
        scan->summary.reads_unset |= (usage & USAGE_READS) != 0;
        return;
    }
    if (pointer != whole) {
        Arena arena = {0};
        Place place = place_of_pointer(&arena, ir, pointer);
        if (place.count != 1 || count == 1)
            usage &= (Usage)~USAGE_ALWAYS_WRITES;
        if (place.count && count > 1) {
            first += place.indices[0];
            count = 1;
        }
        arena_free(&arena);
    }
    for (uint32_t bit = first; bit < first + count; bit++) {
        uint64_t *word = &scan->written.own[bit / 64], mask = UINT64_C(1) << bit % 64;
        scan->summary.reads_unset |= usage & USAGE_READS && !(*word & mask);
        if (usage & USAGE_ALWAYS_WRITES)
            *word |= mask;
    }
}

static void access_parameter(Scan *scan, uint32_t number, Usage usage) {
    uint64_t mask = UINT64_C(1) << number;
    if (scan->written.parameters & mask)
        usage &= (Usage)~USAGE_READS;
    scan->summary.parameters[number] |= usage & (Usage)~USAGE_ALWAYS_WRITES;
    if (usage & USAGE_ALWAYS_WRITES && scan->follows_paths)
        scan->written.parameters |= mask;
}

static void access_globals(Scan *scan, const GlobalSet *globals, Usage usage) {
    for (unsigned i = 0; usage & USAGE_READS && i < GLOBAL_SET_WORDS; i++)
        scan->summary.reads.words[i] |= globals->words[i] & ~scan->written.globals.words[i];
    if (usage & USAGE_WRITES)
        global_set_add_all(&scan->summary.writes, globals);
    if (usage & USAGE_ALWAYS_WRITES && scan->follows_paths)
        global_set_add_all(&scan->written.globals, globals);
}

/* Whether the caller's own variables are all that such a parameter can point to. */
static bool is_callers_memory(const Scan *scan, const Type *pointer) {
    return pointer->storage == SpvStorageClassFunction ||
           globals_may_be_followed(scan->globals, pointer);
}

/* Returns whether the memory is one that others can reach, and that may change. */
static bool access_memory(Scan *scan, IdRef pointer, const Type *type, Usage usage) {
    const Ir *ir = scan->ir;
    InstRef root = pointer_root(ir, pointer);
    const Inst *inst = ir_inst(ir, root);
    const Global *global = globals_get(scan->globals, inst->result);
    if (!root || (inst->function && inst->function != scan->function)) {
        scan->has_lost_track = true;
        return true;
    }
    scan->summary.has_pins |= pins_name(&scan->globals->pins, inst->result);
    if (inst->opcode == SpvOpVariable && inst->function) {
        if (scan->follows_paths)
            access_own(scan, root, pointer, usage);
        return false;
    }
    if (pointer != inst->result)
        usage &= (Usage)~USAGE_ALWAYS_WRITES;
    if (inst->opcode == SpvOpFunctionParameter && inst->function) {
        access_parameter(scan, map_get(&scan->places, root) - 1, usage);
        return !is_callers_memory(scan, type) && type->storage != SpvStorageClassUniformConstant;
    }
    if (inst->opcode != SpvOpVariable) {
        if (globals_may_be_followed(scan->globals, type))
            access_globals(scan, &scan->globals->all_followed, usage & (Usage)~USAGE_ALWAYS_WRITES);
        return true;
    }
    if (globals_fixed_contents(scan->globals, inst->result))
        return false;
    if (global->followed) {
        GlobalSet one = {0};
        global_set_add(&one, global->followed - 1U);
        access_globals(scan, &one, usage);
    }
    return !global->followed && !(global->is_read_only && usage == USAGE_READS);
}

/* The operands are taken from the last, so that a copy reads before it writes. `mask` chooses the
 * accesses to note. */
static void scan_operands(Scan *scan, InstRef inst, const Summary *callee, Usage mask) {
    const Ir *ir = scan->ir;
    bool is_plain = callee || ir_inst(ir, inst)->opcode == SpvOpLoad ||
                    pointer_writes_first_arg(ir_inst(ir, inst)->opcode);
    for (uint32_t i = ir_arg_count(ir, inst); i-- > (callee != NULL);) {
        const Type *type = type_of(ir, ir_arg_id(ir, inst, i));
        if (!type_is(type, TYPE_POINTER))
            continue;
        Usage usage = summary_usage(ir, callee, ir_arg(ir, inst, i)) & mask;
        bool is_shared = usage && access_memory(scan, ir_arg_id(ir, inst, i), type, usage);
        scan->summary.is_repeatable &= !(usage & USAGE_ESCAPES) || (!is_plain && is_shared);
        if (is_shared && is_plain)
            scan->summary.flags |=
                (usage & USAGE_READS ? OP_READS : 0) | (usage & USAGE_WRITES ? OP_WRITES : 0);
    }
}

/* A callee may read through one argument before it writes through another. */
static void scan_call(Scan *scan, InstRef call) {
    const Summary *callee = summary_of_call(scan->summaries, call);
    Summary *summary = &scan->summary;
    summary->flags |= callee->flags;
    summary->is_repeatable &= callee->is_repeatable;
    summary->identity |= callee->identity;
    summary->uses_undef |= callee->uses_undef;
    summary->reads_unset |= callee->reads_unset;
    summary->has_pins |= callee->has_pins;
    access_globals(scan, &callee->reads, USAGE_READS);
    scan_operands(scan, call, callee, USAGE_READS);
    scan_operands(scan, call, callee, (Usage)~USAGE_READS);
    access_globals(scan, &callee->writes, USAGE_WRITES);
    access_globals(scan, &callee->always_writes, USAGE_ALWAYS_WRITES);
}

static Assumes identity_of(const Scan *scan, InstRef inst) {
    const Ir *ir = scan->ir;
    uint32_t first = 0;
    Code code = ir_code(ir, inst, &first);
    Assumes assumes = node_identity_of(code, globals_mode(scan->globals, inst),
                                       type_declared(ir, ir_inst(ir, inst)->type));
    bool knows_limits = true;
    for (uint32_t i = first + 1; assumes == ASSUMES_DEFINED && i < ir_arg_count(ir, inst); i++)
        knows_limits &=
            value_is_exact(globals_get(scan->globals, ir_arg_id(ir, inst, i))->folded.value);
    return assumes == ASSUMES_DEFINED && knows_limits ? 0 : assumes;
}

static void scan_inst(Scan *scan, InstRef ref) {
    const Ir *ir = scan->ir;
    const Inst *inst = ir_inst(ir, ref);
    Summary *summary = &scan->summary;
    if (inst->opcode == SpvOpFunctionCall) {
        scan_call(scan, ref);
        return;
    }
    OpcodeFlags flags = globals_flags(scan->globals, ref);
    /* Only a physical pointer may step out of the part of a variable that was passed. */
    const Type *type =
        opcode_is(inst->opcode, FAMILY_POINTER_CHAIN) ? type_declared(ir, inst->type) : NULL;
    scan->has_lost_track |= type_is(type, TYPE_POINTER) && !scan->globals->has_addresses &&
                            is_callers_memory(scan, type);
    if (inst->opcode == SpvOpVariable && ir_arg_id(ir, ref, 1) && scan->follows_paths)
        access_own(scan, ref, inst->result, USAGE_ALWAYS_WRITES);
    if (inst->opcode == SpvOpLoad || inst->opcode == SpvOpStore || inst->opcode == SpvOpCopyMemory)
        flags &= ~(OpcodeFlags)(OP_READS | OP_WRITES);
    else if (!(flags & (OP_PURE | OP_STRUCTURAL | OP_TERMINATOR)) && inst->opcode != SpvOpPhi &&
             !(inst->flags & INST_DEBUG))
        summary->is_repeatable = false;
    summary->flags |= flags & OP_ANYTHING;
    if (scan->follows_paths && summary->is_repeatable && flags & OP_PURE)
        summary->identity |= identity_of(scan, ref);
    const GlobalSet *unnamed = globals_reached_unnamed(scan->globals, flags);
    if (unnamed)
        access_globals(scan, unnamed, USAGE_READS | USAGE_WRITES);
    scan_operands(scan, ref, NULL, (Usage)~0U);
}

/* The first pass */

/* An id of another function is refused too, since an edit there would go unnoticed here. */
static bool is_sound(Scan *scan, InstRef ref) {
    const Ir *ir = scan->ir;
    const Inst *inst = ir_inst(ir, ref);
    if (inst->flags & INST_OPAQUE || ir_is_duplicate(ir, inst->result) ||
        (inst->type && !type_declared(ir, inst->type)))
        return false;
    for (uint32_t i = 0; !(inst->flags & INST_DEBUG) && i < ir_arg_count(ir, ref); i++) {
        IdRef id = ir_arg_id(ir, ref, i);
        InstRef definition = ir_sound_definition(ir, id);
        const Inst *defined = ir_inst(ir, definition);
        if (id && !definition)
            return false;
        if (ir_is_global(ir, definition))
            scan->summary.uses_undef |= globals_get(scan->globals, id)->is_arbitrary;
        else if (defined->function != scan->function && defined->opcode != SpvOpFunction)
            return false;
    }
    return true;
}

/* False if the parameter is one too many, or out of place. */
static bool declare(Scan *scan, InstRef ref) {
    const Ir *ir = scan->ir;
    const Inst *inst = ir_inst(ir, ref);
    Summary *summary = &scan->summary;
    bool is_followed = type_is(type_declared(ir, inst->type), TYPE_POINTER) &&
                       !globals_may_change(scan->globals, inst->result);
    if (inst->opcode == SpvOpFunctionParameter) {
        if (inst->block || summary->parameter_count == MAX_SUMMARY_PARAMETERS)
            return false;
        summary->parameters[summary->parameter_count++] = is_followed ? 0 : USAGE_ANYTHING;
        summary->is_repeatable &=
            is_followed || !type_is(type_declared(ir, inst->type), TYPE_POINTER);
        map_put(&scan->places, ref, summary->parameter_count);
    } else if (is_followed && scan->own_bits + bits_of(ir, inst->result) <= MAX_OWN_BITS) {
        map_put(&scan->places, ref, scan->own_bits + 1);
        scan->own_bits += bits_of(ir, inst->result);
    }
    return true;
}

static SummaryKind check_and_declare(Scan *scan) {
    const Ir *ir = scan->ir;
    IR_EACH_IN_FUNCTION (ref, ir, scan->function) {
        const Inst *inst = ir_inst(ir, ref);
        bool declares = inst->opcode == SpvOpFunctionParameter || inst->opcode == SpvOpVariable;
        if (!is_sound(scan, ref))
            return SUMMARY_BROKEN;
        if (declares && !declare(scan, ref))
            return inst->block ? SUMMARY_BROKEN : SUMMARY_TOO_LARGE;
        scan->summary.uses_undef |= inst->opcode == SpvOpUndef;
        scan->summary.has_pins |=
            inst->flags & INST_PINNED || pins_name(&scan->globals->pins, inst->result);
        scan->summaries->work++;
    }
    return SUMMARY_KNOWN;
}

/* The second pass */

static void keep_common(Written *written, const Written *other) {
    written->parameters &= other->parameters;
    for (unsigned i = 0; i < GLOBAL_SET_WORDS; i++)
        written->globals.words[i] &= other->globals.words[i];
    for (unsigned i = 0; i < COUNT_OF(written->own); i++)
        written->own[i] &= other->own[i];
}

/* A path only ever adds to what is written, so the back edge of a loop takes nothing away. */
static Written written_before(const Cfg *cfg, const Written *after, BlockRef block) {
    BlockList sources = cfg->blocks[block].predecessors;
    uint32_t forward = cfg_count_below(sources, block);
    if (!forward || cfg->blocks[block].irreducible)
        return (Written){0};
    Written written = after[sources.items[0]];
    for (uint32_t i = 1; i < forward; i++)
        keep_common(&written, &after[sources.items[i]]);
    return written;
}

/* A parameter that is no pointer counts as one that escapes. */
static bool is_followed_pointer(const Summary *summary, uint32_t number) {
    return !(summary->parameters[number] & USAGE_ESCAPES);
}

static void follow_paths(Scan *scan, Arena *arena, const Cfg *cfg) {
    const Ir *ir = scan->ir;
    Summary *summary = &scan->summary;
    Written *after = ARENA_NEW(arena, Written, cfg->reachable_count + 1), returned = {0};
    bool returns = false;
    scan->follows_paths = true;
    summary->reads = (GlobalSet){0};
    for (uint32_t i = 0; i < summary->parameter_count; i++)
        if (is_followed_pointer(summary, i))
            summary->parameters[i] &= (Usage)~USAGE_READS;
    for (BlockRef block = 1; block <= cfg->reachable_count; block++) {
        scan->written = written_before(cfg, after, block);
        IR_EACH_IN_BLOCK (inst, ir, cfg->blocks[block].label) {
            scan_inst(scan, inst);
            if (inst == cfg->blocks[block].terminator)
                break;
        }
        after[block] = scan->written;
        unsigned last = ir_inst(ir, cfg->blocks[block].terminator)->opcode;
        if (last != SpvOpReturn && last != SpvOpReturnValue)
            continue;
        if (returns)
            keep_common(&returned, &scan->written);
        else
            returned = scan->written;
        returns = true;
    }
    /* What was never stored may differ from call to call. */
    summary->is_repeatable &= !summary->reads_unset;
    summary->always_writes = returned.globals;
    for (uint32_t i = 0; i < summary->parameter_count; i++)
        summary->parameters[i] |= returned.parameters >> i & 1 ? USAGE_ALWAYS_WRITES : 0;
}

static SummaryKind scan_body(Scan *scan) {
    const Ir *ir = scan->ir;
    Summary *summary = &scan->summary;
    SummaryKind kind = check_and_declare(scan);
    if (kind != SUMMARY_KNOWN)
        return kind;
    IR_EACH_IN_FUNCTION (inst, ir, scan->function)
        scan_inst(scan, inst);
    if (scan->has_lost_track)
        return SUMMARY_BROKEN;
    bool writes = !global_set_is_empty(&summary->writes);
    for (uint32_t i = 0; i < summary->parameter_count; i++)
        writes |= is_followed_pointer(summary, i) && summary->parameters[i] & USAGE_WRITES;
    summary->has_outputs =
        writes || !type_is(type_declared(ir, ir_inst(ir, scan->function)->type), TYPE_VOID);
    summary->is_repeatable &= !summary->flags && !summary->uses_undef;
    if (!summary->has_outputs && !summary->is_repeatable)
        return SUMMARY_KNOWN;
    Arena arena = {0};
    const Cfg *cfg = cfg_build(&arena, ir, scan->function);
    if (cfg->incomplete)
        kind = SUMMARY_BROKEN;
    else
        follow_paths(scan, &arena, cfg);
    arena_free(&arena);
    return kind;
}

static Scan scan_of(Summaries *summaries, InstRef function) {
    return (Scan){.summaries = summaries,
                  .globals = summaries->globals,
                  .ir = summaries->globals->ir,
                  .function = function,
                  .summary = {.is_repeatable = true}};
}

Summary scan_function(Summaries *summaries, InstRef function) {
    Scan scan = scan_of(summaries, function);
    SummaryKind kind = scan_body(&scan);
    map_free(&scan.places);
    scan.summary.identity = scan.summary.is_repeatable ? scan.summary.identity : 0;
    return kind == SUMMARY_KNOWN ? scan.summary : summary_worst(scan.globals, kind);
}

bool scan_passes_over(Summaries *summaries, const Summary *summary, InstRef inst) {
    Scan scan = scan_of(summaries, ir_inst(summaries->globals->ir, inst)->function);
    scan.follows_paths = true;
    scan.summary.is_repeatable = summary->is_repeatable;
    const Summary blank = scan.summary;
    if (!ir_computes_from_values(scan.ir, inst) || !is_sound(&scan, inst))
        return false;
    scan_inst(&scan, inst);
    return !memcmp(&scan.summary, &blank, sizeof blank);
}
