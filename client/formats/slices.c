#include "client/formats/slices.h"

void slices_note(struct slices *slices, const char *line, size_t rows)
{
    if (rows == 0)
        shape_read_comment(line, &slices->stated);
    if (rows == slices->last_gap)
        return;
    if (slices->first_gap == 0)
        slices->first_gap = rows;
    slices->uneven = slices->uneven || rows - slices->last_gap != slices->first_gap;
    slices->last_gap = rows;
}

/* A gap after every row is double spacing, and gaps in a lone column only group its values. */
static bool look_like_slices(struct slices slices, size_t rows, size_t cols)
{
    slices_note(&slices, "", rows);
    return !slices.uneven && slices.first_gap > 1 && slices.first_gap < rows && cols > 1;
}

bool slices_shape(const struct slices *slices, struct input *input, size_t rows, size_t cols,
                  struct grid *grid)
{
    grid->shape = (struct shape){2, .sides = {rows, cols}};
    if (slices->stated.axes == 0) {
        grid->slice_rows = look_like_slices(*slices, rows, cols) ? slices->first_gap : 0;
        return true;
    }
    if (!shape_divides(&slices->stated, &grid->shape))
        return FAIL(input->error, input->name,
                    "a comment gives the shape %s, but there are %zu rows of %zu: correct or delete it",
                    shape_text(&slices->stated).text, rows, cols);
    grid->shape = slices->stated;
    return true;
}
