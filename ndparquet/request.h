// The command line, and the output that it names.
#ifndef NDPARQUET_REQUEST_H
#define NDPARQUET_REQUEST_H

#include "codec.h"
#include "tool/operands.h"
#include "tool/read/records.h"
#include "tool/result_file.h"

enum { OPTION_SCHEMA = LONG_OPTION, OPTION_CODEC, OPTION_MAX_KEYS };

static const struct option_spec own_options[] = {
    {'o', "output", "FILE", "write FILE, which appears only when complete"},
    {OPTION_SCHEMA, "schema", "REPORT", "take the schema from ndstats --json; read once"},
    {OPTION_CODEC, "codec", "NAME", "snappy (the default), gzip or none"},
    {OPTION_MAX_KEYS, "max-keys", "N", "make a MAP of objects with more keys (1000)"},
    {0},
};

static const struct tool ndparquet = {
    .name = "ndparquet",
    .usage = "[OPTION]... [FILE]...",
    .summary = "Convert NDJSON objects to Parquet, with a schema that fits every record.\n"
               "Reads plain or gzip files, or standard input.\n",
    .options = own_options,
    .examples = "  ndparquet -o out.parquet in.ndjson.gz\n"
                "  ndstats --json shards/*.gz > schema.ndjson\n"
                "  parallel ndparquet --schema schema.ndjson -o {.}.parquet {} ::: shards/*.gz\n",
    .skips_bad_records = true,
};

struct request {
    const char *output; // NULL for standard output
    const char *report;
    uint64_t max_keys;
    enum codec codec;
};

static inline struct request read_request(int argc, char **argv) {
    struct request request = {.codec = CODEC_SNAPPY};
    for (int id = 0; (id = next_option(&ndparquet, argc, argv)) != -1;) {
        if (id == 'o')
            request.output = strcmp(optarg, "-") == 0 ? NULL : optarg;
        else if (id == OPTION_SCHEMA)
            request.report = optarg;
        else if (id == OPTION_CODEC)
            request.codec = codec_named(optarg);
        else if ((request.max_keys = parse_count("--max-keys", optarg)) == 0)
            fail_usage("--max-keys must be at least 1");
    }
    if (request.report && request.max_keys)
        fail_usage("with --schema, give --max-keys to the ndstats that makes the report");
    bool reads_stdin = optind == argc;
    for (int i = optind; i < argc; i++)
        reads_stdin |= is_stdin(argv[i]);
    if (request.report && is_stdin(request.report) && reads_stdin)
        fail_usage("standard input cannot hold both the report and the records");
    return request;
}

static inline void refuse_same_file(const char *target, const char *other, const char *option) {
    struct stat a, b;
    if (other && stat(target, &a) == 0 && stat_operand(other, &b) && same_regular_file(&a, &b))
        fail(EXIT_TROUBLE, "%s is both the output and the file of %s", target, option);
}

// Opens the output before any reading, so that a mistake in it shows at once.
static inline void open_output(struct result_file *file, struct request request,
                               const struct operands *operands) {
    *file = (struct result_file){.fd = STDOUT_FILENO};
    if (request.output) {
        refuse_input_as_output(operands, request.output);
        refuse_same_file(request.output, request.report, "--schema");
        refuse_same_file(request.output, settings.rejects, "--rejects");
        result_open(file, request.output);
    }
    if (isatty(file->fd))
        fail_usage("Parquet is binary and is not written to a terminal: use -o FILE, or redirect");
}

static inline const char *output_name(struct request request) {
    return request.output ? request.output : "standard output";
}

// Two results that are valid, and seldom what was meant.
static inline void question_result(struct request request, const struct records *records) {
    struct stat old;
    if (records->good == 0 && request.output && stat(request.output, &old) == 0 && old.st_size > 0)
        hint("the input has no records, so a file with no rows replaces the old one");
    if (records->good == 1 && records->bytes > LONG_LINE)
        hint("the input is one large record, and makes one row; 'ndexplode -p' makes records of "
             "the items in a document");
}

static inline void close_output(struct result_file *file, struct request request) {
    if (request.output) {
        result_sync(file);
        result_close(file, true);
    }
    output_close();
}

#endif
