/*
 * Tridiagonal solves along lines, by cyclic reduction.
 *
 * A line is a ring of nodes. All its links are alike, but for the last, which leads back to node 0 and
 * stands for the walls. A link is a coupling, and a leak to ground at each end. A level eliminates every
 * second node, and leaves a ring of the same kind. The factors come from sums and products of positive
 * numbers alone, so they are accurate however near to singular the line is.
 *
 * A thread does three levels on a chunk of eight nodes, which leaves the chunk's first node for the next
 * tier. There each right-hand side is in two parts: one from the node's own chunk, one from the chunk before.
 */

struct link {
    double coupling, near_leak, far_leak;
};

/* Stores factors[(level * LEVEL_FACTORS + which) * width], and after the last level the gain of its node. */
TEAM void find_factors(const struct stage *stage, uint32_t line, real *factors)
{
    const struct tridiagonal *solve = &stage->tridiagonal;
    struct split low = divide(line, &stage->lines.inner), high = divide(low.quotient, &stage->lines.middle);
    double shift =
        FAR(const double, solve->inner.values)[divide(low.remainder, &solve->inner.period).remainder] +
        FAR(const double, solve->middle.values)[divide(high.remainder, &solve->middle.period).remainder];
    double coupling = 1, leak = (shift + solve->shift) * solve->step_squared / 2;
    struct link last = {solve->wrap, leak + solve->ground[1], leak + solve->ground[0]};
    uint32_t nodes = solve->full_length, width = solve->tile_lines.value;
    NO_UNROLL
    for (uint32_t level = 0; level < solve->skipped_levels + solve->levels; level++) {
        double even = reciprocal(2 * (coupling + leak)), weight = coupling * even;
        double between = leak + last.near_leak, uneven = reciprocal(coupling + last.coupling + between);
        double left = coupling * uneven, right = last.coupling * uneven;
        if (level >= solve->skipped_levels) {
            factors[EVEN_WEIGHT * width] = (real)weight;
            factors[EVEN_GAIN * width] = (real)(even * solve->gain);
            factors[LAST_LEFT * width] = (real)left;
            factors[LAST_RIGHT * width] = (real)right;
            factors[LAST_GAIN * width] = (real)(uneven * solve->gain);
            factors += LEVEL_FACTORS * width;
        }
        if (nodes % 2 == 0) {
            last.coupling = coupling * right;
            last.near_leak = leak + between * left;
            last.far_leak += between * right;
        }
        coupling *= weight;
        leak += 2 * leak * weight;
        nodes -= nodes / 2;
    }
    /* A singular line is tied to ground at its first node. mean.h takes that back. */
    double to_ground = last.near_leak + last.far_leak;
    *factors = (real)(solve->gain * (to_ground > 0 ? reciprocal(to_ground) : 1));
}

struct chunk {
    real *own, *above;   /* its first node, in its tier and in the next */
    const real *factors; /* of its first level */
    uint32_t stride, second_part, width;
    uint32_t nodes;
    int32_t to_next; /* from `above` to the next chunk's node */
};

/* How a node's value follows from its neighbours' and its right-hand side. */
struct rule {
    real left, right, gain;
};

/* In a line's last chunk the nodes past the end pass things on between the last link and node 0. */
TEAM struct rule rule_for(const struct chunk *chunk, unsigned level, unsigned node, bool is_last)
{
    const real *factors = chunk->factors + level * LEVEL_FACTORS * chunk->width;
    struct rule rule = {0, 1, 0};
    if (!is_last || node + (1 << level) < chunk->nodes) {
        rule.left = rule.right = factors[EVEN_WEIGHT * chunk->width];
        rule.gain = factors[EVEN_GAIN * chunk->width];
    } else if (node < chunk->nodes) {
        rule.left = factors[LAST_LEFT * chunk->width];
        rule.right = factors[LAST_RIGHT * chunk->width];
        rule.gain = factors[LAST_GAIN * chunk->width];
    }
    return rule;
}

/* Leaves in v[0] and v[CHUNK] what the chunk adds to its own first node and to the next chunk's. */
TEAM void eliminate(const struct chunk *chunk, real *v, bool is_last)
{
    FLAT for (unsigned node = 0; node < CHUNK; node++) v[node] =
        !is_last || node < chunk->nodes ? chunk->own[node * chunk->stride] : 0;
    if (chunk->second_part) {
        FLAT for (unsigned node = 0; node < CHUNK; node++) v[node] +=
            !is_last || node < chunk->nodes ? chunk->own[node * chunk->stride + chunk->second_part] : 0;
    }
    v[CHUNK] = 0;
    FLAT for (unsigned level = 0; level < CHUNK_LEVELS; level++)
    {
        FLAT for (unsigned apart = 1 << level, node = apart; node < CHUNK; node += 2 * apart)
        {
            struct rule rule = rule_for(chunk, level, node, is_last);
            v[node - apart] += rule.left * v[node];
            v[node + apart] += rule.right * v[node];
        }
    }
}

/* v[0] and v[CHUNK] hold values, and the others what eliminate() left. */
TEAM void substitute(const struct chunk *chunk, real *v, bool is_last)
{
    FLAT for (unsigned level = CHUNK_LEVELS; level-- > 0;)
    {
        FLAT for (unsigned apart = 1 << level, node = apart; node < CHUNK; node += 2 * apart)
        {
            struct rule rule = rule_for(chunk, level, node, is_last);
            v[node] = rule.gain * v[node] + rule.left * v[node - apart] + rule.right * v[node + apart];
        }
    }
    FLAT for (unsigned node = 0; node < CHUNK; node++) if (!is_last || node < chunk->nodes)
        chunk->own[node * chunk->stride] = v[node];
}

/* Going down, it eliminates once more: that is cheaper than to keep the right-hand sides. */
TEAM void solve_chunk(const struct stage *stage, const struct chunk *chunk, uint32_t step, bool is_last)
{
    const struct tridiagonal *solve = &stage->tridiagonal;
    real v[CHUNK + 1], own = 0, next = 0;
    if (step > solve->top) {
        own = chunk->above[0];
        next = chunk->above[chunk->to_next];
    }
    eliminate(chunk, v, is_last);
    if (step < solve->top) {
        real *second = chunk->above + tier_length(stage->lines.length, step + 1) * solve->upper_width;
        chunk->above[0] = v[0];
        second[chunk->to_next] = v[CHUNK];
        return;
    }
    if (is_last && step == solve->top)
        own = next = (v[0] + v[CHUNK]) *
                     chunk->factors[(solve->levels - step * CHUNK_LEVELS) * LEVEL_FACTORS * chunk->width];
    v[0] = own;
    v[CHUNK] = next;
    substitute(chunk, v, is_last);
}

/* A tile has some chunks of some lines. If it has whole lines, their upper tiers are in the arena. */
struct patch {
    uint32_t first_line, lines, first_chunk;
};

TEAM void solve_tier(const struct stage *stage, struct patch patch, real *work, uint32_t step)
{
    const struct tridiagonal *solve = &stage->tridiagonal;
    uint32_t tier = step <= solve->top ? step : 2 * solve->top - step, width = solve->tile_lines.value;
    uint32_t length = tier_length(stage->lines.length, tier), chunks = tier_length(length, 1);
    EACH (item, 0, width * (tier ? chunks : solve->deal.each)) {
        struct split upper = divide(item, &solve->tile_lines);
        struct spot spot = {upper.remainder, upper.quotient};
        spot = tier ? spot : deal_item(&solve->deal, item);
        uint32_t at = patch.first_chunk + spot.at;
        if (spot.line >= patch.lines || at >= chunks)
            continue;
        struct chunk chunk;
        chunk.stride = tier ? width : stage->lines.stride;
        chunk.second_part = tier ? length * width : solve->second_part;
        chunk.own = tier
                        ? work + (solve->upper_at[tier - 1] + spot.line)
                        : (real *)stage->lines.data + line_start(&stage->lines, patch.first_line + spot.line);
        chunk.own += at * CHUNK * chunk.stride;
        chunk.above = solve->upper ? (real *)solve->upper + patch.first_line : work + solve->upper_at[tier];
        chunk.above += at * solve->upper_width + spot.line;
        chunk.factors = work + (tier * CHUNK_LEVELS * LEVEL_FACTORS * width + spot.line);
        chunk.width = width;
        chunk.nodes = length - at * CHUNK;
        chunk.to_next = (int32_t)solve->upper_width * (at + 1 < chunks ? 1 : -(int32_t)at);
        if (at + 1 < chunks)
            solve_chunk(stage, &chunk, step, false);
        else
            solve_chunk(stage, &chunk, step, true);
    }
}

/* The tile's elements travel while the factors are worked out. */
TEAM void fetch_patch(const struct stage *stage, struct patch patch)
{
    const struct tridiagonal *solve = &stage->tridiagonal;
    const struct lines *lines = &stage->lines;
    EACH (item, 0, solve->tile_lines.value * solve->deal.each) {
        struct spot spot = deal_item(&solve->deal, item);
        const real *line = FAR(const real, lines->data) +
                           line_start(lines, patch.first_line + lesser(spot.line, patch.lines - 1));
        FLAT for (unsigned node = 0; node < CHUNK; node++) fetch_soon(
            line + lesser((patch.first_chunk + spot.at) * CHUNK + node, lines->length - 1) * lines->stride);
    }
}

TEAM void tridiagonal_tile(const struct stage *stage, uint32_t tile, real *work)
{
    const struct tridiagonal *solve = &stage->tridiagonal;
    struct split where = divide(tile, &solve->groups);
    uint32_t first_line = where.remainder * solve->tile_lines.value;
    struct patch patch = {first_line, lesser(solve->tile_lines.value, stage->lines.count - first_line),
                          where.quotient * solve->deal.each};
    if (TEAM_FETCHES)
        fetch_patch(stage, patch);
    EACH (line, 0, patch.lines)
        find_factors(stage, first_line + line, work + line);
    NO_UNROLL
    for (uint32_t step = solve->first_step; step < solve->end_step; step++) {
        team_sync();
        solve_tier(stage, patch, work, step);
    }
}
