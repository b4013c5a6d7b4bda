#include "client/lkctl/daemons.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client/lkctl/health.h"
#include "protocol/address.h"

/* Longer gives a daemon that is just starting more time; shorter gives up sooner on one that is stuck. */
enum { PATIENCE_S = 5 };

/* A path need not be UTF-8, and JSON must be. */
static json_t *text_from(const char *text)
{
    json_t *string = json_string(text);
    char *escaped = NULL;
    size_t length = 0;
    FILE *file = string ? NULL : open_memstream(&escaped, &length);
    if (!file)
        return string;
    report_text(file, text);
    fclose(file);
    string = json_string(escaped);
    free(escaped);
    return string;
}

static json_t *failure(const char *cause)
{
    return json_pack("{so}", "error", text_from(cause));
}

/* A thread of its own, since liblk waits for as long as a daemon lives. It frees the path. */
static void *ask(void *path)
{
    struct session session = {.options.socket = path};
    json_t *answer = NULL;
    if (session_connect(&session) != LK_OK || health_ask(&session, &answer) != LK_OK)
        answer = failure(lk_last_error(session.client));
    lk_disconnect(session.client);
    free(path);
    return answer;
}

static json_t *ask_patiently(const char *path)
{
    pthread_t thread;
    char *copy = strdup(path);
    if (!copy || pthread_create(&thread, NULL, ask, copy) != 0) {
        free(copy);
        return failure("cannot start a thread to ask it");
    }
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += PATIENCE_S;
    void *answer = NULL;
    if (pthread_timedjoin_np(thread, &answer, &deadline) == 0)
        return answer;
    pthread_detach(thread);
    return json_pack("{so}", "error", json_sprintf("no answer within %d s", PATIENCE_S));
}

struct survey {
    json_t *daemons;
    struct stat named; /* the file at $LK_SOCKET, which is listed first */
    bool has_named;
};

static void add(struct survey *survey, const char *path, json_t *answer)
{
    json_t *row = json_pack("{so sn}", "socket", text_from(path), "error");
    json_object_update_new(row, answer);
    json_array_append_new(survey->daemons, row);
}

static bool visit(void *context, const char *path, bool own)
{
    struct survey *survey = context;
    struct stat file;
    if (stat(path, &file) != 0)
        file = (struct stat){.st_uid = geteuid()};
    if (survey->has_named && file.st_dev == survey->named.st_dev && file.st_ino == survey->named.st_ino)
        return true;
    /* The user's sockets may lie in /tmp, where anyone could have put one. */
    bool planted = own && file.st_uid != geteuid();
    add(survey, path, planted ? failure("the socket is another user's") : ask_patiently(path));
    return true;
}

static void print_daemons(json_t *answer)
{
    static const char *const keys[] = {"socket",      "gpu", "backend", "sms", "free_sms",
                                       "jobs_active", "pid", "device",  NULL};
    json_t *daemons = json_object_get(answer, "daemons"), *daemon = NULL;
    size_t i = 0;
    json_array_foreach (daemons, i, daemon)
        if (*string_of(daemon, "error"))
            json_object_set_new(daemon, "device", json_sprintf("(%s)", string_of(daemon, "error")));
    report_table(daemons, keys, 0);
}

enum exit_status daemons_show(bool as_json)
{
    struct survey survey = {.daemons = json_array()};
    const char *named = secure_getenv("LK_SOCKET");
    if (named && *named) {
        survey.has_named = stat(named, &survey.named) == 0;
        add(&survey, named, ask_patiently(named));
    }
    address_each(ANY_GPU, visit, &survey);

    size_t found = json_array_size(survey.daemons), answered = 0;
    for (size_t i = 0; i < found; i++)
        answered += !*string_of(json_array_get(survey.daemons, i), "error");
    enum exit_status status = report(json_pack("{so}", "daemons", survey.daemons), as_json, print_daemons);
    if (status || answered)
        return status;
    return FAIL_WITH(EXIT_NO_DAEMON, "%s",
                     found ? "no daemon answers" : "found no daemon: start lkd, or set LK_SOCKET");
}
