// Reading NDJSON as chunks of records that have been fully checked. A chunk ends before a bad line,
// which is dealt with on the way to the next chunk, so the tool has used the good ones by then.
//
//     records_open(&records, argv + optind, options);
//     while (records_next(&records))
//         ... use records.parser: its index, or nd_strip() ...
//     records_close(&records);
//
// A tool that opens the files itself goes through each with records_begin_file(),
// records_next_in_file() and records_end_file().
#ifndef TOOL_RECORDS_H
#define TOOL_RECORDS_H

#include "bad_records.h"

// A line longer than LONG_LINE is gathered only if its start is valid.
enum { LONG_LINE = 1024 * 1024, LONG_LINE_START = 4096 };

static inline void records_open(struct records *records, char *const *names,
                                struct nd_options options) {
    *records = (struct records){.operands = operands_open(names)};
    nd_open(&records->parser, settings.kernel, options);
    rejects_open(&records->operands);
}

// Returns the next lines, of about `target` bytes, or nothing at the end of the file or if it has
// skipped a long one.
static inline struct nd_text records_gather(struct records *records, size_t target) {
    struct lines *lines = &records->lines;
    size_t limit = settings.max_record;
    struct nd_text run = lines_peek(lines, target, limit < LONG_LINE ? limit : LONG_LINE);
    if (lines->too_long && limit > LONG_LINE) {
        struct nd_text start = {run.data, LONG_LINE_START};
        struct nd_error error = nd_check(&(struct nd_state){0}, start.data, start.size);
        if (error.code != ND_OK) {
            records_skip_faulty(records, start, error);
            return run;
        }
        run = lines_peek(lines, target, limit);
    }
    if (lines->too_long)
        records_skip_too_long(records);
    return run;
}

// A scan runs on for up to a batch after a fault. Where faults come thick, short scans waste less.
static inline size_t records_next_target(const struct records *records) {
    size_t valid = records->parser.scan.size;
    return records->after_chunk.code != ND_OK && valid < ND_BATCH_BYTES / 4 ? 4 * valid : ND_PIECE;
}

// Moves past the chunk, and past the bad line that ended it.
static inline void records_leave_chunk(struct records *records) {
    struct input *in = &records->lines.input;
    struct nd_scan *scan = &records->parser.scan;
    struct nd_error error = records->after_chunk;
    if (scan->records > 0)
        spanning_follow(&records->spanning, records_source(records), true);
    input_take(in, scan->size);
    records->file.lines += scan->lines;
    error.offset -= scan->size;
    scan->size = scan->lines = scan->records = records->counted = records->counted_lines = 0;
    records->after_chunk.code = ND_OK;
    if (error.code != ND_OK) {
        struct nd_text line = {in->window.data, lines_find_first(&records->lines)};
        records_skip_faulty(records, line, error);
    }
}

// Makes the next chunk of the current file ready. Returns false at its end, or if it fails.
static inline bool records_next_in_file(struct records *records) {
    struct nd_parser *parser = &records->parser;
    do {
        size_t target = records_next_target(records);
        records_leave_chunk(records);
        if (records_give_up(records))
            return false;
        struct nd_text run = records_gather(records, target);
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
    records->spanning = spanning_start();
    records->in_file = true;
}

// Closes the file. Its failure, if any, is then in records->lines.input.
static inline void records_end_file(struct records *records) {
    struct input *in = &records->lines.input;
    records_judge_file(records);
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
        (records->open_input ? records->open_input : input_open)(&records->lines.input, name);
        lines_start(&records->lines);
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
