#include "analysis/ide/hints/path.h"

#include "analysis/ide/describe.h"
#include "analysis/ide/markup.h"
#include "analysis/ir/annotation.h"
#include "analysis/ir/pointer.h"

#include <inttypes.h>

enum { MAX_LINKS = 8, MAX_SINCE_LOAD = 24, MAX_NAME = 48, MAX_LENGTH = 120, SWIZZLE_LANES = 4 };

#define NO_COMPONENT UINT32_MAX

/* A path under construction. */
typedef struct Walk {
    Reader *reader;
    Builder *out;
    size_t start;  /* of the path in `out` */
    InstRef place; /* where a person reads it; 0 leaves loads as ids */
    const Type *type, *parent;
    const Member *member;
    IdRef root;
    Builder *terms; /* of the byte offset that are not constant; null if no offset is wanted */
    uint64_t offset;
    bool has_name; /* that the instruction's own words lack */
} Walk;

typedef struct Index {
    IdRef id; /* if it is not known */
    int64_t number;
} Index;

static bool only_reads(const Ir *ir, InstRef inst) {
    uint32_t opcode = ir_inst(ir, inst)->opcode, first_arg = 0;
    return opcode == SpvOpLoad || grammar_is_access_chain(opcode) ||
           ir_inst(ir, inst)->flags & INST_DEBUG || fold_is_pure(ir_code(ir, inst, &first_arg));
}

/* The pointer that `id` was loaded from, if nothing can have written to it since. */
static IdRef fresh_source(const Walk *walk, IdRef id) {
    const Ir *ir = walk->reader->ir;
    InstRef load = ir_sound_definition(ir, id), at = walk->place;
    if (!at || ir_inst(ir, load)->opcode != SpvOpLoad)
        return 0;
    for (unsigned steps = 0; steps < MAX_SINCE_LOAD; steps++) {
        at = ir_previous(ir, at);
        if (at == load)
            return ir_arg_id(ir, load, 0);
        if (!only_reads(ir, at))
            break;
    }
    return 0;
}

static bool is_variable(const Ir *ir, IdRef id) {
    return grammar_is_variable(ir_inst(ir, ir_sound_definition(ir, id))->opcode);
}

static bool is_root(const Ir *ir, IdRef id) {
    return is_variable(ir, id) ||
           ir_inst(ir, ir_sound_definition(ir, id))->opcode == SpvOpFunctionParameter;
}

static void write_index(Builder *out, const Walk *walk, Index index) {
    const Ir *ir = walk->reader->ir;
    IdRef source = fresh_source(walk, index.id);
    if (index.id)
        describe_name(out, ir, source && is_root(ir, source) ? source : index.id);
    else
        number_write(out, (NumberFormat){NUMBER_SIGNED, 64}, (uint64_t)index.number);
}

static void step_offset(Walk *walk, Index index) {
    const Ir *ir = walk->reader->ir;
    if (!walk->terms)
        return;
    /* An array of blocks is an array of separate buffers. */
    if (walk->type->kind != TYPE_STRUCT && layout_is_block(ir, type_innermost(walk->type)))
        return;
    bool is_member = walk->type->kind == TYPE_STRUCT;
    uint64_t stride = is_member ? 1 : layout_stride(ir, walk->type, walk->parent, walk->member);
    uint64_t count = is_member ? walk->member->offset : (uint64_t)index.number;
    if (!stride || count > UINT32_MAX || stride * count > UINT64_MAX - walk->offset) {
        walk->terms = NULL;
    } else if (index.id) {
        builder_format(walk->terms, " + %" PRIu64 " * ", stride);
        write_index(walk->terms, walk, index);
    } else {
        walk->offset += stride * count;
    }
}

static bool step(Walk *walk, Index index) {
    Builder *out = walk->out;
    const Type *type = walk->type, *inner = type ? type_member(type, (uint64_t)index.number) : NULL;
    if (!inner || (type->kind == TYPE_STRUCT && index.id) || out->length - walk->start > MAX_LENGTH)
        return false;
    if (type->kind == TYPE_STRUCT) {
        walk->member = &layout_members(&walk->reader->layouts, type)[index.number];
        builder_text(out, out->length > walk->start ? "." : "");
        walk->has_name |= walk->member->name.length > 0;
        if (walk->member->name.length)
            markup_line(out, walk->member->name, MAX_NAME);
        else
            builder_format(out, "_%" PRId64, index.number);
    } else if (type->kind == TYPE_VECTOR && type->count <= SWIZZLE_LANES && !index.id) {
        builder_char(out, '.');
        builder_char(out, "xyzw"[index.number]);
    } else {
        builder_char(out, '[');
        write_index(out, walk, index);
        builder_char(out, ']');
    }
    step_offset(walk, index);
    walk->parent = type;
    walk->type = inner;
    return true;
}

static Index index_of(const Walk *walk, IdRef id) {
    const Value *value = reader_value(walk->reader, id);
    if (!value_is_exact(value) || value->type->kind != TYPE_INT)
        return (Index){.id = id};
    /* An access chain reads every index as signed. */
    return (Index){.number = number_signed(value->bits, value->type->format.width)};
}

/* Whether the source gave the block no instance name, so that its members stand alone. */
static bool is_anonymous_block(const Walk *walk) {
    const Ir *ir = walk->reader->ir;
    if (!type_is(walk->type, TYPE_STRUCT) || !walk->type->count)
        return false;
    IR_EACH_ANNOTATION (target, ir, walk->root)
        if (ir_inst(ir, target->inst)->opcode == SpvOpName)
            return !annotation_name(&walk->reader->arena, ir, walk->root, ANNOTATION_NO_MEMBER)
                        .length &&
                   layout_members(&walk->reader->layouts, walk->type)->name.length;
    return false;
}

static bool has_explicit_layout(const Ir *ir, const Type *pointer, IdRef root) {
    switch (pointer->storage) {
    case SpvStorageClassPhysicalStorageBuffer:
        return true;
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPushConstant:
    case SpvStorageClassShaderRecordBufferKHR:
        return is_variable(ir, root);
    default:
        return false;
    }
}

static bool is_untyped_chain(uint32_t opcode) {
    return opcode == SpvOpUntypedAccessChainKHR || opcode == SpvOpUntypedInBoundsAccessChainKHR;
}

/* Writes the base of the outermost chain. Returns the argument that is its first index, or 0. */
static uint32_t start_chain(Walk *walk, InstRef chain) {
    const Ir *ir = walk->reader->ir;
    uint32_t opcode = ir_inst(ir, chain)->opcode, base = is_untyped_chain(opcode);
    walk->root = ir_arg_id(ir, chain, base);
    const Type *pointer = type_of(ir, walk->root);
    if (!type_is(pointer, TYPE_POINTER))
        return 0;
    walk->type = type_declared(ir, base ? ir_arg_id(ir, chain, 0) : pointer->pointee);
    if (pointer_has_element(opcode) || !has_explicit_layout(ir, pointer, walk->root))
        walk->terms = NULL;
    if (pointer_has_element(opcode) || ir_arg_count(ir, chain) == base + 1 ||
        !is_anonymous_block(walk))
        describe_name(walk->out, ir, walk->root);
    if (!pointer_has_element(opcode))
        return base + 1;
    builder_char(walk->out, '[');
    write_index(walk->out, walk, index_of(walk, ir_arg_id(ir, chain, 1)));
    builder_char(walk->out, ']');
    return 2;
}

static bool is_chain(const Ir *ir, InstRef inst) {
    uint32_t opcode = ir_inst(ir, inst)->opcode;
    return grammar_is_access_chain(opcode) || is_untyped_chain(opcode) ||
           pointer_has_element(opcode);
}

static bool walk_chain(Walk *walk, InstRef last) {
    const Ir *ir = walk->reader->ir;
    InstRef links[MAX_LINKS] = {last};
    uint32_t count = 1;
    while (count < MAX_LINKS && grammar_is_access_chain(ir_inst(ir, links[count - 1])->opcode)) {
        InstRef base = ir_sound_definition(ir, ir_arg_id(ir, links[count - 1], 0));
        if (!is_chain(ir, base))
            break;
        links[count++] = base;
    }
    uint32_t first = start_chain(walk, links[count - 1]);
    if (!first)
        return false;
    for (; count--; first = 1)
        for (uint32_t i = first; i < ir_arg_count(ir, links[count]); i++)
            if (!step(walk, index_of(walk, ir_arg_id(ir, links[count], i))))
                return false;
    return true;
}

/* Writes a composite value: as the memory that it has just come from, or else by its name. */
static void start_value(Walk *walk, IdRef id) {
    const Ir *ir = walk->reader->ir;
    IdRef source = fresh_source(walk, id);
    InstRef chain = ir_sound_definition(ir, source);
    walk->terms = NULL;
    walk->start = walk->out->length;
    if (!is_chain(ir, chain) || !walk_chain(walk, chain)) {
        builder_truncate(walk->out, walk->start);
        describe_name(walk->out, ir, is_root(ir, source) ? source : id);
    }
    Str written = str_slice(builder_view(walk->out), walk->start, walk->out->length);
    walk->has_name |= !str_equal(written, ir_id_name(ir, id));
    walk->root = 0;
    walk->type = type_of(ir, id);
}

static bool walk_shuffle(Walk *walk, Selection shuffle) {
    const Ir *ir = walk->reader->ir;
    const Type *types[] = {type_of(ir, shuffle.from[0]), type_of(ir, shuffle.from[1])};
    if (!type_is(types[0], TYPE_VECTOR) || !type_is(types[1], TYPE_VECTOR))
        return false;
    IdRef sources[PATH_MAX_INDICES];
    bool is_mixed = false;
    for (uint32_t i = 0; i < shuffle.count; i++) {
        uint32_t index = shuffle.indices[i], side = index >= types[0]->count;
        if (index != NO_COMPONENT && index >= (uint64_t)types[0]->count + types[1]->count)
            return false;
        sources[i] = index == NO_COMPONENT ? 0 : shuffle.from[side];
        is_mixed |= !sources[i] || sources[i] != sources[0] || types[side]->count > SWIZZLE_LANES;
    }
    builder_text(walk->out, is_mixed ? "(" : "");
    for (uint32_t i = 0; i < shuffle.count; i++) {
        uint32_t index = shuffle.indices[i], side = index >= types[0]->count;
        uint32_t lane = side ? index - types[0]->count : index;
        if (i && sources[i] && sources[i] == sources[i - 1] &&
            types[side]->count <= SWIZZLE_LANES) {
            builder_char(walk->out, "xyzw"[lane]);
            continue;
        }
        builder_text(walk->out, i ? ", " : "");
        if (!sources[i]) {
            builder_char(walk->out, '?');
            continue;
        }
        start_value(walk, sources[i]);
        if (!step(walk, (Index){.number = lane}))
            return false;
    }
    builder_text(walk->out, is_mixed ? ")" : "");
    return true;
}

static bool walk_selection(Walk *walk, Selection selection) {
    if (!selection.count || selection.count > PATH_MAX_INDICES)
        return false;
    if (selection.from[1])
        return walk_shuffle(walk, selection);
    start_value(walk, selection.from[0]);
    for (uint32_t i = 0; i < selection.count; i++)
        if (!step(walk, (Index){.number = selection.indices[i]}))
            return false;
    return true;
}

static bool walk_inst(Walk *walk, InstRef inst) {
    const Ir *ir = walk->reader->ir;
    uint32_t opcode = ir_inst(ir, inst)->opcode;
    if (ir_inst(ir, inst)->flags & INST_OPAQUE)
        return false;
    if (is_chain(ir, inst))
        return walk_chain(walk, inst);
    if (opcode == SpvOpVectorExtractDynamic) {
        start_value(walk, ir_arg_id(ir, inst, 0));
        return step(walk, index_of(walk, ir_arg_id(ir, inst, 1)));
    }
    if (opcode != SpvOpCompositeExtract && opcode != SpvOpVectorShuffle)
        return false;
    uint32_t indices[PATH_MAX_INDICES], first = opcode == SpvOpVectorShuffle ? 2 : 1;
    Selection selection = {
        {ir_arg_id(ir, inst, 0), ir_arg_id(ir, inst, 1)}, indices, ir_arg_count(ir, inst) - first};
    for (uint32_t i = 0; i < selection.count && i < PATH_MAX_INDICES; i++)
        indices[i] = (uint32_t)ir_arg_literal(ir, inst, first + i);
    return walk_selection(walk, selection);
}

static bool keep_if(bool complete, Builder *out, size_t start) {
    if (!complete)
        builder_truncate(out, start);
    return complete;
}

bool path_write(Builder *out, Reader *reader, InstRef inst) {
    size_t start = out->length;
    Walk walk = {.reader = reader, .out = out, .start = start, .place = inst};
    bool is_extract = ir_inst(reader->ir, inst)->opcode == SpvOpCompositeExtract;
    return keep_if(walk_inst(&walk, inst) && (walk.has_name || !is_extract), out, start);
}

bool path_write_selection(Builder *out, Reader *reader, Selection selection) {
    size_t start = out->length;
    Walk walk = {.reader = reader, .out = out, .start = start};
    return keep_if(walk_selection(&walk, selection), out, start);
}

Path path_of(Reader *reader, InstRef inst) {
    Builder text = {0}, terms = {0};
    Walk walk = {.reader = reader, .out = &text, .place = inst, .terms = &terms};
    Path path = {0};
    if (walk_inst(&walk, inst)) {
        path.text = builder_finish(&text, &reader->arena);
        path.variable = is_variable(reader->ir, walk.root) ? walk.root : 0;
        if (walk.terms && walk.member)
            path.offset = str_format(&reader->arena, "%" PRIu64 "%s", walk.offset,
                                     terms.length ? terms.data : "");
    }
    builder_free(&text);
    builder_free(&terms);
    return path;
}
