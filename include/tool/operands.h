// The files named on the command line.
#ifndef TOOL_OPERANDS_H
#define TOOL_OPERANDS_H

#include "progress.h"

struct operands {
    char *const *names; // ends with NULL
    size_t count;
    size_t taken;
};

static inline bool is_stdin(const char *name) {
    return strcmp(name, "-") == 0;
}

static inline bool stat_operand(const char *name, struct stat *status) {
    return (is_stdin(name) ? fstat(STDIN_FILENO, status) : stat(name, status)) == 0;
}

static inline bool same_regular_file(const struct stat *a, const struct stat *b) {
    return S_ISREG(a->st_mode) && a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static inline void refuse_operand_as_target(const struct operands *operands,
                                            const struct stat *target) {
    struct stat status;
    for (char *const *name = operands->names; *name; name++)
        if (stat_operand(*name, &status) && same_regular_file(target, &status))
            fail(EXIT_TROUBLE, "%s: this input is also an output; write to another file", *name);
}

// Fails if writing to the file `target` would write into one of the inputs.
static inline void refuse_input_as_output(const struct operands *operands, const char *target) {
    struct stat status;
    if (stat(target, &status) == 0)
        refuse_operand_as_target(operands, &status);
}

// The bytes that the inputs take, or 0 if one is not a file.
static inline uint64_t operands_size(const struct operands *operands) {
    uint64_t total = 0;
    struct stat status;
    for (char *const *name = operands->names; *name; name++) {
        if (!stat_operand(*name, &status))
            continue;
        if (!S_ISREG(status.st_mode))
            return 0;
        total += (uint64_t)status.st_size;
    }
    return total;
}

// A URL may hold a password or a signature, so the message leaves it out.
static inline void refuse_url(const char *name) {
    if (strstr(name, "://") && access(name, F_OK) != 0)
        fail(EXIT_TROUBLE, "cannot read a URL as a file; pipe it from 'curl -fsSL URL'");
}

// Takes argv + optind, where nothing means standard input, and starts the progress line.
static inline struct operands operands_open(char *const *names) {
    static char dash[] = "-";
    static char *const only_stdin[] = {dash, NULL};
    struct operands operands = {.names = *names ? names : only_stdin};
    while (operands.names[operands.count])
        refuse_url(operands.names[operands.count++]);
    struct stat out;
    if (fstat(STDOUT_FILENO, &out) == 0)
        refuse_operand_as_target(&operands, &out);
    progress_start(operands_size(&operands));
    return operands;
}

// Fails now, and not hours later, if a file is missing, unreadable or a folder.
static inline void require_operands(const struct operands *operands) {
    struct stat status;
    for (char *const *name = operands->names; *name; name++) {
        if (!is_stdin(*name) && access(*name, R_OK) != 0)
            fail_system("open", *name);
        if (stat_operand(*name, &status) && S_ISDIR(status.st_mode))
            fail(EXIT_TROUBLE, "cannot read %s: %s", *name, strerror(EISDIR));
    }
}

// Returns NULL after the last.
static inline const char *next_operand(struct operands *operands) {
    return operands->taken < operands->count ? operands->names[operands->taken++] : NULL;
}

#endif
