// Building a tree of paths from the rows of reports that were made without -f.
#ifndef TOOL_REPORT_TREE_H
#define TOOL_REPORT_TREE_H

#include "path_tree.h"
#include "report_row.h"

// Opens the tree if it has no root yet.
static inline void tree_take_summary(struct path_tree *tree, const struct report_row *summary) {
    struct report_row part;
    row_open_member(&part, summary, "options");
    if (!tree->root)
        tree_open(tree, row_rare_count(&part, "max_keys"));
    row_open_member(&part, summary, "record");
    row_add_figures(&part, &tree->root->figures);
}

static inline void tree_take_path(struct path_tree *tree, const struct report_row *row) {
    struct path path;
    if (!path_read(row_string(row, "path", &tree->scratch), &path))
        row_blame(row, "path");
    struct path_node *node = tree->root;
    for (size_t i = 0; i < path.step_count; i++) {
        const struct step *step = &path.steps[i];
        if (step->kind == STEP_KEY)
            node = tree_member(tree, node, step->key);
        else if (step->kind == STEP_MEMBERS)
            node = tree_star(tree, node);
        else if (step->kind == STEP_ELEMENTS)
            node = tree_elements(tree, node);
        else
            row_blame(row, "path");
    }
    if (node != tree->root) { // whose figures came with the summary
        row_add_figures(row, &node->figures);
        tree_note_position(node, row_rare_count(row, "position"));
    }
    path_free(&path);
}

// Orders texts by their bytes, as memcmp() does.
static inline int text_order(struct nd_text a, struct nd_text b) {
    int order = memcmp(a.data, b.data, a.size < b.size ? a.size : b.size);
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

struct placed_text {
    uint64_t position;
    struct nd_text text;
    struct path_node *member;
};

static inline int compare_placed(const void *first, const void *second) {
    const struct placed_text *a = first;
    const struct placed_text *b = second;
    if (a->position != b->position)
        return a->position < b->position ? -1 : 1;
    return text_order(a->text, b->text);
}

// Numbers the texts of a set anew, by their bytes. If they are the keys of `members`, those move
// with them, and their positions come first.
static inline void sort_set(struct set *set, struct path_node **members) {
    if (set->count < 2)
        return;
    struct placed_text *list = allocate(set->count, sizeof *list);
    for (uint32_t i = 0; i < set->count; i++)
        list[i] = (struct placed_text){members ? members[i]->position : 0, set_text(set, i),
                                       members ? members[i] : NULL};
    qsort(list, set->count, sizeof *list, compare_placed);
    struct set sorted = {0};
    for (uint32_t i = 0; i < set->count; i++) {
        set_add(&sorted, list[i].text);
        if (members)
            members[i] = list[i].member;
    }
    set_free(set);
    *set = sorted;
    free(list);
}

// Gives all members an order that does not depend on the order in which rows were read.
static inline void tree_order_members(struct path_node *node) {
    if (!node)
        return;
    sort_set(&node->keys, node->members);
    for (uint32_t i = 0; i < node->keys.count; i++)
        tree_order_members(node->members[i]);
    tree_order_members(node->elements);
    tree_order_members(node->star);
}

#endif
