// Exact counts of distinct values.
#ifndef NDSTATS_TALLY_H
#define NDSTATS_TALLY_H

#include "tool/padded.h"
#include "tool/set.h"

#ifndef MAX_VALUES
#define MAX_VALUES 100000000
#endif

enum { TALLY_BATCH = 64, TALLY_BATCH_BYTES = 16384 };

struct waiting_value {
    size_t size;
    uint64_t hash;
    uint64_t count;
};

// Starts as {0}.
struct tally {
    struct set values; // as JSON text, in plain spelling
    uint64_t *counts;  // numbered like the values
    size_t capacity;
    struct waiting_value waiting[TALLY_BATCH];
    size_t waiting_count;
    struct buffer waiting_text; // their bytes, one after the other
    struct buffer scratch;
};

// Respells a padded value with only the escapes that JSON requires, so that "\u00e9" and "é" are
// counted together.
static inline struct nd_text plain_spelling(struct nd_text value, struct buffer *scratch) {
    if (!padded_holds(value, '\\', '\\'))
        return value;
    const char *end = value.data + value.size;
    char *start = buffer_reserve(scratch, value.size);
    char *out = start;
    for (const char *at = value.data; at < end;) {
        if (*at != '\\') {
            *out++ = *at++;
            continue;
        }
        uint32_t code = nd_read_escape(&at, end);
        bool required = code < ' ' || code == '"' || code == '\\' || nd_is_surrogate(code);
        out = required ? nd_write_escape(out, code) : nd_write_utf8(out, code);
    }
    return (struct nd_text){start, (size_t)(out - start)};
}

static inline uint32_t tally_place(struct tally *tally, struct nd_text plain, uint64_t hash) {
    uint32_t known = tally->values.count;
    uint32_t id = set_add_hashed(&tally->values, plain, hash);
    if (id == known) {
        if (known == MAX_VALUES)
            fail(EXIT_BAD_DATA,
                 "a path has more than %d distinct values; to count them on disk, use "
                 "ndpick --tsv, sort and uniq -c",
                 MAX_VALUES);
        tally->counts = grow(tally->counts, &tally->capacity, id + 1, sizeof *tally->counts);
        tally->counts[id] = 0;
    }
    return id;
}

// The number of a padded value, whose count starts at 0.
static inline uint32_t tally_id(struct tally *tally, struct nd_text value) {
    struct nd_text plain = plain_spelling(value, &tally->scratch);
    return tally_place(tally, plain, hash_text(plain));
}

// Call it after the last tally_add().
static inline void tally_settle(struct tally *tally) {
    const char *text = tally->waiting_text.data;
    for (size_t i = 0; i < tally->waiting_count; i++) {
        const struct waiting_value *value = &tally->waiting[i];
        uint32_t id = tally_place(tally, (struct nd_text){text, value->size}, value->hash);
        tally->counts[id] += value->count;
        text += value->size;
    }
    tally->waiting_count = tally->waiting_text.size = 0;
}

// Counts a padded value. In a large tally each look-up misses the cache, so values wait to be
// looked up in batches, where the misses overlap.
static inline void tally_add(struct tally *tally, struct nd_text value, uint64_t count) {
    struct nd_text plain = plain_spelling(value, &tally->scratch);
    struct buffer *text = &tally->waiting_text;
    uint64_t hash = hash_text(plain);
    set_prefetch(&tally->values, hash);
    buffer_commit(text, nd_copy(buffer_reserve(text, plain.size), plain));
    tally->waiting[tally->waiting_count++] = (struct waiting_value){plain.size, hash, count};
    if (tally->waiting_count == TALLY_BATCH || text->size > TALLY_BATCH_BYTES)
        tally_settle(tally);
}

static inline uint64_t tally_total(const struct tally *tally) {
    uint64_t total = 0;
    for (uint32_t id = 0; id < tally->values.count; id++)
        total += tally->counts[id];
    return total;
}

static inline void tally_free(struct tally *tally) {
    set_free(&tally->values);
    free(tally->counts);
    buffer_free(&tally->waiting_text);
    buffer_free(&tally->scratch);
}

#endif
