// The cells of CSV and TSV: decoding, quoting, and keeping text from being taken for a formula.
#ifndef NDPICK_CELLS_H
#define NDPICK_CELLS_H

#include <inttypes.h>

#include "nd/walk.h"
#include "tool/numeral.h"
#include "tool/padded.h"

struct cells {
    char separator;      // ',' or '\t'
    bool guards;         // against formulas
    uint64_t guarded;    // strings that got a leading '
    uint64_t surrogates; // lone ones, which became U+FFFD
    struct buffer scratch;
};

static inline bool looks_like_formula(struct nd_text text) {
    static const bool starts[256] = {['='] = true,  ['+'] = true,  ['-'] = true, ['@'] = true,
                                     ['\t'] = true, ['\r'] = true, ['\0'] = true};
    return text.size > 0 && starts[(unsigned char)*text.data] && !is_numeral(text);
}

static inline char *write_doubling_quotes(char *out, struct nd_text text) {
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        out[0] = c;
        out[1] = '"';
        out += 1 + (c == '"');
    }
    return out;
}

static inline char *write_csv_text(struct cells *cells, char *out, struct nd_text text) {
    bool quoted = text.size == 0 || padded_holds(text, ',', '"') || padded_holds(text, '\n', '\r');
    if (quoted)
        *out++ = '"';
    if (cells->guards && looks_like_formula(text)) {
        *out++ = '\'';
        cells->guarded++;
    }
    if (!quoted)
        return nd_copy(out, text);
    out = write_doubling_quotes(out, text);
    *out++ = '"';
    return out;
}

static inline char *write_tsv_text(char *out, struct nd_text text) {
    static const char letters[256] = {['\t'] = 't', ['\n'] = 'n', ['\r'] = 'r', ['\\'] = '\\'};
    if (!padded_holds(text, '\\', '\t') && !padded_holds(text, '\n', '\r'))
        return nd_copy(out, text);
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        char letter = letters[(unsigned char)c];
        out[0] = (char)(letter ? '\\' : c);
        out[1] = letter;
        out += 1 + (letter != 0);
    }
    return out;
}

// The room that a cell may need for a text or value of this size.
static inline size_t cell_bound(size_t size) {
    return 2 * size + 3;
}

// Writes padded text as a cell, and returns the end.
static inline char *write_text_cell(struct cells *cells, char *out, struct nd_text text) {
    return cells->separator == ',' ? write_csv_text(cells, out, text) : write_tsv_text(out, text);
}

static inline char *write_string_cell(struct cells *cells, char *out, struct nd_text raw) {
    // With no escape there is no quote, tab or line end either.
    if (raw.size > 0 && !padded_holds(raw, '\\', (unsigned char)cells->separator) &&
        !(cells->guards && looks_like_formula(raw)))
        return nd_copy(out, raw);
    char *text = buffer_reserve(&cells->scratch, raw.size);
    char *end = nd_unescape(text, raw, &cells->surrogates);
    return write_text_cell(cells, out, (struct nd_text){text, (size_t)(end - text)});
}

// Writes a padded JSON value as a cell, and returns the end.
static inline char *write_cell(struct cells *cells, char *out, struct nd_text value) {
    switch (nd_type_of(*value.data)) {
    case ND_NULL:
        return out;
    case ND_STRING:
        return write_string_cell(cells, out, nd_unquoted(value));
    case ND_ARRAY:
    case ND_OBJECT:
        return write_text_cell(cells, out, value);
    default:
        return nd_copy(out, value);
    }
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
