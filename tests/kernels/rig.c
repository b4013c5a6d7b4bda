#include "tests/kernels/rig.h"

#include <stdlib.h>

#include "kernels/buffer/buffer.h"
#include "tests/support/runner.h"

struct rig rig;

static struct cause cause;

static void must(lk_status status)
{
    if (status != LK_OK)
        ck_abort_msg("%s", cause.text);
}

struct seat rig_post(const struct object *plan, bool idle)
{
    struct seat seat = {RIG_SLOT, ++rig.jobs};
    workers_post_job(rig.backend, seat, idle, &plan->program, (double[LK_MAX_INPUTS]){0});
    return seat;
}

struct report rig_await(struct seat seat)
{
    struct report report;
    while (!workers_take_report(rig.backend, seat, &report))
        sched_yield();
    return report;
}

bool rig_has_report(struct seat seat)
{
    uint64_t contents[LINE_WORDS];
    return words_read(rig.backend->mailbox->reports[seat.slot][seat.number % SLOT_DEPTH].word, contents,
                      REPORT_SCALARS, REPORT_TAG);
}

static struct object *new_object(const struct object_type *type)
{
    static uint64_t id;
    struct object *object = object_new(memory_account(&rig.memory, 0), type, ++id);
    object->next_dead = rig.made;
    return rig.made = object;
}

struct object *rig_object(const struct object_type *type, const union value *arguments)
{
    struct object *object = new_object(type);
    must(make_object(object, arguments, &cause));
    if (object->program.steps)
        rig_await(rig_post(object, true));
    return object;
}

struct object *rig_plan(const struct recipe *recipes, size_t count)
{
    struct object *plan = new_object(NULL);
    must(make_plan(plan, NULL, recipes, count, &cause));
    return plan;
}

static const struct block *block_of(const struct object *buffer)
{
    return ((const struct buffer *)buffer->body)->block;
}

void rig_write(const struct object *buffer, const void *data)
{
    must(block_write(&rig.memory, block_of(buffer), 0, data, block_of(buffer)->bytes, &cause));
}

void rig_read(const struct object *buffer, void *data)
{
    must(block_read(&rig.memory, block_of(buffer), 0, data, block_of(buffer)->bytes, &cause));
}

struct object *rig_buffer(lk_element element, int64_t length, const void *data)
{
    struct object *buffer = rig_object(&buffer_type, (union value[]){{LK_DEVICE}, {element}, {length}});
    rig_write(buffer, data);
    return buffer;
}

void rig_order_all(void)
{
    workers_post_orders(rig.backend, 0, (uint64_t[ORDERS_WORDS]){RIG_SLOT, MAX_WORKERS});
    workers_post_places(rig.backend, 0, rig.backend->workers, place_of(0, 0));
}

void rig_open(void)
{
    struct backend_request request = {.workers = strcmp(test_backend(), "cpu") == 0 ? 4 : 0};
    must(backend_open(test_backend(), &request, &rig.backend, &cause));
    memory_init(&rig.memory, rig.backend);
    must(rig.backend->ops->start(rig.backend, &cause));
    rig_order_all();
}

void rig_close(void)
{
    struct object *dead = NULL;
    for (struct object *later; rig.made; rig.made = later) {
        later = rig.made->next_dead;
        object_unref(rig.made, &dead);
    }
    objects_destroy(dead);
    memory_destroy(&rig.memory);
    backend_close(rig.backend);
}

void rig_change_orders(void)
{
    unsigned all = rig.backend->workers, first = nrand48(rig.random) % all;
    unsigned shift = 16 * (nrand48(rig.random) % ORDER_SLOTS), partition = nrand48(rig.random) % 3;
    uint64_t orders[ORDERS_WORDS] = {(uint64_t)RIG_SLOT << shift, (uint64_t)(nrand48(rig.random) % (all + 1))
                                                                      << shift};
    workers_post_places(rig.backend, 0, all, place_of(NO_PARTITION, 0));
    workers_post_orders(rig.backend, partition, orders);
    workers_post_places(rig.backend, first, nrand48(rig.random) % (all - first + 1), place_of(partition, 0));
}

void rig_restart_workers(void)
{
    rig.backend->ops->stop(rig.backend);
    rig_change_orders();
    must(rig.backend->ops->start(rig.backend, &cause));
}

void rig_dawdle(uint64_t most_ns)
{
    for (uint64_t until = clock_ns() + nrand48(rig.random) % most_ns; clock_ns() < until;)
        sched_yield();
}

unsigned rig_run_twice(const struct object *plan, void (*disturb)(void))
{
    struct seat first = rig_post(plan, true), second = rig_post(plan, false);
    unsigned disturbances = 0;
    for (; disturb && !rig_has_report(second); disturbances++) {
        disturb();
        rig_dawdle(100000);
    }
    rig_order_all();
    ck_assert(!rig_await(first).cancelled && !rig_await(second).cancelled);
    return disturbances;
}
