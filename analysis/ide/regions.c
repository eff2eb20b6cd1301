#include "analysis/ide/regions.h"

#include "analysis/ide/comments.h"
#include "analysis/ide/outline.h"

/* Clients parse a selection's parents recursively. */
enum { MOST_AROUND = 64 };

typedef ARRAY(Region) RegionArray;

typedef struct Finder {
    const Ir *ir;
    RegionArray regions;
    U32Array open_ends; /* of the regions around the last start, outermost first */
} Finder;

static Regions finish(Arena *arena, RegionArray *regions) {
    Regions result = {ARENA_ITEMS(arena, *regions), regions->count};
    array_free(regions);
    return result;
}

/* Starts must ascend. A region that would cross the one around it is cut short. */
static void add(Finder *finder, Span span, RegionKind kind) {
    U32Array *ends = &finder->open_ends;
    while (ends->count && ends->items[ends->count - 1] <= span.start)
        ends->count--;
    if (ends->count && span.end > ends->items[ends->count - 1])
        span.end = ends->items[ends->count - 1];
    array_push(&finder->regions, (Region){span, ends->count, kind});
    array_push(ends, span.end);
}

/* Runs of comments that have their lines to themselves. */
static void add_comments(Finder *finder, Span gap) {
    const Text *text = finder->ir->text;
    uint32_t last_line = 0;
    Span run = {0};
    for (Span comment = comments_next(text, gap); comment.end > comment.start;
         comment = comments_next(text, (Span){comment.end, gap.end})) {
        uint32_t line = text_line_of(text, comment.start);
        if (text_line(text, line).start < gap.start)
            continue;
        if (run.end && line > last_line + 1)
            add(finder, run, REGION_COMMENT);
        if (!run.end || line > last_line + 1)
            run.start = comment.start;
        run.end = comment.end;
        last_line = line;
    }
    if (run.end)
        add(finder, run, REGION_COMMENT);
}

/* The end of the text before the merge block, or 0 if that is not further down the function. */
static uint32_t construct_end(const Ir *ir, InstRef merge) {
    InstRef label = ir_definition(ir, ir_arg_id(ir, merge, 0));
    if (ir_inst(ir, label)->opcode != SpvOpLabel || !ir_is_before(ir, merge, label) ||
        ir_inst(ir, label)->function != ir_inst(ir, merge)->function)
        return 0;
    return ir_span(ir, ir_previous(ir, label)).end;
}

/* A loop runs all of its header again, so it starts at the label. A selection starts at its merge
 * instruction, and the code before that folds by itself. */
static void add_block(Finder *finder, InstRef label) {
    const Ir *ir = finder->ir;
    Span block = ir_span(ir, label);
    IR_EACH_IN_BLOCK (inst, ir, label) {
        uint32_t opcode = ir_inst(ir, inst)->opcode;
        uint32_t end = grammar_is_merge(opcode) ? construct_end(ir, inst) : 0;
        if (end && opcode == SpvOpSelectionMerge)
            break;
        if (end)
            add(finder, (Span){block.start, end}, REGION_CODE);
        block.end = ir_span(ir, inst).end;
    }
    add(finder, block, REGION_CODE);
}

static void add_debug_run(Finder *finder, InstRef first) {
    const Ir *ir = finder->ir;
    InstRef last = first;
    while (ir_inst(ir, ir_next(ir, last))->flags & INST_DEBUG)
        last = ir_next(ir, last);
    if (last != first)
        add(finder, (Span){ir_span(ir, first).start, ir_span(ir, last).end}, REGION_CODE);
}

static void add_inst(Finder *finder, InstRef ref) {
    const Ir *ir = finder->ir;
    const Inst *inst = ir_inst(ir, ref);
    Span span = ir_span(ir, ref);
    if (inst->function == ref)
        add(finder, outline_extent(ir, ref), REGION_CODE);
    else if (inst->block == ref)
        add_block(finder, ref);
    else if (inst->opcode == SpvOpSelectionMerge && construct_end(ir, ref))
        add(finder, (Span){span.start, construct_end(ir, ref)}, REGION_CODE);
    else if (inst->flags & INST_DEBUG && !(ir_inst(ir, ir_previous(ir, ref))->flags & INST_DEBUG))
        add_debug_run(finder, ref);
    Str source = text_view(ir->text, span);
    if (memchr(source.data, '\n', source.length) || memchr(source.data, '\r', source.length))
        add(finder, span, REGION_CODE);
}

Regions regions_find(Arena *arena, const Ir *ir) {
    Finder finder = {.ir = ir};
    Symbols sections = outline_sections(arena, ir);
    uint32_t section = 0;
    add_comments(&finder, comments_gap_after(ir, 0));
    for (InstRef inst = ir_at_index(ir, 0); inst; inst = ir_next(ir, inst)) {
        if (section < sections.count && sections.items[section].inst == inst)
            add(&finder, sections.items[section++].span, REGION_SECTION);
        add_inst(&finder, inst);
        add_comments(&finder, comments_gap_after(ir, inst));
    }
    array_free(&finder.open_ends);
    return finish(arena, &finder.regions);
}

static void keep_shallowest(RegionArray *regions, uint32_t most) {
    U32Array room = {0}; /* by depth: first how many there are, then how many may stay */
    ARRAY_EACH (region, *regions) {
        array_extend_to(&room, region->depth + 1);
        room.items[region->depth]++;
    }
    ARRAY_EACH (count, room) {
        *count = *count < most ? *count : most;
        most -= *count;
    }
    uint32_t kept = 0;
    ARRAY_EACH (region, *regions)
        if (region->depth < room.count && room.items[region->depth]) {
            room.items[region->depth]--;
            regions->items[kept++] = *region;
        }
    regions->count = kept;
    array_free(&room);
}

Regions regions_foldable(Arena *arena, const Text *text, Regions regions, uint32_t most) {
    RegionArray folds = {0};
    uint32_t free_from = 0; /* the first line on which no fold starts */
    ARRAY_EACH (region, regions) {
        uint32_t line = text_line_of(text, region->span.start);
        if (line >= free_from && region->span.end > text_line(text, line).end) {
            array_push(&folds, *region);
            free_from = line + 1;
        }
    }
    keep_shallowest(&folds, most);
    return finish(arena, &folds);
}

static void narrow(RegionArray *around, Span span, uint32_t offset) {
    Span outer = around->items[around->count - 1].span;
    if (span.start <= offset && offset <= span.end && span.start >= outer.start &&
        span.end <= outer.end && span.end - span.start < outer.end - outer.start &&
        span.end > span.start) {
        if (around->count == MOST_AROUND) {
            /* Drops an outer construct, and keeps the text and the function. */
            around->count--;
            memmove(around->items + 2, around->items + 3, (MOST_AROUND - 3) * sizeof(Region));
        }
        array_push(around, (Region){.span = span});
    }
}

Regions regions_around(Arena *arena, const Ir *ir, Regions regions, uint32_t offset) {
    RegionArray around = {0};
    array_push(&around, (Region){.span = {0, text_length(ir->text)}});
    for (uint32_t i = 0; i < regions.count && regions.items[i].span.start <= offset; i++)
        narrow(&around, regions.items[i].span, offset);
    InstRef inst = ir_at_offset(ir, offset);
    const Operand *operand = ir_operand_at(ir, offset);
    if (inst) {
        narrow(&around, ir_span(ir, inst), offset);
        narrow(&around, operand ? ir_operand_span(ir, operand) : ir_opcode_span(ir, inst), offset);
    }
    return finish(arena, &around);
}
