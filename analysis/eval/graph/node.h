/* A function's values as a graph of interned expressions. Locals are already seen through.
 *
 * Each node has a `number`: the node that stands for all that always hold its value. Arguments are
 * always numbers, and are older than their node. Making a node folds it, finds its known bits and
 * tries the rules. Node pointers and argument lists last until the next node is made. */
#pragma once
#include "analysis/base/array.h"
#include "analysis/eval/fold/fold.h"

HANDLE(NodeRef);

/* Codes of nodes that are no instruction. */
enum {
    NODE_CONSTANT = 0x30000, /* a literal value */
    NODE_OPAQUE,             /* equal to nothing else; may have a value that assumes something */
    NODE_GLOBAL,             /* a global that is no exact constant; its literal is the IdRef */
    /* A pointer to a variable that the sweep follows. Its literals are its number and its IdRef. */
    NODE_LOCAL,
    NODE_UNSET, /* what a local holds before any store */
    NODE_JOIN,  /* one of two arguments, by the path taken to block `origin` */
    /* What a phi or a local holds at the loop header `origin`. Its argument is the value on entry,
     * and its literal the NodeRef of the value on the back edges, or 0 until that is known. */
    NODE_CARRIED,
    NODE_REFINED, /* its argument, where more is known of the value under some assumption */
    /* The result of a function whose inputs decide it. The arguments are those inputs, and the
     * literal is its IdRef. */
    NODE_CALL,
    /* What a followed global holds while nothing is known of it. Its argument stands for the last
     * time that it may have changed, and its literal is its IdRef. */
    NODE_CONTENTS,
    NODE_PINNED,         /* its first argument, loaded through the second from a place with a pin */
    NODE_INSERT_DYNAMIC, /* as OpCompositeInsert and OpCompositeExtract, with nodes for indices */
    NODE_EXTRACT_DYNAMIC,
};

typedef struct Node {
    const Type *type; /* may be null */
    const Value *value;
    Code code;
    Mode mode;
    NodeRef number;
    uint32_t origin; /* the latest block that its value depends on; 0 if it depends on none */
    uint32_t words;  /* private: see node_args */
    uint16_t arg_count, literal_count;
    uint32_t detail; /* private: see node_detail */
    uint32_t hash, chain;
    /* It is undefined or computed from what is, in some part, so each use may see other bits. */
    bool is_arbitrary;
    /* Private: see node_identity_assumes. Both pass on to what is computed from the node. */
    bool may_be_undefined, may_round_freely;
} Node;

/* Bits that are the same in every lane of an integer, whatever is assumed. */
typedef struct KnownBits {
    uint64_t zeros, ones;
} KnownBits;

/* A cheaper way to a node's value. */
typedef struct Simpler {
    NodeRef node; /* 0 if there is none */
    bool is_copy; /* the value of `node`, rather than the instruction that `node` describes */
    Assumes assumes;
} Simpler;

/* What only few nodes have. */
typedef struct NodeDetail {
    const Undefined *undefined;
    KnownBits bits;
    Simpler simpler;
} NodeDetail;

typedef struct RuleBook RuleBook;

typedef struct NodeTable {
    U32Array buckets;
    uint32_t count;
} NodeTable;

/* Zero it and set `rules`, which may be null. */
typedef struct Graph {
    const RuleBook *rules;
    Arena arena; /* for values */
    ARRAY(Node) nodes;
    ARRAY(NodeDetail) details;
    U32Array words;
    NodeTable constants, expressions; /* apart, since a few constants are looked up all the time */
    uint32_t depth;                   /* of rules that make nodes that try rules */
    NodeRef forgotten_end; /* past `nodes.count`: those up to here may still be in the tables */
    NodeRef purge_at;      /* they all leave when this node is made */
} Graph;

typedef struct Expression {
    Code code;
    Mode mode;
    const Type *type;
    const NodeRef *args; /* may point into the graph */
    const uint32_t *literals;
    uint32_t arg_count, literal_count;
} Expression;

/* The node as written, but for the order of operands that commute. Its `number` differs if it
 * folds or simplifies without assuming anything. */
NodeRef node_apply(Graph *graph, const Expression *expression);
/* Interned if the value is literal, and opaque if it is not. The value must outlive the node. */
NodeRef node_constant(Graph *graph, const Value *value);
NodeRef node_opaque(Graph *graph, const Type *type, uint32_t origin, const Value *value);
/* Interns an expression without folding it. A new node gets `value` and at least `origin`. */
NodeRef node_intern(Graph *graph, const Expression *expression, uint32_t origin,
                    const Value *value);

/* For a new node that stands for an undefined value. Returns it. */
NodeRef node_make_arbitrary(Graph *graph, NodeRef node);
/* One use of a node: itself, or if it is arbitrary a new node that is equal to nothing else.
 * node_apply does this for the vectors and matrices that it computes on; scalars are the caller's.
 */
NodeRef node_use(Graph *graph, NodeRef node, uint32_t origin);
/* What it takes for two instructions that have this number to give the same bits. Neither an
 * undefined result nor a float that a device may rearrange need come out the same twice. */
Assumes node_identity_assumes(const Graph *graph, NodeRef node);
/* What one instruction adds to that. ASSUMES_DEFINED counts only if an operand after the first is
 * not known. */
Assumes node_identity_of(Code code, Mode mode, const Type *type);
/* For a new node that stands for several instructions. */
void node_loosen_identity(Graph *graph, NodeRef ref, Assumes assumes);
bool node_has_undefined_lane(const Graph *graph, NodeRef node);

/* The interned node of an expression, or 0. */
NodeRef node_find(Graph *graph, const Expression *expression);
/* Interns a new expression as another name for `number`, which it returns. */
NodeRef node_equate(Graph *graph, const Expression *expression, NodeRef number);

/* The value as an index into a composite; -1 if it is not known, or can be none. */
int64_t node_index(const Value *value);
/* Whether the arguments of such a node decide its value. */
bool node_can_fold(Code code);
/* What the node's instruction gives if its arguments have these values; with null, their own. */
Folded node_fold(const Graph *graph, Arena *arena, NodeRef ref, const Value *const *values);

/* A new NODE_CARRIED, and later what comes round to it. */
NodeRef node_carried(Graph *graph, NodeRef entry, uint32_t header, const Value *value);
void node_close_carried(Graph *graph, NodeRef carried, NodeRef back);

static inline const Node *node_at(const Graph *graph, NodeRef node) {
    return &graph->nodes.items[node];
}

static inline const NodeRef *node_args(const Graph *graph, NodeRef node) {
    return graph->words.items + node_at(graph, node)->words;
}

static inline const uint32_t *node_literals(const Graph *graph, NodeRef node) {
    return node_args(graph, node) + node_at(graph, node)->arg_count;
}

/* All zero for most nodes. */
static inline const NodeDetail *node_detail(const Graph *graph, NodeRef node) {
    return &graph->details.items[node_at(graph, node)->detail];
}

typedef struct GraphMark {
    size_t arena;
    uint32_t nodes, details, words;
} GraphMark;

GraphMark graph_mark(const Graph *graph);
/* Forgets every node made since the mark, without visiting them. Their types and values are never
 * read again. */
void graph_rewind(Graph *graph, GraphMark mark);
void graph_free(Graph *graph);
