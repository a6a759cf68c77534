// Fetching a batch of ranges in an order that suits the source, and writing them in the order
// asked.
//
// A batch is cut into groups that fit in memory. In each, the ranges are sorted and those that
// nearly touch are joined into pieces. All the pieces are planned before the first is read, so that
// one curl serves the whole batch.
#ifndef NDFETCH_BATCH_H
#define NDFETCH_BATCH_H

#include "content.h"
#include "tool/long_record.h"
#include "value.h"

enum {
    BATCH_ITEMS = 32 * 1024,
    BATCH_HEADS = 2 << 20,
    GROUP_BYTES = 6 << 20,
    TOUCHING = 128,
};

struct item {
    uint64_t offset;
    uint32_t length;
    uint32_t piece;
    uint32_t head_size; // what stands before the value in its line
};

struct piece {
    struct range range; // once it is read, cut at the end of the source
    size_t place;       // in the bytes of its group
};

static struct {
    struct content content;
    struct item items[BATCH_ITEMS];
    size_t item_count;
    struct buffer heads;
    struct piece pieces[BATCH_ITEMS];
    size_t piece_count;
    struct buffer bytes; // of one group
    bool running;
} batch;

static inline int compare_offsets(const void *a, const void *b) {
    uint64_t first = batch.items[*(const uint16_t *)a].offset;
    uint64_t second = batch.items[*(const uint16_t *)b].offset;
    return (first > second) - (first < second);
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

// A piece has one byte more at each end than its items, for is_part_of_a_token().
static inline void add_to_pieces(struct item *item, bool starts_group) {
    struct range range = {item->offset - (item->offset > 0), item->offset + item->length + 1};
    struct piece *last = starts_group ? NULL : &batch.pieces[batch.piece_count - 1];
    if (last && range.start <= last->range.end + TOUCHING) {
        last->range.end = range.end > last->range.end ? range.end : last->range.end;
    } else {
        size_t place = last ? last->place + range_size(last->range) : 0;
        batch.pieces[batch.piece_count++] = (struct piece){range, place};
    }
    item->piece = (uint32_t)batch.piece_count - 1;
}

static inline void make_pieces(size_t first, size_t end) {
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

static inline void read_piece(struct piece *piece) {
    batch.bytes.size = piece->place;
    char *room = buffer_reserve(&batch.bytes, range_size(piece->range));
    piece->range.end = piece->range.start + batch.content.read(piece->range, room);
}

static inline _Noreturn void fail_stale(const struct item *item, const char *fault,
                                        const char *detail) {
    fail(
        EXIT_BAD_DATA,
        "%s: the %" PRIu32 " bytes at offset %" PRIu64 " %s%s\n"
        "The index is stale, or is that of another source: make it again with ndexplode --offsets.",
        origin.name, item->length, item->offset, fault, detail);
}

static inline void write_item(const struct item *item, struct nd_text head) {
    const struct piece *piece = &batch.pieces[item->piece];
    if (item->offset + item->length > piece->range.end)
        fail_stale(item, "go past its end", "");
    char *start = batch.bytes.data + piece->place + (item->offset - piece->range.start);
    struct nd_text text = {start, item->length};
    char before = item->offset > 0 ? start[-1] : ' ';
    char after = item->offset + item->length < piece->range.end ? start[item->length] : ' ';
    if (is_part_of_a_token(text, before, after))
        fail_stale(item, "are not one JSON value: ", "it is a key, or part of a longer number");

    buffer_append(&output.buffer, head.data, head.size);
    bool in_place = is_long(item);
    char *out = in_place ? start : buffer_reserve(&output.buffer, text.size);
    enum nd_code fault = compact_value(&text, out);
    if (fault != ND_OK)
        fail_stale(item, "are not one JSON value: ", nd_message(fault));
    const char *ending = head.size > 0 ? "}\n" : "\n";
    if (in_place) {
        output_long_record(text, ending);
    } else {
        output.buffer.size += text.size;
        buffer_append_string(&output.buffer, ending);
        output_end_record();
    }
}

static inline void batch_run(void) {
    if (batch.running || batch.item_count == 0)
        return;
    batch.running = true;
    batch.piece_count = 0;
    for (size_t first = 0, end = 0; first < batch.item_count; first = end)
        make_pieces(first, end = end_of_group(first));
    batch.content.begin_plan();
    for (size_t i = 0; i < batch.piece_count; i++)
        batch.content.plan(batch.pieces[i].range);

    struct nd_text head = {buffer_text(&batch.heads).data, 0};
    size_t pieces_read = 0;
    for (size_t i = 0; i < batch.item_count; i++) {
        const struct item *item = &batch.items[i];
        while (pieces_read <= item->piece)
            read_piece(&batch.pieces[pieces_read++]);
        head = (struct nd_text){head.data + head.size, item->head_size};
        write_item(item, head);
    }
    source_forget_plan();
    batch.item_count = batch.heads.size = 0;
    batch.running = false;
}

// The last `head_size` bytes of batch.heads are the item's.
static inline void batch_add(uint64_t offset, uint32_t length, size_t head_size) {
    batch.items[batch.item_count++] =
        (struct item){offset, length, .head_size = (uint32_t)head_size};
    if (batch.item_count == BATCH_ITEMS || batch.heads.size >= BATCH_HEADS)
        batch_run();
}

#endif
