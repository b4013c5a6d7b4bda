#include "tests/abuse/abuse.h"

bool soak(const struct options *options)
{
    (void)options;
    die("there is no soak yet");
}
