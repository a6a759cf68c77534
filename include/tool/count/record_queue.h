// Copies of records, with their marks, that outlive the chunk they came in.
#ifndef TOOL_RECORD_QUEUE_H
#define TOOL_RECORD_QUEUE_H

#include "nd/walk.h"
#include "tool/memory.h"

struct queued_record {
    struct queued_record *next;
    struct nd_cursor cursor;
    uint32_t marks[]; // and after them the padded text
};

// Starts as {0}.
struct record_queue {
    struct queued_record *first, *last;
    size_t bytes; // that it has allocated since it was last empty
};

// Adds the record at the cursor, and returns the cursor before the next.
static inline struct nd_cursor queue_record(struct record_queue *queue, struct nd_cursor cursor) {
    struct nd_cursor after = cursor;
    size_t size = nd_value(&after).size + 1;
    size_t count = (size_t)(after.mark - cursor.mark) + 1;
    size_t bytes = sizeof(struct queued_record) + count * sizeof(uint32_t) + size + ND_PADDING;
    struct queued_record *record = allocate(bytes, 1);
    for (size_t i = 0; i < count; i++)
        record->marks[i] = cursor.mark[i] - cursor.mark[0];
    record->cursor.text = memcpy(record->marks + count, nd_here(cursor), size);
    record->cursor.mark = record->marks;
    if (queue->first)
        queue->last->next = record;
    else
        queue->first = record;
    queue->last = record;
    queue->bytes += bytes;
    return after;
}

static inline void queue_drop_first(struct record_queue *queue) {
    struct queued_record *record = queue->first;
    queue->first = record->next;
    free(record);
    if (!queue->first)
        queue->bytes = 0;
}

#endif
