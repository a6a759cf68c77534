// --require: conditions that must hold for each record, under every element of each [].
#ifndef NDVALIDATE_REQUIRE_H
#define NDVALIDATE_REQUIRE_H

#include "excerpt.h"
#include "tool/path/condition.h"
#include "tool/path/match.h"
#include "tool/read/records.h"

static struct {
    struct condition_list list;
    struct matcher matcher;
} required = {.matcher = {.lists_gaps = true}};

static inline void add_requirement(const char *argument) {
    add_condition(&required.list, &required.matcher.trie, "--require", argument);
}

// Returns the first match that fails, where size 0 means that the path breaks off there, or NULL.
static inline const struct nd_text *find_offender(struct condition *condition) {
    struct text_list matches = node_matches(&required.matcher, condition->node);
    for (size_t i = 0; i < matches.count; i++)
        if (matches.texts[i].size == 0 || !condition_accepts(condition, matches.texts[i]))
            return &matches.texts[i];
    return NULL;
}

// Rejects a record for the first condition that it fails. Returns the cursor after it.
static inline struct nd_cursor check_required(struct records *records, struct nd_cursor cursor) {
    cursor = match_record(&required.matcher, &records->parser.index, cursor);
    for (size_t i = 0; i < required.list.count; i++) {
        struct condition *condition = required.list.conditions[i];
        const struct nd_text *value = find_offender(condition);
        if (!value)
            continue;
        struct excerpt shown = excerpt_of(*value);
        records_reject(records, value->data, "requires %s, found %.*s%s", condition->text,
                       shown.size, value->data, value->size ? shown.ending : "nothing");
        break;
    }
    return cursor;
}

static inline void warn_about_requirements(void) {
    for (size_t i = 0; required.matcher.visits > 0 && i < required.list.count; i++) {
        warn_about_condition(required.list.conditions[i]);
        warn_if_never_found(&required.matcher.trie, &required.list.conditions[i]->path);
    }
}

#endif
