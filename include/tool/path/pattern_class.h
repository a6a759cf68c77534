// Bracket expressions, such as [^a-zé]. In the C locale libc takes a character for its bytes, and
// no other locale is sure to exist. So a class is read here, and written out in terms of bytes.
#ifndef TOOL_PATTERN_CLASS_H
#define TOOL_PATTERN_CLASS_H

#include <wctype.h>

#include "scanner.h"
#include "tool/memory.h"

enum { LAST_CODE = 0x10ffff };

// Two characters reach libc as bytes that UTF-8 never has: NUL, which would end a C string, and the
// line feed, next to which glibc lets ^ and $ match.
static inline char stand_in(char c) {
    return (char)(c == '\0' ? 0xff : c == '\n' ? 0xfd : c);
}

struct class {
    struct buffer listed; // a flag for each code point up to the highest that is listed
    bool negated;
};

// Reads one character of valid UTF-8.
static inline uint32_t scan_character(struct scanner *in) {
    uint32_t code = (unsigned char)*in->at++;
    int tail = code < 0x80 ? 0 : code < 0xe0 ? 1 : code < 0xf0 ? 2 : 3;
    for (code &= tail ? 0x3fU >> tail : 0x7fU; tail > 0; tail--)
        code = code << 6 | (*in->at++ & 0x3fU);
    return code;
}

static inline void class_add(struct class *class, uint32_t low, uint32_t high) {
    while (class->listed.size <= high)
        buffer_append_byte(&class->listed, false);
    memset(class->listed.data + low, true, high - low + 1);
}

static inline bool class_has(const struct class *class, uint32_t code) {
    return (code < class->listed.size && class->listed.data[code]) != class->negated;
}

static inline bool scan_sees_pair(const struct scanner *in, char first, char second) {
    return in->end - in->at >= 2 && in->at[0] == first && in->at[1] == second;
}

// Reads a class such as [:alpha:], which has only ASCII members.
static inline bool scan_named_class(struct scanner *in, struct class *class) {
    char name[16] = "";
    int length = 0;
    sscanf(in->at, "[:%15[a-z]:]%n", name, &length);
    wctype_t kind = wctype(name);
    if (length == 0 || !kind)
        return scan_fails(in, "expected a class such as [:alpha:] or [:digit:]");
    for (uint32_t code = 0; code < 0x80; code++)
        if (iswctype((wint_t)code, kind))
            class_add(class, code, code);
    in->at += length;
    return true;
}

// Reads a character, which may also be written [.c.] or [=c=].
static inline bool scan_member(struct scanner *in, uint32_t *code) {
    bool wrapped = scan_sees_pair(in, '[', '.') || scan_sees_pair(in, '[', '=');
    const char *opening = in->at;
    in->at += wrapped ? 2 : 0;
    if (in->at == in->end)
        return scan_fails(in, "expected ']'");
    *code = scan_character(in);
    return !wrapped || (scan_takes(in, opening[1]) && scan_takes(in, ']')) ||
           scan_fails(in, "only one character can stand here");
}

static inline bool scan_range(struct scanner *in, struct class *class) {
    const char *start = in->at;
    uint32_t low = 0;
    if (!scan_member(in, &low))
        return false;
    uint32_t high = low;
    if (!scan_sees_pair(in, '-', ']') && scan_takes(in, '-') && !scan_member(in, &high))
        return false;
    if (high < low) {
        in->at = start;
        return scan_fails(in, "this range runs backwards; a plain '-' goes first or last");
    }
    class_add(class, low, high);
    return true;
}

// Appends the ASCII members in an order that makes each stand for itself. The byte 0xfe, which
// matches nothing, keeps the list from being empty or starting with '^'.
static inline void append_ascii_members(struct buffer *out, const struct class *class) {
    buffer_append_string(out, class_has(class, ']') ? "[]\xfe" : "[\xfe");
    for (uint32_t code = 0; code < 0x80; code++)
        if (class_has(class, code) && code != ']' && code != '-')
            buffer_append_byte(out, stand_in((char)code));
    buffer_append_string(out, class_has(class, '-') ? "-]" : "]");
}

// Where a range must be cut before each byte of its characters can vary on its own, or 0. That is
// where their length changes, or where a later byte would not go through all of its 64 values.
static inline uint32_t range_cut(uint32_t low, uint32_t high) {
    uint32_t last_of_length = low < 0x800 ? 0x7ff : low < 0x10000 ? 0xffff : LAST_CODE;
    if (high > last_of_length)
        return last_of_length;
    for (uint32_t tail = 0x3f; (low & ~tail) != (high & ~tail); tail = tail << 6 | 0x3f) {
        if ((low & tail) != 0)
            return low | tail;
        if ((high & tail) != tail)
            return (high & ~tail) - 1;
    }
    return 0;
}

// Appends alternatives for a range past ASCII: à-ÿ is |[\xc3-\xc3][\xa0-\xbf].
static inline void append_wide_range(struct buffer *out, uint32_t low, uint32_t high) {
    uint32_t cut = range_cut(low, high);
    if (cut) {
        append_wide_range(out, low, cut);
        append_wide_range(out, cut + 1, high);
        return;
    }
    char first[4] = "";
    char last[4] = "";
    ptrdiff_t size = nd_write_utf8(first, low) - first;
    nd_write_utf8(last, high);
    buffer_append_byte(out, '|');
    for (ptrdiff_t i = 0; i < size; i++)
        buffer_printf(out, "[%c-%c]", first[i], last[i]);
}

static inline void append_class(struct buffer *out, const struct class *class) {
    buffer_append_byte(out, '(');
    append_ascii_members(out, class);
    for (uint32_t low = 0x80, high = low; low <= LAST_CODE; low = ++high) {
        while (high < class->listed.size && class_has(class, high + 1) == class_has(class, low))
            high++;
        if (high >= class->listed.size)
            high = LAST_CODE;
        if (class_has(class, low))
            append_wide_range(out, low, high);
    }
    buffer_append_byte(out, ')');
}

// Reads what follows a '[' in an argument, and appends an expression that means the same.
static inline bool scan_class(struct scanner *in, struct buffer *out) {
    struct class class = {.negated = scan_takes(in, '^')};
    bool read = false;
    do // a ']' that comes first is a member
        read = scan_sees_pair(in, '[', ':') ? scan_named_class(in, &class) : scan_range(in, &class);
    while (read && !scan_takes(in, ']'));
    append_class(out, &class);
    buffer_free(&class.listed);
    return read;
}

// Reads the letter of \s, \S, \w or \W, if one stands here, and appends its class.
static inline bool scan_class_letter(struct scanner *in, struct buffer *out) {
    static const char *const classes[][2] = {
        {"s", "[:space:]]"}, {"S", "^[:space:]]"}, {"w", "[:alnum:]_]"}, {"W", "^[:alnum:]_]"}};
    for (size_t i = 0; i < sizeof classes / sizeof *classes; i++) {
        if (scan_takes(in, *classes[i][0])) {
            struct scanner class = scan_argument(classes[i][1]);
            return scan_class(&class, out);
        }
    }
    return false;
}

#endif
