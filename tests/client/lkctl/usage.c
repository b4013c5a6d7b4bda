#include "tests/client/lkctl/lkctl.h"

START_TEST(wrong_usage_is_one_line_and_status_2_without_a_daemon)
{
    static const char *const cases[][2] = {
        {"", "a command is missing"},
        {"stat", "unknown command \"stat\""},
        {"partition", "`lkctl partition` goes on with one of: "},
        {"module lod k.c", "`lkctl module` goes on with one of: load, "},
        {"status --json=1", "--json takes no value"},
        {"submit noop --de 1s", "several options start with --de"},
        {"submit spmv a.mtx --y y.txt", "give --beta"},
        {"submit spmv a.mtx -o a.csv -o b.csv", "spmv writes one file"},
        {"submit poisson f.csv --tune ./f.csv", "which is also the RHS"},
        {"submit poisson f.csv --tune ./u.csv -o u.csv", "which is also -o"},
        {"submit poisson f.csv --tune w.csv --boundary-values w.csv", "which is also --boundary-values"},
        {"trace data.csv", "a trace is JSON"},
        {"status now", "too many arguments: use `lkctl status`"},
        {"load a", "too few arguments: use `lkctl load NAME FILE`"},
        {"submit", "a kind is missing"},
        {"submit spvm a.mtx", "unknown kind \"spvm\""},
        {"submit spmv", "use `lkctl submit spmv MATRIX`"},
        {"status --jsno", "unknown option --jsno"},
        {"--json -zq status", "unknown option -zq"},
        {"submit spmv a.mtx --alpha", "--alpha needs a value"},
        {"submit spmv a.mtx -o", "-o needs a value"},
        {"submit spmv a.mtx --alpha 1,5", "not \"1,5\": write a decimal comma as a point"},
        {"submit poisson f.csv --spacing 0,5", "not \"0,5\": write a decimal comma as a point"},
        {"submit spmv a.mtx --repeat 0", "--repeat takes a whole number from 1 up, not \"0\""},
        {"submit spmv a.mtx --deadline 200", "with its unit, such as 200us"},
        {"submit spmv a.mtx --precision half", "--precision takes single or double"},
        {"submit spmv a.mtx -o y.xlsx", "y.xlsx: the name of an output file ends in"},
        {"submit spmv a.mtx --alpha 1+2", "such as -0.5 or 1+2i"},
        {"submit spmv a.mtx --alpha 2i+1", "--alpha takes"},
        {"submit spmv a.mtx --alpha 1.5.5i", "--alpha takes"},
        {"submit spmv a.mtx --alpha 1+infi", "--alpha takes"},
        {"submit spmv a.mtx --beta 2i", "give --y"},
        {"submit spmv a.mtx --format ell", "--format takes auto, csr or coo"},
        {"submit permute a.mtx", "give --order"},
        {"submit permute a.mtx --order p.txt -o b.xlsx", "b.xlsx"},
        {"latency permute a.mtx --order p.txt --name b", "--name does not apply to `latency permute`"},
        {"submit bfs g.gr", "give --source"},
        {"submit bfs g.gr --source 1,", "--source takes vertices"},
        {"submit bfs g.gr --source 1.5", "--source takes vertices"},
        {"submit bfs g.gr --source 18446744073709551616", "--source takes vertices"},
        {"submit bfs g.gr --source -9223372036854775809", "--source takes vertices"},
        {"submit bfs g.gr --source 1 --max-depth -1", "--max-depth takes"},
        {"submit bfs g.gr --source 1 -o depths.npy", "depths.npy: bfs writes CSV"},
        {"submit bfs g.gr --source 1 -o -", "give -o a file"},
        {"submit bfs g.gr --source 1 -o absent/depths.csv", "absent/depths.csv: cannot write"},
        {"submit bfs g.gr --source 1 --transpose", "--transpose does not apply to `submit bfs`"},
        {"submit cg a.mtx --tolerance 0", "--tolerance takes a finite number above 0"},
        {"submit cg a.mtx --detach --repeat 2", "leave out --repeat or --detach"},
        {"submit cg - --b -", "only one input can be -"},
        {"submit sort k.txt --type u8", "--type takes i32, u32, i64, u64, f32 or f64"},
        {"submit sort k.txt --type f64 --precision single", "leave out --precision"},
        {"submit sort k.txt --sorted-values v.txt", "with --values"},
        {"submit sort k.txt --positions p.png", "p.png: the name of an output file ends in"},
        {"submit sort k.txt --positions p.txt -o ./p.txt", "would get two outputs"},
        {"submit sort k.txt --positions p.txt --detach", "give --positions to `lkctl wait ID`"},
        {"submit sort - --values -", "only one input can be -"},
        {"latency sort k.txt --positions p.txt", "--positions does not apply to `latency sort`"},
        {"submit saxpy x.txt y.txt", "give --alpha A"},
        {"submit saxpy x.txt y.txt --alpha 2i", "--alpha is complex"},
        {"submit saxpy x.txt y.txt --alpha 1e39 --precision single", "--alpha: 1e+39 is too large"},
        {"submit nbody b.csv --steps 1", "give --dt T"},
        {"submit nbody b.csv --dt 1", "give --steps N"},
        {"submit nbody b.csv --steps 2147483648 --dt 1", "--steps takes a whole number from 1 to 2147483647"},
        {"submit nbody b.csv --steps 1 --dt 5ms", "--dt takes a finite number without a unit"},
        {"submit nbody b.csv --steps 1 --dt 1 --softening -1", "--softening takes"},
        {"submit nbody b.csv --steps 1 --dt 1e39 --precision single", "--dt: 1e+39 is too large"},
        {"submit kernel", "use `lkctl submit kernel NAME ARG...`"},
        {"submit kernel k x=- y=-", "only one input can be -"},
        {"submit kernel k --range 5:5", "--range takes one to three axes"},
        {"submit kernel k --range 4x", "--range takes"},
        {"submit kernel k --range 2x2x2x2", "--range takes"},
        {"submit kernel k --tile 2x2x2x2", "--tile takes one to three sides"},
        {"module load -", "give --name NAME"},
        {"module load 'my kernels.c'", "\"my kernels\" cannot name a module: give --name"},
        {"module load k.c --name a/b", "--name takes 1 to 63 letters"},
        {"load a a.mtx --as tensor", "--as takes matrix, graph or array"},
        {"load a a.mtx --as matrix --undirected", "--undirected does not apply to `load --as matrix`"},
        {"load g g.gr --precision single", "--precision does not apply to `load --as graph`"},
        {"latency --period 0ms", "--period takes a time"},
        {"status --partition control", "--partition does not apply to `status`"},
        {"submit spmv a.mtx --period 1ms", "--period does not apply to `submit spmv`"},
        {"latency --x x.txt", "--x does not apply to `latency noop`"},
        {"latency spmv a.mtx -o y.npy", "--output does not apply to `latency spmv`"},
        {"submit noop --priority 100", "--priority takes a whole number from -99 to 99"},
        {"submit noop --priority ''", "--priority takes"},
        {"submit noop --refuse-late", "give --deadline"},
        {"submit spmv a.mtx --detach -o y.npy", "give -o to `lkctl wait ID`"},
        {"submit noop --detach --repeat 4294967296", "--repeat is at most 4294967295"},
        {"wait first", "ID is a number that `lkctl jobs` shows, not \"first\""},
        {"cancel 0", "ID is a number"},
        {"partition create a", "give --sms N or --workers LIST"},
        {"partition resize a", "give --sms N or --workers LIST"},
        {"partition create a --sms 0", "--sms takes a number of SMs"},
        {"partition create a --sms 4294967297", "--sms takes a number of SMs"},
        {"partition create a --sms 1 --workers 1", "leave out --sms"},
        {"partition create a --workers 3-1", "--workers takes"},
        {"partition create a --workers 1,", "--workers takes"},
        {"partition create a --workers 1-", "--workers takes"},
        {"partition create a --workers 0-2,2", "--workers takes different numbers"},
        {"partition create a --workers 0-99999999999", "--workers takes"},
        {"partition resize a --sms 1 --guard", "--guard does not apply to `partition resize`"},
        {"partition create a --sms 1 --allow ''", "--allow takes users and groups"},
        {"partition create a --sms 1 --cancel", "--cancel does not apply to `partition create`"},
        {"status --gpu 64", "--gpu takes the number of a GPU"},
        {"status --gpu 0 --socket a", "give only one"},
        {"status --all --gpu 0", "leave out --gpu"},
        {"jobs --all", "--all does not apply to `jobs`"},
        {"top --count 0", "--count takes a whole number from 1 up"},
        {"top --count 1 --duration 1s", "give only one"},
        {"metrics -o absent/lkd.prom", "absent/lkd.prom: cannot write"},
        {"metrics -o -", "leave it out for standard output"},
        {"trace", "use `lkctl trace FILE`"},
        {"trace -", "give a file"},
        {"trace absent/t.json", "absent/t.json: cannot write"},
        {"trace t.json --period 1ms", "give --duration"},
        {"latency --detach", "--detach does not apply to `latency noop`"},
        {"latency --core -1", "--core takes the number of a core"},
        {"latency --lend", "--lend is for the partition that --fit makes"},
        {"latency --fit 1ms --deadline 1ms", "leave out --deadline"},
        {"latency --fit 1ms --partition a", "leave out --partition"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        expect_failure(cases[i][0], 2, cases[i][1]);
}
END_TEST

START_TEST(no_daemon_is_status_3)
{
    expect_failure("status --socket absent.sock", 3, "absent.sock");
}
END_TEST

START_TEST(control_characters_are_escaped_and_other_text_is_kept)
{
    expect_failure("'a\033[2J\nb'", 2, "\"a\\x1b[2J\\x0ab\"");
    expect_failure("'--\033]0;x'", 2, "--\\x1b]0;x");
    expect_failure("'\xC3\xA9\xC2\x9B'", 2, "\"\xC3\xA9\\xc2\\x9b\"");
    expect_failure("'\x9B%s'", 2, "\"\\x9b%s\"");
}
END_TEST

START_TEST(help_and_version_need_no_daemon)
{
    struct outcome outcome = shell("lkctl submit --help");
    ck_assert_int_eq(outcome.status, 0);
    assert_contains(outcome.out, "partition list");
    assert_contains(outcome.out, "spmv MATRIX");
    assert_contains(outcome.out, "--deadline=T");
    outcome = shell("lkctl --version");
    ck_assert_int_eq(outcome.status, 0);
    assert_contains(outcome.out, "lkctl ");
}
END_TEST

SUITE(lkctl_usage)
{
    suite_add(wrong_usage_is_one_line_and_status_2_without_a_daemon, ONCE);
    suite_add(no_daemon_is_status_3, ONCE);
    suite_add(control_characters_are_escaped_and_other_text_is_kept, ONCE);
    suite_add(help_and_version_need_no_daemon, ONCE);
}
