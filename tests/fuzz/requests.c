/* A conversation with a server of its own, a line at a time. */
#include <string.h>
#include <sys/param.h>

#include "protocol/clock.h"
#include "protocol/element.h"
#include "tests/fuzz/caller.h"
#include "tests/fuzz/host.h"
#include "tests/fuzz/notation.h"

enum { CALLERS = 2, MOST_LABELS = 64, MOST_AT_ONCE = RING_ENTRIES + 100 };

struct conversation {
    struct caller callers[CALLERS], *caller;
    msgpack_zone *zone;
    unsigned label_count;
    struct label {
        struct span name;
        uint64_t value;
    } labels[MOST_LABELS];
};

static msgpack_object number(uint64_t value)
{
    return (msgpack_object){MSGPACK_OBJECT_POSITIVE_INTEGER, .via.u64 = value};
}

static msgpack_object word(const char *text)
{
    return (msgpack_object){MSGPACK_OBJECT_STR, .via.str = {(uint32_t)strlen(text), text}};
}

static msgpack_object_array after_first(msgpack_object_array values)
{
    return (msgpack_object_array){values.size - 1, values.ptr + 1};
}

static uint64_t make_buffer(struct caller *caller, msgpack_object_ext elements)
{
    msgpack_object_kv arguments[] = {{word("element"), word(element_names[elements.type])},
                                     {word("length"), number(elements.size / element_size(elements.type))}};
    msgpack_object create[] = {
        word("create"), word("buffer"), {MSGPACK_OBJECT_MAP, .via.map = {2, arguments}}};
    caller_ask(caller, create, (msgpack_object_array){2, create + 1});
    caller_await(caller, false);
    uint64_t handle = caller->made;
    msgpack_object write[] = {word("write"),
                              number(handle),
                              number(0),
                              {MSGPACK_OBJECT_BIN, .via.bin = {elements.size, elements.ptr}}};
    caller_ask(caller, write, (msgpack_object_array){3, write + 1});
    caller->made = handle;
    return handle;
}

/* A label that was never given stands for the latest. */
static uint64_t look_up(const struct conversation *conversation, struct span name)
{
    for (unsigned i = conversation->label_count; i--;) {
        const struct label *label = &conversation->labels[i];
        if (label->name.size == name.size && memcmp(label->name.at, name.at, name.size) == 0)
            return label->value;
    }
    return conversation->label_count ? conversation->labels[conversation->label_count - 1].value : 0;
}

static bool is_label(struct span text)
{
    return text.size && *text.at == '@';
}

/* Puts handles in place of labels and of elements in (). */
static void resolve(struct conversation *conversation, msgpack_object_array values)
{
    for (size_t i = 0; i < values.size; i++) {
        msgpack_object *value = &values.ptr[i];
        if (value->type == MSGPACK_OBJECT_ARRAY)
            resolve(conversation, value->via.array);
        else if (value->type == MSGPACK_OBJECT_MAP)
            resolve(conversation,
                    (msgpack_object_array){2 * value->via.map.size, (msgpack_object *)value->via.map.ptr});
        else if (value->type == MSGPACK_OBJECT_EXT)
            *value = number(make_buffer(conversation->caller, value->via.ext));
        else if (value->type == MSGPACK_OBJECT_STR && is_label(bytes_at(values, i)))
            *value = number(look_up(conversation, bytes_at(values, i)));
    }
}

static void call(struct conversation *conversation, msgpack_object_array values)
{
    caller_ask(conversation->caller, values.ptr, after_first(values));
    caller_await(conversation->caller, value_equals(values.ptr, "run"));
}

static void ask_ahead(struct conversation *conversation, msgpack_object_array values)
{
    if (values.size)
        caller_ask(conversation->caller, values.ptr, after_first(values));
}

static void plan_and_run(struct conversation *conversation, msgpack_object_array values)
{
    msgpack_object plan = word("plan");
    caller_ask(conversation->caller, &plan, values);
    caller_await(conversation->caller, false);
    call(conversation,
         (msgpack_object_array){2, (msgpack_object[]){word("run"), number(conversation->caller->made)}});
}

static void switch_caller(struct conversation *conversation, msgpack_object_array values)
{
    conversation->caller = &conversation->callers[word_at(values, 0) % CALLERS];
}

static void die(struct conversation *conversation, msgpack_object_array values)
{
    (void)values;
    caller_close(conversation->caller);
}

static void blurt(struct conversation *conversation, msgpack_object_array values)
{
    caller_blurt(conversation->caller, bytes_at(values, 0));
}

static void submit(struct conversation *conversation, msgpack_object_array values)
{
    enum { PLAN, TIMES, TAG, AGE, DEADLINE, INPUTS, FLAGS = INPUTS + LK_MAX_INPUTS };
    struct submission submission = {word_at(values, PLAN), word_at(values, TAG),
                                    clock_ns() - word_at(values, AGE), word_at(values, DEADLINE),
                                    .flags = (uint32_t)word_at(values, FLAGS)};
    for (size_t i = INPUTS; i < MIN(values.size, FLAGS); i++)
        value_real(&values.ptr[i], &submission.inputs[i - INPUTS]);
    for (size_t left = MIN(word_at(values, TIMES), MOST_AT_ONCE); left; left--)
        caller_submit(conversation->caller, &submission);
}

static void scribble(struct conversation *conversation, msgpack_object_array values)
{
    caller_scribble(conversation->caller, word_at(values, 0), bytes_at(values, 1));
}

static void collect(struct conversation *conversation, msgpack_object_array values)
{
    (void)values;
    caller_collect(conversation->caller);
}

/* Any other first word is a method. */
static const struct verb {
    const char *name;
    void (*act)(struct conversation *conversation, msgpack_object_array values);
} verbs[] = {{"ahead", ask_ahead}, {"do", plan_and_run}, {"client", switch_caller}, {"die", die},
             {"blurt", blurt},     {"submit", submit},   {"scribble", scribble},    {"collect", collect}};

static void act(struct conversation *conversation, msgpack_object_array values)
{
    for (size_t i = 0; i < sizeof verbs / sizeof *verbs; i++) {
        if (value_equals(values.ptr, verbs[i].name)) {
            verbs[i].act(conversation, after_first(values));
            return;
        }
    }
    call(conversation, values);
}

static void take_line(struct conversation *conversation, msgpack_object_array values)
{
    struct span label = bytes_at(values, 0);
    if (is_label(label))
        values = after_first(values);
    if (!values.size || value_equals(values.ptr, "#"))
        return;
    if (!conversation->caller->open)
        caller_open(conversation->caller);
    bool is_buffer = values.ptr->type == MSGPACK_OBJECT_EXT;
    resolve(conversation, values);
    if (!is_buffer && value_is_text(values.ptr))
        act(conversation, values);
    if (is_label(label) && conversation->label_count < MOST_LABELS)
        conversation->labels[conversation->label_count++] = (struct label){label, conversation->caller->made};
}

bool try_requests(struct span input, const char *file)
{
    (void)file;
    struct conversation conversation = {.zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE)};
    conversation.caller = conversation.callers;
    host_start();
    for (struct span line; span_line(&input, &line);)
        take_line(&conversation, notation_read(line, conversation.zone));
    /* Jobs that the first cancels at the end are no refusal. */
    bool refused = conversation.callers[0].refused || conversation.callers[1].refused;
    /* The first leaves in order, and the second is still there when lkd stops. */
    caller_finish(&conversation.callers[0]);
    host_stop();
    caller_close(&conversation.callers[1]);
    msgpack_zone_free(conversation.zone);
    return !refused;
}
