// Allocation that cannot fail, and a growing byte buffer.
#ifndef TOOL_MEMORY_H
#define TOOL_MEMORY_H

#include <stdint.h>

#include "message.h"
#include "nd/text.h"

static inline _Noreturn void fail_memory(void) {
    fail(EXIT_TROUBLE, "out of memory");
}

// Returns `count` zeroed items.
static inline void *allocate(size_t count, size_t item_size) {
    void *items = calloc(count ? count : 1, item_size);
    if (!items)
        fail_memory();
    return items;
}

static inline void *reallocate(void *items, size_t count, size_t item_size) {
    size_t size = 0;
    if (__builtin_mul_overflow(count, item_size, &size))
        fail_memory();
    items = realloc(items, size ? size : 1);
    if (!items)
        fail_memory();
    return items;
}

// Makes room for `needed` items in an array: list = grow(list, &capacity, n + 1, sizeof *list).
static inline void *grow(void *items, size_t *capacity, size_t needed, size_t item_size) {
    if (needed <= *capacity)
        return items;
    size_t roomy = *capacity + *capacity / 2 + 8;
    *capacity = needed > roomy ? needed : roomy;
    return reallocate(items, *capacity, item_size);
}

// Starts as {0}.
struct buffer {
    char *data;
    size_t size;
    size_t capacity;
};

// Returns the end of the data, with room for `size` more bytes and ND_PADDING after them.
static inline char *buffer_reserve(struct buffer *buffer, size_t size) {
    size_t needed = buffer->size + size + ND_PADDING;
    if (__builtin_expect(needed >= buffer->capacity, 0))
        buffer->data = grow(buffer->data, &buffer->capacity, needed + 1, 1);
    if (!buffer->data)
        __builtin_unreachable();
    return buffer->data + buffer->size;
}

// Takes in what was written to reserved room, up to `end`.
static inline void buffer_commit(struct buffer *buffer, const char *end) {
    buffer->size = (size_t)(end - buffer->data);
}

static inline void buffer_append(struct buffer *buffer, const void *data, size_t size) {
    if (size > 0)
        memcpy(buffer_reserve(buffer, size), data, size);
    buffer->size += size;
}

static inline void buffer_append_byte(struct buffer *buffer, char byte) {
    *buffer_reserve(buffer, 1) = byte;
    buffer->size++;
}

static inline void buffer_append_string(struct buffer *buffer, const char *string) {
    buffer_append(buffer, string, strlen(string));
}

// Appends formatted text. A NUL, which the size does not count, follows it.
PRINTF_LIKE(2) static inline void buffer_printf(struct buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *end = buffer_reserve(buffer, size);
    va_start(arguments, format);
    vsnprintf(end, size + 1, format, arguments);
    va_end(arguments);
    buffer->size += size;
}

// Appends `text` as a JSON string.
static inline void buffer_append_quoted(struct buffer *buffer, struct nd_text text) {
    buffer_commit(buffer, nd_quote(buffer_reserve(buffer, nd_quoted_bound(text.size)), text));
}

// Returns the decoded form of a string's or key's content, which is `raw` itself unless it holds
// an escape. Then it lives in `scratch` until that is used again.
static inline struct nd_text decoded(struct nd_text raw, struct buffer *scratch) {
    if (!memchr(raw.data, '\\', raw.size))
        return raw;
    scratch->size = 0;
    char *start = buffer_reserve(scratch, raw.size);
    return (struct nd_text){start, (size_t)(nd_unescape(start, raw, NULL) - start)};
}

static inline struct nd_text buffer_text(const struct buffer *buffer) {
    return (struct nd_text){buffer->data ? buffer->data : "", buffer->size};
}

static inline void buffer_free(struct buffer *buffer) {
    free(buffer->data);
    *buffer = (struct buffer){0};
}

#endif
