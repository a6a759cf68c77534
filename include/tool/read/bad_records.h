// What happens to a bad record: it is counted and worded, and then ends the tool or is skipped.
#ifndef TOOL_BAD_RECORDS_H
#define TOOL_BAD_RECORDS_H

#include "chunk.h"
#include "hints.h"
#include "rejects.h"

// Whether anyone will see the report on the next bad record. Wording it costs more than finding it.
static inline bool records_wants_report(const struct records *records) {
    if (!records->on_bad)
        return records->file.bad == 0;
    return records->max_reports == 0 || records->file.bad < records->max_reports;
}

// For a line that is not valid. Damage to gzip data shows in the text long before its checksum.
static inline const char *records_advice(const struct records *records) {
    return records->lines.input.compressed
               ? "; --skip-invalid goes on after bad records, and 'gzip -t' tells whether the "
                 "file itself is damaged"
               : "; --skip-invalid goes on after bad records";
}

// Ends the tool, unless it goes on after bad records. The reason, if wanted, is in records->reason.
static inline void records_note_bad(struct records *records, uint64_t line_number, size_t column,
                                    struct nd_text line) {
    const char *report = NULL;
    if (records_wants_report(records)) {
        struct buffer *out = records->file.bad == 0 ? &records->first_report : &records->report;
        out->size = 0;
        buffer_printf(out, "%s:%" PRIu64 ":%zu: %s", records->lines.input.name, line_number, column,
                      records->reason.data);
        report = out->data;
    }
    records->reason.size = 0;
    records->file.bad++;
    if (records->on_bad)
        records->on_bad(report, line);
    else if (!settings.skip_invalid)
        fail(EXIT_BAD_DATA, "%s\n%s: the output is incomplete%s", records->first_report.data,
             messages.program, line.size > 0 ? "" : records_advice(records));
}

// Makes a valid record of the chunk a bad one, once and in order. `at` points to the reason in the
// text of the index. This returns only if the tool goes on after bad records.
PRINTF_LIKE(3)
static inline void records_reject(struct records *records, const char *at, const char *format,
                                  ...) {
    va_list arguments;
    va_start(arguments, format);
    if (records_wants_report(records))
        format_message(buffer_reserve(&records->reason, MESSAGE_SIZE), format, arguments);
    va_end(arguments);

    struct nd_text line = records_source_line(records, at);
    const char *place = records_source(records).data + records_source_offset(records, at);
    records->file.good--;
    records_note_bad(records, records_line_number(records, line), (size_t)(place - line.data) + 1,
                     line);
    if (!records->rehearsal)
        rejects_add(line);
}

static inline void ignore_piece(struct nd_text piece) {
    (void)piece;
}

// A line in a pipe may be endless, so its end is awaited without limit only if that was asked for.
static inline uint64_t most_to_skip(const struct input *in) {
    uint64_t longest =
        settings.max_record > DEFAULT_MAX_RECORD ? settings.max_record : DEFAULT_MAX_RECORD;
    return in->may_block && !settings.skip_invalid ? 2 * longest : UINT64_MAX;
}

// The line at the start of the window is bad. A long one may never end, and holds the lock of
// --rejects until it does, so what is to be written goes out first.
static inline void records_skip_line(struct records *records, size_t column) {
    struct input *in = &records->lines.input;
    records_note_bad(records, ++records->file.lines, column, (struct nd_text){"", 0});
    if (lines_find_first(&records->lines) == 0)
        output_flush();
    if (!lines_skip(&records->lines, most_to_skip(in),
                    records->rehearsal ? ignore_piece : rejects_add)) {
        input_take(in, in->window.size);
        input_fail(in, EXIT_BAD_DATA,
                   "%s:%" PRIu64 ": no end to this line is in sight, so the rest is not checked; "
                   "--skip-invalid reads on",
                   in->name, records->file.lines);
    }
}

// That line breaks the grammar. `line` is all of it, or its start.
static inline void records_skip_faulty(struct records *records, struct nd_text line,
                                       struct nd_error error) {
    size_t at = (size_t)error.offset;
    struct nd_text content = line_content(line);
    if (records_wants_report(records)) {
        bool at_end = records->lines.unterminated &&
                      nd_check(&(struct nd_state){0}, content.data, content.size).code == ND_OK;
        describe_fault(&records->reason, (struct fault){error.code, line, at, true, at_end});
    }
    spanning_follow(&records->spanning, line, false);
    records_skip_line(records, (at < content.size ? at : content.size) + 1);
}

// That line is longer than --max-record.
static inline void records_skip_too_long(struct records *records) {
    buffer_printf(&records->reason, TOO_LONG, settings.max_record);
    records->spanning.possible = false;
    records_skip_line(records, settings.max_record + 1);
}

// Whether the file is so plainly not NDJSON that the rest of it is not worth reading.
static inline bool records_give_up(const struct records *records) {
    return records->spanning.possible && records->file.bad >= SPANNING_BAD_LINES;
}

// At the end of a file: fails its input if it is bad in a way that --skip-invalid does not excuse.
static inline void records_judge_file(struct records *records) {
    struct input *in = &records->lines.input;
    uint64_t good = records->file.good;
    bool skipped = settings.skip_invalid && records->file.bad > 0;
    bool mostly_spanning = records->spanning.possible && good > 0 && records->file.bad > good;
    if (in->status != EXIT_SUCCESS)
        return;
    if (records_give_up(records) || (skipped && mostly_spanning))
        input_fail(in, EXIT_BAD_DATA, "%s: this is not one record a line: " SPANS_LINES, in->name);
    else if (skipped && good == 0)
        input_fail(in, EXIT_BAD_DATA,
                   "%s\n%s: %s has no good record, which skipping does not excuse",
                   records->first_report.data, messages.program, in->name);
}

#endif
