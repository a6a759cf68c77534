// A batch of items to fetch, and the pieces of the source to read for them.
//
// A batch is cut into groups that fit in memory. In each, the items are sorted by offset, and those
// that nearly touch are joined into pieces.
#ifndef NDFETCH_BATCH_H
#define NDFETCH_BATCH_H

#include "range.h"

enum {
    BATCH_ITEMS = 32 * 1024,
    BATCH_HEADS = 2 << 20,
    GROUP_BYTES = 6 << 20,
    TOUCHING = 128, // copying a gap this long is quicker than another read
};

struct item {
    uint64_t offset;
    uint32_t length;
    uint32_t piece;
    uint32_t head_place; // in batch.heads
    uint32_t head_size;
};

struct piece {
    struct range range; // once it is read, cut at the end of the source
    size_t place;       // in the bytes of its group
};

static struct {
    struct item items[BATCH_ITEMS]; // in the order asked
    size_t item_count;
    struct buffer heads; // with --envelope, what stands before each value in its line
    struct piece pieces[BATCH_ITEMS];
    size_t piece_count;
    size_t pieces_read;
    struct buffer bytes; // of one group
} batch;

// The item's head is what batch.heads holds from `head_place` on.
static inline void batch_add(uint64_t offset, uint32_t length, size_t head_place) {
    batch.items[batch.item_count++] =
        (struct item){.offset = offset,
                      .length = length,
                      .head_place = (uint32_t)head_place,
                      .head_size = (uint32_t)(batch.heads.size - head_place)};
}

static inline bool batch_is_full(void) {
    return batch.item_count == BATCH_ITEMS || batch.heads.size >= BATCH_HEADS;
}

static inline void batch_clear(void) {
    batch.item_count = batch.heads.size = batch.piece_count = batch.pieces_read = 0;
}

// A long item is a group of its own, so it can be made compact where it lies.
static inline bool is_long(const struct item *item) {
    return item->length > GROUP_BYTES / 3;
}

// Returns where the group that starts at item `first` ends.
static inline size_t end_of_group(size_t first) {
    size_t end = first;
    for (uint64_t size = 0; end < batch.item_count; end++) {
        size += is_long(&batch.items[end]) ? GROUP_BYTES : batch.items[end].length + TOUCHING + 2;
        if (size > GROUP_BYTES && end > first)
            break;
    }
    return end;
}

// A piece has one byte more at each end than its items, to show what stands around them.
static inline void add_to_pieces(struct item *item, bool starts_group) {
    struct range range = {item->offset - (item->offset > 0), item->offset + item->length + 1};
    struct piece *last = starts_group ? NULL : &batch.pieces[batch.piece_count - 1];
    if (last && range.start <= last->range.end + TOUCHING) {
        last->range = range_around(last->range, range);
    } else {
        size_t place = last ? last->place + range_size(last->range) : 0;
        batch.pieces[batch.piece_count++] = (struct piece){range, place};
    }
    item->piece = (uint32_t)batch.piece_count - 1;
}

static inline int compare_offsets(const void *a, const void *b) {
    uint64_t first = batch.items[*(const uint16_t *)a].offset;
    uint64_t second = batch.items[*(const uint16_t *)b].offset;
    return (first > second) - (first < second);
}

static inline void add_group_to_pieces(size_t first, size_t end) {
    static uint16_t order[BATCH_ITEMS];
    bool sorted = true;
    for (size_t i = first; i < end; i++) {
        order[i] = (uint16_t)i;
        sorted &= i == first || batch.items[i - 1].offset <= batch.items[i].offset;
    }
    if (!sorted)
        qsort(order + first, end - first, sizeof *order, compare_offsets);
    for (size_t i = first; i < end; i++)
        add_to_pieces(&batch.items[order[i]], i == first);
}

static inline void batch_make_pieces(void) {
    for (size_t first = 0, end = 0; first < batch.item_count; first = end) {
        end = end_of_group(first);
        add_group_to_pieces(first, end);
    }
}

// Returns where the pieces end of the group whose first piece is `first`.
static inline size_t end_of_pieces(size_t first) {
    size_t end = first + 1;
    while (end < batch.piece_count && batch.pieces[end].place > 0)
        end++;
    return end;
}

// Where an item lies in memory, once its piece has been read.
static inline char *item_bytes(const struct item *item) {
    const struct piece *piece = &batch.pieces[item->piece];
    return batch.bytes.data + piece->place + (item->offset - piece->range.start);
}

#endif
