// The cells of CSV and TSV: decoding, quoting, and keeping text from being taken for a formula.
#ifndef NDPICK_CELLS_H
#define NDPICK_CELLS_H

#include <inttypes.h>

#include "nd/walk.h"
#include "tool/padded.h"
#include "tool/path/numeral.h"

struct cells {
    char separator;      // ',' or '\t'
    bool guards;         // against formulas
    uint64_t guarded;    // strings that got a leading '
    uint64_t surrogates; // lone ones, which became U+FFFD
};

// How a format writes an ASCII character: as itself, unless it has an entry here.
struct spelling {
    char first; // if there is a second
    char second;
    bool quoted;
};

static const struct spelling csv_spellings[128] = {['"'] = {'"', '"', true},
                                                   [','] = {.quoted = true},
                                                   ['\n'] = {.quoted = true},
                                                   ['\r'] = {.quoted = true}};

static const struct spelling tsv_spellings[128] = {['\t'] = {'\\', 't', false},
                                                   ['\n'] = {'\\', 'n', false},
                                                   ['\r'] = {'\\', 'r', false},
                                                   ['\\'] = {'\\', '\\', false}};

static inline bool looks_like_formula(struct nd_text text) {
    static const bool starts[256] = {['='] = true,  ['+'] = true,  ['-'] = true, ['@'] = true,
                                     ['\t'] = true, ['\r'] = true, ['\0'] = true};
    return text.size > 0 && starts[(unsigned char)*text.data] && !is_numeral(text);
}

// Compact JSON holds no tab or line end, so all it needs is one character doubled: the quote for
// CSV, or the backslash for TSV.
static inline char *write_doubling(char *out, struct nd_text text, char doubled) {
    if (!padded_holds(text, doubled, doubled))
        return nd_copy(out, text);
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        out[0] = c;
        out[1] = doubled;
        out += 1 + (c == doubled);
    }
    return out;
}

static inline char *write_container_cell(const struct cells *cells, char *out,
                                         struct nd_text json) {
    if (cells->separator == '\t' || !padded_holds(json, ',', '"'))
        return write_doubling(out, json, cells->separator == ',' ? '"' : '\\');
    *out = '"';
    out = write_doubling(out + 1, json, '"');
    *out = '"';
    return out + 1;
}

// Writes the content of a string, decoded and then spelled for the format, and returns the end.
// Sets *quoted if an escape stood for something that CSV must quote.
static inline char *write_respelled(struct cells *cells, char *out, struct nd_text raw,
                                    bool *quoted) {
    const struct spelling *spellings = cells->separator == ',' ? csv_spellings : tsv_spellings;
    const char *end = raw.data + raw.size;
    bool special = false;
    for (const char *at = raw.data;;) {
        size_t plain = padded_copy_until(out, (struct nd_text){at, (size_t)(end - at)}, '\\');
        out += plain;
        at += plain;
        if (at == end)
            break;
        uint32_t code = nd_read_escape(&at, end);
        if (code < 128) {
            struct spelling spelling = spellings[code];
            out[0] = (char)(spelling.second ? spelling.first : (char)code);
            out[1] = spelling.second;
            out += 1 + (spelling.second != 0);
            special |= spelling.quoted;
        } else {
            cells->surrogates += nd_is_surrogate(code);
            out = nd_write_utf8(out, nd_is_surrogate(code) ? 0xfffd : code);
        }
    }
    *quoted |= special;
    return out;
}

// Puts a byte before the text from `start` to `end`, and returns the new end.
static inline char *insert_byte(char *start, char *end, char byte) {
    memmove(start + 1, start, (size_t)(end - start));
    *start = byte;
    return end + 1;
}

static inline char *write_string_cell(struct cells *cells, char *out, struct nd_text raw) {
    bool csv = cells->separator == ',';
    bool quoted = csv && raw.size == 0;
    char *end = NULL;
    // Without an escape a string has no quote, tab or line end either.
    if (!padded_holds(raw, '\\', cells->separator)) {
        end = nd_copy(out, raw);
    } else {
        quoted = csv && padded_holds(raw, ',', ',');
        end = write_respelled(cells, out, raw, &quoted);
    }
    if (cells->guards && looks_like_formula((struct nd_text){out, (size_t)(end - out)})) {
        end = insert_byte(out, end, '\'');
        cells->guarded++;
    }
    if (quoted) {
        end = insert_byte(out, end, '"');
        *end++ = '"';
    }
    return end;
}

// The room that a cell may need for a value of this size.
static inline size_t cell_bound(size_t size) {
    return 2 * size + 2;
}

// Writes a padded JSON value as a cell, and returns the end.
static inline char *write_cell(struct cells *cells, char *out, struct nd_text value) {
    enum nd_type type = nd_type_of(*value.data);
    if (type == ND_STRING)
        return write_string_cell(cells, out, nd_unquoted(value));
    if (type == ND_ARRAY || type == ND_OBJECT)
        return write_container_cell(cells, out, value);
    return type == ND_NULL ? out : nd_copy(out, value);
}

static inline void note_changed_cells(const struct cells *cells) {
    if (cells->guarded)
        note("put a ' before %" PRIu64 " string%s that a spreadsheet would run as a formula; "
             "for R, pandas or a database, --verbatim turns that off",
             cells->guarded, plural(cells->guarded));
    if (cells->surrogates)
        note("wrote U+FFFD for %" PRIu64 " lone surrogate%s, which UTF-8 cannot hold",
             cells->surrogates, plural(cells->surrogates));
}

#endif
