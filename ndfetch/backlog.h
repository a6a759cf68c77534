// Batches that are put off, so that one pass over a gzip source serves them all.
//
// If the index jumps about, each group would inflate the same spans again. Instead its batches wait
// in a scratch file, each as its items, heads and pieces and then room for the bytes of the pieces.
// One sweep over the content, a cell at a time, fills that room. Then the batches are taken back.
#ifndef NDFETCH_BACKLOG_H
#define NDFETCH_BACKLOG_H

#include "batch.h"
#include "content.h"
#include "tool/progress.h"
#include "tool/result_file.h"

enum { BACKLOG_BYTES = 1 << 30, CELL_SIZE = 512 * 1024, PIECES_AT_ONCE = 128 };

struct waiting_batch {
    uint64_t place; // in the scratch file
    size_t item_count;
    size_t heads_size;
    size_t piece_count;
};

// The pieces of a group ascend, so the sweep meets them, and fills their room, in order.
struct waiting_group {
    uint64_t next_offset; // of the first byte that it still lacks, or less
    size_t pieces_left;
    uint64_t piece_place; // in the scratch file: the first of those pieces, and the room for it
    uint64_t bytes_place;
};

static struct {
    struct range visited; // by all groups so far
    uint64_t travelled;   // the sum of what each of them visited

    int fd; // open while size > 0
    uint64_t size;
    uint64_t taken; // where backlog_read() goes on
    bool *wanted;   // for each cell
    struct waiting_batch *batches;
    size_t batch_count, batch_capacity;
    struct waiting_group *groups;
    size_t group_count, group_capacity;
} backlog = {.visited = {UINT64_MAX, 0}};

// These two move `place` on.
static inline void backlog_store(uint64_t *place, const void *data, size_t size) {
    if (lseek(backlog.fd, (off_t)*place, SEEK_SET) < 0 || !try_write(backlog.fd, data, size))
        fail_system("write a scratch file in", spool_folder());
    *place += size;
}

static inline void backlog_load(uint64_t *place, void *out, size_t size) {
    if (read_at(backlog.fd, out, size, *place, "a scratch file") < size)
        fail(EXIT_TROUBLE, "a scratch file in %s was cut short", spool_folder());
    *place += size;
}

// Whether the batch should wait: it is large, and groups keep crossing the same ground.
static inline bool backlog_wants_batch(void) {
    if (content.inflated_size == 0 || backlog.size > 0)
        return backlog.size > 0;
    size_t groups = 0;
    for (size_t first = 0, end = 0; first < batch.piece_count; first = end, groups++) {
        end = end_of_pieces(first);
        struct range visit = {batch.pieces[first].range.start, batch.pieces[end - 1].range.end};
        backlog.visited = range_around(backlog.visited, visit);
        backlog.travelled += range_size(visit);
    }
    return (groups > 1 || batch_is_full()) && backlog.travelled / 2 > range_size(backlog.visited);
}

// Makes room at the end of the scratch file for the pieces from `first` to `end`.
static inline void add_waiting_group(size_t first, size_t end, uint64_t pieces_place) {
    backlog.groups = grow(backlog.groups, &backlog.group_capacity, backlog.group_count + 1,
                          sizeof *backlog.groups);
    backlog.groups[backlog.group_count++] =
        (struct waiting_group){.pieces_left = end - first,
                               .piece_place = pieces_place + first * sizeof *batch.pieces,
                               .bytes_place = backlog.size};
    for (size_t i = first; i < end; i++) {
        struct range range = range_below(batch.pieces[i].range, content.inflated_size);
        backlog.size += range_size(range);
        for (uint64_t at = range.start; at < range.end; at += CELL_SIZE - at % CELL_SIZE)
            backlog.wanted[at / CELL_SIZE] = true;
    }
}

static inline void backlog_add_batch(void) {
    if (backlog.size == 0) {
        backlog.fd = open_spool();
        backlog.wanted = allocate(content.inflated_size / CELL_SIZE + 1, sizeof *backlog.wanted);
    }
    backlog.batches = grow(backlog.batches, &backlog.batch_capacity, backlog.batch_count + 1,
                           sizeof *backlog.batches);
    backlog.batches[backlog.batch_count++] =
        (struct waiting_batch){backlog.size, batch.item_count, batch.heads.size, batch.piece_count};
    backlog_store(&backlog.size, batch.items, batch.item_count * sizeof *batch.items);
    backlog_store(&backlog.size, batch.heads.data, batch.heads.size);
    uint64_t pieces_place = backlog.size;
    backlog_store(&backlog.size, batch.pieces, batch.piece_count * sizeof *batch.pieces);
    for (size_t first = 0, end = 0; first < batch.piece_count; first = end) {
        end = end_of_pieces(first);
        add_waiting_group(first, end, pieces_place);
    }
}

// Appends what some more of the group's pieces take from a cell.
static inline void gather_from_cell(struct waiting_group *group, struct range cell,
                                    const char *bytes, struct buffer *out) {
    struct piece pieces[PIECES_AT_ONCE];
    size_t count = smaller(group->pieces_left, PIECES_AT_ONCE);
    backlog_load(&(uint64_t){group->piece_place}, pieces, count * sizeof *pieces);
    for (size_t i = 0; i < count; i++) {
        struct range range = pieces[i].range;
        range.start = larger(range.start, cell.start);
        struct range part = range_below(range, cell.end);
        buffer_append(out, bytes + (part.start - cell.start), range_size(part));
        if (range.end > cell.end) {
            group->next_offset = larger(range.start, cell.end);
            return;
        }
        group->pieces_left--;
        group->piece_place += sizeof *pieces;
    }
}

static inline void deal_out_cell(struct range cell) {
    static char bytes[CELL_SIZE];
    static struct buffer gathered;
    content.read(cell, bytes);
    for (size_t i = 0; i < backlog.group_count; i++) {
        struct waiting_group *group = &backlog.groups[i];
        for (gathered.size = 0; group->pieces_left > 0 && group->next_offset < cell.end;)
            gather_from_cell(group, cell, bytes, &gathered);
        if (gathered.size > 0)
            backlog_store(&group->bytes_place, gathered.data, gathered.size);
    }
}

static inline struct range cell_at(uint64_t offset) {
    return range_below((struct range){offset, offset + CELL_SIZE}, content.inflated_size);
}

// Fetches the bytes of all the batches, which count as `share` bytes of progress.
static inline void backlog_sweep(uint64_t share) {
    uint64_t cells = 0;
    content.begin_plan();
    for (uint64_t at = 0; at < content.inflated_size; at += CELL_SIZE) {
        if (backlog.wanted[at / CELL_SIZE]) {
            content.plan(cell_at(at));
            cells++;
        }
    }
    for (uint64_t at = 0; at < content.inflated_size; at += CELL_SIZE) {
        if (backlog.wanted[at / CELL_SIZE]) {
            deal_out_cell(cell_at(at));
            uint64_t step = share / larger(cells--, 1);
            progress_add(step);
            share -= step;
        }
    }
    source_forget_plan();
}

// After the sweep: makes this the batch, whose pieces backlog_read() then gives in order.
static inline void backlog_take_batch(const struct waiting_batch *waiting) {
    backlog.taken = waiting->place;
    backlog_load(&backlog.taken, batch.items, waiting->item_count * sizeof *batch.items);
    backlog_load(&backlog.taken, buffer_reserve(&batch.heads, waiting->heads_size),
                 waiting->heads_size);
    backlog_load(&backlog.taken, batch.pieces, waiting->piece_count * sizeof *batch.pieces);
    batch.item_count = waiting->item_count;
    batch.heads.size = waiting->heads_size;
    batch.piece_count = waiting->piece_count;
}

static inline size_t backlog_read(struct range range, char *out) {
    size_t size = range_size(range_below(range, content.inflated_size));
    backlog_load(&backlog.taken, out, size);
    return size;
}

static inline void backlog_clear(void) {
    if (close(backlog.fd) != 0 && errno != EINTR)
        fail_system("write a scratch file in", spool_folder());
    free(backlog.wanted);
    backlog.size = backlog.batch_count = backlog.group_count = 0;
}

#endif
