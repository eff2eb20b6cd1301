/* Products of float vectors and matrices, and geometry. Each row computes one cell of its result
 * from the cells that it needs, so the rest of an operand may be unknown. */
#include "analysis/eval/fold/loop.h"

#include <math.h>

enum { MAX_BULK_CELLS = 16 };

/* A scalar, a vector and a matrix are all grids. A vector is one column. */
typedef struct Size {
    uint32_t columns, rows;
} Size;

typedef struct Grids {
    FoldSite *at;
    Size result, operand[3];
    uint32_t column, row;           /* the cell in hand */
    float (*cells)[MAX_BULK_CELLS]; /* of each operand, in a loop */
    bool missing;                   /* it needs a cell that is unknown */
} Grids;

/* Zero unless the type is a grid of floats of `format`. */
static Size size_of(const Type *type, NumberFormat format) {
    const Type *column = type->kind == TYPE_MATRIX ? type->element : type;
    Size size = {type == column ? 1 : type->count, type_lane_count(column)};
    bool fits = type_is(type_lane(column), TYPE_FLOAT) && number_is_float(format) &&
                type->format.encoding == format.encoding && type->format.width == format.width &&
                size.columns <= MAX_LANES && size.rows <= MAX_LANES;
    return fits ? size : (Size){0};
}

static double cell(Grids *grids, uint32_t operand, uint32_t column, uint32_t row) {
    if (grids->at->is_bare)
        return grids->cells[operand][column * grids->operand[operand].rows + row];
    const Value *value = grids->at->operation->values[operand];
    if (value && value->type->kind == TYPE_MATRIX) {
        grids->at->assumes |= value->inherited;
        value = value_stored_part(value, column);
    }
    Lane lane = lane_read(value, row);
    lane_use(grids->at, lane);
    grids->missing |= !lane.known;
    return lane.real;
}

static double component(Grids *grids, uint32_t operand, uint32_t index) {
    return cell(grids, operand, 0, index);
}

static double times(Grids *grids, double a, double b) {
    return lane_multiply(grids->at, a, b).real;
}

static Lane dot_of(Grids *grids, uint32_t left, uint32_t right, uint32_t right_column) {
    double terms[MAX_LANES];
    terms[0] = 0;
#pragma GCC unroll 4
    for (uint32_t i = 0; i < grids->operand[left].rows; i++)
        terms[i] = times(grids, component(grids, left, i), cell(grids, right, right_column, i));
    return lane_sum(grids->at, terms, grids->operand[left].rows);
}

/* A dot product, or a component of a vector times a matrix. */
static Lane row_times_columns(Grids *grids) {
    return lane_formula(grids->at, dot_of(grids, 0, 1, grids->row));
}

static Lane matrix_product(Grids *grids) {
    double terms[MAX_LANES];
    terms[0] = 0;
#pragma GCC unroll 4
    for (uint32_t i = 0; i < grids->operand[0].columns; i++)
        terms[i] = times(grids, cell(grids, 0, i, grids->row), cell(grids, 1, grids->column, i));
    return lane_formula(grids->at, lane_sum(grids->at, terms, grids->operand[0].columns));
}

static Lane scaled(Grids *grids) {
    double entry = cell(grids, 0, grids->column, grids->row);
    return lane_multiply(grids->at, entry, component(grids, 1, 0));
}

static Lane outer_product(Grids *grids) {
    double left = component(grids, 0, grids->row);
    return lane_multiply(grids->at, left, component(grids, 1, grids->column));
}

static Lane cross(Grids *grids) {
    if (grids->row == 3) /* OpenCL.std's fourth component */
        return lane_real(grids->at, 0);
    uint32_t next = (grids->row + 1) % 3, last = (grids->row + 2) % 3;
    double plus = times(grids, component(grids, 0, next), component(grids, 1, last));
    double minus = times(grids, component(grids, 1, next), component(grids, 0, last));
    return lane_formula(grids->at, lane_add(grids->at, plus, -minus));
}

/* Devices square the components, which overflows and underflows long before the length does. */
static double length_of(Grids *grids, bool of_difference) {
    bool holds_squares = grids->at->format.width < 64;
    double length = 0;
#pragma GCC unroll 4
    for (uint32_t i = 0; i < grids->operand[0].rows; i++) {
        double part = component(grids, 0, i) - (of_difference ? component(grids, 1, i) : 0);
        length = holds_squares ? length + part * part : hypot(length, part);
    }
    length = holds_squares ? sqrt(length) : length;
    double limit = lane_root_of_largest(grids->at);
    if (length != 0 && !(length < limit && length > 4 / limit))
        grids->at->assumes |= ASSUMES_FLOAT_RANGE;
    return length;
}

static Lane length(Grids *grids) {
    return lane_real(grids->at, length_of(grids, grids->operand[1].rows));
}

static Lane normalize(Grids *grids) {
    FoldSite *at = grids->at;
    double whole = length_of(grids, false), part = component(grids, 0, grids->row);
    if (whole == 0 && at->mode & MODE_KERNEL)
        return lane_real(at, part);
    if (whole == 0)
        at->assumes |= ASSUMES_FLOAT_RANGE;
    return lane_real(at, part / whole);
}

static Lane face_forward(Grids *grids) {
    double facing = dot_of(grids, 2, 1, 0).real, normal = component(grids, 0, grids->row);
    return lane_formula(grids->at, lane_real(grids->at, facing < 0 ? normal : -normal));
}

static Lane reflect(Grids *grids) {
    grids->at->steps.factors = 4;
    double twice = times(grids, 2, dot_of(grids, 1, 0, 0).real);
    double back = times(grids, twice, component(grids, 1, grids->row));
    return lane_formula(grids->at, lane_add(grids->at, component(grids, 0, grids->row), -back));
}

static Lane refract(Grids *grids) {
    double eta = component(grids, 2, 0), facing = dot_of(grids, 1, 0, 0).real;
    double k = 1 - times(grids, times(grids, eta, eta), 1 - times(grids, facing, facing));
    double along = times(grids, eta, component(grids, 0, grids->row));
    double across = times(grids, eta * facing + sqrt(fmax(k, 0)), component(grids, 1, grids->row));
    if (!isfinite(k))
        grids->at->assumes |= ASSUMES_FLOAT_RANGE;
    return lane_real(grids->at, k < 0 ? 0 : along - across);
}

/* The determinant of the columns and rows in two masks, by cofactors. At most four deep. */
static double minor_of(Grids *grids, unsigned columns, unsigned rows) {
    if (!columns)
        return 1;
    unsigned column = (unsigned)__builtin_ctz(columns);
    double sum = 0, sign = 1;
    for (unsigned row = 0; rows >> row; row++) {
        if (!(rows >> row & 1))
            continue;
        double rest = minor_of(grids, columns & (columns - 1), rows & ~(1U << row));
        double term = times(grids, sign * cell(grids, 0, column, row), rest);
        sum = lane_add(grids->at, sum, term).real;
        grids->at->assumes |= isfinite(sum) ? 0 : ASSUMES_FLOAT_RANGE;
        sign = -sign;
    }
    return sum;
}

static Lane determinant(Grids *grids) {
    unsigned all = (1U << grids->operand[0].rows) - 1;
    return lane_real(grids->at, minor_of(grids, all, all));
}

static Lane inverse(Grids *grids) {
    unsigned all = (1U << grids->operand[0].rows) - 1;
    double whole = minor_of(grids, all, all);
    /* A zero that comes of rounding or underflow proves nothing. */
    if (whole == 0)
        return grids->at->inexact ? (Lane){0}
                                  : lane_undefined(grids->at, "the inverse of a singular matrix");
    double part = minor_of(grids, all & ~(1U << grids->row), all & ~(1U << grids->column));
    return lane_real(grids->at, ((grids->row + grids->column) & 1 ? -part : part) / whole + 0.0);
}

static bool bind_size(uint32_t bound[26], char letter, uint32_t size) {
    if (letter <= '9')
        return size == (uint32_t)(letter - '0');
    uint32_t *slot = &bound[letter - 'a'];
    *slot = *slot ? *slot : size;
    return size && size == *slot && (letter != 'q' || size <= 4);
}

static bool measure(Grids *grids) {
    const char *sizes = grids->at->row->sizes;
    const Operation *operation = grids->at->operation;
    uint32_t bound[26] = {0};
    for (size_t i = 0; i <= operation->count; i++) {
        Size size = size_of(i ? operation->types[i - 1] : operation->type, operation->type->format);
        *(i ? &grids->operand[i - 1] : &grids->result) = size;
        if (!bind_size(bound, sizes[3 * i], size.columns) ||
            !bind_size(bound, sizes[3 * i + 1], size.rows))
            return false;
    }
    return grids->at->row->formula != cross || grids->result.rows >= 3;
}

static const Value *fold_grid(FoldSite *at) {
    const Type *type = at->operation->type;
    const Type *column = type->kind == TYPE_MATRIX ? type->element : type;
    Grids grids = {.at = at};
    if (!measure(&grids))
        return NULL;
    const Value *columns[MAX_LANES] = {0}, *cells[MAX_LANES] = {0};
    for (grids.column = 0; grids.column < grids.result.columns; grids.column++) {
        for (grids.row = 0; grids.row < grids.result.rows; grids.row++) {
            lane_begin(at, type->format);
            grids.missing = false;
            Lane result = at->row->formula(&grids);
            if (grids.missing) /* whatever was found rests on a stand-in for the unknown cell */
                at->undefined = NULL;
            if (at->undefined)
                return NULL;
            cells[grids.row] = grids.missing ? NULL : lane_finish(at, type_lane(column), result);
        }
        columns[grids.column] = lane_gather(at, column, cells);
    }
    return type == column ? columns[0] : lane_gather(at, type, columns);
}

/* The size of the result, or of operand `index - 1`. Unless `n` is 0, it is every letter. */
LOOP_INLINE Size loop_size(const Bulk *bulk, const char *sizes, size_t index, uint32_t n) {
    if (3 * index > strlen(sizes))
        return (Size){0};
    if (!n)
        return (Size){bulk->sizes[index][0], bulk->sizes[index][1]};
    return (Size){sizes[3 * index] == '1' ? 1 : n, sizes[3 * index + 1] == '1' ? 1 : n};
}

bool linear_measure(Bulk *bulk, const Semantics *row) {
    Grids grids = {.at = &(FoldSite){.operation = bulk->operation, .row = row}};
    if (!row->formula || !measure(&grids))
        return false;
    uint32_t n = grids.operand[0].rows;
    bulk->only_size = (uint8_t)n;
    for (uint32_t i = 0; i < MAX_BULK_OPERANDS; i++) {
        Size size = i ? grids.operand[i - 1] : grids.result,
             usual = loop_size(bulk, row->sizes, i, n);
        if (size.columns * size.rows > MAX_BULK_CELLS)
            return false;
        if (size.columns != usual.columns || size.rows != usual.rows)
            bulk->only_size = 0;
        bulk->sizes[i][0] = (uint8_t)size.columns;
        bulk->sizes[i][1] = (uint8_t)size.rows;
    }
    return true;
}

/* Gives the operand's words, all ORed together. */
LOOP_INLINE uint64_t loop_load(float *cells, Size size, const uint64_t *words, size_t step) {
    uint64_t seen = 0;
#pragma GCC unroll 16
    for (size_t k = 0; k < (size_t)size.columns * size.rows; k++) {
        seen |= words[k * step];
        cells[k] = (float)loop_operand(words[k * step], NUMBER_FLOAT).real;
    }
    return seen;
}

LOOP_INLINE unsigned loop_grid_of(const Bulk *bulk, uint64_t *words, size_t count,
                                  const Semantics *row, uint32_t n) {
    const char *sizes = row->sizes;
    const Size result = loop_size(bulk, sizes, 0, n), a = loop_size(bulk, sizes, 1, n),
               b = loop_size(bulk, sizes, 2, n), c = loop_size(bulk, sizes, 3, n);
    const size_t step = bulk->step;
    uint64_t seen = 0;
    unsigned outcome = 0;
    float cells[3][MAX_BULK_CELLS];
    if (!n)
        memset(cells, 0, sizeof cells);
    for (uint64_t *lane = words; lane < words + count; lane++) {
        seen |= loop_load(cells[0], a, lane + bulk->operands[0], step) |
                loop_load(cells[1], b, lane + bulk->operands[1], step) |
                loop_load(cells[2], c, lane + bulk->operands[2], step);
        uint64_t *results = lane + bulk->result;
        for (uint32_t column = 0; column < result.columns; column++) {
#pragma GCC unroll 4
            for (uint32_t k = 0; k < result.rows; k++, results += step) {
                FoldSite at = loop_site(bulk, row, NUMBER_FLOAT);
                Grids grids = {&at, result, {a, b, c}, column, k, .cells = cells};
                Lane cell = row->formula(&grids);
                outcome |= loop_outcome(&at, cell);
                *results = cell.bits;
            }
        }
    }
    return outcome | (seen >> 32 ? BULK_FLAGGED : 0);
}

/* The usual sizes are compiled apart, so that the formula's own loops unroll. */
LOOP_INLINE unsigned loop_grid(const Bulk *bulk, uint64_t *words, size_t count,
                               const Semantics *row, NumberEncoding encoding) {
    (void)encoding;
    bool recurses = row->formula == determinant || row->formula == inverse;
    if (!recurses && bulk->only_size == 3)
        return loop_grid_of(bulk, words, count, row, 3);
    if (!recurses && bulk->only_size == 4)
        return loop_grid_of(bulk, words, count, row, 4);
    return loop_grid_of(bulk, words, count, row, 0);
}

enum { PRESERVES = LAW_KEEPS_DENORMALS | LAW_KEEPS_SPECIALS };

#define FORMULA(function, its_sizes) .whole = fold_grid, .formula = (function), .sizes = (its_sizes)
#define FOLD(names, shapes, ...) LOOP_DEFINE(loop_grid, NUMBER_FLOAT, shapes __VA_ARGS__)
#include "analysis/opcodes/rows/linear.def"
#undef FOLD

#define FOLD(names, shapes, ...) {shapes __VA_ARGS__, .loop = LOOP_NAME},
const Semantics fold_linear_rows[] = {
#include "analysis/opcodes/rows/linear.def" /* NOLINT(readability-duplicate-include) */
};
