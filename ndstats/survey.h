// All that a report says, whether it was counted or merged.
#ifndef NDSTATS_SURVEY_H
#define NDSTATS_SURVEY_H

#include "ranking.h"
#include "request.h"
#include "tool/count/path_tree.h"

#ifndef MAX_GROUP_ROWS
#define MAX_GROUP_ROWS 20000000
#endif

struct totals {
    uint64_t records, skipped;
    uint64_t fields, null, empty; // members of the records themselves
    uint64_t bytes;               // of the records as written, with one line feed each
    uint64_t strip_saves;         // not known with -f
};

struct chosen_field {
    struct figures figures;
    uint64_t missing;
};

struct survey {
    struct request request;
    struct totals totals;
    struct set files;
    bool merged;
    struct path_tree tree;       // without -f
    struct chosen_field *fields; // with -f, one for each path
    struct tally *tops;          // one for each --top
    struct tally groups;         // the records for each value of --by
    struct figures *cells;       // for each group in turn, one for each field
    size_t cell_count;
    size_t cell_capacity;
    struct buffer scratch;
};

static inline size_t field_count(const struct survey *survey) {
    return survey->request.fields.list.count;
}

// Call it once the request is known.
static inline void survey_open(struct survey *survey) {
    survey->fields = allocate(field_count(survey), sizeof *survey->fields);
    for (size_t i = 0; i < field_count(survey); i++)
        survey->fields[i].figures = no_figures();
    survey->tops = allocate(survey->request.tops.list.count, sizeof *survey->tops);
}

static inline struct figures *group_cells(const struct survey *survey, uint32_t group) {
    return survey->cells + group * field_count(survey);
}

// Like ranked_id(), and fetches the cells too.
static inline uint32_t ranked_group(const struct survey *survey, const struct rank *ranks, size_t i,
                                    size_t count) {
    for (size_t at = 0; i + LOOK_AHEAD < count && at <= sizeof(struct figures); at += CACHE_LINE)
        __builtin_prefetch((const char *)group_cells(survey, ranks[i + LOOK_AHEAD].id) + at);
    return ranked_id(&survey->groups, ranks, i, count);
}

// The number of the group for a padded value.
static inline uint32_t survey_group(struct survey *survey, struct nd_text value) {
    uint32_t group = tally_id(&survey->groups, value);
    size_t needed = (group + 1) * field_count(survey);
    if (needed <= survey->cell_count)
        return group;
    if (needed > MAX_GROUP_ROWS)
        fail(EXIT_BAD_DATA,
             "--by would give more than %d rows; name fewer paths with -f, or divide the "
             "records with ndpick -w",
             MAX_GROUP_ROWS);
    survey->cells = grow(survey->cells, &survey->cell_capacity, needed, sizeof *survey->cells);
    while (survey->cell_count < needed)
        survey->cells[survey->cell_count++] = no_figures();
    return group;
}

// Call it after the last record or row.
static inline void survey_settle(struct survey *survey) {
    for (size_t i = 0; i < survey->request.tops.list.count; i++)
        tally_settle(&survey->tops[i]);
}

static inline void survey_free(struct survey *survey) {
    for (size_t i = 0; i < field_count(survey); i++)
        number_stats_free(&survey->fields[i].figures.numbers);
    for (size_t i = 0; i < survey->request.tops.list.count; i++)
        tally_free(&survey->tops[i]);
    for (size_t i = 0; i < survey->cell_count; i++)
        number_stats_free(&survey->cells[i].numbers);
    free(survey->fields);
    free(survey->tops);
    free(survey->cells);
    tally_free(&survey->groups);
    tree_free(&survey->tree);
    set_free(&survey->files);
    buffer_free(&survey->scratch);
    request_free(&survey->request);
}

#endif
