#include "daemon/objects/object.h"

#include <stdlib.h>
#include <utlist.h>

struct owned_block {
    struct block block;
    struct owned_block *next;
};

static _Atomic unsigned *census(const struct object *object)
{
    return object->type ? &object->account->memory->objects : &object->account->memory->plans;
}

struct object *object_new(struct account *account, const struct object_type *type, uint64_t id)
{
    struct object *object = malloc(sizeof *object);
    void *body = type ? calloc(1, type->body_size) : NULL;
    if (!object || (type && !body)) {
        free(object);
        free(body);
        return NULL;
    }
    *object =
        (struct object){.type = type, .body = body, .program.id = id, .account = account, .references = 1};
    ++*census(object);
    account->quotas.used[QUOTA_OBJECTS] += type != NULL;
    return object;
}

const struct block *object_allocate(struct object *object, lk_place place, size_t bytes, struct cause *cause)
{
    struct owned_block *owned = malloc(sizeof *owned);
    if (!owned) {
        out_of_memory(cause);
        return NULL;
    }
    if (block_allocate(object->account, place, bytes, &owned->block, cause) != LK_OK) {
        free(owned);
        return NULL;
    }
    LL_PREPEND(object->blocks, owned);
    object->bytes += bytes;
    return &owned->block;
}

enum traffic object_traffic(const struct object *object)
{
    size_t near = 0, far = 0;
    for (size_t i = 0; i <= object->use_count; i++) {
        const struct object *part = i < object->use_count ? object->uses[i] : object;
        /* Each step lists what it uses, but an object counts once. */
        size_t first = 0;
        while (first < i && object->uses[first] != part)
            first++;
        for (const struct owned_block *owned = first == i ? part->blocks : NULL; owned; owned = owned->next)
            *(owned->block.remote ? &far : &near) += owned->block.bytes;
    }
    return traffic_of(near, far);
}

struct object *object_ref(struct object *object)
{
    object->references++;
    return object;
}

bool object_use(struct object *object, struct object *used)
{
    struct object **uses = reallocarray(object->uses, object->use_count + 1, sizeof *uses);
    if (!uses)
        return false;
    object->uses = uses;
    uses[object->use_count++] = object_ref(used);
    return true;
}

bool object_hold(struct object *plan, struct object *used, bool writes)
{
    struct holds *holds = &plan->program.holds;
    for (unsigned i = 0; i < holds->count; i++) {
        if (holds->all[i].lock == &used->lock) {
            holds->all[i].writes |= writes;
            return true;
        }
    }
    struct hold *all = reallocarray(holds->all, holds->count + 1, sizeof *all);
    if (!all)
        return false;
    holds->all = all;
    all[holds->count++] = (struct hold){&used->lock, .writes = writes};
    return true;
}

void object_drop_uses(struct object *object, struct object **dead)
{
    while (object->use_count)
        object_unref(object->uses[--object->use_count], dead);
}

void object_unref(struct object *object, struct object **dead)
{
    if (!object || --object->references)
        return;
    quota_refund(&object->account->quotas, QUOTA_OBJECTS, object->type != NULL);
    object_drop_uses(object, dead);
    LL_PREPEND2(*dead, object, next_dead);
}

void objects_destroy(struct object *dead)
{
    while (dead) {
        struct object *object = dead;
        dead = object->next_dead;
        if (object->type && object->type->destroy)
            object->type->destroy(object->body);
        struct owned_block *owned, *later;
        LL_FOREACH_SAFE (object->blocks, owned, later) {
            block_free(object->account, &owned->block);
            free(owned);
        }
        --*census(object);
        free(object->program.holds.all);
        free(object->uses);
        free(object->body);
        free(object);
    }
}
