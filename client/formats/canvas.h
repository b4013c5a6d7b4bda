/* A picture to draw on, and to write as PNG. x runs right and y down, and what falls outside is dropped. */
#ifndef FORMATS_CANVAS_H
#define FORMATS_CANVAS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct colour {
    uint8_t red, green, blue;
};

struct box {
    int x, y, width, height;
};

/* The middle of the top left pixel is 0, 0. */
struct spot {
    double x, y;
};

struct canvas {
    int width, height;
    struct colour *pixels;
};

/* The pixels of a character, with the space to its right. */
enum { CANVAS_TEXT_WIDTH = 12, CANVAS_TEXT_HEIGHT = 14 };

/* The colour that lies `part` of the way, from 0 to 1. */
struct colour colour_between(struct colour from, struct colour to, double part);

/* Makes a white one. False if out of memory. */
bool canvas_create(struct canvas *canvas, int width, int height);
void canvas_free(struct canvas *canvas);

void canvas_fill(struct canvas *canvas, struct box box, struct colour colour);

/* With smooth edges and round ends, so a line from a spot to itself is a dot. */
void canvas_line(struct canvas *canvas, struct spot from, struct spot to, double width, struct colour colour);

/* From its top left corner. It has the characters of a finite number and of "length". Others are spaces. */
void canvas_text(struct canvas *canvas, int x, int y, const char *text, struct colour colour);

bool canvas_write_png(const struct canvas *canvas, FILE *file);

#endif
