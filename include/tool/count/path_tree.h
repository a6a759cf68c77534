// A tree with a node for each path that occurs in some records. tree_count.h fills one from the
// records, and report_reader.h from reports about them.
//
// An object that shows too many distinct keys is folded: its members, with all that lies below
// them, are merged into one `*` node. Merging only ever adds keys, so whatever folds in one part of
// the data folds in the whole, and the final tree does not depend on how the data was divided.
#ifndef TOOL_PATH_TREE_H
#define TOOL_PATH_TREE_H

#include "figures.h"
#include "tool/key_guess.h"
#include "tool/set.h"

#ifndef MAX_PATHS
#define MAX_PATHS 2000000
#endif

enum { DEFAULT_MAX_KEYS = 1000, DEFAULT_MAX_RECORD_KEYS = 10000 };
enum { CACHE_LINE = 64, NUMBER_BATCH = 256 };

// The first two cache lines hold all that counting a leaf needs.
struct path_node {
    _Alignas(CACHE_LINE) struct key_guess key;
    struct path_node *next_guess; // the member that followed this one last time
    uint64_t last_object;         // the serial number of the last object that had this member
    struct path_node *parent;
    struct figures figures;

    struct path_node *first_guess; // the member that came first last time
    struct path_node *elements;    // `[]`, or NULL
    struct path_node *star;        // `*`, or NULL; a node that has one has no keys
    struct set keys;               // decoded
    struct path_node **members;    // one for each key
    size_t member_capacity;
    struct buffer long_key; // as written, if `key` cannot hold it
    size_t shortcut;        // its place in the tree's table, if it has one
    uint64_t position;      // among the members of its parent, as far as reports have told
};

struct waiting_number {
    struct path_node *node;
    const uint32_t *mark;
};

struct path_tree {
    struct path_node *root;
    uint64_t max_keys; // 0 for the defaults
    bool types_only;   // of the numbers, learn only what figures_number_fit() needs
    size_t node_count;
    uint64_t null_bytes; // what dropping the null members would save

    // The state of tree_count.h.
    uint64_t object_serial;
    const char *text;
    struct waiting_number waiting[NUMBER_BATCH];
    size_t waiting_count;
    struct path_node **shortcuts; // to members, by a hash of their parent and key
    size_t shortcut_count;        // a power of two
    struct buffer scratch;
};

// Stands in for a guess that has not been made.
static struct path_node no_guess = {.key.mask = key_masks};

static inline struct path_node *tree_new_node(struct path_tree *tree, struct path_node *parent) {
    if (tree->node_count++ > MAX_PATHS)
        fail(EXIT_BAD_DATA,
             "the records have more than %d distinct paths; if ids are used as keys, "
             "have them counted together with a lower 'ndstats --max-keys'",
             MAX_PATHS);
    struct path_node *node = aligned_alloc(CACHE_LINE, sizeof *node);
    if (!node)
        fail_memory();
    *node = (struct path_node){.key = key_guess_never(),
                               .next_guess = &no_guess,
                               .first_guess = &no_guess,
                               .parent = parent,
                               .figures = no_figures()};
    return node;
}

static inline void tree_open(struct path_tree *tree, uint64_t max_keys) {
    *tree = (struct path_tree){.max_keys = max_keys, .shortcut_count = 4096};
    tree->shortcuts = allocate(tree->shortcut_count, sizeof(struct path_node *));
    tree->root = tree_new_node(tree, NULL);
}

static inline void tree_drop_shortcut(struct path_tree *tree, const struct path_node *node) {
    if (tree->shortcuts[node->shortcut] == node)
        tree->shortcuts[node->shortcut] = NULL;
}

static inline void tree_free_node(struct path_tree *tree, struct path_node *node) {
    if (!node)
        return;
    for (uint32_t i = 0; i < node->keys.count; i++)
        tree_free_node(tree, node->members[i]);
    tree_free_node(tree, node->elements);
    tree_free_node(tree, node->star);
    tree_drop_shortcut(tree, node);
    set_free(&node->keys);
    free(node->members);
    buffer_free(&node->long_key);
    number_stats_free(&node->figures.numbers);
    free(node);
    tree->node_count--;
}

static inline void tree_free(struct path_tree *tree) {
    tree_free_node(tree, tree->root);
    tree->root = NULL;
    free(tree->shortcuts);
    buffer_free(&tree->scratch);
}

static inline struct path_node *tree_elements(struct path_tree *tree, struct path_node *node) {
    if (!node->elements)
        node->elements = tree_new_node(tree, node);
    return node->elements;
}

static inline void tree_absorb(struct path_tree *tree, struct path_node *node,
                               struct path_node *other);

// Returns the `*` of a node, folding it first if it has none.
static inline struct path_node *tree_star(struct path_tree *tree, struct path_node *node) {
    if (node->star)
        return node->star;
    node->star = node->first_guess = tree_new_node(tree, node);
    node->star->key = key_guess_always();
    node->star->next_guess = node->star;
    for (uint32_t i = 0; i < node->keys.count; i++)
        tree_absorb(tree, node->star, node->members[i]);
    set_free(&node->keys);
    return node->star;
}

static inline bool tree_has_room(const struct path_tree *tree, const struct path_node *node) {
    uint64_t usual = node == tree->root ? DEFAULT_MAX_RECORD_KEYS : DEFAULT_MAX_KEYS;
    return node->keys.count < (tree->max_keys ? tree->max_keys : usual);
}

// Returns the node that counts a decoded key. If the key is one too many, that is a new `*`, and
// all nodes that were below `node` are gone.
static inline struct path_node *tree_member(struct path_tree *tree, struct path_node *node,
                                            struct nd_text key) {
    uint32_t id = set_find(&node->keys, key);
    if (id != SET_ABSENT)
        return node->members[id];
    if (node->star || !tree_has_room(tree, node))
        return tree_star(tree, node);
    id = set_add(&node->keys, key);
    node->members = grow(node->members, &node->member_capacity, id + 1, sizeof(struct path_node *));
    return node->members[id] = tree_new_node(tree, node);
}

static inline void tree_note_position(struct path_node *node, uint64_t position) {
    if (position > node->position)
        node->position = position;
}

// Merges `other` and all below it into `node`, and frees it.
static inline void tree_absorb(struct path_tree *tree, struct path_node *node,
                               struct path_node *other) {
    figures_merge(&node->figures, &other->figures);
    tree_note_position(node, other->position);
    if (other->elements)
        tree_absorb(tree, tree_elements(tree, node), other->elements);
    if (other->star)
        tree_absorb(tree, tree_star(tree, node), other->star);
    for (uint32_t i = 0; i < other->keys.count; i++)
        tree_absorb(tree, tree_member(tree, node, set_text(&other->keys, i)), other->members[i]);
    other->elements = other->star = NULL;
    set_free(&other->keys);
    tree_free_node(tree, other);
}

#endif
