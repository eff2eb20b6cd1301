#include "analysis/ide/navigation/regions.h"

#include "analysis/ide/navigation/outline.h"
#include "analysis/ir/comments.h"
#include "analysis/ir/opcode.h"

/* Clients parse a selection's parents recursively. */
enum { MAX_AROUND = 64 };

typedef ARRAY(Region) RegionArray;

typedef struct Finder {
    const Ir *ir;
    RegionArray regions;
    U32Array open_ends; /* of the regions around the last start, outermost first */
    uint32_t line;      /* on which the last instruction ended */
    uint32_t semicolon; /* the first at or after the last gap, or the end of the search */
} Finder;

/* Starts must ascend. A region that would cross the one around it is cut short. */
static void add(Finder *finder, Span span, RegionKind kind) {
    U32Array *ends = &finder->open_ends;
    while (ends->count && ends->items[ends->count - 1] <= span.start)
        ends->count--;
    if (ends->count && span.end > ends->items[ends->count - 1])
        span.end = ends->items[ends->count - 1];
    array_push(&finder->regions, (Region){.span = span, .depth = ends->count, .kind = kind});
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
        uint32_t end = opcode_is(opcode, FAMILY_MERGE) ? construct_end(ir, inst) : 0;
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
    while (ir_only_describes(ir, ir_next(ir, last)))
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
    else if (ir_only_describes(ir, ref) && !ir_only_describes(ir, ir_previous(ir, ref)))
        add_debug_run(finder, ref);
    uint32_t first_line = text_line_near(ir->text, finder->line, span.start);
    finder->line = text_line_near(ir->text, first_line, span.end);
    if (finder->line != first_line)
        add(finder, span, REGION_CODE);
}

/* Few gaps hold a comment, so one search for a ';' serves many. */
static void add_gap(Finder *finder, InstRef after, uint32_t end) {
    uint32_t start = after ? ir_span(finder->ir, after).end : 0;
    if (finder->semicolon <= start)
        finder->semicolon = text_find(finder->ir->text, (Span){start, end}, ';');
    if (finder->semicolon == end)
        return;
    Span gap = comments_gap_after(finder->ir, after);
    if (finder->semicolon < gap.end)
        add_comments(finder, gap);
}

Regions regions_find(Arena *arena, const Ir *ir, Span within) {
    Finder finder = {.ir = ir};
    InstRef last = ir_at_offset(ir, within.end);
    InstRef function = ir_inst(ir, ir_at_offset(ir, within.start))->function;
    bool stays_inside = function && function == ir_inst(ir, last)->function;
    Symbols sections = stays_inside ? (Symbols){0} : outline_sections(arena, ir);
    uint32_t section = 0, end = comments_gap_after(ir, last).end;
    if (!stays_inside)
        add_gap(&finder, 0, end);
    uint32_t count = last ? ir_index(ir, last) + 1 : 0;
    for (uint32_t i = stays_inside ? ir_index(ir, function) : 0; i < count && pace_tick(ir->pace);
         i++) {
        InstRef inst = ir_at_index(ir, i);
        if (section < sections.count && sections.items[section].inst == inst)
            add(&finder, sections.items[section++].span, REGION_SECTION);
        add_inst(&finder, inst);
        add_gap(&finder, inst, end);
    }
    array_free(&finder.open_ends);
    return (Regions){ARENA_TAKE(arena, finder.regions), finder.regions.count};
}

static bool can_hide(const Ir *ir, InstRef inst) {
    return inst && !(ir_inst(ir, inst)->flags & INST_HAS_ERROR) &&
           (ir_only_describes(ir, inst) || ir_info(ir, inst)->section == SECTION_SOURCES);
}

Regions regions_of_debug(Arena *arena, const Ir *ir, Span within) {
    RegionArray runs = {0};
    InstRef inst = ir_at_offset(ir, within.start);
    for (inst = inst ? inst : ir_at_index(ir, 0);
         inst && ir_span(ir, inst).start < within.end && pace_tick(ir->pace);
         inst = ir_next(ir, inst)) {
        if (!can_hide(ir, inst) || comments_gap_is_inline(ir, ir_previous(ir, inst)))
            continue;
        InstRef first = inst, last = 0;
        for (;; inst = ir_next(ir, inst)) {
            last = comments_gap_is_inline(ir, inst) ? last : inst;
            if (!can_hide(ir, ir_next(ir, inst)))
                break;
        }
        if (last)
            array_push(&runs, (Region){.span = {ir_span(ir, first).start, ir_span(ir, last).end}});
    }
    return (Regions){ARENA_TAKE(arena, runs), runs.count};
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
    uint32_t line = 0, free_from = 0; /* the first line on which no fold starts */
    array_reserve(&folds, regions.count);
    ARRAY_EACH (region, regions) {
        Region fold = *region;
        fold.first_line = line = text_line_near(text, line, fold.span.start);
        fold.last_line = text_line_near(text, line, fold.span.end);
        if (line >= free_from && fold.last_line > line) {
            array_push(&folds, fold);
            free_from = line + 1;
        }
    }
    if (folds.count > most)
        keep_shallowest(&folds, most);
    return (Regions){ARENA_TAKE(arena, folds), folds.count};
}

static void narrow(RegionArray *around, Span span, uint32_t offset) {
    Span outer = around->items[around->count - 1].span;
    if (span.start <= offset && offset <= span.end && span.start >= outer.start &&
        span.end <= outer.end && span.end - span.start < outer.end - outer.start &&
        span.end > span.start) {
        if (around->count == MAX_AROUND) {
            /* Drops an outer construct, and keeps the text and the function. */
            around->count--;
            memmove(around->items + 2, around->items + 3, (MAX_AROUND - 3) * sizeof(Region));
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
    return (Regions){ARENA_TAKE(arena, around), around.count};
}
