// ndfetch: read records back by byte range, from a file or a URL.
#include "tool/read/records.h"

#include "fetch.h"
#include "index.h"

enum { OPTION_ENVELOPE = LONG_OPTION, OPTION_CHECKPOINTS, OPTION_RETRIES };

static const struct option_spec options[] = {
    {OPTION_ENVELOPE, "envelope", NULL, "write each index record with \"value\" added"},
    {OPTION_CHECKPOINTS, "checkpoints", "FILE", "SOURCE is gzip, and ndexplode saved these"},
    {OPTION_RETRIES, "retries", "N", "try again N times after a passing fault (5)"},
    {0},
};

static const struct tool ndfetch = {
    .name = "ndfetch",
    .usage = "[OPTION]... SOURCE [INDEX]...",
    .summary =
        "For each INDEX record with \"offset\" and \"length\", write the JSON value at that\n"
        "range of SOURCE as one line. SOURCE is a file, or an http or https URL.\n",
    .options = options,
    .examples = "  ndexplode --offsets -p 'in_network[]' --checkpoints points rates.json.gz |\n"
                "    ndpick -f offset,length,code=value.billing_code > index.ndjson\n"
                "  ndpick -w code=27447 index.ndjson | ndfetch --checkpoints points \"$URL\"\n",
    .skips_bad_records = true,
};

static struct {
    bool envelope;
    char *checkpoints;
    uint64_t retries;
} asked = {.retries = 5};

static struct records records;

// Answering a backlog can take a pass over the whole source, so a moment's lull does not start it.
static void fetch_when_idle(void) {
    enum { LULL_MS = 100 };
    struct pollfd index = {.fd = records.lines.input.fd, .events = POLLIN};
    if (backlog.size == 0 || poll(&index, 1, LULL_MS) <= 0)
        fetch(true);
}

// The good records before a bad one are still answered.
static void fetch_on_failure(const char *message) {
    (void)message;
    fetch(true);
}

static void refuse_to_write_into(char *const *names) {
    struct stat out;
    const struct operands inputs = {.names = names};
    if (fstat(STDOUT_FILENO, &out) == 0)
        refuse_operand_as_target(&inputs, &out);
    if (settings.rejects)
        refuse_input_as_output(&inputs, settings.rejects);
}

static void read_options(int argc, char **argv) {
    for (int id = 0; (id = next_option(&ndfetch, argc, argv)) != -1;) {
        asked.envelope |= id == OPTION_ENVELOPE;
        if (id == OPTION_CHECKPOINTS)
            asked.checkpoints = optarg;
        if (id == OPTION_RETRIES)
            asked.retries = parse_count("--retries", optarg);
    }
    if (optind == argc)
        fail_usage("name the SOURCE to read from: a file or a URL");
    for (int i = optind + 1; i < argc; i++)
        if (has_scheme(argv[i]))
            fail_usage("only SOURCE, the first operand, can be a URL");
    if (asked.checkpoints && has_scheme(asked.checkpoints))
        fail_usage("--checkpoints takes a file, not a URL; download it first");
    refuse_to_write_into((char *const[]){argv[optind], asked.checkpoints, NULL});
}

int main(int argc, char **argv) {
    read_options(argc, argv);
    fetch_open(argv[optind], asked.checkpoints, asked.retries);
    records_open(&records, argv + optind + 1, (struct nd_options){.job = ND_INDEX, .depth = 1});
    on_idle(fetch_when_idle);
    on_failure(fetch_on_failure);
    while (records_next(&records)) {
        const struct nd_index *index = &records.parser.index;
        for (struct nd_cursor cursor = nd_start(index); nd_more(index, cursor);) {
            take_index_record(&records, &cursor, asked.envelope);
            if (batch_is_full())
                fetch(false);
        }
    }
    fetch(true);
    output_close();
    records_close(&records);
    return EXIT_SUCCESS;
}
