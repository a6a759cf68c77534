// ndvalidate: say which records are bad, where and why.
#include "require.h"
#include "strict.h"
#include "tool/document.h"

enum {
    OPTION_PASS = LONG_OPTION,
    OPTION_DOCUMENT,
    OPTION_STRICT,
    OPTION_REQUIRE,
    OPTION_MAX_ERRORS
};

static const struct option_spec options[] = {
    {OPTION_PASS, "pass", NULL, "copy good lines to stdout; report on stderr"},
    {OPTION_STRICT, "strict", NULL, "also refuse duplicate keys and lone surrogates"},
    {OPTION_REQUIRE, "require", "COND", "also refuse records where COND fails, under any []"},
    {OPTION_MAX_ERRORS, "max-errors", "N", "show N bad records a file (100; 0 for all)"},
    {OPTION_DOCUMENT, "document", NULL, "each input is one JSON value, of any size"},
    {0},
};

static const struct tool ndvalidate = {
    .name = "ndvalidate",
    .usage = "[OPTION]... [FILE]...",
    .summary = "Check NDJSON records, and print file:line:column: reason for each bad one.\n"
               "Reads plain or gzip files, or standard input.\n",
    .options = options,
    .examples = "  ndvalidate *.ndjson.gz\n"
                "  ndvalidate --pass --rejects bad.ndjson in.ndjson > good.ndjson\n"
                "  ndvalidate --require id --require 'phones[]~^[0-9+ ]+$' in.ndjson\n"
                "  ndvalidate --document huge.json.gz\n",
    .skips_bad_records = true,
};

static struct {
    bool pass, document, strict;
    uint64_t max_errors;
} asked = {.max_errors = 100};

static struct records records;
static const char *passed; // how far into the chunk --pass has got

static void print_report(const char *report) {
    if (asked.pass) {
        print_on_stderr("", report);
    } else {
        buffer_printf(&output.buffer, "%s\n", report);
        output_end_record();
    }
}

static void pass_lines_up_to(const char *end) {
    if (asked.pass)
        records_pass(&records, (struct nd_text){passed, (size_t)(end - passed)});
}

static void report_bad_record(const char *report, struct nd_text line) {
    if (line.size > 0) {
        pass_lines_up_to(line.data);
        passed = line.data + line.size;
    }
    if (report)
        print_report(report);
}

// The checks that go beyond the grammar.
static void check_chunk(void) {
    const struct nd_index *index = &records.parser.index;
    for (struct nd_cursor cursor = nd_start(index); nd_more(index, cursor);) {
        struct nd_cursor start = cursor;
        bool good = !asked.strict || check_strict(&records, &cursor);
        if (good && required.list.count > 0)
            cursor = check_required(&records, start);
    }
}

// Each check_ function returns the exit status that the file earns.
static int check_records(const char *name) {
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

static int check_document(const char *name) {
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

static void read_options(int argc, char **argv) {
    bool for_records = false;
    for (int id = 0; (id = next_option(&ndvalidate, argc, argv)) != -1;) {
        asked.document |= id == OPTION_DOCUMENT;
        asked.pass |= id == OPTION_PASS;
        asked.strict |= id == OPTION_STRICT;
        if (id == OPTION_MAX_ERRORS)
            asked.max_errors = parse_count("--max-errors", optarg);
        if (id == OPTION_REQUIRE)
            add_requirement(optarg);
        for_records |= id != OPTION_DOCUMENT;
    }
    if (asked.max_errors == 0)
        asked.max_errors = UINT64_MAX;
    if (asked.document && (for_records || settings.skip_invalid))
        fail_usage("--document takes no option that is about records; to check the items of a "
                   "document, pipe it from ndexplode");
}

int main(int argc, char **argv) {
    read_options(argc, argv);
    struct nd_options job = {.job = asked.strict || required.list.count > 0 ? ND_INDEX : ND_CHECK,
                             .depth = asked.strict ? ND_MAX_DEPTH : required.matcher.trie.depth};
    records_open(&records, argv + optind, job);
    records.on_bad = report_bad_record;
    records.max_reports = asked.max_errors;
    int worst = EXIT_SUCCESS;
    for (const char *name = NULL; (name = next_operand(&records.operands));) {
        int status = asked.document ? check_document(name) : check_records(name);
        worst = status > worst ? status : worst;
    }
    output_close();
    records_close(&records);
    warn_about_requirements();
    return worst;
}
