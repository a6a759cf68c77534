// Making a survey from records.
#ifndef NDSTATS_COUNT_H
#define NDSTATS_COUNT_H

#include "display.h"
#include "tool/count/tree_backlog.h"
#include "tool/read/records.h"
#include "watch.h"

static inline unsigned deepest_path(const struct path_list *list, unsigned depth) {
    for (size_t i = 0; i < list->count; i++)
        if (list->paths[i].step_count > depth)
            depth = (unsigned)list->paths[i].step_count;
    return depth;
}

// With -f, what lies deeper than the named paths is checked but never visited.
static inline struct nd_options parsing_for(const struct request *request) {
    unsigned depth = request->fields.list.count > 0 ? 1 : ND_MAX_DEPTH;
    depth = deepest_path(&request->fields.list, depth);
    depth = deepest_path(&request->tops.list, depth);
    depth = deepest_path(&request->by.list, depth);
    return (struct nd_options){.job = ND_INDEX, .depth = depth};
}

// The size of the first `count` records of the chunk, as if they had been saved without blank
// lines and carriage returns.
static inline uint64_t clean_size(const struct records *records, uint64_t count) {
    struct nd_text lines = records_source(records);
    bool compact = lines.size == records->parser.index.size;
    if (count == records->parser.scan.lines && (compact || !memchr(lines.data, '\r', lines.size)))
        return lines.size;
    uint64_t size = 0;
    while (count > 0) {
        struct nd_text line = take_line(&lines);
        if (!is_blank_line(line.data)) {
            size += line_content(line).size + 1;
            count--;
        }
    }
    return size;
}

// Counts the first `count` records of the chunk.
static inline void count_chunk(struct survey *survey, struct backlog *backlog,
                               struct watcher *watcher, const struct records *records,
                               uint64_t count) {
    const struct nd_index *index = &records->parser.index;
    if (field_count(survey) == 0) {
        struct nd_cursor cursor = nd_start(index);
        for (uint64_t i = 0; i < count; i++)
            cursor = backlog_count_record(backlog, &survey->tree, cursor);
        tree_end_chunk(&survey->tree);
    }
    if (watcher->trie.root.user)
        watch_records(watcher, index, count);
    survey->totals.bytes += clean_size(records, count);
    survey->totals.records += count;
}

static inline void add_to_totals(struct totals *totals, const struct path_node *member) {
    totals->fields += figures_present(&member->figures);
    totals->null += member->figures.types[ND_NULL];
    totals->empty += member->figures.empty;
}

static inline void total_from_tree(struct totals *totals, const struct path_tree *tree) {
    const struct path_node *root = tree->root;
    for (uint32_t i = 0; i < root->keys.count; i++)
        add_to_totals(totals, root->members[i]);
    if (root->star)
        add_to_totals(totals, root->star);
    uint64_t white_space = totals->bytes - root->figures.bytes;
    totals->strip_saves = white_space + tree->null_bytes;
}

// Adds a name to those that head the report.
static inline void list_file(struct survey *survey, const char *name) {
    struct buffer valid = {0};
    size_t size = strlen(name);
    buffer_commit(&valid,
                  copy_as_utf8(buffer_reserve(&valid, 3 * size), (struct nd_text){name, size}));
    set_add(&survey->files, buffer_text(&valid));
    buffer_free(&valid);
}

// `records` must have been opened with parsing_for() the request.
static inline void count_records(struct survey *survey, struct records *records) {
    static struct watcher watcher;
    struct backlog backlog = {0};
    survey_open(survey);
    tree_open(&survey->tree, survey->request.max_keys);
    watcher_open(&watcher, survey);
    require_operands(&records->operands);

    uint64_t wanted = survey->request.first;
    while (wanted > 0 && records_next(records)) {
        uint64_t count = records->parser.scan.records;
        count = count < wanted ? count : wanted;
        count_chunk(survey, &backlog, &watcher, records, count);
        wanted -= count;
    }
    records_close(records);
    backlog_finish(&backlog, &survey->tree);
    watcher_close(&watcher);
    survey_settle(survey);

    survey->totals.skipped = records->bad;
    if (field_count(survey) == 0)
        total_from_tree(&survey->totals, &survey->tree);
    for (size_t i = 0; i < records->operands.taken; i++)
        list_file(survey, records->operands.names[i]);
}

#endif
