/* Values as the causes of their scalars, and what becomes of those where paths meet. */
#include "analysis/check/unset/state.h"

CauseRef cause_add(UnsetSearch *search, UnsetCause cause) {
    array_push(&search->causes, cause);
    search->work++;
    return search->causes.count - 1;
}

OccasionRef occasion_add(UnsetSearch *search, Occasion occasion) {
    array_push(&search->occasions, occasion);
    return search->occasions.count - 1;
}

static bool is_followed_by_scalar(const Type *type) {
    return type && type->scalars <= MAX_FOLLOWED_SCALARS;
}

uint32_t contents_width(const Type *type) {
    const Type *inner = type_innermost(type);
    if (!inner || inner->kind == TYPE_OTHER || inner->kind == TYPE_VOID)
        return 0;
    return is_followed_by_scalar(type) ? type->scalars : 1;
}

Portion portion_whole(const Type *type) {
    return (Portion){0, (uint8_t)contents_width(type), true};
}

Portion portion_step(Portion portion, const Type *type, uint64_t index) {
    const Type *part = is_followed_by_scalar(type) ? type_member(type, index) : NULL;
    if (!portion.is_exact || !part || index >= type->count || portion.count != type->scalars)
        return (Portion){portion.first, portion.count, false};
    uint32_t first = type_first_scalar(type, (uint32_t)index);
    return (Portion){(uint8_t)(portion.first + first), (uint8_t)part->scalars, true};
}

static uint32_t count_of(const UnsetSearch *search, Contents contents) {
    return contents_are_unset(contents) ? search->contents.items[contents] : 0;
}

void contents_unpack(const UnsetSearch *search, Contents contents, uint32_t count,
                     UnsetCauses *out) {
    bool fits = count_of(search, contents) == count;
    out->count = count;
    for (uint32_t i = 0; i < count; i++)
        out->items[i] = fits ? search->contents.items[contents + 1 + i] : 0;
}

Contents contents_pack(UnsetSearch *search, const UnsetCauses *causes) {
    CauseRef any = 0;
    for (uint32_t i = 0; i < causes->count; i++)
        any |= causes->items[i];
    if (!any)
        return CONTENTS_SET;
    Contents contents = search->contents.count;
    array_push(&search->contents, causes->count);
    for (uint32_t i = 0; i < causes->count; i++)
        array_push(&search->contents, causes->items[i]);
    search->work += causes->count / 8;
    return contents;
}

Contents contents_unset(UnsetSearch *search, IdRef source, uint32_t count, ActivationRef owner) {
    UnsetCauses causes = {.count = count};
    for (uint32_t i = 0; i < count; i++)
        causes.items[i] =
            cause_add(search, (UnsetCause){.source = source, .scalar = i, .activation = owner});
    return contents_pack(search, &causes);
}

/* The cause of something that is unset only if both are. */
static CauseRef both(const UnsetSearch *search, CauseRef a, CauseRef b) {
    if (!a || !b)
        return 0;
    OccasionRef of_a = cause_at(search, a)->occasion, of_b = cause_at(search, b)->occasion;
    if (of_a == of_b)
        return cause_at(search, a)->read || !cause_at(search, b)->read ? a : b;
    return !of_b ? a : !of_a ? b : 0;
}

CauseRef contents_common_cause(const UnsetSearch *search, const CauseRef *causes, uint32_t count) {
    CauseRef common = count ? causes[0] : 0;
    for (uint32_t i = 1; i < count; i++)
        common = both(search, common, causes[i]);
    return common;
}

void contents_read(const UnsetSearch *search, Contents whole, Portion portion, uint32_t count,
                   UnsetCauses *out) {
    contents_unpack(search, CONTENTS_SET, count, out);
    if (!portion.count || portion.first + portion.count > count_of(search, whole))
        return;
    const CauseRef *causes = &search->contents.items[whole + 1 + portion.first];
    bool is_exact = portion.is_exact && portion.count == count;
    CauseRef common = is_exact ? 0 : contents_common_cause(search, causes, portion.count);
    for (uint32_t i = 0; i < count; i++)
        out->items[i] = is_exact ? causes[i] : common;
}

Contents contents_write(UnsetSearch *search, Contents whole, uint32_t count, Portion portion,
                        Contents part) {
    if (whole == CONTENTS_ESCAPED)
        return whole;
    if ((!contents_are_unset(whole) && !contents_are_unset(part)) ||
        portion.first + portion.count > count)
        return CONTENTS_SET;
    UnsetCauses all, written;
    contents_unpack(search, whole, count, &all);
    contents_unpack(search, portion.is_exact ? part : CONTENTS_SET, portion.count, &written);
    for (uint32_t i = 0; i < portion.count; i++)
        all.items[portion.first + i] = written.items[i];
    return contents_pack(search, &all);
}

static CauseRef on_occasion(UnsetSearch *search, CauseRef cause, OccasionRef occasion) {
    UnsetCause copy = *cause_at(search, cause);
    copy.occasion = occasion;
    return cause_add(search, copy);
}

/* For a scalar that is unset on one of the two paths only. */
static CauseRef on_path(Meeting *meeting, unsigned path, CauseRef cause) {
    if (!cause_is_sure(meeting->search, cause) || !meeting->occasions[path].activation)
        return 0;
    if (!meeting->made[path])
        meeting->made[path] = occasion_add(meeting->search, meeting->occasions[path]);
    return on_occasion(meeting->search, cause, meeting->made[path]);
}

Contents contents_meet(void *data, uint32_t variable, Contents a, Contents b) {
    (void)variable;
    Meeting *meeting = data;
    UnsetSearch *search = meeting->search;
    search->work++;
    if (a == b || a == CONTENTS_ESCAPED || b == CONTENTS_ESCAPED)
        return a == b ? a : CONTENTS_ESCAPED;
    UnsetCauses met, other;
    contents_unpack(search, a, count_of(search, contents_are_unset(a) ? a : b), &met);
    contents_unpack(search, b, met.count, &other);
    for (uint32_t i = 0; i < met.count; i++) {
        CauseRef x = met.items[i], y = other.items[i];
        met.items[i] = x && y ? both(search, x, y) : on_path(meeting, !x, x ? x : y);
    }
    return contents_pack(search, &met);
}

Contents contents_narrow(void *data, uint32_t variable, Contents header, Contents back) {
    (void)variable;
    Meeting *meeting = data;
    UnsetSearch *search = meeting->search;
    search->work++;
    UnsetCauses kept, next;
    contents_unpack(search, header, count_of(search, header), &kept);
    contents_unpack(search, back, kept.count, &next);
    bool has_changed = false;
    for (uint32_t i = 0; i < kept.count; i++) {
        CauseRef cause = kept.items[i];
        OccasionRef occasion = cause_at(search, cause)->occasion;
        if (!cause || occasion == meeting->made[0] || cause_is_sure(search, next.items[i]) ||
            (next.items[i] && cause_at(search, next.items[i])->occasion == occasion))
            continue;
        kept.items[i] = occasion ? 0 : on_occasion(search, cause, meeting->made[0]);
        has_changed = true;
    }
    meeting->has_changed |= has_changed;
    return has_changed ? contents_pack(search, &kept) : header;
}
