/* SciPy's .npz: a zip archive with a .npy for each part of a sparse matrix. */
#include <archive_entry.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "client/formats/format.h"
#include "client/formats/members.h"
#include "client/formats/scipy.h"

#define MAGIC "PK\3\4"

enum { LAYOUT_LETTERS = 3, PIECE = 1024 };

/* Three letters, as bytes or in UTF-32. */
static bool read_layout(struct input *member, const struct ndarray *header, char *layout)
{
    char text[LAYOUT_LETTERS * sizeof(uint32_t) + 1];
    if ((header->kind != 'S' && header->kind != 'U') ||
        input_read(member, text, sizeof text) != header->bytes)
        return INPUT_FAIL(member, "expected the name of a sparse format, such as csr");
    size_t step = header->bytes / LAYOUT_LETTERS;
    for (size_t i = 0; i < LAYOUT_LETTERS; i++)
        layout[i] = text[i * step + (header->big_endian ? step - 1 : 0)];
    return true;
}

static bool read_part(struct input *member, struct scipy *parts, enum part part, bool for_graph)
{
    int64_t **const integers[PARTS] = {
        [PART_SHAPE] = &parts->shape, [PART_INDPTR] = &parts->indptr, [PART_OFFSETS] = &parts->offsets};
    int32_t **const indices[PARTS] = {
        [PART_INDICES] = &parts->indices, [PART_ROW] = &parts->row, [PART_COL] = &parts->col};
    struct ndarray *header = &parts->headers[part];
    if (header->kind)
        return INPUT_FAIL(member, "the archive has this part twice");
    if (!ndarray_read_header(member, header))
        return false;
    if (integers[part])
        return ndarray_read_int64(member, header, integers[part]);
    if (indices[part])
        return ndarray_read_indices(member, header, indices[part]);
    if (part == PART_FORMAT)
        return read_layout(member, header, parts->layout);
    return for_graph && !scipy_pads(parts) ? ndarray_skip(member, header)
                                           : ndarray_read_values(member, header, &parts->data);
}

/* Gives PARTS for a member of no use, such as _is_array.npy. */
static enum part part_of(const char *path)
{
    enum part part = 0;
    for (; part < PARTS; part++) {
        size_t length = strlen(scipy_part_names[part]);
        if (strncmp(path, scipy_part_names[part], length) == 0 && strcmp(path + length, ".npy") == 0)
            break;
    }
    return part;
}

static bool read_parts(struct input *input, struct scipy *parts, bool for_graph)
{
    struct members members;
    members_open(&members, input, archive_read_support_format_zip_streamable);
    for (const char *path; (path = members_next(&members));) {
        enum part part = part_of(path);
        struct input member;
        if (part < PARTS && members_begin(&members, path, &member))
            members_end(&members, &member, read_part(&member, parts, part, for_graph));
    }
    members_close(&members);
    return !input->failed;
}

static bool read_sparse(struct input *input, struct sparse *matrix)
{
    struct scipy parts = {0};
    bool done = read_parts(input, &parts, false) && scipy_to_sparse(input, &parts, matrix);
    scipy_free(&parts);
    return done;
}

static bool read_graph(struct input *input, struct digraph *graph)
{
    struct scipy parts = {0};
    bool done = read_parts(input, &parts, true) && scipy_to_graph(input, &parts, graph);
    scipy_free(&parts);
    return done;
}

static bool write_bytes(struct archive *zip, const void *data, size_t bytes)
{
    /* libarchive takes less than 2 GiB at a time. */
    for (size_t done = 0; done < bytes;) {
        la_ssize_t more = archive_write_data(zip, (const char *)data + done, bytes - done);
        if (more <= 0)
            return false;
        done += (size_t)more;
    }
    return true;
}

/* Writes all but the elements. The part PART_FORMAT is one string, and has no axis. */
static bool start_part(struct archive *zip, enum part part, const char *type, size_t length, size_t bytes)
{
    char path[32], shape[32] = "()", header[NDARRAY_HEADER_BYTES];
    snprintf(path, sizeof path, "%s.npy", scipy_part_names[part]);
    if (part != PART_FORMAT)
        snprintf(shape, sizeof shape, "(%zu,)", length);
    ndarray_make_header(header, type, shape);
    struct archive_entry *entry = archive_entry_new();
    if (!entry)
        return false;
    archive_entry_set_pathname(entry, path);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, (la_int64_t)(sizeof header + length * bytes));
    bool done = archive_write_header(zip, entry) == ARCHIVE_OK;
    archive_entry_free(entry);
    return done && write_bytes(zip, header, sizeof header);
}

static bool write_part(struct archive *zip, enum part part, const char *type, const void *items,
                       size_t length, size_t bytes)
{
    return start_part(zip, part, type, length, bytes) && write_bytes(zip, items, length * bytes);
}

static bool write_data(struct archive *zip, const struct sparse *matrix, lk_element precision)
{
    const char *type = ndarray_type(precision, matrix->is_complex);
    size_t length = (size_t)matrix->offsets[matrix->rows], width = width_of(matrix->is_complex);
    if (precision != LK_F32)
        return write_part(zip, PART_DATA, type, matrix->values, length, width * sizeof(double));
    bool done = start_part(zip, PART_DATA, type, length, width * sizeof(float));
    for (size_t first = 0; done && first < length * width; first += PIECE) {
        float piece[PIECE];
        size_t count = 0;
        for (; count < PIECE && first + count < length * width; count++)
            piece[count] = (float)matrix->values[first + count];
        done = write_bytes(zip, piece, count * sizeof *piece);
    }
    return done;
}

/* Not compressed: deflate takes many times as long as the disk, and gains little on the values. */
static bool write_sparse(FILE *file, const struct sparse *matrix, lk_element precision)
{
    struct archive *zip = archive_write_new();
    if (!zip)
        return false;
    size_t rows = (size_t)matrix->rows;
    bool done =
        archive_write_set_format_zip(zip) == ARCHIVE_OK &&
        archive_write_zip_set_compression_store(zip) == ARCHIVE_OK &&
        archive_write_set_bytes_in_last_block(zip, 1) == ARCHIVE_OK &&
        archive_write_open_FILE(zip, file) == ARCHIVE_OK &&
        write_part(zip, PART_FORMAT, "S3", "csr", 1, LAYOUT_LETTERS) &&
        write_part(zip, PART_SHAPE, "i8", (int64_t[]){matrix->rows, matrix->cols}, 2, sizeof(int64_t)) &&
        write_part(zip, PART_INDPTR, "i8", matrix->offsets, rows + 1, sizeof(int64_t)) &&
        write_part(zip, PART_INDICES, "i4", matrix->columns, (size_t)matrix->offsets[rows],
                   sizeof(int32_t)) &&
        write_data(zip, matrix, precision) && archive_write_close(zip) == ARCHIVE_OK;
    int cause = archive_errno(zip);
    archive_write_free(zip);
    errno = cause > 0 ? cause : EIO;
    return done;
}

static bool recognises(const struct input *input)
{
    return strncmp(input->buffer, MAGIC, strlen(MAGIC)) == 0;
}

const struct format format_npz = {.name = "a zip archive",
                                  .recognises = recognises,
                                  .read_sparse = read_sparse,
                                  .read_graph = read_graph,
                                  .write_sparse = write_sparse};
