// The bytes that offsets count: those of SOURCE, or with --checkpoints those that it inflates to.
//
// The ranges of a batch are planned first, and then read in the same order.
#ifndef NDFETCH_CONTENT_H
#define NDFETCH_CONTENT_H

#include "source.h"
#include "tool/read/formats.h"

#if HAVE_ZLIB
#include "inflated.h"
#endif

// Returns how many bytes it read, which is fewer than wanted only at the end.
typedef size_t range_reader(struct range range, char *out);

static struct content {
    void (*begin_plan)(void);
    void (*plan)(struct range range);
    range_reader *read;
    uint64_t inflated_size; // 0 for a plain source
} content;

static const struct range magic_range = {0, sizeof GZIP_MAGIC - 1};
static bool known_to_be_plain;

static inline void plain_begin_plan(void) {
    if (!known_to_be_plain)
        source_plan(magic_range);
}

// A few bytes of gzip can be valid JSON by chance, so this does not wait for a fault to look.
static inline size_t plain_read(struct range range, char *out) {
    char magic[sizeof GZIP_MAGIC];
    if (!known_to_be_plain &&
        starts_with((struct nd_text){magic, source_read(magic_range, magic)}, GZIP_MAGIC))
        fail(EXIT_TROUBLE,
             "%s is gzip data: index it with ndexplode --offsets --checkpoints FILE, and give "
             "--checkpoints FILE here too",
             origin.name);
    known_to_be_plain = true;
    return source_read(range, out);
}

static inline void content_open(const char *checkpoints) {
    content = (struct content){plain_begin_plan, source_plan, plain_read, 0};
    if (!checkpoints)
        return;
#if HAVE_ZLIB
    inflated_open(checkpoints);
    content = (struct content){inflated_begin_plan, inflated_plan, inflated_read, inflated_size()};
#else
    fail(EXIT_TROUBLE,
         "--checkpoints needs zlib, and this build has none; unpack SOURCE with zcat");
#endif
}

#endif
