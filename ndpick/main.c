// ndpick: choose columns and rows.
#include "job.h"
#include "tool/read/records.h"

static struct records records;

static bool any_match_accepted(struct condition *condition) {
    struct text_list matches = node_matches(&job.matcher, condition->node);
    for (size_t i = 0; i < matches.count; i++)
        if (condition_accepts(condition, matches.texts[i]))
            return true;
    return false;
}

static bool is_kept(void) {
    for (size_t i = 0; i < job.conditions.count; i++)
        if (!any_match_accepted(job.conditions.conditions[i]))
            return false;
    return true;
}

static void write_row(struct nd_text record) {
    if (job.cells.separator)
        append_row(&output.buffer, &job.columns, &job.cells, &job.matcher);
    else if (job.columns.paths.count > 0)
        append_object(&output.buffer, &job.columns, &job.matcher);
    else
        append_uncut(&output.buffer, &job.dropper, record);
    output_end_record();
}

// Returns the cursor after the record.
static struct nd_cursor pick_record(const struct nd_index *index, struct nd_cursor start) {
    struct nd_cursor end = start;
    if (job.dropper.paths.count > 0)
        end = plan_cuts(&job.dropper, index, start);
    if (job.dropper.paths.count == 0 || job.conditions.count > 0)
        end = match_record(&job.matcher, index, start);
    if (is_kept()) {
        write_row((struct nd_text){nd_here(start), *end.mark - *start.mark});
        job.rows_left--;
    }
    return end;
}

static void pick_chunk(const struct nd_index *index) {
    for (size_t i = 0; i < job.conditions.count; i++)
        if (value_set_is_large(&job.conditions.conditions[i]->listed))
            prefetch_list(job.conditions.conditions[i], &job.matcher, index);
    bool refuses_arrays = needs_objects();
    for (struct nd_cursor cursor = nd_start(index); job.rows_left > 0 && nd_more(index, cursor);) {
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
    if (job.header_due)
        append_header(&output.buffer, &job.columns, &job.cells);
    output_end_record();
    job.header_due = false;
}

static void note_changes_on_failure(const char *message) {
    (void)message;
    note_changed_cells(&job.cells);
}

int main(int argc, char **argv) {
    read_options(argc, argv);
    read_lists(&job.conditions, argv + optind);
    on_failure(note_changes_on_failure);

    records_open(&records, argv + optind,
                 (struct nd_options){.job = ND_INDEX, .depth = depth_needed()});
    require_operands(&records.operands);
    while (job.rows_left > 0 && records_next(&records)) {
        write_header_once();
        pick_chunk(&records.parser.index);
    }
    write_header_once();
    output_close();
    records_close(&records);

    note_changed_cells(&job.cells);
    if (records.good > 0)
        warn_about_paths();
    return EXIT_SUCCESS;
}
