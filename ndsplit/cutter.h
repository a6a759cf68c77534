// Sharing out lines among parts.
#ifndef NDSPLIT_CUTTER_H
#define NDSPLIT_CUTTER_H

#include "names.h"
#include "part.h"
#include "tool/read/lines.h"

struct amount {
    uint64_t records;
    uint64_t bytes;
};

static struct {
    struct names names;
    struct part part;
    struct amount limit;
    struct amount held; // by the current part
    bool force;
} cutter;

// Old parts stay until there is something to put in their place, or the input proves empty.
static inline void make_way(void) {
    if (cutter.force && cutter.names.count == 0)
        remove_old_parts(&cutter.names);
}

static inline void add_to_part(const char *start, const char *end) {
    if (start == end)
        return;
    if (!cutter.part.name) {
        make_way();
        part_open(&cutter.part, next_name(&cutter.names));
    }
    part_write(&cutter.part, (struct nd_text){start, (size_t)(end - start)});
}

static inline void end_part(void) {
    if (cutter.part.name)
        part_close(&cutter.part);
    cutter.held = (struct amount){0};
}

// Shares out whole lines, and returns how many there were.
static inline uint64_t split(struct nd_text run) {
    const char *unwritten = run.data;
    uint64_t count = 0;
    for (; run.size > 0; count++) {
        struct nd_text line = take_line(&run);
        if (is_blank_line(line.data)) {
            add_to_part(unwritten, line.data);
            unwritten = run.data;
            continue;
        }
        if (cutter.held.bytes + line.size > cutter.limit.bytes) {
            add_to_part(unwritten, line.data);
            unwritten = line.data;
            end_part();
        }
        cutter.held.bytes += line.size;
        if (++cutter.held.records == cutter.limit.records ||
            cutter.held.bytes >= cutter.limit.bytes) {
            add_to_part(unwritten, run.data);
            unwritten = run.data;
            end_part();
        }
    }
    add_to_part(unwritten, run.data);
    return count;
}

#endif
