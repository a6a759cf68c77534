// ndexplode: turn one huge JSON document into NDJSON.
#include "checkpoints.h"
#include "follow.h"

enum { OPTION_OFFSETS = LONG_OPTION, OPTION_KEEP, OPTION_CHECKPOINTS };

static const struct option_spec options[] = {
    {'p', "path", "PATH", "write the values here; several add \"path\""},
    {OPTION_KEEP, "keep", "[NAME=]PATH", "add a field from an enclosing object"},
    {OPTION_OFFSETS, "offsets", NULL, "add \"offset\" and \"length\", for ndfetch"},
    {OPTION_CHECKPOINTS, "checkpoints", "FILE", "save what ndfetch needs to read this gzip"},
    {0},
};

static const struct tool ndexplode = {
    .name = "ndexplode",
    .usage = "[OPTION]... [FILE]...",
    .summary =
        "Write each value at a path of a JSON document of any size as one line. With no\n"
        "-p, write each document, or the elements of one that is an array. With added\n"
        "fields, the item is under \"value\". Reads plain or gzip files, or standard input.\n",
    .options = options,
    .examples = "  ndexplode big-array.json > records.ndjson\n"
                "  ndexplode -p '?' rates.json.gz    # a wrong path lists the keys\n"
                "  ndexplode -p 'in_network[]' rates.json.gz | ndstats\n"
                "  ndexplode -p 'in_network[].negotiated_rates[]' \\\n"
                "    --keep 'in_network[].billing_code' --offsets rates.json.gz\n",
};

static const char *checkpoints_name;

static void read_options(int argc, char **argv) {
    struct path_list kept = {0};
    for (int id = 0; (id = next_option(&ndexplode, argc, argv)) != -1;) {
        plan.offsets |= id == OPTION_OFFSETS;
        if (id == 'p')
            path_list_parse(&plan.list, "-p", optarg, WITHOUT_NAMES);
        if (id == OPTION_KEEP)
            path_list_parse(&kept, "--keep", optarg, WITH_NAMES);
        if (id == OPTION_CHECKPOINTS)
            checkpoints_name = optarg;
    }
    if ((plan.offsets || checkpoints_name) && argc - optind > 1)
        fail_usage("--offsets and --checkpoints describe one file, so name only one");
    plan_make(&kept);
    free(kept.paths);
    envelope_open();
}

// An empty input is most likely a download that failed.
static void require_gzip(const struct input *in) {
    if (!in->compressed && in->window.size == 0)
        fail(EXIT_BAD_DATA, "%s: the input is empty", in->name);
    if (!in->compressed)
        fail_usage("%s is not gzip data, so it needs no --checkpoints", in->name);
}

static void explode(const char *name) {
    static struct document document;
    const struct input *in = &document.input;
    unsigned depth = plan.depth > 0 ? (unsigned)plan.depth : 1; // to see where a document ends
    document_open(&document, name, (struct nd_options){ND_DOCUMENTS, ND_INDEX, .depth = depth});
    if (checkpoints_name && in->status == EXIT_SUCCESS)
        require_gzip(in);
    while (document_next(&document))
        follow_piece(&document);
    follow_end(&document);
    give_up_waiting();
    document_close(&document);
    input_check_whole(in);
}

int main(int argc, char **argv) {
    read_options(argc, argv);
    struct operands operands = operands_open(argv + optind);
    require_operands(&operands);
    if (checkpoints_name) {
        refuse_input_as_output(&operands, checkpoints_name);
        checkpoints_open(checkpoints_name);
    }
    for (const char *name = NULL; (name = next_operand(&operands));)
        explode(name);
    output_close();
    progress_finish();
    if (!report_missing_paths())
        return EXIT_BAD_DATA;
    if (checkpoints_name)
        checkpoints_close();
    return EXIT_SUCCESS;
}
