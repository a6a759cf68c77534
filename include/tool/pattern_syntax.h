// Reading a POSIX extended regular expression: to point at its mistakes, to learn what plain text a
// match must hold, and to rewrite it so that libc matches whole characters, in one pass.
#ifndef TOOL_PATTERN_SYNTAX_H
#define TOOL_PATTERN_SYNTAX_H

#include <ctype.h>

#include "pattern_class.h"

// A first byte and the bytes that follow it. Nothing else can start inside a character.
#define ANY_CHARACTER "([^\x80-\xbf][\x80-\xbf]*)"

// One of the alternatives between the outermost | signs.
struct branch {
    struct buffer expression; // for libc
    struct buffer literal;    // the longest run of plain text that every match holds
    bool only_literal;        // the branch is that run, and perhaps these two anchors:
    bool at_start;
    bool at_end;
    bool has_caret; // anywhere
    bool unbounded; // it has *, + or {n,}
    int depth;      // of the parentheses that are open while it is read
};

static inline bool scan_sees_one_of(const struct scanner *in, const char *bytes) {
    return in->at < in->end && strchr(bytes, *in->at);
}

static inline bool scan_sees_repetition(const struct scanner *in) {
    return scan_sees_one_of(in, "*+?{");
}

// Reads one of ^ $ | ( ) * + ? or a {bound}.
static inline bool scan_pattern_operator(struct scanner *in, struct branch *branch) {
    const char *start = in->at;
    char c = *in->at;
    branch->depth += (c == '(') - (c == ')');
    if (branch->depth < 0)
        return scan_fails(in, "this ')' closes nothing; the character itself is written \\)");
    in->at++;
    while (c == '{' && scan_sees_one_of(in, "0123456789,"))
        in->at++;
    branch->unbounded |= c == '*' || c == '+' || in->at[-1] == ',';
    branch->has_caret |= c == '^';
    if (c == '{' && !scan_takes(in, '}'))
        return scan_fails(in, "expected a bound such as {2,5}; a plain '{' is written \\{");
    buffer_append(&branch->expression, start, (size_t)(in->at - start));
    return true;
}

// Reads a character, or an escape. libc would take \d for the letter d, and say nothing.
static inline bool scan_pattern_character(struct scanner *in, struct buffer *out,
                                          struct nd_text *plain) {
    bool escaped = scan_takes(in, '\\');
    bool special = escaped && scan_sees_one_of(in, "bBsSwW<>`'");
    const char *start = in->at;
    if (in->at == in->end)
        return scan_fails(in, "expected a character after the backslash");
    if (escaped && !special && isalnum((unsigned char)*start))
        return scan_fails(in, "POSIX regular expressions lack this escape; \\d is written [0-9]");
    bool wide = scan_character(in) >= 0x80;
    if (wide) // so that a repetition takes all of its bytes
        buffer_printf(out, "(%.*s)", (int)(in->at - start), start);
    else
        buffer_printf(out, "%s%c", escaped ? "\\" : "", *start);
    if (!special)
        *plain = (struct nd_text){start, (size_t)(in->at - start)};
    return true;
}

// Reads one element of a branch. Sets *plain if it stands for just that text.
static inline bool scan_element(struct scanner *in, struct branch *branch, struct nd_text *plain) {
    if (scan_takes(in, '['))
        return scan_class(in, &branch->expression);
    if (scan_sees_one_of(in, "^$|()*+?{"))
        return scan_pattern_operator(in, branch);
    if (!scan_takes(in, '.'))
        return scan_pattern_character(in, &branch->expression, plain);
    buffer_append_string(&branch->expression, ANY_CHARACTER);
    return true;
}

static inline void end_run(struct branch *branch, struct buffer *run) {
    if (run->size > branch->literal.size) {
        branch->literal.size = 0;
        buffer_printf(&branch->literal, "%.*s", (int)run->size, run->data);
    }
    run->size = 0;
}

static inline bool scan_sees_end_of(const struct scanner *in, const struct branch *branch) {
    return in->at == in->end || (*in->at == '|' && branch->depth == 0);
}

// Reads a branch from an argument in valid UTF-8.
static inline bool scan_branch(struct scanner *in, struct branch *branch) {
    *branch = (struct branch){.only_literal = true, .at_start = scan_sees(in, '^')};
    if (scan_sees_end_of(in, branch))
        return scan_fails(in, "expected a regular expression");
    if (scan_sees_repetition(in))
        return scan_fails(in, "nothing stands before this to repeat; any text is written .*");
    if (branch->at_start)
        scan_pattern_operator(in, branch);
    struct buffer run = {0};
    while (!in->error && !scan_sees_end_of(in, branch)) {
        bool dollar = scan_sees(in, '$');
        struct nd_text plain = {0};
        scan_element(in, branch, &plain);
        if (dollar && scan_sees_end_of(in, branch)) {
            branch->at_end = true;
        } else if (plain.size > 0 && branch->depth == 0 && !scan_sees_repetition(in)) {
            buffer_append(&run, plain.data, plain.size);
        } else {
            branch->only_literal = false;
            end_run(branch, &run);
        }
    }
    end_run(branch, &run);
    buffer_free(&run);
    return !in->error && (branch->depth == 0 || scan_fails(in, "expected ')'"));
}

// libc would try a+b anew from each byte, in time that grows with the square of the text. ^.*a+b
// means the same and takes one pass.
static inline void append_branch(struct buffer *out, const struct branch *branch) {
    buffer_printf(out, "%s%s%.*s", out->size > 0 ? "|" : "",
                  branch->unbounded && !branch->has_caret ? "^.*" : "",
                  (int)branch->expression.size, buffer_text(&branch->expression).data);
}

#endif
