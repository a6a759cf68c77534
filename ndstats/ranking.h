// Putting the values of a tally in order: the commonest first, and equals by their bytes.
#ifndef NDSTATS_RANKING_H
#define NDSTATS_RANKING_H

#include "tally.h"
#include "tool/report_tree.h"

struct rank {
    uint64_t count;
    uint64_t start; // eight bytes of the value, which settle most comparisons
    uint32_t id;
};

// `skip` is the number of bytes that all the values begin with.
static inline struct rank rank_of(const struct tally *tally, uint32_t id, size_t skip) {
    struct nd_text value = set_text(&tally->values, id);
    uint64_t start = 0;
    for (size_t i = skip; i < skip + 8; i++)
        start = start << 8 | (i < value.size ? (unsigned char)value.data[i] : 0);
    return (struct rank){tally->counts[id], start, id};
}

static inline size_t common_prefix(const struct set *values) {
    size_t size = values->count ? set_text(values, 0).size : 0;
    for (uint32_t id = 1; id < values->count && size > 0; id++) {
        struct nd_text value = set_text(values, id);
        while (size > value.size || memcmp(value.data, set_text(values, 0).data, size) != 0)
            size = size / 2 + size / 4;
    }
    return size;
}

static inline bool ranks_before(const struct tally *tally, const struct rank *a,
                                const struct rank *b) {
    if (__builtin_expect(((a->count ^ b->count) | (a->start ^ b->start)) == 0, 0))
        return text_order(set_text(&tally->values, a->id), set_text(&tally->values, b->id)) < 0;
    return ((uint128)~a->count << 64 | a->start) < ((uint128)~b->count << 64 | b->start);
}

// A merge sort, since qsort() cannot pass the tally along and takes several times as long.
static inline void sort_ranks(const struct tally *tally, struct rank *ranks, size_t count,
                              struct rank *spare) {
    if (count < 2)
        return;
    size_t half = count / 2;
    sort_ranks(tally, ranks, half, spare);
    sort_ranks(tally, ranks + half, count - half, spare);
    memcpy(spare, ranks, half * sizeof *ranks);
    size_t left = 0;
    size_t right = half;
    while (left < half && right < count) {
        bool take_right = ranks_before(tally, &ranks[right], &spare[left]);
        *(ranks + left + right - half) = *(take_right ? &ranks[right] : &spare[left]);
        right += take_right;
        left += !take_right;
    }
    memcpy(ranks + left + right - half, spare + left, (half - left) * sizeof *ranks);
}

// Returns the first `wanted` ranks, of which there must be as many; free them after use. When few
// are wanted, a short list is sorted and cut back whenever it fills, and its last then bars most
// of the values still to come.
static inline struct rank *rank_values(const struct tally *tally, size_t wanted) {
    size_t total = tally->values.count;
    size_t room = 2 * wanted + 64 < total ? 2 * wanted + 64 : total;
    struct rank *ranks = allocate(room, sizeof *ranks);
    struct rank *spare = allocate(room / 2, sizeof *spare);
    size_t skip = common_prefix(&tally->values);
    size_t count = 0;
    bool was_cut = false;
    for (uint32_t id = 0; id < total && wanted > 0; id++) {
        if (count == room) {
            sort_ranks(tally, ranks, count, spare);
            count = wanted;
            was_cut = true;
        }
        ranks[count] = rank_of(tally, id, skip);
        count += !was_cut || ranks_before(tally, &ranks[count], &ranks[wanted - 1]);
    }
    sort_ranks(tally, ranks, count, spare);
    free(spare);
    return ranks;
}

#endif
