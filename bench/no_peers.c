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

void peers_workload(struct figures *each, const struct workload *workload)
{
    (void)each, (void)workload;
}

void peers_evolution(struct figures *figures, const struct evolution *model)
{
    (void)figures, (void)model;
}

void peers_control(struct figures *figures, enum peer_load load, const struct workload *repeated)
{
    (void)figures, (void)load, (void)repeated;
}

void peers_green_context(struct figures *figures, unsigned sms)
{
    (void)figures, (void)sms;
}
