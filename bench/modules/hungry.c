/* A kernel that wants more registers than a worker's thread has. lkbench only loads it. */
#include <lk_module.h>

enum { ORDER = 48 };

LK_KERNEL(stir, (i), "mixes each point's numbers with one another",
          LK_UPDATE_ARRAY(double, state, "48 for each point"), LK_INTEGER(rounds, 0, 1000, "of mixing"))
{
    if ((i + 1) * ORDER > state_length)
        return;
    double held[ORDER];
    for (int k = 0; k < ORDER; k++)
        held[k] = state[i * ORDER + k];
    for (int64_t round = 0; round < rounds; round++)
        for (int k = 0; k < ORDER; k++)
            held[k] = held[k] * held[(k + 1) % ORDER] + held[(k + ORDER / 2) % ORDER];
    for (int k = 0; k < ORDER; k++)
        state[i * ORDER + k] = held[k];
}
