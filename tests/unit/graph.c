/* The graph's tables, through rewinds. */
#include "analysis/eval/graph/node.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

enum { KEYS = 5000 };

static Expression keyed(const uint32_t *key) {
    return (Expression){.code = NODE_GLOBAL, .literals = key, .literal_count = 1};
}

/* `made` has the node of each key, or 0. */
static void rewind_both(Graph *graph, GraphMark mark, NodeRef made[KEYS]) {
    graph_rewind(graph, mark);
    for (uint32_t key = 0; key < KEYS; key++)
        made[key] = made[key] < mark.nodes ? made[key] : 0;
}

static void make_and_rewind(Graph *graph, Random *random) {
    NodeRef made[KEYS] = {0};
    ARRAY(GraphMark) marks = {0};
    node_opaque(graph, NULL, 0, NULL);
    for (unsigned round = 0; round < 10000; round++) {
        uint32_t key = random_below(random, KEYS);
        Expression expression = keyed(&key);
        ck_assert_uint_eq(node_find(graph, &expression), made[key]);
        array_push(&marks, graph_mark(graph));
        made[key] = node_intern(graph, &expression, 0, NULL);
        if (!random_below(random, round % 4000 < 2000 ? 50 : 1000)) {
            marks.count = random_below(random, marks.count);
            rewind_both(graph, marks.items[marks.count], made);
        }
    }
    array_free(&marks);
}

START_TEST(just_the_nodes_that_no_rewind_took_are_found) {
    Graph graph = {0};
    for (uint64_t seed = 0; seed < UINT64_C(10) * suite_scale(); seed++) {
        make_and_rewind(&graph, &(Random){seed});
        graph_free(&graph);
    }
}
END_TEST

SUITE("graph", just_the_nodes_that_no_rewind_took_are_found)
