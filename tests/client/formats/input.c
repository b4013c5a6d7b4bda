#include <zlib.h>

#include "client/formats/input.h"
#include "protocol/host_memory.h"
#include "tests/client/formats/expect.h"

static void write_gzipped(const char *path, const char *text)
{
    gzFile file = gzopen(path, "wb");
    ck_assert_int_gt(gzputs(file, text), 0);
    ck_assert_int_eq(gzclose(file), Z_OK);
}

START_TEST(content_tells_the_format_of_a_gzipped_file_without_extension)
{
    write_gzipped("download", "%%MatrixMarket matrix array real general\n2 1\n7\n8\n");
    expect_array("download", (double[]){7, 8}, 2);
    expect_matrix("download", 2, 1, (double[]){7, 8});
}
END_TEST

START_TEST(gzip_cut_short_or_damaged_is_refused)
{
    write_gzipped("x.txt.gz", "1\n2\n3\n");
    size_t bytes = 0;
    char *packed = file_read("x.txt.gz", &bytes);
    for (size_t kept = 2; kept < bytes; kept++) {
        file_write("x.txt.gz", packed, kept);
        expect_array_refused("x.txt.gz", "x.txt.gz: the gzip data is cut short");
    }
    packed[bytes - 8] ^= 1; /* the checksum */
    file_write("x.txt.gz", packed, bytes);
    expect_array_refused("x.txt.gz", "x.txt.gz: the gzip data is damaged");
    free(packed);
}
END_TEST

START_TEST(lines_are_whole_and_counted_right_across_buffers)
{
    enum { LENGTH = 100000 };
    /* Three bytes a line, so that some CRLF straddles the end of a buffer. */
    ck_assert_int_eq(shell("(yes '7\r' | head -n %d; echo end) > column.txt", LENGTH).status, 0);
    expect_array_refused("column.txt", "column.txt:100001: \"end\"");

    ck_assert_int_eq(shell("seq -s , %d > row.csv", LENGTH).status, 0);
    static double values[LENGTH];
    for (int i = 0; i < LENGTH; i++)
        values[i] = i + 1;
    expect_array("row.csv", values, LENGTH);
}
END_TEST

START_TEST(unreadable_sources_are_refused_with_the_cause)
{
    expect_matrix_refused("absent.mtx", "absent.mtx: cannot open: No such file");
    expect_matrix_refused(".", ".: cannot read: Is a directory");
    file_write("wide.txt",
               "\xFF\xFE"
               "1\0\n\0",
               6);
    expect_array_refused("wide.txt", "wide.txt:1: a NUL byte: the file is binary or UTF-16");

    char long_name[1000] = "";
    memset(long_name, 'a', sizeof long_name - 1);
    expect_array_refused(long_name, "aaa: cannot open: File name too long");
}
END_TEST

static uint64_t last_done, last_size;
static int reports, ends;

static void watch(const char *name, uint64_t done, uint64_t size, bool finished)
{
    ck_assert_str_eq(name, "x.txt");
    ck_assert(done >= last_done && ends == 0);
    last_done = done;
    last_size = size;
    reports++;
    ends += finished;
}

START_TEST(progress_rises_to_the_size_and_ends_once_for_a_bad_file_too)
{
    shell("(yes 1 | head -n 1000000; echo x) > x.txt");
    formats_watch(watch);
    expect_array_refused("x.txt", "x.txt:1000001");
    formats_watch(NULL);
    ck_assert(reports > 2 && ends == 1 && last_done == 2000002 && last_size == 2000002);
}
END_TEST

START_TEST(an_array_outgrows_memory_only_by_its_next_item)
{
    struct format_error error;
    struct input input = {.name = "x", .error = &error};
    size_t capacity = 4, item_bytes = host_memory_share() / 4;
    ck_assert_ptr_null(input_grow(&input, NULL, 4, &capacity, item_bytes));
    char needs[32];
    snprintf(needs, sizeof needs, "needs %.1f GiB", 5.0 * (double)item_bytes / (1 << 30));
    assert_contains(error.text, needs);
}
END_TEST

SUITE(input)
{
    suite_add(an_array_outgrows_memory_only_by_its_next_item, ONCE);
    suite_add(content_tells_the_format_of_a_gzipped_file_without_extension, ONCE);
    suite_add(gzip_cut_short_or_damaged_is_refused, ONCE);
    suite_add(lines_are_whole_and_counted_right_across_buffers, ONCE);
    suite_add(unreadable_sources_are_refused_with_the_cause, ONCE);
    suite_add(progress_rises_to_the_size_and_ends_once_for_a_bad_file_too, ONCE);
}
