// Reading `ndstats --json` reports, and making sure that they are whole and alike.
//
// Any number of reports may come with their lines in any order. No line says which report it is
// from, and none needs to: every figure adds up, and so do the rows that the summaries announce.
#ifndef TOOL_REPORT_READER_H
#define TOOL_REPORT_READER_H

#include "record_queue.h"
#include "report_tree.h"
#include "tool/read/records.h"

// Starts with only `take` and `context` set.
struct report_reader {
    // Gets each summary, path, value and group, a summary first. It may blame members of the row.
    void (*take)(void *context, struct nd_text kind, const struct report_row *row);
    void *context;

    struct buffer options; // that all reports must have; the first one's, unless set before
    uint64_t reports, rows, rows_announced;
    struct record_queue early; // rows that wait for a summary, whose options give them meaning
    struct buffer problem, scratch;
};

static inline void check_summary(struct report_reader *reader, const struct report_row *row) {
    uint64_t format = row_count(row, "format");
    if (format != REPORT_FORMAT && !*row->wrong) {
        buffer_printf(&reader->problem,
                      "this report has format %" PRIu64 ", and this version reads format %d; "
                      "use one version of ndutils throughout",
                      format, REPORT_FORMAT);
        return;
    }
    reader->rows_announced += row_count(row, "rows");
    reader->reports++;
    struct nd_text options = row_text(row, "options");
    if (reader->options.size == 0)
        buffer_append(&reader->options, options.data, options.size);
    if (!*row->wrong && !nd_text_equal(options, buffer_text(&reader->options)))
        buffer_printf(&reader->problem,
                      "different options: this report was made with %.*s, not %.*s; "
                      "give every run the same -f, --top, --by, -n and --max-keys",
                      (int)options.size, options.data, (int)reader->options.size,
                      reader->options.data);
}

static inline void read_row(struct report_reader *reader, struct nd_cursor cursor) {
    const char *wrong = NULL;
    struct report_row row;
    row_open(&row, cursor, &wrong);
    struct nd_text kind = row_string(&row, "kind", &reader->scratch);
    bool listed = text_is(kind, "value") || text_is(kind, "group") || text_is(kind, "path");
    if (listed && reader->reports == 0) {
        queue_record(&reader->early, cursor);
        return;
    }
    if (listed) {
        reader->rows++;
    } else if (text_is(kind, "summary")) {
        check_summary(reader, &row);
    } else if (text_is(kind, "error")) {
        struct nd_text message = row_string(&row, "message", &reader->scratch);
        static const char preface[] = "the run that made this report failed: ";
        bool passed_on = memmem(message.data, message.size, preface, strlen(preface)); // by a merge
        buffer_printf(&reader->problem, "%s%.*s", passed_on ? "" : preface, (int)message.size,
                      message.data);
    } else {
        buffer_printf(&reader->problem, "this is not a report; make one with 'ndstats --json'");
    }
    if (!wrong && reader->problem.size == 0)
        reader->take(reader->context, kind, &row);
    if (wrong && reader->problem.size == 0)
        buffer_printf(&reader->problem, "damaged report: \"%s\" is missing or wrong", wrong);
}

// Reads the line at the cursor, whose index has marks at every depth. Returns why the reports
// cannot be used, or NULL.
static inline const char *report_read_line(struct report_reader *reader, struct nd_cursor cursor) {
    read_row(reader, cursor);
    while (reader->reports > 0 && reader->early.first && reader->problem.size == 0) {
        read_row(reader, reader->early.first->cursor);
        queue_drop_first(&reader->early);
    }
    return reader->problem.data;
}

// The same for the end of the input.
static inline const char *report_read_end(struct report_reader *reader) {
    if (reader->reports == 0)
        buffer_printf(&reader->problem, "the report has no summary: it was cut");
    else if (reader->rows != reader->rows_announced)
        buffer_printf(&reader->problem,
                      "a report was cut or changed: there are %" PRIu64 " rows, not the %" PRIu64
                      " announced; make it again",
                      reader->rows, reader->rows_announced);
    return reader->problem.data;
}

static inline void report_reader_free(struct report_reader *reader) {
    while (reader->early.first)
        queue_drop_first(&reader->early);
    buffer_free(&reader->options);
    buffer_free(&reader->problem);
    buffer_free(&reader->scratch);
}

static inline void refuse_report(const char *where_and_why, struct nd_text line) {
    fail(EXIT_BAD_DATA, "%s%s", where_and_why,
         line.size ? "" : "; the report was cut, or was not made with 'ndstats --json'");
}

static inline void read_report_file(struct report_reader *reader, struct records *records,
                                    const char *name) {
    const struct nd_index *index = &records->parser.index;
    lines_open(&records->lines, name);
    records_begin_file(records);
    while (records_next_in_file(records)) {
        for (struct nd_cursor at = nd_start(index); nd_more(index, at); nd_value(&at)) {
            const char *problem = report_read_line(reader, at);
            if (problem)
                records_reject(records, nd_here(at), "%s", problem);
        }
    }
    records_end_file(records);
    input_check(&records->lines.input);
    if (records->file.good == 0)
        fail(EXIT_BAD_DATA, "%s: the report is empty: the run that was to make it failed", name);
}

static const struct nd_options report_parsing = {.job = ND_INDEX, .depth = ND_MAX_DEPTH};

// Reads all the inputs of `records`, which were opened with report_parsing, or fails.
static inline void read_reports(struct report_reader *reader, struct records *records) {
    const char *suspect = NULL; // the file from which on the rows have not added up
    records->on_bad = refuse_report;
    require_operands(&records->operands);
    for (const char *name = NULL; (name = next_operand(&records->operands));) {
        if (!suspect || (reader->reports > 0 && reader->rows == reader->rows_announced))
            suspect = name;
        read_report_file(reader, records, name);
    }
    if (report_read_end(reader))
        fail(EXIT_BAD_DATA, "%s: %s", suspect, reader->problem.data);
    records_close(records);
    report_reader_free(reader);
}

static inline void take_schema_row(void *tree, struct nd_text kind, const struct report_row *row) {
    if (text_is(kind, "path"))
        tree_take_path(tree, row);
    if (!text_is(kind, "summary"))
        return;
    struct report_row options;
    row_open_member(&options, row, "options");
    if (row_find(&options, "fields"))
        fail(EXIT_BAD_DATA, "the report was made with -f, so it lacks the other paths; "
                            "make it again without");
    tree_take_summary(tree, row);
}

// Opens `tree` and fills it from the reports in a file.
static inline void read_schema_report(struct path_tree *tree, const char *file) {
    static struct records records;
    struct report_reader reader = {.take = take_schema_row, .context = tree};
    char *const names[] = {(char *)file, NULL};
    tree->root = NULL;
    records = (struct records){.operands = operands_open(names)};
    nd_open(&records.parser, settings.kernel, report_parsing);
    read_reports(&reader, &records);
    tree_order_members(tree->root);
}

#endif
