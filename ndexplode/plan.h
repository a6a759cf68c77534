// What to look for: the paths of -p and --keep, arranged so that all are followed at once.
#ifndef NDEXPLODE_PLAN_H
#define NDEXPLODE_PLAN_H

#include "tool/padded.h"
#include "tool/path/path.h"

// One bit for each path.
typedef uint64_t path_set;
enum { MAX_PATHS = 64 };

// With no -p the paths are [] for a document that is an array, and `.` for any other.
enum { DEFAULT_ELEMENTS, DEFAULT_WHOLE };

// What the paths do at the values that are nested so deep. A document is at depth 0.
struct level {
    path_set ending;
    path_set scopes; // kept paths that belong to a container here, and to the items within it
    // The paths that go on, by the kind of their next step.
    path_set by_step[STEP_MEMBERS + 1];
};

static struct {
    struct path_list list; // those of -p, then those of --keep
    path_set items;
    path_set keeps;
    bool by_default; // there was no -p
    bool offsets;
    size_t depth; // of the longest path
    struct level levels[MAX_PATH_STEPS + 1];
    size_t longest_key;
} plan;

static inline int first_of(path_set paths) {
    return __builtin_ctzll(paths);
}

static inline path_set only(size_t number) {
    return (path_set)1 << number;
}

static inline const struct step *next_step(int number, size_t depth) {
    return &plan.list.paths[number].steps[depth];
}

// Whether one value can match both steps.
static inline bool steps_meet(const struct step *a, const struct step *b) {
    bool a_in_array = a->kind == STEP_INDEX || a->kind == STEP_ELEMENTS;
    bool b_in_array = b->kind == STEP_INDEX || b->kind == STEP_ELEMENTS;
    return a_in_array == b_in_array && (step_repeats(a) || step_repeats(b) || step_equal(a, b));
}

// The depth of the container that a kept field belongs to: the innermost one on its path that can
// enclose an item. But a path stands for one field, so it is never outside the last [] or *.
static inline size_t scope_depth(const struct path *keep) {
    size_t shared = 0;
    for (path_set rest = plan.items; rest; rest &= rest - 1) {
        const struct path *item = &plan.list.paths[first_of(rest)];
        size_t depth = 0;
        while (depth + 1 < keep->step_count && depth < item->step_count &&
               steps_meet(&keep->steps[depth], &item->steps[depth]))
            depth++;
        shared = depth > shared ? depth : shared;
    }
    size_t depth = keep->step_count - 1;
    while (depth > shared && !step_repeats(&keep->steps[depth - 1]))
        depth--;
    if (depth > shared)
        note("--keep %.*s will always be null, since it lies in nothing that encloses an item",
             (int)keep->text.size, keep->text.data);
    return depth;
}

// Names a kept field by its last key, unless it was given a name.
static inline void name_keep(struct path *keep) {
    if (keep->step_count == 0 || step_repeats(&keep->steps[keep->step_count - 1]))
        fail_usage("--keep %.*s: the path must end in a key or an index; to keep a whole array or "
                   "object, leave off the [] or *",
                   (int)keep->text.size, keep->text.data);
    for (size_t i = 0; i < keep->step_count && !keep->named; i++)
        if (keep->steps[i].kind == STEP_KEY)
            keep->name = keep->steps[i].key;
}

static inline void plan_path(const struct path *path, path_set self) {
    for (size_t depth = 0; depth < path->step_count; depth++) {
        const struct step *step = &path->steps[depth];
        plan.levels[depth].by_step[step->kind] |= self;
        plan.longest_key = step->key.size > plan.longest_key ? step->key.size : plan.longest_key;
    }
    plan.levels[path->step_count].ending |= self;
    plan.depth = path->step_count > plan.depth ? path->step_count : plan.depth;
}

// Takes the paths of -p, which are in plan.list, and adds those of --keep.
static inline void plan_make(const struct path_list *kept) {
    plan.by_default = plan.list.count == 0;
    if (plan.by_default)
        path_list_parse(&plan.list, "-p", "[],.", WITHOUT_NAMES);
    size_t item_count = plan.list.count;
    if (item_count + kept->count > MAX_PATHS)
        fail_usage("-p and --keep can name %d paths in all", MAX_PATHS);
    plan.list.paths = grow(plan.list.paths, &plan.list.capacity, MAX_PATHS, sizeof(struct path));
    for (size_t i = 0; i < kept->count; i++)
        plan.list.paths[plan.list.count++] = kept->paths[i];
    for (size_t i = 0; i < plan.list.count; i++) {
        struct path *path = &plan.list.paths[i];
        plan_path(path, only(i));
        if (i < item_count) {
            plan.items |= only(i);
        } else {
            name_keep(path);
            plan.keeps |= only(i);
            plan.levels[scope_depth(path)].scopes |= only(i);
        }
    }
}

// The paths that start at a document whose first byte is `first`.
static inline path_set paths_at_document(char first) {
    path_set all = plan.items | plan.keeps;
    return plan.by_default ? all & ~only(first == '[' ? DEFAULT_WHOLE : DEFAULT_ELEMENTS) : all;
}

// Of the paths that lead into an array at `depth`, those that lead to one element.
static inline path_set paths_at_element(path_set paths, size_t depth, uint64_t index) {
    const struct level *level = &plan.levels[depth];
    path_set found = paths & level->by_step[STEP_ELEMENTS];
    for (path_set rest = paths & level->by_step[STEP_INDEX]; rest; rest &= rest - 1)
        if (next_step(first_of(rest), depth)->index == index)
            found |= rest & -rest;
    return found;
}

// The same for an object and one member, whose key is decoded and padded.
static inline path_set paths_at_member(path_set paths, size_t depth, struct nd_text key) {
    const struct level *level = &plan.levels[depth];
    path_set found = paths & level->by_step[STEP_MEMBERS];
    for (path_set rest = paths & level->by_step[STEP_KEY]; rest; rest &= rest - 1)
        if (padded_equal(next_step(first_of(rest), depth)->key, key))
            found |= rest & -rest;
    return found;
}

#endif
