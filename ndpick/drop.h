// The paths of -x: copying a record without them. Of duplicate keys all go, or an earlier value
// would take the place of the one that was to be hidden.
#ifndef NDPICK_DROP_H
#define NDPICK_DROP_H

#include "nd/walk.h"
#include "tool/path/path_trie.h"

// Starts as {0}.
struct dropper {
    struct path_list paths;
    struct path_trie trie;
    struct text_list cuts; // the members and elements to leave out of the current record
    bool unordered;        // two paths led into one value, so the cuts may be out of order
    bool escaped_keys;
    struct buffer scratch;
};

static inline void prepare_dropper(struct dropper *dropper) {
    for (size_t i = 0; i < dropper->paths.count; i++)
        if (path_trie_add(&dropper->trie, &dropper->paths.paths[i]) == &dropper->trie.root)
            fail_usage("-x . would drop the whole record; -w chooses among records");
}

// These take a cursor before a value, and return the cursor after it.
static inline struct nd_cursor find_cuts(struct dropper *dropper, const struct trie_node *node,
                                         struct nd_cursor cursor);

// Follows one node into the member or element that starts at `item`.
static inline struct nd_cursor follow(struct dropper *dropper, struct trie_node *node,
                                      const char *item, struct nd_cursor cursor) {
    struct nd_cursor after = find_cuts(dropper, node, cursor);
    node->seen = true;
    if (node->ends) {
        dropper->unordered |= node->children.count > 0;
        text_list_add(&dropper->cuts, (struct nd_text){item, (size_t)(nd_value_end(after) - item)});
    }
    return after;
}

__attribute__((always_inline)) static inline struct nd_cursor
cut_item(struct dropper *dropper, struct trie_node *named, struct trie_node *every,
         const char *item, struct nd_cursor cursor) {
    if (!named && !every) {
        nd_value(&cursor);
        return cursor;
    }
    if (named && every) {
        dropper->unordered = true;
        follow(dropper, every, item, cursor);
    }
    return follow(dropper, named ? named : every, item, cursor);
}

static inline struct nd_cursor cut_members(struct dropper *dropper, const struct trie_node *node,
                                           struct nd_cursor cursor) {
    struct trie_node *every = node->members;
    bool escaped_keys = dropper->escaped_keys;
    if (nd_enter(&cursor))
        do {
            const char *item = nd_here(cursor);
            struct nd_text key = nd_key(&cursor);
            if (escaped_keys)
                key = padded_decoded(key, &dropper->scratch);
            cursor = cut_item(dropper, keyed_child(node, key), every, item, cursor);
        } while (nd_next(&cursor));
    return cursor;
}

static inline struct nd_cursor cut_elements(struct dropper *dropper, const struct trie_node *node,
                                            struct nd_cursor cursor) {
    size_t index = 0;
    size_t next = 0;
    if (nd_enter(&cursor))
        do {
            struct trie_node *named = indexed_child(node, index++, &next);
            cursor = cut_item(dropper, named, node->elements, nd_here(cursor), cursor);
        } while (nd_next(&cursor));
    return cursor;
}

static inline struct nd_cursor find_cuts(struct dropper *dropper, const struct trie_node *node,
                                         struct nd_cursor cursor) {
    if (leads_into_object(node, *nd_here(cursor)))
        return cut_members(dropper, node, cursor);
    if (leads_into_array(node, *nd_here(cursor)))
        return cut_elements(dropper, node, cursor);
    nd_value(&cursor);
    return cursor;
}

static inline int compare_starts(const void *a, const void *b) {
    const char *x = ((const struct nd_text *)a)->data;
    const char *y = ((const struct nd_text *)b)->data;
    return (x > y) - (x < y);
}

// A cut takes the comma after it along or, at the end of its container, the one before it.
static inline void append_uncut(struct buffer *buffer, const struct dropper *dropper,
                                struct nd_text record) {
    struct text_list cuts = dropper->cuts;
    char *out = buffer_reserve(buffer, record.size);
    const char *from = record.data;
    for (const struct nd_text *cut = cuts.texts; cuts.count > 0; cut++, cuts.count--) {
        if (cut->data < from) // it lies within the cut before
            continue;
        out = nd_copy(out, (struct nd_text){from, (size_t)(cut->data - from)});
        from = cut->data + cut->size;
        if (*from == ',')
            from++;
        else
            out -= out[-1] == ',';
    }
    buffer_commit(buffer,
                  nd_copy(out, (struct nd_text){from, (size_t)(record.data + record.size - from)}));
}

// Finds the cuts of the record at the cursor, and returns the cursor after it.
static inline struct nd_cursor plan_cuts(struct dropper *dropper, const struct nd_index *index,
                                         struct nd_cursor cursor) {
    dropper->escaped_keys = index->escaped_keys;
    dropper->cuts.count = 0;
    dropper->unordered = false;
    cursor = find_cuts(dropper, &dropper->trie.root, cursor);
    if (dropper->unordered && dropper->cuts.count > 1)
        qsort(dropper->cuts.texts, dropper->cuts.count, sizeof(struct nd_text), compare_starts);
    return cursor;
}

#endif
