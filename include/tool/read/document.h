// Reading documents of any size and layout, as pieces that have been checked.
//
//     document_open(&document, name, options);
//     while (document_next(&document))
//         ... use document.parser.index; a piece may end anywhere, even inside a string ...
//     document_close(&document);
//     input_check_whole(&document.input);
//
// After a fault, the last piece holds what came before it.
#ifndef TOOL_DOCUMENT_H
#define TOOL_DOCUMENT_H

#include "hints.h"
#include "lines.h"

struct document {
    struct input input; // its window and offset are at the start of the piece
    struct nd_parser parser;
    uint64_t line;       // the line that the piece ends in, from 1
    uint64_t line_start; // the offset of that line
    bool faulty;         // the failure of the input is a fault in its JSON
    bool fault_after_space;
};

static inline void document_open(struct document *document, const char *name,
                                 struct nd_options options) {
    input_open(&document->input, name);
    nd_open(&document->parser, settings.kernel, options);
    document->parser.scan.state.offset = document->line_start = document->input.offset;
    document->line = 1;
    document->faulty = document->fault_after_space = false;
}

static inline void document_fail(struct document *document, struct nd_error error, bool at_end) {
    struct input *in = &document->input;
    struct buffer reason = {0};
    size_t valid = document->parser.scan.size;
    describe_fault(&reason, (struct fault){error.code, in->window, valid, false, at_end});
    input_fail(in, EXIT_BAD_DATA, "%s:%" PRIu64 ":%" PRIu64 ": %s (at byte offset %" PRIu64 ")",
               in->name, document->line, error.offset - document->line_start + 1, reason.data,
               error.offset);
    document->faulty = true;
    document->fault_after_space = valid > 0 && nd_is_space(in->window.data[valid - 1]);
    buffer_free(&reason);
}

static inline void document_count_lines(struct document *document, bool faulty) {
    const struct nd_scan *scan = &document->parser.scan;
    size_t lines = faulty ? count_lines((struct nd_text){scan->text, scan->size}) : scan->lines;
    document->line += lines;
    if (lines > 0)
        document->line_start = document->input.offset + nd_whole_lines(scan->text, scan->size);
}

// Makes the next piece ready. Returns false at the end, or on failure.
static inline bool document_next(struct document *document) {
    struct input *in = &document->input;
    struct nd_parser *parser = &document->parser;
    input_take(in, parser->scan.size);
    parser->scan.size = 0;
    if (document->faulty)
        return false;
    if (in->window.size == 0 && !input_more(in)) {
        struct nd_error error = nd_check_end(&parser->scan.state);
        if (error.code != ND_OK && in->status == EXIT_SUCCESS)
            document_fail(document, error, true);
        return false;
    }
    struct nd_error error = nd_scan_document(parser, in->window.data, in->window.size);
    if (error.code == ND_NO_MEMORY ||
        (parser->scan.options.job == ND_INDEX && !nd_make_index(parser)))
        fail_memory();
    document_count_lines(document, error.code != ND_OK);
    if (error.code != ND_OK)
        document_fail(document, error, false);
    return true;
}

// Where the byte at `offset` of the index's text is in the input.
static inline uint64_t document_source_offset(struct document *document, size_t offset) {
    return document->input.offset + nd_source_offset(&document->parser, offset);
}

// Whether the piece is sure to have ended a value that has `depth` containers around it.
static inline bool document_after_value(const struct document *document, size_t depth) {
    const struct nd_state *state = &document->parser.scan.state;
    return !document->faulty && state->depth == depth && state->place == ND_AFTER_VALUE &&
           state->partial == ND_NOTHING;
}

// Its failure, if any, is then in document->input.
static inline void document_close(struct document *document) {
    nd_close(&document->parser);
    input_close(&document->input);
}

#endif
