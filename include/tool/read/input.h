// One input, as a window on its uncompressed bytes that the reader moves along.
#ifndef TOOL_INPUT_H
#define TOOL_INPUT_H

#include "formats.h"
#include "gzip.h"
#include "tool/operands.h"

enum { READ_SIZE = 256 * 1024, MAX_IDLE_HOOKS = 4 };

struct input {
    const char *name;
    struct nd_text window; // read and not yet taken; padded, and valid until input_more()
    uint64_t offset;       // of the window, from the start of the input with its BOM
    bool ended;            // the window is all that is left
    int status;            // the exit status that the input has earned, if it has failed
    char problem[MESSAGE_SIZE];

    int fd;
    bool may_block;
    void (*copy)(struct nd_text bytes); // if set, sees all that is read from a pipe or device
    struct buffer buffer;

    bool compressed;
    char *compressed_bytes;
#if HAVE_ZLIB
    struct gzip gzip;
#endif
};

static void (*idle_hooks[MAX_IDLE_HOOKS + 1])(void);

// Has `hook` called before the tool waits for input, to answer what has arrived.
static inline void on_idle(void (*hook)(void)) {
    size_t i = 0;
    while (idle_hooks[i] && idle_hooks[i] != hook)
        i++;
    if (i == MAX_IDLE_HOOKS)
        abort();
    idle_hooks[i] = hook;
}

// Ends the input with a failure, which its reader reports once it has used what came before.
PRINTF_LIKE(3)
static inline void input_fail(struct input *in, int status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    format_message(in->problem, format, arguments);
    va_end(arguments);
    in->status = status;
    in->ended = true;
}

// Ends the tool if the input has failed.
static inline void input_check(const struct input *in) {
    if (in->status != EXIT_SUCCESS)
        fail(in->status, "%s", in->problem);
}

// The same for an input whose records were being passed on.
static inline void input_check_whole(const struct input *in) {
    static bool output_begun; // by this input or an earlier one
    output_begun |= in->offset > 0;
    if (in->status != EXIT_SUCCESS && output_begun)
        fail(in->status, "%s\n%s: the output is incomplete", in->problem, messages.program);
    input_check(in);
}

static inline void input_take(struct input *in, size_t size) {
    in->window.data += size;
    in->window.size -= size;
    in->offset += size;
}

// macOS cannot poll a terminal, and answers POLLNVAL.
static inline bool input_would_wait(const struct input *in) {
    struct pollfd ready = {.fd = in->fd, .events = POLLIN};
    return in->may_block && (poll(&ready, 1, 0) <= 0 || ready.revents & POLLNVAL);
}

// Returns 0 at the end, or on failure.
static inline size_t input_read(struct input *in, char *out) {
    bool idle = input_would_wait(in);
    for (size_t i = 0; idle && idle_hooks[i]; i++)
        idle_hooks[i]();
    if (idle || output.terminal) // a person should not wait for a batch to fill
        output_flush();
    ssize_t size = 0;
    while ((size = read(in->fd, out, READ_SIZE)) < 0) {
        if (!may_retry(in->fd, POLLIN)) {
            input_fail(in, EXIT_TROUBLE, "cannot read %s: %s", in->name, strerror(errno));
            return 0;
        }
    }
    if (in->copy && in->may_block)
        in->copy((struct nd_text){out, (size_t)size});
    progress_add((uint64_t)size);
    return (size_t)size;
}

#if HAVE_ZLIB
static inline size_t input_inflate(struct input *in, char *out) {
    struct gzip *gzip = &in->gzip;
    size_t size = 0;
    while ((size = gzip_inflate(gzip, out, READ_SIZE)) == 0 && !gzip->damage) {
        gzip->stream.next_in = (Bytef *)in->compressed_bytes;
        gzip->stream.avail_in = (uInt)input_read(in, in->compressed_bytes);
        if (gzip->stream.avail_in == 0) {
            gzip_end(gzip);
            break;
        }
    }
    if (size == 0 && gzip->damage && in->status == EXIT_SUCCESS)
        input_fail(in, EXIT_BAD_DATA, "%s: damaged gzip data: %s", in->name, gzip->damage);
    return size;
}

// What was read so far becomes the first of the compressed bytes.
static inline void input_start_gzip(struct input *in) {
    gzip_open(&in->gzip);
    in->compressed = true;
    in->compressed_bytes = in->buffer.data;
    in->gzip.stream.next_in = (Bytef *)in->compressed_bytes;
    in->gzip.stream.avail_in = (uInt)in->window.size;
    in->buffer = (struct buffer){0};
    in->window = buffer_text(&in->buffer);
    in->ended = false;
}
#endif

// Moves the window to the start of the buffer, and returns its end, with room for a read. The
// buffer grows by small steps, so that a record near the limit needs little more than its size.
static inline char *input_make_room(struct input *in) {
    struct buffer *buffer = &in->buffer;
    size_t size = in->window.size;
    if (size > 0 && in->window.data != buffer->data)
        memmove(buffer->data, in->window.data, size);
    if (buffer->capacity < size + READ_SIZE + ND_PADDING) {
        buffer->capacity = size + size / 8 + READ_SIZE + READ_SIZE / 4;
        char *larger = realloc(buffer->data, buffer->capacity);
        if (!larger && size > READ_SIZE)
            fail(EXIT_TROUBLE,
                 "%s: out of memory for a line of over %zu bytes: lower --max-record, or for one "
                 "big array or document use ndexplode",
                 in->name, size);
        if (!larger)
            fail_memory();
        buffer->data = larger;
    }
    in->window.data = buffer->data;
    return buffer->data + size;
}

// Adds to the window, which may move. Returns false at the end of the input, or on failure.
static inline bool input_more(struct input *in) {
    if (in->ended)
        return false;
    char *end = input_make_room(in);
#if HAVE_ZLIB
    size_t size = in->compressed ? input_inflate(in, end) : input_read(in, end);
#else
    size_t size = input_read(in, end);
#endif
    in->window.size += size;
    in->ended = size == 0;
    return size > 0;
}

// Adds a byte after the input has ended.
static inline void input_append(struct input *in, char byte) {
    *input_make_room(in) = byte;
    in->window.size++;
}

// No magic number holds a line feed, so a short first line is not kept waiting.
static inline void input_read_magic(struct input *in) {
    while (in->window.size < MAGIC_SIZE && !memchr(in->window.data, '\n', in->window.size))
        if (!input_more(in))
            return;
}

static inline void input_recognise(struct input *in) {
    input_read_magic(in);
#if HAVE_ZLIB
    if (starts_with(in->window, GZIP_MAGIC)) {
        input_start_gzip(in);
        input_read_magic(in);
    }
#endif
    const char *format = foreign_format(in->window);
    if (format) {
        in->window.size = 0;
        input_fail(in, EXIT_BAD_DATA, "%s: this is %s", in->name, format);
    } else if (starts_with(in->window, BOM)) {
        input_take(in, strlen(BOM));
    }
}

// Starts reading an open file from where it stands. input_close() closes it.
static inline void input_adopt(struct input *in, const char *name, int fd,
                               void (*copy)(struct nd_text bytes)) {
    *in = (struct input){.name = name, .fd = fd, .copy = copy, .window = {"", 0}};
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0) {
        input_fail(in, EXIT_TROUBLE, "cannot open %s: %s", name, strerror(errno));
        return;
    }
    in->may_block = !S_ISREG(status.st_mode);
    if (S_ISFIFO(status.st_mode))
        widen_pipe(fd);
    input_recognise(in);
}

static inline int open_operand(const char *name) {
    return is_stdin(name) ? STDIN_FILENO : open(name, O_RDONLY | O_CLOEXEC);
}

// "-" is standard input. An input that cannot be opened is an empty one that has failed.
static inline void input_open(struct input *in, const char *name) {
    input_adopt(in, name, open_operand(name), NULL);
}

// Leaves the name, offset, status and problem.
static inline void input_close(struct input *in) {
#if HAVE_ZLIB
    if (in->compressed)
        gzip_close(&in->gzip);
#endif
    free(in->compressed_bytes);
    in->compressed_bytes = NULL;
    buffer_free(&in->buffer);
    if (in->fd > STDIN_FILENO)
        close(in->fd);
}

#endif
