// The records of an index, which say what to fetch.
#ifndef NDFETCH_INDEX_H
#define NDFETCH_INDEX_H

#include "batch.h"
#include "tool/read/fields.h"
#include "tool/read/records.h"

// Appends an index record up to the place for its value. One that it already has is replaced.
static inline void append_envelope_head(struct buffer *out, struct nd_cursor cursor) {
    buffer_append_byte(out, '{');
    nd_enter(&cursor);
    do {
        const char *member = nd_here(cursor);
        bool is_value = key_is(nd_key(&cursor), "value");
        nd_value(&cursor);
        if (!is_value) {
            buffer_append(out, member, (size_t)(nd_value_end(cursor) - member));
            buffer_append_byte(out, ',');
        }
    } while (nd_next(&cursor));
    buffer_append_string(out, "\"value\":");
}

// Passes a record, and adds its item to the batch.
static inline void take_index_record(struct records *records, struct nd_cursor *cursor,
                                     bool envelope) {
    static const char *const names[] = {"offset", "length", NULL};
    const struct nd_cursor record = *cursor;
    struct nd_text values[2];
    uint64_t offset = 0;
    uint64_t length = 0;
    find_fields(cursor, names, values);
    if (!read_amount(values[0], &offset) || !read_amount(values[1], &length)) {
        records_reject(records, nd_here(record),
                       "an index record needs \"offset\" and \"length\", as whole numbers from 0; "
                       "ndexplode --offsets writes them");
    } else if (length > settings.max_record) {
        records_reject(records, values[1].data, "range longer than %zu bytes: raise --max-record",
                       settings.max_record);
    } else {
        size_t head_place = batch.heads.size;
        if (envelope)
            append_envelope_head(&batch.heads, record);
        batch_add(offset, (uint32_t)length, head_place);
    }
}

#endif
