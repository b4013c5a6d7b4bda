#include "client/formats/decimal.h"

#include <float.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

_Static_assert(LDBL_MANT_DIG >= 64, "a long double must hold 19 digits exactly");

enum { MAX_EXACT_POWER = 22, MAX_POWER = 330 };

/* Digits are taken while there are fewer than 19. */
#define FULL UINT64_C(1000000000000000000)

/* More than the digits left out (10^-18) and three roundings of a long double (2^-64 each) can add up to. */
#define MARGIN 0x1p-59L

static long double powers[2 * MAX_POWER + 1];

static void fill_powers(void)
{
    for (int power = -MAX_POWER; power <= MAX_POWER; power++) {
        char text[16];
        snprintf(text, sizeof text, "1e%d", power);
        powers[power + MAX_POWER] = strtold(text, NULL);
    }
}

/* Rounds digits x 10^power, unless that lies too near the middle between two doubles to be sure. */
static bool scale(uint64_t digits, int64_t power, double *value)
{
    static const double exact[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                   1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (digits >> DBL_MANT_DIG == 0 && llabs(power) <= MAX_EXACT_POWER) {
        /* Both operands are exact, so there is only the one rounding. */
        double whole = (double)(int64_t)digits;
        *value = power < 0 ? whole / exact[-power] : whole * exact[power];
        return true;
    }
    if (llabs(power) > MAX_POWER)
        return false;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_powers);
    long double near = (long double)digits * powers[power + MAX_POWER];
    *value = (double)(near * (1 - MARGIN));
    return *value == (double)(near * (1 + MARGIN)) && *value <= DBL_MAX;
}

/* Adds an exponent to `power` if one starts at `letter`, and gives the end. */
static char *read_exponent(char *letter, int64_t *power)
{
    if ((*letter | ' ') != 'e' && (*letter | ' ') != 'd')
        return letter;
    char *next = letter + 1 + (letter[1] == '-' || letter[1] == '+');
    if (!is_digit(*next))
        return letter;
    int64_t exponent = 0;
    for (; is_digit(*next); next++)
        exponent = exponent < INT64_MAX / 100 ? 10 * exponent + (*next - '0') : exponent;
    *power += letter[1] == '-' ? -exponent : exponent;
    return next;
}

char *decimal_read(char *text, double *value)
{
    bool negative = *text == '-';
    char *first = text + (negative | (*text == '+')), *next = first;
    uint64_t digits = 0;
    int64_t power = 0;
    for (; is_digit(*next); next++) {
        if (digits < FULL)
            digits = 10 * digits + (uint64_t)(*next - '0');
        else
            power++;
    }
    bool point = *next == '.';
    for (next += point; is_digit(*next); next++) {
        if (digits < FULL) {
            digits = 10 * digits + (uint64_t)(*next - '0');
            power--;
        }
    }
    char *end = NULL;
    if (next == first + point || (*next | ' ') == 'x') {
        *value = strtod(text, &end); /* nan, inf or hexadecimal */
        return end;
    }
    end = read_exponent(next, &power);
    if (scale(digits, power, value)) {
        static const double signs[] = {1, -1};
        *value *= signs[negative];
        return end;
    }
    char letter = *next;
    if (end > next)
        *next = 'e';
    *value = strtod(text, NULL);
    *next = letter;
    return end;
}
