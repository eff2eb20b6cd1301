/* Whether a name still means a value at some later place. It walks back from the place along every
 * path, and the answer is no unless they all soon reach the instruction that gave the name. */
#include "analysis/ir/annotation.h"
#include "analysis/ir/names.h"
#include "analysis/ir/opcode.h"
#include "analysis/ir/pointer.h"
#include "analysis/print/view.h"

enum { MAX_STEPS = 400, MAX_USES = 32, MAX_NAMES_TRIED = 4 };

typedef struct Holding {
    InstRef since;
    Access read; /* must not be written */
    Str name;    /* must not be given to another value, if it is set */
    IdRef value;
} Holding;

/* A name that an instruction gives: to its result, by a DebugValue, or by a store to a variable. */
typedef struct Naming {
    Str name;
    IdRef value; /* 0 if only a part of what has the name gets a value */
} Naming;

static Naming naming_by(Viewer *viewer, InstRef ref) {
    const Ir *ir = viewer->printer.ir;
    Arena *arena = viewer->printer.arena;
    const Inst *inst = ir_inst(ir, ref);
    if (names_is_debug(ir, ref, "DebugValue")) {
        InstRef string = names_debug_string(ir, ir_definition(ir, ir_arg_id(ir, ref, 2)));
        return (Naming){ir_string(arena, ir, ir_arg(ir, string, 0)),
                        ir_arg_count(ir, ref) > 5 ? 0 : ir_arg_id(ir, ref, 3)};
    }
    if (inst->opcode != SpvOpStore)
        return (Naming){annotation_name(arena, ir, inst->result, ANNOTATION_NO_MEMBER),
                        inst->result};
    IdRef variable = ir_inst(ir, pointer_root(ir, ir_arg_id(ir, ref, 0)))->result;
    return (Naming){names_in_source(arena, ir, variable),
                    ir_arg_id(ir, ref, 0) == variable ? ir_arg_id(ir, ref, 1) : 0};
}

/* Walks pass the same instructions again and again, so the hash of each one's name is kept. */
static bool gives_name_away(Viewer *viewer, InstRef ref, const Holding *holding, uint32_t hash) {
    const Ir *ir = viewer->printer.ir;
    const Inst *inst = ir_inst(ir, ref);
    if (inst->opcode != SpvOpStore && !(inst->flags & INST_DEBUG) &&
        !ir_id(ir, inst->result)->annotations)
        return false;
    struct RecentName *recent = &viewer->recent_names[ir_index(ir, ref) % VIEW_RECENT_NAMES];
    if (recent->inst == ref && recent->hash != hash)
        return false;
    Naming naming = naming_by(viewer, ref);
    *recent = (struct RecentName){ref, str_hash(naming.name)};
    return naming.value != holding->value && str_equal(naming.name, holding->name);
}

/* False if no block is known to lead here, or too many do. */
static bool add_predecessors(Viewer *viewer, InstRef label) {
    const Ir *ir = viewer->printer.ir;
    IdRef id = ir_inst(ir, label)->result;
    bool has_any = false;
    if (ir_id(ir, id)->use_count > MAX_USES || ir_sound_definition(ir, id) != label)
        return false;
    IR_EACH_USE (use, ir, id) {
        const Inst *user = ir_inst(ir, use->inst);
        if (user->flags & INST_OPAQUE)
            return false;
        if (!opcode_has(user->opcode, OP_TERMINATOR))
            continue;
        bool is_new = has_any = true;
        ARRAY_EACH (seen, viewer->branches)
            is_new &= *seen != use->inst;
        if (is_new)
            array_push(&viewer->branches, use->inst);
    }
    return has_any;
}

static bool holds(Viewer *viewer, const Holding *holding) {
    const Ir *ir = viewer->printer.ir;
    if (holding->since == viewer->place || (!holding->read.spaces && !holding->name.length))
        return true;
    if (ir_index(ir, viewer->place) - ir_index(ir, holding->since) > MAX_STEPS)
        return false;
    viewer->branches.count = 0;
    uint32_t hash = str_hash(holding->name);
    InstRef at = ir_previous(ir, viewer->place);
    for (uint32_t steps = 0, next = 0; at && steps < MAX_STEPS; steps++) {
        bool is_label = ir_inst(ir, at)->opcode == SpvOpLabel;
        if (at != holding->since) {
            bool is_lost =
                is_label ? !add_predecessors(viewer, at)
                         : !ir_inst(ir, at)->block ||
                               access_changes(&viewer->accesses, at, holding->read) ||
                               (holding->name.length && gives_name_away(viewer, at, holding, hash));
            if (is_lost)
                return false;
            if (!is_label) {
                at = ir_previous(ir, at);
                continue;
            }
        }
        if (next == viewer->branches.count)
            return true;
        at = viewer->branches.items[next++];
    }
    return false;
}

bool holds_read(Viewer *viewer, InstRef inst, Access read) {
    return !read.is_volatile && holds(viewer, &(Holding){.since = inst, .read = read});
}

/* The name that a use gives to its id: a DebugValue's, or that of the variable that it is stored
 * to. */
static Holding holding_from(Viewer *viewer, const Operand *use) {
    const Ir *ir = viewer->printer.ir;
    Arena *arena = viewer->printer.arena;
    Holding holding = {.since = use->inst, .value = use->value};
    InstRef string = names_given_by(ir, use);
    if (string) {
        holding.name = ir_string(arena, ir, ir_arg(ir, string, 0));
    } else if (ir_inst(ir, use->inst)->opcode == SpvOpStore && ir_arg_index(ir, use) == 1) {
        IdRef variable = ir_arg_id(ir, use->inst, 0);
        holding.read = access_written_through(&viewer->accesses, use->inst, 0);
        if (holding.read.variable && holding.read.variable == ir_sound_definition(ir, variable) &&
            !annotation_has(ir, variable, SpvDecorationRelaxedPrecision) &&
            !access_temporary(&viewer->accesses, variable).store)
            holding.name = names_in_source(arena, ir, variable);
    }
    return holding;
}

Expr *holds_name(Viewer *viewer, InstRef inst) {
    const Ir *ir = viewer->printer.ir;
    Arena *arena = viewer->printer.arena;
    IdRef id = ir_inst(ir, inst)->result;
    Holding own = {.since = inst, .value = id};
    if (ir_id(ir, id)->annotations)
        own.name = annotation_name(arena, ir, id, ANNOTATION_NO_MEMBER);
    if (own.name.length && holds(viewer, &own))
        return expr_word(arena, names_identifier(arena, own.name), id);
    /* The latest that is above the place comes first, in whatever order the uses are listed. */
    InstRef limit = viewer->place;
    for (unsigned tried = 0; tried < MAX_NAMES_TRIED && ir_id(ir, id)->use_count <= MAX_USES;
         tried++) {
        Holding latest = {0};
        IR_EACH_USE (use, ir, id) {
            if (!ir_is_before(ir, use->inst, limit) ||
                (latest.since && ir_is_before(ir, use->inst, latest.since)))
                continue;
            Holding holding = holding_from(viewer, use);
            latest = holding.name.length ? holding : latest;
        }
        if (!latest.since)
            break;
        if (holds(viewer, &latest))
            return expr_word(arena, names_identifier(arena, latest.name),
                             latest.read.variable ? ir_inst(ir, latest.read.variable)->result : id);
        limit = latest.since;
    }
    return NULL;
}
