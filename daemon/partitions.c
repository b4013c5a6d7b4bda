#include "daemon/partitions.h"

#include "protocol/name.h"

static bool is_reserved(const struct layout *layout, unsigned worker)
{
    return layout->partition_of[worker] != SHARED_PARTITION && layout->partition_of[worker] != NO_PARTITION;
}

static unsigned count_reserved(const struct partitions *partitions)
{
    unsigned reserved = 0;
    for (unsigned worker = 0; worker < partitions->most_workers; worker++)
        reserved += is_reserved(&partitions->layout, worker);
    return reserved;
}

unsigned partitions_count(const struct partitions *partitions)
{
    unsigned count = 0;
    for (unsigned index = 0; index < MAX_PARTITIONS; index++)
        count += partitions->layout.terms[index].serial != 0;
    return count;
}

unsigned partitions_free(const struct partitions *partitions)
{
    return partitions->most_workers - 1 - count_reserved(partitions);
}

unsigned partitions_reserved_by(const struct partitions *partitions, const struct account *account)
{
    unsigned reserved = 0;
    for (unsigned index = 0; index < MAX_PARTITIONS; index++)
        reserved += partitions->list[index].account == account ? partitions->layout.terms[index].workers : 0;
    return reserved;
}

static void fill_shared(struct partitions *partitions)
{
    struct layout *layout = &partitions->layout;
    unsigned reserved = count_reserved(partitions);
    unsigned wanted = reserved < partitions->least_workers ? partitions->least_workers - reserved : 1;
    layout->terms[SHARED_PARTITION].workers = wanted;
    for (unsigned worker = 0; worker < partitions->most_workers; worker++) {
        if (!is_reserved(layout, worker)) {
            layout->partition_of[worker] = wanted ? SHARED_PARTITION : NO_PARTITION;
            wanted -= wanted > 0;
        }
        if (layout->partition_of[worker] != NO_PARTITION && worker >= layout->workers)
            layout->workers = worker + 1;
    }
}

void partitions_init(struct partitions *partitions, unsigned workers, unsigned most_workers)
{
    *partitions = (struct partitions){.layout.terms[SHARED_PARTITION] = {.serial = 1, .may_idle = true},
                                      .list[SHARED_PARTITION].name = "shared",
                                      .least_workers = workers,
                                      .most_workers = most_workers,
                                      .last_serial = 1};
    fill_shared(partitions);
}

int partitions_find(const struct partitions *partitions, const char *name, size_t name_length)
{
    for (unsigned i = 0; i < MAX_PARTITIONS; i++)
        if (partitions->layout.terms[i].serial && name_equals(partitions->list[i].name, name, name_length))
            return (int)i;
    return -1;
}

static lk_status check_size(const struct partitions *partitions, unsigned index, const char *name,
                            const struct size *size, struct cause *cause)
{
    const struct layout *layout = &partitions->layout;
    unsigned has = layout->terms[index].workers, free = partitions_free(partitions);
    if (size->workers > has + free && has)
        return fail(
            cause, LK_ERR_LIMIT,
            "cannot grow \"%s\" to %u SMs: it has %u, and %u more %s free (see `lkctl partition list`)", name,
            size->workers, has, free, free == 1 ? "is" : "are");
    if (size->workers > has + free)
        return fail(cause, LK_ERR_LIMIT,
                    "cannot reserve %u SMs for \"%s\": %u %s free, since \"shared\" keeps one (see `lkctl "
                    "partition list`)",
                    size->workers, name, free, free == 1 ? "is" : "are");
    for (unsigned worker = 0; size->listed && worker < partitions->most_workers; worker++) {
        if (size->list[worker] && is_reserved(layout, worker) && layout->partition_of[worker] != index)
            return fail(cause, LK_ERR_LIMIT, "cannot reserve worker %u for \"%s\": \"%s\" has it", worker,
                        name, partitions->list[layout->partition_of[worker]].name);
    }
    return LK_OK;
}

/* Without a list, a partition keeps its lowest workers, and gets the lowest that are free. */
static void assign(struct partitions *partitions, unsigned index, const struct size *size)
{
    struct layout *layout = &partitions->layout;
    unsigned has = layout->terms[index].workers;
    unsigned keep = size->workers < has ? size->workers : has, take = size->workers - keep;
    for (unsigned worker = 0; worker < partitions->most_workers; worker++) {
        bool own = layout->partition_of[worker] == index;
        if (!own && is_reserved(layout, worker))
            continue;
        unsigned *left = own ? &keep : &take;
        bool chosen = size->listed ? size->list[worker] : *left > 0;
        *left -= *left > 0;
        layout->partition_of[worker] = chosen ? (uint8_t)index : NO_PARTITION;
    }
    layout->terms[index].workers = size->workers;
    fill_shared(partitions);
}

lk_status partitions_reserve(struct partitions *partitions, const char *name, size_t name_length,
                             struct terms terms, const struct size *size, unsigned *index,
                             struct cause *cause)
{
    struct partition partition = {0};
    if (name_copy(partition.name, name, name_length, cause) != LK_OK)
        return cause->status;
    int twin = partitions_find(partitions, name, name_length);
    if (twin == SHARED_PARTITION)
        return fail(cause, LK_ERR_EXISTS, "\"shared\" holds whatever is not reserved; pick another name");
    if (twin >= 0)
        return fail(cause, LK_ERR_EXISTS, "there is already a partition \"%s\"", partition.name);
    for (*index = 0; partitions->layout.terms[*index].serial;)
        if (++*index == MAX_PARTITIONS)
            return fail(cause, LK_ERR_LIMIT, "there can be at most %d partitions", MAX_PARTITIONS);
    if (check_size(partitions, *index, partition.name, size, cause) != LK_OK)
        return cause->status;

    terms.serial = ++partitions->last_serial;
    terms.workers = 0;
    partitions->list[*index] = partition;
    partitions->layout.terms[*index] = terms;
    assign(partitions, *index, size);
    return LK_OK;
}

lk_status partitions_resize(struct partitions *partitions, unsigned index, const struct size *size,
                            struct cause *cause)
{
    if (check_size(partitions, index, partitions->list[index].name, size, cause) != LK_OK)
        return cause->status;
    assign(partitions, index, size);
    return LK_OK;
}

void partitions_release(struct partitions *partitions, unsigned index)
{
    assign(partitions, index, &(struct size){0});
    partitions->layout.terms[index] = (struct terms){0};
    partitions->list[index] = (struct partition){0};
}
