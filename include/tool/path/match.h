// Finding what a trie of paths matches in a record, in one walk. Of duplicate keys the last wins.
#ifndef TOOL_MATCH_H
#define TOOL_MATCH_H

#include "nd/walk.h"
#include "path_trie.h"

// Visits to containers are numbered, and a node remembers the one that found it. So nothing has to
// be cleared between records: a match from before the record's first visit is stale. Starts as {0}.
struct matcher {
    struct path_trie trie;
    bool lists_gaps; // where a path breaks off, give it a match of size 0 at that place
    bool escaped_keys;
    uint64_t visits;
    uint64_t first_visit; // of the current record
    struct buffer scratch;
};

static inline bool node_found(const struct matcher *matcher, const struct trie_node *node) {
    return node->visit >= matcher->first_visit;
}

// All that a path matched in the current record, in order.
static inline struct text_list node_matches(const struct matcher *matcher, struct trie_node *node) {
    if (!node_found(matcher, node))
        return (struct text_list){0};
    return node->repeats ? node->matches : (struct text_list){&node->value, 1, 1};
}

static inline void store_simple_match(struct trie_node *node, struct nd_text value,
                                      uint64_t visit) {
    node->value = value;
    node->visit = visit;
    node->seen = true;
}

static inline void store_match(const struct matcher *matcher, struct trie_node *node,
                               struct nd_text value, uint64_t visit) {
    if (node->repeats && node->ends) {
        if (!node_found(matcher, node))
            node->matches.count = 0;
        text_list_add(&node->matches, value);
    }
    node->value = value;
    node->visit = visit;
}

// Takes back what was matched at or below a node from `place` on, for a key that comes again.
static inline void forget_matches(const struct matcher *matcher, struct trie_node *node,
                                  const char *place) {
    struct text_list *list = &node->matches;
    if (node_found(matcher, node)) {
        while (list->count > 0 && list->texts[list->count - 1].data >= place)
            list->count--;
        if (list->count == 0)
            node->visit = 0;
    }
    for (size_t i = 0; i < node->children.count; i++)
        forget_matches(matcher, node->children.nodes[i], place);
}

static inline void list_gap(const struct matcher *matcher, struct trie_node *node,
                            const char *place, uint64_t visit) {
    if (node->ends)
        store_match(matcher, node, (struct nd_text){place, 0}, visit);
    for (size_t i = 0; i < node->children.count; i++)
        list_gap(matcher, node->children.nodes[i], place, visit);
}

// An empty array is no gap for [], nor an empty object for *.
static inline void list_gaps(const struct matcher *matcher, const struct trie_node *node,
                             const char *value, uint64_t visit) {
    const struct trie_node *fitting = *value == '['   ? node->elements
                                      : *value == '{' ? node->members
                                                      : NULL;
    for (size_t i = 0; i < node->children.count; i++) {
        struct trie_node *child = node->children.nodes[i];
        if (child != fitting && child->visit != visit)
            list_gap(matcher, child, value, visit);
    }
}

// These take a cursor before a value, and return the cursor after it, or just its mark.
static inline const uint32_t *match_value(struct matcher *matcher, struct trie_node *node,
                                          struct nd_cursor cursor, uint64_t visit);

// A member or element may be wanted by its key or index, by a * or [], by both, or by neither.
__attribute__((always_inline)) static inline struct nd_cursor
match_item(struct matcher *matcher, struct trie_node *named, struct trie_node *every,
           struct nd_cursor cursor, uint64_t visit) {
    if (!named && !every) {
        nd_value(&cursor);
    } else if (!every && named->simple) {
        store_simple_match(named, nd_value(&cursor), visit);
    } else if (!named && every->children.count == 0) {
        every->seen = true;
        store_match(matcher, every, nd_value(&cursor), visit);
    } else {
        if (named && named->visit == visit)
            forget_matches(matcher, named, named->value.data);
        if (named && every)
            match_value(matcher, every, cursor, visit);
        cursor.mark = match_value(matcher, named ? named : every, cursor, visit);
    }
    return cursor;
}

// The usual member is a leaf that is unwanted or only needs storing. This takes a run of them, with
// no calls and few enough values to stay in registers. It stops before the key of any other member,
// or after the last value of the object.
__attribute__((noinline)) static const uint32_t *match_plain_members(struct trie_node *const *sieve,
                                                                     const char *text,
                                                                     const uint32_t *mark,
                                                                     uint64_t visit) {
    for (size_t start = mark[0];;) {
        size_t middle = mark[1];
        size_t end = mark[2];
        struct nd_text key = {text + start + 1, middle - start - 3};
        struct trie_node *child = sieve[sieve_index(key)];
        if (end == middle + 1)
            return mark;
        if (__builtin_expect(child != NULL, 0)) {
            if (!child->simple)
                return mark;
            if (has_key(child, key))
                store_simple_match(child, (struct nd_text){text + middle, end - middle - 1}, visit);
        }
        mark += 2;
        start = end;
        if (text[end - 1] != ',')
            return mark;
    }
}

__attribute__((always_inline)) static inline struct nd_cursor match_object(struct matcher *matcher,
                                                                           struct trie_node *node,
                                                                           struct nd_cursor cursor,
                                                                           uint64_t visit) {
    bool plain = !node->members && !matcher->escaped_keys;
    if (nd_enter(&cursor))
        do {
            if (plain) {
                cursor.mark = match_plain_members(node->sieve, cursor.text, cursor.mark, visit);
                if (nd_here(cursor)[-1] == '}')
                    continue;
            }
            struct nd_text key = nd_key(&cursor);
            if (matcher->escaped_keys)
                key = padded_decoded(key, &matcher->scratch);
            cursor = match_item(matcher, keyed_child(node, key), node->members, cursor, visit);
        } while (nd_next(&cursor));
    return cursor;
}

__attribute__((always_inline)) static inline struct nd_cursor match_array(struct matcher *matcher,
                                                                          struct trie_node *node,
                                                                          struct nd_cursor cursor,
                                                                          uint64_t visit) {
    size_t index = 0;
    size_t next = 0;
    if (nd_enter(&cursor))
        do {
            struct trie_node *named = indexed_child(node, index++, &next);
            cursor = match_item(matcher, named, node->elements, cursor, visit);
        } while (nd_next(&cursor));
    return cursor;
}

__attribute__((always_inline)) static inline struct nd_cursor match_node(struct matcher *matcher,
                                                                         struct trie_node *node,
                                                                         struct nd_cursor cursor,
                                                                         uint64_t visit) {
    const char *start = nd_here(cursor);
    uint64_t inner_visit = ++matcher->visits;
    if (leads_into_object(node, *start))
        cursor = match_object(matcher, node, cursor, inner_visit);
    else if (leads_into_array(node, *start))
        cursor = match_array(matcher, node, cursor, inner_visit);
    else
        nd_value(&cursor);
    if (matcher->lists_gaps)
        list_gaps(matcher, node, start, inner_visit);
    node->seen = true;
    store_match(matcher, node, (struct nd_text){start, (size_t)(nd_value_end(cursor) - start)},
                visit);
    return cursor;
}

// The recursion goes through this copy, so that the record itself costs no call.
static inline const uint32_t *match_value(struct matcher *matcher, struct trie_node *node,
                                          struct nd_cursor cursor, uint64_t visit) {
    return match_node(matcher, node, cursor, visit).mark;
}

// Returns the cursor after the record. The index must be as deep as the trie.
__attribute__((always_inline)) static inline struct nd_cursor
match_record(struct matcher *matcher, const struct nd_index *index, struct nd_cursor cursor) {
    matcher->escaped_keys = index->escaped_keys;
    matcher->first_visit = ++matcher->visits;
    return match_node(matcher, &matcher->trie.root, cursor, matcher->first_visit);
}

#endif
