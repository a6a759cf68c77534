// ndpick: choose columns and rows.
#include "columns.h"
#include "drop.h"
#include "list.h"
#include "tool/records.h"

enum { OPTION_IN = LONG_OPTION, OPTION_CSV, OPTION_TSV, OPTION_NO_HEADER, OPTION_VERBATIM };

static const struct option_spec options[] = {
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
    .options = options,
    .examples = "  ndpick -f id,text,who=user.screen_name -w lang=en tweets.ndjson.gz\n"
                "  ndpick -w 'age>=18' --csv -f 'name,skills[]' people.ndjson > adults.csv\n",
    .skips_bad_records = true,
};

static struct records records;
static struct matcher matcher; // serves the columns and the conditions
static struct columns columns;
static struct condition_list conditions;
static struct dropper dropper;
static struct cells cells = {.guards = true}; // with no separator, the output is NDJSON
static bool header_due = true;
static uint64_t rows_left = UINT64_MAX;

static void set_separator(char separator) {
    if (cells.separator && cells.separator != separator)
        fail_usage("--csv and --tsv cannot be combined");
    cells.separator = separator;
}

static void read_options(int argc, char **argv) {
    for (int id = 0; (id = next_option(&ndpick, argc, argv)) != -1;) {
        if (id == 'f')
            path_list_parse(&columns.paths, "-f", optarg, WITH_NAMES);
        else if (id == 'x')
            path_list_parse(&dropper.paths, "-x", optarg, WITHOUT_NAMES);
        else if (id == 'w')
            add_condition(&conditions, &matcher.trie, "-w", optarg);
        else if (id == OPTION_IN)
            add_list_condition(&conditions, &matcher.trie, optarg);
        else if (id == 'n')
            rows_left = parse_count("-n", optarg);
        else if (id == OPTION_CSV || id == OPTION_TSV)
            set_separator(id == OPTION_CSV ? ',' : '\t');
        else if (id == OPTION_NO_HEADER)
            header_due = false;
        else
            cells.guards = false;
    }
    if (columns.paths.count > 0 && dropper.paths.count > 0)
        fail_usage("-f and -x cannot be combined; pipe one ndpick into another");
    if (cells.separator && columns.paths.count == 0)
        fail_usage("--csv and --tsv need -f to name the columns; 'ndstats --paths' lists them");
    if (!cells.separator && !header_due)
        fail_usage("--no-header needs --csv or --tsv");
    header_due &= cells.separator != 0;
    cells.guards &= cells.separator == ',';
}

// Whether there are paths, and each starts with a key.
static bool needs_objects(void) {
    const struct trie_node *a = &matcher.trie.root;
    const struct trie_node *b = &dropper.trie.root;
    size_t keyed = a->keyed.count + b->keyed.count;
    return keyed > 0 && keyed == a->children.count + b->children.count && !a->ends;
}

static bool any_match_accepted(struct condition *condition) {
    struct text_list matches = node_matches(&matcher, condition->node);
    for (size_t i = 0; i < matches.count; i++)
        if (condition_accepts(condition, matches.texts[i]))
            return true;
    return false;
}

static bool is_kept(void) {
    for (size_t i = 0; i < conditions.count; i++)
        if (!any_match_accepted(conditions.conditions[i]))
            return false;
    return true;
}

static void write_row(struct nd_text record) {
    if (cells.separator)
        append_row(&output.buffer, &columns, &cells, &matcher);
    else if (columns.paths.count > 0)
        append_object(&output.buffer, &columns, &matcher);
    else
        append_uncut(&output.buffer, &dropper, record);
    output_end_record();
}

// Returns the cursor after the record.
static struct nd_cursor pick_record(const struct nd_index *index, struct nd_cursor start) {
    struct nd_cursor end = start;
    if (dropper.paths.count > 0)
        end = plan_cuts(&dropper, index, start);
    if (dropper.paths.count == 0 || conditions.count > 0)
        end = match_record(&matcher, index, start);
    if (is_kept()) {
        write_row((struct nd_text){nd_here(start), *end.mark - *start.mark});
        rows_left--;
    }
    return end;
}

static void pick_chunk(const struct nd_index *index) {
    for (size_t i = 0; i < conditions.count; i++)
        if (value_set_is_large(&conditions.conditions[i]->listed))
            prefetch_list(conditions.conditions[i], &matcher, index);
    bool refuses_arrays = needs_objects();
    for (struct nd_cursor cursor = nd_start(index); rows_left > 0 && nd_more(index, cursor);) {
        if (*nd_here(cursor) == '[' && refuses_arrays)
            records_reject(&records, nd_value(&cursor).data,
                           "the record is an array, but every path starts with a key; "
                           "ndexplode makes records of its elements");
        else
            cursor = pick_record(index, cursor);
    }
}

// It waits for the input, so that a file that cannot be read gives no output.
static void write_header_once(void) {
    if (header_due)
        append_header(&output.buffer, &columns, &cells);
    output_end_record();
    header_due = false;
}

static void warn_about_paths(void) {
    for (size_t i = 0; i < conditions.count; i++) {
        warn_about_condition(conditions.conditions[i]);
        warn_if_never_found(&matcher.trie, &conditions.conditions[i]->path);
    }
    for (size_t i = 0; i < columns.paths.count; i++)
        warn_if_never_found(&matcher.trie, &columns.paths.paths[i]);
    for (size_t i = 0; i < dropper.paths.count; i++)
        warn_if_never_found(&dropper.trie, &dropper.paths.paths[i]);
}

static void note_changes_on_failure(const char *message) {
    (void)message;
    note_changed_cells(&cells);
}

int main(int argc, char **argv) {
    read_options(argc, argv);
    prepare_columns(&columns, &matcher.trie);
    prepare_dropper(&dropper);
    read_lists(&conditions, argv + optind);
    on_failure(note_changes_on_failure);

    unsigned depth =
        matcher.trie.depth > dropper.trie.depth ? matcher.trie.depth : dropper.trie.depth;
    records_open(&records, argv + optind, (struct nd_options){.job = ND_INDEX, .depth = depth});
    require_operands(&records.operands);
    while (rows_left > 0 && records_next(&records)) {
        write_header_once();
        pick_chunk(&records.parser.index);
    }
    write_header_once();
    output_close();
    records_close(&records);

    note_changed_cells(&cells);
    if (records.good > 0)
        warn_about_paths();
    return EXIT_SUCCESS;
}
