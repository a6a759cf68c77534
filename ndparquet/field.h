// The tree of fields that is a file's schema, and where each occurs in the batch of records.
//
// A field's parent hands out numbered slots: one for each object if it is a group, one for each
// element or member if it is a list or a map. A field notes only the slots that it fills, so a
// null or a missing key costs nothing. levels.h later turns the notes into Parquet's levels.
#ifndef NDPARQUET_FIELD_H
#define NDPARQUET_FIELD_H

#include "column.h"
#include "tool/key_guess.h"

struct occurrence {
    uint32_t slot;
    uint32_t start; // of a leaf's value in its column, or of the slots that a container hands out
};

enum { MAX_DEFINITION = 255 }; // DuckDB keeps a level in a byte

// The first two cache lines hold all that adding a value needs.
struct field {
    _Alignas(64) struct key_guess key;
    struct field *successor;    // the member that last came after this one
    struct field *first_member; // of a group: the member that last came first
    enum kind kind;
    uint32_t free_slot; // the one after the last that it filled
    uint32_t slots;     // handed out to its children
    struct occurrence *occurrences;
    size_t count, capacity;
    struct column column; // of a leaf

    struct field *parent;
    struct field *children; // a group's members; a list's element; a map's key and value
    size_t child_count;
    struct set keys;     // of a group: decoded, and numbered as its children are
    uint32_t *shortcuts; // by the hash of a key: the child that it last led to
    size_t shortcut_mask;
    struct buffer name; // in the file
    const char *why_json;
    uint16_t definition; // the level that says that it is present
    uint16_t repetition; // the lists and maps that it is inside
};

struct schema {
    struct field root;
    struct field *record; // the root; or its one child, a map, if records have too many keys
    struct field **leaves;
    size_t leaf_count, leaf_capacity;
    uint64_t surrogates; // lone ones, replaced in names
};

static inline bool is_repeating(enum kind kind) {
    return kind == KIND_LIST || kind == KIND_MAP;
}

// The only field that cannot be null.
static inline bool is_map_key(const struct field *field) {
    return field->parent && field->parent->kind == KIND_MAP && field == field->parent->children;
}

// Keys that differed only in lone surrogates agree once those are replaced. So a name that was
// changed gets its key's place, from 1, added until neither set has it, and joins `changed`.
static inline void keep_name_apart(struct buffer *name, size_t place, const struct set *keys,
                                   struct set *changed) {
    while (set_find(keys, buffer_text(name)) != SET_ABSENT ||
           set_find(changed, buffer_text(name)) != SET_ABSENT)
        buffer_printf(name, "_%zu", place);
    set_add(changed, buffer_text(name));
}

__attribute__((noinline, cold)) static void field_grow(struct field *field) {
    field->occurrences =
        grow(field->occurrences, &field->capacity, field->count + 1, sizeof(struct occurrence));
}

// Notes that the field fills `slot`, which is past all that it has filled.
__attribute__((always_inline)) static inline void field_occurs(struct field *field, uint32_t slot,
                                                               size_t start) {
    if (field->count == field->capacity)
        field_grow(field);
    field->occurrences[field->count++] = (struct occurrence){slot, (uint32_t)start};
    field->free_slot = slot + 1;
}

// Takes back what the field holds in the slots from `first` on.
static inline void field_undo(struct field *field, uint32_t first) {
    if (field->free_slot <= first)
        return;
    while (field->count > 0 && field->occurrences[field->count - 1].slot >= first)
        field->count--;
    field->free_slot = field->count > 0 ? field->occurrences[field->count - 1].slot + 1 : 0;
    uint32_t start = field->occurrences[field->count].start;
    if (is_leaf(field->kind))
        field->column.values.size = start;
    else
        field->slots = start;
    for (size_t i = 0; i < field->child_count; i++)
        field_undo(&field->children[i], start);
}

// The memory that the field and those below it hold for rows.
static inline size_t field_memory(const struct field *field) {
    size_t size = field->capacity * sizeof *field->occurrences + column_memory(&field->column);
    for (size_t i = 0; i < field->child_count; i++)
        size += field_memory(&field->children[i]);
    return size;
}

// Gives that memory back, between row groups.
static inline void field_release(struct field *field) {
    free(field->occurrences);
    field->occurrences = NULL;
    field->capacity = 0;
    column_release(&field->column);
    for (size_t i = 0; i < field->child_count; i++)
        field_release(&field->children[i]);
}

#endif
