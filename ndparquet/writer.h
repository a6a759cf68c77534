// Writing a file from front to back: batches of records fill pages, pages fill row groups, and the
// footer comes last.
#ifndef NDPARQUET_WRITER_H
#define NDPARQUET_WRITER_H

#include "levels.h"
#include "metadata.h"
#include "tool/result_file.h"

enum {
    // A batch is small enough to stay in the cache, and large enough to repay a visit to each
    // column. These count bytes of JSON.
    SMALLEST_BATCH = 512 << 10,
    LARGEST_BATCH = 4 << 20,
    BATCH_PER_COLUMN = 1 << 10,

    // Readers share work out by row groups, so one ends at GROUP_ROWS, if by then its columns hold
    // enough to be worth their metadata.
    GROUP_ROWS = 120 << 10,
    GROUP_BYTES_PER_COLUMN = 4 << 10,
    MOST_GROUP_ROWS = 1 << 26,

    // It also ends when it holds GROUP_BYTES. Buffers are kept for the next, unless they have
    // grown to GROUP_MEMORY in all, as when the data moves from some columns to others.
    GROUP_BYTES = 40 << 20,
    GROUP_MEMORY = 64 << 20,

    FOOTER_MEMORY = 4 << 20, // past this, the metadata of row groups waits in a spool
};

struct writer {
    struct schema *schema;
    int fd;
    const char *name;
    struct buffer out; // small things, gathered into one write
    uint64_t written;

    struct page_maker maker;
    struct level_room rooms[MAX_DEFINITION + 2];
    size_t batch_size;
    uint64_t group_rows, rows;
    size_t group_count;

    struct buffer groups; // their metadata
    int spool;            // what came before that, if `spooled` is not 0
    uint64_t spooled;
};

static inline uint64_t writer_offset(const struct writer *writer) {
    return writer->written + writer->out.size;
}

static inline void write_buffer(struct writer *writer, struct buffer *buffer) {
    write_all(writer->fd, buffer->data, buffer->size, writer->name);
    writer->written += buffer->size;
    buffer->size = 0;
}

static inline void writer_open(struct writer *writer, struct schema *schema, enum codec codec,
                               int fd, const char *name) {
    *writer = (struct writer){.schema = schema, .fd = fd, .name = name, .maker.codec = codec};
    buffer_append_string(&writer->out, "PAR1");
}

static inline void write_column(struct writer *writer, struct field *leaf) {
    struct column *column = &leaf->column;
    uint64_t offset = writer_offset(writer);
    column_finish(column, leaf->kind, &writer->maker, &writer->out);
    put_column_chunk(&writer->groups, leaf, writer->maker.codec, offset,
                     writer_offset(writer) - offset);
    if (writer->out.size + column->pages.size < OUTPUT_BATCH) {
        buffer_append(&writer->out, column->pages.data, column->pages.size);
        buffer_free(&column->pages); // or thousands of small ones would add up
    } else {
        write_buffer(writer, &writer->out);
        write_buffer(writer, &column->pages);
    }
}

static inline void spool_group_metadata(struct writer *writer) {
    if (writer->spooled == 0)
        writer->spool = open_spool();
    write_all(writer->spool, writer->groups.data, writer->groups.size, spool_folder());
    writer->spooled += writer->groups.size;
    writer->groups.size = 0;
    if (writer->spooled > INT32_MAX)
        fail(EXIT_BAD_DATA, "the Parquet footer would pass 2 GiB; cut the input with ndsplit");
}

static inline void write_row_group(struct writer *writer) {
    const struct schema *schema = writer->schema;
    struct row_group group = {.rows = writer->group_rows, .offset = writer_offset(writer)};
    struct thrift metadata = start_row_group_metadata(&writer->groups, schema->leaf_count);
    for (size_t i = 0; i < schema->leaf_count; i++) {
        write_column(writer, schema->leaves[i]);
        group.uncompressed_size += schema->leaves[i]->column.totals.uncompressed_size;
        column_restart(&schema->leaves[i]->column);
    }
    write_buffer(writer, &writer->out);
    group.size = writer->written - group.offset;
    end_row_group_metadata(&metadata, group);
    if (writer->groups.size > FOOTER_MEMORY)
        spool_group_metadata(writer);
    writer->rows += group.rows;
    writer->group_rows = 0;
    writer->group_count++;
}

static inline void end_batch(struct writer *writer) {
    struct field *record = writer->schema->record;
    struct levels rows = {.count = record->count, .rows = record->count};
    writer->group_rows += rows.count;
    writer->batch_size = 0;
    level_field(record, rows, writer->rooms);
}

// Ends the pages that are full, and then the row group if that is.
static inline void end_full_parts(struct writer *writer) {
    struct schema *schema = writer->schema;
    size_t size = 0;
    for (size_t i = 0; i < schema->leaf_count; i++) {
        struct field *leaf = schema->leaves[i];
        if (column_page_is_full(&leaf->column))
            column_end_page(&leaf->column, leaf->kind, &writer->maker, false);
        size += column_size(&leaf->column);
    }
    bool heavy = field_memory(schema->record) > GROUP_MEMORY;
    bool worthwhile = size >= schema->leaf_count * GROUP_BYTES_PER_COLUMN;
    if (heavy || size >= GROUP_BYTES ||
        writer->group_rows >= (worthwhile ? GROUP_ROWS : MOST_GROUP_ROWS))
        write_row_group(writer);
    if (heavy)
        field_release(schema->record);
}

// To be called after shredding records that took `size` bytes.
static inline void writer_advance(struct writer *writer, size_t size) {
    writer->batch_size += size;
    size_t wanted = SMALLEST_BATCH + writer->schema->leaf_count * BATCH_PER_COLUMN;
    if (writer->batch_size < wanted && writer->batch_size < LARGEST_BATCH)
        return;
    end_batch(writer);
    if (writer->group_rows > 0)
        end_full_parts(writer);
}

static inline void write_spooled_metadata(struct writer *writer) {
    for (uint64_t done = 0; done < writer->spooled;) {
        char *room = buffer_reserve(&writer->out, OUTPUT_BATCH);
        ssize_t size = pread(writer->spool, room, OUTPUT_BATCH, (off_t)done);
        if (size <= 0)
            fail_system("read a scratch file in", spool_folder());
        done += (size_t)size;
        writer->out.size += (size_t)size;
        write_buffer(writer, &writer->out);
    }
}

// Only this writes the footer, so no reader takes the output of a failed run for a whole file.
static inline void writer_finish(struct writer *writer) {
    end_batch(writer);
    if (writer->group_rows > 0)
        write_row_group(writer);
    uint64_t start = writer_offset(writer);
    struct thrift file =
        start_file_metadata(&writer->out, writer->schema, writer->rows, writer->group_count);
    write_spooled_metadata(writer);
    buffer_append(&writer->out, writer->groups.data, writer->groups.size);
    end_file_metadata(&file, writer->schema);
    append32(&writer->out, (uint32_t)(writer_offset(writer) - start));
    buffer_append_string(&writer->out, "PAR1");
    write_buffer(writer, &writer->out);
}

#endif
