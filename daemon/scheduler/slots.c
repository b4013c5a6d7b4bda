#include "daemon/scheduler/slots.h"

#include <utlist.h>

enum {
    OWED = ORDER_SLOTS, /* each partition can have so many, however many the others want */
    MOST_SPARE = 8,     /* more saves roll calls, and leaves fewer for other partitions */
    ROLL_BATCH = 64,
};

void slots_init(struct slots *slots)
{
    memset(slots, 0, sizeof *slots);
    for (unsigned index = 1; index < MAX_SLOTS; index++, slots->free_count++) {
        slots->all[index].index = index;
        DL_APPEND(slots->free, &slots->all[index]);
    }
}

static struct held_slot *take_spare(struct stock *stock, struct held_slot *slot)
{
    DL_DELETE(stock->spare, slot);
    stock->spare_count--;
    return slot;
}

static struct held_slot *take_free(struct slots *slots, struct stock *stock)
{
    struct held_slot *slot = slots->free;
    if (slots->free_count <= (stock->count < OWED ? 0 : OWED * MAX_PARTITIONS))
        return NULL;
    DL_DELETE(slots->free, slot);
    slots->free_count--;
    slot->stock = stock;
    stock->count++;
    return slot;
}

void slots_provide(struct slots *slots, struct stock *stock)
{
    for (struct held_slot *slot; stock->count < OWED && (slot = take_free(slots, stock));
         stock->spare_count++)
        DL_APPEND(stock->spare, slot);
}

struct held_slot *slots_take(struct slots *slots, struct stock *stock, struct queue *queue,
                             struct held_slot *liked)
{
    struct held_slot *spare = liked && liked->stock == stock && !liked->queue ? liked : stock->spare;
    struct held_slot *slot = spare ? take_spare(stock, spare) : take_free(slots, stock);
    if (slot) {
        slot->queue = queue;
        DL_APPEND(slots->busy, slot);
    }
    return slot;
}

static void retire(struct slots *slots, struct held_slot *slot)
{
    slot->stock->count--;
    slot->stock = NULL;
    DL_APPEND(slots->retired, slot);
    slots->retired_count++;
}

void slots_put_back(struct slots *slots, struct held_slot *slot)
{
    struct stock *stock = slot->stock;
    if (slots->cursor == slot)
        slots->cursor = slot->next;
    DL_DELETE(slots->busy, slot);
    slot->queue = NULL;
    DL_PREPEND(stock->spare, slot);
    if (++stock->spare_count > MOST_SPARE)
        retire(slots, take_spare(stock, stock->spare->prev));
}

void slots_move(struct held_slot *slot, struct stock *to)
{
    slot->stock->count--;
    slot->stock = to;
    to->count++;
}

void slots_retire_spare(struct slots *slots, struct stock *stock)
{
    while (stock->spare)
        retire(slots, take_spare(stock, stock->spare));
}

bool slots_want_roll(const struct slots *slots)
{
    return slots->retired_count >= ROLL_BATCH;
}

void slots_roll_called(struct slots *slots)
{
    DL_CONCAT(slots->on_call, slots->retired);
    slots->on_call_count += slots->retired_count;
    slots->retired = NULL;
    slots->retired_count = 0;
}

void slots_roll_answered(struct slots *slots)
{
    /* In front, so that the slots in use stay few, and in the caches. */
    DL_CONCAT(slots->on_call, slots->free);
    slots->free = slots->on_call;
    slots->free_count += slots->on_call_count;
    slots->on_call = NULL;
    slots->on_call_count = 0;
}
