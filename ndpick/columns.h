// The columns of -f, written as an object or as a row of cells.
#ifndef NDPICK_COLUMNS_H
#define NDPICK_COLUMNS_H

#include "cells.h"
#include "tool/path/match.h"

struct column {
    struct trie_node *node;
    struct buffer label; // what precedes the value in an object, such as ,"id":
};

// Starts as {0}.
struct columns {
    struct path_list paths;
    struct set names;
    struct column *list;
    struct buffer array;
};

// Call this once all paths are known.
static inline void prepare_columns(struct columns *columns, struct path_trie *trie) {
    columns->list = allocate(columns->paths.count, sizeof *columns->list);
    for (size_t i = 0; i < columns->paths.count; i++) {
        const struct path *path = &columns->paths.paths[i];
        struct column *column = &columns->list[i];
        if (set_add(&columns->names, path->name) != i)
            fail_usage("two columns are named %.*s; rename one, as in other=%.*s",
                       (int)path->name.size, path->name.data, (int)path->text.size,
                       path->text.data);
        column->node = path_trie_add(trie, path);
        buffer_append_byte(&column->label, i == 0 ? '{' : ',');
        buffer_append_quoted(&column->label, path->name);
        buffer_append_byte(&column->label, ':');
    }
}

static inline struct nd_text join_as_array(struct buffer *array, struct text_list matches) {
    array->size = 0;
    buffer_append_byte(array, '[');
    for (size_t i = 0; i < matches.count; i++) {
        char *out = nd_copy(buffer_reserve(array, matches.texts[i].size + 1), matches.texts[i]);
        *out = ',';
        buffer_commit(array, out + (i + 1 < matches.count));
    }
    buffer_append_byte(array, ']');
    return buffer_text(array);
}

// The padded JSON text of a column in the current record.
static inline struct nd_text column_value(struct columns *columns, const struct matcher *matcher,
                                          struct trie_node *node) {
    static const char null[4 + ND_PADDING] = "null";
    if (node->repeats)
        return join_as_array(&columns->array, node_matches(matcher, node));
    return node_found(matcher, node) ? node->value : (struct nd_text){null, 4};
}

static inline void append_object(struct buffer *out, struct columns *columns,
                                 const struct matcher *matcher) {
    char *end = NULL;
    const struct column *column = columns->list;
    const struct column *last = column + columns->paths.count;
    do {
        struct nd_text label = {column->label.data, column->label.size};
        struct nd_text value = column_value(columns, matcher, column->node);
        end = nd_copy(nd_copy(buffer_reserve(out, label.size + value.size + 2), label), value);
        buffer_commit(out, end);
    } while (++column < last);
    end[0] = '}';
    end[1] = '\n';
    buffer_commit(out, end + 2);
}

static inline void append_row(struct buffer *out, struct columns *columns, struct cells *cells,
                              const struct matcher *matcher) {
    size_t start = out->size;
    for (size_t i = 0; i < columns->paths.count; i++) {
        struct nd_text value = column_value(columns, matcher, columns->list[i].node);
        char *end = write_cell(cells, buffer_reserve(out, cell_bound(value.size) + 1), value);
        *end++ = cells->separator;
        buffer_commit(out, end);
    }
    out->size--;
    if (out->size == start && cells->separator == ',') // readers skip a blank line
        buffer_append_string(out, "\"\"");
    buffer_append_byte(out, '\n');
}

// A name goes the way of any string, so that it is guarded and decoded alike.
static inline void append_header(struct buffer *out, const struct columns *columns,
                                 struct cells *cells) {
    for (size_t i = 0; i < columns->paths.count; i++) {
        const struct buffer *label = &columns->list[i].label;
        struct nd_text name = {label->data + 1, label->size - 2};
        buffer_commit(out, write_cell(cells, buffer_reserve(out, cell_bound(name.size)), name));
        buffer_append_byte(out, (char)(i + 1 < columns->paths.count ? cells->separator : '\n'));
    }
}

#endif
