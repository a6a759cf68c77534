// Counting records into a tree of paths. Their index must have marks at every depth.
//
// The cost of a member is mostly that of its mispredicted branches, so there are few. Its key is
// expected to be the one that followed the previous key last time. Its type indexes a counter.
// And a number is only put on a list, without a branch, to be read later among its like.
#ifndef TOOL_TREE_COUNT_H
#define TOOL_TREE_COUNT_H

#include "path_tree.h"

// Reads the numbers that wait. Call it before the text of the counted records goes away.
static inline void tree_end_chunk(struct path_tree *tree) {
    const struct waiting_number *end = tree->waiting + tree->waiting_count;
    const char *text = tree->text;
    for (const struct waiting_number *number = tree->waiting; number < end; number++) {
        struct nd_cursor cursor = {text, number->mark};
        number_stats_add(&number->node->figures.numbers, nd_leaf(&cursor));
    }
    tree->waiting_count = 0;
}

__attribute__((noinline)) static struct path_node *
look_member_up(struct path_tree *tree, struct path_node *object, struct nd_text raw_key) {
    struct nd_text key = decoded(raw_key, &tree->scratch);
    if (!tree_has_room(tree, object) && set_find(&object->keys, key) == SET_ABSENT) {
        tree_end_chunk(tree); // the fold will free nodes that these two lists point to
        memset(tree->recent, 0, sizeof tree->recent);
    }
    struct path_node *member = tree_member(tree, object, key);
    if (!object->star)
        key_guess_set(&member->key, raw_key);
    return member;
}

// Finds the member for a key that *guess did not expect, and makes it the new guess. Where keys
// come in no fixed order this is the usual way, so it has a table of its own to try first.
static inline struct path_node *guess_again(struct path_tree *tree, struct path_node *object,
                                            struct nd_text raw_key, struct path_node **guess) {
    struct path_node **recent =
        &tree->recent[key_guess_hash(raw_key, (uintptr_t)object) % RECENT_KEYS];
    struct path_node *member = *recent;
    if (!member || member->parent != object || !key_guess_holds(&member->key, raw_key.data)) {
        member = look_member_up(tree, object, raw_key);
        if (object->star) // it was folded just now, and `guess` may be gone
            return member;
        *recent = member;
    }
    return *guess = member;
}

static const uint32_t *count_container(struct path_tree *tree, struct path_node *node,
                                       const uint32_t *mark);

// Counts the value at the cursor, and the bytes from the offset `start` on. Returns its type.
__attribute__((always_inline)) static inline enum nd_type count_value(struct path_tree *tree,
                                                                      struct path_node *node,
                                                                      struct nd_cursor *cursor,
                                                                      uint32_t start) {
    const char *value = nd_here(*cursor);
    enum nd_type type = nd_type_of(*value);
    node->figures.types[type]++;
    if (type >= ND_ARRAY) {
        cursor->mark = count_container(tree, node, cursor->mark);
    } else {
        node->figures.empty += memcmp(value, "\"\"", 2) == 0;
        size_t count = tree->waiting_count;
        tree->waiting[count] = (struct waiting_number){node, cursor->mark++};
        tree->waiting_count = count += type == ND_NUMBER;
        if (count == NUMBER_BATCH)
            tree_end_chunk(tree);
    }
    node->figures.bytes += *cursor->mark - start;
    return type;
}

static inline const uint32_t *count_members(struct path_tree *tree, struct path_node *object,
                                            struct nd_cursor cursor) {
    uint64_t serial = ++tree->object_serial;
    uint32_t first = *cursor.mark;
    uint32_t null_bytes = 0;
    struct path_node **guess = &object->first_guess;
    do {
        uint32_t start = *cursor.mark;
        struct nd_text key = nd_key(&cursor);
        struct path_node *member = *guess;
        if (__builtin_expect(!key_guess_holds(&member->key, key.data), 0))
            member = guess_again(tree, object, key, guess);
        if (__builtin_expect(member->last_object == serial, 0))
            member->figures.repeats++;
        member->last_object = serial;
        bool null = count_value(tree, member, &cursor, start) == ND_NULL;
        null_bytes += (*cursor.mark - start) & -(uint32_t)null;
        guess = &member->next_guess;
    } while (nd_next(&cursor));
    // Each null takes a comma with it, unless all are null: then there is one comma too few.
    tree->null_bytes += null_bytes - (null_bytes == cursor.mark[-1] - first);
    return cursor.mark;
}

static inline const uint32_t *count_elements(struct path_tree *tree, struct path_node *array,
                                             struct nd_cursor cursor) {
    struct path_node *elements = tree_elements(tree, array);
    do
        count_value(tree, elements, &cursor, *cursor.mark);
    while (nd_next(&cursor));
    return cursor.mark;
}

static const uint32_t *count_container(struct path_tree *tree, struct path_node *node,
                                       const uint32_t *mark) {
    struct nd_cursor cursor = {tree->text, mark};
    bool is_object = *nd_here(cursor) == '{';
    if (nd_enter(&cursor))
        return is_object ? count_members(tree, node, cursor) : count_elements(tree, node, cursor);
    node->figures.empty++;
    node->figures.empty_objects += is_object;
    return cursor.mark;
}

// Returns the cursor before the next record.
static inline struct nd_cursor tree_count_record(struct path_tree *tree, struct nd_cursor cursor) {
    tree->text = cursor.text;
    count_value(tree, tree->root, &cursor, *cursor.mark);
    return cursor;
}

#endif
