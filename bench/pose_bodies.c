/*
 * Random bodies of total mass 1 in a unit cube, and where the host's leapfrog takes them in double precision.
 * Where that would take long, only a sample feels forces, and the others coast. Such a job has few steps, in
 * which they stray too little to change those forces.
 */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "bench/bench.h"
#include "bench/pose.h"

enum { AXES = 3, VELOCITY = 3, MASS = 6 };

/* About a second of the host's time. More would give a larger sample. */
enum { MOST_PAIRS = 1 << 28 };

/* The error that a sampled body's acceleration may have, and one that none in the cube reaches. */
static const double PULL_SLACK = 2e-4, MOST_PULL = 4;

/* Of one sum in single precision, since positions and velocities stay below 1. */
static const double ROUNDING = FLT_EPSILON / 4;

typedef double body[LK_BODY_LENGTH];

static void drift(body *bodies, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (int axis = 0; axis < AXES; axis++)
            bodies[i][axis] += BODY_DT / 2 * bodies[i][VELOCITY + axis];
}

static void kick(body *bodies, size_t count, size_t target)
{
    double *own = bodies[target], ax = 0, ay = 0, az = 0;
    for (size_t i = 0; i < count; i++) {
        double dx = bodies[i][0] - own[0], dy = bodies[i][1] - own[1], dz = bodies[i][2] - own[2],
               square = dx * dx + dy * dy + dz * dz + BODY_SOFTENING * BODY_SOFTENING,
               weight = bodies[i][MASS] / (square * sqrt(square));
        ax += weight * dx;
        ay += weight * dy;
        az += weight * dz;
    }
    own[VELOCITY] += BODY_DT * ax;
    own[VELOCITY + 1] += BODY_DT * ay;
    own[VELOCITY + 2] += BODY_DT * az;
}

static void advance(body *bodies, size_t count, size_t stride, unsigned steps)
{
    for (unsigned step = 0; step < steps; step++) {
        drift(bodies, count);
        for (size_t i = 0; i < count; i += stride)
            kick(bodies, count, i);
        drift(bodies, count);
    }
}

/* A mass has none. */
static double *slack_of(size_t count, size_t stride, unsigned steps)
{
    double *slack = allocate(count, sizeof(body)), time = steps * BODY_DT;
    for (size_t i = 0; i < count; i++) {
        double speed = (i % stride ? MOST_PULL : PULL_SLACK) * time + steps * ROUNDING;
        for (int axis = 0; axis < AXES; axis++) {
            slack[i * LK_BODY_LENGTH + axis] = speed * time + 2 * steps * ROUNDING;
            slack[i * LK_BODY_LENGTH + VELOCITY + axis] = speed;
        }
    }
    return slack;
}

void pose_bodies(struct problem *problem, const char *source)
{
    size_t count = strtoul(source, NULL, 10), length = count * LK_BODY_LENGTH;
    double *y = random_vector(length);
    float *start = allocate(length, sizeof *start);
    for (size_t i = 0; i < length; i++) {
        start[i] = (float)(i % LK_BODY_LENGTH == MASS ? (1 + y[i]) / (double)count : y[i]);
        y[i] = start[i];
    }
    /* It is odd, so that the sample meets every lane of a warp. */
    size_t stride = count * count * problem->steps / MOST_PAIRS | 1;
    advance((body *)y, count, stride, problem->steps);
    problem->shape = BODIES;
    problem->element = LK_F32;
    problem->rows = (int64_t)length;
    problem->turns = problem->checked_turns = 1;
    problem->start = start;
    problem->y = y;
    problem->slack = slack_of(count, stride, problem->steps);
}
