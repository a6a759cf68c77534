// What is to be counted. A report records this, and only reports that agree on it can be merged.
#ifndef NDSTATS_REQUEST_H
#define NDSTATS_REQUEST_H

#include "members.h"
#include "tool/count/report_row.h"

#define ALL_RECORDS UINT64_MAX

// Paths, each once however it was spelled. Starts as {0}.
struct path_choice {
    struct path_list list;
    struct set names; // as they are printed, numbered like the list
};

struct request {
    struct path_choice fields; // -f; none means every path
    struct path_choice tops;
    struct path_choice by; // at most one
    uint64_t first;        // -n, or ALL_RECORDS
    uint64_t max_keys;     // 0 for the defaults
};

// Takes over the path.
static inline void choose_path(struct path_choice *choice, struct path path) {
    struct path_list *list = &choice->list;
    struct buffer name = {0};
    append_path(&name, path.steps, path.step_count);
    if (set_add(&choice->names, buffer_text(&name)) == list->count) {
        list->paths = grow(list->paths, &list->capacity, list->count + 1, sizeof *list->paths);
        list->paths[list->count++] = path;
    } else {
        path_free(&path);
    }
    buffer_free(&name);
}

// Adds the paths in an option's argument, which has commas between them.
static inline void choose_paths(struct path_choice *choice, const char *option,
                                const char *argument) {
    struct path_list typed = {0};
    path_list_parse(&typed, option, argument, WITHOUT_NAMES);
    for (size_t i = 0; i < typed.count; i++)
        choose_path(choice, typed.paths[i]);
    free(typed.paths);
}

// The number of steps up to the last [] or * that two paths share.
static inline size_t shared_repetition(const struct path *a, const struct path *b) {
    size_t count = 0;
    for (size_t i = 0; i < a->step_count && i < b->step_count; i++) {
        if (!step_equal(&a->steps[i], &b->steps[i]))
            break;
        if (step_repeats(&a->steps[i]))
            count = i + 1;
    }
    return count;
}

static inline void append_shell_word(struct buffer *out, struct nd_text word) {
    buffer_append_byte(out, '\'');
    for (size_t i = 0; i < word.size; i++) {
        if (word.data[i] == '\'')
            buffer_append_string(out, "'\\''");
        else
            buffer_append_byte(out, word.data[i]);
    }
    buffer_append_byte(out, '\'');
}

// Groups are made of whole records. With --by 'items[].code' -f 'items[].rate', each code would be
// credited with the rates of all the items in its record, which is never what is meant.
static inline void check_grouping(const struct request *request) {
    if (request->by.list.count > 1)
        fail_usage("--by takes one path");
    if (request->fields.list.count == 0)
        fail_usage("--by needs -f to name the paths to describe; to count values, use --top");
    const struct path *by = request->by.list.paths;
    for (size_t i = 0; i < request->fields.list.count; i++) {
        const struct path *field = &request->fields.list.paths[i];
        size_t shared = shared_repetition(by, field);
        if (shared == 0)
            continue;
        static struct buffer items, word;
        append_path(&items, by->steps, shared);
        append_shell_word(&word, buffer_text(&items));
        fail(EXIT_TROUBLE,
             "--by %.*s and -f %.*s repeat together, but --by groups whole records; "
             "make a record of each item first, with: ndexplode -p %.*s",
             (int)by->text.size, by->text.data, (int)field->text.size, field->text.data,
             (int)word.size, word.data);
    }
}

// As the "options" of a summary.
static inline void append_request(struct buffer *out, const struct request *request) {
    buffer_append_byte(out, '{');
    append_named_strings(out, "fields", &request->fields.names);
    append_named_strings(out, "top", &request->tops.names);
    append_named_strings(out, "by", &request->by.names);
    if (request->first != ALL_RECORDS)
        append_named_count(out, "first", request->first);
    if (request->max_keys)
        append_named_count(out, "max_keys", request->max_keys);
    buffer_append_byte(out, '}');
}

static inline void read_choice(struct path_choice *choice, const struct report_row *options,
                               const char *name) {
    struct nd_cursor cursor;
    if (!row_enter_list(options, name, &cursor))
        return;
    struct buffer scratch = {0};
    do {
        struct path path;
        if (path_read(row_string_in(options, name, nd_value(&cursor), &scratch), &path))
            choose_path(choice, path);
        else
            row_blame(options, name);
    } while (nd_next(&cursor));
    buffer_free(&scratch);
}

// The reverse of append_request().
static inline void read_request(struct request *request, const struct report_row *options) {
    read_choice(&request->fields, options, "fields");
    read_choice(&request->tops, options, "top");
    read_choice(&request->by, options, "by");
    request->first = row_find(options, "first") ? row_count(options, "first") : ALL_RECORDS;
    request->max_keys = row_rare_count(options, "max_keys");
    if (request->by.list.count > (request->fields.list.count > 0))
        row_blame(options, "by");
}

static inline void request_free(struct request *request) {
    struct path_choice *choices[] = {&request->fields, &request->tops, &request->by};
    for (size_t i = 0; i < 3; i++) {
        path_list_free(&choices[i]->list);
        set_free(&choices[i]->names);
    }
}

#endif
