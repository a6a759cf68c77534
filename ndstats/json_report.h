// The report as NDJSON. tool/count/report_reader.h reads it back.
#ifndef NDSTATS_JSON_REPORT_H
#define NDSTATS_JSON_REPORT_H

#include "path_rows.h"
#include "ranking.h"
#include "tool/output.h"

static inline void append_numbers(struct buffer *out, const struct number_stats *numbers) {
    append_name(out, "min");
    append_bound(out, numbers, LEAST);
    append_name(out, "max");
    append_bound(out, numbers, GREATEST);
    append_name(out, "sum");
    if (sum_is_exact(numbers))
        append_integer(out, numbers->integer_sum);
    else if (isfinite(rounded_sum(numbers)))
        append_double(out, rounded_sum(numbers));
    else
        buffer_append_string(out, "null");
    append_rare_count(out, "beyond_double", numbers->beyond_double);
}

static inline void append_figures(struct buffer *out, const struct figures *figures) {
    append_named_count(out, "present", figures_present(figures));
    append_named_count(out, "null", figures->types[ND_NULL]);
    append_named_count(out, "empty", figures->empty);
    append_name(out, "types");
    buffer_append_byte(out, '{');
    for (int named = 0; named < NAMED_TYPES; named++)
        append_rare_count(out, named_types[named].name, figures_of_named_type(figures, named));
    buffer_append_byte(out, '}');
    if (figures->types[ND_NUMBER] > 0)
        append_numbers(out, &figures->numbers);
    append_named_count(out, "bytes", figures->bytes);
    append_rare_count(out, "empty_objects", figures->empty_objects);
}

static inline struct buffer *begin_row(const char *kind) {
    buffer_append_string(&output.buffer, "{\"kind\":\"");
    buffer_append_string(&output.buffer, kind);
    buffer_append_byte(&output.buffer, '"');
    return &output.buffer;
}

static inline void end_row(void) {
    buffer_append_string(&output.buffer, "}\n");
    output_end_record();
}

static inline void count_path_row(const struct path_row *row, void *count) {
    (void)row;
    ++*(uint64_t *)count;
}

static inline uint64_t count_rows(const struct survey *survey) {
    uint64_t count = survey->cell_count;
    visit_path_rows(survey, count_path_row, &count);
    for (size_t i = 0; i < survey->request.tops.list.count; i++)
        count += survey->tops[i].values.count;
    return count;
}

// What merging needs and no row can carry: a field that never occurs has none, nor has the record.
static inline void append_rowless(struct buffer *out, const struct survey *survey) {
    if (field_count(survey) > 0) {
        append_name(out, "missing");
        for (size_t i = 0; i < field_count(survey); i++) {
            buffer_append_byte(out, i ? ',' : '[');
            append_count(out, survey->fields[i].missing);
        }
        buffer_append_byte(out, ']');
    } else {
        append_named_count(out, "strip_saves", survey->totals.strip_saves);
        append_name(out, "record");
        buffer_append_byte(out, '{');
        append_figures(out, &survey->tree.root->figures);
        buffer_append_byte(out, '}');
    }
}

static inline void write_summary(const struct survey *survey) {
    const struct totals *totals = &survey->totals;
    struct buffer *out = begin_row("summary");
    append_named_count(out, "format", REPORT_FORMAT);
    append_named_count(out, "records", totals->records);
    append_named_count(out, "fields", totals->fields);
    append_named_count(out, "null", totals->null);
    append_named_count(out, "empty", totals->empty);
    append_named_count(out, "skipped", totals->skipped);
    append_named_count(out, "bytes", totals->bytes);
    append_rowless(out, survey);
    append_named_count(out, "rows", count_rows(survey));
    append_name(out, "options");
    append_request(out, &survey->request);
    append_named_strings(out, "files", &survey->files);
    end_row();
}

static inline void write_path_row(const struct path_row *row, void *context) {
    (void)context;
    struct buffer *out = begin_row("path");
    append_named_string(out, "path", row->path);
    append_figures(out, row->figures);
    append_named_count(out, "missing", row->missing);
    if (row->keyed) {
        append_rare_count(out, "repeats", row->figures->repeats);
        append_named_count(out, "position", row->position);
    }
    end_row();
}

static inline void append_value(struct buffer *out, const struct tally *tally, uint32_t id) {
    struct nd_text value = set_text(&tally->values, id);
    append_name(out, "value");
    buffer_append(out, value.data, value.size);
}

static inline void write_value_rows(const struct tally *tally, struct nd_text path) {
    struct rank *ranks = rank_values(tally, tally->values.count);
    for (uint32_t i = 0; i < tally->values.count; i++) {
        uint32_t id = ranked_id(tally, ranks, i, tally->values.count);
        struct buffer *out = begin_row("value");
        append_named_string(out, "path", path);
        append_value(out, tally, id);
        append_named_count(out, "count", tally->counts[id]);
        end_row();
    }
    free(ranks);
}

static inline void write_group_rows(const struct survey *survey) {
    const struct tally *groups = &survey->groups;
    struct rank *ranks = rank_values(groups, groups->values.count);
    for (uint32_t i = 0; i < groups->values.count; i++) {
        uint32_t id = ranked_group(survey, ranks, i, groups->values.count);
        for (uint32_t field = 0; field < field_count(survey); field++) {
            struct buffer *out = begin_row("group");
            append_named_string(out, "by", set_text(&survey->request.by.names, 0));
            append_value(out, groups, id);
            append_named_string(out, "path", set_text(&survey->request.fields.names, field));
            append_figures(out, &group_cells(survey, id)[field]);
            append_named_count(out, "records", groups->counts[id]);
            end_row();
        }
    }
    free(ranks);
}

static inline void write_json_report(const struct survey *survey) {
    write_summary(survey);
    visit_path_rows(survey, write_path_row, NULL);
    for (uint32_t i = 0; i < survey->request.tops.list.count; i++)
        write_value_rows(&survey->tops[i], set_text(&survey->request.tops.names, i));
    write_group_rows(survey);
}

#endif
