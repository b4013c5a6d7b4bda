/* Small inputs that ask for more than any machine has. Each is refused within the caps, and lkd serves on. */
#include "protocol/cause.h"
#include "protocol/host_memory.h"
#include "tests/client/formats/expect.h"
#include "tests/limits/caps.h"
#include "tests/limits/requests.h"

#define TRILLION "1000000000000"
#define MTX(form, rest) "printf '%%%%MatrixMarket matrix " form "\\n" rest "\\n' >a.mtx; lkctl submit "
#define NPY(order, shape)                                                                     \
    "printf '\\223NUMPY\\1\\0\\166\\0%-118s12345678' \"{'descr':'<f8','fortran_order':" order \
    ",'shape':(" shape ")}\" >a.npy; lkctl submit "

/* A refusal for want of memory would mean that the reader had believed the file. */
static const struct refusal lies[] = {
    {MTX("coordinate real general", "9 9 " TRILLION "\\n1 1 1") "spmv a.mtx", TRILLION},
    {MTX("coordinate pattern symmetric", "9 9 " TRILLION "\\n2 1") "bfs a.mtx --source 1", TRILLION},
    {MTX("coordinate real general", TRILLION " 1 1\\n1 1 1") "spmv a.mtx", "2147483647"},
    {MTX("array real general", "1000000 1000000\\n1") "spmv a.mtx", TRILLION},
    {MTX("array real general", "1000000 1000000\\n1") "poisson a.mtx", TRILLION},
    {MTX("array integer general", "1000000 1000000\\n1") "transpose a.mtx", TRILLION},
    {MTX("array real symmetric", "1000000 1000000\\n1") "spmv a.mtx", "500000500000"},
    {MTX("array real general", "2000000000 1\\n1") "sort a.mtx", "2000000000"},
    {NPY("False", "1000000,1000000") "spmv a.npy", TRILLION},
    {NPY("False", "1000000,1000000") "bfs a.npy --source 0", TRILLION},
    {NPY("False", "1000000,1000000") "transpose a.npy", TRILLION},
    {NPY("True", "1000000,1000000") "poisson a.npy", TRILLION},
    {NPY("False", "2000000000,") "sort a.npy", "2000000000"},
    {NPY("False", "4294967296,4294967296") "poisson a.npy", "shape"},
    {"printf '\\223NUMPY\\2\\0\\377\\377\\377\\377{' >a.npy; lkctl submit sort a.npy", "10000"},
    {"printf 'p sp 9 " TRILLION "\\na 1 2 1\\n' >a.gr; lkctl load a a.gr", TRILLION},
    {"printf '2000000000 " TRILLION "\\n2\\n1\\n' >a.graph; lkctl load a a.graph", "2000000000"},
    {"printf '2 1 011 " TRILLION "\\n2\\n1\\n' >a.graph; lkctl load a a.graph", TRILLION},
    {"printf '# Nodes: 9 Edges: " TRILLION "\\n1 2\\n' >a.edges; lkctl load a a.edges", TRILLION},
    {"printf '# shape 10000x10000x10000\\n1,2\\n' >a.csv; lkctl submit poisson a.csv", "10000x10000x10000"},
    {"echo 1,2 >a.csv; lkctl submit poisson a.csv --shape 1000000x1000000", TRILLION},
    {"echo DIMENSION: " TRILLION " >a.tsp; lkctl submit ga a.tsp", "8192"},
    {"printf 'DIMENSION: 2000000000\\nTOUR_SECTION\\n1\\n' >a.tour; lkctl submit ga cities:5 --start a.tour",
     "a.tour"},
};

static const struct refusal wishes[] = {
    {"lkctl submit spmv grid:100000x100000", "2147483647"},
    {"lkctl submit spmv dense:2147483647x2147483647", "GiB of memory"},
    {"lkctl submit spmv fem:800x800x800", "memory"},
    {"lkctl submit bfs road:46000x46000 --source 0", "memory"},
    {"lkctl submit poisson grid:100000x100000x100000", "GiB of memory"},
    {"lkctl submit poisson random:4294967296x4294967296", "sides"},
    {"lkctl submit nbody bodies:" TRILLION " --steps 1 --dt 1", "16777216"},
    {"lkctl submit ga cities:" TRILLION, "8192"},
    {"lkctl submit ga --problem sphere --genes " TRILLION, "16384"},
    {"lkctl submit ga --problem sphere --genes 2 --population " TRILLION, "1048576"},
    {"lkctl partition create a --workers 0-4000000000", "--workers"},
    {MTX("coordinate real general", "2147483647 2147483647 1\\n1 1 1") "poisson a.mtx", "GiB of memory"},
    {MTX("coordinate real general", "2147483647 2147483647 1\\n1 1 1") "spmv a.mtx", "memory"},
};

static const struct refusal endless[] = {
    {"lkctl submit spmv /dev/zero", "/dev/zero"},
    {"lkctl submit bfs /dev/zero --source 0", "/dev/zero"},
    {"lkctl submit sort /dev/zero", "/dev/zero"},
    {"lkctl submit poisson /dev/zero", "/dev/zero"},
    {"lkctl submit ga /dev/zero", "/dev/zero"},
    {"lkctl submit ga --resume /dev/zero", "/dev/zero"},
    {"lkctl submit poisson grid:4x4 --options /dev/zero", "/dev/zero"},
    {"lkctl module load /dev/zero --name a", "256 KiB"},
    {"lkd --check-config /dev/zero", "1024 KiB"},
};

static void expect_all_refused(const struct refusal *cases, size_t count)
{
    pid_t daemon = capped_daemon("--sms 1");
    for (const struct refusal *bad = cases; bad < cases + count; bad++) {
        struct outcome outcome = capped_shell(bad->content, 0);
        ck_assert_msg(outcome.status == 2 && strstr(outcome.err, bad->message), "%s: exit %d: %.500s",
                      bad->content, outcome.status, outcome.err);
        ck_assert_msg(strstr(bad->message, "memory") || !strstr(outcome.err, "memory"), "%s: %.500s",
                      bad->content, outcome.err);
    }
    daemon_stop(daemon);
}

START_TEST(a_header_that_claims_a_trillion_costs_nothing)
{
    expect_all_refused(lies, COUNT(lies));
}
END_TEST

START_TEST(what_no_machine_holds_is_not_built)
{
    expect_all_refused(wishes, COUNT(wishes));
}
END_TEST

START_TEST(an_endless_file_is_not_read_to_its_end)
{
    expect_all_refused(endless, COUNT(endless));
}
END_TEST

/* 2^31 columns are 16 GiB of ones, which only a machine of 40 GiB lets lkctl try. */
START_TEST(ones_for_a_vast_row_are_refused_before_they_are_written)
{
    const char *cause = host_memory_share() < (size_t)INT32_MAX * sizeof(double)
                            ? "a vector of ones: needs 16.0 GiB"
                            : "out of memory";
    pid_t daemon = capped_daemon("--sms 1");
    struct outcome outcome = capped_shell(MTX("coordinate real general", "1 2147483647 0") "spmv a.mtx", 0);
    assert_contains(outcome.err, cause);
    daemon_stop(daemon);
}
END_TEST

START_TEST(objects_within_the_limits_but_beyond_memory_are_refused)
{
    static const char *const scripts[] = {
        "create ['buffer',{'element':'f64','length':" TRILLION "}]",
        "create ['buffer',{'element':'f64','length':" TRILLION ",'place':'shared'}]",
        "create ['buffer',{'element':'f64','length':" TRILLION ",'place':'exportable'}]",
        "create ['buffer',{'length':0}]\ncreate ['matrix',{'rows':2147483647,'cols':0,'values':^1}]",
        "create ['population',{'fitness':'sphere','genes':16384,'size':16384}]",
        "create ['population',{'fitness':'sphere','genes':1,'size':1048576,'history':4194304}]",
    };
    pid_t daemon = capped_daemon("--sms 1");
    for (size_t i = 0; i < COUNT(scripts); i++) {
        struct cause cause = requests_send(scripts[i], 0);
        ck_assert_msg(cause.status == LK_ERR_MEMORY, "%s: %s", scripts[i], cause.text);
    }
    ck_assert_int_eq(requests_send("plan [[{'kind':'noop'}]]\nrun [^1]", 0).status, LK_OK);
    daemon_stop(daemon);
}
END_TEST

SUITE(limits_absurd)
{
    suite_add(a_header_that_claims_a_trillion_costs_nothing, ONCE);
    suite_add(what_no_machine_holds_is_not_built, ONCE);
    suite_add(an_endless_file_is_not_read_to_its_end, ONCE);
    suite_add(ones_for_a_vast_row_are_refused_before_they_are_written, ONCE);
    suite_add(objects_within_the_limits_but_beyond_memory_are_refused, ONCE);
}
