// Reading NDJSON: chunks of records that have been fully checked, and what happens to bad ones.
//
//     records_open(&records, argv + optind, options);
//     while (records_next(&records))
//         ... use records.parser: its index, or nd_strip() ...
//     records_close(&records);
#ifndef TOOL_RECORDS_H
#define TOOL_RECORDS_H

#include "hints.h"
#include "lines.h"
#include "rejects.h"

enum {
    LONG_LINE = 1024 * 1024, // a longer line is gathered only if it starts well
    LONG_LINE_START = 4096,
    DOCUMENT_LINES = 1000 // this many lines of values that span lines are not NDJSON
};

struct records {
    struct operands operands;
    struct lines lines;
    struct nd_parser parser;
    bool in_file;

    // If set, this is told of each bad record as "file:line:column: reason", and reading goes on.
    // `line` is its text if it lies in the current chunk, and else empty.
    void (*on_bad)(const char *report, struct nd_text line);
    bool rehearsal; // another pass over the same input saves and notes the bad records

    uint64_t good, bad, bytes; // in the files that have ended
    struct {
        uint64_t good, bad;
        uint64_t lines; // before the chunk
    } file;
    struct nd_error after_chunk;   // the fault in the line after the chunk
    size_t counted, counted_lines; // how far into the chunk lines have been counted

    struct buffer reason, report, first_report;
    struct nd_state as_document; // the file so far, read as values that span lines
    bool may_be_document;
};

static inline void records_open(struct records *records, char *const *names,
                                struct nd_options options) {
    *records = (struct records){.operands = operands_open(names)};
    nd_open(&records->parser, settings.kernel, options);
    rejects_open(&records->operands);
}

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
    return (struct nd_text){rest.data, first_line_size(rest)};
}

// Outputs whole lines of the chunk unchanged, but for the blank ones.
static inline void records_pass(const struct records *records, struct nd_text lines) {
    if (records->parser.scan.lines == records->parser.scan.records) {
        output_records(lines);
        return;
    }
    for (size_t size = 0; (size = first_line_size(lines)) > 0; lines.size -= size) {
        if (!is_blank_line(lines.data))
            output_records((struct nd_text){lines.data, size});
        lines.data += size;
    }
}

// Ends the tool, unless it goes on after bad records. The reason is in records->reason.
static inline void records_note_bad(struct records *records, uint64_t line_number, size_t column,
                                    struct nd_text line) {
    if (records->file.bad++ > 0 && !records->on_bad)
        return;
    struct buffer *report = records->file.bad == 1 ? &records->first_report : &records->report;
    report->size = 0;
    buffer_printf(report, "%s:%" PRIu64 ":%zu: %s", records->lines.input.name, line_number, column,
                  records->reason.data);
    if (records->on_bad)
        records->on_bad(report->data, line);
    else if (!settings.skip_invalid)
        fail(EXIT_BAD_DATA,
             "%s\n%s: the output is incomplete; --skip-invalid goes on after bad records",
             report->data, messages.program);
}

static inline void ignore_piece(struct nd_text piece) {
    (void)piece;
}

// Makes a valid record of the chunk a bad one, once and in order. `at` points to the reason in the
// text of the index. This returns only if the tool goes on after bad records.
PRINTF_LIKE(3)
static inline void records_reject(struct records *records, const char *at, const char *format,
                                  ...) {
    va_list arguments;
    va_start(arguments, format);
    records->reason.size = 0;
    format_message(buffer_reserve(&records->reason, MESSAGE_SIZE), format, arguments);
    va_end(arguments);

    const char *source = records_source(records).data;
    struct nd_text line = records_source_line(records, at);
    size_t start = (size_t)(line.data - source);
    records->counted_lines +=
        count_lines((struct nd_text){source + records->counted, start - records->counted});
    records->counted = start;
    records->file.good--;
    records_note_bad(records, records->file.lines + records->counted_lines + 1,
                     records_source_offset(records, at) - start + 1, line);
    if (!records->rehearsal)
        rejects_add(line);
}

// Some lines of pretty-printed JSON are valid alone, such as the last element of an array. They
// must not let the file pass as NDJSON with a few bad records.
static inline void records_follow_document(struct records *records, struct nd_text lines) {
    if (records->may_be_document)
        records->may_be_document =
            nd_check(&records->as_document, lines.data, lines.size).code == ND_OK;
}

static inline void records_skip_line(struct records *records, size_t column) {
    records_note_bad(records, ++records->file.lines, column, (struct nd_text){"", 0});
    lines_skip(&records->lines, records->rehearsal ? ignore_piece : rejects_add);
}

// Deals with the bad line at the start of the window. `line` is all of it, or its start.
static inline void records_skip_bad(struct records *records, struct nd_text line,
                                    struct nd_error error) {
    size_t at = (size_t)error.offset;
    struct nd_text content = line_content(line);
    bool at_end = records->lines.unterminated &&
                  nd_check(&(struct nd_state){0}, content.data, content.size).code == ND_OK;
    records->reason.size = 0;
    describe_fault(&records->reason, (struct fault){error.code, line, at, true, at_end});
    records_follow_document(records, line);
    records_skip_line(records, (at < content.size ? at : content.size) + 1);
}

// Returns the next lines, or nothing if there are none or it has skipped one as too long.
static inline struct nd_text records_gather(struct records *records) {
    struct lines *lines = &records->lines;
    size_t limit = settings.max_record;
    struct nd_text run = lines_peek(lines, ND_PIECE, limit < LONG_LINE ? limit : LONG_LINE);
    if (lines->too_long && limit > LONG_LINE) {
        struct nd_text start = {run.data, LONG_LINE_START};
        struct nd_error error = nd_check(&(struct nd_state){0}, start.data, start.size);
        if (error.code != ND_OK) {
            records_skip_bad(records, start, error);
            return run;
        }
        run = lines_peek(lines, ND_PIECE, limit);
    }
    if (lines->too_long) {
        records->reason.size = 0;
        buffer_printf(&records->reason,
                      "record longer than %zu bytes: raise --max-record, or for one big array or "
                      "document use ndexplode",
                      limit);
        records->may_be_document = false;
        records_skip_line(records, limit + 1);
    }
    return run;
}

// Moves past the chunk, and past the bad line that ended it.
static inline void records_leave_chunk(struct records *records) {
    struct input *in = &records->lines.input;
    struct nd_scan *scan = &records->parser.scan;
    struct nd_error error = records->after_chunk;
    if (scan->records > 0 && records->as_document.depth == 0)
        records->may_be_document = false;
    records_follow_document(records, records_source(records));
    input_take(in, scan->size);
    records->file.lines += scan->lines;
    error.offset -= scan->size;
    scan->size = scan->lines = scan->records = records->counted = records->counted_lines = 0;
    records->after_chunk.code = ND_OK;
    if (error.code != ND_OK)
        records_skip_bad(records, (struct nd_text){in->window.data, first_line_size(in->window)},
                         error);
}

static inline bool records_is_document(const struct records *records) {
    return records->may_be_document && records->file.bad >= DOCUMENT_LINES;
}

// Makes the next chunk of the current file ready. Returns false at its end, or if it fails.
static inline bool records_next_in_file(struct records *records) {
    struct nd_parser *parser = &records->parser;
    do {
        records_leave_chunk(records);
        if (records_is_document(records))
            return false;
        struct nd_text run = records_gather(records);
        if (run.size == 0 && !records->lines.too_long)
            return false;
        if (run.size > 0)
            records->after_chunk = nd_scan_lines(parser, run.data, run.size);
        if (records->after_chunk.code == ND_NO_MEMORY)
            fail_memory();
    } while (parser->scan.records == 0);
    records->file.good += parser->scan.records;
    if (parser->scan.options.job == ND_INDEX && !nd_make_index(parser))
        fail_memory();
    return true;
}

// For records->lines, which must have been opened.
static inline void records_begin_file(struct records *records) {
    memset(&records->file, 0, sizeof records->file);
    records->as_document = (struct nd_state){.layout = ND_DOCUMENTS};
    records->may_be_document = records->in_file = true;
}

// Closes the file. Its failure, if any, is then in records->lines.input.
static inline void records_end_file(struct records *records) {
    struct input *in = &records->lines.input;
    bool document =
        records_is_document(records) || (records->may_be_document && records->file.good > 0 &&
                                         records->file.bad > records->file.good);
    bool excusing = settings.skip_invalid && records->file.bad > 0;
    if (in->status == EXIT_SUCCESS && document && (excusing || records_is_document(records)))
        input_fail(in, EXIT_BAD_DATA, "%s: this is not one record a line: " SPANS_LINES, in->name);
    else if (in->status == EXIT_SUCCESS && excusing && records->file.good == 0)
        input_fail(in, EXIT_BAD_DATA, "%s\n%s: %s has no good record, so it is not skipped",
                   records->first_report.data, messages.program, in->name);
    records->good += records->file.good;
    records->bad += records->file.bad;
    records->bytes += in->offset - records->lines.unterminated;
    records->in_file = false;
    input_close(in);
}

// Makes the next chunk ready, from whichever file has one. Returns false after the last.
static inline bool records_next(struct records *records) {
    if (records->operands.taken == 0)
        require_operands(&records->operands);
    while (!records->in_file || !records_next_in_file(records)) {
        if (records->in_file) {
            records_end_file(records);
            input_check_whole(&records->lines.input);
        }
        const char *name = next_operand(&records->operands);
        if (!name)
            return false;
        lines_open(&records->lines, name);
        records_begin_file(records);
    }
    return true;
}

// May be called before the end of the input. The totals can be read afterwards.
static inline void records_close(struct records *records) {
    if (records->in_file)
        records_end_file(records);
    progress_finish();
    rejects_close();
    nd_close(&records->parser);
    buffer_free(&records->reason);
    buffer_free(&records->report);
    buffer_free(&records->first_report);
    if (settings.skip_invalid && records->bad > 0 && !records->rehearsal)
        note("skipped %" PRIu64 " bad record%s%s%s", records->bad, plural(records->bad),
             settings.rejects ? ", appended to " : "", settings.rejects ? settings.rejects : "");
}

#endif
