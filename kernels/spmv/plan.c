#include <assert.h>

#include "kernels/buffer/buffer.h"
#include "kernels/spmv/matrix.h"
#include "kernels/spmv/tile.h"
#include "protocol/element.h"

static_assert(sizeof(struct spmv_params) <= STEP_PARAMS, "the params lie in the step");

/* Windows that overlap read x across PCIe more than once. Up to this much extra is cheaper than a phase. */
enum { SPARE_WINDOW_BYTES = 128 * 1024 };

enum { A, X, Y, ALPHA, BETA };

static const struct field fields[] = {
    [A] = {"a", "the matrix", FIELD_OBJECT, .object = "matrix"},
    [X] = {"x", "an element for each column, in the matrix's precision", FIELD_BUFFER, .access = ACCESS_READ},
    [Y] = {"y", "an element for each row", FIELD_BUFFER, .access = ACCESS_READ | ACCESS_WRITE},
    [ALPHA] = {"alpha", "scales the product", FIELD_REAL, .optional = true, .fallback.real = 1,
               .varies = true, .offset = offsetof(struct spmv_params, alpha)},
    [BETA] = {"beta", "scales what y held; 0 ignores it", FIELD_REAL, .optional = true, .varies = true,
              .offset = offsetof(struct spmv_params, beta)},
};

static bool scratch(struct maker *maker, size_t bytes, void **address)
{
    const struct block *block = maker->allocate(maker, LK_DEVICE, bytes);
    *address = block ? block->address : NULL;
    return block != NULL;
}

static lk_status plan(struct maker *maker, const union value *arguments, void *params, uint64_t *tiles)
{
    const struct matrix *a = arguments[A].body;
    const struct buffer *x = arguments[X].body, *y = arguments[Y].body;
    if (buffer_expect(x, "x", a->precision, a->cols, "one for each column of the matrix", maker->cause) ||
        buffer_expect(y, "y", a->precision, a->rows, "one for each row of the matrix", maker->cause))
        return maker->cause->status;

    size_t size = element_size(a->precision);
    struct spmv_params *spmv = params;
    *spmv = (struct spmv_params){
        .a = a->layout, .x = x->block->address, .y = y->block->address, .x_bytes = x->block->bytes};
    spmv->windowed = x->block->remote && a->widest_window <= MOST_WINDOW &&
                     a->all_windows * size <= spmv->x_bytes + SPARE_WINDOW_BYTES;
    if (x->block->remote && !spmv->windowed) {
        spmv->far_x = x->block->address;
        if (!scratch(maker, spmv->x_bytes, &spmv->x))
            return maker->cause->status;
    }
    if (a->partials && !scratch(maker, a->partials * size, &spmv->partials))
        return maker->cause->status;
    *tiles = spmv_tiles(spmv, 0);
    return LK_OK;
}

const struct kind spmv_kind = {
    .declaration = {"spmv", "y = alpha A x + beta y", DECLARE_ARGUMENTS(fields)},
    .plan = plan,
    .tile = spmv_tile,
};
