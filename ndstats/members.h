// Appending members to the JSON object that a buffer ends in.
#ifndef NDSTATS_MEMBERS_H
#define NDSTATS_MEMBERS_H

#include "tool/count/number_text.h"
#include "tool/set.h"

// In line, so that the size of the name is known in advance.
__attribute__((always_inline)) static inline void append_name(struct buffer *out,
                                                              const char *name) {
    size_t size = strlen(name);
    char *end = buffer_reserve(out, size + 4);
    if (end[-1] != '{')
        *end++ = ',';
    *end++ = '"';
    end = stpcpy(end, name);
    buffer_commit(out, stpcpy(end, "\":"));
}

__attribute__((always_inline)) static inline void
append_named_count(struct buffer *out, const char *name, uint64_t count) {
    append_name(out, name);
    append_count(out, count);
}

// Appends nothing for an empty set.
static inline void append_named_strings(struct buffer *out, const char *name,
                                        const struct set *strings) {
    if (strings->count == 0)
        return;
    append_name(out, name);
    for (uint32_t i = 0; i < strings->count; i++) {
        buffer_append_byte(out, i ? ',' : '[');
        buffer_append_quoted(out, set_text(strings, i));
    }
    buffer_append_byte(out, ']');
}

static inline void append_rare_count(struct buffer *out, const char *name, uint64_t count) {
    if (count > 0)
        append_named_count(out, name, count);
}

static inline void append_named_string(struct buffer *out, const char *name, struct nd_text text) {
    append_name(out, name);
    buffer_append_quoted(out, text);
}

#endif
