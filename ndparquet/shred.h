// Taking records apart: each value goes to the column of its field.
#ifndef NDPARQUET_SHRED_H
#define NDPARQUET_SHRED_H

#include "nd/walk.h"
#include "values.h"

// What a record holds that the schema has no room for.
struct misfit {
    const struct field *field;
    const char *at;     // the key or value
    struct nd_text key; // as written, if `field` is a group that lacks it; else {0}
};

struct shredder {
    const char *text;
    bool escaped_keys;
    uint64_t surrogates; // lone ones, replaced
    struct misfit misfit;
    struct buffer scratch;
    struct set map_keys;
    const uint32_t **members; // the marks of the keys of all the maps that are open
    size_t member_count, member_capacity;
};

// The functions below take the mark before a value and return the one after it. If the value does
// not fit they describe that in `misfit`, and return NULL.
typedef const uint32_t *mark_pointer;

static mark_pointer shred_group(struct shredder *shredder, struct field *group, uint32_t slot,
                                mark_pointer mark);
static mark_pointer shred_list(struct shredder *shredder, struct field *list, uint32_t slot,
                               mark_pointer mark);
static mark_pointer shred_map(struct shredder *shredder, struct field *map, uint32_t slot,
                              mark_pointer mark);

static inline mark_pointer misfit(struct shredder *shredder, struct misfit what) {
    shredder->misfit = what;
    return NULL;
}

__attribute__((always_inline)) static inline mark_pointer shred_value(struct shredder *shredder,
                                                                      struct field *field,
                                                                      uint32_t slot,
                                                                      struct nd_cursor cursor) {
    const char *at = nd_here(cursor);
    if (*at == 'n')
        return cursor.mark + 1;
    if (*at == '"' && field->kind == KIND_STRING) {
        add_string(field, slot, nd_unquoted(nd_leaf(&cursor)), &shredder->surrogates);
        return cursor.mark;
    }
    if (is_numeric(field->kind)) {
        if (nd_type_of(*at) == ND_NUMBER && add_number(field, slot, nd_leaf(&cursor)))
            return cursor.mark;
    } else if (*at == '[' && field->kind == KIND_LIST) {
        return shred_list(shredder, field, slot, cursor.mark);
    } else if (*at == '{' && field->kind == KIND_GROUP) {
        return shred_group(shredder, field, slot, cursor.mark);
    } else if (nd_type_of(*at) == ND_BOOLEAN && field->kind == KIND_BOOLEAN) {
        *start_value(field, slot, 1) = (char)(*at == 't');
        return cursor.mark + 1;
    } else if (field->kind == KIND_JSON) {
        add_json(field, slot, nd_value(&cursor));
        return cursor.mark;
    } else if (*at == '{' && field->kind == KIND_MAP) {
        return shred_map(shredder, field, slot, cursor.mark);
    }
    return misfit(shredder, (struct misfit){.field = field, .at = at});
}

static inline struct nd_text decoded_key(struct shredder *shredder, struct nd_text raw) {
    return shredder->escaped_keys ? padded_decoded(raw, &shredder->scratch) : raw;
}

// Where keys come in no fixed order this is the usual way, hence the shortcuts before the set.
static inline struct field *find_member(struct shredder *shredder, const struct field *group,
                                        struct nd_text raw_key) {
    uint32_t *shortcut = &group->shortcuts[key_guess_hash(raw_key, 0) & group->shortcut_mask];
    if (key_guess_holds(&group->children[*shortcut].key, raw_key))
        return &group->children[*shortcut];
    uint32_t id = set_find(&group->keys, decoded_key(shredder, raw_key));
    if (id == SET_ABSENT)
        return NULL;
    *shortcut = id;
    group->children[id].key = key_guess_of(raw_key);
    return &group->children[id];
}

// Keys mostly come in the order that they did last time, so `guess` is tried before the set.
static mark_pointer shred_group(struct shredder *shredder, struct field *group, uint32_t slot,
                                mark_pointer mark) {
    struct nd_cursor cursor = {shredder->text, mark};
    uint32_t own = group->slots++;
    field_occurs(group, slot, own);
    if (!nd_enter(&cursor))
        return cursor.mark;
    struct field **guess = &group->first_member;
    do {
        struct nd_text key = nd_key(&cursor);
        struct field *member = *guess;
        if (__builtin_expect(!member || !key_guess_holds(&member->key, key), 0)) {
            *guess = member = find_member(shredder, group, key);
            if (!member)
                return misfit(shredder, (struct misfit){group, key.data - 1, key});
        }
        guess = &member->successor;
        if (__builtin_expect(member->free_slot > own, 0))
            field_undo(member, own); // of duplicate keys, the last wins
        cursor.mark = shred_value(shredder, member, own, cursor);
    } while (cursor.mark && nd_next(&cursor));
    return cursor.mark;
}

static mark_pointer shred_list(struct shredder *shredder, struct field *list, uint32_t slot,
                               mark_pointer mark) {
    struct nd_cursor cursor = {shredder->text, mark};
    field_occurs(list, slot, list->slots);
    if (!nd_enter(&cursor))
        return cursor.mark;
    do
        cursor.mark = shred_value(shredder, list->children, list->slots++, cursor);
    while (cursor.mark && nd_next(&cursor));
    return cursor.mark;
}

// Adds to `members` the last of the members of an object that have each key.
static inline void list_members(struct shredder *shredder, struct nd_cursor *cursor) {
    size_t first = shredder->member_count;
    set_clear(&shredder->map_keys);
    if (!nd_enter(cursor))
        return;
    do {
        mark_pointer mark = cursor->mark;
        uint32_t id = set_add(&shredder->map_keys, decoded_key(shredder, nd_key(cursor)));
        shredder->members =
            grow(shredder->members, &shredder->member_capacity, first + id + 1, sizeof mark);
        shredder->members[first + id] = mark;
        nd_value(cursor);
    } while (nd_next(cursor));
    shredder->member_count += shredder->map_keys.count;
}

// DuckDB refuses a map with two equal keys, which replacing a lone surrogate may just have made.
__attribute__((noinline, cold)) static void keep_map_key_apart(struct shredder *shredder,
                                                               struct field *keys, size_t place) {
    struct occurrence last = keys->occurrences[keys->count - 1];
    const char *plain = keys->column.values.data + last.start;
    shredder->scratch.size = 0;
    buffer_append(&shredder->scratch, plain + SIZE_PREFIX, load32(plain));
    keep_name_apart(&shredder->scratch, place, &shredder->map_keys, &shredder->map_keys);
    field_undo(keys, last.slot);
    add_json(keys, last.slot, buffer_text(&shredder->scratch));
}

// The keys go before any value, since a map among the values takes over `map_keys`.
static inline void shred_map_keys(struct shredder *shredder, struct field *map, size_t first) {
    for (uint32_t i = 0; first + i < shredder->member_count; i++) {
        struct nd_cursor cursor = {shredder->text, shredder->members[first + i]};
        uint64_t before = shredder->surrogates;
        add_string(&map->children[0], map->slots + i, nd_key(&cursor), &shredder->surrogates);
        if (shredder->surrogates > before)
            keep_map_key_apart(shredder, &map->children[0], (size_t)i + 1);
    }
}

static mark_pointer shred_map(struct shredder *shredder, struct field *map, uint32_t slot,
                              mark_pointer mark) {
    struct nd_cursor after = {shredder->text, mark};
    size_t first = shredder->member_count;
    field_occurs(map, slot, map->slots);
    list_members(shredder, &after);
    shred_map_keys(shredder, map, first);
    for (size_t i = first; i < shredder->member_count && after.mark; i++) {
        struct nd_cursor cursor = {shredder->text, shredder->members[i]};
        nd_key(&cursor);
        if (!shred_value(shredder, &map->children[1], map->slots++, cursor))
            after.mark = NULL;
    }
    shredder->member_count = first;
    return after.mark;
}

// Adds the object at the cursor as a row of the batch, and passes it. If it does not fit, nothing
// of it is kept, the cursor stays, and the result is false.
static inline bool shred_record(struct shredder *shredder, struct field *record,
                                const struct nd_index *index, struct nd_cursor *cursor) {
    uint32_t row = (uint32_t)record->count;
    uint64_t surrogates = shredder->surrogates;
    shredder->text = index->text;
    shredder->escaped_keys = index->escaped_keys;
    mark_pointer after = record->kind == KIND_MAP
                             ? shred_map(shredder, record, row, cursor->mark)
                             : shred_group(shredder, record, row, cursor->mark);
    if (!after) {
        field_undo(record, row);
        shredder->surrogates = surrogates;
        return false;
    }
    cursor->mark = after;
    return true;
}

#endif
