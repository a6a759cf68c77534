// Fetching a batch: reading its pieces, and writing each item as soon as its turn has come.
#ifndef NDFETCH_FETCH_H
#define NDFETCH_FETCH_H

#include "backlog.h"
#include "values.h"

static struct {
    bool busy;               // so that a failure while fetching does not fetch again on its way out
    uint64_t index_answered; // in bytes
} fetching;

static inline void fetch_open(const char *source_name, const char *checkpoints, uint64_t retries) {
    source_open(source_name, retries);
    content_open(checkpoints);
    values_open();
}

static inline void read_pieces_for(const struct item *item, range_reader *reader) {
    if (item->piece < batch.pieces_read)
        return;
    while (batch.pieces_read <= item->piece) {
        struct piece *piece = &batch.pieces[batch.pieces_read++];
        batch.bytes.size = piece->place;
        char *room = buffer_reserve(&batch.bytes, range_size(piece->range));
        piece->range.end = piece->range.start + reader(piece->range, room);
    }
    source_check_unchanged();
}

// The items count as `share` bytes of progress.
static inline void write_batch(range_reader *reader, uint64_t share) {
    uint64_t before = progress.done;
    for (size_t written = 0; written < batch.item_count;) {
        read_pieces_for(&batch.items[written], reader);
        written += write_items(&batch.items[written]);
        progress.done = before;
        progress_add(share * written / batch.item_count);
    }
}

// Reading an index takes no time, so its bytes count as progress only as they are answered. Takes
// back those that have not been, and returns how many they are.
static inline uint64_t take_back_progress(void) {
    uint64_t share = progress.done - fetching.index_answered;
    progress.done = fetching.index_answered;
    fetching.index_answered += share;
    return share;
}

// All the pieces are planned before the first is read, so that one curl serves the whole batch.
static inline void answer_batch(void) {
    content.begin_plan();
    for (size_t i = 0; i < batch.piece_count; i++)
        content.plan(batch.pieces[i].range);
    write_batch(content.read, take_back_progress());
    source_forget_plan();
}

static inline void answer_backlog(void) {
    backlog_sweep(take_back_progress());
    for (size_t i = 0; i < backlog.batch_count; i++) {
        backlog_take_batch(&backlog.batches[i]);
        write_batch(backlog_read, 0);
        batch_clear();
    }
    backlog_clear();
}

// Empties the batch. Unless `all` is set, its items may be put off.
static inline void fetch(bool all) {
    if (fetching.busy)
        return;
    fetching.busy = true;
    if (batch.item_count > 0) {
        batch_make_pieces();
        if (backlog_wants_batch())
            backlog_add_batch();
        else
            answer_batch();
        batch_clear();
    }
    if (backlog.size > (all ? 0 : BACKLOG_BYTES))
        answer_backlog();
    fetching.busy = false;
}

#endif
