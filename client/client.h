/* What liblk's files share. */
#ifndef CLIENT_CLIENT_H
#define CLIENT_CLIENT_H

#include "client/lk.h"
#include "protocol/message.h"
#include "protocol/ring.h"
#include "protocol/stream.h"

/* The start of a buffer, a matrix, a graph, a solver, a population or a plan. */
struct held {
    lk_client *client;
    uint64_t handle;
    void *mapping; /* of a shared buffer */
    size_t mapped_bytes;
    size_t sharers; /* holders beyond the first */
    struct held *prev, *next;
};

/* The shape of a row-major array of LK_F32 or LK_F64. */
struct rows {
    lk_element element;
    size_t count, length, stride;
};

struct lk_plan {
    struct held held;
    lk_buffer *in_place; /* what host arrays are loaded into, or NULL. The plan is one of its holders */
    struct rows rows;    /* of `in_place` */
    double inputs[LK_MAX_INPUTS];
    uint64_t spin_ns;
    struct {
        char name[LK_MAX_NAME + 1]; /* empty past the last */
        bool is_integer;
    } results[LK_MAX_RESULTS];
};

/* A place for a job from its submission until it is collected. */
struct berth {
    lk_job job; /* 0 while the berth is free */
    bool finished;
    uint64_t spin_ns;
    struct completion completion;
    struct berth *prev, *next;
};

struct lk_client {
    struct stream stream;
    msgpack_unpacked message;
    struct descriptors received;
    uint32_t last_request;
    int serial; /* tells it from the program's other clients, in an lk_arg */
    struct cause cause;
    struct cause lost; /* why the connection is gone; LK_OK while it is not */
    bool on_gpu;       /* the daemon's workers are */
    struct held *held;
    msgpack_zone *answer; /* of the last lk_query() */

    struct ring *ring; /* NULL when jobs go through the socket */
    int bell;
    bool has_event_loop;
    uint32_t submitted, completed; /* the client's positions in the ring */

    uint64_t next_check; /* of whether the daemon lives */
    uint64_t patience_ns, last_spin_ns, jobs_ever;
    unsigned jobs, berths_used;
    struct berth *spare, *finished;
    struct berth berths[LK_MAX_JOBS];
};

/* ---- call.c ---- */

/* A request's id is below this for a job, where it is the berth's index, and from it on for a call. */
enum { FIRST_CALL_ID = LK_MAX_JOBS };

/* Pack the params between these two. The result lasts until the client next reads its socket. */
msgpack_packer *call_begin(lk_client *client, const char *method, unsigned params);
lk_status call_end(lk_client *client, const msgpack_object **result);

/* Gives LK_PENDING at the deadline. The client is then good only for lk_disconnect(). */
lk_status call_end_by(lk_client *client, uint64_t deadline, const msgpack_object **result);

/* Sends all that has been packed. */
lk_status client_send(lk_client *client);

/* Takes in completions that the socket has, without waiting. */
lk_status client_drain(lk_client *client);

/* Waits until `fd` or the socket is readable, or until `deadline`. */
void client_sleep(lk_client *client, int fd, uint64_t deadline);

/* Ends the connection for the reason in client->cause. Every later call fails with it. */
lk_status client_lose(lk_client *client);

/* Fails unless the last reply brought so many. */
lk_status client_expect_descriptors(lk_client *client, unsigned count);

/* The same, and maps the first of them. */
lk_status client_map(lk_client *client, unsigned count, size_t bytes, void **mapping);

/* A name of any length gets the daemon's refusal, rather than making the message too long. */
void pack_name(msgpack_packer *packer, const char *name);

/* ---- completion.c ---- */

/* Reads the map that `run` and `wait` answer with. */
struct completion completion_from_reply(const msgpack_object *result);

/* Fills the user's struct, which may be NULL, and gives the job's status with its cause set. */
lk_status completion_hand_over(lk_client *client, const struct completion *got, lk_job job,
                               lk_completion *completion);

/* ---- info.c ---- */

/* Keeps the result of the last call as the client's answer. */
lk_status info_keep(lk_client *client, const msgpack_object *result, const lk_info **answer);

/* ---- job.c ---- */

/* Packs the key and value that give a job the plan's inputs. */
void pack_inputs(msgpack_packer *packer, const lk_plan *plan);

/* Takes in the reply to a `run`. */
lk_status job_answered(lk_client *client, const struct message *reply);

/* ---- object.c ---- */

/* Allocates `size` bytes that start with a struct held, for the handle in a reply. */
lk_status held_adopt(lk_client *client, const msgpack_object *reply, size_t size, void **held);

/* Another client's handle could pass for one of this client's. `object` starts with a struct held, or is
 * NULL. */
lk_status held_check_owner(lk_client *client, const char *name, const void *object);
lk_status held_refuse_foreign(lk_client *client, const char *name);

/* Adds a holder, who owes a held_free(). */
void held_share(struct held *held);

/* For the last holder, frees it in the daemon and here. Leaves the client's last error as it was. */
void held_free(struct held *held);
void held_forget(struct held *held);

lk_status object_create(lk_client *client, const char *type, const lk_arg *args, size_t count,
                        const msgpack_object **reply);
/* `job` is the id of the detached job whose output it is, or 0. */
lk_status object_open(lk_client *client, const char *type, const char *name, uint64_t job,
                      const msgpack_object **reply);
lk_status object_keep(struct held *held, const char *name);
int64_t object_integer(const msgpack_object *reply, const char *property);
int object_choice(const msgpack_object *reply, const char *property, const char *const *names);

/* ---- arg.c ---- */

/* For a new client. */
int arg_next_serial(void);

/* Also refuses another client's objects. */
lk_status args_check(lk_client *client, const lk_arg *args, size_t count);

/* Each packs a map: of the true arguments, and of those from lk_arg_result(). */
void args_pack(msgpack_packer *packer, const lk_arg *args, size_t count);
void args_pack_results(msgpack_packer *packer, const lk_arg *args, size_t count);

/* A formula of any length gets the daemon's refusal, rather than making the message too long. */
void pack_formula_field(msgpack_packer *packer, const char *key, const char *formula);

/* A number as a formula has it, exactly and in any locale. */
struct numeral {
    char text[48];
};
struct numeral formula_number(double number);

/* ---- policy.c ---- */

/* For liblk's own errands, which must not be stopped by the limits meant for the user's job. */
lk_policy policy_without_limits(lk_policy policy);

/* ---- step.c ---- */

lk_status steps_check(lk_client *client, const lk_policy *policy, const lk_step *steps, size_t count);
void step_pack(msgpack_packer *packer, const lk_step *step);

/* Packs so many keys. It takes NULL. */
enum { RANGE_KEYS = 2 };
void range_pack(msgpack_packer *packer, const lk_policy *policy);

/* ---- buffer.c ---- */

/* A shared buffer that holds a copy of `data`, or zeros for NULL. */
lk_status buffer_from_host(lk_client *client, lk_element element, size_t length, const void *data,
                           lk_buffer **buffer);

/* ---- rows.c ---- */

/* The elements from the start of the first row to the end of the last. */
size_t rows_span(const struct rows *rows);

/* Each converts between the buffer's `rows` and an array of `element`, and keeps the padding of both. */
lk_status rows_write(lk_buffer *buffer, const struct rows *rows, lk_element element, const void *array);
lk_status rows_read(lk_buffer *buffer, const struct rows *rows, lk_element element, void *array);

/* ---- solver.c ---- */

/* All of its right-hand sides, without padding. */
struct rows solver_rows(const lk_solver *solver);

/* ---- source.c ---- */

/* An array of the user's, which becomes the argument `name` of a new object. */
struct host_array {
    const char *name; /* NULL leaves it out */
    lk_element element;
    size_t length;
    const void *data;
};

/* As many as a population can have. */
enum { MOST_HOST_ARRAYS = 6, MOST_OTHER_ARGS = 26 };

/* What an object is made from. Places without a name are not used. */
struct object_source {
    lk_arg args[MOST_OTHER_ARGS];
    struct host_array arrays[MOST_HOST_ARRAYS];
    lk_buffer *buffers[MOST_HOST_ARRAYS];
};

/* Uploads the arrays and creates the object. Call source_release() once the reply has been read. */
lk_status source_create(lk_client *client, const char *type, struct object_source *source,
                        const msgpack_object **reply);
void source_release(struct object_source *source);

/* Refuses a number of rows, columns or vertices that is negative or too large. */
lk_status source_check_size(lk_client *client, const char *name, int64_t size);

#endif
