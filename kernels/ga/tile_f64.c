/* Breeding in double precision, on the CPU. */
#include <assert.h>

#include "kernels/ga/maths.h"
#include "kernels/ga/tile.h"

typedef double real;
#include "kernels/ga/typed/brood.h"

void ga_breed_f64(const struct ga_layout *layout, const struct ga_brood *brood, void *arena)
{
    breed_numbers(layout, brood, arena);
}
