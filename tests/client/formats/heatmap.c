#include <float.h>
#include <png.h>

#include "tests/client/formats/expect.h"

/* The map's corner, and the distance from its right edge to the middle of the scale. */
enum { MARGIN = 16, TO_SCALE = 26 };

static png_image image;
static unsigned char greys[1400 * 1100];

static void draw(double *values, struct shape shape)
{
    struct grid grid = {{shape_length(&shape), values, false}, .shape = shape};
    ck_assert(grid_save("u.png", &grid, LK_F64, &(struct format_error){""}));
    image = (png_image){.version = PNG_IMAGE_VERSION};
    ck_assert(png_image_begin_read_from_file(&image, "u.png"));
    image.format = PNG_FORMAT_GRAY;
    ck_assert_uint_le(PNG_IMAGE_SIZE(image), sizeof greys);
    ck_assert(png_image_finish_read(&image, NULL, greys, 0, NULL));
}

static int grey_at(int x, int y)
{
    return greys[(MARGIN + y) * image.width + MARGIN + x];
}

/* The lines of text right of the scale, whose map is 512 wide. */
static int count_labels(void)
{
    int labels = 0;
    for (unsigned y = 0, was_inked = false; y < image.height; y++) {
        unsigned left = MARGIN + 512 + TO_SCALE + 18;
        bool inked = memchr(greys + y * image.width + left, 0, image.width - left);
        labels += inked && !was_inked;
        was_inked = inked;
    }
    return labels;
}

START_TEST(greater_values_are_lighter_and_match_the_scale)
{
    static const double sizes[] = {1, DBL_MAX / 2, DBL_TRUE_MIN};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        double size = sizes[i];
        draw((double[]){-2 * size, -size, size, 2 * size}, (struct shape){2, .sides = {2, 2}});
        ck_assert_int_lt(grey_at(255, 255), grey_at(256, 255));
        ck_assert_int_lt(grey_at(256, 255), grey_at(255, 256));
        ck_assert_int_lt(grey_at(255, 256), grey_at(256, 256));
        ck_assert_int_eq(grey_at(511, 511), grey_at(512 + TO_SCALE, 0));
        ck_assert_int_eq(grey_at(0, 0), grey_at(512 + TO_SCALE, 511));
        ck_assert_int_eq(count_labels(), 5);
    }
}
END_TEST

START_TEST(a_constant_field_has_one_colour_and_one_label)
{
    draw((double[]){3, 3, 3, 3}, (struct shape){2, .sides = {2, 2}});
    ck_assert_int_eq(grey_at(0, 0), grey_at(511, 511));
    ck_assert_int_eq(grey_at(0, 0), grey_at(512 + TO_SCALE, 0));
    ck_assert_int_eq(count_labels(), 1);
}
END_TEST

START_TEST(three_axes_show_the_middle_slice_and_a_batch_its_first_grid)
{
    double values[] = {1, 0, 0, 1, 1, 0};
    draw(values, (struct shape){3, .sides = {3, 1, 2}});
    ck_assert_int_lt(grey_at(0, 0), grey_at(511, 0));
    draw(values, (struct shape){3, {3, 1, 2}, .batch = true});
    ck_assert_int_gt(grey_at(0, 0), grey_at(511, 0));
}
END_TEST

START_TEST(a_long_thin_grid_is_averaged_and_widened)
{
    static double stripes[1 << 16];
    for (size_t i = 0; i < COUNT(stripes); i++)
        stripes[i] = (double)(i % 2);
    draw(stripes, (struct shape){1, .sides = {COUNT(stripes)}});
    ck_assert_uint_eq(image.height, 1024 + 2 * MARGIN);
    ck_assert_int_le(abs(grey_at(31, 1000) - grey_at(32 + TO_SCALE, 512)), 1);
}
END_TEST

SUITE(heatmap)
{
    suite_add(greater_values_are_lighter_and_match_the_scale, ONCE);
    suite_add(a_constant_field_has_one_colour_and_one_label, ONCE);
    suite_add(three_axes_show_the_middle_slice_and_a_batch_its_first_grid, ONCE);
    suite_add(a_long_thin_grid_is_averaged_and_widened, ONCE);
}
