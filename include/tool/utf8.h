// Checking that text from outside JSON, such as an argument, is UTF-8.
#ifndef TOOL_UTF8_H
#define TOOL_UTF8_H

#include "nd/check.h"
#include "nd/text.h"

// The checker is shown the text as a JSON string, with a letter in place of each ASCII byte.
static inline bool is_utf8(struct nd_text text) {
    size_t at = 0;
    while (at < text.size && !(text.data[at] & 0x80))
        at++;
    if (at == text.size)
        return true;
    struct nd_state state = {0};
    nd_check(&state, "\"", 1);
    for (; at < text.size; at++)
        if (nd_check(&state, text.data[at] & 0x80 ? text.data + at : "a", 1).code != ND_OK)
            return false;
    return nd_check(&state, "\"", 1).code == ND_OK;
}

#endif
