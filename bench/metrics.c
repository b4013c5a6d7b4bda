/* What collecting metrics costs an empty job: one lkd, which a reload turns from counting to not and back. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "bench/control.h"
#include "bench/daemon.h"

/* Short spells in turn, so that a host that drifts favours neither side. */
enum { SPELLS = 15, SCRAPE_US = 10000 };
#define SPELL_SECONDS 0.1

struct scraper {
    lk_client *client;
    atomic_bool wanted;
};

static void *scrape(void *context)
{
    struct scraper *scraper = context;
    do {
        must(scraper->client, lk_query(scraper->client, "metrics", &(const lk_info *){NULL}));
        usleep(SCRAPE_US);
    } while (scraper->wanted);
    return NULL;
}

static int64_t jobs_counted(lk_client *client)
{
    const lk_info *metrics = NULL;
    must(client, lk_query(client, "metrics", &metrics));
    const lk_info *partitions = lk_info_get(metrics, "partitions");
    int64_t done = 0;
    for (size_t i = 0; i < lk_info_count(partitions); i++)
        done += integer_at(lk_info_get(lk_info_at(partitions, i), "ended"), "done");
    return done;
}

static struct spread time_spell(struct runner *runner, struct scraper *scraper, int file, bool collecting)
{
    if (lseek(file, 0, SEEK_SET) != 0 || dprintf(file, "[daemon]\nmetrics = %d\n", collecting) < 0)
        die("cannot write lkd's configuration");
    must(runner->client, lk_reload(runner->client));
    int64_t before = jobs_counted(runner->client);
    pthread_t thread;
    scraper->wanted = true;
    if (collecting && pthread_create(&thread, NULL, scrape, scraper) != 0)
        die("cannot start a thread");
    struct spread spread = measure_turns(runner_run, runner, 1, SPELL_SECONDS);
    scraper->wanted = false;
    if (collecting)
        pthread_join(thread, NULL);
    if ((jobs_counted(runner->client) > before) != collecting)
        die("lkd's metrics do not follow its configuration");
    return spread;
}

void bench_metrics(struct figures *figures, struct mode mode)
{
    int file = memfd_create("lkd.conf", 0);
    if (file < 0)
        die("cannot make lkd's configuration");
    char option[48];
    snprintf(option, sizeof option, "--config=/proc/self/fd/%d", file);
    struct daemon daemon;
    lk_policy policy = daemon_start_with(&daemon, mode.gpu, mode.gpu ? CONTROL_SMS : 0, option);
    struct runner runner = {.client = daemon_connect(&daemon, "ring")};
    struct scraper scraper = {.client = daemon_connect(&daemon, "socket")};
    must(runner.client, lk_plan_noop(runner.client, policy, &runner.plan));

    uint64_t p50_ns[2][SPELLS], p99_ns[2][SPELLS];
    for (unsigned i = 0; i < 2 * SPELLS; i++) {
        struct spread spell = time_spell(&runner, &scraper, file, i % 2);
        p50_ns[i % 2][i / 2] = (uint64_t)(spell.p50_us * 1000);
        p99_ns[i % 2][i / 2] = (uint64_t)(spell.p99_us * 1000);
    }
    struct spread sides[2];
    for (unsigned side = 0; side < 2; side++)
        sides[side] = (struct spread){.p50_us = spread_of(p50_ns[side], SPELLS).p50_us,
                                      .p99_us = spread_of(p99_ns[side], SPELLS).p50_us};
    figures_add(figures, OURS, "lkd", "counting, and asked 100 times a second", sides[true]);
    figures_add(figures, ASIDE, "lkd", "without metrics", sides[false]);
    figures->findings[0] =
        (struct finding){"cost_percent", "% more than without",
                         (sides[true].p50_us / sides[false].p50_us - 1) * 100, .at_most = 3};
    snprintf(figures->remark, sizeof figures->remark, "p99 %.2f us against %.2f", sides[true].p99_us,
             sides[false].p99_us);
    lk_disconnect(scraper.client);
    lk_disconnect(runner.client);
    daemon_stop(&daemon);
    close(file);
}
