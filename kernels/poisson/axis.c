/* How an axis is transformed. */
#include "kernels/poisson/axis.h"

#include <sys/param.h>

/* Up to these lengths a dense product beats an FFT, one with a large radix, and one that convolves. */
static const uint32_t dense_up_to[][3] = {
    [BY_CPU] = {10, 40, 128}, [BY_GPU_THREADS] = {4, 8, 24}, [BY_TENSOR_CORES] = {8, 32, MOST_DENSE_UNASKED}};

/* Passes in global memory take so many times as long as those in the arena. */
enum { FAR_COST = 4 };

static bool add_pass(struct axis *axis, uint32_t radix, uint32_t *left)
{
    if (*left % radix || axis->pass_count == MOST_PASSES)
        return false;
    axis->radices[axis->pass_count++] = radix;
    *left /= radix;
    return true;
}

/* False if the size has too large a factor, or too many. Odd ones come last, where strides are short. */
static bool factor(struct axis *axis, uint32_t size)
{
    axis->size = size;
    axis->pass_count = 0;
    unsigned twos = (unsigned)__builtin_ctz(size);
    for (; twos % 3; twos -= MIN(twos, 2))
        add_pass(axis, twos == 1 ? 2 : 4, &size);
    static const uint32_t radices[] = {8, 3, 5, 7, 11, LARGEST_RADIX};
    for (size_t i = 0; i < sizeof radices / sizeof *radices; i++)
        while (add_pass(axis, radices[i], &size))
            ;
    return size == 1;
}

/* The cheapest size in which a convolution does not wrap around. Radices past 5 are too slow to help. */
static void design_convolution(struct axis *axis)
{
    uint32_t least = 2 * axis->length - 1, best = 0, best_cost = UINT32_MAX;
    for (uint32_t fives = 1; fives < 2 * least; fives *= 5) {
        for (uint32_t size, odd = fives; odd < 2 * least; odd *= 3) {
            for (size = odd; size < least;)
                size *= 2;
            if (factor(axis, size) && size * (axis->pass_count + 1) < best_cost) {
                best = size;
                best_cost = size * (axis->pass_count + 1);
            }
        }
    }
    factor(axis, best);
    axis->convolves = true;
    axis->fold = 0;
}

static bool design_direct(struct axis *axis)
{
    if (axis->walls[0] != WALL_NODE)
        return factor(axis, axis->length);
    uint32_t extended = 2 * (axis->length + 1);
    axis->fold = extended % WIDE_FOLD ? NARROW_FOLD : WIDE_FOLD;
    return factor(axis, extended / axis->fold);
}

void axis_design(struct axis *axis, enum transform_way wanted, enum multiplier multiplier)
{
    axis->convolves = false;
    if (!design_direct(axis))
        design_convolution(axis);
    bool is_awkward = axis->convolves || (axis->pass_count && axis->radices[axis->pass_count - 1] % 2 &&
                                          axis->radices[axis->pass_count - 1] > 5);
    uint32_t most_dense = dense_up_to[multiplier][is_awkward + axis->convolves];
    if (wanted != WAY_AUTO)
        most_dense = wanted == WAY_DENSE ? MOST_DENSE : 0;
    axis->way = axis->length <= most_dense ? WAY_DENSE : WAY_FFT;
    if (axis->way == WAY_DENSE)
        axis->size = roundup(axis->length, DENSE_OUTPUTS);
}

uint32_t axis_columns(const struct axis *axis)
{
    return fold_parts(axis->fold);
}

bool axis_is_near(const struct axis *axis, size_t work_reals)
{
    return 2 * (size_t)axis->size * axis_columns(axis) <= work_reals;
}

double axis_cost(const struct axis *axis, size_t work_reals, enum multiplier multiplier)
{
    if (axis->length == 1)
        return 0;
    if (axis->way == WAY_DENSE)
        return 1 + (double)axis->size / (multiplier == BY_TENSOR_CORES ? 32 : 16);
    size_t places = (size_t)axis->size * axis_columns(axis);
    double passes = (axis->pass_count + 1.0) * (axis->convolves ? 2 : 1);
    return passes * (double)places / axis->length * (axis_is_near(axis, work_reals) ? 1 : FAR_COST);
}

void axis_lay_passes(const struct axis *axis, uint32_t width, struct transform *transform)
{
    transform->size = axis->size;
    transform->width = divisor_of(width);
    transform->twins = divisor_of(divide_up(width, 2));
    for (uint32_t i = 0, stride = axis->size; i < axis->pass_count; i++) {
        stride /= axis->radices[i];
        transform->passes[i] = (struct pass){divisor_of(stride), axis->radices[i], axis->roots_at[i]};
    }
}

uint32_t axis_pass_items(const struct axis *axis, uint32_t pass, uint32_t width)
{
    uint32_t radix = axis->radices[pass];
    return axis->size / radix * (has_twins(radix) ? divide_up(width, 2) : width);
}

uint8_t axis_pass_tag(const struct axis *axis, uint32_t pass)
{
    uint32_t radix = axis->radices[pass];
    enum action action = radix <= 5 ? DO_RADIX_2 + (radix - 2) : radix == 8 ? DO_RADIX_8 : DO_LARGE_RADIX;
    return (uint8_t)(action | pass << PASS_SHIFT);
}

uint32_t axis_step_radix(const struct axis *axis, uint32_t radix, uint32_t apart)
{
    return MIN(radix, (axis->length + 1) / apart);
}
