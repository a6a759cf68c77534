// The line that is written for an item: the item alone, or an envelope around it.
#ifndef NDEXPLODE_ENVELOPE_H
#define NDEXPLODE_ENVELOPE_H

#include "keeps.h"
#include "tool/digits.h"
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

// Returns the end, with `more` bytes of room after it.
static inline char *write_envelope_head(struct buffer *line, int path, const struct value *item,
                                        size_t more) {
    enum { ROOM_FOR_WORDS = 96 };
    struct nd_text opening = buffer_text(&envelope.openings[path]);
    char *out = buffer_reserve(line, opening.size + keeps.fields.size + ROOM_FOR_WORDS + more);
    out = nd_copy(out, opening);
    if (plan.offsets) {
        out = write_count(stpcpy(out, "\"offset\":"), item->offset);
        out = write_count(stpcpy(out, ",\"length\":"), item->end - item->offset);
        *out++ = ',';
    }
    if (plan.keeps)
        out = nd_copy(out, buffer_text(&keeps.fields));
    return stpcpy(out, "\"value\":");
}

static inline void write_item(int path, const struct value *item) {
    bool is_long = item->text.size >= OUTPUT_BATCH;
    size_t room = is_long ? 0 : item->text.size + 2;
    struct buffer *line = begin_line();
    char *out =
        envelope.used ? write_envelope_head(line, path, item, room) : buffer_reserve(line, room);
    if (is_long) {
        buffer_commit(line, out);
        end_long_line(item->text, envelope.used ? "}\n" : "\n");
        return;
    }
    out = nd_copy(out, item->text);
    buffer_commit(line, envelope.used ? stpcpy(out, "}\n") : stpcpy(out, "\n"));
    end_line();
}

#endif
