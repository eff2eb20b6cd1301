#include "server/core/facts_json.h"

#include "analysis/flow/bounds.h"
#include "analysis/flow/uniformity/uniformity.h"
#include "analysis/ide/reader.h"
#include "analysis/ir/names.h"
#include "analysis/print/loops/loops.h"
#include "server/core/entry_points_json.h"
#include "server/core/reply.h"

#include <inttypes.h>

enum { DRAIN_BYTES = 64 << 10, MAX_SCALARS_IN_TEXT = 64 };
/* SPIR-V's own limit. A loop lists the blocks of all those inside it, which is quadratic. */
enum { MAX_LISTED_NESTING = 1023 };

typedef struct Dump {
    Module *module;
    const Ir *ir;
    Writer *out;
    Writer functions; /* written beside the ids, so that each function is analysed once */
    void (*drain)(Str bytes);
    Arena arena;
    Reader reader;
    /* Node numbers depend on the history of edits; these count up by first appearance. */
    U32Array numbers;
    uint32_t last_number;
} Dump;

static void write_id(const Dump *dump, Writer *out, const char *key, IdRef id) {
    if (id)
        reply_str(out, key, ir_id_name(dump->ir, id));
}

static void write_result(const Dump *dump, Writer *out, const char *key, InstRef inst) {
    write_id(dump, out, key, ir_inst(dump->ir, inst)->result);
}

/* Opens the member named by the instruction's result, unless an earlier one has that name. */
static bool open_member(const Dump *dump, Writer *out, InstRef inst) {
    IdRef id = ir_inst(dump->ir, inst)->result;
    if (!id || ir_definition(dump->ir, id) != inst)
        return false;
    Str name = ir_id_name(dump->ir, id);
    writer_break(out);
    writer_key(out, name.data, name.length);
    writer_object(out, NULL);
    return true;
}

static void write_assumes(Writer *out, Assumes assumes) {
    const char *names[ASSUMES_CATEGORY_COUNT];
    unsigned count = assumes_names(assumes, names);
    writer_array(out, "assumes");
    for (unsigned i = 0; i < count; i++)
        writer_text(out, NULL, names[i]);
    writer_end_array(out);
}

/* Values */

static void write_bits(Writer *out, const Value *value) {
    ValueScalar scalars[VALUE_MAX_SCALARS];
    if (!value_flatten(value, scalars))
        return;
    writer_array(out, "bits");
    for (uint32_t i = 0; i < value->type->scalars; i++) {
        char hex[sizeof "0x" + 16];
        (void)snprintf(hex, sizeof hex, "0x%" PRIx64, scalars[i].bits);
        if (scalars[i].known)
            writer_text(out, NULL, hex);
        else
            writer_null(out, NULL);
    }
    writer_end_array(out);
}

static void write_value(Writer *out, const Value *value) {
    Builder text = {0};
    value_write(&text, value, MAX_SCALARS_IN_TEXT);
    writer_object(out, "value");
    write_bits(out, value);
    reply_str(out, "text", builder_view(&text));
    write_assumes(out, value->assumes);
    writer_end_object(out);
    builder_free(&text);
}

static void write_operand(const Dump *dump, const SimplifiedOperand *operand) {
    uint64_t number = 0;
    if (operand->id) {
        write_id(dump, dump->out, NULL, operand->id);
    } else if (operand->constant) {
        writer_object(dump->out, NULL);
        write_bits(dump->out, operand->constant);
        writer_end_object(dump->out);
    } else if (number_parse(operand->word, NUMBER_WORD, &number) == NUMBER_OK) {
        writer_number(dump->out, NULL, number);
    } else {
        reply_str(dump->out, NULL, operand->word);
    }
}

static void write_simplified(Dump *dump, InstRef inst) {
    Simplified simplified = facts_simplified(&dump->arena, dump->module, inst);
    const GrammarEntry *opcode = simplified.opcode ? grammar_opcode(simplified.opcode) : NULL;
    if (!opcode)
        return;
    writer_object(dump->out, "simplified");
    writer_text(dump->out, "opcode", opcode->name);
    writer_array(dump->out, "operands");
    for (uint32_t i = 0; i < simplified.count; i++)
        write_operand(dump, &simplified.operands[i]);
    writer_end_array(dump->out);
    write_assumes(dump->out, simplified.assumes);
    writer_end_object(dump->out);
}

static void write_evolution(Dump *dump, InstRef inst) {
    Evolution evolution = evolution_of(&dump->arena, dump->module, inst, &dump->reader.counted);
    if (!evolution.loop)
        return;
    const Cfg *cfg = facts_cfg(dump->module, ir_inst(dump->ir, inst)->function);
    writer_object(dump->out, "evolution");
    write_result(dump, dump->out, "loop", cfg->blocks[cfg->loops[evolution.loop].header].label);
    reply_str(dump->out, "start", evolution.start);
    reply_str(dump->out, "step", evolution.step);
    reply_str(dump->out, "text", evolution.text);
    writer_end_object(dump->out);
}

static void write_source(Dump *dump, InstRef inst) {
    Reader *reader = &dump->reader;
    Str name = names_in_source(&reader->arena, dump->ir, ir_inst(dump->ir, inst)->result);
    if (name.length)
        reply_str(dump->out, "name", name);
    if (view_has_expression(dump->ir, inst)) {
        expr_write(&reader->draft, view_instruction(reader_viewer(reader), inst, VIEW_REPEATABLE),
                   NULL);
        reply_str(dump->out, "expression", reader_keep(reader));
    }
    if (reader->arena.used >= DRAIN_BYTES)
        reader_release(reader);
}

/* As strings, since many readers of JSON round a number past 53 bits. */
static void write_range(Dump *dump, InstRef inst) {
    IntegerBounds bounds = bounds_of(dump->module, inst, ir_inst(dump->ir, inst)->result, true);
    if (!bounds.is_known)
        return;
    Builder text = {0};
    writer_object(dump->out, "range");
    bounds_write(&text, bounds.low);
    reply_str(dump->out, "min", builder_view(&text));
    builder_truncate(&text, 0);
    bounds_write(&text, bounds.high);
    reply_str(dump->out, "max", builder_view(&text));
    writer_bool(dump->out, "signed", bounds.is_signed);
    write_assumes(dump->out, bounds.assumes);
    writer_end_object(dump->out);
    builder_free(&text);
}

static void write_uniformity(Dump *dump, Writer *out, InstRef inst) {
    Agreement agreement = uniformity_agreement(dump->module, uniformity_find(dump->module), inst);
    if (agreement.cause)
        writer_text(out, "uniformity", uniformity_name(agreement.variance));
}

static uint32_t public_number(Dump *dump, NodeRef number) {
    array_extend_to(&dump->numbers, number + 1);
    if (!dump->numbers.items[number])
        dump->numbers.items[number] = ++dump->last_number;
    return dump->numbers.items[number];
}

static void write_inst(Dump *dump, InstRef ref) {
    const Ir *ir = dump->ir;
    const Inst *inst = ir_inst(ir, ref);
    Writer *out = dump->out;
    if (!open_member(dump, out, ref))
        return;
    writer_number(out, "line", ir_line_number(ir, ref));
    Str opcode = text_view(ir->text, ir_opcode_span(ir, ref));
    if (opcode.length)
        reply_str(out, "opcode", opcode);
    write_id(dump, out, "type", inst->type);
    write_result(dump, out, "function", inst->function == ref ? 0 : inst->function);
    write_result(dump, out, "block", inst->block == ref ? 0 : inst->block);
    writer_number(out, "uses", ir_id(ir, inst->result)->use_count);

    write_source(dump, ref);

    Fact fact = facts_of(dump->module, ref);
    if (fact.value)
        write_value(out, fact.value);
    if (fact.undefined)
        writer_text(out, "undefined", fact.undefined->reason);
    if (fact.undefined && fact.undefined->assumes)
        write_assumes(out, fact.undefined->assumes);
    if (fact.number)
        writer_number(out, "valueNumber", public_number(dump, fact.number));
    write_result(dump, out, "redundantWith", fact.redundant_with);
    write_simplified(dump, ref);
    write_evolution(dump, ref);
    write_range(dump, ref);
    write_uniformity(dump, out, ref);
    writer_end_object(out);
}

/* Control flow */

static void write_label(Dump *dump, const Cfg *cfg, const char *key, BlockRef block) {
    write_result(dump, &dump->functions, key, cfg->blocks[block].label);
}

static void write_labels(Dump *dump, const Cfg *cfg, const char *key, BlockList blocks) {
    writer_array(&dump->functions, key);
    ARRAY_EACH (block, blocks)
        write_label(dump, cfg, NULL, *block);
    writer_end_array(&dump->functions);
}

static void write_block(Dump *dump, const Cfg *cfg, BlockRef ref) {
    const Block *block = &cfg->blocks[ref];
    Writer *out = &dump->functions;
    if (!open_member(dump, out, block->label))
        return;
    write_labels(dump, cfg, "predecessors", block->predecessors);
    write_labels(dump, cfg, "successors", block->successors);
    writer_bool(out, "reachable", cfg_is_reachable(cfg, ref));
    Liveness liveness = facts_liveness(dump->module, cfg->function, ref);
    writer_bool(out, "executable", liveness.executable);
    if (!liveness.executable && liveness.assumes)
        write_assumes(out, liveness.assumes);
    const DomTree *post_dominators = facts_post_dominators(dump->module, cfg->function);
    write_label(dump, cfg, "idom", dom_parent(cfg->dominators, ref));
    write_label(dump, cfg, "ipdom", dom_parent(post_dominators, ref));
    write_label(dump, cfg, "loop", cfg->loops[block->loop].header);
    write_uniformity(dump, out, block->label);
    writer_end_object(out);
}

static void write_loop(Dump *dump, const Cfg *cfg, LoopRef ref, bool lists_blocks) {
    const Loop *loop = &cfg->loops[ref];
    Writer *out = &dump->functions;
    if (!open_member(dump, out, cfg->blocks[loop->header].label))
        return;
    write_label(dump, cfg, "merge", loop->merge);
    write_label(dump, cfg, "continue", loop->continue_target);
    writer_number(out, "depth", loop->depth);
    if (lists_blocks) {
        writer_array(out, "blocks");
        for (BlockRef block = loop->header; block <= loop->last; block++)
            write_label(dump, cfg, NULL, block);
        writer_end_array(out);
    }
    /* Many readers of JSON, jansson among them, reject a number past 63 bits. */
    TripWords words = trip_words(reader_viewer(&dump->reader), cfg->function, ref,
                                 &dump->reader.counted, TRIPS_AS_FORMULA);
    TripCount count = words.count;
    if (count.is_exact && count.backedges <= INT64_MAX)
        writer_number(out, "backedgeCount", count.backedges);
    if (count.is_bounded && count.max_backedges <= INT64_MAX)
        writer_number(out, "maxBackedgeCount", count.max_backedges);
    if (words.text.length)
        reply_str(out, "tripCountText", words.text);
    if (count.assumes)
        write_assumes(out, count.assumes);
    writer_end_object(out);
}

static void write_function(Dump *dump, InstRef function) {
    Writer *out = &dump->functions;
    if (!open_member(dump, out, function))
        return;
    const Cfg *cfg = facts_cfg(dump->module, function);
    writer_object(out, "blocks");
    for (BlockRef block = 1; block <= cfg->block_count && pace_tick(dump->ir->pace); block++)
        write_block(dump, cfg, block);
    writer_end_object(out);
    bool lists_blocks = true;
    for (LoopRef loop = 1; loop <= cfg->loop_count; loop++)
        lists_blocks &= cfg->loops[loop].depth <= MAX_LISTED_NESTING;
    writer_object(out, "loops");
    for (LoopRef loop = 1; loop <= cfg->loop_count && pace_tick(dump->ir->pace); loop++)
        write_loop(dump, cfg, loop, lists_blocks);
    writer_end_object(out);
    writer_end_object(out);
}

static void drain_from(Dump *dump, size_t least) {
    Builder *bytes = &dump->out->bytes;
    if (!dump->drain || bytes->length < least)
        return;
    dump->drain(builder_view(bytes));
    bytes->length = 0;
}

void facts_json_write(Writer *out, Module *module, void (*drain)(Str bytes)) {
    const Ir *ir = module_ir(module);
    Dump dump = {
        .module = module, .ir = ir, .out = out, .drain = drain, .reader = reader_open(module)};
    writer_object(out, NULL);
    writer_object(out, "ids");
    writer_object(&dump.functions, NULL);
    for (InstRef inst = ir_at_index(ir, 0); inst && pace_tick(ir->pace); inst = ir_next(ir, inst)) {
        write_inst(&dump, inst);
        InstRef function = ir_inst(ir, inst)->function;
        if (function && ir_inst(ir, ir_next(ir, inst))->function != function) {
            write_function(&dump, function);
            dump.numbers.count = 0;
            if (drain)
                facts_release(module, function);
        }
        arena_free(&dump.arena);
        drain_from(&dump, DRAIN_BYTES);
    }
    writer_end_object(&dump.functions);
    writer_end_object(out);
    writer_nested(out, "functions", &dump.functions);
    entry_points_json_write(out, module);
    writer_end_object(out);
    drain_from(&dump, 0);
    array_free(&dump.numbers);
    reader_close(&dump.reader);
}
