// Fetching a batch: reading its pieces, and writing each item as soon as its turn has come.
#ifndef NDFETCH_FETCH_H
#define NDFETCH_FETCH_H

#include "content.h"
#include "tool/progress.h"
#include "values.h"

static struct {
    struct content content;
    bool busy;
    uint64_t index_answered; // in bytes
} fetching;

static inline void fetch_open(const char *source_name, const char *checkpoints, uint64_t retries) {
    source_open(source_name, retries);
    fetching.content = content_open(checkpoints);
    values_open();
}

// All the pieces are planned before the first is read, so that one curl serves the whole batch.
static inline void plan_pieces(void) {
    batch_make_pieces();
    fetching.content.begin_plan();
    for (size_t i = 0; i < batch.piece_count; i++)
        fetching.content.plan(batch.pieces[i].range);
}

static inline void read_pieces_for(const struct item *item) {
    if (item->piece < batch.pieces_read)
        return;
    while (batch.pieces_read <= item->piece) {
        struct piece *piece = &batch.pieces[batch.pieces_read++];
        batch.bytes.size = piece->place;
        char *room = buffer_reserve(&batch.bytes, range_size(piece->range));
        piece->range.end = piece->range.start + fetching.content.read(piece->range, room);
    }
    source_check_unchanged();
}

// Does nothing if it is called again on the way out of its own failure.
static inline void fetch_batch(void) {
    if (batch.item_count == 0 || fetching.busy)
        return;
    fetching.busy = true;
    plan_pieces();
    // Reading an index takes no time, so its bytes count as progress once they are answered.
    uint64_t share = progress.done - fetching.index_answered;
    for (size_t written = 0; written < batch.item_count;) {
        read_pieces_for(&batch.items[written]);
        written += write_items(&batch.items[written]);
        progress.done = fetching.index_answered;
        progress_add(share * written / batch.item_count);
    }
    fetching.index_answered += share;
    source_forget_plan();
    batch_clear();
    fetching.busy = false;
}

#endif
