#include "client/lkctl/solver.h"

#include "client/choices.h"
#include "client/formats/output.h"
#include "client/lkctl/tuning.h"

enum exit_status solver_check(const struct session *session)
{
    const struct options *options = &session->options;
    struct format_error error;
    if (!options->tune)
        return EXIT_DONE;
    const char *const others[][2] = {{"-o", options->output},
                                     {"the RHS", session->operands[0]},
                                     {"--boundary-values", options->boundary_values}};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (others[i][1] && output_is_same(options->tune, others[i][1]))
            return FAIL_WITH(EXIT_USAGE,
                             "--tune would overwrite %s, which is also %s: give each its own file",
                             options->tune, others[i][0]);
    return tuning_check_path(options->tune, &error) ? EXIT_DONE : FAIL_WITH(EXIT_USAGE, "%s", error.text);
}

enum exit_status solver_options(const struct options *options, lk_solver_options *wanted)
{
    struct format_error error;
    *wanted = (lk_solver_options){0};
    if (options->tuned && !tuning_load(options->tuned, wanted, &error))
        return FAIL_WITH(EXIT_USAGE, "%s", error.text);
    if (options->method && wanted->method && options->method != wanted->method)
        return FAIL_WITH(EXIT_USAGE, "%s is for the method %s, not %s: leave out --method, or --tune again",
                         options->tuned, method_names[wanted->method], method_names[options->method]);
    if (options->method)
        wanted->method = options->method;
    return EXIT_DONE;
}

static enum exit_status tune(const struct session *session, lk_place place, lk_poisson_problem *problem)
{
    struct format_error error;
    lk_solver_options best;
    lk_status outcome = lk_poisson_tune(session->client, session_policy(session), problem, place, &best);
    if (outcome != LK_OK)
        return session_check(session, outcome, NULL);
    problem->options = best;
    return tuning_save(session->options.tune, &best, &error) ? EXIT_DONE
                                                             : FAIL_WITH(EXIT_USAGE, "%s", error.text);
}

enum exit_status solver_create(const struct session *session, const struct problem *problem,
                               lk_solver_options wanted, lk_place place, lk_solver **solver)
{
    lk_poisson_problem full = problem->lk;
    full.options = wanted;
    enum exit_status status = session->options.tune ? tune(session, place, &full) : EXIT_DONE;
    return status ? status : session_check(session, lk_solver_create(session->client, &full, solver), NULL);
}
