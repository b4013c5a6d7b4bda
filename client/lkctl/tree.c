#include "client/lkctl/tree.h"

#include <string.h>

#include "client/formats/error.h"
#include "client/formats/output.h"

/* Rows are gathered, since a call to stdio for each would take longer than making it. */
enum { BATCH_BYTES = 1 << 16, MAX_ROW_BYTES = 3 * (MAX_ID_BYTES + 1) };

bool tree_check_path(const char *path, struct format_error *error)
{
    static const char *const other_formats[] = {".npy", ".npz", ".mtx", ".gz"};
    if (strcmp(path, "-") == 0)
        return FAIL(error, path, "standard output is for the report: give -o a file, such as tree.csv");
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < sizeof other_formats / sizeof *other_formats; i++)
        if (strcasecmp(extension, other_formats[i]) == 0)
            return FAIL(error, path, "bfs writes CSV: end the name in .csv");
    return output_check(path, error);
}

static char *put_cell(char *text, vertex_id value, char separator)
{
    text = id_put(text, value);
    *text = separator;
    return text + 1;
}

bool tree_save(const char *path, const struct numbering *numbering, const int32_t *depths,
               const int32_t *parents, struct format_error *error)
{
    struct output output;
    if (!output_open(&output, path, error))
        return false;
    char batch[BATCH_BYTES + MAX_ROW_BYTES], *end = stpcpy(batch, "vertex,depth,parent\n");
    for (int64_t vertex = 0; vertex < numbering->vertices; vertex++) {
        if (depths[vertex] < 0)
            continue;
        end = put_cell(end, numbering_id(numbering, vertex), ',');
        end = put_cell(end, depths[vertex], ',');
        end = put_cell(end, numbering_id(numbering, parents[vertex]), '\n');
        if (end - batch >= BATCH_BYTES) {
            fwrite(batch, 1, (size_t)(end - batch), output.file);
            end = batch;
        }
    }
    fwrite(batch, 1, (size_t)(end - batch), output.file);
    return output_commit(&output, error);
}
