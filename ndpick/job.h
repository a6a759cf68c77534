// The command line, and the job that it describes.
#ifndef NDPICK_JOB_H
#define NDPICK_JOB_H

#include "columns.h"
#include "drop.h"
#include "list.h"
#include "tool/options.h"

enum { OPTION_IN = LONG_OPTION, OPTION_CSV, OPTION_TSV, OPTION_NO_HEADER, OPTION_VERBATIM };

static const struct option_spec own_options[] = {
    {'f', "fields", "PATHS", "write these columns: id,who=user.name,tags[]"},
    {'x', "exclude", "PATHS", "keep the record, and drop these"},
    {'w', "where", "COND", "keep rows where it holds: email, age>=18, name~^A"},
    {OPTION_IN, "in", "PATH=FILE", "keep rows where PATH is one of the lines of FILE"},
    {'n', "rows", "N", "stop after N rows"},
    {OPTION_CSV, "csv", NULL, "write the columns as CSV"},
    {OPTION_TSV, "tsv", NULL, "write them as tab-separated values"},
    {OPTION_NO_HEADER, "no-header", NULL, "leave out the line of names"},
    {OPTION_VERBATIM, "verbatim", NULL, "put no ' before CSV text that looks like a formula"},
    {0},
};

static const struct tool ndpick = {
    .name = "ndpick",
    .usage = "[OPTION]... [FILE]...",
    .summary = "Choose columns and rows of NDJSON, from plain or gzip files or standard input.\n",
    .options = own_options,
    .examples = "  ndpick -f id,text,who=user.screen_name -w lang=en tweets.ndjson.gz\n"
                "  ndpick -w 'age>=18' --csv -f 'name,skills[]' people.ndjson > adults.csv\n",
    .skips_bad_records = true,
};

static struct {
    struct columns columns;
    struct condition_list conditions;
    struct matcher matcher; // serves those two
    struct dropper dropper;
    struct cells cells; // with no separator, the output is NDJSON
    bool header_due;
    uint64_t rows_left;
} job = {.cells = {.guards = true}, .header_due = true, .rows_left = UINT64_MAX};

static inline void set_separator(char separator) {
    if (job.cells.separator && job.cells.separator != separator)
        fail_usage("--csv and --tsv cannot be combined");
    job.cells.separator = separator;
}

static inline void read_options(int argc, char **argv) {
    for (int id = 0; (id = next_option(&ndpick, argc, argv)) != -1;) {
        if (id == 'f')
            path_list_parse(&job.columns.paths, "-f", optarg, WITH_NAMES);
        else if (id == 'x')
            path_list_parse(&job.dropper.paths, "-x", optarg, WITHOUT_NAMES);
        else if (id == 'w')
            add_condition(&job.conditions, &job.matcher.trie, "-w", optarg);
        else if (id == OPTION_IN)
            add_list_condition(&job.conditions, &job.matcher.trie, optarg);
        else if (id == 'n')
            job.rows_left = parse_count("-n", optarg);
        else if (id == OPTION_CSV || id == OPTION_TSV)
            set_separator(id == OPTION_CSV ? ',' : '\t');
        else if (id == OPTION_NO_HEADER)
            job.header_due = false;
        else
            job.cells.guards = false;
    }
    if (job.columns.paths.count > 0 && job.dropper.paths.count > 0)
        fail_usage("-f and -x cannot be combined; pipe one ndpick into another");
    if (job.cells.separator && job.columns.paths.count == 0)
        fail_usage("--csv and --tsv need -f to name the columns; 'ndstats --paths' lists them");
    if (!job.cells.separator && !job.header_due)
        fail_usage("--no-header needs --csv or --tsv");
    job.header_due &= job.cells.separator != 0;
    job.cells.guards &= job.cells.separator == ',';
    prepare_columns(&job.columns, &job.matcher.trie);
    prepare_dropper(&job.dropper);
}

// Whether there are paths, and each starts with a key.
static inline bool needs_objects(void) {
    const struct trie_node *a = &job.matcher.trie.root;
    const struct trie_node *b = &job.dropper.trie.root;
    size_t keyed = a->keyed.count + b->keyed.count;
    return keyed > 0 && keyed == a->children.count + b->children.count && !a->ends;
}

static inline unsigned depth_needed(void) {
    unsigned a = job.matcher.trie.depth;
    unsigned b = job.dropper.trie.depth;
    return a > b ? a : b;
}

static inline void warn_about_paths(void) {
    for (size_t i = 0; i < job.conditions.count; i++) {
        warn_about_condition(job.conditions.conditions[i]);
        warn_if_never_found(&job.matcher.trie, &job.conditions.conditions[i]->path);
    }
    for (size_t i = 0; i < job.columns.paths.count; i++)
        warn_if_never_found(&job.matcher.trie, &job.columns.paths.paths[i]);
    for (size_t i = 0; i < job.dropper.paths.count; i++)
        warn_if_never_found(&job.dropper.trie, &job.dropper.paths.paths[i]);
}

#endif
