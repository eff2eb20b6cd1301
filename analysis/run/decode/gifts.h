/* Puts the inputs where they belong, once those places exist. */
#pragma once
#include "analysis/run/decode/decoder.h"

/* False if nothing is assumed of the result. */
bool gifts_give_result(RunDecoder *decoder, IdRef id, Register value);
void gifts_give_variable(RunDecoder *decoder, const RunVariable *variable);
/* To the image or the sampler that a kernel's argument holds. */
void gifts_give_handle(RunDecoder *decoder, IdRef id, Register handle);

/* The scalars of a datum that is a text, or a list of such data. False for any other. */
typedef ARRAY(Str) DatumWords;
bool gifts_words(const Datum *datum, DatumWords *words);
/* As the assembler reads a literal, and also "true", "false", "NaN", "inf" and "-inf". */
bool gifts_parse(Str word, NumberFormat format, uint64_t *bits);
/* A colour, pixels, or a record of properties. */
void gifts_give_image(RunDecoder *decoder, uint32_t handle, const Datum *datum);
