/* A build without CUDA sees no GPU, and so never asks for a peer. */
#include "bench/peers.h"

const char *peers_gpu(void)
{
    return NULL;
}

void peers_launch(struct figures *figures)
{
    (void)figures;
}

void peers_cusparse(struct figures *figures, const struct spmv_problem *problem)
{
    (void)figures, (void)problem;
}

void peers_control(struct figures *figures, enum peer_load load)
{
    (void)figures, (void)load;
}

void peers_green_context(struct figures *figures, unsigned sms)
{
    (void)figures, (void)sms;
}
