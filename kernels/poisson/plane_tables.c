/* The tables of the solve in planes, which plane.h describes. */
#include "kernels/poisson/plane_tables.h"

#include "kernels/poisson/basis.h"

/* About its middle, a periodic axis has the even modes of Neumann walls and the odd of Dirichlet walls. */
static struct basis basis_for(struct axis axis, uint32_t mode)
{
    if (axis.walls[0] == WALL_PERIODIC)
        axis.walls[0] = axis.walls[1] = mode % 2 ? WALL_CELL : WALL_NEUMANN;
    return basis_of(&axis);
}

static uint32_t place_in_arena(uint32_t mode)
{
    return mode % 2 * PLANE_HALF + mode / 2;
}

static void find_modes(const struct axis *axis, struct plane_modes *modes, double *eigenvalues)
{
    for (uint32_t mode = 0; mode < axis->length; mode++) {
        struct basis basis = basis_for(*axis, mode);
        for (uint32_t point = 0; point < (axis->length + 1 - mode % 2) / 2; point++)
            modes->of[place_in_arena(mode)][point] = creal(basis_wave(&basis, mode, point));
        eigenvalues[mode] = basis_eigenvalue(&basis, mode) / (axis->spacing * axis->spacing);
    }
}

static void find_gains(const struct solver *solver, double shift, const double *down, const double *across,
                       struct plane_gains *gains)
{
    for (uint32_t i = 0; i < solver->axes[solver->first_axis].length; i++) {
        for (uint32_t j = 0; j < solver->axes[AXES - 1].length; j++) {
            double eigenvalue = shift + down[i] + across[j];
            gains->of[place_in_arena(i)][place_in_arena(j)] = eigenvalue > 0 ? 1 / eigenvalue : 0;
        }
    }
}

bool planes_make_tables(struct maker *maker, struct solver *solver)
{
    /* The planes that take the gains lie across the one axis that is neither the first nor the last. */
    unsigned first = solver->first_axis, third = 1 - first;
    uint32_t planes = solver->axes[third].length;
    struct plane_modes *modes = maker->borrow(maker, AXES * sizeof *modes);
    struct plane_gains *gains = modes ? maker->borrow(maker, planes * sizeof *gains) : NULL;
    if (!gains)
        return false;
    double eigenvalues[AXES][PLANE_SIDE] = {{0}};
    for (unsigned axis = 0; axis < AXES; axis++)
        find_modes(&solver->axes[axis], &modes[AXES - 1 - axis], eigenvalues[axis]);
    for (uint32_t mode = 0; mode < planes; mode++)
        find_gains(solver, solver->shift + eigenvalues[third][mode], eigenvalues[first],
                   eigenvalues[AXES - 1], &gains[mode % 2 * divide_up(planes, 2) + mode / 2]);
    return (solver->plane_gains = maker_table(maker, gains, planes * sizeof *gains)) &&
           (solver->plane_modes = maker_table(maker, modes, (AXES - first) * sizeof *modes));
}
