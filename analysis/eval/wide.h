/* Integers of 128 bits, in which those of up to 64 are computed without overflow. */
#pragma once

/* Holds any sum or difference, whatever the signs, and any product but the largest unsigned ones.
 * It is aligned no more than an arena is. */
__extension__ typedef __int128 Wide __attribute__((aligned(8)));
__extension__ typedef unsigned __int128 UnsignedWide;
