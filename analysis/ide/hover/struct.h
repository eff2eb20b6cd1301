/* A struct as a declaration, with offsets, strides and size in comments. */
#pragma once
#include "analysis/ir/layout.h"

void struct_declare(Builder *out, Layouts *layouts, const Type *type);
