#include <lk_module.h>

LK_SUM_KERNEL(squares, (i), "the sum of a i^2", LK_REAL_OR(a, 1.0, "a factor"))
{
    return a * (double)(i * i);
}
