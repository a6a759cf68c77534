// ndstats: count fields, nulls, types and values, and merge the counts of many files.
#include "count.h"
#include "failure_row.h"
#include "json_report.h"
#include "merge.h"
#include "text_report.h"

enum { PATHS = LONG_OPTION, TOP, BY, LIMIT, JSON, MERGE, MAX_KEYS };

static const struct option_spec options[] = {
    {'f', "fields", "PATHS", "describe only these paths"},
    {'n', "first", "N", "read only the first N records"},
    {PATHS, "paths", NULL, "list the paths and nothing else"},
    {TOP, "top", "PATH", "count each value of PATH"},
    {BY, "by", "PATH", "describe the -f paths for each value of PATH"},
    {LIMIT, "limit", "N", "show N values (10) or groups (all); 0 for all"},
    {JSON, "json", NULL, "write the report as NDJSON"},
    {MERGE, "merge", NULL, "read --json reports, and add them up"},
    {MAX_KEYS, "max-keys", "N", "count an object with more keys under * (1000)"},
    {0},
};

static const struct tool ndstats = {
    .name = "ndstats",
    .usage = "[OPTION]... [FILE]...",
    .summary = "Count the fields, nulls, types and values of NDJSON records, exactly.\n",
    .options = options,
    .examples = "  ndstats -f country --top country people.ndjson.gz\n"
                "  parallel ndstats --json ::: *.gz | ndstats --merge\n",
    .skips_bad_records = true,
};

struct mode {
    bool paths, json, merge;
    uint64_t limit;
};

static void read_options(int argc, char **argv, struct request *request, struct mode *mode) {
    for (int id = 0; (id = next_option(&ndstats, argc, argv)) != -1;) {
        mode->paths |= id == PATHS;
        mode->json |= id == JSON;
        mode->merge |= id == MERGE;
        if (id == 'f')
            choose_paths(&request->fields, "-f", optarg);
        else if (id == TOP)
            choose_paths(&request->tops, "--top", optarg);
        else if (id == BY)
            choose_paths(&request->by, "--by", optarg);
        else if (id == 'n')
            request->first = parse_count("-n", optarg);
        else if (id == LIMIT)
            mode->limit = parse_count("--limit", optarg);
        else if (id == MAX_KEYS)
            request->max_keys = parse_count("--max-keys", optarg);
        if (id == MAX_KEYS && request->max_keys == 0)
            fail_usage("--max-keys must be at least 1");
    }
    if (mode->paths && (mode->json || request->tops.list.count > 0 || request->by.list.count > 0))
        fail_usage("--paths cannot be used with --json, --top or --by");
    if (mode->merge && settings.skip_invalid)
        fail_usage("--merge never skips part of a report; use --skip-invalid when making them");
    if (request->by.list.count > 0)
        check_grouping(request);
}

int main(int argc, char **argv) {
    static struct survey survey;
    static struct records records;
    struct mode mode = {.limit = USUAL_LIMIT};
    survey.request.first = ALL_RECORDS;
    read_options(argc, argv, &survey.request, &mode);

    records_open(&records, argv + optind,
                 mode.merge ? report_parsing : parsing_for(&survey.request));
    if (mode.json)
        leave_row_on_failure(records.operands.names[0]);
    if (mode.merge)
        merge_reports(&survey, &records);
    else
        count_records(&survey, &records);

    if (mode.paths)
        visit_path_rows(&survey, write_path_line, NULL);
    else if (mode.json)
        write_json_report(&survey);
    else
        write_text_report(&survey, mode.limit);
    output_close();
    return EXIT_SUCCESS;
}
