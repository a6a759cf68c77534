// ndvalidate: say which records are bad, where and why.
#include "check.h"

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
