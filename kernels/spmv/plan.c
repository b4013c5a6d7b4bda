#include <assert.h>
#include <sys/param.h>

#include "kernels/matrix/matrix.h"
#include "kernels/spmv/tile.h"
#include "protocol/element.h"

static_assert(sizeof(struct spmv_params) <= STEP_PARAMS, "the params lie in the step");

/* Windows that overlap read x across PCIe more than once. Up to this much extra is cheaper than a phase. */
enum { SPARE_WINDOW_BYTES = 128 * 1024 };

/* A larger matrix would not be in the cache at the next job anyway. */
enum { STREAM_BYTES = 16 << 20 };

/* Of x. Fetching more takes too long for the product's workers to wait for it in a series. */
enum { QUICK_FETCH_BYTES = 128 * 1024 };

enum { A, X, Y, ALPHA, BETA, ALPHA_IMAG, BETA_IMAG, TRANSPOSE };

enum { AS_IT_IS, TRANSPOSED, CONJUGATED };
static const char *const transpose_names[] = {"no", "yes", "conjugate", NULL};

#define SCALAR(member) \
    FIELD_REAL, .optional = true, .varies = true, .offset = offsetof(struct spmv_params, result.member)

static const struct field fields[] = {
    [A] = {"a", "the matrix", FIELD_OBJECT, .access = ACCESS_READ, .object = "matrix"},
    [X] = {"x", "an element for each column, in the matrix's precision", FIELD_BUFFER, .access = ACCESS_READ},
    [Y] = {"y", "an element for each row", FIELD_BUFFER, .access = ACCESS_READ | ACCESS_WRITE},
    [ALPHA] = {"alpha", "scales the product", SCALAR(alpha[0]), .fallback.real = 1},
    [BETA] = {"beta", "scales what y held; 0 ignores it", SCALAR(beta[0])},
    [ALPHA_IMAG] = {"alpha_imag", "for a complex matrix", SCALAR(alpha[1])},
    [BETA_IMAG] = {"beta_imag", "for a complex matrix", SCALAR(beta[1])},
    [TRANSPOSE] = {"transpose", "whether to use A's transpose, or its conjugate transpose", FIELD_CHOICE,
                   .optional = true, .choices = transpose_names},
};

static lk_status check(const union value *arguments, struct cause *cause)
{
    const struct packed *a = &((const struct matrix *)arguments[A].body)->packed;
    if (!element_is_complex(a->layout.precision) &&
        (arguments[ALPHA_IMAG].real != 0 || arguments[BETA_IMAG].real != 0))
        return fail(cause, LK_ERR_ARGUMENT, "alpha and beta must be real, since the matrix is");
    const struct {
        uint32_t length;
        const char *because;
    } sides[] = {{a->cols, "one for each column of the matrix"}, {a->rows, "one for each row of the matrix"}};
    unsigned x = arguments[TRANSPOSE].integer != AS_IT_IS, y = !x;
    if (buffer_expect(arguments[X].body, "x", a->layout.precision, sides[x].length, sides[x].because, cause))
        return cause->status;
    return buffer_expect(arguments[Y].body, "y", a->layout.precision, sides[y].length, sides[y].because,
                         cause);
}

/* Lays the transpose out. Its values are left to the first job, which takes its turn with those that set
 * them. */
static lk_status make_mirror(struct maker *maker, const struct matrix *a, struct packed *packed,
                             struct mirror *mirror)
{
    struct pattern transposed;
    if (matrix_unpack(maker, &a->packed, &transposed) || pattern_flip(maker, &transposed))
        return maker->cause->status;
    int64_t *sources = transposed.origins;
    transposed.origins = NULL;
    for (uint64_t entry = 0; entry < a->packed.entries; entry++)
        sources[entry]++;
    lk_element precision = a->packed.layout.precision;
    if (matrix_pack(maker, &transposed, a->format, precision, (struct cargo){sources, sizeof *sources},
                    packed))
        return maker->cause->status;

    size_t version_bytes = packed->layout.chunk_count * sizeof(uint64_t);
    const void *zeros = maker->borrow(maker, version_bytes);
    const struct block *versions = zeros ? maker_place(maker, zeros, version_bytes) : NULL;
    if (!versions ||
        !(packed->layout.values = maker_scratch(maker, packed->slot_count * element_size(precision))))
        return maker->cause->status;
    *mirror = (struct mirror){a->packed.layout.values, a->version, packed->slots->address, versions->address,
                              false};
    return LK_OK;
}

static lk_status plan(struct maker *maker, const union value *arguments, void *params, uint64_t *tiles)
{
    const struct matrix *matrix = arguments[A].body;
    const struct buffer *x = arguments[X].body, *y = arguments[Y].body;
    struct spmv_params *spmv = params;
    struct packed a = matrix->packed;
    if (check(arguments, maker->cause) ||
        (arguments[TRANSPOSE].integer != AS_IT_IS && make_mirror(maker, matrix, &a, &spmv->mirror)))
        return maker->cause->status;

    size_t size = element_size(a.layout.precision);
    spmv->mirror.conjugate = arguments[TRANSPOSE].integer == CONJUGATED;
    spmv->a = a.layout;
    spmv->x = x->block->address;
    spmv->result.y = y->block->address;
    spmv->ranks = a.ranks ? a.ranks->address : NULL;
    spmv->rows = a.rows;
    spmv->cols = a.cols;
    spmv->panels = a.panels;
    spmv->stacked.alpha[0] = 1;
    spmv->streams = a.slot_count * size > STREAM_BYTES;
    spmv->fetch_tile = (uint32_t)(MIN(buffer_tile_bytes(x, NULL), FETCH_TILE_BYTES) / size);
    bool windowed = x->block->remote && ((size_t)a.widest_window + WINDOW_ALIGN) * size <= WINDOW_BYTES &&
                    a.all_windows * size <= x->block->bytes + SPARE_WINDOW_BYTES;
    spmv->gather = a.ranks ? GATHER_HOT : windowed ? GATHER_WINDOW : GATHER_ALL;
    if (a.ranks || (x->block->remote && !windowed)) {
        spmv->given_x = x->block->address;
        if (!(spmv->x = maker_scratch(maker, x->block->bytes)))
            return maker->cause->status;
    }
    if (a.layout.split_count && !(spmv->partials = maker_scratch(maker, a.layout.chunk_count * size)))
        return maker->cause->status;
    if (a.panels > 1 && !(spmv->stacked.y = maker_scratch(maker, (size_t)a.panels * a.rows * size)))
        return maker->cause->status;
    *tiles = spmv_tiles(spmv, 0);
    enum { BOTH = 2 }; /* phases. A quick fetch adds little to the product's tile, so both fit */
    if (spmv->given_x && x->block->bytes <= QUICK_FETCH_BYTES &&
        series_length(maker->workers, BOTH, a.layout.chunk_count, BOTH) == BOTH) {
        spmv->series_fetches = (uint16_t)*tiles;
        *tiles += a.layout.chunk_count;
    }
    return LK_OK;
}

static uint64_t effort(const union value *arguments)
{
    const struct matrix *a = arguments[A].body;
    return arguments[TRANSPOSE].integer == AS_IT_IS ? 0
                                                    : matrix_effort(a) + pattern_effort(a->packed.cols, 0);
}

static uint8_t inner_phases(const void *params)
{
    const struct spmv_params *spmv = params;
    return (uint8_t)((spmv->panels > 1 ? SPMV_FOLD : SPMV_MULTIPLY) - spmv_stage(spmv, 0));
}

static bool has_series(const void *params)
{
    return ((const struct spmv_params *)params)->series_fetches;
}

const struct kind spmv_kind = {
    .declaration = {"spmv", "y = alpha A x + beta y", DECLARE_ARGUMENTS(fields)},
    .next_only_reads = true,
    .plan = plan,
    .effort = effort,
    .inner_phases = inner_phases,
    .has_series = has_series,
    .tile = spmv_tile,
};
