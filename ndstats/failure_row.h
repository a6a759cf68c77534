// The line that a failed --json run leaves in place of its report. GNU parallel and xargs pass on
// the output of a failed job like any other, so only this keeps it from being merged unseen.
#ifndef NDSTATS_FAILURE_ROW_H
#define NDSTATS_FAILURE_ROW_H

#include "display.h"
#include "tool/output.h"

// It may be memory that has run out, or a signal that calls, so this allocates nothing.
static inline void write_failure_row(const char *message) {
    static char valid[3 * MESSAGE_SIZE];
    static char row[64 + 6 * sizeof valid];
    char *end = copy_as_utf8(valid, (struct nd_text){message, strcspn(message, "\n")});
    char *out = stpcpy(row, "{\"kind\":\"error\",\"message\":");
    out = stpcpy(nd_quote(out, (struct nd_text){valid, (size_t)(end - valid)}), "}\n");
    if (output.lockable)
        set_lock(STDOUT_FILENO, F_WRLCK);
    try_write(STDOUT_FILENO, row, (size_t)(out - row));
}

static char stop_message[MESSAGE_SIZE];

static inline void write_stop_row(int signal_number) {
    write_failure_row(stop_message);
    raise(signal_number);
}

// Call it once standard output is known not to be an input. `name` stands for them all.
static inline void leave_row_on_failure(const char *name) {
    static const int signals[] = {SIGHUP, SIGINT, SIGTERM, SIGXCPU};
    on_failure(write_failure_row);
    snprintf(stop_message, sizeof stop_message, "%s: stopped by a signal", name);
    struct sigaction action = {.sa_handler = write_stop_row, .sa_flags = SA_RESETHAND};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction old;
        if (sigaction(signals[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
    }
}

#endif
