// ndsplit: cut a stream into parts.
#include "cutter.h"

enum { OPTION_FILTER = LONG_OPTION, OPTION_FORCE };
enum { DEFAULT_RECORDS = 1000000, RUN_SIZE = 256 * 1024 };

static const struct option_spec options[] = {
    {'l', "lines", "N", "put N records in a part (1000000)"},
    {'C', "line-bytes", "SIZE", "put at most SIZE bytes of whole records in a part"},
    {'o', "output", "PREFIX", "write PREFIX000000.ndjson and so on (part-)"},
    {'z', "gzip", NULL, "compress each part"},
    {OPTION_FILTER, "filter", "CMD", "pipe each part to CMD, with its name in $FILE"},
    {OPTION_FORCE, "force", NULL, "replace all old parts with this prefix"},
    {0},
};

static const struct tool ndsplit = {
    .name = "ndsplit",
    .usage = "[OPTION]... [FILE]...",
    .summary = "Cut NDJSON into parts, and print the name of each as it is finished.\n"
               "Reads plain or gzip files, or standard input.\n",
    .options = options,
    .examples = "  ndsplit -l 50k -o parts/tweets_ tweets.ndjson.gz\n"
                "  ndsplit -C 1G in.ndjson | xargs -n 1 -P 4 ndvalidate\n"
                "  ndsplit --filter 'zstd -q > \"$FILE.ndjson.zst\"' in.ndjson\n",
};

static uint64_t positive(const char *option, uint64_t amount) {
    if (amount == 0)
        fail_usage("%s must be at least 1", option);
    return amount;
}

static void read_options(int argc, char **argv) {
    cutter.names.prefix = "part-";
    for (int id = 0; (id = next_option(&ndsplit, argc, argv)) != -1;) {
        if (id == 'l')
            cutter.limit.records = positive("-l", parse_count("-l", optarg));
        else if (id == 'C')
            cutter.limit.bytes = positive("-C", parse_size("-C", optarg));
        else if (id == 'o')
            cutter.names.prefix = optarg;
        else if (id == OPTION_FILTER)
            cutter.part.command = optarg;
        cutter.part.gzip |= id == 'z';
        cutter.force |= id == OPTION_FORCE;
    }
    if (cutter.part.gzip && !HAVE_ZLIB)
        fail_usage("-z: this build has no zlib; use --filter 'gzip > \"$FILE.ndjson.gz\"'");
    if (cutter.part.command && !*cutter.part.command)
        fail_usage("--filter needs a command");
    if (cutter.limit.records == 0)
        cutter.limit.records = cutter.limit.bytes ? UINT64_MAX : DEFAULT_RECORDS;
    if (cutter.limit.bytes == 0)
        cutter.limit.bytes = UINT64_MAX;
    cutter.names.suffix = cutter.part.command ? "" : cutter.part.gzip ? ".ndjson.gz" : ".ndjson";
}

static void split_file(const char *name) {
    static struct lines lines;
    struct input *in = &lines.input;
    uint64_t count = 0;
    lines_open(&lines, name);
    for (struct nd_text run; (run = lines_peek(&lines, RUN_SIZE, settings.max_record)).size > 0;) {
        count += split(run);
        input_take(in, run.size);
    }
    if (lines.too_long)
        input_fail(in, EXIT_BAD_DATA, "%s:%" PRIu64 ":%zu: " TOO_LONG, name, count + 1,
                   settings.max_record + 1, settings.max_record);
    // As in every tool, the records before the damage are kept. A command has had some already.
    if (in->status == EXIT_BAD_DATA || (in->status != EXIT_SUCCESS && cutter.part.command))
        end_part();
    input_check_whole(in);
    input_close(in);
}

static void flush_part(void) {
    part_flush(&cutter.part);
}

int main(int argc, char **argv) {
    read_options(argc, argv);
    struct operands inputs = operands_open(argv + optind);
    require_operands(&inputs);
    names_open(&cutter.names);
    check_old_parts(&cutter.names, &inputs, cutter.force);
    if (cutter.part.command) // it may be waiting for the records, whereas a file has no reader yet
        on_idle(flush_part);

    for (const char *name = NULL; (name = next_operand(&inputs));)
        split_file(name);
    end_part();
    make_way();
    progress_finish();
    output_close();
    return EXIT_SUCCESS;
}
