// Counting at the paths that -f, --top and --by name. Every member counts as it is written, so
// unlike a match for ndpick, a later duplicate key takes nothing back.
#ifndef NDSTATS_WATCH_H
#define NDSTATS_WATCH_H

#include "survey.h"
#include "tool/path/path_trie.h"

// What is done at one node of the trie.
struct watch {
    struct figures *figures; // for -f: the field's own, or under --by the record's share
    struct tally *top;
    bool groups;
    uint64_t objects, empty_objects, arrays; // that the walk has entered here
    uint64_t holders;                        // objects or arrays of the parent that had this node
};

struct watcher {
    struct survey *survey;
    struct path_trie trie;
    const char *text; // of the chunk
    bool escaped_keys;
    uint64_t containers; // numbers them, for trie_node.visit
    struct buffer scratch;

    // Under --by, the current record's.
    struct figures *shares; // one for each field
    uint32_t *groups;
    size_t group_count;
    size_t group_capacity;
};

static inline struct watch *watch_at(struct trie_node *node) {
    if (!node->user)
        node->user = allocate(1, sizeof(struct watch));
    return node->user;
}

static inline struct watch *watch_path(struct watcher *watcher, const struct path *path) {
    return watch_at(path_trie_add(&watcher->trie, path));
}

// The nodes on the way to a watched path count their containers.
static inline void watch_ancestors(struct trie_node *node) {
    for (size_t i = 0; i < node->children.count; i++) {
        watch_at(node);
        watch_ancestors(node->children.nodes[i]);
    }
}

static inline void watcher_open(struct watcher *watcher, struct survey *survey) {
    const struct request *request = &survey->request;
    *watcher = (struct watcher){.survey = survey};
    if (request->by.list.count > 0) {
        watch_path(watcher, request->by.list.paths)->groups = true;
        watcher->shares = allocate(field_count(survey), sizeof *watcher->shares);
    }
    for (size_t i = 0; i < field_count(survey); i++) {
        struct figures *figures =
            watcher->shares ? &watcher->shares[i] : &survey->fields[i].figures;
        *figures = no_figures();
        watch_path(watcher, &request->fields.list.paths[i])->figures = figures;
    }
    for (size_t i = 0; i < request->tops.list.count; i++)
        watch_path(watcher, &request->tops.list.paths[i])->top = &survey->tops[i];
    watch_ancestors(&watcher->trie.root);
}

// Of the values that are two bytes long, only numbers are not empty.
static inline bool is_empty(struct nd_text value) {
    return (value.size == 2) & (nd_type_of(*value.data) != ND_NUMBER);
}

static inline void figures_add(struct figures *figures, struct nd_text value, size_t bytes) {
    enum nd_type type = nd_type_of(*value.data);
    figures->types[type]++;
    figures->bytes += bytes;
    figures->empty += is_empty(value);
    figures->empty_objects += is_empty(value) & (type == ND_OBJECT);
    if (type == ND_NUMBER)
        number_stats_add(&figures->numbers, value);
}

static inline void join_group(struct watcher *watcher, struct nd_text value) {
    watcher->groups = grow(watcher->groups, &watcher->group_capacity, watcher->group_count + 1,
                           sizeof *watcher->groups);
    watcher->groups[watcher->group_count++] = survey_group(watcher->survey, value);
}

// These take the mark before a value, and return the mark after it. They do not take a cursor,
// since gcc passes that through memory in a way that stalls each call. `start` is the offset of the
// value's key, or of the value if it has none.
static const uint32_t *watch_value(struct watcher *watcher, struct trie_node *node,
                                   const uint32_t *mark, uint32_t start);

static inline const uint32_t *skip_value(const struct watcher *watcher, const uint32_t *mark) {
    if (!nd_can_enter((struct nd_cursor){watcher->text, mark}))
        return mark + 1;
    struct nd_cursor cursor = {watcher->text, mark};
    nd_value(&cursor);
    return cursor.mark;
}

// A member or element may be wanted by its key or index, by a * or [], by both, or by neither.
__attribute__((always_inline)) static inline const uint32_t *
watch_item(struct watcher *watcher, struct trie_node *named, struct trie_node *every,
           const uint32_t *mark, uint32_t start, uint64_t container) {
    if (!named && !every)
        return skip_value(watcher, mark);
    if (named) {
        ((struct watch *)named->user)->holders += named->visit != container;
        named->visit = container;
    }
    if (named && every)
        watch_value(watcher, every, mark, start);
    return watch_value(watcher, named ? named : every, mark, start);
}

// With `totals`, the object is a record, and all its members are counted for the summary.
__attribute__((always_inline)) static inline const uint32_t *watch_members(struct watcher *watcher,
                                                                           struct trie_node *node,
                                                                           const uint32_t *mark,
                                                                           struct totals *totals) {
    struct nd_cursor cursor = {watcher->text, mark};
    uint64_t container = ++watcher->containers;
    uint64_t fields = 0, null = 0, empty = 0;
    if (nd_enter(&cursor))
        do {
            uint32_t start = *cursor.mark;
            struct nd_text key = nd_key(&cursor);
            if (watcher->escaped_keys)
                key = padded_decoded(key, &watcher->scratch);
            const char *value = nd_here(cursor);
            cursor.mark = watch_item(watcher, keyed_child(node, key), node->members, cursor.mark,
                                     start, container);
            fields++;
            null += *value == 'n';
            empty += is_empty((struct nd_text){value, (size_t)(nd_value_end(cursor) - value)});
        } while (nd_next(&cursor));
    if (totals) {
        totals->fields += fields;
        totals->null += null;
        totals->empty += empty;
    }
    return cursor.mark;
}

static inline const uint32_t *watch_elements(struct watcher *watcher, struct trie_node *node,
                                             const uint32_t *mark) {
    struct nd_cursor cursor = {watcher->text, mark};
    uint64_t container = ++watcher->containers;
    size_t index = 0;
    size_t next = 0;
    if (nd_enter(&cursor))
        do {
            struct trie_node *named = indexed_child(node, index++, &next);
            cursor.mark =
                watch_item(watcher, named, node->elements, cursor.mark, *cursor.mark, container);
        } while (nd_next(&cursor));
    return cursor.mark;
}

static const uint32_t *watch_value(struct watcher *watcher, struct trie_node *node,
                                   const uint32_t *mark, uint32_t start) {
    struct watch *watch = node->user;
    const char *first = watcher->text + *mark;
    if (*first == '{' && node == &watcher->trie.root && field_count(watcher->survey) > 0)
        mark = watch_members(watcher, node, mark, &watcher->survey->totals);
    else if (leads_into_object(node, *first))
        mark = watch_members(watcher, node, mark, NULL);
    else if (leads_into_array(node, *first))
        mark = watch_elements(watcher, node, mark);
    else
        mark = skip_value(watcher, mark);

    struct nd_text value = {first, (size_t)(watcher->text + *mark - 1 - first)};
    node->seen = true;
    watch->arrays += *first == '[';
    watch->objects += *first == '{';
    watch->empty_objects += (*first == '{') & (value.size == 2);
    if (watch->figures)
        figures_add(watch->figures, value, *mark - start);
    if (watch->top)
        tally_add(watch->top, value, 1);
    if (watch->groups)
        join_group(watcher, value);
    return mark;
}

static inline int compare_groups(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

// Credits what the record held to each distinct group that it joined.
static inline void share_out(struct watcher *watcher) {
    struct survey *survey = watcher->survey;
    uint32_t *groups = watcher->groups;
    if (watcher->group_count > 1)
        qsort(groups, watcher->group_count, sizeof *groups, compare_groups);
    for (size_t i = 0; i < watcher->group_count; i++) {
        if (i > 0 && groups[i] == groups[i - 1])
            continue;
        survey->groups.counts[groups[i]]++;
        for (size_t field = 0; field < field_count(survey); field++)
            figures_merge(&group_cells(survey, groups[i])[field], &watcher->shares[field]);
    }
    watcher->group_count = 0;
    for (size_t field = 0; field < field_count(survey); field++) {
        figures_merge(&survey->fields[field].figures, &watcher->shares[field]);
        number_stats_free(&watcher->shares[field].numbers);
        watcher->shares[field] = no_figures();
    }
}

// Counts the first `count` records of an index, which must be as deep as the trie.
static inline void watch_records(struct watcher *watcher, const struct nd_index *index,
                                 uint64_t count) {
    watcher->text = index->text;
    watcher->escaped_keys = index->escaped_keys;
    for (const uint32_t *mark = index->marks; count > 0; count--) {
        mark = watch_value(watcher, &watcher->trie.root, mark, *mark);
        if (watcher->shares)
            share_out(watcher);
    }
}

// The containers that could have had the last step of a path, and did not.
static inline uint64_t count_missing(struct watcher *watcher, const struct path *path) {
    if (path->step_count == 0)
        return 0;
    const struct path shorter = {.steps = path->steps, .step_count = path->step_count - 1};
    const struct watch *parent = watch_path(watcher, &shorter);
    switch (path->steps[shorter.step_count].kind) {
    case STEP_KEY:
        return parent->objects - watch_path(watcher, path)->holders;
    case STEP_INDEX:
        return parent->arrays - watch_path(watcher, path)->holders;
    case STEP_MEMBERS:
        return parent->empty_objects;
    default:
        return 0;
    }
}

static inline void warn_of_absent_paths(struct watcher *watcher, const struct path_list *list) {
    for (size_t i = 0; i < list->count; i++)
        warn_if_never_found(&watcher->trie, &list->paths[i]);
}

static inline void free_watches(struct trie_node *node) {
    for (size_t i = 0; i < node->children.count; i++)
        free_watches(node->children.nodes[i]);
    free(node->user);
}

static inline void watcher_close(struct watcher *watcher) {
    const struct request *request = &watcher->survey->request;
    for (size_t i = 0; i < request->fields.list.count; i++)
        watcher->survey->fields[i].missing = count_missing(watcher, &request->fields.list.paths[i]);
    warn_of_absent_paths(watcher, &request->fields.list);
    warn_of_absent_paths(watcher, &request->tops.list);
    warn_of_absent_paths(watcher, &request->by.list);
    free_watches(&watcher->trie.root);
    trie_node_free(&watcher->trie.root);
    buffer_free(&watcher->scratch);
    free(watcher->shares);
    free(watcher->groups);
}

#endif
