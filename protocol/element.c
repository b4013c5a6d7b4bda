#include "protocol/element.h"

const char *const element_names[] = {"bytes", "u8",  "i32", "u32",  "i64", "u64",
                                     "f32",   "f64", "c64", "c128", NULL};
const char *const place_names[] = {"shared", "device", "exportable", NULL};
const char *const no_yes_names[] = {"no", "yes", NULL};

size_t element_size(lk_element element)
{
    static const unsigned char sizes[] = {1, 1, 4, 4, 8, 8, 4, 8, 8, 16};
    return (size_t)element < sizeof sizes ? sizes[element] : 0;
}

bool element_is_complex(lk_element element)
{
    return element == LK_C64 || element == LK_C128;
}
