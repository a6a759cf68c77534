// Where the reading of NDJSON stands, and the current chunk as it was in the input. records.h moves
// from one chunk to the next.
#ifndef TOOL_CHUNK_H
#define TOOL_CHUNK_H

#include "lines.h"
#include "spanning.h"

struct records {
    struct operands operands;
    struct lines lines;      // its window starts with the chunk
    struct nd_parser parser; // its last scan is the chunk
    bool in_file;

    // A tool may set these. `on_bad` is told of each bad record as "file:line:column: reason", and
    // reading goes on. `line` is its text if it lies in the current chunk, and else empty.
    void (*on_bad)(const char *report, struct nd_text line);
    uint64_t max_reports; // if not 0: after this many in a file, `report` is NULL
    bool rehearsal;       // another pass over the same input saves and notes the bad records
    // Stands in for input_open(), for each operand in turn.
    void (*open_input)(struct input *in, const char *name);

    uint64_t good, bad, bytes; // in the files that have ended
    struct {
        uint64_t good, bad;
        uint64_t lines; // before the chunk
    } file;
    struct spanning spanning;

    struct nd_error after_chunk;   // the fault in the line after the chunk
    size_t counted, counted_lines; // how far into the chunk lines have been counted
    struct buffer reason, report, first_report;
};

// The lines of the chunk as they are in the input, blank ones too.
static inline struct nd_text records_source(const struct records *records) {
    return (struct nd_text){records->parser.scan.text, records->parser.scan.size};
}

// Where the byte at `at`, in the text of the index, is in records_source().
static inline size_t records_source_offset(struct records *records, const char *at) {
    return nd_source_offset(&records->parser, (size_t)(at - records->parser.index.text));
}

// The input line that holds the byte at `at`, in the text of the index.
static inline struct nd_text records_source_line(struct records *records, const char *at) {
    struct nd_text source = records_source(records);
    size_t start = nd_whole_lines(source.data, records_source_offset(records, at));
    struct nd_text rest = {source.data + start, source.size - start};
    return take_line(&rest);
}

// The number of that line in its file. Lines must be asked for in order.
static inline uint64_t records_line_number(struct records *records, struct nd_text line) {
    const char *source = records_source(records).data;
    size_t start = (size_t)(line.data - source);
    records->counted_lines +=
        count_lines((struct nd_text){source + records->counted, start - records->counted});
    records->counted = start;
    return records->file.lines + records->counted_lines + 1;
}

// Outputs whole lines of the chunk unchanged, but for the blank ones.
static inline void records_pass(const struct records *records, struct nd_text lines) {
    if (records->parser.scan.lines == records->parser.scan.records) {
        output_records(lines);
        return;
    }
    while (lines.size > 0) {
        struct nd_text line = take_line(&lines);
        if (!is_blank_line(line.data))
            output_records(line);
    }
}

#endif
