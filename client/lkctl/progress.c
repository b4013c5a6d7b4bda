#include "client/lkctl/progress.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "client/formats/formats.h"
#include "client/lkctl/report.h"
#include "protocol/clock.h"

enum {
    QUIET_NS = 300000000,  /* a bar for a shorter read would only flicker */
    REDRAW_NS = 100000000, /* sooner is smoother, and costs a slow terminal more */
    BAR_WIDTH = 24,
};

/* A line that wrapped could not be drawn over, so the terminal is told to cut it at its edge. */
#define WRAP_OFF "\033[?7l"
#define WRAP_ON "\033[?7h"
#define ERASE "\r\033[K"

static const int fatal_signals[] = {SIGINT, SIGTERM};

enum { SIGNAL_COUNT = sizeof fatal_signals / sizeof *fatal_signals };

static struct {
    uint64_t due_ns; /* when to draw next; 0 between files */
    bool shown;
    struct sigaction actions[SIGNAL_COUNT]; /* from before it was shown */
} bar;

static void erase_and_end(int number)
{
    ssize_t written = write(STDERR_FILENO, ERASE, sizeof ERASE - 1);
    (void)written;
    raise(number);
}

static void show(void)
{
    struct sigaction action = {.sa_handler = erase_and_end, .sa_flags = SA_RESETHAND};
    for (int i = 0; i < SIGNAL_COUNT; i++)
        if (sigaction(fatal_signals[i], NULL, &bar.actions[i]) == 0 && bar.actions[i].sa_handler == SIG_DFL)
            sigaction(fatal_signals[i], &action, NULL);
    bar.shown = true;
}

static void hide(void)
{
    fputs(ERASE, stderr);
    fflush(stderr);
    for (int i = 0; i < SIGNAL_COUNT; i++)
        sigaction(fatal_signals[i], &bar.actions[i], NULL);
    bar.shown = false;
}

static void draw(const char *name, uint64_t done, uint64_t size)
{
    fputs(ERASE WRAP_OFF, stderr);
    if (size) {
        double part = done < size ? (double)done / (double)size : 1;
        putc('[', stderr);
        for (int i = 0; i < BAR_WIDTH; i++)
            putc(i < (int)(part * BAR_WIDTH) ? '#' : ' ', stderr);
        fprintf(stderr, "] %3d%% of %.1f MB  ", (int)(part * 100), (double)size / 1e6);
    } else {
        fprintf(stderr, "%.1f MB  ", (double)done / 1e6);
    }
    const char *slash = strrchr(name, '/');
    report_text(stderr, slash ? slash + 1 : name);
    fputs(WRAP_ON, stderr);
    fflush(stderr);
}

/* From there the bar would draw over whatever the user is doing meanwhile. */
static bool in_background(void)
{
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

static void watch(const char *name, uint64_t done, uint64_t size, bool finished)
{
    uint64_t now = clock_ns();
    if (finished) {
        if (bar.shown)
            hide();
        bar.due_ns = 0;
    } else if (!bar.due_ns) {
        bar.due_ns = now + QUIET_NS;
    } else if (now >= bar.due_ns && !in_background()) {
        if (!bar.shown)
            show();
        draw(name, done, size);
        bar.due_ns = now + REDRAW_NS;
    }
}

void progress_enable(void)
{
    const char *terminal = getenv("TERM");
    if (isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0))
        formats_watch(watch);
}
