#include "tests/kernels/host_maker.h"

#include <check.h>
#include <stdlib.h>
#include <sys/param.h>

static const struct block *host_allocate(struct maker *maker, lk_place place, size_t bytes)
{
    struct host_maker *host = (struct host_maker *)maker;
    ck_assert_uint_lt(host->count, sizeof host->blocks / sizeof *host->blocks);
    void *memory = calloc(bytes + 1, 1);
    host->blocks[host->count] = (struct block){memory, memory, bytes, .extent = bytes, .place = place};
    return &host->blocks[host->count++];
}

static void *host_borrow(struct maker *maker, size_t bytes)
{
    struct host_maker *host = (struct host_maker *)maker;
    host->borrowed += bytes;
    host->peak = MAX(host->peak, host->borrowed);
    return host_allocate(maker, LK_SHARED, bytes)->host;
}

static void host_give_back(struct maker *maker, const void *borrowed)
{
    struct host_maker *host = (struct host_maker *)maker;
    for (struct block *block = host->blocks; borrowed && block < host->blocks + host->count; block++) {
        if (block->host == borrowed && block->place == LK_SHARED) {
            host->borrowed -= block->bytes;
            free(block->host);
            block->host = NULL;
            return;
        }
    }
    ck_assert_msg(!borrowed, "what was given back is not borrowed");
}

static lk_status host_upload(struct maker *maker, const struct block *to, size_t offset, const void *from,
                             size_t bytes)
{
    (void)maker;
    memcpy((char *)to->host + offset, from, bytes);
    return LK_OK;
}

static lk_status host_download(struct maker *maker, void *to, const struct block *from, size_t offset,
                               size_t bytes)
{
    (void)maker;
    memcpy(to, (const char *)from->host + offset, bytes);
    return LK_OK;
}

void host_maker_init(struct host_maker *host)
{
    *host = (struct host_maker){
        .maker = {
            &host->cause, {0}, host_allocate, host_borrow, host_give_back, host_upload, host_download, NULL}};
}

void host_maker_destroy(struct host_maker *host)
{
    while (host->count)
        free(host->blocks[--host->count].host);
}

union value *argument_named(const struct declaration *declaration, union value *arguments, const char *name)
{
    unsigned i = 0;
    while (strcmp(declaration->arguments[i].name, name) != 0)
        i++;
    return &arguments[i];
}
