/* What each instruction does with unset scalars: copies them, computes with them, or uses them. */
#include "analysis/check/unset/state.h"

static const Type *result_type(const UnsetSearch *search, InstRef inst) {
    return type_declared(search->ir, ir_inst(search->ir, inst)->type);
}

static const Type *arg_type(const UnsetSearch *search, InstRef inst, uint32_t arg) {
    return type_of(search->ir, ir_arg_id(search->ir, inst, arg));
}

static const UnsetHolding *arg_holding(const UnsetSearch *search, InstRef inst, uint32_t arg) {
    return &search->holdings[ir_arg_id(search->ir, inst, arg)];
}

static WalkFrame frame_at_hand(const UnsetSearch *search) {
    return search->frames.count ? search->frames.items[search->frames.count - 1] : (WalkFrame){0};
}

static bool is_undef(const UnsetSearch *search, IdRef id) {
    return ir_inst(search->ir, ir_definition(search->ir, id))->opcode == SpvOpUndef;
}

Contents unset_operand(UnsetSearch *search, const Operand *operand) {
    IdRef id = operand->form == FORM_ID ? operand->value : 0;
    Contents contents = search->holdings[id].contents;
    if (!contents_are_unset(contents))
        return CONTENTS_SET;
    if (!is_undef(search, id))
        return contents;
    UnsetCauses causes = {.count = search->contents.items[contents]};
    CauseRef cause = cause_add(search, (UnsetCause){.source = id, .read = operand});
    for (uint32_t i = 0; i < causes.count; i++)
        causes.items[i] = cause;
    return contents_pack(search, &causes);
}

static Contents arg_contents(UnsetSearch *search, InstRef inst, uint32_t arg) {
    return unset_operand(search, ir_arg(search->ir, inst, arg));
}

static void unpack_arg(UnsetSearch *search, InstRef inst, uint32_t arg, UnsetCauses *out) {
    contents_unpack(search, arg_contents(search, inst, arg),
                    contents_width(arg_type(search, inst, arg)), out);
}

/* Uses */

static void use(UnsetSearch *search, InstRef inst, CauseRef cause, const char *what) {
    WalkFrame frame = frame_at_hand(search);
    if (cause)
        array_push(&search->uses, (UnsetUse){cause, frame.activation, frame.block, inst, what});
}

/* Prefers one that holds on every path. */
static CauseRef any_cause(const UnsetSearch *search, const UnsetCauses *causes) {
    CauseRef found = 0;
    for (uint32_t i = 0; i < causes->count && !cause_is_sure(search, found); i++)
        found = causes->items[i] ? causes->items[i] : found;
    return found;
}

/* An image's format or dimensions may leave the later components of an operand unused. */
static CauseRef first_cause(UnsetSearch *search, InstRef inst, uint32_t arg) {
    Contents contents = arg_contents(search, inst, arg);
    return contents_are_unset(contents) ? search->contents.items[contents + 1] : 0;
}

/* As a condition, an index or a pointer. Hand-written modules put an OpUndef there for "any value",
 * so one counts only where it stands for a store that a path lacks. */
static void use_to_steer(UnsetSearch *search, InstRef inst, uint32_t arg, const char *what) {
    CauseRef cause = first_cause(search, inst, arg);
    if (!cause_is_sure(search, cause) || !is_undef(search, cause_at(search, cause)->source))
        use(search, inst, cause, what);
}

/* Optimisers compute with OpUndef freely, but no author means to use what was never set at all. */
static void use_if_never_set(UnsetSearch *search, InstRef inst, const UnsetCauses *causes,
                             const char *what) {
    CauseRef cause = contents_common_cause(search, causes->items, causes->count);
    if (cause_is_sure(search, cause) && !cause_at(search, cause)->is_computed &&
        !is_undef(search, cause_at(search, cause)->source))
        use(search, inst, cause, what);
}

/* Memory */

void unset_escape_operands(UnsetSearch *search, InstRef inst) {
    for (uint32_t i = 0; i < ir_arg_count(search->ir, inst); i++) {
        uint32_t variable = arg_holding(search, inst, i)->variable;
        if (variable)
            search->now = locals_set(&search->store, search->now, variable, CONTENTS_ESCAPED);
    }
}

static void declare(UnsetSearch *search, InstRef inst) {
    IdRef id = ir_inst(search->ir, inst)->result;
    uint32_t variable = search->holdings[id].variable;
    if (!variable)
        return;
    Contents contents = ir_arg_id(search->ir, inst, 1)
                            ? arg_contents(search, inst, 1)
                            : contents_unset(search, id, search->variables.items[variable].scalars,
                                             frame_at_hand(search).activation);
    search->now = locals_set(&search->store, search->now, variable, contents);
}

static UnsetHolding access(UnsetSearch *search, InstRef chain) {
    const Ir *ir = search->ir;
    UnsetHolding pointer = *arg_holding(search, chain, 0);
    const Type *type = type_pointee(ir, arg_type(search, chain, 0));
    for (uint32_t i = 1; i < ir_arg_count(ir, chain); i++)
        use_to_steer(search, chain, i, "it is used as an index here");
    for (uint32_t i = 1; pointer.variable && type && i < ir_arg_count(ir, chain); i++) {
        InstRef constant = ir_definition(ir, ir_arg_id(ir, chain, i));
        uint64_t index = ir_inst(ir, constant)->opcode == SpvOpConstant
                             ? ir_arg_literal(ir, constant, 0)
                             : UINT64_MAX;
        pointer.portion = portion_step(pointer.portion, type, index);
        type = pointer.portion.is_exact ? type_member(type, index) : NULL;
    }
    return pointer;
}

static Contents load(UnsetSearch *search, InstRef inst) {
    const UnsetHolding *pointer = arg_holding(search, inst, 0);
    FollowedVariable variable = search->variables.items[pointer->variable];
    use_to_steer(search, inst, 0, "it is used as a pointer here");
    if (!pointer->variable || (variable.storage == SpvStorageClassOutput && !search->owns_outputs))
        return CONTENTS_SET;
    Contents held = locals_get(&search->store, search->now, pointer->variable);
    if (!contents_are_unset(held))
        return CONTENTS_SET;
    UnsetCauses causes;
    contents_unpack(search, held, variable.scalars, &causes);
    bool is_whole = contents_common_cause(search, causes.items, causes.count);
    contents_read(search, held, pointer->portion, contents_width(result_type(search, inst)),
                  &causes);
    for (uint32_t i = 0; i < causes.count; i++) {
        UnsetCause cause = *cause_at(search, causes.items[i]);
        if (cause.source != variable.id || cause.is_computed)
            continue;
        cause.read = ir_arg(search->ir, inst, 0);
        cause.is_whole = is_whole;
        causes.items[i] = cause_add(search, cause);
    }
    return contents_pack(search, &causes);
}

/* A payload or an attribute of a ray is often set only in part, and on purpose. */
static bool is_seen_outside(uint32_t storage) {
    return storage == SpvStorageClassOutput || storage == SpvStorageClassUniform ||
           storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassWorkgroup ||
           storage == SpvStorageClassPhysicalStorageBuffer ||
           storage == SpvStorageClassCrossWorkgroup;
}

static void store_outside(UnsetSearch *search, InstRef inst, const UnsetCauses *causes) {
    const Type *pointer = arg_type(search, inst, 0), *stored = arg_type(search, inst, 1);
    if (!type_is(pointer, TYPE_POINTER) || !is_seen_outside(pointer->storage))
        return;
    const char *what = pointer->storage == SpvStorageClassOutput
                           ? "it is stored in an output here"
                           : "it is stored in memory that others read here";
    /* A copy of a struct takes its padding along. */
    bool may_be_padded = type_is(type_innermost(stored), TYPE_STRUCT) || type_is_array(stored);
    for (uint32_t i = 0; may_be_padded && i < causes->count; i++)
        if (cause_at(search, causes->items[i])->is_computed)
            may_be_padded = false;
    use(search, inst,
        may_be_padded ? contents_common_cause(search, causes->items, causes->count)
                      : any_cause(search, causes),
        what);
}

/* Compilers pass a temporary for an `out` parameter, and copy it to the author's variable. What the
 * callee left unset is then that variable's. */
static Contents moved_into(UnsetSearch *search, InstRef inst, const UnsetHolding *pointer,
                           UnsetCauses *causes) {
    FollowedVariable variable = search->variables.items[pointer->variable];
    for (uint32_t i = 0; i < causes->count; i++) {
        UnsetCause cause = *cause_at(search, causes->items[i]);
        FollowedVariable source = search->variables.items[search->holdings[cause.source].variable];
        if (source.is_passed && source.storage == SpvStorageClassFunction && !cause.is_computed &&
            cause.read && cause.read->inst == ir_previous(search->ir, inst))
            cause = (UnsetCause){.source = variable.id,
                                 .scalar = pointer->portion.first + i,
                                 .activation = cause.activation,
                                 .occasion = cause.occasion};
        else if (causes->items[i] && variable.storage == SpvStorageClassOutput)
            cause.store = inst;
        else
            continue;
        causes->items[i] = cause_add(search, cause);
    }
    return contents_pack(search, causes);
}

static void store(UnsetSearch *search, InstRef inst) {
    const UnsetHolding *pointer = arg_holding(search, inst, 0);
    FollowedVariable variable = search->variables.items[pointer->variable];
    if (arg_holding(search, inst, 1)->variable) {
        unset_escape_operands(search, inst);
        return;
    }
    use_to_steer(search, inst, 0, "it is used as a pointer here");
    search->stores_output |= variable.storage == SpvStorageClassOutput;
    Contents stored = CONTENTS_SET;
    if (contents_are_unset(arg_holding(search, inst, 1)->contents)) {
        UnsetCauses causes;
        unpack_arg(search, inst, 1, &causes);
        if (pointer->variable && pointer->portion.is_exact &&
            (variable.storage != SpvStorageClassOutput || search->owns_outputs))
            stored = moved_into(search, inst, pointer, &causes);
        else
            store_outside(search, inst, &causes);
    }
    if (!pointer->variable)
        return;
    Contents held = locals_get(&search->store, search->now, pointer->variable);
    search->now =
        locals_set(&search->store, search->now, pointer->variable,
                   contents_write(search, held, variable.scalars, pointer->portion, stored));
}

/* Composites */

static Portion portion_at(const UnsetSearch *search, InstRef inst, uint32_t composite) {
    const Type *type = arg_type(search, inst, composite);
    Portion portion = portion_whole(type);
    for (uint32_t i = composite + 1; type && i < ir_arg_count(search->ir, inst); i++) {
        uint64_t index = ir_arg_literal(search->ir, inst, i);
        portion = portion_step(portion, type, index);
        type = type_member(type, index);
    }
    return portion;
}

static void construct(UnsetSearch *search, InstRef inst, UnsetCauses *out) {
    uint32_t filled = 0;
    for (uint32_t i = 0; i < ir_arg_count(search->ir, inst); i++) {
        UnsetCauses part;
        unpack_arg(search, inst, i, &part);
        for (uint32_t j = 0; j < part.count; j++, filled++)
            if (filled < out->count)
                out->items[filled] = part.items[j];
    }
    if (filled != out->count)
        contents_unpack(search, CONTENTS_SET, out->count, out);
}

static void shuffle(UnsetSearch *search, InstRef inst, UnsetCauses *out) {
    UnsetCauses first, second;
    unpack_arg(search, inst, 0, &first);
    unpack_arg(search, inst, 1, &second);
    for (uint32_t i = 0; i < out->count; i++) {
        uint64_t index = ir_arg_literal(search->ir, inst, 2 + i);
        if (index < first.count)
            out->items[i] = first.items[index];
        else if (index - first.count < second.count)
            out->items[i] = second.items[index - first.count];
    }
}

/* Arithmetic */

static void add_computed(UnsetSearch *search, CauseRef *result, CauseRef operand) {
    if (!operand || cause_is_sure(search, *result) || (*result && !cause_is_sure(search, operand)))
        return;
    UnsetCause cause = *cause_at(search, operand);
    bool was_computed = cause.is_computed;
    cause.is_computed = true;
    *result = was_computed ? operand : cause_add(search, cause);
}

/* Another operand can make the unset one irrelevant, as in `found && distance < 1.0`. That is
 * not what `flags |= bit` is for. */
static bool can_mask(Code code) {
    return (fold_obeys(code, LAW_ABSORBS) && code != SpvOpBitwiseOr) ||
           opcode_is(code, FAMILY_MASKING);
}

static void compute(UnsetSearch *search, InstRef inst, UnsetCauses *out) {
    uint32_t first;
    Code code = ir_code(search->ir, inst, &first);
    for (uint32_t arg = first; arg < ir_arg_count(search->ir, inst) && !can_mask(code); arg++) {
        if (!contents_are_unset(arg_holding(search, inst, arg)->contents))
            continue;
        UnsetCauses operand;
        unpack_arg(search, inst, arg, &operand);
        use_if_never_set(search, inst, &operand, "it is computed with here");
        bool is_by_place = operand.count == out->count &&
                           (fold_is_lanewise(code) || opcode_is(code, FAMILY_PLACEWISE));
        CauseRef common = contents_common_cause(search, operand.items, operand.count);
        if (opcode_has(code, OP_SAMPLES))
            common = first_cause(search, inst, arg);
        else if (opcode_is(code, FAMILY_SUMMING) &&
                 type_is(arg_type(search, inst, arg), TYPE_VECTOR))
            common = any_cause(search, &operand);
        for (uint32_t i = 0; i < out->count; i++)
            add_computed(search, &out->items[i], is_by_place ? operand.items[i] : common);
    }
}

static void choose(UnsetSearch *search, InstRef inst, UnsetCauses *out) {
    WalkFrame frame = frame_at_hand(search);
    Occasion occasion = {frame.activation, frame.block, inst, true};
    Meeting meeting = {.search = search};
    meeting.occasions[0] = meeting.occasions[1] = occasion;
    Contents if_true = arg_contents(search, inst, 1), if_false = arg_contents(search, inst, 2);
    contents_unpack(search, contents_meet(&meeting, 0, if_true, if_false), out->count, out);
    UnsetCauses condition;
    unpack_arg(search, inst, 0, &condition);
    for (uint32_t i = 0; condition.count && i < out->count; i++)
        add_computed(search, &out->items[i],
                     condition.items[condition.count == out->count ? i : 0]);
}

/* For an instruction with an operand that is unset. */
static Contents result_of(UnsetSearch *search, InstRef inst) {
    UnsetCauses out = {.count = contents_width(result_type(search, inst))};
    uint32_t opcode = ir_inst(search->ir, inst)->opcode;
    OpcodeFlags flags = ir_flags(search->ir, inst);
    switch (opcode) {
    case SpvOpCopyLogical:
        return arg_contents(search, inst, 0);
    case SpvOpCompositeInsert: {
        Contents part = arg_contents(search, inst, 0);
        return contents_write(search, arg_contents(search, inst, 1), out.count,
                              portion_at(search, inst, 1), part);
    }
    case SpvOpCompositeExtract:
        contents_read(search, arg_contents(search, inst, 0), portion_at(search, inst, 0), out.count,
                      &out);
        break;
    case SpvOpCompositeConstruct:
    case SpvOpConstantComposite:
        construct(search, inst, &out);
        break;
    case SpvOpVectorShuffle:
        shuffle(search, inst, &out);
        break;
    case SpvOpSelect:
        choose(search, inst, &out);
        break;
    case SpvOpBranchConditional:
    case SpvOpSwitch:
        use_to_steer(search, inst, 0, "it decides this branch");
        break;
    default:
        if (flags & OP_UNKNOWN)
            break;
        if (flags & OP_ATOMIC || opcode == SpvOpImageWrite)
            use(search, inst, first_cause(search, inst, opcode == SpvOpImageWrite ? 2 : 3),
                "it is written to memory that others read here");
        else if (flags & (OP_PURE | OP_NEEDS_QUAD))
            compute(search, inst, &out);
    }
    return contents_pack(search, &out);
}

void unset_visit(UnsetSearch *search, InstRef inst) {
    const Inst *record = ir_inst(search->ir, inst);
    UnsetHolding result = {.contents = CONTENTS_SET};
    if (record->opcode == SpvOpVariable) {
        declare(search, inst);
        return;
    }
    if (record->opcode == SpvOpUndef) {
        result.contents =
            contents_unset(search, record->result, contents_width(result_type(search, inst)), 0);
    } else if (record->opcode == SpvOpLoad) {
        result.contents = load(search, inst);
    } else if (record->opcode == SpvOpStore) {
        store(search, inst);
    } else if (opcode_is(record->opcode, FAMILY_CHAIN)) {
        result = access(search, inst);
    } else if (record->opcode == SpvOpCopyObject) {
        result = *arg_holding(search, inst, 0);
        result.contents = arg_contents(search, inst, 0);
    } else {
        bool has_unset = false;
        for (uint32_t i = 0; i < ir_arg_count(search->ir, inst); i++)
            has_unset |= contents_are_unset(arg_holding(search, inst, i)->contents);
        unset_escape_operands(search, inst);
        if (has_unset)
            result.contents = result_of(search, inst);
    }
    if (record->result)
        search->holdings[record->result] = result;
}
