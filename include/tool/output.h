// Writing whole records to standard output, so that parallel jobs never tear each other's.
//
// A tool appends to `output.buffer` and calls output_end_record() after each record, or after a
// run of them. If it fails, the ended records are written and the rest is dropped.
#ifndef TOOL_OUTPUT_H
#define TOOL_OUTPUT_H

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "memory.h"

enum { OUTPUT_BATCH = 256 * 1024, PIPE_SIZE = 1024 * 1024 };
enum { LARGEST_WRITE = 1 << 30 }; // macOS refuses one of 2 GiB

static struct {
    struct buffer buffer;
    size_t ended; // the bytes of `buffer` that are whole records
    bool lockable;
    bool terminal;
    bool streaming; // records have been written to that terminal since progress last looked
} output;

// The default of 64 KiB makes two fast programs spend their time waking each other.
static inline void widen_pipe(int fd) {
#ifdef F_SETPIPE_SZ
    fcntl(fd, F_SETPIPE_SZ, PIPE_SIZE);
#else
    (void)fd;
#endif
}

// Whether a call that failed on `fd` is worth repeating. Waits if the fd is non-blocking.
static inline bool may_retry(int fd, short event) {
    if (errno != EAGAIN)
        return errno == EINTR;
    poll(&(struct pollfd){.fd = fd, .events = event}, 1, -1);
    return true;
}

// Returns false, with errno set, if not everything was written.
static inline bool try_write(int fd, const void *data, size_t size) {
    for (const char *p = data; size > 0;) {
        ssize_t written = write(fd, p, size < LARGEST_WRITE ? size : LARGEST_WRITE);
        if (written >= 0) {
            p += written;
            size -= (size_t)written;
        } else if (!may_retry(fd, POLLOUT)) {
            return false;
        }
    }
    return true;
}

// Writes everything or ends the tool: quietly if the reader has gone, even where SIGPIPE is
// ignored.
static inline void write_all(int fd, const void *data, size_t size, const char *name) {
    if (try_write(fd, data, size))
        return;
    if (errno == EPIPE && fd == STDOUT_FILENO) {
        signal(SIGPIPE, SIG_DFL);
        raise(SIGPIPE);
    }
    fail_system("write to", name);
}

// Terminals and other devices are shared by unrelated programs, so they are never locked.
static inline bool is_lockable(int fd) {
    struct stat status;
    return fstat(fd, &status) == 0 && !S_ISCHR(status.st_mode) && !S_ISBLK(status.st_mode);
}

// Where the system refuses a lock, writing goes on without it.
static inline void set_lock(int fd, short type) {
    struct flock lock = {.l_type = type, .l_whence = SEEK_SET};
    while (fcntl(fd, F_SETLKW, &lock) != 0 && errno == EINTR)
        continue;
}

static inline void write_records(int fd, bool lockable, struct nd_text records, const char *name) {
    if (records.size == 0)
        return;
    if (lockable)
        set_lock(fd, F_WRLCK);
    write_all(fd, records.data, records.size, name);
    if (lockable)
        set_lock(fd, F_UNLCK);
}

static inline void write_output(struct nd_text records) {
    if (output.terminal) {
        erase_progress();
        output.streaming = true;
    }
    write_records(STDOUT_FILENO, output.lockable, records, "standard output");
}

// Writes the records that have ended.
static inline void output_flush(void) {
    struct buffer *buffer = &output.buffer;
    size_t size = output.ended;
    if (size == 0)
        return;
    output.ended = 0; // so that a failed write is not tried again on the way out
    write_output((struct nd_text){buffer->data, size});
    buffer->size -= size;
    memmove(buffer->data, buffer->data + size, buffer->size);
}

static inline void output_end_record(void) {
    output.ended = output.buffer.size;
    if (output.ended >= OUTPUT_BATCH)
        output_flush();
}

// Takes back the record that was begun.
static inline void output_drop_record(void) {
    output.buffer.size = output.ended;
}

// Outputs whole records that lie elsewhere. A long run is written from where it is.
static inline void output_records(struct nd_text records) {
    if (records.size < OUTPUT_BATCH / 8) {
        buffer_append(&output.buffer, records.data, records.size);
        output_end_record();
    } else {
        output_flush();
        write_output(records);
    }
}

static inline void output_flush_on_failure(const char *message) {
    (void)message;
    output_flush();
}

static inline void output_open(void) {
    output.lockable = is_lockable(STDOUT_FILENO);
    output.terminal = isatty(STDOUT_FILENO);
    widen_pipe(STDOUT_FILENO);
    on_failure(output_flush_on_failure);
}

// Some file systems report a full disk only on closing.
static inline void output_close(void) {
    output_end_record();
    output_flush();
    buffer_free(&output.buffer);
    if (close(STDOUT_FILENO) != 0 && errno != EINTR)
        fail_system("write to", "standard output");
}

#endif
