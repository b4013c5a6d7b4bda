#include "client/formats/canvas.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

enum { GLYPH_COLUMNS = 5, GLYPH_ROWS = 7, DOT = CANVAS_TEXT_HEIGHT / GLYPH_ROWS };

static const char characters[] = "0123456789.-+e";
static const char *const glyphs[GLYPH_ROWS] = {
    " ###    #    ###  ####  #  #  #####  ###  #####  ###   ###                         ",
    "#   #  ##   #   #     # #  #  #     #         # #   # #   #               #        ",
    "#   # # #       #     # #  #  #     #        #  #   # #   #               #    ### ",
    "#   #   #     ##   ###  ##### ####  ####     #   ###   ####        #### ##### #   #",
    "#   #   #    #        #    #      # #   #   #   #   #     #               #   #####",
    "#   #   #   #         #    #      # #   #   #   #   #     #  ##           #   #    ",
    " ###  ##### ##### ####     #  ####   ###    #    ###   ###   ##                ####",
};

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

void canvas_text(struct canvas *canvas, int x, int y, const char *text, struct colour colour)
{
    for (; *text; text++, x += CANVAS_TEXT_WIDTH) {
        const char *known = strchr(characters, *text);
        for (int row = 0; known && row < GLYPH_ROWS; row++)
            for (int column = 0; column < GLYPH_COLUMNS; column++)
                if (glyphs[row][(known - characters) * (GLYPH_COLUMNS + 1) + column] == '#')
                    canvas_fill(canvas, (struct box){x + column * DOT, y + row * DOT, DOT, DOT}, colour);
    }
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
