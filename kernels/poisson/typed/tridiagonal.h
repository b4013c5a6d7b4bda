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

    bool is_wanted;  /* or the thread only keeps its warp company */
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

/* A node past the end shares the last one's place, which is cheaper than a test. */
TEAM real *node_at(const struct chunk *chunk, unsigned node)
{
    return chunk->own + lesser(node, chunk->nodes - 1) * chunk->stride;
}

TEAM void load_chunk(const struct chunk *chunk, real *v)
{
    FLATTEN
    for (unsigned node = 0; node < CHUNK; node++)
        v[node] = *node_at(chunk, node);
    if (chunk->second_part) {
        FLATTEN
        for (unsigned node = 0; node < CHUNK; node++)
            v[node] += node_at(chunk, node)[chunk->second_part];
    }
    v[CHUNK] = 0;
}

/* Leaves in v[0] and v[CHUNK] what the chunk adds to its own first node and to the next chunk's. */
TEAM void eliminate(const struct chunk *chunk, real *v, bool may_end)
{
    FLATTEN
    for (unsigned node = 1; node < CHUNK; node++)
        v[node] = may_end && node >= chunk->nodes ? 0 : v[node];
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
}

/*
 * Going down, a thread eliminates once more, which is cheaper than to keep the right-hand sides. It has done
 * so on the way up, so it need not wait for that. In the upper tiers most warps have a chunk that ends a
 * line, so all chunks there take the general way.
 */
TEAM void solve_chunk(const struct stage *stage, struct chunk *chunk, struct turn turn, bool is_upper)
{
    const struct tridiagonal *solve = &stage->tridiagonal;
    bool is_again = turn.share->tag > solve->top && turn.share != solve->steps,
         may_end = is_upper || chunk->nodes <= CHUNK;
    real v[CHUNK + 1];
    if (is_upper && !is_again)
        (void)turn_await(turn);
    /* A thread that only keeps company reads another's nodes, to no effect. */
    if (!LK_RACECHECK || chunk->is_wanted)
        load_chunk(chunk, v);
    if (!is_upper && !is_again)
        (void)turn_await(turn);
    if (may_end)
        eliminate(chunk, v, true);
    else
        eliminate(chunk, v, false);
    if (is_again)
        (void)turn_await(turn);
    if (!chunk->is_wanted)
        return;
    uint32_t step = turn.share->tag;
    if (step < solve->top) {
        real *second = chunk->above + tier_length(stage->lines.length, step + 1) * solve->upper_width;
        chunk->above[0] = v[0];
        second[chunk->to_next] = v[CHUNK];
        return;
    }
    chunk->width = afresh(&solve->tile_lines.value);
    if (step == solve->top) {
        v[0] = v[CHUNK] = (v[0] + v[CHUNK]) * chunk->factors[TOP_GAIN * chunk->width];
    } else {
        v[0] = chunk->above[0];
        v[CHUNK] = chunk->above[chunk->to_next];
    }
    if (may_end)
        substitute(chunk, v, true);
    else
        substitute(chunk, v, false);
    chunk->stride = afresh(is_upper ? &solve->upper_width : &stage->lines.stride);
    /* Backwards, so that the last node has the last word in its place. */
    FLATTEN
    for (unsigned node = CHUNK; node-- > 0;)
        *node_at(chunk, node) = v[node];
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

TEAM uint32_t tier_of(const struct stage *stage, struct turn turn)
{
    return lesser(turn.share->tag, 2 * stage->tridiagonal.top - turn.share->tag);
}

TEAM void solve_lowest(const struct stage *stage, real *work, struct turn turn)
{
    const struct tridiagonal *solve = &stage->tridiagonal;
    EACH_IN (turn) {
        struct patch patch = patch_of(stage);
        struct spot spot = deal_item(&solve->deal, turn_item(turn));
        uint32_t column = lesser(spot.line, patch.lines - 1), line = patch.first_line + column;
        uint32_t at = patch.first_chunk + spot.at, last = tier_length(stage->lines.length, 1) - 1;
        struct chunk chunk;
        chunk.is_wanted = turn_has_item(turn) && spot.line < patch.lines && at <= last;
        chunk.own = FAR_AT(real, stage->lines.data, line_start(&stage->lines, line));
        chunk.above = solve->upper ? (real *)solve->upper + line : work + (solve->upper_at[0] + column);
        chunk.factors = work + column;
        chunk.stride = stage->lines.stride;
        chunk.second_part = solve->second_part;
        place_chunk(&chunk, stage, 0, lesser(at, last));
        solve_chunk(stage, &chunk, turn, false);
    }
}

TEAM void solve_upper(const struct stage *stage, real *work, struct turn turn)
{
    const struct tridiagonal *solve = &stage->tridiagonal;
    EACH_IN (turn) {
        struct split spot = divide(turn_item(turn), &solve->tile_lines);
        uint32_t tier = tier_of(stage, turn), column = lesser(spot.remainder, patch_of(stage).lines - 1);
        struct chunk chunk;
        chunk.is_wanted = turn_has_item(turn) && column == spot.remainder;
        chunk.own = work + (solve->upper_at[tier - 1] + column);
        chunk.above = work + (solve->upper_at[tier] + column);
        chunk.factors = work + column;
        chunk.stride = solve->upper_width;
        chunk.second_part = tier_length(stage->lines.length, tier) * solve->upper_width;
        place_chunk(&chunk, stage, tier, spot.quotient);
        solve_chunk(stage, &chunk, turn, true);
    }
}

TEAM void factors_tile(const struct stage *stage, real *work)
{
    struct patch patch = patch_of(stage);
    EACH_FROM_LAST (line, patch.lines)
        find_factors(stage, patch.first_line + line, work + line);
}

struct piece {
    alignas(16) uint64_t words[2];
};

TEAM void tridiagonal_tile(const struct stage *stage, real *work)
{
    const struct tridiagonal *solve = &stage->tridiagonal;
    if (!solve->table)
        factors_tile(stage, work);
    /* NOLINTBEGIN(clang-analyzer-core.NullDereference): no table, no pieces */
    EACH_FROM_LAST (i, solve->table_pieces)
        ((struct piece *)work)[i] =
            FAR(const struct piece, solve->table)[stage->tile * solve->table_pieces + i];
    /* NOLINTEND(clang-analyzer-core.NullDereference) */
    NO_UNROLL
    for (const struct share *step = solve->steps; step->items; step++) {
        stage = anew(stage);
        step = anew(step);
        struct turn turn = turn_of(step);
        if (!turn_is_mine(turn))
            continue;
        if (tier_of(stage, turn))
            solve_upper(stage, work, turn);
        else
            solve_lowest(stage, work, turn);
    }
}
