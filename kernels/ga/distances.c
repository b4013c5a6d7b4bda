/* A tour's distances, and each city's nearest neighbours. */
#include "kernels/buffer/buffer.h"
#include "kernels/ga/population.h"

/* Keeps a list sorted. Cities come in rising order, so of equally near ones the lowest is first. */
static void offer(struct ga_neighbour *list, uint32_t offered, uint32_t city, int32_t distance)
{
    uint32_t at = offered < GA_NEIGHBOURS ? offered : GA_NEIGHBOURS;
    for (; at && list[at - 1].distance > distance; at--)
        if (at < GA_NEIGHBOURS)
            list[at] = list[at - 1];
    if (at < GA_NEIGHBOURS)
        list[at] = (struct ga_neighbour){city, distance};
}

/* Returns whether the distances are symmetric. A list with too few cities repeats its last. */
static bool find_neighbours(const int32_t *distances, uint32_t cities,
                            struct ga_neighbour (*lists)[2][GA_NEIGHBOURS])
{
    bool is_symmetric = true;
    for (uint32_t from = 0; from < cities; from++)
        for (uint32_t to = 0; to < cities; to++) {
            int32_t distance = distances[from * cities + to];
            if (from == to)
                continue;
            offer(lists[from][0], to - (to > from), to, distance);
            offer(lists[to][1], from - (from > to), from, distance);
            is_symmetric = is_symmetric && (to > from || distance == distances[to * cities + from]);
        }
    for (uint32_t city = 0; city < cities && cities > 1; city++)
        for (uint32_t at = cities - 1; at < GA_NEIGHBOURS; at++)
            for (unsigned way = 0; way < 2; way++)
                lists[city][way][at] = lists[city][way][at - 1];
    return is_symmetric;
}

lk_status distances_place(struct maker *maker, const union value *arguments, struct ga_layout *layout,
                          uint64_t *checksum)
{
    const struct buffer *buffer = arguments[DISTANCES].body;
    uint32_t cities = layout->genes.value;
    struct ga_neighbour(*lists)[2][GA_NEIGHBOURS] = NULL;
    const int32_t *distances = NULL;
    if (buffer_expect(buffer, "distances", LK_I32, (uint64_t)cities * cities, "one from each city to each",
                      maker->cause) ||
        !(distances = maker_fetch(maker, buffer->block)) ||
        !(lists = maker->borrow(maker, cities * sizeof *lists)))
        return maker->cause->status;
    *checksum = genetics_checksum(distances, buffer->block->bytes);
    layout->tours.is_symmetric = find_neighbours(distances, cities, lists);
    if (!(layout->tours.distances = maker_table(maker, distances, buffer->block->bytes)) ||
        !(layout->tours.neighbours = maker_table(maker, lists, cities * sizeof *lists)))
        return maker->cause->status;
    maker->give_back(maker, distances);
    return LK_OK;
}
