/* What comes before a solve and after it: copying the grid, and moving the walls' values into f. */

TEAM void copy_rows(const struct rows *rows, uint32_t tile)
{
    enum { IN_FLIGHT = 4 };
    uint32_t first = tile * rows->tile_points, end = lesser(first + rows->tile_points, rows->points);
    /* Whole warps read whole cache lines, which matters over the bus. */
    uint32_t each = (end - first + IN_FLIGHT * 32 - 1) / (IN_FLIGHT * 32) * 32;
    EACH (point, first, first + each) {
        real values[IN_FLIGHT];
        FLATTEN
        for (unsigned i = 0; i < IN_FLIGHT; i++) {
            struct split at = divide(lesser(point + i * each, end - 1), &rows->length);
            values[i] = FAR(const real, rows->from)[at.quotient * rows->from_stride + at.remainder];
        }
        FLATTEN
        for (unsigned i = 0; i < IN_FLIGHT; i++) {
            struct split at = divide(lesser(point + i * each, end - 1), &rows->length);
            if (point + i * each < end)
                FAR(real, rows->to)[at.quotient * rows->to_stride + at.remainder] = values[i];
        }
    }
}

/* An item is a value on a wall. A point beside several walls is left to the first, which adds them all. */
TEAM void add_wall_value(const struct walls *walls, uint32_t item)
{
    struct split set = divide(item, &walls->set);
    uint32_t own = 2 * AXES - 1;
    while (set.remainder < walls->first[own / 2][own % 2])
        own--;
    uint32_t axis = own / 2, end = own % 2 ? walls->sides[axis] - 1 : 0;
    struct split on = divide(set.remainder - walls->first[axis][own % 2], &walls->row[axis]);
    uint32_t at[AXES] = {axis == 0 ? end : on.quotient,
                         axis == 1 ? end
                         : axis    ? on.remainder
                                   : on.quotient,
                         axis == 2 ? end : on.remainder};
    const real *values = FAR(const real, walls->values) + set.quotient * walls->set_stride;
    uint32_t first = 2 * AXES;
    double sum = 0;
    FLATTEN
    for (unsigned wall = 0; wall < 2 * AXES; wall++) {
        unsigned a = wall / 2;
        if (walls->factors[a][wall % 2] == 0 || at[a] != (wall % 2 ? walls->sides[a] - 1 : 0))
            continue;
        first = lesser(first, wall);
        uint32_t place = at[middle_axis(a)] * walls->row[a].value + at[inner_axis(a)];
        sum += walls->factors[a][wall % 2] * values[walls->first[a][wall % 2] + place];
    }
    if (first != own)
        return;
    real *point = FAR(real, walls->grid) + (set.quotient * walls->grid_stride + at[0] * walls->strides[0] +
                                            at[1] * walls->strides[1] + at[2]);
    *point = (real)(*point + sum);
}

TEAM void add_walls(const struct walls *walls, uint32_t tile)
{
    EACH (item, tile * WALL_TILE, lesser((tile + 1) * WALL_TILE, walls->items))
        add_wall_value(walls, item);
}
