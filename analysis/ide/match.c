#include "analysis/ide/match.h"

#include "analysis/ir/annotation.h"

static int lower(char byte) {
    return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
}

Match match_name(Str typed, Str name) {
    size_t found = 0, at = 0;
    for (; found < typed.length && at < name.length; at++)
        found += lower(typed.data[found]) == lower(name.data[at]);
    if (found < typed.length)
        return MATCH_NONE;
    if (at > found)
        return MATCH_SCATTERED;
    return at == name.length ? MATCH_EXACT : MATCH_PREFIX;
}

IdMatch match_id(Arena *arena, const Ir *ir, Str typed, IdRef id) {
    if (str_starts_with(typed, STR("%")))
        typed = str_slice(typed, 1, typed.length);
    Str name = ir_id_name(ir, id);
    IdMatch best = {.match = match_name(typed, str_slice(name, 1, name.length))};
    if (best.match >= MATCH_PREFIX || !ir_id(ir, id)->annotations)
        return best;
    Str alias = annotation_name(arena, ir, id, ANNOTATION_NO_MEMBER);
    Match match = match_name(typed, alias);
    return match > best.match ? (IdMatch){match, alias} : best;
}
