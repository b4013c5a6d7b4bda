/* BFS on the GPU. */
#ifndef KERNELS_BFS_TILE_CUH
#define KERNELS_BFS_TILE_CUH

#include "kernels/bfs/thin.cuh"
#include "kernels/bfs/wide.cuh"

PORTABLE void bfs_clear(const bfs_params *bfs, uint32_t tile)
{
    auto *depths = global_at<int4>(bfs->depths, uint64_t{tile} * BFS_CLEAR_TILE / 4);
    for (uint32_t i = thread_index(); 4 * i < tile_share(bfs->vertices, BFS_CLEAR_TILE, tile);
         i += BLOCK_THREADS)
        depths[i] = make_int4(UNREACHED, UNREACHED, UNREACHED, UNREACHED);
}

PORTABLE void bfs_output_tile(const bfs_params *bfs, uint32_t tile, uint32_t *totals)
{
    uint32_t first = tile * bfs->output_tile, end = first + tile_share(bfs->vertices, bfs->output_tile, tile);
    uint32_t reached = 0, levels = 0;
    if (thread_index() < 2)
        totals[thread_index()] = 0;
    __syncthreads();
    NO_UNROLL
    for (; first < end; first += BFS_TILE) {
        handful vertices, depths, parents;
        bfs_take_vertices(first, end, vertices);
        bfs_load_depths(bfs, vertices, depths);
        UNROLL
        for (unsigned k = 0; k < BFS_EACH; k++)
            parents[k] = bfs->parents ? bfs_parent_out(bfs, vertices[k], depths[k]) : NO_VERTEX;
        UNROLL
        for (unsigned k = 0; k < BFS_EACH && vertices[k] >= 0; k++) {
            global<int32_t>(bfs->depths_out)[vertices[k]] = depths[k];
            if (bfs->parents)
                global<int32_t>(bfs->parents_out)[vertices[k]] = parents[k];
            reached += depths[k] != UNREACHED;
            levels = max(levels, uint32_t(depths[k]) + 1);
        }
    }
    atomicAdd(&totals[0], reached);
    atomicMax(&totals[1], levels);
    __syncthreads();
    if (thread_index() == 0) {
        word_add(&bfs->state->reached, totals[0]);
        word_max(&bfs->state->levels, totals[1]);
    }
}

PORTABLE void bfs_wide(const bfs_params *bfs, uint32_t stage, uint32_t tile, wide_arena *arena)
{
    auto depth = int32_t(global<const bfs_state>(bfs->state)->depth);
    handful found;
    if (stage == BFS_SEED)
        bfs_seed(bfs, tile, found);
    else if (stage == BFS_REWIND)
        bfs_rewind(bfs, tile, depth, found);
    else if (stage == BFS_PULL || stage == BFS_ADOPT)
        bfs_pull(bfs, stage, tile, depth, arena, found);
    else
        bfs_sweep_tile(bfs, stage, tile, depth, arena, found);
    if (stage < BFS_ADOPT)
        bfs_append_found(bfs, found, arena->found);
}

PORTABLE void bfs_tile(const void *params, uint32_t phase, uint32_t tile, void *arena)
{
    auto *bfs = static_cast<const bfs_params *>(params);
    if (phase == BFS_CLEAR)
        bfs_clear(bfs, tile);
    else if (phase == BFS_OUTPUT)
        bfs_output_tile(bfs, tile, static_cast<uint32_t *>(arena));
    else if (phase == BFS_THIN || phase == BFS_STRIDE)
        bfs_thin(bfs, phase == BFS_STRIDE, tile, static_cast<thin_arena *>(arena));
    else
        bfs_wide(bfs, phase, tile, static_cast<wide_arena *>(arena));
}

#endif
