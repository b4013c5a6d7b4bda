/* The CPU back end: a worker is a thread, and device memory is the heap. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "daemon/backend/cpu_code.h"
#include "kernels/worker/crew.h"
#include "kernels/worker/resident.h"
#include "kernels/worker/step.h"
#include "protocol/address.h"
#include "protocol/host_memory.h"

struct cpu {
    struct backend backend;
    struct crew *crew;
    struct board board;
    struct mailbox mailbox;
};

static struct cpu *cpu_of(struct backend *backend)
{
    return (struct cpu *)backend;
}

static lk_status start(struct backend *backend, struct cause *cause)
{
    return crew_start(cpu_of(backend)->crew, cause);
}

static lk_status grow(struct backend *backend, unsigned workers, struct cause *cause)
{
    return crew_grow(cpu_of(backend)->crew, workers, cause);
}

static void stop(struct backend *backend)
{
    crew_stop(cpu_of(backend)->crew);
}

static void close_cpu(struct backend *backend)
{
    crew_destroy(cpu_of(backend)->crew);
    munmap(backend, sizeof(struct cpu));
}

static void post(struct backend *backend, uint64_t *note)
{
    crew_deliver(cpu_of(backend)->crew, note);
}

static lk_status read_board(struct backend *backend, void *to, size_t offset, size_t bytes,
                            struct cause *cause)
{
    (void)cause;
    const uint64_t *from = (const uint64_t *)&cpu_of(backend)->board + offset / sizeof *from;
    for (size_t i = 0; i < bytes / sizeof *from; i++)
        ((uint64_t *)to)[i] = word_load(&from[i]);
    return LK_OK;
}

static lk_status allocate(struct backend *backend, size_t bytes, void **address, struct cause *cause)
{
    (void)backend;
    *address = aligned_alloc(STEP_BYTES, bytes);
    return *address ? LK_OK : fail(cause, LK_ERR_MEMORY, "the host has no %zu bytes to spare", bytes);
}

static void release(struct backend *backend, void *address)
{
    (void)backend;
    free(address);
}

static void reported(void *backend)
{
    struct doorbell *doorbell = ((struct backend *)backend)->doorbell;
    if (doorbell)
        doorbell_ring(doorbell);
}

static unsigned count_workers(const struct backend_request *request)
{
    if (request->workers)
        return request->workers;
    cpu_set_t allowed;
    unsigned cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : MAX_WORKERS;
    return cores < MAX_WORKERS ? cores : MAX_WORKERS;
}

lk_status cpu_open(const struct backend_request *request, struct backend **backend, struct cause *cause)
{
    static const struct backend_ops ops = {.start = start,
                                           .stop = stop,
                                           .close = close_cpu,
                                           .grow = grow,
                                           .post = post,
                                           .read_board = read_board,
                                           .allocate = allocate,
                                           .release = release,
                                           .compile = cpu_compile,
                                           .install = cpu_install,
                                           .uninstall = cpu_uninstall};
    /* Mapped, so that the slots and logs that are never used cost nothing. */
    struct cpu *cpu = mmap(NULL, sizeof *cpu, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (cpu == MAP_FAILED)
        return out_of_memory(cause);
    cpu->backend = (struct backend){.ops = &ops,
                                    .name = "cpu",
                                    .traits.arena_bytes = MOST_ARENA_BYTES,
                                    .device = "CPU",
                                    .workers = count_workers(request),
                                    .memory_bytes = host_memory_share(),
                                    .page_bytes = (size_t)sysconf(_SC_PAGESIZE),
                                    .most_workers = request->workers ? request->workers : MAX_WORKERS,
                                    .lease_ns = NEVER,
                                    .guard_tuning = {.bus_workers = MAX_WORKERS},
                                    .mailbox = &cpu->mailbox};
    if (request->device)
        address_parse_gpu(request->device, &cpu->backend.gpu);
    cpu->crew = crew_create(&cpu->board, &cpu->mailbox, cpu->backend.workers, reported, cpu);
    if (!cpu->crew) {
        close_cpu(&cpu->backend);
        return out_of_memory(cause);
    }
    *backend = &cpu->backend;
    return LK_OK;
}
