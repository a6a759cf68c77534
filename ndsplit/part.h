// Where the bytes of one part go: to a file or to a command, plain or through gzip.
#ifndef NDSPLIT_PART_H
#define NDSPLIT_PART_H

#include <sys/wait.h>

#include "tool/read/gzip.h"
#include "tool/result_file.h"

enum { BLOCK_BYTES = 256 * 1024 };

struct part {
    const char *command; // of --filter, or NULL
    bool gzip;

    const char *name; // NULL between parts
    struct result_file file;
    FILE *pipe; // NULL once the command has ended
    struct buffer pending;
#if HAVE_ZLIB
    z_stream deflater;
#endif
};

static inline void do_nothing(int signal_number) {
    (void)signal_number;
}

// SIGPIPE is caught, since an ignored signal would stay ignored in the command.
static inline void start_command(struct part *part) {
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = do_nothing}, NULL);
    signal(SIGCHLD, SIG_DFL); // if our parent had it ignored, the status would be lost
    if (setenv("FILE", part->name, 1) != 0)
        fail_memory();
    part->pipe = popen(part->command, "w"); // NOLINT(cert-env33-c): a shell is what was asked for
    if (!part->pipe)
        fail_system("run the filter for", part->name);
    widen_pipe(fileno(part->pipe));
}

// A command that shares our stdout dies when its reader goes. Then so do we, as quietly.
static inline void die_if_output_is_closed(void) {
    struct pollfd out = {.fd = STDOUT_FILENO, .events = POLLOUT};
    if (poll(&out, 1, 0) == 1 && out.revents & (POLLERR | POLLHUP)) {
        signal(SIGPIPE, SIG_DFL);
        raise(SIGPIPE);
    }
}

static inline void wait_for_command(struct part *part) {
    int status = pclose(part->pipe);
    part->pipe = NULL;
    if (status == -1)
        fail_system("wait for the filter of", part->name);
    if (WIFSIGNALED(status) ? WTERMSIG(status) == SIGPIPE : WEXITSTATUS(status) == 128 + SIGPIPE)
        die_if_output_is_closed();
    if (WIFSIGNALED(status))
        fail(EXIT_TROUBLE, "the filter for %s was ended by signal %d", part->name,
             WTERMSIG(status));
    if (WEXITSTATUS(status) != 0)
        fail(EXIT_TROUBLE, "the filter for %s failed with status %d", part->name,
             WEXITSTATUS(status));
}

// A command that stops reading has failed, or has seen all that it wants, as head has. Its status
// tells which, and is asked for at once: the end of the part may be hours away.
static inline void feed_command(struct part *part, const void *data, size_t size) {
    if (!part->pipe || try_write(fileno(part->pipe), data, size))
        return;
    if (errno != EPIPE)
        fail_system("write to the filter for", part->name);
    wait_for_command(part);
}

static inline void deliver(struct part *part, const void *data, size_t size) {
    if (part->command)
        feed_command(part, data, size);
    else
        result_write(&part->file, data, size);
}

#if HAVE_ZLIB
// Level 3 is much faster than gzip's usual 6, and below it parts grow for little more speed.
static inline void start_gzip(struct part *part) {
    enum { LEVEL = 3, MEMORY_LEVEL = 8 };
    if (deflateInit2(&part->deflater, LEVEL, Z_DEFLATED, GZIP_WINDOW_BITS, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        fail_memory();
}

// Empty text ends the stream.
static inline void deliver_gzip(struct part *part, struct nd_text text) {
    static unsigned char packed[128 * 1024];
    z_stream *stream = &part->deflater;
    stream->next_in = (unsigned char *)text.data;
    stream->avail_in = (unsigned)text.size;
    do {
        stream->next_out = packed;
        stream->avail_out = sizeof packed;
        deflate(stream, text.size > 0 ? Z_NO_FLUSH : Z_FINISH); // it cannot fail on a sound stream
        deliver(part, packed, sizeof packed - stream->avail_out);
    } while (stream->avail_out == 0);
    if (text.size == 0)
        deflateEnd(stream);
}
#else
// Such a build refuses -z.
static inline void start_gzip(struct part *part) {
    (void)part;
}

static inline void deliver_gzip(struct part *part, struct nd_text text) {
    (void)part;
    (void)text;
}
#endif

// The name must last until the part is closed.
static inline void part_open(struct part *part, const char *name) {
    part->name = name;
    if (part->command)
        start_command(part);
    else
        result_open(&part->file, name);
    if (part->gzip)
        start_gzip(part);
}

static inline void part_send(struct part *part, struct nd_text text) {
    if (part->gzip)
        deliver_gzip(part, text);
    else
        deliver(part, text.data, text.size);
}

static inline void part_flush(struct part *part) {
    if (part->pending.size > 0)
        part_send(part, buffer_text(&part->pending));
    part->pending.size = 0;
}

// Writes in blocks of one size. A file system takes them so much faster than writes that end where
// a line does that the extra copy is well repaid.
static inline void part_write(struct part *part, struct nd_text text) {
    while (text.size > 0) {
        size_t room = BLOCK_BYTES - part->pending.size;
        size_t size = text.size < room ? text.size : room;
        if (size == BLOCK_BYTES)
            part_send(part, (struct nd_text){text.data, size});
        else
            buffer_append(&part->pending, text.data, size);
        text = (struct nd_text){text.data + size, text.size - size};
        if (size == room)
            part_flush(part);
    }
}

// A file's name is printed at once, so that work on it can start.
static inline void part_close(struct part *part) {
    part_flush(part);
    if (part->gzip)
        deliver_gzip(part, (struct nd_text){"", 0});
    if (part->pipe)
        wait_for_command(part);
    if (!part->command) {
        result_close(&part->file, false);
        buffer_printf(&output.buffer, "%s\n", part->name);
        output_end_record();
        output_flush();
    }
    part->name = NULL;
}

#endif
