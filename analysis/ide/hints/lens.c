#include "analysis/ide/hints/lens.h"

#include "analysis/ide/describe.h"
#include "analysis/ide/markup.h"
#include "analysis/ir/calls.h"
#include "analysis/print/loops/loops.h"

enum { MAX_NAMED_PREDECESSORS = 3, MAX_NAME = 40, MAX_TITLE = 120 };

/* Compilers repeat these freely, since they only pick out or pair up what is there. */
static bool is_plumbing(uint32_t opcode) {
    return opcode_is(opcode, FAMILY_CHAIN) || opcode == SpvOpLoad || opcode == SpvOpCopyObject ||
           opcode == SpvOpCompositeExtract || opcode == SpvOpVectorShuffle ||
           opcode == SpvOpSampledImage || opcode == SpvOpImage;
}

static bool is_repeated_work(Reader *reader, InstRef ref) {
    const Inst *inst = ir_inst(reader->ir, ref);
    if (!inst->block || !inst->type || inst->flags & INST_DEBUG || is_plumbing(inst->opcode))
        return false;
    Fact fact = facts_of(reader->module, ref);
    if (!fact.redundant_with || (fact.value && fact.value->complete))
        return false;
    /* An identity such as x + 0 equals its own operand, and repeats nothing. */
    return ir_inst(reader->ir, fact.redundant_with)->opcode == inst->opcode ||
           facts_simplified(&reader->arena, reader->module, ref).opcode != SpvOpCopyObject;
}

static void add_block_lenses(Reader *reader, InstRef label, const LensOptions *options,
                             Lenses *out) {
    const Cfg *cfg = facts_cfg(reader->module, ir_inst(reader->ir, label)->function);
    BlockRef block = cfg_block(cfg, label);
    if (!cfg_is_reachable(cfg, block))
        return;
    if (options->loops && loop_headed_by(cfg, block)) {
        array_push(out, (Lens){LENS_LOOP, label});
    } else if (options->blocks && cfg->blocks[block].predecessors.count > 1) {
        array_push(out, (Lens){LENS_PREDECESSORS, label});
        if (dom_parent(cfg->dominators, block))
            array_push(out, (Lens){LENS_DOMINATOR, label});
    }
}

void lenses_of(Reader *reader, InstRef inst, const LensOptions *options, Lenses *out) {
    const Inst *at = ir_inst(reader->ir, inst);
    if (!at->function)
        return;
    if (at->function == inst) {
        if (options->functions) {
            array_push(out, (Lens){LENS_SIZE, inst});
            array_push(out, (Lens){LENS_CALLERS, inst});
        }
    } else if (at->block == inst) {
        if (options->loops || options->blocks)
            add_block_lenses(reader, inst, options, out);
    } else if (options->source_lines && source_line_changes(reader->ir, inst)) {
        array_push(out, (Lens){LENS_SOURCE_LINE, inst});
    } else if (options->redundant && is_repeated_work(reader, inst)) {
        array_push(out, (Lens){LENS_REDUNDANT, inst});
    }
}

void lenses_in(Reader *reader, Span span, const LensOptions *options, Lenses *out) {
    const Ir *ir = reader->ir;
    if (!span.start && span.end == text_length(ir->text)) {
        lenses_all(reader, options, out);
        return;
    }
    InstRef inst = span.start ? ir_at_offset(ir, span.start - 1) : 0;
    for (inst = inst ? ir_next(ir, inst) : ir_at_index(ir, 0);
         inst && ir_span(ir, inst).start < span.end; inst = ir_next(ir, inst))
        lenses_of(reader, inst, options, out);
}

void lenses_all(Reader *reader, const LensOptions *options, Lenses *out) {
    const Ir *ir = reader->ir;
    InstList functions = ir_functions(ir);
    U32Array headers = {0};
    ARRAY_EACH (function, functions) {
        if (ir_count(ir) <= LENS_DETAIL_LIMIT) {
            IR_EACH_IN_FUNCTION (inst, ir, *function)
                if (pace_tick(ir->pace))
                    lenses_of(reader, inst, options, out);
            continue;
        }
        if (!pace_tick(ir->pace))
            break;
        lenses_of(reader, *function, options, out);
        const Cfg *cfg = options->loops ? facts_cfg(reader->module, *function) : NULL;
        headers.count = 0;
        for (LoopRef loop = 1; cfg && loop <= cfg->loop_count; loop++)
            array_push(&headers, cfg->blocks[cfg->loops[loop].header].label);
        ir_sort(ir, &headers);
        ARRAY_EACH (header, headers)
            lenses_of(reader, *header, options, out);
    }
    array_free(&headers);
}

/* Each of these drafts a title and collects the instructions that a click leads to. */

static void write_id(Reader *reader, InstRef inst) {
    markup_line(&reader->draft, ir_id_name(reader->ir, ir_inst(reader->ir, inst)->result),
                MAX_NAME);
}

void lens_write_size(Builder *out, Module *module, InstRef function) {
    const Ir *ir = module_ir(module);
    uint32_t length = ir_index(ir, ir_last_of(ir, function)) - ir_index(ir, function) + 1;
    describe_count(out, facts_cfg(module, function)->block_count, "block");
    builder_text(out, ", ");
    describe_count(out, length, "instruction");
}

static void resolve_size(Reader *reader, InstRef function, U32Array *targets) {
    const Cfg *cfg = facts_cfg(reader->module, function);
    lens_write_size(&reader->draft, reader->module, function);
    for (uint32_t block = 1; block <= cfg->block_count && block <= LENS_MAX_TARGETS; block++)
        array_push(targets, cfg->blocks[block].label);
}

static void resolve_callers(Reader *reader, InstRef function, U32Array *targets) {
    const Ir *ir = reader->ir;
    IR_EACH_USE (use, ir, ir_inst(ir, function)->result)
        if (ir_inst(ir, use->inst)->opcode == SpvOpEntryPoint && ir_arg_index(ir, use) == 1)
            array_push(targets, use->inst);
    uint32_t entries = targets->count;
    CallList callers = calls_incoming(&reader->arena, ir, function);
    ARRAY_EACH (caller, callers)
        ARRAY_EACH (site, caller->sites)
            array_push(targets, *site);
    if (entries)
        builder_text(&reader->draft, callers.count ? "entry point, " : "entry point");
    if (callers.count || !entries)
        describe_count(&reader->draft, callers.count, "caller");
    if (targets->count - entries > callers.count)
        builder_format(&reader->draft, " (%u calls)", targets->count - entries);
}

void lens_write_loop(Builder *out, Reader *reader, InstRef function, LoopRef loop) {
    TripWords trips =
        trip_words(reader_viewer(reader), function, loop, &reader->counted, TRIPS_AS_SENTENCE);
    if (trips.count.assumes & ASSUMES_APPROXIMATE)
        describe_mark(out, trips.count.assumes);
    markup_line(out, trips.text, MAX_TITLE);
}

static void resolve_loop(Reader *reader, const Cfg *cfg, BlockRef header, U32Array *targets) {
    LoopRef loop = loop_headed_by(cfg, header);
    if (!loop)
        return;
    EdgeList exits = loop_exits(&reader->arena, cfg, loop);
    ARRAY_EACH (exit, exits)
        array_push(targets, cfg->blocks[exit->source].terminator);
    lens_write_loop(&reader->draft, reader, cfg->function, loop);
    if (reader->draft.length)
        return;
    builder_text(&reader->draft, "loop with ");
    describe_count(&reader->draft, exits.count, "exit");
}

static void resolve_predecessors(Reader *reader, const Cfg *cfg, BlockRef block,
                                 U32Array *targets) {
    BlockList predecessors = cfg->blocks[block].predecessors;
    bool names_them = predecessors.count <= MAX_NAMED_PREDECESSORS;
    if (!names_them)
        describe_count(&reader->draft, predecessors.count, "predecessor");
    ARRAY_EACH (predecessor, predecessors) {
        array_push(targets, cfg->blocks[*predecessor].terminator);
        if (names_them) {
            builder_text(&reader->draft, reader->draft.length ? ", " : "predecessors ");
            write_id(reader, cfg->blocks[*predecessor].label);
        }
    }
}

static void resolve_one(Reader *reader, const char *prefix, InstRef target, U32Array *targets) {
    if (!target)
        return;
    builder_text(&reader->draft, prefix);
    write_id(reader, target);
    array_push(targets, target);
}

static void resolve_in_function(Reader *reader, Lens lens, U32Array *targets) {
    InstRef function = ir_inst(reader->ir, lens.inst)->function;
    const Cfg *cfg = facts_cfg(reader->module, function);
    BlockRef block = cfg_block(cfg, ir_inst(reader->ir, lens.inst)->block);
    if (lens.kind == LENS_SIZE)
        resolve_size(reader, function, targets);
    else if (lens.kind == LENS_CALLERS)
        resolve_callers(reader, function, targets);
    else if (lens.kind == LENS_REDUNDANT)
        resolve_one(reader, "same as ", facts_of(reader->module, lens.inst).redundant_with,
                    targets);
    else if (lens.kind == LENS_LOOP && block)
        resolve_loop(reader, cfg, block, targets);
    else if (lens.kind == LENS_PREDECESSORS && block)
        resolve_predecessors(reader, cfg, block, targets);
    else if (lens.kind == LENS_DOMINATOR && block)
        resolve_one(reader, "dominator ", cfg->blocks[dom_parent(cfg->dominators, block)].label,
                    targets);
}

static LensAction resolve_source_line(Reader *reader, InstRef inst) {
    SourceLine line = source_line_set_by(reader->ir, inst);
    if (!line.file)
        return (LensAction){0};
    SourceText source = source_line_text(&reader->arena, &reader->sources, line);
    size_t folder = source.file.length;
    while (folder && source.file.data[folder - 1] != '/' && source.file.data[folder - 1] != '\\')
        folder--;
    markup_line(&reader->draft, str_slice(source.file, folder, source.file.length), MAX_NAME);
    builder_format(&reader->draft, ":%u%s", line.number, source.text.length ? "  " : "");
    markup_line(&reader->draft, source.text, MAX_TITLE);
    Span target = source.span.end ? source.span : ir_span(reader->ir, inst);
    return (LensAction){reader_keep(reader), arena_copy(&reader->arena, &target, 1, sizeof target),
                        1};
}

LensAction lens_resolve(Reader *reader, Lens lens) {
    if (!ir_inst(reader->ir, lens.inst)->function)
        return (LensAction){0};
    if (lens.kind == LENS_SOURCE_LINE)
        return resolve_source_line(reader, lens.inst);
    U32Array targets = {0};
    resolve_in_function(reader, lens, &targets);
    if (!targets.count)
        array_push(&targets, lens.inst);
    ir_sort(reader->ir, &targets);
    uint32_t count = targets.count < LENS_MAX_TARGETS ? targets.count : LENS_MAX_TARGETS;
    Span *spans = ARENA_NEW(&reader->arena, Span, count);
    for (uint32_t i = 0; i < count; i++)
        spans[i] = ir_span(reader->ir, targets.items[i]);
    array_free(&targets);
    return (LensAction){reader_keep(reader), spans, count};
}
