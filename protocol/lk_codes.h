/* The codes that lkd and its clients share. Installed beside lk.h, which includes it. */
#ifndef LK_CODES_H
#define LK_CODES_H

/* What became of a request or a job. The numbers travel in messages and ring entries. */
typedef enum lk_status {
    LK_OK = 0,
    LK_LATE = 1,              /* done, and the output is valid, but after the deadline */
    LK_PENDING = 2,           /* not done yet: poll or wait again */
    LK_CANCELLED = 3,         /* ended early; the output is undefined */
    LK_ERR_ARGUMENT = 4,      /* an argument is missing, of the wrong type, or out of range */
    LK_ERR_HANDLE = 5,        /* the connection holds no such object, plan or job */
    LK_ERR_NOT_FOUND = 6,     /* no method, kind, type, partition or object has that name */
    LK_ERR_EXISTS = 7,        /* the name is taken */
    LK_ERR_LIMIT = 8,         /* past one of the stated limits */
    LK_ERR_MEMORY = 9,        /* out of host or device memory */
    LK_ERR_FULL = 10,         /* a queue is full: collect or cancel some jobs first */
    LK_ERR_PROTOCOL = 11,     /* a malformed message or ring entry */
    LK_ERR_NO_DAEMON = 12,    /* nothing listens on the socket */
    LK_ERR_DISCONNECTED = 13, /* the daemon is stopping, or has gone */
    LK_ERR_DEVICE = 14,       /* the GPU or its driver failed */
    LK_ERR_SYSTEM = 15,       /* a system call failed */
    LK_REFUSED = 16,          /* not run, since it could not have met its deadline; the output is untouched */
    LK_TIMED_OUT = 17,        /* ended at its time limit; the output is undefined */
    LK_ERR_DENIED = 18,       /* this user may not do that */
    LK_ERR_QUOTA = 19,        /* past one of this user's quotas */
    LK_ERR_FAULT = 20, /* the device faulted or a tile never ended, so lkd exits; outputs are undefined */
    /* A chain's own verdicts. It has its results, and the output is as far as it got. */
    LK_NOT_CONVERGED = 21, /* the method stopped short of its tolerance */
    LK_BREAKDOWN = 22      /* the method cannot go on with this input */
} lk_status;

/* What a buffer holds. A step reads LK_BYTES as the type that it needs, and as LK_F64 where any would do. */
typedef enum lk_element {
    LK_BYTES,
    LK_U8,
    LK_I32,
    LK_U32,
    LK_I64,
    LK_U64,
    LK_F32,
    LK_F64,
    LK_C64, /* complex: two LK_F32, the real part first */
    LK_C128 /* complex: two LK_F64 */
} lk_element;

/* Where a buffer lives. */
typedef enum lk_place {
    LK_SHARED, /* host memory that client, daemon and GPU all map: small inputs and outputs of a hot loop */
    LK_DEVICE, /* GPU memory: large vectors, and whatever stays between jobs */
    LK_EXPORTABLE /* GPU memory that the client can map too. It takes whole pages, of 2 MiB on most cards */
} lk_place;

/* What a genetic algorithm optimises. docs/ga.md gives the formulas. */
typedef enum lk_fitness {
    LK_FITNESS_OWN, /* the client works it out, by ask and tell */
    LK_FITNESS_ONEMAX,
    LK_FITNESS_SPHERE,
    LK_FITNESS_RASTRIGIN,
    LK_FITNESS_ROSENBROCK,
    LK_FITNESS_ACKLEY,
    LK_FITNESS_TSP /* the length of a closed tour */
} lk_fitness;

typedef enum lk_genome {
    LK_GENOME_AUTO,       /* bits for onemax, a permutation for a tour, else reals */
    LK_GENOME_BITS,       /* LK_U8, each 0 or 1 */
    LK_GENOME_INTEGERS,   /* LK_I32 */
    LK_GENOME_REALS,      /* LK_F32 or LK_F64 */
    LK_GENOME_PERMUTATION /* LK_I32: each number from 0 once */
} lk_genome;

typedef enum lk_goal {
    LK_GOAL_AUTO, /* onemax is maximised, and all else minimised */
    LK_MINIMISE,
    LK_MAXIMISE
} lk_goal;

typedef enum lk_crossover {
    LK_CROSSOVER_AUTO,
    LK_CROSSOVER_ONE_POINT,
    LK_CROSSOVER_TWO_POINT,
    LK_CROSSOVER_UNIFORM,
    LK_CROSSOVER_SBX,  /* simulated binary, for integers and reals */
    LK_CROSSOVER_ORDER /* the only one for permutations */
} lk_crossover;

typedef enum lk_mutation {
    LK_MUTATION_AUTO,
    LK_MUTATION_FLIP,     /* for bits */
    LK_MUTATION_RESET,    /* for all but permutations */
    LK_MUTATION_GAUSSIAN, /* this and the next for integers and reals */
    LK_MUTATION_POLYNOMIAL,
    LK_MUTATION_SWAP, /* this and the next for permutations */
    LK_MUTATION_INVERSION
} lk_mutation;

typedef enum lk_local_search {
    LK_LOCAL_SEARCH_AUTO, /* on where tours are minimised */
    LK_LOCAL_SEARCH_ON,
    LK_LOCAL_SEARCH_OFF
} lk_local_search;

/* Why a job of generations ended. If several hold, the highest of the first three counts. */
typedef enum lk_ga_stop { LK_STOP_GENERATIONS, LK_STOP_STALL, LK_STOP_TARGET, LK_STOP_BUDGET } lk_ga_stop;

#define LK_BODY_LENGTH 7 /* elements in a row of an N-body job: x, y, z, vx, vy, vz and mass */
#define LK_MAX_BODIES (1 << 24)

#define LK_UUID_BYTES 16   /* of a GPU's identity */
#define LK_MAX_NAME 63     /* bytes in the name of a partition or an object */
#define LK_MAX_INPUTS 3    /* scalars that a job may carry */
#define LK_MAX_RESULTS 3   /* scalars that a job may return */
#define LK_MAX_AXES 3      /* of a kernel's range */
#define LK_MAX_JOBS 1024   /* jobs that one connection may have outstanding */
#define LK_MAX_PRIORITY 99 /* and the least is its negative */

#endif
