// Many paths merged into one trie, so that one walk over a record serves them all.
#ifndef TOOL_PATH_TRIE_H
#define TOOL_PATH_TRIE_H

#include "path.h"
#include "tool/padded.h"
#include "tool/set.h"

// Most keys of a record are unwanted, so a table indexed by a key's length and outer bytes sorts
// them out first. An entry is NULL, the one child that the key may be, or `several_children`.
enum { SIEVE_SIZE = 1024, HEAD_SIZE = sizeof(uint64_t) };

struct node_list {
    struct trie_node **nodes;
    size_t count;
    size_t capacity;
};

struct text_list {
    struct nd_text *texts;
    size_t count;
    size_t capacity;
};

struct trie_node {
    struct step step;         // the one that leads here
    uint64_t head, head_mask; // the first bytes of its key, and which of them count
    bool ends;                // a path ends here
    bool repeats;             // a [] or * leads here
    bool seen;                // some record had it
    bool warned;
    void *user; // for the tool to hang its own data on

    // What the last walk found.
    bool simple;              // storing `value` is all there is to do
    uint64_t visit;           // when `value` was found
    struct nd_text value;     // the latest match
    struct text_list matches; // all of them, if the node ends and repeats

    struct node_list children; // of every kind
    struct node_list keyed;    // numbered like `keys`
    struct node_list indexed;  // by rising index
    struct trie_node *elements;
    struct trie_node *members;
    struct set keys;
    struct trie_node **sieve; // if there is a key or a * among the children
};

// No key has this length.
static struct trie_node several_children = {.step = {.key = {.size = SIZE_MAX}}};

// Starts as {0}. The paths that are added must outlive it.
struct path_trie {
    struct trie_node root;
    unsigned depth; // of the longest path, and so the depth limit that the parser needs
};

static inline void node_list_add(struct node_list *list, struct trie_node *node) {
    list->nodes = grow(list->nodes, &list->capacity, list->count + 1, sizeof(struct trie_node *));
    list->nodes[list->count++] = node;
}

static inline void text_list_add(struct text_list *list, struct nd_text text) {
    list->texts = grow(list->texts, &list->capacity, list->count + 1, sizeof *list->texts);
    list->texts[list->count++] = text;
}

// Whether a path goes on from this node into a value that starts with the byte `first`.
static inline bool leads_into_object(const struct trie_node *node, char first) {
    return first == '{' && node->sieve;
}

static inline bool leads_into_array(const struct trie_node *node, char first) {
    return first == '[' && (node->indexed.count > 0 || node->elements);
}

// An empty key must stand between its quotes, which then serve as its outer bytes.
static inline size_t sieve_index(struct nd_text key) {
    const unsigned char *bytes = (const unsigned char *)key.data;
    return ((key.size * 8 + bytes[0]) * 4 + (bytes + key.size)[-1]) % SIEVE_SIZE;
}

static inline bool has_key(const struct trie_node *child, struct nd_text key) {
    return key.size == child->step.key.size &&
           (load_bytes(key.data, HEAD_SIZE) & child->head_mask) == child->head &&
           (key.size <= HEAD_SIZE || padded_equal(key, child->step.key));
}

__attribute__((noinline)) static struct trie_node *look_up_child(const struct trie_node *node,
                                                                 struct nd_text key) {
    uint32_t id = set_find(&node->keys, key);
    return id == SET_ABSENT ? NULL : node->keyed.nodes[id];
}

// The child for a decoded and padded key, or NULL. The node must lead into objects.
__attribute__((always_inline)) static inline struct trie_node *
keyed_child(const struct trie_node *node, struct nd_text key) {
    struct trie_node *child = node->sieve[sieve_index(key)];
    if (__builtin_expect(!child, 1) || has_key(child, key))
        return child;
    return child == &several_children ? look_up_child(node, key) : NULL;
}

// The child for an element, or NULL. Elements are asked for in order, with *next starting at 0.
static inline struct trie_node *indexed_child(const struct trie_node *node, size_t index,
                                              size_t *next) {
    if (*next == node->indexed.count || node->indexed.nodes[*next]->step.index != index)
        return NULL;
    return node->indexed.nodes[(*next)++];
}

static inline void adopt_keyed(struct trie_node *node, struct trie_node *child) {
    struct nd_text key = child->step.key;
    struct trie_node **entry =
        &node->sieve[sieve_index(key.size ? key : (struct nd_text){&"\"\""[1], 0})];
    *entry = *entry ? &several_children : child;
    memset(&child->head_mask, 0xff, key.size < HEAD_SIZE ? key.size : HEAD_SIZE);
    child->head = load_bytes(key.data, HEAD_SIZE) & child->head_mask;
    set_add(&node->keys, key);
    node_list_add(&node->keyed, child);
}

static inline void adopt_indexed(struct trie_node *node, struct trie_node *child) {
    node_list_add(&node->indexed, child);
    struct trie_node **nodes = node->indexed.nodes;
    for (size_t i = node->indexed.count - 1; i > 0 && nodes[i - 1]->step.index > child->step.index;
         i--) {
        nodes[i] = nodes[i - 1];
        nodes[i - 1] = child;
    }
}

static inline struct trie_node *existing_child(const struct trie_node *node,
                                               const struct step *step) {
    if (step->kind == STEP_KEY)
        return look_up_child(node, step->key);
    for (size_t i = 0; i < node->children.count; i++)
        if (step_equal(&node->children.nodes[i]->step, step))
            return node->children.nodes[i];
    return NULL;
}

static inline struct trie_node *new_child(struct trie_node *node, const struct step *step) {
    struct trie_node *child = allocate(1, sizeof *child);
    child->step = *step;
    child->repeats = node->repeats || step_repeats(step);
    child->simple = !child->repeats;
    node->simple = false;
    node_list_add(&node->children, child);
    if (!node->sieve && (step->kind == STEP_KEY || step->kind == STEP_MEMBERS))
        node->sieve = allocate(SIEVE_SIZE, sizeof(struct trie_node *));
    if (step->kind == STEP_KEY)
        adopt_keyed(node, child);
    else if (step->kind == STEP_INDEX)
        adopt_indexed(node, child);
    else
        *(step->kind == STEP_ELEMENTS ? &node->elements : &node->members) = child;
    return child;
}

static inline struct trie_node *child_for(struct trie_node *node, const struct step *step) {
    struct trie_node *child = existing_child(node, step);
    return child ? child : new_child(node, step);
}

// Returns the node at which the path ends.
static inline struct trie_node *path_trie_add(struct path_trie *trie, const struct path *path) {
    struct trie_node *node = &trie->root;
    for (size_t i = 0; i < path->step_count; i++)
        node = child_for(node, &path->steps[i]);
    node->ends = true;
    if (path->step_count > trie->depth)
        trie->depth = (unsigned)path->step_count;
    return node;
}

static inline void trie_node_free(struct trie_node *node) {
    for (size_t i = 0; i < node->children.count; i++) {
        trie_node_free(node->children.nodes[i]);
        free(node->children.nodes[i]);
    }
    free(node->children.nodes);
    free(node->keyed.nodes);
    free(node->indexed.nodes);
    free(node->matches.texts);
    free(node->sieve);
    set_free(&node->keys);
}

// Warns once for each path, however often it was given.
static inline void warn_if_never_found(struct path_trie *trie, const struct path *path) {
    struct trie_node *node = path_trie_add(trie, path);
    if (!node->seen && !node->warned)
        note("warning: no record has %.*s; 'ndstats --paths' lists the paths", (int)path->text.size,
             path->text.data);
    node->warned = true;
}

#endif
