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

/* How a node's value follows from its neighbours' and from its right-hand side. */
struct rule {
    real left, right, gain;
};

TEAM void put_rule(real *factors, uint32_t width, double left, double right, double gain)
{
    factors[RULE_LEFT * width] = (real)left;
    factors[RULE_RIGHT * width] = (real)right;
    factors[RULE_GAIN * width] = (real)gain;
}

/* A level's first rule is for most nodes, and its second for one that has the last link. */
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
            real *rules = factors + (FIRST_RULE + (level - solve->skipped_levels) * LEVEL_FACTORS) * width;
            put_rule(rules, width, weight, weight, even * solve->gain);
            put_rule(rules + RULE_FACTORS * width, width, left, right, uneven * solve->gain);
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
    factors[TOP_GAIN * width] = (real)(solve->gain * (to_ground > 0 ? reciprocal(to_ground) : 1));
    /* Nodes past the end pass things on between the last link and node 0. */
    put_rule(factors, width, 0, 1, 0);
}

struct chunk {
    real *own, *above; /* its first node, in its tier and in the next */
    const real *factors;
    uint32_t stride, second_part, width;
    uint32_t first_rule;
    uint32_t nodes; /* from its first to the line's end */

    int32_t to_next; /* from `above` to the next chunk's node */
};

TEAM struct rule rule_for(const struct chunk *chunk, unsigned level, unsigned node, bool may_end)
{
    uint32_t at = chunk->first_rule + level * LEVEL_FACTORS;
    if (may_end)
        at = node >= chunk->nodes ? 0 : node + (1 << level) >= chunk->nodes ? at + RULE_FACTORS : at;
    const real *factors = chunk->factors + at * chunk->width;
    struct rule rule = {factors[RULE_LEFT * chunk->width],
                        factors[(may_end ? RULE_RIGHT : RULE_LEFT) * chunk->width],
                        factors[RULE_GAIN * chunk->width]};
    return rule;
}

/* Leaves in v[0] and v[CHUNK] what the chunk adds to its own first node and to the next chunk's. */
TEAM void eliminate(const struct chunk *chunk, real *v, bool may_end)
{
    FLATTEN
    for (unsigned node = 0; node < CHUNK; node++)
        v[node] = !may_end || node < chunk->nodes ? chunk->own[node * chunk->stride] : 0;
    if (chunk->second_part) {
        FLATTEN
        for (unsigned node = 0; node < CHUNK; node++)
            v[node] +=
                !may_end || node < chunk->nodes ? chunk->own[node * chunk->stride + chunk->second_part] : 0;
    }
    v[CHUNK] = 0;
    FLATTEN
    for (unsigned level = 0; level < CHUNK_LEVELS; level++) {
        FLATTEN
        for (unsigned apart = 1 << level, node = apart; node < CHUNK; node += 2 * apart) {
            struct rule rule = rule_for(chunk, level, node, may_end);
            v[node - apart] += rule.left * v[node];
            v[node + apart] += rule.right * v[node];
        }
    }
}

/* v[0] and v[CHUNK] hold values, and the others what eliminate() left. */
TEAM void substitute(const struct chunk *chunk, real *v, bool may_end)
{
    FLATTEN
    for (unsigned level = CHUNK_LEVELS; level-- > 0;) {
        FLATTEN
        for (unsigned apart = 1 << level, node = apart; node < CHUNK; node += 2 * apart) {
            struct rule rule = rule_for(chunk, level, node, may_end);
            v[node] = rule.gain * v[node] + rule.left * v[node - apart] + rule.right * v[node + apart];
        }
    }
    FLATTEN
    for (unsigned node = 0; node < CHUNK; node++)
        if (!may_end || node < chunk->nodes)
            chunk->own[node * chunk->stride] = v[node];
}

/* Going down, it eliminates once more: that is cheaper than to keep the right-hand sides. */
TEAM void solve_chunk(const struct stage *stage, struct chunk *chunk, uint32_t step, bool may_end)
{
    const struct tridiagonal *solve = &stage->tridiagonal;
    real v[CHUNK + 1], own = 0, next = 0;
    if (step > solve->top) {
        own = chunk->above[0];
        next = chunk->above[chunk->to_next];
    }
    eliminate(chunk, v, may_end);
    if (step < solve->top) {
        real *second = chunk->above + tier_length(stage->lines.length, step + 1) * solve->upper_width;
        chunk->above[0] = v[0];
        second[chunk->to_next] = v[CHUNK];
        return;
    }
    if (may_end && step == solve->top)
        own = next = (v[0] + v[CHUNK]) * chunk->factors[TOP_GAIN * chunk->width];
    chunk->width = afresh(&solve->tile_lines.value);
    v[0] = own;
    v[CHUNK] = next;
    substitute(chunk, v, may_end);
}

/* A tile has some chunks of some lines. If it has whole lines, their upper tiers are in the arena. */
struct patch {
    uint32_t first_line, lines, first_chunk;
};

TEAM struct patch patch_of(const struct stage *stage)
{
    const struct tridiagonal *solve = &stage->tridiagonal;
    struct split where = divide(stage->tile, &solve->groups);
    uint32_t first_line = where.remainder * solve->tile_lines.value;
    struct patch patch = {first_line, lesser(solve->tile_lines.value, stage->lines.count - first_line),
                          where.quotient * solve->deal.each};
    return patch;
}

/* Completes a chunk, given where its line starts in both tiers. */
TEAM void place_chunk(struct chunk *chunk, const struct stage *stage, uint32_t tier, uint32_t at)
{
    const struct tridiagonal *solve = &stage->tridiagonal;
    chunk->own += at * CHUNK * chunk->stride;
    chunk->above += at * solve->upper_width;
    chunk->width = solve->tile_lines.value;
    chunk->first_rule = FIRST_RULE + tier * CHUNK_LEVELS * LEVEL_FACTORS;
    chunk->nodes = tier_length(stage->lines.length, tier) - at * CHUNK;
    chunk->to_next = (int32_t)solve->upper_width * (chunk->nodes > CHUNK ? 1 : -(int32_t)at);
}

TEAM void solve_lowest(const struct stage *stage, real *work, uint32_t step)
{
    const struct tridiagonal *solve = &stage->tridiagonal;
    EACH (item, 0, solve->deal.items) {
        struct patch patch = patch_of(stage);
        struct spot spot = deal_item(&solve->deal, item);
        uint32_t line = patch.first_line + spot.line, at = patch.first_chunk + spot.at;
        if (spot.line >= patch.lines || at * CHUNK >= stage->lines.length)
            continue;
        struct chunk chunk;
        chunk.own = FAR_AT(real, stage->lines.data, line_start(&stage->lines, line));
        chunk.above = solve->upper ? (real *)solve->upper + line : work + (solve->upper_at[0] + spot.line);
        chunk.factors = work + spot.line;
        chunk.stride = stage->lines.stride;
        chunk.second_part = solve->second_part;
        place_chunk(&chunk, stage, 0, at);
        if (chunk.nodes > CHUNK)
            solve_chunk(stage, &chunk, step, false);
        else
            solve_chunk(stage, &chunk, step, true);
    }
}

/* These tiers are short, so most of their warps have a chunk that ends a line. */
TEAM void solve_upper(const struct stage *stage, real *work, uint32_t step, uint32_t tier)
{
    const struct tridiagonal *solve = &stage->tridiagonal;
    EACH (item, 0, solve->upper_width * tier_length(stage->lines.length, tier + 1)) {
        struct split spot = divide(item, &solve->tile_lines);
        if (spot.remainder >= patch_of(stage).lines)
            continue;
        struct chunk chunk;
        chunk.own = work + (solve->upper_at[tier - 1] + spot.remainder);
        chunk.above = work + (solve->upper_at[tier] + spot.remainder);
        chunk.factors = work + spot.remainder;
        chunk.stride = solve->upper_width;
        chunk.second_part = tier_length(stage->lines.length, tier) * solve->upper_width;
        place_chunk(&chunk, stage, tier, spot.quotient);
        solve_chunk(stage, &chunk, step, true);
    }
}

/* The tile's elements travel while the factors are worked out. */
TEAM void fetch_patch(const struct stage *stage, struct patch patch)
{
    const struct tridiagonal *solve = &stage->tridiagonal;
    const struct lines *lines = &stage->lines;
    EACH (item, 0, solve->deal.items) {
        struct spot spot = deal_item(&solve->deal, item);
        const real *line = FAR(const real, lines->data) +
                           line_start(lines, patch.first_line + lesser(spot.line, patch.lines - 1));
        FLATTEN
        for (unsigned node = 0; node < CHUNK; node++)
            fetch_soon(line + lesser((patch.first_chunk + spot.at) * CHUNK + node, lines->length - 1) *
                                  lines->stride);
    }
}

TEAM void tridiagonal_tile(const struct stage *stage, real *work)
{
    const struct tridiagonal *solve = &stage->tridiagonal;
    struct patch patch = patch_of(stage);
    if (TEAM_FETCHES)
        fetch_patch(stage, patch);
    EACH (line, 0, patch.lines)
        find_factors(stage, patch.first_line + line, work + line);
    NO_UNROLL
    for (uint32_t step = solve->first_step; step < solve->end_step; step++) {
        team_sync();
        uint32_t tier = lesser(step, 2 * solve->top - step);
        if (tier)
            solve_upper(stage, work, step, tier);
        else
            solve_lowest(stage, work, step);
    }
}
