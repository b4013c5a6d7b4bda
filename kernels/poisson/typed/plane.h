/* A tile of the solve in planes. An item has one place in each half of both axes: its four corners. */

struct quad {
    real *corners[4];
    bool present[4];
};

TEAM struct quad quad_of(const struct stage *stage, uint32_t item, const struct plane_side *sides)
{
    struct split which = divide(stage->tile, &stage->lines.middle);
    uint32_t start =
        which.quotient * stage->lines.outer_stride + which.remainder * stage->lines.middle_stride;
    struct plane_side rows = sides[0], columns = sides[1];
    uint32_t i = item / PLANE_HALF, j = item % PLANE_HALF;
    uint32_t down[] = {start + i * stage->lines.stride,
                       start + (rows.second + i * rows.direction) * stage->lines.stride};
    uint32_t across[] = {j, columns.second + j * columns.direction};
    struct quad quad;
    FLATTEN
    for (unsigned corner = 0; corner < 4; corner++) {
        quad.corners[corner] = FAR(real, stage->lines.data) + prepared(down[corner / 2] + across[corner % 2]);
        quad.present[corner] = (i < rows.counts[corner / 2]) & (j < columns.counts[corner % 2]);
    }
    return quad;
}

TEAM uint32_t corner_at(uint32_t item, unsigned corner)
{
    return (item / PLANE_HALF + corner / 2 * PLANE_HALF) * PLANE_PITCH + item % PLANE_HALF +
           corner % 2 * PLANE_HALF;
}

TEAM void mirror_pair(double *a, double *b)
{
    double sum = *a + *b;
    *b = *a - *b;
    *a = sum;
}

/* Sums and gaps of mirror images, or the way back. */
TEAM void mirror(double *v, const struct plane_side *sides)
{
    if (sides[0].direction != 1) {
        mirror_pair(&v[0], &v[2]);
        mirror_pair(&v[1], &v[3]);
    }
    if (sides[1].direction != 1) {
        mirror_pair(&v[0], &v[1]);
        mirror_pair(&v[2], &v[3]);
    }
}

TEAM void plane_load(const struct stage *stage, struct plane_arena *arena)
{
    EACH (item, 0, PLANE_HALF * PLANE_HALF) {
        struct quad quad = quad_of(stage, item, stage->plane.in);
        double v[4];
        FLATTEN
        for (unsigned corner = 0; corner < 4; corner++)
            v[corner] = quad.present[corner] ? *quad.corners[corner] : 0;
        mirror(v, stage->plane.in);
        FLATTEN
        for (unsigned corner = 0; corner < 4; corner++)
            arena->values[0][corner_at(item, corner)] = v[corner];
    }
}

/* There is an even number of products, so the result is where the plane was loaded. */
TEAM void plane_store(const struct stage *stage, const struct plane_arena *arena)
{
    EACH (item, 0, PLANE_HALF * PLANE_HALF) {
        struct quad quad = quad_of(stage, item, stage->plane.out);
        double v[4];
        /* Each thread comes here once. */
        team_sync();
        FLATTEN
        for (unsigned corner = 0; corner < 4; corner++)
            v[corner] = arena->values[0][corner_at(item, corner)];
        mirror(v, stage->plane.out);
        FLATTEN
        for (unsigned corner = 0; corner < 4; corner++)
            if (quad.present[corner])
                *quad.corners[corner] = (real)v[corner];
    }
}

TEAM void plane_tile(const struct stage *stage, struct plane_arena *arena)
{
    plane_load(stage, arena);
    NO_UNROLL
    for (const struct share *share = stage->plane.shares; share->items; share++) {
        stage = anew(stage);
        struct turn turn = turn_of(share);
        if (turn_is_mine(turn))
            plane_multiply(stage, anew(arena), turn);
    }
    plane_store(stage, arena);
    if (!team_leads() || !stage->plane.report.first)
        return;
    struct split which = divide(stage->tile, &stage->lines.middle);
    if (which.remainder == 0)
        report_mean(&stage->plane.report, which.quotient, arena->values[0][PLANE_CORNER]);
}
