#include <stdio.h>

#include "tests/client/formats/expect.h"

static const char *scipy_file(const char *layout)
{
    static char path[4096];
    snprintf(path, sizeof path, "%s/client/formats/scipy/%s.npz", getenv("LK_TEST_FILES"), layout);
    return path;
}

/* scipy.sparse.save_npz() 1.17 wrote these, each with other types. Only csc.npz is not compressed. */
START_TEST(each_layout_of_scipy_gives_the_matrix_and_its_graph)
{
    static const char *const layouts[] = {"csr", "csc", "coo", "bsr", "dia"};
    for (size_t i = 0; i < COUNT(layouts); i++) {
        expect_matrix(scipy_file(layouts[i]), 4, 4,
                      (double[]){1, 0, 0, 2, 0, 0, 3, 0, 0, 0, 0, 0, 0, 4, 0, 5});
        expect_arcs(scipy_file(layouts[i]), "0:0,3 1:2 2: 3:1,3");
    }
}
END_TEST

START_TEST(an_npz_cut_short_or_damaged_is_refused)
{
    size_t bytes = 0;
    char *whole = file_read(scipy_file("csc"), &bytes);
    char *last = memmem(whole, bytes, "_is_array", 9), *data = memmem(whole, bytes, "\xF0\x3F", 2);
    for (size_t kept = 4; whole + kept < last - 30; kept += 7) {
        file_write("a.npz", whole, kept);
        expect_matrix_refused("a.npz", "a.npz");
    }
    *data ^= 1;
    file_write("a.npz", whole, bytes);
    expect_matrix_refused("a.npz", "a.npz: the archive is cut short or damaged");
    free(whole);
}
END_TEST

START_TEST(npz_parts_that_disagree_are_refused)
{
    struct {
        int64_t offsets[3];
        int32_t columns[2];
        const char *message;
    } cases[] = {
        {{0, 1, 2}, {0, 2}, "index 2 in indices.npy is outside 0..1"},
        {{0, 1, 2}, {0, -1}, "a.npz(indices.npy): index -1 is outside"},
        {{0, 3, 2}, {0, 1}, "indptr.npy does not rise"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct sparse matrix = {2, 2, cases[i].offsets, cases[i].columns, (double[]){1, 2}, false};
        struct format_error error;
        ck_assert(sparse_save("a.npz", &matrix, LK_F64, &error));
        expect_matrix_refused("a.npz", cases[i].message);
    }
}
END_TEST

START_TEST(a_tarball_gives_the_member_named_as_its_folder)
{
    shell("mkdir w");
    file_write_text("w/w.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 5\n");
    file_write_text("w/w_b.mtx", "%%MatrixMarket matrix array real general\n2 1\n7\n");
    shell("tar czf first.tar.gz w/w.mtx w/w_b.mtx; tar czf download ./w/w_b.mtx ./w/w.mtx; tar cf own.tar -C "
          "w w.mtx;"
          "tar czf b.tgz w/w_b.mtx; tar czf flat.tgz -C w .; head -c -4 first.tar.gz > cut.tar.gz");
    expect_matrix("first.tar.gz", 2, 2, (double[]){0, 5, 0, 0});
    expect_arcs("download", "1:2 2:");
    expect_arcs("own.tar", "1:2 2:");
    expect_matrix_refused("b.tgz", "b.tgz(w/w_b.mtx):3: the file ends after 1 of the 2");
    expect_matrix_refused("flat.tgz", "flat.tgz: the archive has no NAME/NAME.mtx, and 2 other .mtx files");
    shell("gzip -c first.tar.gz > twice.tar.gz");
    expect_matrix_refused("twice.tar.gz", "twice.tar.gz: the file is gzipped twice");
    expect_matrix_refused("cut.tar.gz", "cut.tar.gz: the gzip data is cut short");
}
END_TEST

SUITE(archives)
{
    suite_add(each_layout_of_scipy_gives_the_matrix_and_its_graph, ONCE);
    suite_add(an_npz_cut_short_or_damaged_is_refused, ONCE);
    suite_add(npz_parts_that_disagree_are_refused, ONCE);
    suite_add(a_tarball_gives_the_member_named_as_its_folder, ONCE);
}
