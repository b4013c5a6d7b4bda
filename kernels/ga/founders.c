/* A population's first genomes: random ones, or those that it is given. */
#include <inttypes.h>
#include <sys/param.h>

#include "kernels/buffer/buffer.h"
#include "kernels/ga/genes.h"
#include "kernels/ga/maths.h"
#include "kernels/ga/population.h"
#include "protocol/element.h"

/* Rows are made and uploaded so many bytes at a time, so that the host need not hold them all. */
enum { BATCH_BYTES = 4 << 20 };

struct founding {
    struct maker *maker;
    struct ga_layout layout; /* with its bounds on the host */
    const struct block *rows;
    char *batch, *elements;
};

static void draw_genome(const struct ga_layout *layout, uint32_t individual, void *row)
{
    uint16_t *order = row;
    for (uint32_t gene = 0; gene < layout->genes.value; gene++) {
        struct ga_draw draw = ga_draw(layout->seed, 0, individual, FOR_FOUNDER, gene);
        if (layout->storage == GA_U16) {
            uint32_t other = ga_below(draw.word[0], gene + 1);
            order[gene] = order[other];
            order[other] = (uint16_t)gene;
        } else {
            double high = ga_bound(layout, gene, true);
            ga_stored_set(
                layout, row, gene,
                fmin(ga_anywhere(draw, ga_bound(layout, gene, false), high, layout->is_whole), high));
        }
    }
}

static lk_status take_genome(const struct ga_layout *layout, const void *elements, void *row,
                             struct cause *cause)
{
    bool seen[GA_MOST_CITIES];
    memset(seen, 0, MIN(layout->genes.value, sizeof seen));
    for (uint32_t gene = 0; gene < layout->genes.value; gene++) {
        double value = ga_element_get(layout, elements, gene);
        if (!ga_is_within(layout, gene, value))
            return fail(cause, LK_ERR_ARGUMENT, "gene %" PRIu32 " is %.10g, outside its bounds %.10g..%.10g",
                        gene, value, ga_bound(layout, gene, false), ga_bound(layout, gene, true));
        if (layout->storage == GA_U16 && seen[(size_t)value])
            return fail(cause, LK_ERR_ARGUMENT, "gene %" PRIu32 " repeats %.0f, so it is no permutation",
                        gene, value);
        if (layout->storage == GA_U16)
            seen[(size_t)value] = true;
        ga_stored_set(layout, row, gene, value);
    }
    return LK_OK;
}

/* Fills the batch with `count` rows, from the buffer's genome `first` on, or else at random. */
static lk_status fill_batch(const struct founding *founding, const struct buffer *given, const char *name,
                            uint32_t first, uint32_t count)
{
    struct maker *maker = founding->maker;
    const struct ga_layout *layout = &founding->layout;
    size_t bytes = layout->genes.value * element_size(layout->element);
    if (given &&
        maker->download(maker, founding->elements, given->block, first * bytes, count * bytes) != LK_OK)
        return maker->cause->status;
    for (size_t i = 0; i < count; i++) {
        void *row = founding->batch + i * layout->pitch;
        if (!given)
            draw_genome(layout, first + (uint32_t)i, row);
        else if (take_genome(layout, founding->elements + i * bytes, row, maker->cause) != LK_OK)
            return fail(maker->cause, LK_ERR_ARGUMENT, "%s: genome %zu: %s", name, first + i,
                        maker->cause->text);
    }
    return LK_OK;
}

static lk_status upload_batch(const struct founding *founding, uint32_t slot, uint32_t count)
{
    size_t pitch = founding->layout.pitch;
    return founding->maker->upload(founding->maker, founding->rows, slot * pitch, founding->batch,
                                   count * pitch);
}

lk_status founders_place(struct maker *maker, const union value *arguments, const void *bounds,
                         struct ga_layout *layout)
{
    const struct buffer *genomes = arguments[GENOMES].body, *best = arguments[BEST_GENOME].body;
    size_t genes = layout->genes.value, pitch = layout->pitch;
    uint32_t size = layout->size.value, batch = MIN(size, BATCH_BYTES / layout->pitch);
    struct founding founding = {maker, .layout = *layout};
    if (bounds)
        founding.layout.numbers.bounds = bounds;
    if ((genomes && buffer_expect(genomes, "genomes", layout->element, size * genes,
                                  "all genes of all individuals", maker->cause)) ||
        (best &&
         buffer_expect(best, "best_genome", layout->element, genes, "one for each gene", maker->cause)) ||
        !(founding.rows =
              maker->allocate(maker, LK_DEVICE, ga_champion_slot(layout, ga_ranges(layout)) * pitch)) ||
        !(founding.batch = maker->borrow(maker, batch * pitch)) ||
        ((genomes || best) &&
         !(founding.elements = maker->borrow(maker, batch * genes * element_size(layout->element)))))
        return maker->cause->status;
    layout->rows = founding.rows->address;

    /* The other side gets them too, for the zeros that pad its rows. */
    for (uint32_t first = 0; first < size; first += batch) {
        uint32_t count = MIN(batch, size - first);
        if (fill_batch(&founding, genomes, "genomes", first, count) ||
            upload_batch(&founding, ga_slot(layout, 0, first), count) ||
            upload_batch(&founding, ga_slot(layout, 1, first), count))
            return maker->cause->status;
    }
    if (best && (fill_batch(&founding, best, "best_genome", 0, 1) ||
                 upload_batch(&founding, ga_champion_slot(layout, 0), 1)))
        return maker->cause->status;
    return LK_OK;
}
