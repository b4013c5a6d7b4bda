#include "client/lkctl/bodies.h"

#include <math.h>

#include "client/lkctl/grid.h"
#include "client/lkctl/object.h"

#define POSITION(axis, number)                                                            \
    {                                                                                     \
        axis, " " axis " r" axis " pos" axis " position" axis " x" number " r" number " " \
    }
#define VELOCITY(axis, number, letter)                                                         \
    {                                                                                          \
        "v" axis, " v" axis " vel" axis " velocity" axis " " axis "vel " axis "velocity " axis \
                  "dot v" number " " letter " "                                                \
    }

const struct column body_columns[LK_BODY_LENGTH + 1] = {POSITION("x", "1"),
                                                        POSITION("y", "2"),
                                                        POSITION("z", "3"),
                                                        VELOCITY("x", "1", "u"),
                                                        VELOCITY("y", "2", "v"),
                                                        VELOCITY("z", "3", "w"),
                                                        {"mass", " mass m masses weight "}};

static enum exit_status fetch(const struct session *session, const char *source, struct grid *bodies)
{
    struct format_error error;
    if (!is_loaded(source))
        return grid_load_as(source, &(struct grid_request){LK_F64, .columns = body_columns}, bodies, &error)
                   ? EXIT_DONE
                   : FAIL_WITH(EXIT_USAGE, "%s", error.text);
    enum exit_status status = grid_read(session, source, bodies);
    if (!status && bodies->array.length % LK_BODY_LENGTH != 0)
        return FAIL_WITH(EXIT_USAGE, "%s: %zu values, but each body needs %d: x,y,z,vx,vy,vz,mass", source,
                         bodies->array.length, LK_BODY_LENGTH);
    return status;
}

size_t bodies_find_not_finite(const struct array *bodies)
{
    size_t index = 0;
    while (index < bodies->length && isfinite(bodies->values[index]))
        index++;
    return index;
}

static enum exit_status round_values(lk_element precision, const char *name, struct array *bodies)
{
    for (size_t i = 0; i < bodies->length; i++) {
        double value = bodies->values[i];
        bodies->values[i] = precision == LK_F32 ? (float)value : value;
        if (!isfinite(bodies->values[i]))
            return FAIL_WITH(
                EXIT_USAGE, "%s: %s in row %zu, counted from 1, is %g%s", name,
                body_columns[i % LK_BODY_LENGTH].name, i / LK_BODY_LENGTH + 1, isnan(value) ? NAN : value,
                isfinite(value) ? ", too large for single precision: use double" : ": make it finite");
    }
    return EXIT_DONE;
}

enum exit_status bodies_read(const struct session *session, const char *source, struct grid *bodies)
{
    const char *name = source_name(source);
    enum exit_status status = fetch(session, source, bodies);
    if (status)
        return status;
    size_t count = bodies->array.length / LK_BODY_LENGTH;
    if (bodies->array.is_complex)
        return FAIL_WITH(EXIT_USAGE, "%s: the values are complex: give real ones", name);
    if (count == 0 || count > LK_MAX_BODIES)
        return FAIL_WITH(EXIT_USAGE, "%s: %zu bodies, but nbody takes 1 to %d", name, count, LK_MAX_BODIES);
    return round_values(session->options.precision, name, &bodies->array);
}

double bodies_energy(const struct array *bodies, double gravity, double softening)
{
    const double *end = bodies->values + bodies->length;
    double energy = 0;
    for (const double *body = bodies->values; body < end; body += LK_BODY_LENGTH) {
        const double *r = body + BODY_POSITION, *v = body + BODY_VELOCITY;
        double potential = 0;
        for (const double *other = bodies->values; other < body; other += LK_BODY_LENGTH) {
            double dx = other[0] - r[0], dy = other[1] - r[1], dz = other[2] - r[2];
            potential += other[BODY_MASS] / sqrt(dx * dx + dy * dy + dz * dz + softening * softening);
        }
        energy += body[BODY_MASS] * ((v[0] * v[0] + v[1] * v[1] + v[2] * v[2]) / 2 - gravity * potential);
    }
    return energy;
}
