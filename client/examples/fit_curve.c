/*
 * A fitness from a kernel: fits a damped oscillation to the x and y columns of a CSV file, in one job.
 *
 *     cc fit_curve.c -o fit_curve $(pkg-config --cflags --libs lk) -lm
 *     lkd -- ./fit_curve measurements.csv
 */
#include <ctype.h>
#include <errno.h>
#include <lk.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/*
 * The module, as text, so that the program needs no other file. Only the decay and the frequency are genes.
 * The curve is linear in the rest, so the kernel solves for those by least squares. Where it cannot, the
 * error is NaN, which ranks last.
 */
#define MODULE(...) "#include <lk_module.h>\n" #__VA_ARGS__
// clang-format off
static const char module[] = MODULE(
    enum { MOST_POINTS = 10000, SIZE = 1024 };

    typedef struct { double c, s; } wave;

    static wave wave_at(const double *genome, double t)
    {
        double envelope = exp(-genome[0] * t), angle = exp(genome[1]) * t;
        wave at = {envelope * cos(angle), envelope * sin(angle)};
        return at;
    }

    LK_KERNEL(oscillation_error, (i), "how far a damped oscillation is from the points",
              LK_READ_ARRAY(double, genomes, "each one's decay, and the logarithm of its frequency"),
              LK_WRITE(double, fitness, "the root mean square error"),
              LK_READ_ARRAY(double, t, "of the points, from 0 to 1"),
              LK_READ_ARRAY(double, y, "of the points"),
              LK_WRITE_ARRAY(double, weights, "each one's cosine, sine and offset"))
    {
        /* While the module is loaded, any user can run this, on buffers of any length. */
        if (t_length > MOST_POINTS || i >= SIZE || y_length < t_length ||
            genomes_length < 2 * (i + 1) || weights_length < 3 * (i + 1)) {
            fitness[i] = NAN;
            return;
        }
        double n = (double)t_length, c = 0, s = 0, mean = 0, cc = 0, cs = 0, ss = 0, cy = 0, sy = 0;
        for (int64_t k = 0; k < t_length; k++) {
            wave w = wave_at(&genomes[2 * i], t[k]);
            c += w.c, s += w.s, mean += y[k] / n;
            cc += w.c * w.c, cs += w.c * w.s, ss += w.s * w.s, cy += w.c * y[k], sy += w.s * y[k];
        }
        cc -= c * c / n, cs -= c * s / n, ss -= s * s / n, cy -= c * mean, sy -= s * mean;
        double a = (cy * ss - sy * cs) / (cc * ss - cs * cs), b = (sy - a * cs) / ss;
        double offset = mean - (a * c + b * s) / n, squares = 0;
        for (int64_t k = 0; k < t_length; k++) {
            wave w = wave_at(&genomes[2 * i], t[k]);
            double miss = a * w.c + b * w.s + offset - y[k];
            squares += miss * miss;
        }
        weights[3 * i] = a, weights[3 * i + 1] = b, weights[3 * i + 2] = offset;
        fitness[i] = sqrt(squares / n);
    }
);
// clang-format on

enum { DECAY, LOG_FREQUENCY, GENES };
enum { COSINE, SINE, OFFSET, WEIGHTS };

/* The module has the bounds SIZE and MOST_POINTS too: raise them in both places. */
enum { SIZE = 1024, MOST_GENERATIONS = 300, STALL = 20 };

/* Five unknowns need six points. One thread goes through them all, so their number bounds a tile. */
enum { LEAST_POINTS = 6, MOST_POINTS = 10000, LONGEST_LINE = 1024 };

struct points {
    double x[MOST_POINTS], y[MOST_POINTS];
    size_t count;
};

/* ---- Reading the file ---- */

/* Where semicolons part the fields, a comma is a decimal point. Fortran writes D for E. */
static bool read_number(char *field, double *number)
{
    char *comma = strchr(field, ','), *exponent = strpbrk(field, "dD"), *start = field + strspn(field, " \""),
         *end;
    if (comma)
        *comma = '.';
    if (exponent)
        *exponent = 'e';
    *number = strtod(start, &end);
    return end != start && !end[strspn(end, " \"")] && isfinite(*number);
}

/* Returns what is wrong with the line, or NULL. Lines without a number may come before the first point. */
static const char *take_line(char *line, struct points *points)
{
    line += strncmp(line, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0; /* a byte-order mark */
    line += strspn(line, " ");
    bool is_comment = *line == '#' && !isupper((unsigned char)line[1]); /* unlike a spreadsheet's #N/A */
    if (is_comment || !line[strspn(line, " \t,;\"")])
        return NULL;
    const char *separator = strchr(line, ';')    ? ";"
                            : strchr(line, '\t') ? "\t"
                            : strchr(line, ',')  ? ","
                                                 : " ";
    bool is_ambiguous = *separator == '\t' && strchr(line, ',');
    double values[2];
    int fields = 0, numbers = 0;
    /* Empty fields count, except at the end and in a run of spaces. */
    for (char *next; line[strspn(line, " \t,;\"")]; line = next + strspn(next, " ")) {
        next = line + strcspn(line, separator);
        if (*next)
            *next++ = '\0';
        numbers += read_number(line, &values[fields++ % 2]);
    }
    if (!numbers && !points->count)
        return NULL;
    if (is_ambiguous)
        return "between tabs a comma is ambiguous: write numbers as in 1234.5";
    if (fields != 2)
        return "expected two columns, x and y";
    if (numbers != 2)
        return "x and y must both be finite numbers, as in -1234.5";
    if (points->count == MOST_POINTS)
        return "there are more than 10000 points: thin them out";
    points->x[points->count] = values[0];
    points->y[points->count++] = values[1];
    return NULL;
}

/* Lines end with LF, CRLF or CR. Returns what is wrong, or NULL, and leaves `*number` at that line. */
static const char *read_lines(FILE *file, struct points *points, long *number)
{
    char line[LONGEST_LINE];
    size_t length = 0;
    for (int c = 0, before = 0; c != EOF; before = c) {
        c = getc(file);
        if (c == '\0')
            return "this is not plain text: save it as CSV in UTF-8";
        if (c != '\n' && c != '\r' && c != EOF) {
            line[length++] = (char)c;
            if (length == sizeof line)
                return "the line is too long for two numbers";
        } else if (c != '\n' || before != '\r') {
            line[length] = '\0';
            const char *wrong = take_line(line, points);
            if (wrong)
                return wrong;
            length = 0;
            ++*number;
        }
    }
    return NULL;
}

static bool read_points(const char *path, struct points *points)
{
    long line = 1;
    FILE *file = fopen(path, "rb");
    const char *wrong = file ? read_lines(file, points, &line) : NULL;
    bool is_read = file && !ferror(file);
    if (!is_read)
        fprintf(stderr, "fit_curve: cannot read %s: %s\n", path, strerror(errno));
    else if (wrong)
        fprintf(stderr, "fit_curve: %s:%ld: %s\n", path, line, wrong);
    else if (points->count < LEAST_POINTS)
        fprintf(stderr, "fit_curve: %s has %zu lines of x and y, and a fit needs %d\n", path, points->count,
                LEAST_POINTS);
    if (file)
        fclose(file);
    return is_read && !wrong && points->count >= LEAST_POINTS;
}

/* ---- Fitting ---- */

struct fit {
    double genome[GENES], weights[WEIGHTS], error;
    long generations;
};

static lk_status upload(lk_client *lk, const double *values, size_t count, lk_buffer **buffer)
{
    lk_status status = lk_buffer_create_typed(lk, LK_DEVICE, LK_F64, count, buffer);
    return status ? status : lk_buffer_write(*buffer, 0, values, count * sizeof *values);
}

/* x must run from 0 to 1. What this makes ends with the client. */
static bool fit_points(lk_client *lk, const struct points *points, struct fit *fit)
{
    lk_buffer *t, *y, *weights;
    if (lk_module_load_source(lk, "fit_curve", module, strlen(module), NULL, NULL) ||
        upload(lk, points->x, points->count, &t) || upload(lk, points->y, points->count, &y) ||
        lk_buffer_create_typed(lk, LK_DEVICE, LK_F64, SIZE * WEIGHTS, &weights))
        return false;

    /* From one radian in all, up to half a turn from one point to the next. */
    double bounds[] = {-5, 50, 0, log(acos(-1) * (double)(points->count - 1))};
    lk_ga_problem problem = {.genes = GENES, .size = SIZE, .bounds = bounds};
    lk_arg args[] = {lk_arg_buffer("t", t), lk_arg_buffer("y", y), lk_arg_buffer("weights", weights)};
    lk_ga ga = {.generations = MOST_GENERATIONS,
                .stall = STALL,
                .kernel = "oscillation_error",
                .args = args,
                .arg_count = sizeof args / sizeof *args};
    double errors[SIZE];
    lk_ga_reading reading = {.best_genome = fit->genome, .fitness = errors};
    if (lk_ga_once(lk, lk_policy_default(), &problem, &ga, &reading))
        return false;

    /* The best lives on as an elite, so its weights are among those of the last generation. */
    size_t best = 0;
    while (best < SIZE - 1 && errors[best] != reading.best_fitness)
        best++;
    fit->error = reading.best_fitness;
    fit->generations = (long)reading.generation;
    return !lk_buffer_read(weights, best * sizeof fit->weights, fit->weights, sizeof fit->weights);
}

int main(int argc, char **argv)
{
    static struct points points;
    if (argc != 2 || *argv[1] == '-') {
        fprintf(stderr, "usage: fit_curve FILE.csv, with x and then y on each line\n");
        return 2;
    }
    if (!read_points(argv[1], &points))
        return 1;
    double first = INFINITY, last = -INFINITY;
    for (size_t k = 0; k < points.count; k++) {
        first = fmin(first, points.x[k]);
        last = fmax(last, points.x[k]);
    }
    if (first == last) {
        fprintf(stderr, "fit_curve: %s has the same x on every line\n", argv[1]);
        return 1;
    }
    for (size_t k = 0; k < points.count; k++)
        points.x[k] = (points.x[k] - first) / (last - first);

    lk_client *lk;
    struct fit fit;
    bool has_run = !lk_connect(NULL, &lk) && fit_points(lk, &points, &fit);
    if (!has_run || !isfinite(fit.error)) {
        fprintf(stderr, "fit_curve: %s\n",
                has_run ? "the numbers are too large: scale them" : lk_last_error(lk));
        lk_disconnect(lk);
        return 1;
    }
    lk_disconnect(lk);
    printf("y = offset + amplitude exp(-decay t) cos(frequency t + phase), with t = x - %.15g\n", first);
    printf("offset %.6g, amplitude %.6g, decay %.6g, frequency %.6g, phase %.6g\n", fit.weights[OFFSET],
           hypot(fit.weights[COSINE], fit.weights[SINE]), fit.genome[DECAY] / (last - first),
           exp(fit.genome[LOG_FREQUENCY]) / (last - first), atan2(-fit.weights[SINE], fit.weights[COSINE]));
    printf("RMS error %.3g over %zu points, after %ld generations\n", fit.error, points.count,
           fit.generations);
    return 0;
}
