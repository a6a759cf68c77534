// Looking up the spans of a checkpoints file. That of a 300 GB document has 36,000 windows, so only
// the place of each line is held, and a line is read again when it is needed.
#ifndef NDFETCH_SPANS_H
#define NDFETCH_SPANS_H

#include "range.h"
#include "tool/checkpoint.h"
#include "tool/options.h"

struct span {
    uint64_t offset;
    uint64_t gzip_offset;
    off_t line_offset;
};

static struct {
    const char *name;
    FILE *file;
    struct span *at; // and one more, which starts where the last ends
    size_t count;
    size_t capacity;
    char *line;
    size_t line_capacity;
    struct nd_parser parser;
} spans;

static inline _Noreturn void fail_checkpoint(size_t number, const char *cause) {
    fail(EXIT_BAD_DATA, "%s:%zu: %s; make the file with ndexplode --checkpoints", spans.name,
         number + 1, cause);
}

// Reads the next line, which is that of span `number`.
static inline void read_checkpoint(size_t number, struct checkpoint *point) {
    errno = 0;
    ssize_t size = getline(&spans.line, &spans.line_capacity, spans.file);
    if (size < 0 && errno != 0)
        fail_system("read", spans.name);
    if (size < 0)
        fail_checkpoint(number, "the checkpoints are cut short");
    spans.line = grow(spans.line, &spans.line_capacity, (size_t)size + 1 + ND_PADDING, 1);
    if (spans.line[size - 1] != '\n')
        spans.line[size++] = '\n';
    const char *fault =
        checkpoint_parse(point, &spans.parser, (struct nd_text){spans.line, (size_t)size});
    if (fault)
        fail_checkpoint(number, fault);
}

static inline void spans_open(const char *name) {
    struct checkpoint point = {0};
    nd_open(&spans.parser, settings.kernel, checkpoint_parsing);
    spans.name = name;
    spans.file = fopen(name, "r");
    if (!spans.file)
        fail_system("open", name);
    if (ftello(spans.file) < 0)
        fail(EXIT_TROUBLE, "--checkpoints needs a file that can be read twice, and %s is a pipe",
             name);
    for (; !point.last; spans.count++) {
        off_t line_offset = ftello(spans.file);
        read_checkpoint(spans.count, &point);
        spans.at = grow(spans.at, &spans.capacity, spans.count + 2, sizeof *spans.at);
        struct span *span = &spans.at[spans.count];
        if (spans.count > 0 ? point.offset != span->offset || point.gzip_offset != span->gzip_offset
                            : point.offset != 0)
            fail_checkpoint(spans.count, "a checkpoint is missing or out of order");
        span[0] = (struct span){point.offset, point.gzip_offset, line_offset};
        span[1] =
            (struct span){point.offset + point.length, point.gzip_offset + point.gzip_length, 0};
    }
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
    if (fseeko(spans.file, spans.at[number].line_offset, SEEK_SET) != 0)
        fail_system("read", spans.name);
    read_checkpoint(number, point);
}

#endif
