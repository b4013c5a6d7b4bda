/* The user's kernel that lkd loads as a module, and that its peer launches. */
#include <lk_module.h>

LK_KERNEL(limit, (i), "y = x / (1 + softness |x|)", LK_READ(double, x, "the signal"),
          LK_WRITE(double, y, "the signal within its limits"), LK_REAL(softness, "1 over the limit"))
{
    y[i] = x[i] / (1 + softness * fabs(x[i]));
}
