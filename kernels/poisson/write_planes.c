/* The stages of the solve in planes. A plane's rows follow each other along `down`. */
#include "kernels/poisson/writer.h"

static struct plane_side side_of(uint32_t length, bool has_points)
{
    uint32_t evens = length - length / 2;
    return (struct plane_side){
        {evens, length / 2}, has_points ? length - 1 : evens, has_points ? UINT32_MAX : 1};
}

static struct stage stage_of(const struct array *grid, unsigned down)
{
    struct stage stage = {.operation = OP_PLANE, .lines = array_lines(grid, down)};
    stage.tiles = stage.lines.count / grid->sides[AXES - 1];
    stage.plane.in[0] = stage.plane.out[0] = side_of(grid->sides[down], false);
    stage.plane.in[1] = stage.plane.out[1] = side_of(grid->sides[AXES - 1], false);
    return stage;
}

static struct product *add_product(struct plane *plane, const struct array *grid, unsigned axis, bool inverse)
{
    uint8_t index = 0;
    while (plane->shares[index].items)
        index++;
    /* Half of the warps get ready while the others multiply. */
    plane->shares[index] = share_of(PRODUCT_ITEMS, index % 2 * PRODUCT_ITEMS, PRODUCT_ITEMS, index + 1);
    plane->shares[index].tag = index;
    plane->products[index] = (struct product){.modes = AXES - 1 - axis,
                                              .length = divide_up(grid->sides[axis], 2),
                                              .from = index % 2,
                                              .along_rows = axis == AXES - 1,
                                              .inverse = inverse};
    (inverse ? plane->out : plane->in)[axis == AXES - 1] = side_of(grid->sides[axis], true);
    return &plane->products[index];
}

/* There and back along the slowest axis, with the gains between. */
static void add_solve(struct plane *plane, const struct solver *solver, const struct array *grid,
                      struct report report)
{
    add_product(plane, grid, solver->first_axis, false)->with_gains = true;
    add_product(plane, grid, solver->first_axis, true);
    plane->gains = solver->plane_gains;
    plane->report = report;
}

void write_planes(struct writer *writer, const struct array *grid, struct report report)
{
    uint32_t slab = grid->sides[1] * grid->sides[2];
    struct stage there = stage_of(grid, 1), middle = stage_of(grid, 0), back = there;
    add_product(&there.plane, grid, 2, false);
    if (writer->solver->first_axis) {
        add_solve(&there.plane, writer->solver, grid, report);
        add_product(&there.plane, grid, 2, true);
        writer_add(writer, there, FOR_PRODUCTS, slab);
        return;
    }
    add_product(&there.plane, grid, 1, false);
    writer_add(writer, there, FOR_TRANSFORM, slab);
    add_solve(&middle.plane, writer->solver, grid, report);
    writer_add(writer, middle, FOR_PRODUCTS, 0);
    add_product(&back.plane, grid, 1, true);
    add_product(&back.plane, grid, 2, true);
    writer_add(writer, back, FOR_INVERSE_TRANSFORM, slab);
}
