#include "analysis/check/passes/warnings.h"

#include "analysis/check/passes/indices.h"
#include "analysis/flow/trip_count.h"

/* A smaller function's facts are given back, since they are soon found again. Not so for the few
 * that an edit has changed: the next edit is likely to be there too. */
enum { KEEP_FACTS_FROM = 500, MAX_CHANGED_KEPT = 8 };

/* The `arg` of a note that is on no one argument. */
enum { WHOLE_INST = -1 };
/* What the queries cost, in instructions swept. */
enum { COST_OF_LOOP_QUERY = 50, COST_OF_KEPT_FUNCTION = 2 };

/* Holds no offsets and no names of types, so it outlives edits elsewhere. */
typedef struct Note {
    CheckCode code;
    BlockRef block;
    InstRef inst, last; /* `last` ends a faded block */
    int32_t arg;
    IdRef array, cause; /* of an index that is out of bounds */
    uint32_t length;    /* of that array */
    Assumes assumes;
    uint32_t message; /* an offset in `messages` */
} Note;

typedef struct FunctionNotes {
    uint64_t revision;
    Workgroup workgroup; /* of its entry point, which the revision does not follow */
    bool complete;
    ARRAY(Note) notes;
    Builder messages;
} FunctionNotes;

struct Warnings {
    ARRAY(FunctionNotes) kept;
    Map slots;         /* by OpFunction: an index of `kept`, plus one */
    uint32_t function; /* the index of the one at hand */
    InstRef next;      /* to look at, once its sweep is done */
    BlockRef block;    /* of that */
    uint32_t changed;  /* how many functions it has looked at again */
};

Warnings *warnings_new(void) {
    return memory_zeroed(1, sizeof(Warnings));
}

void warnings_restart(Warnings *warnings) {
    warnings->function = warnings->next = warnings->changed = 0;
}

void warnings_free(Warnings *warnings) {
    ARRAY_EACH (kept, warnings->kept) {
        array_free(&kept->notes);
        builder_free(&kept->messages);
    }
    array_free(&warnings->kept);
    map_free(&warnings->slots);
    free(warnings);
}

typedef struct Visit {
    Warnings *warnings;
    Findings *findings;
    FunctionNotes *notes;
    InstRef function;
    uint32_t work;
    CountedLoop counted;
} Visit;

/* A default is a placeholder as often as not, and a device's choice is no mistake of the author's.
 */
static bool is_certain(Assumes assumes) {
    return !(assumes & ~ASSUMES_PINNED);
}

static void add_note(Visit *visit, Note note, Str message, Assumes assumes) {
    Builder *messages = &visit->notes->messages;
    note.block = visit->warnings->block;
    note.message = (uint32_t)messages->length;
    note.assumes = assumes;
    builder_add(messages, message);
    builder_char(messages, 0);
    array_push(&visit->notes->notes, note);
}

static void check_indices(Visit *visit, InstRef chain) {
    IndexFault fault = indices_check(visit->findings, &visit->counted, chain, &visit->work);
    Note note = {.code = CHECK_OUT_OF_BOUNDS,
                 .inst = chain,
                 .arg = (int32_t)fault.arg,
                 .array = fault.type,
                 .cause = fault.cause,
                 .length = fault.length};
    if (fault.arg)
        add_note(visit, note, fault.how, fault.assumes);
}

static void check_loop(Visit *visit, const Cfg *cfg, BlockRef header) {
    Findings *findings = visit->findings;
    LoopRef loop = loop_headed_by(cfg, header);
    if (!loop)
        return;
    visit->work += COST_OF_LOOP_QUERY;
    TripCount trips =
        trip_count_visiting(findings->module, visit->function, loop, &visit->counted, NULL, NULL);
    if (!trips.never_ends || !is_certain(trips.assumes))
        return;
    const Block *block = &cfg->blocks[header];
    Note note = {.code = CHECK_ENDLESS_LOOP, .arg = WHOLE_INST};
    note.inst = block->merge ? block->merge : block->label;
    add_note(visit, note,
             str_format(&findings->arena, "the loop at %s never ends: no exit can be taken",
                        findings_id(findings, ir_inst(findings->ir, block->label)->result)),
             trips.assumes);
}

/* Structured control flow needs merge and continue blocks even where nothing reaches them. */
static bool is_placeholder(const Ir *ir, const Cfg *cfg, BlockRef block) {
    return !cfg_is_reachable(cfg, block) &&
           ir_next(ir, cfg->blocks[block].label) == cfg->blocks[block].terminator;
}

/* Returns the last instruction that needs no further look. */
static InstRef visit_block(Visit *visit, InstRef label) {
    Findings *findings = visit->findings;
    const Cfg *cfg = facts_cfg(findings->module, visit->function);
    BlockRef block = visit->warnings->block = cfg_block(cfg, label);
    Liveness liveness = facts_liveness(findings->module, visit->function, block);
    if (liveness.executable || liveness.assumes & ASSUMES_APPROXIMATE) {
        check_loop(visit, cfg, block);
        return label;
    }
    InstRef last = cfg->blocks[block].terminator;
    if (last && !is_placeholder(findings->ir, cfg, block))
        add_note(visit, (Note){.code = CHECK_DEAD_BLOCK, .inst = label, .last = last},
                 cfg_is_reachable(cfg, block) ? STR("this block never runs")
                                              : STR("nothing branches to this block"),
                 liveness.assumes);
    return last ? last : label;
}

static void visit_inst(Visit *visit, InstRef inst) {
    Findings *findings = visit->findings;
    const Inst *record = ir_inst(findings->ir, inst);
    if (!record->type || !record->block || record->flags & (INST_DEBUG | INST_OPAQUE))
        return;
    if (opcode_is(record->opcode, FAMILY_CHAIN))
        check_indices(visit, inst);
    Fact fact = facts_of(findings->module, inst);
    /* A load only passes on what was undefined where it was computed. */
    if (fact.undefined && is_certain(fact.undefined->assumes) && record->opcode != SpvOpLoad)
        add_note(visit, (Note){.code = CHECK_UNDEFINED_RESULT, .inst = inst, .arg = WHOLE_INST},
                 str_format(&findings->arena, "%s is undefined: %s",
                            findings_id(findings, record->result), fact.undefined->reason),
                 fact.undefined->assumes);
}

/* Drops the notes from the first affected block in the text on, and returns its start. */
static InstRef resume(Visit *visit) {
    Module *module = visit->findings->module;
    const Ir *ir = visit->findings->ir;
    const Cfg *cfg = facts_cfg(module, visit->function);
    FunctionNotes *kept = visit->notes;
    BlockRef changed =
        kept->complete ? facts_first_changed(module, visit->function, kept->revision) : 0;
    InstRef start = 0;
    for (BlockRef block = changed; changed > 1 && block <= cfg->block_count; block++)
        start = ir_earlier(ir, start, cfg->blocks[block].label);
    start = start ? start : visit->function;
    for (; kept->notes.count; kept->notes.count--) {
        const Note *last = &kept->notes.items[kept->notes.count - 1];
        if (last->block < changed && ir_is_before(ir, cfg->blocks[last->block].label, start))
            break;
        builder_truncate(&kept->messages, last->message);
    }
    kept->complete = false;
    return start;
}

/* Sweeps, then visits. True once the notes are complete. */
static bool visit_function(Visit *visit, uint32_t budget) {
    Warnings *warnings = visit->warnings;
    Module *module = visit->findings->module;
    const Ir *ir = visit->findings->ir;
    if (!warnings->next) {
        if (!facts_advance(module, visit->function, budget - visit->work))
            return false;
        warnings->next = resume(visit);
    }
    InstRef inst = warnings->next, last = inst;
    for (; inst && ir_inst(ir, inst)->function == visit->function; inst = ir_next(ir, last)) {
        if ((visit->work += 2) > budget && inst != warnings->next) {
            warnings->next = inst;
            return false;
        }
        last = ir_inst(ir, inst)->opcode == SpvOpLabel ? visit_block(visit, inst) : inst;
        visit_inst(visit, inst);
    }
    warnings->next = 0;
    bool is_edited = visit->notes->revision && warnings->changed++ < MAX_CHANGED_KEPT;
    visit->notes->revision = facts_revision(module, visit->function);
    visit->notes->complete = true;
    if (!is_edited && ir_index(ir, last) - ir_index(ir, visit->function) < KEEP_FACTS_FROM)
        facts_release(module, visit->function);
    return true;
}

static const char *message_of(const FunctionNotes *notes, const Note *note, Findings *findings) {
    const char *kept = notes->messages.data + note->message;
    if (!note->array || findings->problems >= FINDINGS_LIMIT)
        return kept;
    return findings_format(findings, "the index %s, but %s has %u element%s", kept,
                           findings_type(findings, type_declared(findings->ir, note->array)),
                           note->length, note->length == 1 ? "" : "s");
}

static void report_notes(const FunctionNotes *notes, Findings *findings, bool fade) {
    const Ir *ir = findings->ir;
    ARRAY_EACH (note, notes->notes) {
        if (note->last && !fade)
            continue;
        Anchor place = findings_at_inst(findings, note->inst);
        if (note->last)
            place.span.end = ir_span(ir, note->last).end;
        else if (note->arg != WHOLE_INST)
            place = findings_at(findings, ir_arg(ir, note->inst, (uint32_t)note->arg));
        Diagnostic *diagnostic =
            findings_add(findings, note->code, place, "%s%s%s", message_of(notes, note, findings),
                         note->assumes & ASSUMES_PINNED ? ", with the assumed values" : "",
                         note->assumes & ASSUMES_SPEC_DEFAULTS
                             ? ", with the defaults of the specialization constants"
                             : "");
        findings_relate_definition(findings, diagnostic, note->array);
        findings_relate_definition(findings, diagnostic, note->cause);
    }
}

static FunctionNotes *notes_of(Warnings *warnings, InstRef function) {
    if (!map_get(&warnings->slots, function)) {
        array_push(&warnings->kept, (FunctionNotes){0});
        map_put(&warnings->slots, function, warnings->kept.count);
    }
    return &warnings->kept.items[map_get(&warnings->slots, function) - 1];
}

static void follow_workgroup(Visit *visit) {
    Workgroup now = globals_workgroup_of(facts_globals(visit->findings->module),
                                         ir_inst(visit->findings->ir, visit->function)->result);
    visit->notes->complete &= !memcmp(&now, &visit->notes->workgroup, sizeof now);
    visit->notes->workgroup = now;
}

bool warnings_advance(Warnings *warnings, Findings *findings, bool fade, uint32_t budget) {
    InstList functions = ir_functions(findings->ir);
    Visit visit = {.warnings = warnings, .findings = findings};
    for (; warnings->function < functions.count; warnings->function++) {
        if (visit.work >= budget)
            return false;
        visit.function = functions.items[warnings->function];
        if (!map_get(&findings->broken_functions, visit.function)) {
            uint32_t left = budget - visit.work;
            if (!facts_prepare(findings->module, visit.function, &left))
                return false;
            visit.work = budget - (left ? left : 1);
            visit.notes = notes_of(warnings, visit.function);
            follow_workgroup(&visit);
            bool current =
                visit.notes->complete &&
                visit.notes->revision == facts_revision(findings->module, visit.function);
            bool is_done = current || visit_function(&visit, budget);
            scev_free(&visit.counted.scev);
            visit.counted.function = 0;
            if (!is_done)
                return false;
            report_notes(visit.notes, findings, fade);
        }
        visit.work += COST_OF_KEPT_FUNCTION;
    }
    return true;
}

void warnings_check_pins(Findings *findings) {
    PinProblems problems = module_pin_problems(&findings->arena, findings->module);
    ARRAY_EACH (problem, problems)
        findings_add(findings, CHECK_BAD_ASSUMPTION, (Anchor){.span = problem->span},
                     "this assumption is ignored: %.*s", STR_ARG(problem->message));
}
