// Reading a POSIX extended regular expression: to point at its mistakes, to learn what plain text a
// match must hold, and to rewrite it so that libc matches whole characters, in one pass.
#ifndef TOOL_PATTERN_SYNTAX_H
#define TOOL_PATTERN_SYNTAX_H

#include <ctype.h>

#include "pattern_class.h"

// A first byte and the bytes that follow it. Nothing else can start inside a character.
#define ANY_CHARACTER "([^\x80-\xbf][\x80-\xbf]*)"

enum { MOST_REPEATS = 32767, UNBOUNDED = MOST_REPEATS + 1, MOST_GROUP_DEPTH = 100 };

// One of the alternatives between the outermost | signs.
struct branch {
    struct buffer expression; // for libc
    struct buffer literal;    // the longest run of plain text that every match holds
    bool only_literal;        // the branch is that run, and perhaps these two anchors:
    bool at_start;
    bool at_end;
    bool open_start; // it starts with .* or .+
    bool unbounded;  // it has *, + or {n,}
    size_t counted;  // the sum of n in each {n}, {n,} and {n,m}
    size_t anchors;  // how many of ^, $, \b and the like have been read
    int depth;       // of the parentheses that are open while it is read
};

struct repetition {
    size_t least;
    size_t most; // or UNBOUNDED
};

static inline bool scan_sees_one_of(const struct scanner *in, const char *bytes) {
    return in->at < in->end && strchr(bytes, *in->at);
}

static inline bool scan_sees_repetition(const struct scanner *in) {
    return scan_sees_one_of(in, "*+?{");
}

// Leaves *count alone if no digit stands here.
static inline bool scan_count(struct scanner *in, size_t *count) {
    for (size_t value = 0; scan_sees_one_of(in, "0123456789"); in->at++) {
        *count = value = value * 10 + (size_t)(*in->at - '0');
        if (value > MOST_REPEATS)
            return scan_fails(in, "the count is too large");
    }
    return true;
}

// Reads what follows a '{'.
static inline bool scan_bound(struct scanner *in, struct repetition *times) {
    const char *start = in->at;
    if (!scan_count(in, &times->least))
        return false;
    if (!scan_takes(in, ','))
        times->most = times->least;
    else if (!scan_count(in, &times->most))
        return false;
    if (in->at > start && times->least <= times->most && scan_takes(in, '}'))
        return true;
    in->at = start;
    return scan_fails(in, "expected a bound such as {2,5}; a plain '{' is written \\{");
}

// Turns the element x at `start` into (xxx?) for {2,3}, or into (xx*) for +.
static inline void write_out(struct buffer *expression, size_t start, struct repetition times) {
    struct buffer element = {0};
    buffer_append(&element, expression->data + start, expression->size - start);
    expression->size = start;
    buffer_append_byte(expression, '(');
    bool unbounded = times.most == UNBOUNDED;
    for (size_t i = 0; i < (unbounded ? times.least + 1 : times.most); i++) {
        buffer_append(expression, element.data, element.size);
        if (i >= times.least)
            buffer_append_byte(expression, unbounded ? '*' : '?');
    }
    buffer_append_byte(expression, ')');
    buffer_free(&element);
}

// Reads one of * + ? or a {bound}, for the element at `start` in the expression. In the copies that
// glibc makes of an element, anchors always hold, so ^([0-9]+(\.|$)){4}$ would match 1234. For an
// element that has any, the copies are made here.
static inline bool scan_repetition(struct scanner *in, struct branch *branch, size_t start,
                                   bool anchored) {
    const char *typed = in->at++;
    struct repetition times = {*typed == '+', *typed == '?' ? 1 : UNBOUNDED};
    if (*typed == '{' && !scan_bound(in, &times))
        return false;
    branch->counted += *typed == '{' ? times.least : 0;
    branch->unbounded |= times.most == UNBOUNDED;
    if (anchored && times.most > 0)
        write_out(&branch->expression, start, times);
    else
        buffer_append(&branch->expression, typed, (size_t)(in->at - typed));
    return true;
}

// Reads a character, or an escape. libc would take \d for the letter d, and say nothing.
static inline bool scan_pattern_character(struct scanner *in, struct branch *branch,
                                          struct nd_text *plain) {
    struct buffer *out = &branch->expression;
    bool escaped = scan_takes(in, '\\');
    if (escaped && scan_class_letter(in, out))
        return true;
    bool anchor = scan_sees_one_of(in, escaped ? "bB<>`'" : "^$");
    const char *start = in->at;
    if (in->at == in->end)
        return scan_fails(in, "expected a character after the backslash");
    if (escaped && !anchor && isalnum((unsigned char)*start))
        return scan_fails(in, "POSIX regular expressions lack this escape; \\d is written [0-9]");
    bool wide = scan_character(in) >= 0x80;
    if (wide) // so that a repetition takes all of its bytes
        buffer_printf(out, "(%.*s)", (int)(in->at - start), start);
    else
        buffer_printf(out, "%s%c", escaped ? "\\" : "", stand_in(*start));
    branch->anchors += anchor;
    if (!anchor)
        *plain = (struct nd_text){start, (size_t)(in->at - start)};
    return true;
}

static inline bool scan_piece(struct scanner *in, struct branch *branch, struct nd_text *plain);

// Reads what follows a '('.
static inline bool scan_group(struct scanner *in, struct branch *branch) {
    if (++branch->depth > MOST_GROUP_DEPTH)
        return scan_fails(in, "the parentheses nest more than 100 deep");
    buffer_append_byte(&branch->expression, '(');
    while (!scan_takes(in, ')')) {
        if (in->at == in->end)
            return scan_fails(in, "expected ')'");
        if (scan_takes(in, '|'))
            buffer_append_byte(&branch->expression, '|');
        else if (!scan_piece(in, branch, &(struct nd_text){0}))
            return false;
    }
    buffer_append_byte(&branch->expression, ')');
    branch->depth--;
    return true;
}

static inline bool scan_element(struct scanner *in, struct branch *branch, struct nd_text *plain) {
    if (scan_sees(in, '?') && branch->depth > 0 && in->at[-1] == '(')
        return scan_fails(in, "POSIX regular expressions lack (?...); (?i)a is written [Aa]");
    if (scan_sees_repetition(in))
        return scan_fails(in, "nothing stands before this to repeat; any text is written .*");
    if (scan_sees(in, ')'))
        return scan_fails(in, "this ')' closes nothing; the character itself is written \\)");
    if (scan_takes(in, '('))
        return scan_group(in, branch);
    if (scan_takes(in, '['))
        return scan_class(in, &branch->expression);
    if (!scan_takes(in, '.'))
        return scan_pattern_character(in, branch, plain);
    buffer_append_string(&branch->expression, ANY_CHARACTER);
    return true;
}

// Reads an element and its repetitions. Sets *plain if they stand for just that text.
static inline bool scan_piece(struct scanner *in, struct branch *branch, struct nd_text *plain) {
    size_t start = branch->expression.size;
    size_t anchors = branch->anchors;
    bool read = scan_element(in, branch, plain);
    while (read && scan_sees_repetition(in)) {
        plain->size = 0;
        read = scan_repetition(in, branch, start, branch->anchors > anchors);
    }
    return read;
}

static inline void end_run(struct branch *branch, struct buffer *run) {
    if (run->size > branch->literal.size) {
        branch->literal.size = 0;
        buffer_printf(&branch->literal, "%.*s", (int)run->size, run->data);
    }
    run->size = 0;
}

static inline bool scan_sees_end_of_branch(const struct scanner *in) {
    return in->at == in->end || *in->at == '|';
}

// Reads a branch from an argument in valid UTF-8.
static inline bool scan_branch(struct scanner *in, struct branch *branch) {
    *branch = (struct branch){.only_literal = true};
    if (scan_sees_end_of_branch(in))
        return scan_fails(in, "expected a regular expression");
    branch->open_start = scan_sees_pair(in, '.', '*') || scan_sees_pair(in, '.', '+');
    branch->at_start = scan_takes(in, '^');
    buffer_append_string(&branch->expression, branch->at_start ? "^" : "");
    struct buffer run = {0};
    while (!in->error && !scan_sees_end_of_branch(in)) {
        const char *piece = in->at;
        struct nd_text plain = {0};
        scan_piece(in, branch, &plain);
        if (*piece == '$' && in->at == piece + 1 && scan_sees_end_of_branch(in)) {
            branch->at_end = true;
        } else if (plain.size > 0) {
            buffer_append(&run, plain.data, plain.size);
        } else {
            branch->only_literal = false;
            end_run(branch, &run);
        }
    }
    end_run(branch, &run);
    buffer_free(&run);
    return !in->error;
}

// libc would try a+b anew from each byte, in time that grows with the square of the text. ^.*a+b
// means the same and takes one pass, but follows all tries at once: for a+.{20}b, glibc would build
// and keep a state for each of the 2^20 sets of places where a's can stand.
static inline bool suits_one_pass(const struct branch *branch) {
    enum { MOST_COUNTED = 12 };
    return branch->unbounded && !branch->at_start &&
           (branch->counted <= MOST_COUNTED || branch->open_start);
}

static inline void append_branch(struct buffer *out, const struct branch *branch) {
    buffer_printf(out, "%s%s%.*s", out->size > 0 ? "|" : "", suits_one_pass(branch) ? "^.*" : "",
                  (int)branch->expression.size, buffer_text(&branch->expression).data);
}

#endif
