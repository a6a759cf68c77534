// ndfetch: read records back by byte range, from a file or a URL.
#include "batch.h"
#include "tool/fields.h"
#include "tool/records.h"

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

// Appends an index record up to the place for its value. One that it already has is replaced.
static void append_envelope_head(struct buffer *out, struct nd_cursor cursor) {
    buffer_append_byte(out, '{');
    nd_enter(&cursor);
    do {
        const char *member = nd_here(cursor);
        bool is_value = key_is(nd_key(&cursor), "value");
        nd_value(&cursor);
        if (!is_value) {
            buffer_append(out, member, (size_t)(nd_value_end(cursor) - member));
            buffer_append_byte(out, ',');
        }
    } while (nd_next(&cursor));
    buffer_append_string(out, "\"value\":");
}

static void take_index_record(struct nd_cursor *cursor) {
    static const char *const names[] = {"offset", "length", NULL};
    const struct nd_cursor record = *cursor;
    struct nd_text values[2];
    uint64_t offset = 0;
    uint64_t length = 0;
    find_fields(cursor, names, values);
    if (!read_amount(values[0], &offset) || !read_amount(values[1], &length)) {
        records_reject(&records, nd_here(record),
                       "an index record needs \"offset\" and \"length\", as whole numbers from 0; "
                       "ndexplode --offsets writes them");
    } else if (length > settings.max_record) {
        records_reject(&records, values[1].data, "range longer than %zu bytes: raise --max-record",
                       settings.max_record);
    } else {
        size_t heads_before = batch.heads.size;
        if (asked.envelope)
            append_envelope_head(&batch.heads, record);
        batch_add(offset, (uint32_t)length, batch.heads.size - heads_before);
    }
}

// The good records before a bad one are still answered.
static void run_batch_on_failure(const char *message) {
    (void)message;
    batch_run();
}

static void refuse_to_write_into(char *name) {
    struct stat out;
    const struct operands input = {.names = (char *const[]){name, NULL}};
    if (fstat(STDOUT_FILENO, &out) == 0)
        refuse_operand_as_target(&input, &out);
    if (settings.rejects)
        refuse_input_as_output(&input, settings.rejects);
}

int main(int argc, char **argv) {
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
    refuse_to_write_into(argv[optind]);
    if (asked.checkpoints)
        refuse_to_write_into(asked.checkpoints);

    source_open(argv[optind], asked.retries);
    batch.content = content_open(asked.checkpoints);
    values_open();
    records_open(&records, argv + optind + 1, (struct nd_options){.job = ND_INDEX, .depth = 1});
    on_idle(batch_run);
    on_failure(run_batch_on_failure);
    while (records_next(&records)) {
        const struct nd_index *index = &records.parser.index;
        for (struct nd_cursor cursor = nd_start(index); nd_more(index, cursor);)
            take_index_record(&cursor);
    }
    batch_run();
    output_close();
    records_close(&records);
    return EXIT_SUCCESS;
}
