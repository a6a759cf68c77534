// The line that is written for an item: the item alone, or an envelope around it.
#ifndef NDEXPLODE_ENVELOPE_H
#define NDEXPLODE_ENVELOPE_H

#include "keeps.h"
#include "tool/number_text.h"
#include "tool/set.h"

// A whole value, and where it stood in the input if --offsets needs that.
struct value {
    struct nd_text text;
    uint64_t offset;
    uint64_t end;
};

static struct {
    bool used;
    struct buffer openings[MAX_PATHS]; // for each -p
} envelope;

static inline void claim_name(struct set *names, struct nd_text name) {
    uint32_t count = names->count;
    if (set_add(names, name) < count)
        fail_usage("--keep: the name \"%.*s\" is taken; choose another, as in --keep NAME=PATH",
                   (int)name.size, name.data);
}

static inline void check_names(bool has_path) {
    struct set names = {0};
    claim_name(&names, (struct nd_text){"value", 5});
    if (has_path)
        claim_name(&names, (struct nd_text){"path", 4});
    if (plan.offsets) {
        claim_name(&names, (struct nd_text){"offset", 6});
        claim_name(&names, (struct nd_text){"length", 6});
    }
    for (path_set rest = plan.keeps; rest; rest &= rest - 1)
        claim_name(&names, plan.list.paths[first_of(rest)].name);
    set_free(&names);
}

static inline void envelope_open(void) {
    bool has_path = !plan.by_default && plan.items > 1;
    check_names(has_path);
    keeps_open();
    envelope.used = has_path || plan.offsets || plan.keeps;
    for (path_set rest = plan.items; rest; rest &= rest - 1) {
        struct buffer *opening = &envelope.openings[first_of(rest)];
        buffer_append_byte(opening, '{');
        if (has_path) {
            buffer_append_string(opening, "\"path\":");
            buffer_append_quoted(opening, plan.list.paths[first_of(rest)].text);
            buffer_append_byte(opening, ',');
        }
    }
}

static inline void append_padded(struct buffer *out, struct nd_text text) {
    buffer_commit(out, nd_copy(buffer_reserve(out, text.size), text));
}

static inline void append_envelope_head(struct buffer *out, int path, const struct value *item) {
    append_padded(out, buffer_text(&envelope.openings[path]));
    if (plan.offsets) {
        buffer_append_string(out, "\"offset\":");
        append_count(out, item->offset);
        buffer_append_string(out, ",\"length\":");
        append_count(out, item->end - item->offset);
        buffer_append_byte(out, ',');
    }
    if (plan.keeps)
        append_padded(out, buffer_text(&keeps.fields));
    buffer_append_string(out, "\"value\":");
}

static inline void write_item(int path, const struct value *item) {
    struct nd_text ending = envelope.used ? (struct nd_text){"}\n", 2} : (struct nd_text){"\n", 1};
    struct buffer *out = begin_line();
    if (envelope.used)
        append_envelope_head(out, path, item);
    if (item->text.size >= OUTPUT_BATCH) {
        end_long_line(item->text, ending);
        return;
    }
    append_padded(out, item->text);
    memcpy(out->data + out->size, ending.data, 2); // into the padding, so as to be of fixed size
    out->size += ending.size;
    end_line();
}

#endif
