/* A fitness of your own, by ask and tell: fits a damped oscillation to measurements. */
#include <lk.h>
#include <math.h>
#include <stdio.h>

enum { AMPLITUDE, DECAY, FREQUENCY, GENES };
enum { SIZE = 128, GENERATIONS = 100, SAMPLES = 50 };

static double curve(const double genome[GENES], int sample)
{
    double t = 0.1 * sample;
    return genome[AMPLITUDE] * exp(-genome[DECAY] * t) * cos(genome[FREQUENCY] * t);
}

/* Any code will do here. NaN would rank the genome last. */
static double squared_error(const double genome[GENES], const double measured[SAMPLES])
{
    double sum = 0;
    for (int sample = 0; sample < SAMPLES; sample++)
        sum += pow(curve(genome, sample) - measured[sample], 2);
    return sum;
}

int main(void)
{
    double measured[SAMPLES];
    for (int sample = 0; sample < SAMPLES; sample++)
        measured[sample] = curve((double[]){2, 0.5, 7}, sample);

    /* Reals are the default, and so is minimising. Each gene has a low and a high bound. */
    lk_ga_problem problem = {.genes = GENES, .size = SIZE, .bounds = (double[]){0, 10, 0, 5, 0, 20}};
    lk_policy policy = lk_policy_default();
    lk_client *lk;
    lk_population *population;
    if (lk_connect(NULL, &lk) || lk_population_create(lk, &problem, &population))
        goto failed;

    for (int generation = 0; generation <= GENERATIONS; generation++) {
        double genomes[SIZE][GENES], fitness[SIZE];
        if (lk_population_ask(population, policy, genomes))
            goto failed;
        for (int i = 0; i < SIZE; i++)
            fitness[i] = squared_error(genomes[i], measured);
        if (lk_population_tell(population, policy, fitness))
            goto failed;
    }

    double best[GENES];
    lk_ga_reading reading = {.best_genome = best};
    if (lk_population_read(population, policy, &reading))
        goto failed;
    printf("amplitude %.3f, decay %.3f, frequency %.3f: squared error %.2g\n", best[AMPLITUDE], best[DECAY],
           best[FREQUENCY], reading.best_fitness);
    lk_disconnect(lk);
    return 0;

failed:
    fprintf(stderr, "%s\n", lk_last_error(lk));
    lk_disconnect(lk);
    return 1;
}
