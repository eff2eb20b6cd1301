/* What kind of thing an id is, and what kind each use of it needs. */
#pragma once
#include "analysis/ir/ir.h"

typedef enum {
    ID_ANY, /* as a need; as what an id is: something that we do not judge */
    ID_TYPE,
    ID_VALUE,
    ID_CONSTANT,
    ID_VARIABLE,
    ID_LABEL,
    ID_FUNCTION,
    ID_STRING,
    ID_IMPORT,
} IdKind;

IdKind id_kind_of(const Inst *definition);
IdKind id_kind_needed(const Ir *ir, const Operand *use);
/* A constant or a variable will do for a value. */
bool id_kind_fits(IdKind needed, const Inst *definition);
/* Such as "a label". Not for ID_ANY. */
const char *id_kind_name(IdKind kind);
