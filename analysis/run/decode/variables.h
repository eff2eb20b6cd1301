/* Gives variables their memory. Each leaves the variable's id a constant pointer. */
#pragma once
#include "analysis/run/decode/decoder.h"

/* Gives the object, which is private and unset. */
uint32_t variables_add_local(RunDecoder *decoder, IdRef id);
void variables_add_global(RunDecoder *decoder, IdRef id);
/* A parameter of a kernel, counted from 0. A pointer gets an array to point into. */
void variables_add_argument(RunDecoder *decoder, IdRef id, uint32_t position);
/* Lists a specialization constant among the inputs. */
void variables_add_constant(RunDecoder *decoder, IdRef id);
/* Memory for a pointer among the inputs to point to. Gives the object. */
uint32_t variables_add_pointee(RunDecoder *decoder, const Footprint *footprint, Str name);
/* 0 if it has none, or is no variable. */
IdRef variables_initializer(const Ir *ir, InstRef variable);
