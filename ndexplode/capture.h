// Gathering a value that does not end in the piece of the document where it starts.
#ifndef NDEXPLODE_CAPTURE_H
#define NDEXPLODE_CAPTURE_H

#include "envelope.h"
#include "tool/read/document.h"

enum { CAPTURE_KEPT = 2 << 20 }; // a larger buffer is given back once it has been used

// Starts as {0}.
struct capture {
    size_t from;           // where the rest of the value starts in the present piece
    struct buffer earlier; // the part that earlier pieces held
    uint64_t offset;       // of that part, in the input
    uint64_t end;
};

static inline _Noreturn void fail_too_long(const struct document *document, uint64_t offset) {
    give_up_waiting();
    fail(EXIT_BAD_DATA,
         "%s: the value at byte offset %" PRIu64
         " is longer than %zu bytes; choose a deeper path with -p, "
         "or raise --max-record",
         document->input.name, offset, settings.max_record);
}

// Adds the text of the present piece up to `to`. The value goes on at the start of the next.
static inline void capture_extend(struct capture *capture, struct document *document, size_t to) {
    if (to > capture->from) {
        if (capture->earlier.size == 0)
            capture->offset = document_source_offset(document, capture->from);
        if (capture->earlier.size + (to - capture->from) > settings.max_record)
            fail_too_long(document, capture->offset);
        if (plan.offsets)
            capture->end = document_source_offset(document, to - 1) + 1;
        buffer_append(&capture->earlier, document->parser.index.text + capture->from,
                      to - capture->from);
    }
    capture->from = 0;
}

// The value that lies from `from` to `to` in the present piece.
static inline struct value value_in_piece(struct document *document, size_t from, size_t to) {
    struct value value = {.text = {document->parser.index.text + from, to - from}};
    if (value.text.size > settings.max_record)
        fail_too_long(document, document_source_offset(document, from));
    if (plan.offsets) {
        value.offset = document_source_offset(document, from);
        value.end = document_source_offset(document, to - 1) + 1;
    }
    return value;
}

// The value that ends at `to` in the present piece. It lasts until capture_clear().
static inline struct value capture_finish(struct capture *capture, struct document *document,
                                          size_t to) {
    if (capture->earlier.size == 0)
        return value_in_piece(document, capture->from, to);
    capture_extend(capture, document, to);
    return (struct value){buffer_text(&capture->earlier), capture->offset, capture->end};
}

static inline void capture_clear(struct capture *capture) {
    capture->earlier.size = 0;
    if (capture->earlier.capacity > CAPTURE_KEPT)
        buffer_free(&capture->earlier);
}

#endif
