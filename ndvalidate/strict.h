// --strict: duplicate keys and lone surrogates, which JSON allows and programs disagree about.
#ifndef NDVALIDATE_STRICT_H
#define NDVALIDATE_STRICT_H

#include "excerpt.h"
#include "tool/records.h"
#include "tool/set.h"

enum { KEY_BYTES_KEPT = 64 * 1024 };

// The keys met at one depth, and the last object that had each. They are kept from one object to
// the next, since most come again.
struct known_keys {
    struct set keys;
    uint64_t *last_object;
    size_t capacity;
};

static struct {
    struct known_keys at_depth[ND_MAX_DEPTH];
    uint64_t objects;
    bool escaped_keys;
    struct buffer scratch;
} strict;

// Notes that `object` has the key, and returns whether it had it already.
static inline bool repeats_key(struct known_keys *known, struct nd_text key, uint64_t object) {
    uint32_t count = known->keys.count;
    uint32_t id = set_add(&known->keys, strict.escaped_keys ? decoded(key, &strict.scratch) : key);
    if (id == count)
        known->last_object = grow(known->last_object, &known->capacity, count + 1, sizeof object);
    else if (known->last_object[id] == object)
        return true;
    known->last_object[id] = object;
    return false;
}

// Passes a value. Sets *duplicate to the first key in it that its object has twice, unless set.
static void find_duplicate(struct nd_cursor *cursor, unsigned depth, struct nd_text *duplicate) {
    bool is_object = *nd_here(*cursor) == '{';
    if (!nd_enter(cursor))
        return;
    struct known_keys *known = &strict.at_depth[depth];
    uint64_t object = ++strict.objects;
    if (known->keys.bytes.size > KEY_BYTES_KEPT)
        set_clear(&known->keys);
    do {
        if (is_object) {
            struct nd_text key = nd_key(cursor);
            if (repeats_key(known, key, object) && !duplicate->data)
                *duplicate = key;
        }
        if (nd_can_enter(*cursor))
            find_duplicate(cursor, depth + 1, duplicate);
        else
            nd_leaf(cursor);
    } while (nd_next(cursor));
}

// In valid text every backslash that is not escaped starts an escape.
static inline const char *find_lone_surrogate(const char *at, const char *end) {
    while ((at = memchr(at, '\\', (size_t)(end - at)))) {
        const char *escape = at;
        if (nd_is_surrogate(nd_read_escape(&at, end)))
            return escape;
    }
    return NULL;
}

// Passes a record, and rejects it unless it is strict. Returns whether it is.
static inline bool check_strict(struct records *records, struct nd_cursor *cursor) {
    const struct nd_index *index = &records->parser.index;
    const char *start = nd_here(*cursor);
    struct nd_text key = {0};
    strict.escaped_keys = index->escaped_keys;
    if (nd_can_enter(*cursor))
        find_duplicate(cursor, 0, &key);
    else
        nd_leaf(cursor);
    const char *surrogate =
        index->escapes ? find_lone_surrogate(start, key.data ? key.data : nd_here(*cursor)) : NULL;
    if (surrogate) {
        records_reject(records, surrogate, "lone surrogate %.6s", surrogate);
    } else if (key.data) {
        struct excerpt shown = excerpt_of(key);
        records_reject(records, key.data - 1, "duplicate key \"%.*s%s\"", shown.size, key.data,
                       shown.ending);
    }
    return !surrogate && !key.data;
}

#endif
