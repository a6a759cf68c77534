// The progress line: a bar, the rate and the time left. It counts bytes as they are stored.
#ifndef TOOL_PROGRESS_H
#define TOOL_PROGRESS_H

#include <sys/ioctl.h>
#include <time.h>

#include "options.h"

static struct {
    bool enabled;
    bool terminal;
    const char *stage; // such as "1/2 ", for a tool that reads its input twice
    uint64_t total;    // 0 if unknown
    uint64_t done;
    double started;
    double next_drawing;
} progress;

static inline double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

// Appends a size as people read it, such as "1.5 GiB".
static inline void append_size(struct buffer *out, double bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    int unit = 0;
    for (; bytes >= 1024 && unit < 6; unit++)
        bytes /= 1024;
    buffer_printf(out, "%.*f %s", unit > 0, bytes, units[unit]);
}

static inline void describe_progress(struct buffer *line, double elapsed) {
    static const char bar[] = "####################....................";
    double done = (double)progress.done;
    double part = progress.done < progress.total ? done / (double)progress.total : 1;
    buffer_printf(line, "%s: %s", messages.program, progress.stage ? progress.stage : "");
    if (progress.total > 0)
        buffer_printf(line, "[%.20s] %3d%%  ", bar + 20 - (int)(20 * part), (int)(100 * part));
    append_size(line, done);
    buffer_printf(line, "  ");
    append_size(line, elapsed > 0 ? done / elapsed : 0);
    buffer_printf(line, "/s");
    if (progress.total > 0 && part > 0) {
        uint64_t time = (uint64_t)((part < 1 ? elapsed / part - elapsed : elapsed) + 0.5);
        buffer_printf(line, "  %" PRIu64 ":%02d:%02d %s", time / 3600, (int)(time / 60 % 60),
                      (int)(time % 60), part < 1 ? "left" : "taken");
    }
}

// On a terminal one line is redrawn, cut so that it cannot wrap. A log gets a line now and then.
static inline void draw_progress(double now) {
    struct buffer line = {0};
    describe_progress(&line, now - progress.started);
    if (progress.terminal) {
        struct winsize window = {0};
        ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
        fprintf(stderr, "\r%.*s\033[K", window.ws_col > 1 ? window.ws_col - 1 : 79, line.data);
    } else {
        fprintf(stderr, "%s\n", line.data);
    }
    messages.progress_shown = progress.terminal;
    progress.next_drawing = now + (progress.terminal ? 0.2 : 2);
    buffer_free(&line);
}

static inline void progress_start(uint64_t total) {
    progress.terminal = isatty(STDERR_FILENO);
    progress.enabled = !messages.quiet && (settings.progress || (progress.terminal && total > 0));
    progress.total = total;
    progress.done = 0;
    progress.started = seconds_now();
    progress.next_drawing = progress.started + (settings.progress ? 0.2 : 2);
}

// Whether a line that nobody asked for would get in the way: of records that have come to the
// terminal lately, or of the shell, while this is a background job.
static inline bool terminal_is_taken(void) {
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return output.streaming || (foreground > 0 && foreground != getpgrp());
}

static inline void progress_add(uint64_t bytes) {
    progress.done += bytes;
    if (!progress.enabled)
        return;
    double now = seconds_now();
    if (now < progress.next_drawing)
        return;
    if (settings.progress || !terminal_is_taken())
        draw_progress(now);
    else
        progress.next_drawing = now + 2;
    output.streaming = false;
}

// Progress that was asked for leaves its last line standing.
static inline void progress_finish(void) {
    if (progress.enabled && settings.progress) {
        draw_progress(seconds_now());
        fputs(progress.terminal ? "\n" : "", stderr);
        messages.progress_shown = false;
    }
    erase_progress();
    progress.enabled = false;
}

#endif
