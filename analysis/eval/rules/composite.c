/* Extraction, insertion and construction. Stores to parts of locals and loads from them arrive
 * here too, as OpCompositeInsert and OpCompositeExtract. */
#include "analysis/eval/rules/rule.h"

enum {
    /* How far back one extraction looks, so that long chains of insertions cost linear time. */
    MAX_STEPS = 128,
    MAX_DEPTH = 16,
};

/* The part of a node at some indices. */
typedef struct CompositePart {
    NodeRef whole;
    uint32_t depth;
    uint32_t path[MAX_DEPTH];
} CompositePart;

/* Goes to an operand, whose first `dropped` indices give way to `added`. */
static bool place_move(CompositePart *place, NodeRef operand, uint32_t dropped,
                       const uint32_t *added, uint32_t added_count) {
    uint32_t kept = place->depth - dropped;
    if (kept + added_count > MAX_DEPTH)
        return false;
    memmove(place->path + added_count, place->path + dropped, kept * sizeof *place->path);
    for (uint32_t i = 0; i < added_count; i++)
        place->path[i] = added[i];
    place->depth = kept + added_count;
    place->whole = operand;
    return true;
}

static bool place_of_extract(const RuleSite *site, NodeRef node, CompositePart *place) {
    place->depth = 0;
    return site_is(site, node, SpvOpCompositeExtract, 1) &&
           place_move(place, site_arg(site, node, 0), 0, node_literals(site->graph, node),
                      node_at(site->graph, node)->literal_count);
}

static bool has_path(const RuleSite *site, NodeRef node, const uint32_t *path, uint32_t depth) {
    return node_at(site->graph, node)->literal_count == depth &&
           !memcmp(node_literals(site->graph, node), path, depth * sizeof *path);
}

static bool through_insert(const RuleSite *site, CompositePart *place) {
    NodeRef insert = place->whole;
    const Node *node = node_at(site->graph, insert);
    const uint32_t *path = node_literals(site->graph, insert);
    if (node->arg_count != 2 || site_type(site, site_arg(site, insert, 1)) != node->type)
        return false;
    for (uint32_t i = 0; i < node->literal_count; i++) {
        if (i == place->depth)
            return false; /* the insertion changes only some of the place */
        if (path[i] != place->path[i]) {
            place->whole = site_arg(site, insert, 1);
            return true;
        }
    }
    return place_move(place, site_arg(site, insert, 0), node->literal_count, NULL, 0);
}

/* Finds a lane in the operands of a shuffle or of a vector's construction, laid end to end. */
static bool through_lanes(const RuleSite *site, CompositePart *place, uint32_t lane) {
    const Node *node = node_at(site->graph, place->whole);
    for (uint32_t i = 0; i < node->arg_count && i < 2 * RULE_MAX_LANES; i++) {
        NodeRef operand = site_arg(site, place->whole, i);
        const Type *type = site_type(site, operand);
        if (!type || type_lane(type) != type_lane(node->type))
            return false;
        if (lane < type_lane_count(type))
            return place_move(place, operand, 1, &lane, type_is(type, TYPE_VECTOR));
        lane -= type_lane_count(type);
    }
    return false;
}

static bool through_construct(const RuleSite *site, CompositePart *place) {
    const Node *node = node_at(site->graph, place->whole);
    uint32_t index = place->path[0];
    if (type_is(node->type, TYPE_VECTOR))
        return through_lanes(site, place, index);
    return node->arg_count == node->type->count && index < node->arg_count &&
           place_move(place, site_arg(site, place->whole, index), 1, NULL, 0);
}

/* Moves a place that has indices to the operand that its value came from. */
static bool step_back(const RuleSite *site, CompositePart *place) {
    NodeRef whole = place->whole;
    const Node *node = node_at(site->graph, whole);
    const uint32_t *literals = node_literals(site->graph, whole);
    if (!node->arg_count || !node->type || !type_member(node->type, place->path[0]))
        return false;
    switch (node->code) {
    case SpvOpCompositeInsert:
        return through_insert(site, place);
    case SpvOpCompositeConstruct:
        return through_construct(site, place);
    case SpvOpCompositeConstructReplicateEXT:
        return place_move(place, site_arg(site, whole, 0), 1, NULL, 0);
    case SpvOpVectorShuffle:
        return place->path[0] < node->literal_count &&
               through_lanes(site, place, literals[place->path[0]]);
    case SpvOpCompositeExtract:
        return place_move(place, site_arg(site, whole, 0), 0, literals, node->literal_count);
    case SpvOpCopyLogical:
        return place_move(place, site_arg(site, whole, 0), 0, NULL, 0);
    default:
        return false;
    }
}

static Simpler extract_from_origin(RuleSite *site) {
    CompositePart place;
    if (!place_of_extract(site, site->node, &place))
        return (Simpler){0};
    uint32_t steps = 0;
    for (; place.depth && steps < MAX_STEPS; steps++) {
        NodeRef passed = place.whole;
        if (!step_back(site, &place))
            break;
        if (!site_enter(site, passed))
            return (Simpler){0};
    }
    /* A new extraction from half way would only start the walk again. */
    if (!steps || (steps == MAX_STEPS && place.depth))
        return (Simpler){0};
    return site_extract(site, place.whole, place.path, place.depth);
}

static Simpler extract_from_mix(RuleSite *site) {
    CompositePart place;
    if (!place_of_extract(site, site->node, &place) || place.depth != 1)
        return (Simpler){0};
    NodeRef mix = place.whole;
    uint64_t weight = 0;
    if (!site_is(site, mix, CODE_GLSL(GLSLstd450FMix), 3) || !typing_node_fits(site->graph, mix) ||
        !site_enter(site, mix) || !site_lane(site, site_arg(site, mix, 2), place.path[0], &weight))
        return (Simpler){0};
    double real = number_to_double(site_type(site, mix)->format, weight);
    if (real != 0 && real != 1)
        return (Simpler){0};
    return site_extract(site, site_arg(site, mix, real == 1), place.path, 1);
}

/* Of an insertion: the place that it writes, in the composite that it starts from. */
static bool place_of_insert(const RuleSite *site, NodeRef node, CompositePart *place) {
    place->depth = 0;
    return site_is(site, node, SpvOpCompositeInsert, 2) &&
           site_type(site, site_arg(site, node, 1)) == site_type(site, site->node) &&
           place_move(place, site_arg(site, node, 1), 0, node_literals(site->graph, node),
                      node_at(site->graph, node)->literal_count);
}

static Simpler insert_unchanged(RuleSite *site) {
    CompositePart place;
    if (!place_of_insert(site, site->node, &place))
        return (Simpler){0};
    NodeRef part = site_arg(site, site->node, 0);
    bool unchanged = site_is(site, part, SpvOpCompositeExtract, 1) &&
                     site_arg(site, part, 0) == place.whole &&
                     has_path(site, part, place.path, place.depth);
    return unchanged && site_enter(site, part) ? site_copy(site, place.whole) : (Simpler){0};
}

static Simpler insert_overwrites(RuleSite *site) {
    CompositePart place;
    CompositePart earlier;
    if (!place_of_insert(site, site->node, &place) ||
        !place_of_insert(site, place.whole, &earlier) || earlier.depth < place.depth ||
        memcmp(earlier.path, place.path, place.depth * sizeof *place.path) != 0 ||
        !site_enter(site, place.whole))
        return (Simpler){0};
    return site_rearrange(site, SpvOpCompositeInsert, site_arg(site, site->node, 0), earlier.whole,
                          place.path, place.depth);
}

static Simpler inserts_to_construct(RuleSite *site) {
    const Type *type = site_type(site, site->node);
    if (type->count > RULE_MAX_LANES)
        return (Simpler){0};
    NodeRef parts[RULE_MAX_LANES] = {0};
    uint32_t missing = type->count;
    CompositePart place = {.whole = site->node};
    for (uint32_t steps = 0; missing && steps < 2 * type->count; steps++) {
        NodeRef insert = place.whole;
        if (!place_of_insert(site, insert, &place) || place.depth != 1 ||
            place.path[0] >= type->count || !site_enter(site, insert))
            return (Simpler){0};
        NodeRef part = site_arg(site, insert, 0);
        if (site_type(site, part) != type_member(type, place.path[0]))
            return (Simpler){0};
        if (!parts[place.path[0]]) {
            parts[place.path[0]] = part;
            missing--;
        }
    }
    if (missing || !type->count)
        return (Simpler){0};
    return site_instruction(
        site,
        (Expression){.code = SpvOpCompositeConstruct, .args = parts, .arg_count = type->count});
}

static Simpler construct_from_own_parts(RuleSite *site) {
    uint32_t count = node_at(site->graph, site->node)->arg_count;
    CompositePart place;
    if (!count || count != site_type(site, site->node)->count ||
        !place_of_extract(site, site_arg(site, site->node, 0), &place) || !place.depth)
        return (Simpler){0};
    for (uint32_t i = 0; i < count; i++) {
        NodeRef part = site_arg(site, site->node, i);
        place.path[place.depth - 1] = i;
        if (!site_is(site, part, SpvOpCompositeExtract, 1) ||
            site_arg(site, part, 0) != place.whole ||
            !has_path(site, part, place.path, place.depth) || !site_enter(site, part))
            return (Simpler){0};
    }
    return site_extract(site, place.whole, place.path, place.depth - 1);
}

static const Rule rows[] = {
    {"extract-from-origin", "CompositeExtract", .function = extract_from_origin},
    {"extract-from-mix", "CompositeExtract", .over = "FMix", .function = extract_from_mix,
     .assumes = ASSUMES_FAST_MATH},
    {"insert-unchanged", "CompositeInsert", .over = "CompositeExtract",
     .function = insert_unchanged},
    {"inserts-to-construct", "CompositeInsert", .over = "CompositeInsert",
     .function = inserts_to_construct},
    {"insert-overwrites", "CompositeInsert", .over = "CompositeInsert",
     .function = insert_overwrites},
    {"construct-from-own-parts", "CompositeConstruct", .over = "CompositeExtract",
     .function = construct_from_own_parts},
};

const RuleTable rules_composite = {rows, COUNT_OF(rows)};
