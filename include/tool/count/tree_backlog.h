// Counting records whose ids lie within ids, without a node for each pair.
//
// In {"user7":{"item3":5}}, every user has nodes for its own items until there are enough users to
// fold: millions of nodes, for a tree that ends with two. The records take far less room than those
// nodes. So when the tree grows fast they are held back, and their keys are added a level at a
// time, which folds the outer object first. The final tree is the same either way.
#ifndef TOOL_TREE_BACKLOG_H
#define TOOL_TREE_BACKLOG_H

#include "record_queue.h"
#include "tree_count.h"

#ifndef FAST_GROWTH
#define FAST_GROWTH 30000 // nodes
#endif

enum { LEAST_BACKLOG = 16 << 20, MOST_BACKLOG = 512 << 20 };
enum { BACKLOG_LEVELS = 8, BACKLOG_PER_NODE = 1024 };

// Starts as {0}.
struct backlog {
    struct record_queue queue;
    size_t settled_nodes; // in the tree when the queue was last emptied
    size_t tried_bytes;   // in the queue when its keys were last tried
};

// Makes the nodes for a value, `levels` deep, and counts nothing. Returns whether more lies deeper.
static inline bool add_paths(struct path_tree *tree, struct path_node *node,
                             struct nd_cursor *cursor, int levels) {
    enum nd_type type = nd_type_of(*nd_here(*cursor));
    if (type < ND_ARRAY || levels == 0) {
        nd_value(cursor);
        return type >= ND_ARRAY;
    }
    bool deeper = false;
    for (bool more = nd_enter(cursor); more; more = nd_next(cursor)) {
        struct path_node *child =
            type == ND_ARRAY
                ? tree_elements(tree, node)
                : tree_member(tree, node, padded_decoded(nd_key(cursor), &tree->scratch));
        deeper |= add_paths(tree, child, cursor, levels - 1);
    }
    return deeper;
}

// Gives up, and returns false, once the tree has more than `most_nodes`.
static inline bool add_queued_paths(struct path_tree *tree, const struct record_queue *queue,
                                    size_t most_nodes) {
    bool deeper = true;
    for (int levels = 1; deeper && levels <= BACKLOG_LEVELS; levels++) {
        deeper = false;
        for (const struct queued_record *record = queue->first; record; record = record->next) {
            struct nd_cursor cursor = record->cursor;
            deeper |= add_paths(tree, tree->root, &cursor, levels);
            if (tree->node_count > most_nodes)
                return false;
        }
    }
    return true;
}

static inline void count_queued(struct backlog *backlog, struct path_tree *tree) {
    for (; backlog->queue.first; queue_drop_first(&backlog->queue)) {
        tree_count_record(tree, backlog->queue.first->cursor);
        tree_end_chunk(tree);
    }
    backlog->settled_nodes = tree->node_count;
    backlog->tried_bytes = 0;
}

// The keys are tried each time that the queue has doubled. While their nodes are out of proportion
// to it, waiting is cheaper.
__attribute__((noinline)) static struct nd_cursor
hold_record(struct backlog *backlog, struct path_tree *tree, struct nd_cursor cursor) {
    tree_end_chunk(tree);
    cursor = queue_record(&backlog->queue, cursor);
    size_t bytes = backlog->queue.bytes;
    if (bytes >= LEAST_BACKLOG && bytes >= 2 * backlog->tried_bytes) {
        backlog->tried_bytes = bytes;
        size_t most_nodes = tree->node_count + bytes / BACKLOG_PER_NODE;
        if (add_queued_paths(tree, &backlog->queue, most_nodes) || bytes >= MOST_BACKLOG)
            count_queued(backlog, tree);
    }
    return cursor;
}

// Stands in for tree_count_record(), but the tree is only complete after backlog_finish().
static inline struct nd_cursor backlog_count_record(struct backlog *backlog, struct path_tree *tree,
                                                    struct nd_cursor cursor) {
    if (backlog->queue.first || tree->node_count > 2 * backlog->settled_nodes + FAST_GROWTH)
        return hold_record(backlog, tree, cursor);
    return tree_count_record(tree, cursor);
}

static inline void backlog_finish(struct backlog *backlog, struct path_tree *tree) {
    add_queued_paths(tree, &backlog->queue, SIZE_MAX);
    count_queued(backlog, tree);
}

#endif
