#include "daemon/server/fault.h"

#include <stdlib.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "daemon/bounded.h"
#include "daemon/log.h"
#include "daemon/server/connection.h"

enum {
    MOST_NAMED = 16,
    BETWEEN_GLIMPSES_MS = 50, /* far longer than a tile that ends */
    GLIMPSING_MS = 500,
};

/* The slots with jobs. It is static, since a thread that is given up on may go on using it. */
static struct inquiry {
    struct backend *backend;
    unsigned count;
    struct suspect {
        unsigned slot;
        uint64_t plans[SLOT_DEPTH];
        struct glimpse first;
        bool stuck;
    } suspects[MAX_SLOTS];
} inquiry;

static void round_up(const struct server *server)
{
    inquiry.backend = server->backend;
    for (unsigned slot = 0; slot < MAX_SLOTS; slot++) {
        struct suspect *suspect = &inquiry.suspects[inquiry.count];
        bool any = false;
        for (unsigned i = 0; i < SLOT_DEPTH; i++)
            any |= (suspect->plans[i] = server->dispatcher->gauges->seated[slot][i]) != 0;
        suspect->slot = slot;
        inquiry.count += any;
    }
}

static void *find_stuck(void *unused)
{
    (void)unused;
    struct suspect *end = inquiry.suspects + inquiry.count;
    struct cause cause;
    for (struct suspect *suspect = inquiry.suspects; suspect < end; suspect++)
        if (workers_glimpse(inquiry.backend, suspect->slot, &suspect->first, &cause) != LK_OK)
            return NULL;
    usleep(BETWEEN_GLIMPSES_MS * 1000);
    for (struct suspect *suspect = inquiry.suspects; suspect < end; suspect++) {
        struct glimpse second;
        suspect->stuck = workers_glimpse(inquiry.backend, suspect->slot, &second, &cause) == LK_OK &&
                         second.is_held && second.finished == suspect->first.finished &&
                         memcmp(second.phase, suspect->first.phase, sizeof second.phase) == 0;
    }
    return NULL;
}

static bool any_is_stuck(void)
{
    if (!bounded_call(find_stuck, NULL, GLIMPSING_MS))
        return false;
    for (unsigned i = 0; i < inquiry.count; i++)
        if (inquiry.suspects[i].stuck)
            return true;
    return false;
}

static void name_suspects(const struct server *server, bool only_stuck)
{
    unsigned named = 0;
    for (const struct suspect *suspect = inquiry.suspects; suspect < inquiry.suspects + inquiry.count;
         suspect++) {
        for (unsigned i = 0; i < SLOT_DEPTH && (!only_stuck || suspect->stuck); i++) {
            unsigned first = 0;
            while (suspect->plans[first] != suspect->plans[i])
                first++;
            const struct label *label = first == i ? labels_find(&server->labels, suspect->plans[i]) : NULL;
            if (label && ++named <= MOST_NAMED)
                log_error("%s: %s on \"%s\", for %s", only_stuck ? "stuck" : "in flight", label->kind,
                          label->partition, client_words(&label->client).text);
        }
    }
    if (named > MOST_NAMED)
        log_error("and the jobs of %u more plans", named - MOST_NAMED);
}

void fault_exit(struct server *server, const char *why, enum blame blame)
{
    round_up(server);
    struct cause cause;
    cause_set(&cause, LK_ERR_FAULT, "lkd exits after a fault: %s", why);
    listener_close(server->listener);
    for (struct connection *connection = server->connections; connection; connection = connection->next)
        connection_abandon(connection, &cause);

    log_error("exiting after a fault: %s", why);
    name_suspects(server, blame == BLAME_STUCK && any_is_stuck());
    sd_notifyf(false, "STATUS=%s", cause.text);
    log_close();
    backend_abandon(server->backend);
    _exit(EXIT_FAILURE);
}
