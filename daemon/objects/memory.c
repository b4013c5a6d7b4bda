#include "daemon/objects/memory.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>
#include <utlist.h>

#include "protocol/bounds.h"
#include "protocol/element.h"
#include "protocol/host_memory.h"

void memory_init(struct memory *memory, struct backend *backend)
{
    *memory =
        (struct memory){.backend = backend,
                        .limit = {[LK_SHARED] = host_memory_share(), [LK_DEVICE] = backend->memory_bytes}};
    /* A buffer takes a mapping too. The other half of both is for connections, an administrator's too. */
    struct rlimit descriptors = {0, RLIM_INFINITY};
    getrlimit(RLIMIT_NOFILE, &descriptors);
    memory->most_descriptors = (unsigned)MIN(descriptors.rlim_max / 2, MAX_SHARED_BUFFERS);
}

void memory_destroy(struct memory *memory)
{
    struct account *account, *later;
    LL_FOREACH_SAFE (memory->accounts, account, later) {
        for (unsigned quota = 0; quota < QUOTAS; quota++)
            assert(quota == QUOTA_SMS || !account->quotas.used[quota]);
        free(account);
    }
}

struct account *memory_account(struct memory *memory, uid_t user)
{
    struct account *account = NULL;
    LL_SEARCH_SCALAR(memory->accounts, account, user, user);
    if (!account && (account = malloc(sizeof *account))) {
        *account = (struct account){.memory = memory, .user = user};
        for (unsigned quota = 0; quota < QUOTAS; quota++)
            account->quotas.limit[quota] = UNLIMITED;
        LL_PREPEND(memory->accounts, account);
    }
    return account;
}

int sealed_memory_create(const char *name, size_t bytes, void **host, struct cause *cause)
{
    int fd = memfd_create(name, MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (fd >= 0 && ftruncate(fd, (off_t)bytes) == 0 &&
        fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0) {
        *host = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
        if (*host != MAP_FAILED)
            return fd;
    }
    cause_set(cause, errno == ENOMEM ? LK_ERR_MEMORY : LK_ERR_SYSTEM, "cannot make shared memory: %s",
              strerror(errno));
    if (fd >= 0)
        close(fd);
    return -1;
}

lk_status memory_take_descriptor(struct memory *memory, struct cause *cause)
{
    if (++memory->descriptors <= memory->most_descriptors)
        return LK_OK;
    memory->descriptors--;
    return fail(cause, LK_ERR_LIMIT,
                "lkd holds at most %u shared buffers, exportable ones and exports: use fewer and larger ones",
                memory->most_descriptors);
}

static lk_status refuse(const struct block *block, size_t free, struct cause *cause)
{
    return fail(cause, LK_ERR_MEMORY, "cannot allocate %zu bytes of %s memory: %zu are free", block->bytes,
                place_names[block->place], free);
}

static size_t padding_unit(const struct backend *backend, const struct block *block)
{
    if (block->place == LK_SHARED)
        return (size_t)sysconf(_SC_PAGESIZE);
    return block->exportable ? backend->page_bytes : STEP_BYTES;
}

/* Sets the block's extent, and charges that. An empty block has one too, and so an address. */
static lk_status charge(struct account *account, struct block *block, struct cause *cause)
{
    _Atomic size_t *all = &account->memory->used[block->place];
    size_t limit = account->memory->limit[block->place], used = *all;
    enum quota quota = (enum quota)block->place;
    /* First, since padding such a size could overflow. */
    if (block->bytes > limit)
        return refuse(block, limit - used, cause);
    size_t unit = padding_unit(account->memory->backend, block);
    size_t bytes = block->extent = tiles_for(block->bytes, (uint32_t)unit) * unit;
    if (quota_charge(&account->quotas, quota, bytes, cause) != LK_OK)
        return cause->status;
    do {
        if (bytes > limit - used) {
            quota_refund(&account->quotas, quota, bytes);
            return refuse(block, limit - used, cause);
        }
    } while (!atomic_compare_exchange_weak(all, &used, used + bytes));
    return LK_OK;
}

static void refund(struct account *account, const struct block *block)
{
    quota_refund(&account->quotas, (enum quota)block->place, block->extent);
    account->memory->used[block->place] -= block->extent;
}

/* Gives the block memory that a client can map by its descriptor. The CPU's device memory is the host's. */
static lk_status open_mappable(struct backend *backend, struct block *block, struct cause *cause)
{
    if (block->exportable && backend->remote)
        return backend->ops->allocate_exportable(backend, block->extent, &block->address, &block->fd, cause);
    block->fd = sealed_memory_create("lkd-buffer", block->extent, &block->host, cause);
    if (block->fd < 0)
        return cause->status;
    block->address = block->host;
    block->remote = backend->remote;
    if (!block->remote || !backend->ops->pin(backend, block->host, block->extent, &block->address, cause))
        return LK_OK;
    munmap(block->host, block->extent);
    close(block->fd);
    return cause->status;
}

static void close_mappable(struct backend *backend, const struct block *block)
{
    if (block->remote)
        backend->ops->unpin(backend, block->host);
    if (block->host)
        munmap(block->host, block->extent);
    else
        backend->ops->release_exportable(backend, block->address, block->extent);
    close(block->fd);
}

static lk_status allocate_mappable(struct memory *memory, struct block *block, struct cause *cause)
{
    if (memory_take_descriptor(memory, cause) != LK_OK)
        return cause->status;
    lk_status status = open_mappable(memory->backend, block, cause);
    memory->descriptors -= status != LK_OK;
    return status;
}

static lk_status allocate_device(struct memory *memory, struct block *block, struct cause *cause)
{
    struct backend *backend = memory->backend;
    lk_status status = backend->ops->allocate(backend, block->extent, &block->address, cause);
    block->host = backend->remote ? NULL : block->address;
    return status;
}

lk_status block_allocate(struct account *account, lk_place place, size_t bytes, struct block *block,
                         struct cause *cause)
{
    struct memory *memory = account->memory;
    *block = (struct block){.bytes = bytes,
                            .place = place == LK_SHARED ? LK_SHARED : LK_DEVICE,
                            .exportable = place == LK_EXPORTABLE,
                            .fd = -1};
    if (block->exportable && !memory->backend->page_bytes)
        return fail(cause, LK_ERR_DEVICE, "%s cannot export memory: use a buffer that is not exportable",
                    memory->backend->device);
    if (charge(account, block, cause) != LK_OK)
        return cause->status;
    lk_status status = (place == LK_DEVICE ? allocate_device : allocate_mappable)(memory, block, cause);
    if (status != LK_OK)
        refund(account, block);
    return status;
}

void block_free(struct account *account, const struct block *block)
{
    struct backend *backend = account->memory->backend;
    if (block->fd >= 0) {
        close_mappable(backend, block);
        account->memory->descriptors--;
    } else {
        backend->ops->release(backend, block->address);
    }
    refund(account, block);
}

/* Converting a large matrix spends more than half of its time on page faults, unless the pages are huge. */
static void prefer_huge_pages(char *memory, size_t bytes)
{
    enum { HUGE_PAGE = 2 << 20 };
    size_t head = -(uintptr_t)memory % HUGE_PAGE;
    if (bytes >= head + HUGE_PAGE)
        madvise(memory + head, (bytes - head) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}

lk_status block_borrow(struct account *account, size_t bytes, struct block *block, struct cause *cause)
{
    *block = (struct block){.bytes = bytes, .place = LK_SHARED, .fd = -1};
    if (charge(account, block, cause) != LK_OK)
        return cause->status;
    block->host = calloc(bytes + 1, 1);
    if (block->host) {
        prefer_huge_pages(block->host, bytes);
        return LK_OK;
    }
    refund(account, block);
    return out_of_memory(cause);
}

void block_give_back(struct account *account, const struct block *block)
{
    free(block->host);
    refund(account, block);
}

/*
 * Sizes the next piece of a copy. Beside a guard a bulk copy waits while that pauses, and goes in pieces that
 * hold the bus for about 2 us. Otherwise they are only small enough to let others' driver calls in between.
 */
static lk_status next_piece(struct memory *memory, const struct block *block, size_t bytes, size_t done,
                            size_t *piece, struct cause *cause)
{
    enum { GUARDED_PIECE = 128 << 10, PIECE = 8 << 20 };
    bool heeds_guard = block->place == LK_DEVICE && bytes > GUARDED_PIECE;
    while (heeds_guard && memory->backend->guard == GUARD_PAUSING && !memory->backend->closing)
        sched_yield();
    size_t most = heeds_guard && memory->backend->guard != GUARD_NONE ? GUARDED_PIECE : PIECE;
    *piece = bytes - done < most ? bytes - done : most;
    return memory->backend->closing ? fail(cause, LK_CANCELLED, "lkd is stopping") : LK_OK;
}

lk_status block_write(struct memory *memory, const struct block *block, size_t offset, const void *from,
                      size_t bytes, struct cause *cause)
{
    assert(offset <= block->bytes && bytes <= block->bytes - offset);
    struct backend *backend = memory->backend;
    for (size_t done = 0, piece = 0; done < bytes; done += piece) {
        const char *source = (const char *)from + done;
        if (next_piece(memory, block, bytes, done, &piece, cause) != LK_OK)
            return cause->status;
        if (block->host)
            memcpy((char *)block->host + offset + done, source, piece);
        else if (backend->ops->upload(backend, (char *)block->address + offset + done, source, piece, cause))
            return cause->status;
    }
    return LK_OK;
}

lk_status block_read(struct memory *memory, const struct block *block, size_t offset, void *to, size_t bytes,
                     struct cause *cause)
{
    assert(offset <= block->bytes && bytes <= block->bytes - offset);
    struct backend *backend = memory->backend;
    for (size_t done = 0, piece = 0; done < bytes; done += piece) {
        char *target = (char *)to + done;
        if (next_piece(memory, block, bytes, done, &piece, cause) != LK_OK)
            return cause->status;
        if (block->host)
            memcpy(target, (char *)block->host + offset + done, piece);
        else if (backend->ops->download(backend, target, (char *)block->address + offset + done, piece,
                                        cause))
            return cause->status;
    }
    return LK_OK;
}
