// Reading the records twice: once to learn the schema, and once to write them. What cannot be read
// again, such as a pipe, is copied to a spool on the way, gzipped if it came so.
#ifndef NDPARQUET_PASSES_H
#define NDPARQUET_PASSES_H

#include "tool/read/records.h"
#include "tool/result_file.h"

enum { LARGE_SPOOL = 1 << 30 };

// Where an input's bytes are found the second time.
struct source {
    int spool; // or -1 for a file
    off_t start;
    uint64_t size; // uncompressed, when it was last read
};

static struct {
    struct source *sources; // one for each operand; NULL if they are read only once
    struct source *current; // NULL outside a pass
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

static inline _Noreturn void fail_changed(const struct input *in, const char *sign) {
    fail(EXIT_BAD_DATA, "%s changed while it was read: %s; convert a copy that does not change",
         in->name, sign);
}

// To be called when the input has ended. A log may have grown since the first pass, but one that
// has shrunk, as by rotation, no longer has the records that it was to give.
static inline void leave_source(const struct input *in) {
    if (!passes.current)
        return;
    if (in->offset < passes.current->size)
        fail_changed(in, "it became shorter");
    passes.current->size = in->offset;
}

static inline struct source *next_source(const struct input *in) {
    leave_source(in);
    passes.current = passes.current ? passes.current + 1 : passes.sources;
    return passes.current;
}

static inline void open_first_time(struct input *in, const char *name) {
    struct source *source = next_source(in);
    int fd = open_operand(name);
    *source = (struct source){.spool = -1, .start = fd < 0 ? 0 : lseek(fd, 0, SEEK_CUR)};
    input_adopt(in, name, fd, copy_to_spool);
}

static inline void open_again(struct input *in, const char *name) {
    const struct source *source = next_source(in);
    int fd = source->spool >= 0 ? source->spool : open_operand(name);
    if (fd >= 0 && lseek(fd, source->start, SEEK_SET) < 0)
        fail_system("read again", name);
    input_adopt(in, name, fd, NULL);
}

// Bad records stop this pass, but are saved and counted only in the second.
static inline void start_first_pass(struct records *records) {
    passes.sources = allocate(records->operands.count, sizeof *passes.sources);
    records->open_input = open_first_time;
    records->rehearsal = true;
    progress.stage = "1/2 ";
}

static inline void end_pass(const struct records *records) {
    leave_source(&records->lines.input);
    passes.current = NULL;
}

static inline void start_second_pass(struct records *records) {
    records->operands.taken = 0;
    records->good = records->bad = records->bytes = 0;
    records->open_input = open_again;
    records->rehearsal = false;
    progress.stage = "2/2 ";
    progress_start(progress.done);
}

#endif
