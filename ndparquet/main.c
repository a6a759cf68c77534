// ndparquet: write Parquet.
#include "explain.h"
#include "passes.h"
#include "request.h"
#include "schema.h"
#include "tool/count/report_reader.h"
#include "tool/count/tree_backlog.h"
#include "writer.h"

// Returns false, having passed the record as a bad one, if it is not an object.
static bool require_object(struct records *records, struct nd_cursor *cursor) {
    const char *record = nd_here(*cursor);
    if (*record == '{')
        return true;
    records_reject(records, record, "the record is %s, and Parquet rows must be objects%s",
                   value_noun(record),
                   *record == '[' ? "; ndexplode makes records of its elements" : "");
    nd_value(cursor);
    return false;
}

static void count_records(struct records *records, struct path_tree *tree) {
    const struct nd_index *index = &records->parser.index;
    struct backlog backlog = {0};
    start_first_pass(records);
    while (records_next(records)) {
        for (struct nd_cursor cursor = nd_start(index); nd_more(index, cursor);)
            if (require_object(records, &cursor))
                cursor = backlog_count_record(&backlog, tree, cursor);
        tree_end_chunk(tree);
    }
    backlog_finish(&backlog, tree);
    end_pass(records);
    start_second_pass(records);
}

static void reject_misfit(struct records *records, const struct schema *schema,
                          struct misfit misfit) {
    struct buffer reason = {0};
    explain_misfit(&reason, schema, misfit);
    if (passes.sources) // the record is not at fault, so it must not be skipped
        fail_changed(&records->lines.input, reason.data);
    records_reject(records, misfit.at, "%s; make the report from all the input", reason.data);
    buffer_free(&reason);
}

static void write_rows(struct records *records, struct shredder *shredder, struct writer *writer) {
    const struct nd_index *index = &records->parser.index;
    while (records_next(records)) {
        for (struct nd_cursor cursor = nd_start(index); nd_more(index, cursor);) {
            if (require_object(records, &cursor) &&
                !shred_record(shredder, writer->schema->record, index, &cursor)) {
                reject_misfit(records, writer->schema, shredder->misfit);
                nd_value(&cursor);
            }
        }
        writer_advance(writer, index->size);
    }
    end_pass(records);
}

int main(int argc, char **argv) {
    static struct records records;
    static struct result_file file;
    static struct path_tree tree;
    static struct schema schema;
    static struct shredder shredder;
    static struct writer writer;

    struct request request = read_request(argc, argv);
    if (request.report)
        read_schema_report(&tree, request.report);
    records_open(&records, argv + optind,
                 (struct nd_options){.job = ND_INDEX, .depth = ND_MAX_DEPTH});
    open_output(&file, request, &records.operands);
    if (!request.report) {
        tree_open(&tree, request.max_keys);
        tree.types_only = true;
        count_records(&records, &tree);
    }
    plan_schema(&schema, tree.root);
    tree_free(&tree);
    explain_schema(&schema);

    writer_open(&writer, &schema, request.codec, file.fd, output_name(request));
    write_rows(&records, &shredder, &writer);
    records_close(&records);
    writer_finish(&writer);
    question_result(request, &records);
    close_output(&file, request);

    uint64_t surrogates = schema.surrogates + shredder.surrogates;
    if (surrogates > 0)
        note("replaced %" PRIu64 " lone surrogate%s with U+FFFD", surrogates, plural(surrogates));
    return EXIT_SUCCESS;
}
