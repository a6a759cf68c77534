// Looking up the spans of a checkpoints file. That of a 300 GB document has 36,000 windows, so only
// the place of each line is held, and a line is read again when it is needed.
#ifndef NDFETCH_SPANS_H
#define NDFETCH_SPANS_H

#include "range.h"
#include "tool/options.h"
#include "tool/read/checkpoint.h"
#include "tool/read_at.h"

enum { LINE_STEP = 16 * 1024 };

struct span {
    uint64_t offset;
    uint64_t gzip_offset;
    uint64_t line_offset;
};

static struct {
    const char *name;
    int fd;
    struct span *at; // and one more, which starts where the last ends
    size_t count;
    size_t capacity;
    struct buffer line;
    struct nd_parser parser;
} spans;

static inline _Noreturn void fail_checkpoint(size_t number, const char *cause) {
    fail(EXIT_BAD_DATA, "%s:%zu: %s; make the file with ndexplode --checkpoints", spans.name,
         number + 1, cause);
}

// Reads the line at `offset` into spans.line, and gives it a line feed if it has none.
static inline void read_line_at(size_t number, uint64_t offset) {
    struct buffer *line = &spans.line;
    for (line->size = 0; line->size < DEFAULT_MAX_RECORD;) {
        char *room = buffer_reserve(line, LINE_STEP);
        size_t size = read_at(spans.fd, room, LINE_STEP, offset + line->size, spans.name);
        if (size + line->size == 0)
            fail_checkpoint(number, "the checkpoints are cut short");
        if (size < LINE_STEP)
            room[size++] = '\n';
        const char *end = memchr(room, '\n', size);
        buffer_commit(line, end ? end + 1 : room + size);
        if (end)
            return;
    }
    fail_checkpoint(number, "this line is too long to be a checkpoint");
}

static inline void read_checkpoint(size_t number, uint64_t line_offset, struct checkpoint *point) {
    read_line_at(number, line_offset);
    const char *fault = checkpoint_parse(point, &spans.parser, buffer_text(&spans.line));
    if (fault)
        fail_checkpoint(number, fault);
}

static inline void add_span(struct checkpoint *point) {
    struct span next = spans.count > 0 ? spans.at[spans.count] : (struct span){0};
    read_checkpoint(spans.count, next.line_offset, point);
    if (point->offset != next.offset || (spans.count > 0 && point->gzip_offset != next.gzip_offset))
        fail_checkpoint(spans.count, "a checkpoint is missing or out of order");
    spans.at = grow(spans.at, &spans.capacity, spans.count + 2, sizeof *spans.at);
    spans.at[spans.count++] = (struct span){point->offset, point->gzip_offset, next.line_offset};
    spans.at[spans.count] =
        (struct span){point->offset + point->length, point->gzip_offset + point->gzip_length,
                      next.line_offset + spans.line.size};
}

static inline void spans_open(const char *name) {
    struct checkpoint point = {0};
    nd_open(&spans.parser, settings.kernel, checkpoint_parsing);
    spans.name = name;
    spans.fd = open(name, O_RDONLY | O_CLOEXEC);
    if (spans.fd < 0)
        fail_system("open", name);
    if (lseek(spans.fd, 0, SEEK_CUR) < 0)
        fail(EXIT_TROUBLE, "--checkpoints needs a file that can be read twice, and %s is a pipe",
             name);
    while (!point.last)
        add_span(&point);
    checkpoint_free(&point);
}

// The number of the span that holds an inflated byte, which must exist.
static inline size_t span_holding(uint64_t offset) {
    size_t low = 0;
    for (size_t high = spans.count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        if (spans.at[middle].offset <= offset)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static inline void load_span(size_t number, struct checkpoint *point) {
    if (number == spans.count)
        fail_checkpoint(number - 1, "the last span is shorter than its checkpoint says");
    read_checkpoint(number, spans.at[number].line_offset, point);
}

#endif
