// Making a survey from reports.
#ifndef NDSTATS_MERGE_H
#define NDSTATS_MERGE_H

#include "survey.h"
#include "tool/count/report_reader.h"

static inline void merge_files(struct survey *survey, const struct report_row *row) {
    struct nd_cursor cursor;
    if (row_enter_list(row, "files", &cursor))
        do
            set_add(&survey->files,
                    row_string_in(row, "files", nd_value(&cursor), &survey->scratch));
        while (nd_next(&cursor));
}

static inline void merge_missing(struct survey *survey, const struct report_row *row) {
    struct nd_cursor cursor;
    bool more = row_enter_list(row, "missing", &cursor);
    size_t i = 0;
    for (; more && i < field_count(survey); more = nd_next(&cursor))
        survey->fields[i++].missing += row_count_in(row, "missing", nd_value(&cursor));
    if (more || i < field_count(survey))
        row_blame(row, "missing");
}

static inline void merge_summary(struct survey *survey, const struct report_row *row) {
    if (!survey->merged) {
        struct report_row options;
        row_open_member(&options, row, "options");
        read_request(&survey->request, &options);
        survey_open(survey);
        survey->merged = true;
    }
    struct totals *totals = &survey->totals;
    totals->records += row_count(row, "records");
    totals->fields += row_count(row, "fields");
    totals->null += row_count(row, "null");
    totals->empty += row_count(row, "empty");
    totals->skipped += row_count(row, "skipped");
    totals->bytes += row_count(row, "bytes");
    merge_files(survey, row);
    if (field_count(survey) > 0) {
        merge_missing(survey, row);
    } else {
        totals->strip_saves += row_count(row, "strip_saves");
        tree_take_summary(&survey->tree, row);
    }
}

// Finds the row's path among those that the options name.
static inline bool find_chosen(struct survey *survey, const struct path_choice *choice,
                               const struct report_row *row, uint32_t *id) {
    *id = set_find(&choice->names, row_string(row, "path", &survey->scratch));
    if (*id == SET_ABSENT)
        row_blame(row, "path");
    return *id != SET_ABSENT;
}

static inline void merge_group(struct survey *survey, const struct report_row *row,
                               struct nd_text value, uint32_t field) {
    uint32_t group = survey_group(survey, value);
    row_add_figures(row, &group_cells(survey, group)[field]);
    if (field == 0) // the row for each other field repeats the count
        survey->groups.counts[group] += row_count(row, "records");
}

static inline void merge_row(void *context, struct nd_text kind, const struct report_row *row) {
    struct survey *survey = context;
    const struct request *request = &survey->request;
    uint32_t id = 0;
    if (text_is(kind, "summary")) {
        merge_summary(survey, row);
    } else if (text_is(kind, "value")) {
        const struct nd_cursor *value = row_require_any(row, "value");
        if (value && find_chosen(survey, &request->tops, row, &id))
            tally_add(&survey->tops[id], text_at(*value), row_count(row, "count"));
    } else if (text_is(kind, "group")) {
        const struct nd_cursor *value = row_require_any(row, "value");
        if (request->by.list.count == 0)
            row_blame(row, "by");
        else if (value && find_chosen(survey, &request->fields, row, &id))
            merge_group(survey, row, text_at(*value), id);
    } else if (field_count(survey) == 0) {
        tree_take_path(&survey->tree, row);
    } else if (find_chosen(survey, &request->fields, row, &id)) {
        row_add_figures(row, &survey->fields[id].figures);
    }
}

// Leaves no trace of the order in which the reports came.
static inline void finish_merging(struct survey *survey) {
    survey_settle(survey);
    tree_order_members(survey->tree.root);
    sort_set(&survey->files, NULL);
}

// `records` must have been opened with report_parsing. The reports say what was asked for; if the
// command line does too, they must agree.
static inline void merge_reports(struct survey *survey, struct records *records) {
    struct report_reader reader = {.take = merge_row, .context = survey};
    append_request(&reader.options, &survey->request);
    if (text_is(buffer_text(&reader.options), "{}"))
        reader.options.size = 0;
    request_free(&survey->request);
    read_reports(&reader, records);
    finish_merging(survey);
    uint64_t skipped = survey->totals.skipped;
    if (skipped > 0)
        note("the reports leave out %" PRIu64 " bad record%s", skipped, plural(skipped));
}

#endif
