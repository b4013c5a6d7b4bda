#include <float.h>
#include <png.h>

#include "tests/client/formats/expect.h"

/* The map's corner and longer side, and the height of the caption with its margin. */
enum { MARGIN = 24, SIDE = 768, CAPTION = 14 + MARGIN };

/* Greys: a line is lighter than DOT. */
enum { DOT = 50, WHITE = 255 };

static png_image image;
static unsigned char greys[900 * 900];

static void draw(int32_t cities, const int32_t *tour, const double *points)
{
    ck_assert(tour_is_picture("a.png"));
    ck_assert(tour_save("a.png", cities, tour, points, 1234, &(struct format_error){""}));
    image = (png_image){.version = PNG_IMAGE_VERSION};
    ck_assert(png_image_begin_read_from_file(&image, "a.png"));
    image.format = PNG_FORMAT_GRAY;
    ck_assert_uint_le(PNG_IMAGE_SIZE(image), sizeof greys);
    ck_assert(png_image_finish_read(&image, NULL, greys, 0, NULL));
}

static int grey_at(int x, int y)
{
    return greys[(MARGIN + y) * image.width + MARGIN + x];
}

static bool is_line(int x, int y)
{
    return grey_at(x, y) > DOT && grey_at(x, y) < WHITE / 2;
}

START_TEST(a_tour_is_closed_upright_and_true_to_shape_at_any_scale)
{
    static const double sizes[] = {1, DBL_MAX / 2, DBL_TRUE_MIN};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        double size = sizes[i];
        draw(3, (int32_t[]){0, 1, 2}, (double[]){-2 * size, -size, 2 * size, -size, -2 * size, size});
        ck_assert_uint_eq(image.width, SIDE + 2 * MARGIN);
        ck_assert_uint_eq(image.height, SIDE / 2 + 2 * MARGIN + CAPTION);
        ck_assert(grey_at(0, 0) < DOT && grey_at(0, SIDE / 2) < DOT && grey_at(SIDE, SIDE / 2) < DOT);
        ck_assert_int_eq(grey_at(SIDE, 0), WHITE);
        ck_assert(is_line(SIDE / 2, SIDE / 2) && is_line(SIDE / 2, SIDE / 4) && is_line(0, SIDE / 4));
        int edge = grey_at(SIDE / 2, SIDE / 4 + 1);
        ck_assert(edge > grey_at(SIDE / 2, SIDE / 4) && edge < WHITE);
        ck_assert(memchr(greys + (image.height - CAPTION) * image.width, 0, image.width));
    }
}
END_TEST

START_TEST(cities_without_points_lie_on_a_circle_in_their_order)
{
    draw(4, (int32_t[]){0, 1, 2, 3}, NULL);
    ck_assert_int_lt(grey_at(SIDE / 2, 0), DOT);
    ck_assert_int_eq(grey_at(SIDE / 2, SIDE / 2), WHITE);
    draw(4, (int32_t[]){0, 2, 1, 3}, NULL);
    ck_assert(is_line(SIDE / 2, SIDE / 2));
}
END_TEST

START_TEST(cities_in_one_place_or_on_one_line_are_drawn)
{
    for (int32_t cities = 1; cities <= 3; cities++) {
        draw(cities, (int32_t[]){0, 1, 2}, (double[]){7, 7, 7, 7, 7, 7});
        ck_assert_int_lt(grey_at((int)image.width / 2 - MARGIN, 0), DOT);
    }
    draw(3, (int32_t[]){0, 1, 2}, (double[]){0, 7, 1, 7, 4, 7});
    ck_assert(grey_at(SIDE / 4, 0) < DOT && is_line(SIDE / 2, 0));
    draw(2, (int32_t[]){0, 1}, (double[]){7, 0, 7, 1});
    ck_assert(is_line((int)image.width / 2 - MARGIN, SIDE / 2));
}
END_TEST

SUITE(tour_picture)
{
    suite_add(a_tour_is_closed_upright_and_true_to_shape_at_any_scale, ONCE);
    suite_add(cities_without_points_lie_on_a_circle_in_their_order, ONCE);
    suite_add(cities_in_one_place_or_on_one_line_are_drawn, ONCE);
}
