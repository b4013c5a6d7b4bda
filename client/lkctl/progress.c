#include "client/lkctl/progress.h"

#include <limits.h>
#include <stdatomic.h>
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

static struct {
    uint64_t due_ns; /* when to draw next; 0 between files */
    bool enabled;
    atomic_bool shown;
} bar;

void progress_hide(void)
{
    if (!atomic_exchange(&bar.shown, false))
        return;
    ssize_t written = write(STDERR_FILENO, ERASE, sizeof ERASE - 1);
    (void)written;
}

/* From there the bar would draw over whatever the user is doing meanwhile. */
static bool in_background(void)
{
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

static void draw_part(double part)
{
    putc('[', stderr);
    for (int i = 0; i < BAR_WIDTH; i++)
        putc(i < (int)(part * BAR_WIDTH) ? '#' : ' ', stderr);
    fprintf(stderr, "] %3d%% ", (int)(part * 100));
}

void progress_draw(double part, const char *text)
{
    if (!bar.enabled || in_background())
        return;
    bar.shown = true;
    fputs(ERASE WRAP_OFF, stderr);
    if (part >= 0)
        draw_part(part < 1 ? part : 1);
    report_text(stderr, text);
    fputs(WRAP_ON, stderr);
    fflush(stderr);
}

static void draw_file(const char *name, uint64_t done, uint64_t size)
{
    char text[NAME_MAX + 64];
    const char *slash = strrchr(name, '/');
    snprintf(text, sizeof text, "%s%.1f MB  %s", size ? "of " : "", (double)(size ? size : done) / 1e6,
             slash ? slash + 1 : name);
    progress_draw(size ? (double)done / (double)size : -1, text);
}

static void watch(const char *name, uint64_t done, uint64_t size, bool finished)
{
    uint64_t now = clock_ns();
    if (finished) {
        progress_hide();
        bar.due_ns = 0;
    } else if (!bar.due_ns) {
        bar.due_ns = now + QUIET_NS;
    } else if (now >= bar.due_ns) {
        draw_file(name, done, size);
        bar.due_ns = now + REDRAW_NS;
    }
}

void progress_enable(void)
{
    const char *terminal = getenv("TERM");
    bar.enabled = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    if (bar.enabled)
        formats_watch(watch);
}

bool progress_is_enabled(void)
{
    return bar.enabled;
}
