/* Makes regions of a C++ file's chains of strings.
 *
 * A named string that one chain uses belongs to that chain's region. One that several use is a
 * region of its own, a fragment, so that what is shown in it holds for all of them. */
#include "analysis/embed/cpp_chains.h"
#include "analysis/embed/likeness.h"

enum {
    MAX_NAME_DEPTH = 32,
    /* Of what names stand for, summed over their uses. Past that a name is a hole. */
    MAX_REPEATED_BYTES = 64 << 20,
    BYTES_PER_TERM = 64, /* what even an empty one costs */
};

typedef struct ChainUse {
    uint32_t count; /* by chains that are in regions */
    uint32_t owner; /* the region of the last of those */
    bool is_shared, is_open;
} ChainUse;

typedef struct Joiner {
    HostScan *survey;
    StringChains found;
    ChainUse *uses; /* by chain, from 1 */
    uint64_t repeated_bytes;
} Joiner;

typedef struct ChainTerms {
    const ChainTerm *items;
    uint32_t count;
} ChainTerms;

static ChainTerms terms_of(const Joiner *joiner, uint32_t chain) {
    const StringChain *found = &joiner->found.chains.items[chain - 1];
    return (ChainTerms){joiner->found.terms.items + found->first_term, found->term_count};
}

/* The earlier chain that a term of `chain` stands for, or 0. */
static uint32_t value_of(const Joiner *joiner, const ChainTerm *term, uint32_t chain) {
    const CppName *name = &joiner->found.names.items[term->name];
    bool may_have_changed = name->varies || (name->unknown_from && chain >= name->unknown_from);
    return may_have_changed || name->chain >= chain ? 0 : name->chain;
}

static void add_parts(Joiner *joiner, uint32_t chain, unsigned depth) {
    HostScan *survey = joiner->survey;
    ChainTerms terms = terms_of(joiner, chain);
    ARRAY_EACH (term, terms) {
        uint32_t value = value_of(joiner, term, chain), bytes = BYTES_PER_TERM;
        if (value && depth < MAX_NAME_DEPTH && joiner->repeated_bytes < MAX_REPEATED_BYTES)
            add_parts(joiner, value, depth + 1);
        else
            array_push(&survey->parts, term->part);
        if (part_is_literal(term->part)) {
            Literal *literal = &survey->literals.items[term->part];
            literal->readers++;
            bytes += literal->span.end - literal->span.start;
        }
        joiner->repeated_bytes += depth ? bytes : 0;
    }
}

/* Returns the region that it makes of the chain, or 0 if that is no assembly. */
static uint32_t add_region(Joiner *joiner, uint32_t chain, Str source) {
    HostScan *survey = joiner->survey;
    const ChainUse *use = &joiner->uses[chain];
    bool is_open = use->count || use->is_open || joiner->found.chains.items[chain - 1].is_open;
    Recipe recipe = {survey->parts.count, .extent = is_open ? EXTENT_PARTIAL : EXTENT_UNSAID};
    add_parts(joiner, chain, 0);
    recipe.part_count = survey->parts.count - recipe.first_part;
    if (!likeness_is_assembly(survey, &recipe, source)) {
        survey->parts.count = recipe.first_part;
        return 0;
    }
    array_push(&survey->recipes, recipe);
    return survey->recipes.count;
}

static void give_to_region(Joiner *joiner, uint32_t chain, uint32_t owner, bool is_shared) {
    ChainTerms terms = terms_of(joiner, chain);
    ARRAY_EACH (term, terms) {
        ChainUse *use = &joiner->uses[value_of(joiner, term, chain)];
        *use = (ChainUse){use->count + 1, owner, use->is_shared || is_shared, use->is_open};
        if (part_is_literal(term->part)) {
            joiner->survey->literals.items[term->part].owner = owner;
            joiner->survey->literals.items[term->part].is_shared = is_shared;
        }
    }
}

/* Puts the regions, which were found backwards, in the order of the text. */
static void reverse_regions(HostScan *survey) {
    uint32_t count = survey->recipes.count;
    for (uint32_t i = 0; i < count / 2; i++) {
        Recipe recipe = survey->recipes.items[i];
        survey->recipes.items[i] = survey->recipes.items[count - 1 - i];
        survey->recipes.items[count - 1 - i] = recipe;
    }
    ARRAY_EACH (literal, survey->literals)
        literal->owner = literal->owner ? count + 1 - literal->owner : 0;
}

void survey_cpp(HostScan *survey, Str source) {
    Joiner joiner = {survey, cpp_chains_find(survey, source), NULL, 0};
    joiner.uses = memory_zeroed(joiner.found.chains.count + 1, sizeof *joiner.uses);
    ARRAY_EACH (name, joiner.found.names)
        joiner.uses[name->chain].is_open |= name->varies;
    /* Backwards, so that all uses of a name are known when its chain has its turn. */
    for (uint32_t chain = joiner.found.chains.count; chain; chain--) {
        ChainUse use = joiner.uses[chain];
        bool is_absorbed = use.count == 1 && joiner.repeated_bytes < MAX_REPEATED_BYTES;
        uint32_t owner = is_absorbed ? use.owner : add_region(&joiner, chain, source);
        if (owner || use.count)
            give_to_region(&joiner, chain, owner, use.is_shared || use.count > 1);
    }
    reverse_regions(survey);
    free(joiner.uses);
    cpp_chains_free(&joiner.found);
}
