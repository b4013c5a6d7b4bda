/* The kernels of the N-body peer. Between them a body is two float4s, and has drifted half of its next step.
 */
#ifndef BENCH_LEAPFROG_CUH
#define BENCH_LEAPFROG_CUH

#include "bench/overlap.cuh"

/* Sources in shared memory at a time. More need fewer barriers, and leave room for fewer blocks. */
constexpr unsigned TILE_BODIES = 1024;

constexpr unsigned WARP_LANES = 32;
constexpr float HALF_DT = BODY_DT / 2;

struct leap {
    const float4 *from; /* positions, with the mass in w */
    float4 *to, *velocities;
    float *rows;    /* or null, in all steps but a job's last */
    unsigned count; /* a multiple of TILE_BODIES */
    overlap how;
};

__device__ inline float4 drifted(float4 body, float4 velocity)
{
    return {fmaf(HALF_DT, velocity.x, body.x), fmaf(HALF_DT, velocity.y, body.y),
            fmaf(HALF_DT, velocity.z, body.z), body.w};
}

/* Comes before a job's first step, with a thread for each body. */
static __global__ void unpack_rows(leap now)
{
    begin_step(now.how);
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    const float *row = now.rows + i * LK_BODY_LENGTH;
    float4 velocity{row[3], row[4], row[5], 0};
    now.to[i] = drifted({row[0], row[1], row[2], row[6]}, velocity);
    now.velocities[i] = velocity;
}

/* The whole block calls this. Asynchronous copies have all of a thread's loads in flight at once. */
__device__ inline void stage_tile(float4 *tile, const float4 *from)
{
    for (unsigned i = threadIdx.x; i < TILE_BODIES; i += blockDim.x) {
#if __CUDA_ARCH__ >= 800
        auto place = static_cast<unsigned>(__cvta_generic_to_shared(tile + i));
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(place), "l"(from + i) : "memory");
#else
        tile[i] = from[i];
#endif
    }
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
    __syncthreads();
}

/* 13 instructions. The softening keeps the square far from the denormals. */
__device__ inline void add_pull(float3 &pull, float4 target, float4 source)
{
    constexpr float SOFTENING_SQUARED = BODY_SOFTENING * BODY_SOFTENING;
    float dx = source.x - target.x, dy = source.y - target.y, dz = source.z - target.z;
    float square = fmaf(dz, dz, fmaf(dy, dy, fmaf(dx, dx, SOFTENING_SQUARED))), inverse = 0;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(square));
    float weight = source.w * inverse * (inverse * inverse);
    pull = {fmaf(weight, dx, pull.x), fmaf(weight, dy, pull.y), fmaf(weight, dz, pull.z)};
}

/* How many sums a block leaves in shared memory for each of its bodies. They take the tile's place. */
__host__ __device__ inline unsigned sums_a_body(unsigned threads, unsigned team)
{
    return threads / WARP_LANES < team ? threads / WARP_LANES : team;
}

/* Adds up what a team's members in one warp have found, and leaves it in `sums`, as [group][body][team]. */
template <unsigned BODIES> __device__ void share_pulls(float3 (&pulls)[BODIES], unsigned teams, float4 *sums)
{
    for (unsigned gap = teams; gap < WARP_LANES; gap *= 2)
#pragma unroll
        for (unsigned b = 0; b < BODIES; b++) {
            pulls[b].x += __shfl_xor_sync(~0U, pulls[b].x, gap);
            pulls[b].y += __shfl_xor_sync(~0U, pulls[b].y, gap);
            pulls[b].z += __shfl_xor_sync(~0U, pulls[b].z, gap);
        }
    unsigned width = teams < WARP_LANES ? WARP_LANES : teams;
    unsigned group = threadIdx.x >> (__ffs(width) - 1), team = threadIdx.x & (width - 1);
    if (team < teams)
#pragma unroll
        for (unsigned b = 0; b < BODIES; b++)
            sums[(group * BODIES + b) * teams + team] = {pulls[b].x, pulls[b].y, pulls[b].z, 0};
    __syncthreads();
}

__device__ inline void kick_and_drift(const leap &now, unsigned i, float4 body, float4 velocity, float3 pull)
{
    constexpr float DT = BODY_DT;
    velocity = {fmaf(DT, pull.x, velocity.x), fmaf(DT, pull.y, velocity.y), fmaf(DT, pull.z, velocity.z), 0};
    body = drifted(body, velocity);
    if (!now.rows) {
        now.to[i] = drifted(body, velocity);
        now.velocities[i] = velocity;
        return;
    }
    float *row = now.rows + i * LK_BODY_LENGTH;
    row[0] = body.x, row[1] = body.y, row[2] = body.z;
    row[3] = velocity.x, row[4] = velocity.y, row[5] = velocity.z;
}

/*
 * One step. A team of TEAM threads has BODIES bodies, and each member sums over every TEAM-th source.
 * Neighbouring threads are in different teams, so that they read the same source. Blocks are a power of two.
 * The bounds leave a thread 64 registers, or 128 for the most bodies.
 */
template <unsigned TEAM, unsigned BODIES>
__global__ void __launch_bounds__(BODIES > 4 ? 512 : 1024, 1) leapfrog(leap now)
{
    static_assert(BODIES <= TEAM, "each thread moves one body at most");
    [[maybe_unused]] constexpr unsigned UNROLLED_SOURCES = 32 / BODIES;
    __shared__ float4 tile[TILE_BODIES];
    unsigned teams = blockDim.x / TEAM, bodies = teams * BODIES, first = blockIdx.x * bodies;
    unsigned team = threadIdx.x & (teams - 1), member = threadIdx.x >> (__ffs(teams) - 1);
    bool moves = threadIdx.x < bodies;
    begin_step(now.how);

    /* These loads wait along with the first tile's. */
    float4 targets[BODIES], body{}, velocity{};
    float3 pulls[BODIES] = {};
#pragma unroll
    for (unsigned b = 0; b < BODIES; b++)
        targets[b] = now.from[first + b * teams + team];
    if (moves) {
        body = now.from[first + threadIdx.x];
        velocity = now.velocities[first + threadIdx.x];
    }

    for (unsigned done = 0; done < now.count; done += TILE_BODIES) {
        stage_tile(tile, now.from + done);
        const float4 *sources = tile + member;
#pragma unroll UNROLLED_SOURCES
        for (unsigned i = 0; i < TILE_BODIES; i += TEAM) {
            float4 source = sources[i];
#pragma unroll
            for (unsigned b = 0; b < BODIES; b++)
                add_pull(pulls[b], targets[b], source);
        }
        __syncthreads();
    }

    float3 pull = pulls[0];
    if (TEAM > 1) {
        share_pulls(pulls, teams, tile);
        pull = {};
        unsigned groups = moves ? sums_a_body(blockDim.x, TEAM) : 0;
#pragma unroll 4
        for (unsigned group = 0; group < groups; group++) {
            float4 sum = tile[group * bodies + threadIdx.x];
            pull = {pull.x + sum.x, pull.y + sum.y, pull.z + sum.z};
        }
    }
    if (moves)
        kick_and_drift(now, first + threadIdx.x, body, velocity, pull);
}

#endif
