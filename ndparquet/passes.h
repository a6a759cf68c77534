// Reading the records twice: once to learn the schema, and once to write them. What cannot be read
// again, such as a pipe, is copied to a spool on the way, gzipped if it came so.
#ifndef NDPARQUET_PASSES_H
#define NDPARQUET_PASSES_H

#include "tool/records.h"
#include "tool/result_file.h"

enum { LARGE_SPOOL = 1 << 30 };

// Where an input's bytes are found the second time.
struct source {
    int spool; // or -1 for a file
    off_t start;
};

static struct {
    struct source *sources; // one for each operand; NULL if they are read only once
    struct source *current;
    uint64_t spooled;
} passes;

static inline void copy_to_spool(struct nd_text bytes) {
    if (passes.current->spool < 0)
        *passes.current = (struct source){.spool = open_spool()};
    write_all(passes.current->spool, bytes.data, bytes.size, spool_folder());
    if (passes.spooled <= LARGE_SPOOL && passes.spooled + bytes.size > LARGE_SPOOL)
        hint("over 1 GiB of piped input is waiting in $TMPDIR until its schema is known; "
             "--schema needs no such copy");
    passes.spooled += bytes.size;
}

static inline void open_first_time(struct input *in, const char *name) {
    int fd = open_operand(name);
    *passes.current = (struct source){.spool = -1, .start = fd < 0 ? 0 : lseek(fd, 0, SEEK_CUR)};
    input_adopt(in, name, fd, copy_to_spool);
}

static inline void open_again(struct input *in, const char *name) {
    int fd = passes.current->spool >= 0 ? passes.current->spool : open_operand(name);
    if (fd >= 0 && lseek(fd, passes.current->start, SEEK_SET) < 0)
        fail_system("read again", name);
    input_adopt(in, name, fd, NULL);
}

// Like records_next(), in either pass.
static inline bool pass_next(struct records *records) {
    if (!passes.sources)
        return records_next(records);
    while (!records->in_file || !records_next_in_file(records)) {
        if (records->in_file) {
            records_end_file(records);
            input_check_whole(&records->lines.input);
        }
        passes.current = &passes.sources[records->operands.taken];
        const char *name = next_operand(&records->operands);
        if (!name)
            return false;
        (records->rehearsal ? open_first_time : open_again)(&records->lines.input, name);
        lines_start(&records->lines);
        records_begin_file(records);
    }
    return true;
}

// Bad records stop this pass, but are saved and counted only in the second.
static inline void start_first_pass(struct records *records) {
    require_operands(&records->operands);
    passes.sources = allocate(records->operands.count, sizeof *passes.sources);
    records->rehearsal = true;
    progress.total *= 2;
}

static inline void start_second_pass(struct records *records) {
    records->operands.taken = 0;
    records->good = records->bad = records->bytes = 0;
    records->rehearsal = false;
}

#endif
