/* Exported buffers: what a mapping shows, and what may be exported. */
#include <fcntl.h>
#include <sys/mman.h>

#include "tests/daemon/exporting.h"
#include "tests/daemon/service/service.h"
#include "tests/kernels/steps.h"

static void unmap(lk_export exported, void *data)
{
    munmap(data, exported.bytes);
    export_close(exported);
}

static void assert_all(const unsigned char *data, size_t bytes, unsigned char wanted)
{
    for (size_t i = 0; i < bytes; i++)
        if (data[i] != wanted)
            ck_abort_msg("byte %zu of %zu is %#x, not %#x", i, bytes, data[i], wanted);
}

static void fill(lk_client *client, lk_buffer *y, double value)
{
    chain_run(client, lk_policy_default(), STEPS(LK_STEP("fill", BUFFER(y), lk_arg_real("value", value))));
}

/* ---- What a mapping shows ---- */

TRANSPORT_TEST(a_mapping_and_jobs_see_the_same_bytes, "")
{
    enum { LENGTH = 100003 };
    lk_buffer *x = buffer_new(client, LK_EXPORTABLE, LK_F64, LENGTH, NULL);
    lk_buffer *y = buffer_new(client, LK_EXPORTABLE, LK_F64, LENGTH, NULL);
    lk_export of_x = export_of(client, x), of_y = export_of(client, y), again = export_of(client, y);
    double *xs = export_map(of_x), *ys = export_map(of_y), *ys_again = export_map(again);
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_axpy(client, lk_policy_default(), 3, x, 0, y, &plan));
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < LENGTH; i++)
            xs[i] = i + round;
        run_patiently(client, plan);
        for (int i = 0; i < LENGTH; i++)
            if (ys[i] != 3 * (i + round) || ys_again[i] != ys[i])
                ck_abort_msg("in round %d, y[%d] is %g and %g", round, i, ys[i], ys_again[i]);
    }

    double last = 0;
    assert_ok(client, lk_buffer_read(x, (LENGTH - 1) * sizeof last, &last, sizeof last));
    ck_assert_double_eq(last, LENGTH + 1);
    assert_ok(client, lk_buffer_write(y, sizeof last, &(double){-7}, sizeof last));
    ck_assert_double_eq(ys[1], -7);
    unmap(of_x, xs), unmap(of_y, ys), unmap(again, ys_again);
}

CLIENT_TEST(a_new_mapping_is_all_zeros_whatever_was_there_before_or_lies_beside_it, "")
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t sizes[] = {0, 1, 257, page, page + 1, 40 * page - 1}, pages[] = {1, 1, 1, 1, 2, 40};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        lk_buffer *dirty = exportable(client, sizes[i]);
        lk_export exported = export_of(client, dirty);
        unmap(exported, memset(export_map(exported), 0xff, exported.bytes));
        lk_buffer_free(dirty);

        lk_buffer *before = exportable(client, 100), *buffer = exportable(client, sizes[i]);
        lk_buffer *after = buffer_new(client, LK_DEVICE, LK_U8, 100, NULL);
        fill(client, before, 0xaa);
        fill(client, after, 0xaa);
        exported = export_of(client, buffer);
        ck_assert_uint_eq(exported.bytes, pages[i] * page);
        ck_assert_int_eq(lseek(exported.memory, 0, SEEK_END), exported.bytes);
        unsigned char *data = export_map(exported), neighbour[100];
        assert_all(data, exported.bytes, 0);

        unmap(exported, memset(data, 0xff, exported.bytes));
        for (int side = 0; side < 2; side++) {
            assert_ok(client, lk_buffer_read(side ? after : before, 0, neighbour, sizeof neighbour));
            assert_all(neighbour, sizeof neighbour, 0xaa);
        }
    }
}

CLIENT_TEST(a_mapping_that_is_kept_past_its_lease_shows_no_later_buffer, "")
{
    lk_buffer *buffer = exportable(client, 100);
    fill(client, buffer, 1);
    lk_export exported = export_of(client, buffer);
    unsigned char *data = export_map(exported);
    export_close(exported);
    lk_buffer_free(buffer);
    await_empty(client);
    fill(client, exportable(client, 100), 2);
    assert_all(data, 100, 1);
    munmap(data, exported.bytes);
}

CLIENT_TEST(exported_memory_cannot_be_resized_under_the_daemon, "")
{
    enum { BIG = 8 << 20 };
    lk_buffer *buffer = exportable(client, BIG);
    lk_export exported = export_of(client, buffer);
    ck_assert(ftruncate(exported.memory, 0) != 0 && ftruncate(exported.memory, 2 * BIG) != 0);
    fill(client, buffer, 1);
    export_close(exported);
}

/* A GPU copies 16 bytes at a time. A shared buffer shows the rest of those as an export would. */
CLIENT_TEST(jobs_copy_nothing_that_others_left_into_a_buffers_padding, "")
{
    /* Those that stay keep the driver from taking the pool's pages back, and clearing them. */
    lk_buffer *dirty[256];
    for (int i = 0; i < 256; i++)
        fill(client, dirty[i] = buffer_new(client, LK_DEVICE, LK_U8, 256, NULL), 0xff);
    for (int i = 0; i < 256; i++)
        if (i % 16)
            lk_buffer_free(dirty[i]);

    const int32_t zero[] = {0};
    lk_graph *graphs[3] = {NULL};
    lk_arcs arcs = {1, 1, zero, zero, .first_id = 5};
    assert_ok(client, lk_graph_from_arcs(client, &arcs, &graphs[0]));
    arcs = (lk_arcs){1, 1, zero, zero, .ids = (int64_t[]){5}};
    assert_ok(client, lk_graph_from_arcs(client, &arcs, &graphs[1]));
    assert_ok(client, lk_graph_undirected(graphs[1], &graphs[2]));
    for (int i = 0; i < 3; i++) {
        lk_buffer *ids = buffer_new(client, LK_SHARED, LK_I64, 1, NULL);
        chain_run(client, lk_policy_default(),
                  STEPS(LK_STEP("vertex_ids", lk_arg_graph("graph", graphs[i]), BUFFER(ids))));
        ck_assert_mem_eq(lk_buffer_data(ids), ((int64_t[]){5, 0}), 16);
    }

    lk_matrix *a = NULL;
    lk_coo coo = {9, 9, 1, (int32_t[]){7}, (int32_t[]){8}, .values = (double[]){1}};
    assert_ok(client, lk_matrix_from_coo(client, &coo, &a));
    lk_buffer *row_indices = buffer_new(client, LK_SHARED, LK_I32, 1, NULL);
    lk_buffer *columns = buffer_new(client, LK_SHARED, LK_I32, 1, NULL);
    lk_buffer *values = buffer_new(client, LK_SHARED, LK_F64, 1, NULL);
    chain_run(client, lk_policy_default(),
              STEPS(LK_STEP("entries", lk_arg_matrix("a", a), BUFFER(row_indices), BUFFER(columns),
                            BUFFER(values))));
    ck_assert_mem_eq(lk_buffer_data(row_indices), ((int32_t[]){7, 0, 0, 0}), 16);
    ck_assert_mem_eq(lk_buffer_data(columns), ((int32_t[]){8, 0, 0, 0}), 16);
}

/* ---- What may be exported ---- */

CLIENT_TEST(an_export_is_whole_pages_of_device_memory_and_says_whose, "")
{
    lk_buffer *buffer = exportable(client, 1);
    ck_assert_ptr_null(lk_buffer_data(buffer));
    lk_export exported = export_of(client, buffer);
    ck_assert(exported.bytes > 0 && exported.bytes % (size_t)sysconf(_SC_PAGESIZE) == 0);
    ck_assert_int_eq(used_by(client, "pinned-memory"), 0);
    /* Beside them lies the step that zeroed them. */
    ck_assert_int_eq(used_by(client, "device-memory") / 4096 * 4096, exported.bytes);
    ck_assert(fcntl(exported.memory, F_GETFD) == FD_CLOEXEC && fcntl(exported.lease, F_GETFD) == FD_CLOEXEC);
    ck_assert(exported.on_gpu == (strcmp(test_backend(), "cuda") == 0));
    export_close(exported);
}

CLIENT_TEST(only_an_exportable_buffer_is_exported_and_that_is_not_mapped_as_shared, "")
{
    for (lk_place place = LK_SHARED; place <= LK_DEVICE; place++)
        assert_export_refused(client, buffer_new(client, place, LK_U8, 1, NULL), LK_ERR_ARGUMENT,
                              "not made exportable");
    ck_assert_int_eq(used_by(client, "objects"), 2);

    struct wire *owner = wire_open(), *other = wire_open();
    long buffer = wire_handle(owner, "create", "['buffer', {'place': 'exportable', 'length': 1}]");
    wire_ask(owner, "map", "[%ld]", buffer);
    wire_expect_error(owner, LK_ERR_ARGUMENT, "only a shared buffer");
    wire_ask(owner, "export", "[%ld]", wire_handle(owner, "plan", "[[{'kind': 'noop'}]]"));
    wire_expect_error(owner, LK_ERR_ARGUMENT, "must be a buffer");
    wire_ask(other, "export", "[%ld]", buffer);
    wire_expect_error(other, LK_ERR_HANDLE, "has no handle");
    ck_assert(!owner->received.count && !other->received.count);
    wire_close(owner);
    wire_close(other);
}

CLIENT_TEST(a_named_buffer_is_exported_by_its_users_other_connection, "")
{
    lk_client *maker = client_connect("socket");
    lk_buffer *buffer = buffer_new(maker, LK_EXPORTABLE, LK_U8, 5, "kept");
    assert_ok(maker, lk_buffer_keep(buffer, "name"));
    lk_disconnect(maker);

    assert_ok(client, lk_buffer_open(client, "name", &buffer));
    lk_export exported = export_of(client, buffer);
    assert_ok(client, lk_drop(client, "name"));
    lk_buffer_free(buffer);
    await_that(used_by(client, "objects") == 2);
    char text[5] = "";
    ck_assert(exported.on_gpu || (pread(exported.memory, text, 5, 0) == 5 && strcmp(text, "kept") == 0));
    export_close(exported);
    await_empty(client);
}

SUITE(daemon_exports)
{
    suite_add(a_mapping_and_jobs_see_the_same_bytes, ONCE);
    suite_add(a_new_mapping_is_all_zeros_whatever_was_there_before_or_lies_beside_it, ONCE);
    suite_add(a_mapping_that_is_kept_past_its_lease_shows_no_later_buffer, ONCE);
    suite_add(exported_memory_cannot_be_resized_under_the_daemon, ONCE);
    suite_add(jobs_copy_nothing_that_others_left_into_a_buffers_padding, EACH_BACKEND);
    suite_add(an_export_is_whole_pages_of_device_memory_and_says_whose, EACH_BACKEND);
    suite_add(only_an_exportable_buffer_is_exported_and_that_is_not_mapped_as_shared, EACH_BACKEND);
    suite_add(a_named_buffer_is_exported_by_its_users_other_connection, EACH_BACKEND);
}
