/*
 * cuda-mapper CHECK: uses <lk_cuda.h> as a client would, for the tests in lk_cuda.c. It only copies, since
 * its kernels would take turns with lkd's.
 */
#include <fcntl.h>
#include <lk_cuda.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { MIB = 1 << 20, PATIENCE_MS = 20000 };

static lk_client *client;
static const char *volatile last_call = "nothing";

__attribute__((format(printf, 2, 3))) static _Noreturn void fail_at(int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "cuda_mapper.c:%d: ", line);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    _exit(1);
}

static void check_driver(int line, const char *call, CUresult got, CUresult wanted)
{
    const char *name = "unknown";
    if (got == wanted)
        return;
    cuGetErrorName(got, &name);
    fail_at(line, "%s gave %d (%s), not %d", call, got, name ? name : "unknown", wanted);
}

static void check_lk(int line, const char *call, lk_status status)
{
    if (status != LK_OK)
        fail_at(line, "%s: %s: %s", call, lk_status_name(status), lk_last_error(client));
}

#define EXPECT(condition, ...) ((condition) ? (void)0 : fail_at(__LINE__, __VA_ARGS__))
#define DRIVER_GIVES(call, wanted) (last_call = #call, check_driver(__LINE__, #call, call, wanted))
#define DRIVER(call) DRIVER_GIVES(call, CUDA_SUCCESS)
#define LK(call) (last_call = #call, check_lk(__LINE__, #call, call))

/* A call that waits for the resident kernel would never return. */
static void tell_last_call(int number)
{
    (void)number;
    const char *words[] = {"stopped in or after ", last_call};
    for (int i = 0; i < 2 && write(STDERR_FILENO, words[i], strlen(words[i])) > 0; i++)
        ;
    _exit(1);
}

static lk_buffer *buffer_of(lk_place place, lk_element element, size_t length)
{
    lk_buffer *buffer = NULL;
    LK(lk_buffer_create_typed(client, place, element, length, &buffer));
    return buffer;
}

static lk_export export_of(lk_buffer *buffer)
{
    lk_export exported;
    LK(lk_buffer_export(buffer, &exported));
    return exported;
}

static void enter(CUdevice device)
{
    CUcontext context = NULL;
    DRIVER(cuDevicePrimaryCtxRetain(&context, device));
    DRIVER(cuCtxSetCurrent(context));
}

static lk_cuda_mapping map(lk_buffer *buffer)
{
    lk_export exported = export_of(buffer);
    lk_cuda_mapping mapping;
    CUdevice device = 0;
    DRIVER(lk_cuda_find_device(&exported, &device));
    enter(device);
    DRIVER(lk_cuda_map(&exported, &mapping));
    EXPECT(mapping.data && mapping.bytes >= lk_buffer_size(buffer),
           "%zu bytes are mapped at %p, of a buffer of %zu", mapping.bytes, mapping.data,
           lk_buffer_size(buffer));
    return mapping;
}

static void unmap(lk_cuda_mapping *mapping)
{
    last_call = "lk_cuda_unmap()";
    lk_cuda_unmap(mapping);
    EXPECT(!mapping->data, "an ended mapping still has an address");
}

static void put(lk_cuda_mapping to, const void *from, size_t bytes)
{
    DRIVER(cuMemcpyHtoD((CUdeviceptr)to.data, from, bytes));
    /* A copy from pageable memory may return before its bytes have arrived. */
    DRIVER(cuCtxSynchronize());
}

static void get(void *to, lk_cuda_mapping from, size_t bytes)
{
    DRIVER(cuMemcpyDtoH(to, (CUdeviceptr)from.data, bytes));
}

static unsigned char *bytes_of(int value, size_t bytes)
{
    unsigned char *data = malloc(bytes);
    EXPECT(data, "no %zu bytes of host memory", bytes);
    return memset(data, value, bytes);
}

static void put_all(lk_cuda_mapping to, int value, size_t bytes)
{
    unsigned char *data = bytes_of(value, bytes);
    put(to, data, bytes);
    free(data);
}

static void expect_all(const char *what, lk_cuda_mapping mapping, int wanted, size_t bytes)
{
    unsigned char *data = bytes_of(~wanted, bytes);
    get(data, mapping, bytes);
    for (size_t i = 0; i < bytes; i++)
        EXPECT(data[i] == wanted, "%s: byte %zu of %zu is %#x, not %#x", what, i, bytes, data[i], wanted);
    free(data);
}

static void fill(lk_buffer *buffer, int value)
{
    lk_plan *plan = NULL;
    LK(lk_plan_fill(client, lk_policy_default(), buffer, value, &plan));
    LK(lk_run(plan, NULL));
    lk_plan_free(plan);
}

static int64_t status_of(const char *key)
{
    const lk_info *status = NULL;
    LK(lk_query(client, "status", &status));
    return lk_info_integer(lk_info_get(status, key));
}

static void await_status(const char *key, int64_t wanted)
{
    for (int ms = 0; status_of(key) != wanted; ms++, usleep(1000))
        EXPECT(ms < PATIENCE_MS, "%s stays %lld, not %lld", key, (long long)status_of(key),
               (long long)wanted);
}

/* y[i] = 2 x[i + 1], round the end. */
static void data_goes_through_a_product_and_back(void)
{
    enum { ROWS = 300001 };
    static int64_t offsets[ROWS + 1];
    static int32_t columns[ROWS];
    static double values[ROWS];
    for (int i = 0; i < ROWS; i++)
        offsets[i + 1] = i + 1, columns[i] = (i + 1) % ROWS, values[i] = 2;
    lk_spmv spmv = {
        .x = buffer_of(LK_EXPORTABLE, LK_F64, ROWS), .y = buffer_of(LK_EXPORTABLE, LK_F64, ROWS), .alpha = 1};
    lk_csr csr = {ROWS, ROWS, offsets, columns, .values = values};
    lk_plan *plan = NULL;
    LK(lk_matrix_from_csr(client, &csr, &spmv.a));
    LK(lk_plan_spmv(client, lk_policy_default(), &spmv, &plan));
    lk_cuda_mapping x = map(spmv.x), y = map(spmv.y);
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < ROWS; i++)
            values[i] = i + round;
        put(x, values, sizeof values);
        LK(lk_run(plan, NULL));
        get(values, y, sizeof values);
        for (int i = 0; i < ROWS; i++)
            EXPECT(values[i] == 2 * (columns[i] + round), "in round %d, y[%d] is %g, not %d", round, i,
                   values[i], 2 * (columns[i] + round));
    }
    unmap(&x);
    unmap(&y);
}

static void new_pages_are_all_zeros(void)
{
    static const size_t sizes[] = {0, 1, 257, 2 * MIB, 2 * MIB + 1};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        lk_buffer *dirty = buffer_of(LK_EXPORTABLE, LK_U8, sizes[i]),
                  *pooled = buffer_of(LK_DEVICE, LK_U8, 64 * MIB);
        lk_cuda_mapping mapping = map(dirty);
        put_all(mapping, 0xff, mapping.bytes);
        fill(pooled, 0xee);
        unmap(&mapping);
        lk_buffer_free(dirty);
        lk_buffer_free(pooled);

        lk_buffer *before = buffer_of(LK_EXPORTABLE, LK_U8, 100),
                  *buffer = buffer_of(LK_EXPORTABLE, LK_U8, sizes[i]);
        lk_buffer *after = buffer_of(LK_DEVICE, LK_U8, 100);
        fill(before, 0xaa);
        fill(after, 0xbb);
        mapping = map(buffer);
        char what[64];
        snprintf(what, sizeof what, "a new buffer of %zu bytes", sizes[i]);
        expect_all(what, mapping, 0, mapping.bytes);
        unmap(&mapping);
    }
}

static void a_mapping_outlives_its_buffer_and_its_client(void)
{
    lk_buffer *buffer = buffer_of(LK_EXPORTABLE, LK_U8, MIB);
    lk_cuda_mapping mapping = map(buffer);
    fill(buffer, 1);
    lk_buffer_free(buffer);
    expect_all("after lk_buffer_free()", mapping, 1, MIB);
    lk_disconnect(client);
    LK(lk_connect(NULL, &client));
    await_status("connections", 1);
    EXPECT(status_of("device_bytes") >= (int64_t)mapping.bytes, "the mapping is no longer charged");

    fill(buffer_of(LK_EXPORTABLE, LK_U8, MIB), 2);
    expect_all("after lk_disconnect()", mapping, 1, MIB);
    put_all(mapping, 3, MIB);
    expect_all("written after lk_disconnect()", mapping, 3, MIB);
    unmap(&mapping);
    await_status("objects", 1);
}

static void two_exports_show_one_buffer(void)
{
    lk_buffer *buffer = buffer_of(LK_EXPORTABLE, LK_U8, MIB);
    lk_cuda_mapping first = map(buffer), second = map(buffer);
    put_all(first, 1, MIB);
    expect_all("the second, after a copy to the first", second, 1, MIB);
    unmap(&first);
    unmap(&first);
    fill(buffer, 2);
    expect_all("the second, after the first has ended", second, 2, MIB);
    unmap(&second);
    first = map(buffer);
    expect_all("a third, after both have ended", first, 2, MIB);
    unmap(&first);
}

static size_t free_on_device(void)
{
    size_t free = 0, total = 0;
    DRIVER(cuMemGetInfo(&free, &total));
    return free;
}

static void unmapping_returns_the_memory_to_the_device(void)
{
    enum { BYTES = 512 * MIB, LEAST = BYTES / 4 * 3 }; /* the driver's own needs change too */
    lk_buffer *buffer = buffer_of(LK_EXPORTABLE, LK_U8, BYTES);
    lk_cuda_mapping mapping = map(buffer);
    lk_buffer_free(buffer);
    size_t before = free_on_device();
    unmap(&mapping);
    await_status("device_bytes", 0);
    for (int ms = 0; free_on_device() < before + LEAST; ms++, usleep(1000))
        EXPECT(ms < PATIENCE_MS, "%zu MiB were free with %d MiB mapped, and %zu MiB are without",
               before / MIB, BYTES / MIB, free_on_device() / MIB);
}

/* As in a program that has not used CUDA's runtime yet, and learns from the mapping which device to set. */
static void mapping_needs_no_context(void)
{
    lk_buffer *buffer = buffer_of(LK_EXPORTABLE, LK_U8, MIB);
    fill(buffer, 1);
    lk_export exported = export_of(buffer);
    lk_cuda_mapping mapping;
    DRIVER(lk_cuda_map(&exported, &mapping));
    enter(mapping.device);
    expect_all("mapped before there was a context", mapping, 1, MIB);
    unmap(&mapping);
}

static void expect_no_mapping(lk_export exported, CUresult wanted)
{
    int memory = exported.memory, lease = exported.lease;
    lk_cuda_mapping mapping;
    DRIVER_GIVES(lk_cuda_map(&exported, &mapping), wanted);
    EXPECT(!mapping.data, "a failed mapping has an address");
    EXPECT(exported.memory == -1 && exported.lease == -1, "the export still names its descriptors");
    EXPECT(fcntl(memory, F_GETFD) == -1, "the memory's descriptor is still open");
    EXPECT(fcntl(lease, F_GETFD) == -1, "the lease is still open");
    unmap(&mapping);
}

static void a_failed_mapping_closes_its_descriptors(void)
{
    lk_export exported = export_of(buffer_of(LK_EXPORTABLE, LK_U8, 1));
    exported.gpu_uuid[0] ^= 0xff;
    expect_no_mapping(exported, CUDA_ERROR_NO_DEVICE);
}

static void the_cpu_back_end_is_not_supported(void)
{
    expect_no_mapping(export_of(buffer_of(LK_EXPORTABLE, LK_U8, 1)), CUDA_ERROR_NOT_SUPPORTED);
}

#define NAMED(function) .name = #function, .run = (function)

static const struct {
    const char *name;
    void (*run)(void);
} checks[] = {
    {NAMED(data_goes_through_a_product_and_back)},         {NAMED(new_pages_are_all_zeros)},
    {NAMED(a_mapping_outlives_its_buffer_and_its_client)}, {NAMED(two_exports_show_one_buffer)},
    {NAMED(unmapping_returns_the_memory_to_the_device)},   {NAMED(mapping_needs_no_context)},
    {NAMED(a_failed_mapping_closes_its_descriptors)},      {NAMED(the_cpu_back_end_is_not_supported)},
};

int main(int argc, char **argv)
{
    signal(SIGTERM, tell_last_call);
    for (size_t i = 0; argc == 2 && i < sizeof checks / sizeof *checks; i++) {
        if (strcmp(argv[1], checks[i].name) != 0)
            continue;
        LK(lk_connect(NULL, &client));
        checks[i].run();
        lk_disconnect(client);
        last_call = "main()";
        return 0;
    }
    fprintf(stderr, "usage: cuda-mapper CHECK, which is the name of a test in lk_cuda.c\n");
    return 2;
}
