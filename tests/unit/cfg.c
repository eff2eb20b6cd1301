/* The CFG, its loops and both dominator trees, against their definitions. */
#include "analysis/cfg/dom.h"
#include "analysis/cfg/loop.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

enum { MAX_BLOCKS = 24, MAX_TARGETS = 4, HUGE_COUNT = 20000 };

typedef struct Function {
    Arena arena;
    Ir *ir;
    const Cfg *cfg;
    const DomTree *post;
} Function;

/* Takes the text of the blocks, and frees it. */
static Function function_of(Builder *blocks) {
    Function function = {.ir = ir_open(text_copy(STR("")), NULL)};
    Str text = str_format(&function.arena,
                          "%%int = OpTypeInt 32 1\n%%f = OpFunction %%int None %%fn\n"
                          "%%p = OpFunctionParameter %%int\n%.*sOpFunctionEnd\n",
                          STR_ARG(builder_view(blocks)));
    builder_free(blocks);
    ir_edit(function.ir, (Span){0, 0}, text);
    function.cfg = cfg_build(&function.arena, function.ir, ir_functions(function.ir).items[0]);
    function.post = dom_build_post(&function.arena, function.cfg);
    return function;
}

static Function function_from(const char *blocks) {
    Builder text = {0};
    builder_text(&text, blocks);
    return function_of(&text);
}

static void function_free(Function *function) {
    ir_free(function->ir);
    arena_free(&function->arena);
}

static InstRef inst_named(const Function *function, const char *id) {
    return ir_definition(function->ir, ir_find_id(function->ir, str_of(id)));
}

static BlockRef block_named(const Function *function, const char *id) {
    return cfg_block(function->cfg, inst_named(function, id));
}

static BlockRef block_numbered(Function *function, const char *stem, uint32_t number) {
    return block_named(function, str_format(&function->arena, "%%%s%u", stem, number).data);
}

/* A graph as sets of bits, by the CFG's numbers. */
typedef struct Model {
    uint32_t count;
    uint32_t out[MAX_BLOCKS + 1], in[MAX_BLOCKS + 1];
    uint32_t ends, reachable;
} Model;

static uint32_t bit(BlockRef block) {
    return UINT32_C(1) << block;
}

static uint32_t reached(const uint32_t *edges, uint32_t from, uint32_t avoided) {
    uint32_t seen = from & ~avoided;
    for (uint32_t before = 0; before != seen;) {
        before = seen;
        for (uint32_t block = 1; block <= MAX_BLOCKS; block++)
            if (seen & bit(block))
                seen |= edges[block] & ~avoided;
    }
    return seen;
}

static Function random_function(Random *random, Model *model) {
    uint32_t count = 1 + random_below(random, MAX_BLOCKS);
    uint32_t targets[MAX_BLOCKS] = {0};
    Builder text = {0};
    for (uint32_t block = 0; block < count; block++) {
        uint32_t degree = random_below(random, 8) ? 1 + random_below(random, 2)
                                                  : random_below(random, 2) * MAX_TARGETS;
        builder_format(&text, "%%b%u = OpLabel\n%s", block, degree ? "OpSwitch %p" : "OpReturn");
        for (uint32_t edge = 0; edge < degree; edge++) {
            uint32_t target = random_below(random, 3) ? block + 1 + random_below(random, 2)
                                                      : random_below(random, count);
            if (edge)
                builder_format(&text, " %u", edge);
            builder_format(&text, " %%b%u", target % count);
            targets[block] |= bit(target % count);
        }
        builder_char(&text, '\n');
    }
    Function function = function_of(&text);
    BlockRef place[MAX_BLOCKS] = {0};
    for (uint32_t block = 0; block < count; block++)
        place[block] = block_numbered(&function, "b", block);
    *model = (Model){.count = count};
    for (uint32_t block = 0; block < count; block++) {
        model->ends |= targets[block] ? 0 : bit(place[block]);
        for (uint32_t target = 0; target < count; target++) {
            if (targets[block] & bit(target)) {
                model->out[place[block]] |= bit(place[target]);
                model->in[place[target]] |= bit(place[block]);
            }
        }
    }
    model->reachable = reached(model->out, bit(place[0]), 0);
    return function;
}

/* One block dominates those that no path from the roots reaches without it. */
static void check_tree(const DomTree *tree, const Model *model, const uint32_t *edges,
                       uint32_t roots) {
    uint32_t members = reached(edges, roots, ~model->reachable);
    uint32_t dominators[MAX_BLOCKS + 1] = {0};
    for (BlockRef above = 1; above <= model->count; above++) {
        uint32_t expected = members & ~reached(edges, roots, ~model->reachable | bit(above));
        uint32_t found = 0;
        for (BlockRef below = 1; below <= model->count; below++) {
            found |= dom_dominates(tree, above, below) ? bit(below) : 0;
            dominators[below] |= expected & bit(below) ? bit(above) : 0;
        }
        ck_assert_uint_eq(found, expected);
    }
    for (BlockRef block = 1; block <= model->count; block++)
        ck_assert_uint_eq(dominators[dom_parent(tree, block)], dominators[block] & ~bit(block));
}

static uint32_t set_of(BlockList blocks) {
    uint32_t set = 0;
    ARRAY_EACH (block, blocks)
        set |= bit(*block);
    return (uint32_t)__builtin_popcount(set) == blocks.count ? set : UINT32_MAX;
}

static void check_loops(const Cfg *cfg, const Model *model) {
    LoopRef innermost[MAX_BLOCKS + 1] = {0};
    LoopRef count = 0;
    for (BlockRef header = 1; header <= model->count; header++) {
        uint32_t bypassing = reached(model->out, bit(1), bit(header));
        uint32_t retreating = model->in[header] & model->reachable & ~(bit(header) - 1);
        uint32_t latches = model->in[header] & model->reachable & ~bypassing;
        ck_assert(cfg->blocks[header].irreducible == (retreating != latches));
        /* Only an edge on a cycle may go backward. */
        ck_assert_uint_eq(retreating & ~reached(model->out, bit(header), 0), 0);
        if (latches) {
            const Loop *loop = &cfg->loops[++count];
            uint32_t body = reached(model->in, latches, bit(header) | ~model->reachable);
            ck_assert_uint_eq(loop->header, header);
            ck_assert_uint_eq(bit(loop->last + 1) - bit(header), body | bit(header));
            ck_assert_uint_eq(loop->parent, innermost[header]);
            ck_assert_uint_eq(loop->depth, cfg->loops[loop->parent].depth + 1);
            ck_assert_uint_eq(set_of(loop_latches(cfg, count)), latches);
            for (BlockRef block = header; block <= loop->last; block++)
                innermost[block] = count;
        }
        ck_assert_uint_eq(cfg->blocks[header].loop, innermost[header]);
    }
    ck_assert_uint_eq(cfg->loop_count, count);
}

static void check_exits(Arena *arena, const Cfg *cfg, const Model *model, LoopRef loop) {
    uint32_t body = bit(cfg->loops[loop].last + 1) - bit(cfg->loops[loop].header);
    uint32_t own = 0;
    uint32_t inner = 0;
    for (BlockRef block = 1; block <= model->count; block++)
        if (body & bit(block) && model->out[block] & ~body)
            *(cfg->blocks[block].loop == loop ? &own : &inner) |= bit(block);
    uint32_t listed = 0;
    EdgeList exits = loop_exits(arena, cfg, loop);
    ARRAY_EACH (exit, exits)
        listed |= bit(exit->source);
    ck_assert(listed == (own | inner) && cfg->loops[loop].left_from_inside == (inner != 0));
}

START_TEST(random_graphs_match_the_definitions) {
    Random random = {1};
    for (int round = 0; round < 1000; round++) {
        Model model;
        Function function = random_function(&random, &model);
        const Cfg *cfg = function.cfg;
        ck_assert(!cfg->incomplete);
        ck_assert_uint_eq(model.reachable, bit(cfg->reachable_count + 1) - bit(1));
        for (BlockRef block = 1; block <= model.count; block++)
            ck_assert(set_of(cfg->blocks[block].successors) == model.out[block] &&
                      set_of(cfg->blocks[block].predecessors) == model.in[block]);
        check_tree(cfg->dominators, &model, model.out, bit(1));
        check_tree(function.post, &model, model.in, model.ends);
        check_loops(cfg, &model);
        for (LoopRef loop = 1; loop <= cfg->loop_count; loop++)
            check_exits(&function.arena, cfg, &model, loop);
        function_free(&function);
    }
}
END_TEST

START_TEST(blocks_keep_the_order_of_the_text_but_for_loops) {
    Function function = function_from("%entry = OpLabel\nOpBranchConditional %p %else %then\n"
                                      "%dead = OpLabel\nOpLoopMerge %end %dead None\n"
                                      "OpBranch %dead\n"
                                      "%then = OpLabel\nOpBranch %head\n"
                                      "%else = OpLabel\nOpBranch %head\n"
                                      "%head = OpLabel\nOpLoopMerge %end %latch None\n"
                                      "OpBranchConditional %p %break %latch\n"
                                      "%break = OpLabel\nOpBranch %end\n"
                                      "%latch = OpLabel\nOpBranch %head\n"
                                      "%end = OpLabel\nOpReturn\n");
    const char *order[] = {"%entry", "%then",  "%else", "%head",
                           "%latch", "%break", "%end",  "%dead"};
    for (BlockRef block = 1; block <= COUNT_OF(order); block++)
        ck_assert_uint_eq(block_named(&function, order[block - 1]), block);
    const Cfg *cfg = function.cfg;
    ck_assert_uint_eq(cfg->blocks[1].successors.items[0], block_named(&function, "%else"));
    ck_assert_uint_eq(cfg->loop_count, 1);
    ck_assert_uint_eq(cfg->loops[1].merge, block_named(&function, "%end"));
    ck_assert_uint_eq(cfg->loops[1].continue_target, block_named(&function, "%latch"));
    EdgeList exits = loop_exits(&function.arena, cfg, 1);
    ck_assert_uint_eq(exits.count, 1);
    ck_assert_uint_eq(exits.items[0].target, block_named(&function, "%break"));
    function_free(&function);
}
END_TEST

START_TEST(a_loop_merge_without_a_back_edge_is_a_loop_of_one_block) {
    Function function = function_from("%head = OpLabel\nOpLoopMerge %end %latch None\n"
                                      "OpBranch %end\n%latch = OpLabel\nOpBranch %head\n"
                                      "%end = OpLabel\nOpReturn\n");
    ck_assert_uint_eq(function.cfg->loop_count, 1);
    ck_assert_uint_eq(function.cfg->loops[1].last, 1);
    ck_assert_uint_eq(loop_latches(function.cfg, 1).count, 0);
    function_free(&function);
}
END_TEST

START_TEST(instructions_dominate_by_their_order_within_a_block) {
    Function function = function_from("%entry = OpLabel\n%a = OpUndef %int\n%b = OpUndef %int\n"
                                      "OpBranch %end\n%end = OpLabel\n%c = OpUndef %int\nOpReturn\n"
                                      "%dead = OpLabel\n%d = OpUndef %int\nOpReturn\n");
    const Ir *ir = function.ir;
    const char *order[] = {"%p", "%entry", "%a", "%b", "%end", "%c", "%d", "%int"};
    const size_t live = 6;
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        for (size_t j = 0; j < COUNT_OF(order); j++) {
            InstRef above = inst_named(&function, order[i]);
            InstRef below = inst_named(&function, order[j]);
            ck_assert(dom_inst_dominates(function.cfg->dominators, ir, above, below) ==
                      (i <= j && j < live));
        }
    }
    function_free(&function);
}
END_TEST

START_TEST(broken_branches_make_it_incomplete) {
    const char *broken[] = {
        "%a = OpLabel\n",
        "%a = OpLabel\nOpBranch\n",
        "%a = OpLabel\nOpBranch %nowhere\n",
        "%a = OpLabel\nOpBranch %int\n",
        "%a = OpLabel\nOpReturn\nOpBranch %a\n",
        /* The raw words are "OpBranch %b" and another label. */
        "%a = OpLabel\n!0x200f9 %b !0x200f8 %c\nOpReturn\n%b = OpLabel\nOpReturn\n",
        "%a = OpLabel\nOpBranch %b\n%b = OpLabel\nOpReturn\n%b = OpLabel\nOpReturn\n",
        ("%a = OpLabel\nOpBranch %b\nOpFunctionEnd\n"
         "%g = OpFunction %int None %fn\n%b = OpLabel\nOpReturn\n"),
    };
    for (size_t i = 0; i < COUNT_OF(broken); i++) {
        Function function = function_from(broken[i]);
        ck_assert_msg(function.cfg->incomplete, "%s", broken[i]);
        function_free(&function);
    }
    Function declaration = function_from("");
    ck_assert(!declaration.cfg->incomplete && !declaration.cfg->block_count);
    function_free(&declaration);
}
END_TEST

START_TEST(a_deep_nest_of_loops) {
    Builder text = {0};
    for (uint32_t i = 0; i < HUGE_COUNT; i++)
        builder_format(&text, "%%h%u = OpLabel\nOpBranch %%h%u\n", i, i + 1);
    builder_format(&text, "%%h%u = OpLabel\nOpBranch %%l%u\n", HUGE_COUNT, HUGE_COUNT);
    for (uint32_t i = HUGE_COUNT; i; i--)
        builder_format(&text, "%%l%u = OpLabel\nOpBranchConditional %%p %%h%u %%l%u\n", i, i,
                       i - 1);
    builder_text(&text, "%l0 = OpLabel\nOpReturn\n");
    Function function = function_of(&text);
    ck_assert_uint_eq(function.cfg->loops[HUGE_COUNT].depth, HUGE_COUNT);
    ck_assert_uint_eq(function.cfg->loops[1].last, block_named(&function, "%l1"));
    ck_assert(dom_dominates(function.post, block_named(&function, "%l0"), 1));
    function_free(&function);
}
END_TEST

/* Two chains that run in opposite directions, joined by rungs: irreducible throughout. */
START_TEST(a_long_ladder) {
    Builder text = {0};
    builder_format(&text, "%%entry = OpLabel\nOpBranchConditional %%p %%u0 %%d%u\n", HUGE_COUNT);
    for (uint32_t i = 0; i <= HUGE_COUNT; i++)
        builder_format(&text,
                       "%%u%u = OpLabel\nOpBranchConditional %%p %%u%u %%d%u\n"
                       "%%d%u = OpLabel\nOpBranchConditional %%p %%d%u %%u%u\n",
                       i, i + 1, i, i, i ? i - 1 : 0, i);
    builder_format(&text, "%%u%u = OpLabel\nOpReturn\n", HUGE_COUNT + 1);
    Function function = function_of(&text);
    BlockRef middle = block_numbered(&function, "u", HUGE_COUNT / 2);
    ck_assert_uint_eq(dom_parent(function.cfg->dominators, middle), 1);
    ck_assert_uint_eq(dom_parent(function.post, middle),
                      block_numbered(&function, "u", HUGE_COUNT / 2 + 1));
    function_free(&function);
}
END_TEST

SUITE("cfg", random_graphs_match_the_definitions, blocks_keep_the_order_of_the_text_but_for_loops,
      a_loop_merge_without_a_back_edge_is_a_loop_of_one_block,
      instructions_dominate_by_their_order_within_a_block, broken_branches_make_it_incomplete,
      a_deep_nest_of_loops, a_long_ladder)
