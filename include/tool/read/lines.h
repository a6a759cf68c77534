// An input as runs of whole lines, with no parsing.
#ifndef TOOL_LINES_H
#define TOOL_LINES_H

#include "input.h"
#include "nd/parser.h"

// The reason for a line past --max-record, as a format that takes the limit.
#define TOO_LONG                                                                                   \
    "record longer than %zu bytes: raise --max-record, or for one big array or "                   \
    "document use ndexplode"

struct lines {
    struct input input;
    uint64_t searched; // up to this offset, what is left of the input has no line feed
    bool unterminated; // the last line had no line feed, and has been given one
    bool too_long;     // why lines_peek() last returned nothing
};

// For lines->input, which must have just been opened.
static inline void lines_start(struct lines *lines) {
    lines->searched = 0;
    lines->unterminated = lines->too_long = false;
}

static inline void lines_open(struct lines *lines, const char *name) {
    input_open(&lines->input, name);
    lines_start(lines);
}

// The size of the first line of the text with its line feed, or 0 if it has none.
static inline size_t first_line_size(struct nd_text text) {
    const char *end = memchr(text.data, '\n', text.size);
    return end ? (size_t)(end + 1 - text.data) : 0;
}

// Takes the first line off a run of whole lines.
static inline struct nd_text take_line(struct nd_text *run) {
    struct nd_text line = {run->data, first_line_size(*run)};
    *run = (struct nd_text){run->data + line.size, run->size - line.size};
    return line;
}

// Like first_line_size() on the window, without searching any byte twice.
static inline size_t lines_find_first(struct lines *lines) {
    const struct input *in = &lines->input;
    size_t from = lines->searched > in->offset ? (size_t)(lines->searched - in->offset) : 0;
    size_t rest = first_line_size((struct nd_text){in->window.data + from, in->window.size - from});
    lines->searched = in->offset + (rest ? from + rest - 1 : in->window.size);
    return rest ? from + rest : 0;
}

// The end of an input ends its last line, unless the input failed and so may have been cut.
static inline bool lines_more(struct lines *lines) {
    struct input *in = &lines->input;
    if (input_more(in))
        return true;
    if (in->window.size == 0 || in->status != EXIT_SUCCESS)
        return false;
    input_append(in, '\n');
    lines->unterminated = true;
    return true;
}

// A line without its LF or CRLF.
static inline struct nd_text line_content(struct nd_text line) {
    line.size -= line.size > 0 && line.data[line.size - 1] == '\n';
    line.size -= line.size > 0 && line.data[line.size - 1] == '\r';
    return line;
}

// Returns the next whole lines: as many as have arrived and fit in `target` bytes, or else one.
// They stay next until input_take() is called on them. Returns nothing at the end, on failure, or
// if the next line is longer than `limit`.
static inline struct nd_text lines_peek(struct lines *lines, size_t target, size_t limit) {
    const struct nd_text *window = &lines->input.window;
    size_t first = 0;
    do {
        first = lines_find_first(lines);
        struct nd_text line = {window->data, first ? first : window->size};
        lines->too_long = line_content(line).size > limit;
        if (lines->too_long || (first == 0 && !lines_more(lines)))
            return (struct nd_text){window->data, 0};
    } while (first == 0);

    size_t size = target < limit ? target : limit;
    size = size < window->size ? size : window->size;
    size_t others = size > first ? nd_whole_lines(window->data + first, size - first) : 0;
    return (struct nd_text){window->data, first + others};
}

// Takes the next line, and shows it to `visit` in pieces. Returns false, in the middle of the
// line, once it has taken more than `most` bytes.
static inline bool lines_skip(struct lines *lines, uint64_t most,
                              void (*visit)(struct nd_text piece)) {
    struct input *in = &lines->input;
    for (uint64_t start = in->offset; in->offset - start <= most;) {
        size_t size = lines_find_first(lines);
        struct nd_text piece = {in->window.data, size ? size : in->window.size};
        visit(piece);
        input_take(in, piece.size);
        if (size > 0)
            return true;
        if (!input_more(in)) {
            visit((struct nd_text){"\n", 1});
            return true;
        }
    }
    return false;
}

static inline size_t count_lines(struct nd_text text) {
    size_t count = 0;
    while (take_line(&text).size > 0)
        count++;
    return count;
}

// Whether the line at `line`, which ends in a line feed, is only white space.
static inline bool is_blank_line(const char *line) {
    while (*line != '\n' && nd_is_space(*line))
        line++;
    return *line == '\n';
}

#endif
