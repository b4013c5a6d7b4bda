#include "client/formats/canvas.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

enum { GLYPH_COLUMNS = 5, GLYPH_ROWS = 7, DOT = CANVAS_TEXT_HEIGHT / GLYPH_ROWS };

static const struct font {
    const char *characters, *rows[GLYPH_ROWS];
} fonts[] = {
    {"0123456789.-+e",
     {
         " ###    #    ###  ####  #  #  #####  ###  #####  ###   ###                         ",
         "#   #  ##   #   #     # #  #  #     #         # #   # #   #               #        ",
         "#   # # #       #     # #  #  #     #        #  #   # #   #               #    ### ",
         "#   #   #     ##   ###  ##### ####  ####     #   ###   ####        #### ##### #   #",
         "#   #   #    #        #    #      # #   #   #   #   #     #               #   #####",
         "#   #   #   #         #    #      # #   #   #   #   #     #  ##           #   #    ",
         " ###  ##### ##### ####     #  ####   ###    #    ###   ###   ##                ####",
     }},
    {"ghlnt",
     {
         "      #      ##          #   ",
         "      #       #          #   ",
         " #### ####    #   ####  #### ",
         "#   # #   #   #   #   #  #   ",
         " #### #   #   #   #   #  #   ",
         "    # #   #   #   #   #  #  #",
         " ###  #   #  ###  #   #   ## ",
     }},
};

static uint8_t blend(uint8_t from, uint8_t to, double part)
{
    return (uint8_t)lround(from + (to - from) * part);
}

struct colour colour_between(struct colour from, struct colour to, double part)
{
    return (struct colour){blend(from.red, to.red, part), blend(from.green, to.green, part),
                           blend(from.blue, to.blue, part)};
}

bool canvas_create(struct canvas *canvas, int width, int height)
{
    size_t bytes = (size_t)width * (size_t)height * sizeof *canvas->pixels;
    *canvas = (struct canvas){width, height, malloc(bytes)};
    if (canvas->pixels)
        memset(canvas->pixels, UINT8_MAX, bytes);
    return canvas->pixels;
}

void canvas_free(struct canvas *canvas)
{
    free(canvas->pixels);
}

void canvas_fill(struct canvas *canvas, struct box box, struct colour colour)
{
    for (int y = box.y < 0 ? 0 : box.y; y < box.y + box.height && y < canvas->height; y++)
        for (int x = box.x < 0 ? 0 : box.x; x < box.x + box.width && x < canvas->width; x++)
            canvas->pixels[(size_t)y * (size_t)canvas->width + (size_t)x] = colour;
}

static double clamp(double value, double least, double most)
{
    return value > most ? most : value > least ? value : least;
}

/* From the origin to `end`. */
static double distance_to_line(double x, double y, struct spot end)
{
    double squared = end.x * end.x + end.y * end.y;
    double part = squared > 0 ? clamp((x * end.x + y * end.y) / squared, 0, 1) : 0;
    x -= part * end.x;
    y -= part * end.y;
    return sqrt(x * x + y * y);
}

/* The pixels of an axis that lie within `reach` of the stretch between a and b. */
struct span {
    int first, end;
};

static struct span span_of(double a, double b, double reach, int pixels)
{
    return (struct span){(int)clamp(ceil(fmin(a, b) - reach), 0, pixels),
                         (int)clamp(floor(fmax(a, b) + reach) + 1, 0, pixels)};
}

void canvas_line(struct canvas *canvas, struct spot from, struct spot to, double width, struct colour colour)
{
    struct spot step = {to.x - from.x, to.y - from.y};
    double reach = (width + 1) / 2;
    struct span rows = span_of(from.y, to.y, reach, canvas->height);
    for (int y = rows.first; y < rows.end; y++) {
        /* Only the part of the line near this row counts, so a slanted line does not cost its whole box. */
        double enters = step.y != 0 ? clamp((y - reach - from.y) / step.y, 0, 1) : 0;
        double leaves = step.y != 0 ? clamp((y + reach - from.y) / step.y, 0, 1) : 1;
        struct span columns =
            span_of(from.x + enters * step.x, from.x + leaves * step.x, reach, canvas->width);
        struct colour *row = canvas->pixels + (size_t)y * (size_t)canvas->width;
        for (int x = columns.first; x < columns.end; x++)
            row[x] = colour_between(row[x], colour,
                                    clamp(reach - distance_to_line(x - from.x, y - from.y, step), 0, 1));
    }
}

static void draw_glyph(struct canvas *canvas, int x, int y, const struct font *font, char character,
                       struct colour colour)
{
    const char *known = strchr(font->characters, character);
    for (int row = 0; known && row < GLYPH_ROWS; row++)
        for (int column = 0; column < GLYPH_COLUMNS; column++)
            if (font->rows[row][(known - font->characters) * (GLYPH_COLUMNS + 1) + column] == '#')
                canvas_fill(canvas, (struct box){x + column * DOT, y + row * DOT, DOT, DOT}, colour);
}

void canvas_text(struct canvas *canvas, int x, int y, const char *text, struct colour colour)
{
    for (; *text; text++, x += CANVAS_TEXT_WIDTH)
        for (size_t i = 0; i < sizeof fonts / sizeof *fonts; i++)
            draw_glyph(canvas, x, y, &fonts[i], *text, colour);
}

bool canvas_write_png(const struct canvas *canvas, FILE *file)
{
    _Static_assert(sizeof(struct colour) == 3, "libpng takes the pixels as they lie");
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)canvas->width,
                       .height = (png_uint_32)canvas->height,
                       .format = PNG_FORMAT_RGB};
    return png_image_write_to_stdio(&image, file, 0, canvas->pixels, 0, NULL);
}
