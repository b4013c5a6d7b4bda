#include "tests/limits/requests.h"

#include <stdio.h>

#include "tests/daemon/wire.h"
#include "tests/support/runner.h"

/* Requests that are sent before their answers are read. All of those fit in the socket. */
enum { AHEAD = 64, NAMED_LINES = 9 };

struct talk {
    struct wire *wire;
    unsigned owed;
    long handles[1 + NAMED_LINES];
    struct cause failure;
};

static void expand(FILE *out, const char *text, const char *end, long n, long round)
{
    for (; text < end; text++) {
        if (*text == '`') {
            const char *close = strchr(text + 1, '`');
            for (long i = 0; i < n; i++)
                expand(out, text + 1, close, n, i);
            text = close;
        } else if (*text == '$' || *text == '~') {
            fprintf(out, "%ld", *text == '$' ? n : round);
        } else {
            fputc(*text, out);
        }
    }
}

static void collect(struct talk *talk, bool is_last)
{
    for (; talk->owed; talk->owed--) {
        struct message message = wire_next(talk->wire);
        bool closes = message.type == MESSAGE_NOTIFICATION;
        if (closes || message.error->type != MSGPACK_OBJECT_NIL) {
            cause_from_message(closes ? &message.params : &message.error->via.array, &talk->failure);
            ck_assert_msg(is_last && (closes || message.id == talk->wire->last_id),
                          "request %u failed too soon: %s", message.id, talk->failure.text);
        } else if (value_get(message.result, "handle")) {
            talk->handles[0] = wire_integer(message.result, "handle");
            talk->handles[message.id <= NAMED_LINES ? message.id : 0] = talk->handles[0];
        }
    }
}

static void ask(struct talk *talk, char *line)
{
    const char *method = strsep(&line, " ");
    char *params = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&params, &size);
    for (const char *piece; (piece = strsep(&line, "^"));) {
        fputs(piece, out);
        if (!line)
            break;
        int which = *line++ - '0';
        if (!which || !talk->handles[which])
            collect(talk, false);
        fprintf(out, "%ld", talk->handles[which]);
    }
    fclose(out);
    if (talk->owed == AHEAD)
        collect(talk, false);
    wire_ask(talk->wire, method + (*method == '&'), "%s", params);
    talk->owed += *method != '&';
    free(params);
}

struct cause requests_send(const char *script, long n)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    expand(out, script, script + strlen(script), n, 0);
    fclose(out);
    struct talk talk = {.wire = wire_open()};
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));)
        if (*line)
            ask(&talk, line);
    collect(&talk, true);
    wire_close(talk.wire);
    free(text);
    return talk.failure;
}
