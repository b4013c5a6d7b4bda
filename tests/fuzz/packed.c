/*
 * Binary files, packed from text with the right lengths and checksums, so that a mutant gets past those.
 * Lines that come after an empty one then alter the file: `gzip`, `cut SIZE` and `poke OFFSET BYTES`.
 */
#include <archive.h>
#include <archive_entry.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <zlib.h>

#include "lk.h"
#include "protocol/genetics.h"
#include "protocol/message.h"
#include "tests/fuzz/files.h"
#include "tests/fuzz/host.h"
#include "tests/fuzz/notation.h"

typedef void pack_fn(msgpack_sbuffer *file, struct span text, msgpack_zone *zone);

static void append(msgpack_sbuffer *file, struct span bytes)
{
    require(!bytes.size || msgpack_sbuffer_write(file, bytes.at, bytes.size) == 0);
}

static struct span contents(const msgpack_sbuffer *file)
{
    return (struct span){file->size ? file->data : "", file->size};
}

static void gzip(msgpack_sbuffer *file)
{
    enum { WITH_GZIP_HEADER = 16 };
    z_stream stream = {.next_in = (Bytef *)file->data, .avail_in = file->size};
    require(deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + WITH_GZIP_HEADER, 1,
                         Z_DEFAULT_STRATEGY) == Z_OK);
    size_t room = stream.avail_out = deflateBound(&stream, file->size);
    char *packed = malloc(room);
    stream.next_out = (Bytef *)packed;
    require(deflate(&stream, Z_FINISH) == Z_STREAM_END);
    free(file->data);
    *file = (msgpack_sbuffer){stream.total_out, packed, room};
    deflateEnd(&stream);
}

static void alter(msgpack_sbuffer *file, msgpack_object_array values)
{
    size_t offset = word_at(values, 1) % (file->size + 1);
    struct span bytes = bytes_at(values, 2);
    if (!values.size || !file->size)
        return;
    if (value_equals(values.ptr, "gzip"))
        gzip(file);
    else if (value_equals(values.ptr, "cut"))
        file->size = offset;
    else if (value_equals(values.ptr, "poke"))
        memcpy(file->data + offset, bytes.at, MIN(bytes.size, file->size - offset));
}

static bool try_packed(struct span input, const char *name, pack_fn *pack, target_fn *try)
{
    const char *gap = memmem(input.at, input.size, "\n\n", 2);
    size_t size = gap ? (size_t)(gap - input.at) : input.size;
    msgpack_zone *zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    msgpack_sbuffer file = {0};
    pack(&file, (struct span){input.at, size}, zone);
    for (struct span rest = {input.at + size, input.size - size}, line; span_line(&rest, &line);)
        alter(&file, notation_read(line, zone));
    bool taken = try(contents(&file), name);
    msgpack_sbuffer_destroy(&file);
    msgpack_zone_free(zone);
    return taken;
}

/* From `first` on: the version, the header, and the data. */
static void append_npy(msgpack_sbuffer *file, msgpack_object_array values, size_t first)
{
    char version = (char)word_at(values, first);
    struct span header = bytes_at(values, first + 1);
    append(file, (struct span){(char[]){'\x93', 'N', 'U', 'M', 'P', 'Y', version, 0}, 8});
    append(file, (struct span){(char *)&(uint32_t){header.size}, version == 1 ? 2 : 4});
    for (size_t i = first + 1; i < values.size; i++)
        append(file, bytes_at(values, i));
}

static void append_plain(msgpack_sbuffer *file, msgpack_object_array values, size_t first)
{
    append(file, bytes_at(values, first));
}

static la_ssize_t append_archived(struct archive *archive, void *file, const void *bytes, size_t size)
{
    (void)archive;
    append(file, (struct span){bytes, size});
    return (la_ssize_t)size;
}

/* Each line is a member: its name, and what `fill` takes. */
static void pack_members(msgpack_sbuffer *file, struct span text, msgpack_zone *zone,
                         int (*set_format)(struct archive *),
                         void (*fill)(msgpack_sbuffer *file, msgpack_object_array values, size_t first))
{
    struct archive *archive = archive_write_new();
    require(set_format(archive) == ARCHIVE_OK &&
            archive_write_set_bytes_per_block(archive, 0) == ARCHIVE_OK &&
            archive_write_open(archive, file, NULL, append_archived, NULL) == ARCHIVE_OK);
    for (struct span line; span_line(&text, &line);) {
        msgpack_object_array values = notation_read(line, zone);
        msgpack_sbuffer member = {0};
        char name[200];
        snprintf(name, sizeof name, "%.*s", (int)bytes_at(values, 0).size, bytes_at(values, 0).at);
        fill(&member, values, 1);
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, *name ? name : "nameless");
        archive_entry_set_mode(entry, AE_IFREG | 0644);
        archive_entry_set_size(entry, (la_int64_t)member.size);
        if (archive_write_header(archive, entry) == ARCHIVE_OK && member.size)
            archive_write_data(archive, member.data, member.size);
        archive_entry_free(entry);
        msgpack_sbuffer_destroy(&member);
    }
    archive_write_free(archive);
}

static void pack_npy(msgpack_sbuffer *file, struct span text, msgpack_zone *zone)
{
    append_npy(file, notation_read(text, zone), 0);
}

static void pack_npz(msgpack_sbuffer *file, struct span text, msgpack_zone *zone)
{
    pack_members(file, text, zone, archive_write_set_format_zip, append_npy);
}

static void pack_tar(msgpack_sbuffer *file, struct span text, msgpack_zone *zone)
{
    pack_members(file, text, zone, archive_write_set_format_gnutar, append_plain);
}

static void pack_checkpoint(msgpack_sbuffer *file, struct span text, msgpack_zone *zone)
{
    msgpack_object_array values = notation_read(text, zone);
    msgpack_sbuffer body = {0};
    if (values.size)
        msgpack_pack_object(&(msgpack_packer){&body, msgpack_sbuffer_write}, *values.ptr);
    msgpack_packer packer = {file, msgpack_sbuffer_write};
    msgpack_pack_map(&packer, 4);
    pack_text_field(&packer, "format", "lk-population");
    pack_integer_field(&packer, "version", 1);
    pack_text(&packer, "checksum");
    msgpack_pack_uint64(&packer, genetics_checksum(body.data, body.size));
    pack_text(&packer, "body");
    msgpack_pack_bin(&packer, body.size);
    append(file, contents(&body));
    msgpack_sbuffer_destroy(&body);
}

/* A population that loads must also go on. */
static bool load_checkpoint(struct span input, const char *file)
{
    enum { CITIES = 4 };
    static const int32_t distances[CITIES * CITIES] = {0, 1, 2, 3, 1, 0, 4, 5, 2, 4, 0, 6, 3, 5, 6, 0};
    lk_client *client = NULL;
    lk_population *population = NULL;
    lk_plan *plan = NULL;
    file_put(file, input);
    host_start();
    require(lk_connect(HOST_SOCKET, &client) == LK_OK);
    bool taken = lk_population_load(client, file, NULL, 0, &population) == LK_OK ||
                 lk_population_load(client, file, distances, CITIES, &population) == LK_OK;
    if (taken &&
        lk_plan_ga(client, lk_policy_default(), &(lk_ga){population, .generations = 2}, &plan) == LK_OK)
        require(lk_run(plan, &(lk_completion){0}) == LK_OK);
    if (!taken && patience_ms < 0)
        warnx("refused: %s", lk_last_error(client));
    lk_plan_free(plan);
    lk_population_free(population);
    lk_disconnect(client);
    host_stop();
    return taken;
}

bool try_npy(struct span input, const char *file)
{
    return try_packed(input, file, pack_npy, try_data);
}

bool try_npz(struct span input, const char *file)
{
    return try_packed(input, file, pack_npz, try_data);
}

bool try_tar(struct span input, const char *file)
{
    return try_packed(input, file, pack_tar, try_data);
}

bool try_checkpoint(struct span input, const char *file)
{
    return try_packed(input, file, pack_checkpoint, load_checkpoint);
}
