// Checking one file, as records or as a document, and reporting what is wrong in it.
#ifndef NDVALIDATE_CHECK_H
#define NDVALIDATE_CHECK_H

#include "require.h"
#include "strict.h"
#include "tool/read/document.h"

static struct {
    bool pass, document, strict;
    uint64_t max_errors;
} asked = {.max_errors = 100};

static struct records records;
static const char *passed; // how far into the chunk --pass has got

static inline void print_report(const char *report) {
    if (asked.pass) {
        print_on_stderr("", report);
    } else {
        buffer_printf(&output.buffer, "%s\n", report);
        output_end_record();
    }
}

static inline void pass_lines_up_to(const char *end) {
    if (asked.pass)
        records_pass(&records, (struct nd_text){passed, (size_t)(end - passed)});
}

static inline void report_bad_record(const char *report, struct nd_text line) {
    if (line.size > 0) {
        pass_lines_up_to(line.data);
        passed = line.data + line.size;
    }
    if (report)
        print_report(report);
}

// The checks that go beyond the grammar.
static inline void check_chunk(void) {
    const struct nd_index *index = &records.parser.index;
    for (struct nd_cursor cursor = nd_start(index); nd_more(index, cursor);) {
        struct nd_cursor start = cursor;
        bool good = !asked.strict || check_strict(&records, &cursor);
        if (good && required.list.count > 0)
            cursor = check_required(&records, start);
    }
}

// This and check_document() return the exit status that the file earns.
static inline int check_records(const char *name) {
    lines_open(&records.lines, name);
    records_begin_file(&records);
    while (records_next_in_file(&records)) {
        struct nd_text source = records_source(&records);
        passed = source.data;
        if (records.parser.scan.options.job == ND_INDEX)
            check_chunk();
        pass_lines_up_to(source.data + source.size);
    }
    records_end_file(&records);

    uint64_t bad = records.file.bad;
    int status = records.lines.input.status;
    if (bad > 0 || status != EXIT_SUCCESS)
        output_flush(); // so that a terminal shows the reports before the notes on them
    if (bad > asked.max_errors)
        note("%s: %" PRIu64 " more bad record%s, %" PRIu64 " %s; --max-errors 0 shows each", name,
             bad - asked.max_errors, plural(bad - asked.max_errors), bad,
             records_give_up(&records) ? "so far" : "in all");
    if (status != EXIT_SUCCESS)
        note("%s", records.lines.input.problem);
    else if (bad > 0 && !settings.skip_invalid)
        status = EXIT_BAD_DATA;
    return status;
}

static inline int check_document(const char *name) {
    static struct document document;
    document_open(&document, name, (struct nd_options){.layout = ND_DOCUMENT});
    while (document_next(&document))
        continue;
    document_close(&document);
    if (document.faulty)
        print_report(document.input.problem);
    output_flush();
    if (!document.faulty && document.input.status != EXIT_SUCCESS)
        note("%s", document.input.problem);
    return document.input.status;
}

#endif
