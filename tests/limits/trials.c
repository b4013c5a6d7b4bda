/* Each limit of docs/limits.md: at it, just past it, and far past it. */
#include <stdio.h>

#include "daemon/chain/assembly.h"
#include "kernels/graph/adjacency.h"
#include "protocol/bounds.h"
#include "protocol/embed.h"
#include "protocol/host_memory.h"
#include "tests/client/formats/expect.h"
#include "tests/limits/caps.h"
#include "tests/limits/page.h"
#include "tests/limits/requests.h"

#define ABSURD 1000000000000000

struct trial {
    const char *what; /* how its row starts */
    const char *text; /* for requests_send(), or a shell command */
    /* The text's n is the number that is tried, scaled by those of the first two that are set. */
    long times, over, plus;
    const char *named;    /* how the refusal gives the limit, if not as a plain number */
    const char *at_limit; /* part of the other refusal that the limit itself meets, if it does */
    long next;            /* how far above the limit the next valid size is, if not 1 */
    bool adds_up;         /* its lines repeat, so only the last is past the limit */
    bool adds_workers;    /* lkd must, as they are reserved */
    size_t shared_bytes;  /* that lkd must allow */
};

#define NOOP "{'kind':'noop'}"
#define ENDLESS "plan [[{'kind':'noop','repeat':4294967295}]]\n"
#define BUFFER(element, length) \
    "create ['buffer',{'place':'shared','element':'" element "','length':" length "}]\n"
#define STEP_OF(kind, args) "plan [[{'kind':'" kind "','args':{" args "}}]]"
#define SET(text) "plan [[{'set':'" text "'}," NOOP "]]"
#define SOLVER(args) "create ['solver',{" args "}]"
#define POPULATION(args) "create ['population',{'fitness':'onemax'," args "}]"
#define MODULE(source) "load ['m','" source "']\n"
#define KERNEL(name, args) "LK_KERNEL(" name ",(i),\\'\\'," args "){}"
#define REAL(name) "LK_REAL_OR(" name ",0,\\'\\')"
#define RANGED(policy) MODULE(KERNEL("k", REAL("a"))) "plan [[{'kind':'k'}],{" policy "}]"
#define NO_MEMORY "memory"
#define NO_ROOM "to spare"

static const struct trial messages[] = {
    {"Bytes in a request", .text = "version ['`a`']", .plus = -17, .at_limit = "version"},
    {"Items in a request", .text = "version [0`,0`]", .plus = -5, .at_limit = "version"},
    {"Levels of arrays", .text = "version `[`0`]`", .plus = -1, .at_limit = "version"},
    {"Bytes in one `read`", .text = BUFFER("u8", "2000000") "read [^1,0,$]"},
    {"Bytes in a name", .text = BUFFER("u8", "1") "keep [^1,'`a`']"},
};

static const struct trial holdings[] = {
    {"Handles", .text = BUFFER("u8", "1") "keep [^1,'a']\n`open ['a']\n`", .plus = -1, .adds_up = true},
    {"Named objects", .text = BUFFER("u8", "1") "`keep [^1,'a~']\n`", .adds_up = true},
    {"Outstanding jobs", .text = ENDLESS "`&run [^1]\n`run [^1]", .plus = -1, .adds_up = true},
    {"Detached jobs", .text = "`plan [[" NOOP "]]\ndetach [^0]\n`", .adds_up = true},
    {"Outputs of a detached", .text = BUFFER("u8", "1") ENDLESS "detach [^2,{'outputs':{'a':^1`,'a~':^1`}}]",
     .plus = -1},
    {"Bytes in a detached", .text = ENDLESS "detach [^1,{'note':'`a`'}]"},
    {"Partitions", .text = "`reserve ['a~',{'sms':1}]\n`", .plus = -1, .adds_up = true, .adds_workers = true},
    {"Bytes in a partition's", .text = "reserve ['a$',{'sms':1,'allow':'0`,`'}]", .plus = -1,
     .adds_workers = true},
    {"Entries in a list", .text = "reserve ['a$',{'sms':1,'allow':'`~,`'}]", .adds_workers = true},
    {"Bytes in such an entry", .text = "reserve ['a$',{'sms':1,'allow':'0:`0`'}]", .plus = -2,
     .adds_workers = true},
};

static const struct trial plans[] = {
    {"Steps of a plan", .text = "plan [[`{'set':'a=1'},`" NOOP "]]", .plus = -1},
    {"A step's `repeat`", .text = "plan [[{'kind':'noop','repeat':$}]]"},
    {"Rounds", .text = "plan [[{'loop':$}," NOOP ",{'end':true}]]"},
    {"Tiles", .text = RANGED("'range':[[0,$]],'tiling':[1]")},
    {"Bytes in a formula", .text = SET("a=1` `"), .plus = -3},
    {"Levels in a formula", .text = SET("a=`(`1`)`"), .plus = -1},
    {"Bytes in a scalar's", .text = SET("`a`=1")},
    {"Scalars", .text = SET("a=0`;a~=0`"), .plus = -1},
    {"Inputs", .text = "plan [[" NOOP "]]\nrun [^1,{'inputs':[0`,0`]}]", .plus = -1},
    {"Results", .text = "plan [[{'set':'a=0`;a~=0`'}," NOOP ",{'results':'a`,a~`'}]]", .plus = -1},
    {"Arguments of one step",
     .text = MODULE(KERNEL(
         "k",
         REAL("a") "`," REAL(
             "a~") "`")) "plan [[{'kind':'k','range':[[0,1]],'args':{'a':{'input':0}`,'a~':{'input':0}`}}]]",
     .plus = -1},
};

#define EMPTY BUFFER("bytes", "0")
#define ONE_VERTEX EMPTY "create ['graph',{'vertices':1,'from':^1,'to':^1}]\n" BUFFER("i32", "1")
#define VAST (((size_t)1 << 33) + (1 << 20))

static const struct trial objects[] = {
    {"Elements of a buffer", .text = "create ['buffer',{'element':'c128','length':$}]",
     .at_limit = NO_MEMORY},
    {"Rows or columns of a matrix",
     .text = EMPTY "create ['matrix',{'rows':$,'cols':1,'row_indices':^1,'columns':^1,'values':^1}]",
     .at_limit = NO_MEMORY},
    {"Rows or columns of a matrix",
     .text = EMPTY "create ['matrix',{'rows':1,'cols':$,'row_indices':^1,'columns':^1,'values':^1}]"},
    {"Entries on the diagonal",
     .text = BUFFER("i32", "$") BUFFER("f64", "$")
         BUFFER("f64", "1") "create "
                            "['matrix',{'rows':1,'cols':1,'row_indices':^1,'columns':^1,'values':^2}]"
                            "\n" STEP_OF("diagonal", "'a':^4,'y':^3"),
     .shared_bytes = 1 << 24},
    {"Vertices", .text = EMPTY "create ['graph',{'vertices':$,'from':^1,'to':^1}]", .at_limit = NO_MEMORY},
    {"Sources", .text = ONE_VERTEX BUFFER("i32", "$") STEP_OF("bfs", "'graph':^2,'depths':^3,'sources':^4"),
     .shared_bytes = VAST},
    {"Keys", .text = BUFFER("i32", "$") STEP_OF("sort", "'keys':^1"), .at_limit = NO_ROOM,
     .shared_bytes = VAST},
    {"Rows or columns of a transpose",
     .text = EMPTY EMPTY STEP_OF("transpose", "'x':^1,'y':^2,'rows':$,'cols':0")},
    {"Rows or columns of a transpose",
     .text = EMPTY EMPTY STEP_OF("transpose", "'x':^1,'y':^2,'rows':0,'cols':$")},
    {"Bodies", .text = BUFFER("f32", "$") STEP_OF("nbody", "'bodies':^1,'dt':1"), .times = 7,
     .at_limit = NO_ROOM, .shared_bytes = 1 << 29},
    {"Steps of an N-body", .text = BUFFER("f32", "7") STEP_OF("nbody", "'bodies':^1,'dt':1,'steps':$")},
    {"Points on a side", .text = SOLVER("'n0':1,'n1':$")},
    {"Points on a side for BCR", .text = SOLVER("'n0':$,'n1':1,'method':'bcr2'"), .next = 1 << 22},
    {"Right-hand sides", .text = SOLVER("'n0':1,'n1':1,'count':$")},
    {"Genes of a genome", .text = POPULATION("'genes':$,'size':2")},
    {"Genes of a permutation", .text = "create ['population',{'genome':'permutation','genes':$,'size':2}]"},
    {"Individuals", .text = POPULATION("'genes':1,'size':$")},
    {"Islands", .text = POPULATION("'genes':1,'size':4096,'islands':$")},
    {"Individuals on an island", .text = POPULATION("'genes':1,'size':$,'islands':1")},
    {"Elites", .text = POPULATION("'genes':1,'size':256,'elites':$")},
    {"Elites", .text = POPULATION("'genes':1,'size':256,'islands':2,'migrants':$")},
    {"Individuals in a tournament", .text = POPULATION("'genes':1,'size':256,'tournament':$")},
    {"Generations", .text = POPULATION("'genes':1,'size':2,'history':$")},
    {"Points of all", .text = SOLVER("'n0':64,'n1':64,'count':$"), .over = 64L * 64},
    {"Genes of all", .text = POPULATION("'genes':1024,'size':$"), .over = 1024, .next = 1024,
     .at_limit = NO_ROOM},
};

static const struct trial modules[] = {
    {"Bytes of source", .text = MODULE("LK_KERNEL(k,(i),\\'\\',LK_REAL(a,\\'\\')){}` `"), .plus = -35,
     .named = "256 KiB"},
    {"Kernels", .text = MODULE("`" KERNEL("k~", REAL("a")) "`")},
    {"Arguments of a kernel", .text = MODULE(KERNEL("k", REAL("a") "`," REAL("a~") "`")), .plus = -1},
    {"Arguments of a kernel", .text = MODULE(KERNEL("k", "LK_READ_ARRAY(float,a,\\'\\')`," REAL("a~") "`")),
     .plus = -2},
    {"Bytes in a summary", .text = MODULE(KERNEL("k", "LK_REAL(a,\\'`a`\\')"))},
    {"Axes", .text = "plan [[" NOOP "],{'range':[[0,1]`,[0,1]`]}]", .plus = -1},
    {"Points along an axis", .text = RANGED("'range':[[0,$]]"), .named = "fewer than 2^32"},
    {"Points in a tile", .text = RANGED("'range':[[0,$]],'tiling':[$]")},
};

#define CHECKED(command) "{ " command "; } >a.conf; lkd --check-config a.conf"
#define REPEATED(count, character) "head -c " count " /dev/zero | tr '\\0' '" character "'"
#define MTX(sizes) "printf '%%%%MatrixMarket matrix coordinate real general\\n%s\\n' \"" sizes "\" >a; "
#define TSP "printf 'DIMENSION: %s\\nEDGE_WEIGHT_TYPE: EUC_2D\\nNODE_COORD_SECTION\\n' $N >a.tsp; "
#define SHORT "ends after"

/* A command that is past a limit exits with 2, whatever status lkd would have given. */
static const struct trial configurations[] = {
    {"Bytes in the file", .text = CHECKED(REPEATED("$N", "#")), .named = "1024 KiB"},
    {"Bytes in a line", .text = CHECKED("printf '[daemon]\\nsms ='; " REPEATED("$N", " ") "; echo 1"),
     .plus = -6},
    {"Users", .text = CHECKED("seq -f '[quota %g]' $N")},
    {"Workers", .text = CHECKED("printf '[daemon]\\nsms = %s' $N")},
    {"GPUs", .text = CHECKED("printf '[daemon]\\ndevice = %s' $N"), .plus = -1},
    {"Seconds of `drain`", .text = CHECKED("printf '[daemon]\\ndrain = %ss' $N")},
    {"Partitions", .text = CHECKED("seq -f '[partition a%g]\nsms = 1' $N"), .plus = -1},
    {"Entries in a list", .text = CHECKED("echo [access]; seq -f 'admins = %g' $N")},
    {"Loaded modules",
     .text = "touch $(seq -f m%g.c $N); " CHECKED("echo [modules]; seq -f 'load = m%g.c' $N")},
};

static const struct trial files[] = {
    {"Rows, columns or", .text = MTX("$N 1 1") "lkctl submit spmv a", .at_limit = SHORT},
    {"Rows, columns or", .text = MTX("1 $N 1") "lkctl submit spmv a", .at_limit = SHORT},
    {"Rows, columns or", .text = "echo p sp $N 1 >a.gr; lkctl load a a.gr", .at_limit = SHORT},
    {"Rows, columns or", .text = "echo $N 1 >a.graph; lkctl load a a.graph", .at_limit = SHORT},
    {"Cities", .text = TSP "lkctl submit ga a.tsp", .at_limit = SHORT},
    {"Bytes in the header",
     .text = "{ printf \"\\223NUMPY\\1\\0\\\\$(printf %o $((N % 256)))\\\\$(printf %o $((N / "
             "256)))%-${N}s12345678\" "
             "\"{'descr':'<f8','fortran_order':False,'shape':(1,)}\"; } >a.npy; lkctl submit sort a.npy"},
    {"A generator's", .text = "lkctl submit spmv random:$N", .at_limit = NO_MEMORY},
    {"A generator's", .text = "lkctl submit sort keys:$N", .at_limit = NO_MEMORY},
    {"The scale", .text = "lkctl load a kronecker:$N", .at_limit = NO_MEMORY},
    {"Outputs of one", .text = "lkctl submit kernel absent $(seq -f '-o a%g=a.npy' $N)",
     .at_limit = "absent"},
};

/* These would take more memory or time than a test may, or a GPU. */
static const struct constant {
    const char *what;
    long value;
} constants[] = {
    {"Bytes in a reply", MAX_REPLY_BYTES}, {"Shared buffers", MAX_SHARED_BUFFERS},
    {"Jobs in the answer", MAX_LISTED},    {"Operations", MAX_CODE},
    {"Arcs", (1L << ARC_BITS) - 1},
};

/* Likewise, but no header has them. */
EMBED(cpu_code_text, SRCDIR "/daemon/backend/cpu_code.c");
EMBED(cuda_code_text, SRCDIR "/daemon/backend/cuda_code.c");
extern const char cpu_code_text[], cuda_code_text[];

static const struct private_constant {
    const char *what, *source, *definition;
} private_constants[] = {
    {"Seconds of compiling", cpu_code_text, "COMPILER_SECONDS = "},
    {"Bytes of a GPU thread's", cuda_code_text, "MOST_STACK_BYTES = "},
};

/* ---- Judging ---- */

static bool has_number(const char *text, long number)
{
    for (char *end = NULL; *(text += strcspn(text, "0123456789")); text = end)
        if (strtol(text, &end, 10) == number)
            return true;
    return false;
}

static void expect_allowed(const struct trial *trial, bool failed, const char *message)
{
    if (trial->at_limit)
        ck_assert_msg(failed && strstr(message, trial->at_limit), "%s, at the limit: \"%.500s\" lacks \"%s\"",
                      trial->what, message, trial->at_limit);
    else
        ck_assert_msg(!failed, "%s, at the limit: %.500s", trial->what, message);
}

static void expect_named(const struct trial *trial, const struct limit *limit, const char *message)
{
    ck_assert_msg(trial->named ? strstr(message, trial->named) != NULL : has_number(message, limit->most),
                  "%s: \"%.500s\" does not name %ld", trial->what, message, (long)limit->most);
}

static void expect_refused(const struct trial *trial, const struct limit *limit, struct cause cause)
{
    static const char *const names[] = {[LK_ERR_ARGUMENT] = "`LK_ERR_ARGUMENT`",
                                        [LK_ERR_LIMIT] = "`LK_ERR_LIMIT`",
                                        [LK_ERR_FULL] = "`LK_ERR_FULL`"};
    const char *name = cause.status < COUNT(names) ? names[cause.status] : NULL;
    ck_assert_msg(name && strcmp(name, limit->past) == 0, "%s: not %s, but %s: %s", trial->what, limit->past,
                  status_name(cause.status), cause.text);
    expect_named(trial, limit, cause.text);
}

static long n_for(const struct trial *trial, long size)
{
    return size * (trial->times ? trial->times : 1) / (trial->over ? trial->over : 1) + trial->plus;
}

/* A new daemon each time, since the last one may still be freeing what it held. */
static struct cause send_to_new_daemon(const struct trial *trial, long size)
{
    pid_t daemon = capped_daemon(trial->adds_workers ? "" : "--sms 1");
    struct cause cause = requests_send(trial->text, n_for(trial, size));
    daemon_stop(daemon);
    return cause;
}

static void try_requests(const struct trial *trial)
{
    struct limit limit = page_find(trial->what);
    if (trial->shared_bytes > host_memory_share()) {
        printf("not tried, for want of memory: %s\n", limit.what);
        return;
    }
    if (!trial->adds_up) {
        struct cause cause = send_to_new_daemon(trial, limit.most);
        expect_allowed(trial, cause.status != LK_OK, cause.text);
    }
    expect_refused(trial, &limit, send_to_new_daemon(trial, limit.most + (trial->next ? trial->next : 1)));
    if (!strchr(trial->text, '`') && !trial->shared_bytes)
        ck_assert_msg(send_to_new_daemon(trial, ABSURD).status != LK_OK, "%s: anything goes", trial->what);
}

static void try_command(const struct trial *trial)
{
    struct limit limit = page_find(trial->what);
    pid_t daemon = strstr(trial->text, "lkctl") ? capped_daemon("--sms 1") : 0;
    struct outcome outcome = capped_shell(trial->text, n_for(trial, limit.most));
    expect_allowed(trial, outcome.status != 0, outcome.err);
    outcome = capped_shell(trial->text, n_for(trial, limit.most + 1));
    ck_assert_msg(outcome.status == 2, "%s: exit %d: %.500s", trial->what, outcome.status, outcome.err);
    ck_assert(strcmp(limit.past, "Exit 2") == 0 || strcmp(limit.past, "`LK_ERR_LIMIT`") == 0);
    expect_named(trial, &limit, outcome.err);
    if (daemon)
        daemon_stop(daemon);
}

/* ---- The tests ---- */

#define EACH_TABLE(X)         \
    X(messages, try_requests) \
    X(holdings, try_requests) \
    X(plans, try_requests)    \
    X(objects, try_requests) X(modules, try_requests) X(configurations, try_command) X(files, try_command)

#define TABLE_TEST(table, try_one)                 \
    START_TEST(limits_on_##table##_hold_as_stated) \
    {                                              \
        for (size_t i = 0; i < COUNT(table); i++)  \
            try_one(&(table)[i]);                  \
    }                                              \
    END_TEST

EACH_TABLE(TABLE_TEST)

START_TEST(limits_that_are_too_dear_to_reach_are_the_codes)
{
    for (size_t i = 0; i < COUNT(constants); i++)
        ck_assert_int_eq(page_find(constants[i].what).most, constants[i].value);
    for (size_t i = 0; i < COUNT(private_constants); i++) {
        const struct private_constant *constant = &private_constants[i];
        const char *found = strstr(constant->source, constant->definition);
        ck_assert_msg(found, "%s has moved", constant->definition);
        ck_assert_int_eq(page_find(constant->what).most,
                         strtol(found + strlen(constant->definition), NULL, 10));
    }
}
END_TEST

static bool is_row(const char *words, const struct limit *limit)
{
    return strncmp(limit->what, words, strlen(words)) == 0 && strcmp(page_find(words).what, limit->what) == 0;
}

#define LOOK_IN(table, unused)                \
    for (size_t i = 0; i < COUNT(table); i++) \
        tested |= is_row((table)[i].what, &limit);

START_TEST(every_stated_limit_is_tested)
{
    struct limit limit;
    for (const char *place = NULL; page_next(&place, &limit);) {
        bool tested = false;
        EACH_TABLE(LOOK_IN)
        LOOK_IN(constants, )
        LOOK_IN(private_constants, )
        ck_assert_msg(tested, "nothing tries \"%s\"", limit.what);
    }
}
END_TEST

#define ADD_TABLE_TEST(table, unused) suite_add(limits_on_##table##_hold_as_stated, ONCE);

SUITE(limits)
{
    EACH_TABLE(ADD_TABLE_TEST)
    suite_add(limits_that_are_too_dear_to_reach_are_the_codes, ONCE);
    suite_add(every_stated_limit_is_tested, ONCE);
}
