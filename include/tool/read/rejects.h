// The file of --rejects. Parallel jobs may share it, so whole lines are appended under a lock.
#ifndef TOOL_REJECTS_H
#define TOOL_REJECTS_H

#include "input.h"

static struct {
    bool open;
    int fd;
    bool lockable;
    bool locked; // since part of a long line was written
    struct buffer buffer;
} rejects;

static inline void rejects_flush(void) {
    struct nd_text text = buffer_text(&rejects.buffer);
    if (text.size == 0)
        return;
    rejects.buffer.size = 0;
    if (rejects.lockable && !rejects.locked)
        set_lock(rejects.fd, F_WRLCK);
    write_all(rejects.fd, text.data, text.size, settings.rejects);
    rejects.locked = text.data[text.size - 1] != '\n';
    if (rejects.lockable && !rejects.locked)
        set_lock(rejects.fd, F_UNLCK);
}

static inline void rejects_flush_on_failure(const char *message) {
    (void)message;
    rejects_flush();
}

static inline void rejects_open(const struct operands *operands) {
    if (!settings.rejects || rejects.open)
        return;
    rejects.fd = open(settings.rejects, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    struct stat file;
    struct stat out;
    if (rejects.fd < 0 || fstat(rejects.fd, &file) != 0)
        fail_system("open", settings.rejects);
    refuse_operand_as_target(operands, &file); // only now, since the open may have created it
    if (fstat(STDOUT_FILENO, &out) == 0 && same_regular_file(&file, &out))
        fail(EXIT_TROUBLE, "%s is both the output and the file of --rejects", settings.rejects);
    rejects.open = true;
    rejects.lockable = is_lockable(rejects.fd);
    on_failure(rejects_flush_on_failure);
    on_idle(rejects_flush);
}

// Takes a line, or the next piece of one.
static inline void rejects_add(struct nd_text piece) {
    if (!rejects.open)
        return;
    buffer_append(&rejects.buffer, piece.data, piece.size);
    if (rejects.locked || rejects.buffer.size >= OUTPUT_BATCH)
        rejects_flush();
}

static inline void rejects_close(void) {
    if (!rejects.open)
        return;
    rejects_flush();
    buffer_free(&rejects.buffer);
    rejects.open = false;
    if (close(rejects.fd) != 0 && errno != EINTR)
        fail_system("write to", settings.rejects);
}

#endif
