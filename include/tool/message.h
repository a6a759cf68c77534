// Messages on stderr, and ending with the right exit status.
#ifndef TOOL_MESSAGE_H
#define TOOL_MESSAGE_H

#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))
#define VPRINTF_LIKE(index) __attribute__((format(printf, index, 0)))

enum { EXIT_BAD_DATA = 1, EXIT_TROUBLE = 2 };
enum { MESSAGE_SIZE = 8192, MAX_FAILURE_HOOKS = 8 };

typedef void failure_hook(const char *message);

static struct {
    const char *program;
    bool quiet;
    bool progress_shown; // the cursor stands at the end of a progress line
    failure_hook *hooks[MAX_FAILURE_HOOKS];
    int hook_count;
} messages = {.program = "ndutils"};

static inline void erase_progress(void) {
    if (messages.progress_shown)
        fputs("\r\033[K", stderr);
    messages.progress_shown = false;
}

// Formats into a fixed buffer, so that running out of memory can be reported too. Control
// characters from file names or data must not reach the terminal.
VPRINTF_LIKE(2)
static inline void format_message(char text[MESSAGE_SIZE], const char *format, va_list arguments) {
    vsnprintf(text, MESSAGE_SIZE, format, arguments);
    for (char *c = text; *c; c++)
        if (((unsigned char)*c < ' ' && *c != '\n' && *c != '\t') || *c == 0x7f)
            *c = '?';
}

// One write, so that the lines of parallel jobs do not mix. fprintf makes several on some systems.
static inline void print_on_stderr(const char *speaker, const char *text) {
    char line[MESSAGE_SIZE + 64];
    snprintf(line, sizeof line, "%s%s%.*s\n", speaker, *speaker ? ": " : "", MESSAGE_SIZE, text);
    erase_progress();
    fputs(line, stderr);
}

static inline void print_message(const char *text) {
    print_on_stderr(messages.program, text);
}

// A line that -q does not silence: a warning, or word that data was changed or skipped.
PRINTF_LIKE(1) static inline void note(const char *format, ...) {
    char text[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    format_message(text, format, arguments);
    va_end(arguments);
    print_message(text);
}

// Advice, which -q silences.
static inline void hint(const char *text) {
    if (!messages.quiet)
        note("%s", text);
}

// Has `hook` called before a failure is reported. The hook added last runs first.
static inline void on_failure(failure_hook *hook) {
    if (messages.hook_count == MAX_FAILURE_HOOKS)
        abort();
    messages.hooks[messages.hook_count++] = hook;
}

PRINTF_LIKE(2) static inline _Noreturn void fail(int status, const char *format, ...) {
    char text[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    format_message(text, format, arguments);
    va_end(arguments);
    while (messages.hook_count > 0) // taken off first, since a hook may fail in turn
        messages.hooks[--messages.hook_count](text);
    print_message(text);
    exit(status);
}

// Reports errno, as in "cannot open f.json: No such file or directory".
static inline _Noreturn void fail_system(const char *action, const char *name) {
    fail(EXIT_TROUBLE, "cannot %s %s: %s", action, name, strerror(errno));
}

PRINTF_LIKE(1) static inline _Noreturn void fail_usage(const char *format, ...) {
    char text[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    format_message(text, format, arguments);
    va_end(arguments);
    fail(EXIT_TROUBLE, "%s\nTry '%s --help'.", text, messages.program);
}

// The ending for a counted noun: "1 record", "2 records".
static inline const char *plural(unsigned long long count) {
    return count == 1 ? "" : "s";
}

#endif
