#include "analysis/check/blame.h"

#include "analysis/cfg/dom.h"
#include "analysis/flow/facts.h"
#include "analysis/ir/annotation.h"
#include "analysis/ir/layout.h"

enum { MAX_NAME = 80 };

/* Layout */

/* The number after the words, if they are there. */
static bool number_after(const char *message, const char *words, uint64_t *number) {
    const char *found = strstr(message, words);
    if (found)
        *number = strtoull(found + strlen(words), NULL, 10);
    return found;
}

static const char *member_name(Findings *findings, const Member *members, uint32_t index) {
    const char *name = findings_escape(findings, members[index].name, MAX_NAME);
    return findings_format(findings, *name ? "member %u (%s)" : "member %u%s", index, name);
}

/* The alignment that satisfies every rule of layout, which is that of std140. */
static uint64_t safe_alignment(const Type *type) {
    enum { OF_AGGREGATES = 16, OF_POINTERS = 8 };
    type = type_is_array(type) || type_is(type, TYPE_MATRIX) || type_is(type, TYPE_STRUCT) ? NULL
                                                                                           : type;
    uint64_t bytes = type_bits(type) / 8;
    bytes += type && type_lane_count(type) == 3 ? bytes / 3 : 0;
    return bytes ? bytes : type ? OF_POINTERS : OF_AGGREGATES;
}

static uint64_t round_up(uint64_t offset, uint64_t alignment) {
    return (offset + alignment - 1) / alignment * alignment;
}

/* The member that starts last at or before this one. */
static uint32_t member_before(const Type *type, const Member *members, uint32_t index) {
    uint32_t found = index;
    for (uint32_t i = 0; i < type->count; i++)
        if (i != index && members[i].offset <= members[index].offset &&
            (found == index || members[i].offset >= members[found].offset))
            found = i;
    return found;
}

static Decoration stride_of(const Ir *ir, const Type *array, uint64_t stride) {
    for (; type_is_array(array); array = array->element) {
        Decoration found =
            annotation_find(ir, array->id, ANNOTATION_NO_MEMBER, SpvDecorationArrayStride);
        if (annotation_parameter(ir, found) == stride)
            return found;
    }
    return (Decoration){0};
}

static Anchor at_member(const Findings *findings, const Type *type, uint32_t index) {
    return findings_at(findings,
                       ir_arg(findings->ir, ir_definition(findings->ir, type->id), index));
}

/* For "... layout rules: member 2 at offset 72 ...", which advice on features may follow. */
static Blame blame_member(Findings *findings, const char *message, const Type *type,
                          const Member *members, uint32_t index) {
    const Ir *ir = findings->ir;
    const char *subject = strstr(message, "rules: member ") + strlen("rules: ");
    const char *rest = subject + strlen("member ");
    rest += strspn(rest, "0123456789");
    const char *advice = strstr(rest, " This ");
    advice = advice ? advice : rest + strlen(rest);
    Str fault = {rest, (size_t)(advice - rest)};
    Decoration culprit = annotation_find(ir, type->id, index, SpvDecorationOffset);
    uint64_t number = 0, fitting = 0, offset = members[index].offset;
    if (number_after(rest, "previous member ending at offset ", &number)) {
        fitting = round_up(number + 1, safe_alignment(type->members[index]));
        fault = str_format(
            &findings->arena, " at offset %u overlaps %s, which with its padding ends at offset %u",
            (uint32_t)offset, member_name(findings, members, member_before(type, members, index)),
            (uint32_t)number);
    } else if (number_after(rest, "is not aligned to scalar element size ", &number) ||
               number_after(rest, "is not aligned to ", &number)) {
        fitting = number ? round_up(offset, number) : 0;
    } else if (strstr(rest, "straddling")) {
        fitting = round_up(offset, safe_alignment(type->members[index]));
    } else if (number_after(rest, "array with stride ", &number)) {
        culprit = stride_of(ir, type->members[index], number);
    } else if (strstr(rest, "matrix with stride ")) {
        culprit = annotation_find(ir, type->id, index, SpvDecorationMatrixStride);
    }
    Builder text = {0};
    builder_format(&text, "%.*s%s%.*s", (int)(subject - message), message,
                   member_name(findings, members, index), STR_ARG(fault));
    if (fitting) {
        builder_text(&text, "; it could start at ");
        builder_number(&text, fitting);
    }
    builder_format(&text, "%s%s", *advice ? "." : "", advice);
    return (Blame){culprit.inst
                       ? findings_at(findings, ir_arg(ir, culprit.inst, culprit.first_parameter))
                       : at_member(findings, type, index),
                   builder_finish(&text, &findings->arena).data};
}

/* Whether the member lacks the decoration that the message says its struct must have. */
static bool lacks(const Ir *ir, const char *message, const Type *type, const Member *member) {
    if (strstr(message, "laid out with Offset"))
        return member->offset == LAYOUT_UNKNOWN;
    if (strstr(message, "laid out with MatrixStride"))
        return type_is(type_innermost(type), TYPE_MATRIX) && !member->matrix_stride;
    return strstr(message, "laid out with ArrayStride") && type_is_array(type) &&
           !layout_stride(ir, type, NULL, NULL);
}

static Blame blame_layout(Findings *findings, const char *message, const Type *type) {
    Layouts *layouts = findings_layouts(findings);
    const Member *members = layout_members(layouts, type);
    Blame blame = {.message = message};
    uint64_t index = 0;
    if (number_after(message, "rules: member ", &index) && index < type->count)
        blame = blame_member(findings, message, type, members, (uint32_t)index);
    for (uint32_t i = 0; i < type->count && !blame.place.inst; i++)
        if (lacks(findings->ir, message, type->members[i], &members[i]))
            blame = (Blame){at_member(findings, type, i),
                            findings_format(findings, "%s, but %s has none", message,
                                            member_name(findings, members, i))};
    return blame;
}

/* Structure */

typedef struct Suspects {
    Findings *findings;
    const Cfg *cfg;
    BlockRef first, second, last; /* the blocks that the message mentions */
} Suspects;

static bool dominates(const Suspects *suspects, BlockRef above, BlockRef below) {
    return above && below && dom_dominates(suspects->cfg->dominators, above, below);
}

/* The operand by which the instruction names the block, or else all of it. */
static Anchor at_mention(const Suspects *suspects, InstRef inst, BlockRef block) {
    const Ir *ir = suspects->findings->ir;
    IdRef label = ir_inst(ir, suspects->cfg->blocks[block].label)->result;
    for (uint32_t i = 0; label && i < ir_arg_count(ir, inst); i++)
        if (ir_arg_id(ir, inst, i) == label)
            return findings_at(suspects->findings, ir_arg(ir, inst, i));
    return inst ? findings_at_inst(suspects->findings, inst) : (Anchor){0};
}

static Anchor at_edge(const Suspects *suspects, BlockRef from, BlockRef to) {
    return at_mention(suspects, suspects->cfg->blocks[from].terminator, to);
}

/* The last branch to `target` from a block that `header` does, or does not, dominate. */
static Anchor at_entering(const Suspects *suspects, BlockRef target, BlockRef header, bool inside) {
    BlockRef found = 0;
    ARRAY_EACH (from, suspects->cfg->blocks[target].predecessors)
        if (cfg_is_reachable(suspects->cfg, *from) && dominates(suspects, header, *from) == inside)
            found = *from;
    return at_edge(suspects, found, target);
}

static BlockRef merge_of(const Suspects *suspects, BlockRef header) {
    const Ir *ir = suspects->findings->ir;
    return cfg_block_named(suspects->cfg, ir,
                           ir_arg_id(ir, suspects->cfg->blocks[header].merge, 0));
}

static const char *block_name(const Suspects *suspects, BlockRef block) {
    return findings_block(suspects->findings, suspects->cfg, block);
}

/* A branch that jumps over its construct's merge block draws its target into the construct. The
 * validator then blames the innocent block after the merge that goes to the same target. */
static Blame blame_entry(const Suspects *suspects, const char *message) {
    const Cfg *cfg = suspects->cfg;
    BlockRef header = suspects->last, merge = merge_of(suspects, header),
             target = merge_of(suspects, suspects->first);
    ARRAY_EACH (successor, cfg->blocks[suspects->first].successors)
        if (*successor != header && dominates(suspects, header, *successor) &&
            !dominates(suspects, merge, *successor))
            target = *successor;
    if (dominates(suspects, merge, suspects->first)) {
        bool is_loop =
            ir_inst(suspects->findings->ir, cfg->blocks[header].merge)->opcode == SpvOpLoopMerge;
        ARRAY_EACH (from, cfg->blocks[target].predecessors)
            if (dominates(suspects, header, *from) && !dominates(suspects, merge, *from) &&
                !dominates(suspects, target, *from))
                return (Blame){
                    at_edge(suspects, *from, target),
                    findings_format(
                        suspects->findings,
                        "this branch leaves the %s of %s for %s without passing its merge block %s",
                        is_loop ? "loop" : "selection", block_name(suspects, header),
                        block_name(suspects, target), block_name(suspects, merge))};
    }
    return (Blame){at_edge(suspects, suspects->first, target), message};
}

static Anchor at_second_merge(const Suspects *suspects) {
    InstRef last = 0;
    for (BlockRef block = 1; block <= suspects->cfg->block_count; block++)
        if (merge_of(suspects, block) == suspects->first)
            last = suspects->cfg->blocks[block].merge;
    return at_mention(suspects, last, suspects->first);
}

static Anchor at_culprit(const Suspects *suspects, const char *message) {
    BlockRef first = suspects->first, second = suspects->second, last = suspects->last;
    InstRef merge = suspects->cfg->blocks[first].merge;
    if (strstr(message, "but not via a structured exit"))
        return at_edge(suspects, first, 0);
    if (strstr(message, "Back-edges ("))
        return at_edge(suspects, first, second);
    if (strstr(message, "is targeted by block"))
        return at_edge(suspects, last, first);
    if (strstr(message, "does not structurally dominate"))
        return at_entering(suspects, second, first, false);
    if (strstr(message, "has invalid branch to") || strstr(message, "has branches to multiple"))
        return at_entering(suspects, last, first, true);
    if (strstr(message, "is targeted by 0 back-edge") || strstr(message, "but its merge block"))
        return at_mention(suspects, merge, 0);
    if (strstr(message, "back-edge blocks"))
        return at_entering(suspects, first, first, true);
    if (strstr(message, "is not structurally post dominated by"))
        return at_edge(suspects, first, 0);
    if (strstr(message, "is already a merge block"))
        return at_second_merge(suspects);
    return (Anchor){0};
}

Blame blame_find(Findings *findings, const char *message, const U32Array *ids) {
    const Ir *ir = findings->ir;
    IdRef subject = ids->count ? ids->items[0] : 0;
    const Type *type = type_declared(ir, subject);
    const Inst *definition = ir_inst(ir, ir_definition(ir, subject));
    if (type_is(type, TYPE_STRUCT))
        return blame_layout(findings, message, type);
    if (definition->opcode != SpvOpLabel || !definition->function)
        return (Blame){.message = message};
    const Cfg *cfg = facts_cfg(findings->module, definition->function);
    Suspects suspects = {findings, cfg, cfg_block_named(cfg, ir, subject),
                         cfg_block_named(cfg, ir, ids->items[ids->count > 1]),
                         cfg_block_named(cfg, ir, ids->items[ids->count - 1])};
    return strstr(message, "construct, but not to the")
               ? blame_entry(&suspects, message)
               : (Blame){at_culprit(&suspects, message), message};
}
