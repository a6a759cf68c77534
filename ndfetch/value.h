// Checking that the bytes of a range are one JSON value, and making them compact.
#ifndef NDFETCH_VALUE_H
#define NDFETCH_VALUE_H

#include <ctype.h>

#include "nd/parser.h"
#include "tool/options.h"

static struct nd_parser value_parser;

static inline void values_open(void) {
    nd_open(&value_parser, settings.kernel,
            (struct nd_options){.layout = ND_DOCUMENT, .job = ND_INDEX});
}

static inline bool can_be_in_number(char c) {
    return isalnum((unsigned char)c) || c == '.' || c == '+' || c == '-';
}

// Digits cut from a number, and a key, are valid values. Only the bytes around them tell.
static inline bool is_part_of_a_token(struct nd_text text, char before, char after) {
    if (text.size == 0)
        return false;
    char first = text.data[0];
    char last = text.data[text.size - 1];
    return (can_be_in_number(first) && can_be_in_number(before)) ||
           (can_be_in_number(last) && can_be_in_number(after)) || (last == '"' && after == ':');
}

// Writes the padded text to `out`, which may be where it lies, and points it there.
static inline enum nd_code compact_value(struct nd_text *text, char *out) {
    struct nd_parser *parser = &value_parser;
    size_t size = 0;
    nd_restart(parser);
    for (size_t at = 0; at < text->size; at += parser->scan.size) {
        enum nd_code code = nd_scan_document(parser, text->data + at, text->size - at).code;
        if (code == ND_NO_MEMORY || !nd_make_index(parser))
            fail_memory();
        if (code != ND_OK)
            return code;
        memmove(out + size, parser->index.text, parser->index.size);
        size += parser->index.size;
    }
    *text = (struct nd_text){out, size};
    return nd_check_end(&parser->scan.state).code;
}

#endif
