#include "protocol/element.h"

const char *const element_names[] = {"bytes", "u8", "i32", "u32", "i64", "u64", "f32", "f64", NULL};
const char *const place_names[] = {"shared", "device", NULL};

size_t element_size(lk_element element)
{
    static const unsigned char sizes[] = {1, 1, 4, 4, 8, 8, 4, 8};
    return (size_t)element < sizeof sizes ? sizes[element] : 0;
}
