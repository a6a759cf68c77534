// POSIX extended regular expressions over bytes. libc does the matching, but it costs many times
// what parsing does, so it is asked only when plain searching and earlier answers do not tell.
#ifndef TOOL_PATTERN_H
#define TOOL_PATTERN_H

#include <ctype.h>
#include <regex.h>

#include "scanner.h"
#include "set.h"

enum { MAX_ANSWERS = 4096, MAX_ANSWERED_SIZE = 48 };

// One of the alternatives between the outermost | signs.
struct branch {
    struct buffer literal; // the longest run of bytes that every match holds
    bool only_literal;     // the branch is that run, and perhaps the two anchors:
    bool at_start;
    bool at_end;
    bool has_caret;
    bool unbounded; // it has *, + or {n,}
};

struct pattern {
    regex_t regex;
    bool compiled;
    struct branch *branches;
    size_t branch_count;
    struct set answered; // short texts come again: codes, names, levels
    bool *answers;
    uint64_t recalled;
    struct buffer subject;
    char error[128];
};

// Passes what follows a '['. A ']' that comes first is a member, and [:alpha:] holds one too.
static inline bool scan_bracket_expression(struct scanner *in) {
    scan_takes(in, '^');
    scan_takes(in, ']');
    while (in->at < in->end && *in->at != ']') {
        if (*in->at++ != '[' || in->at == in->end || !strchr(":.=", *in->at))
            continue;
        const char closer[] = {*in->at, ']', '\0'};
        const char *close = strstr(in->at + 1, closer);
        in->at = close ? close + 2 : in->end;
    }
    return scan_takes(in, ']') || scan_fails(in, "expected ']'");
}

// Passes what follows a backslash. libc would take \d for the letter d, and say nothing.
static inline bool scan_pattern_escape(struct scanner *in, int *byte) {
    if (in->at == in->end)
        return scan_fails(in, "expected a character after the backslash");
    if (isalnum((unsigned char)*in->at) && !strchr("bBsSwW", *in->at))
        return scan_fails(in, "POSIX regular expressions lack this escape; \\d is written [0-9]");
    if (!strchr("bBsSwW<>`'", *in->at))
        *byte = (unsigned char)*in->at;
    in->at++;
    return true;
}

// Passes one element of a branch. Sets *byte if it stands for just that byte.
static inline bool scan_element(struct scanner *in, struct branch *branch, int *depth, int *byte) {
    char c = *in->at++;
    if (c == '[')
        return scan_bracket_expression(in);
    if (c == '\\')
        return scan_pattern_escape(in, byte);
    if (c == '{')
        while (in->at < in->end && *in->at != '}')
            in->at++;
    branch->unbounded |= c == '*' || c == '+' || (c == '{' && in->at[-1] == ',');
    branch->has_caret |= c == '^';
    *depth += (c == '(') - (c == ')');
    if (!strchr("^$.|()*+?{}", c))
        *byte = (unsigned char)c;
    if (*depth >= 0)
        return true;
    in->at--;
    return scan_fails(in, "this ')' closes nothing; the character itself is written \\)");
}

static inline void end_run(struct branch *branch, struct buffer *run) {
    if (run->size > branch->literal.size) {
        branch->literal.size = 0;
        buffer_printf(&branch->literal, "%.*s", (int)run->size, run->data);
    }
    run->size = 0;
}

static inline bool scan_sees_repetition(const struct scanner *in) {
    return in->at < in->end && strchr("*+?{", *in->at);
}

static inline bool scan_branch(struct scanner *in, struct branch *branch) {
    struct buffer run = {0};
    int depth = 0;
    *branch = (struct branch){.only_literal = true};
    branch->at_start = branch->has_caret = scan_takes(in, '^');
    while (in->at < in->end && (depth > 0 || *in->at != '|')) {
        bool dollar = *in->at == '$';
        int byte = -1;
        if (!scan_element(in, branch, &depth, &byte))
            break;
        if (dollar && (in->at == in->end || *in->at == '|') && depth == 0) {
            branch->at_end = true;
        } else if (byte >= 0 && depth == 0 && !scan_sees_repetition(in)) {
            buffer_append_byte(&run, (char)byte);
        } else {
            branch->only_literal = false;
            end_run(branch, &run);
        }
    }
    end_run(branch, &run);
    buffer_free(&run);
    return !in->error && (depth == 0 || scan_fails(in, "expected ')'"));
}

// Reads the branches, and writes out the expression for libc. It would try a+b anew from each
// byte, in time that grows with the square of the text; ^.*a+b means the same and takes one pass.
static inline bool scan_branches(struct scanner *in, struct pattern *pattern, struct buffer *out) {
    size_t capacity = 0;
    do {
        const char *start = in->at;
        pattern->branches = grow(pattern->branches, &capacity, pattern->branch_count + 1,
                                 sizeof *pattern->branches);
        struct branch *branch = &pattern->branches[pattern->branch_count++];
        *branch = (struct branch){0};
        if (scan_sees_repetition(in))
            return scan_fails(in, "nothing stands before this to repeat; any text is written .*");
        if (!scan_branch(in, branch))
            return false;
        if (in->at == start)
            return scan_fails(in, "expected a regular expression");
        buffer_printf(out, "%s%s%.*s", pattern->branch_count > 1 ? "|" : "",
                      branch->unbounded && !branch->has_caret ? "^.*" : "", (int)(in->at - start),
                      start);
    } while (scan_takes(in, '|'));
    return true;
}

// Reads to the end of an argument. The pattern needs pattern_free() even after a mistake.
static inline bool scan_pattern(struct scanner *in, struct pattern *pattern) {
    const char *start = in->at;
    struct buffer expression = {0};
    *pattern = (struct pattern){.answers = allocate(MAX_ANSWERS, sizeof(bool))};
    if (scan_branches(in, pattern, &expression)) {
        int code = regcomp(&pattern->regex, expression.data, REG_EXTENDED | REG_NOSUB);
        pattern->compiled = code == 0;
        if (code != 0) {
            regerror(code, &pattern->regex, pattern->error, sizeof pattern->error);
            in->at = start;
            in->error = pattern->error;
        }
    }
    buffer_free(&expression);
    return pattern->compiled;
}

// C strings end at a NUL, so each becomes 0xff, a byte that UTF-8 never uses.
static inline const char *as_c_string(struct buffer *room, struct nd_text text) {
    char *string = memcpy(buffer_reserve(room, text.size), text.data, text.size);
    string[text.size] = '\0';
    for (char *nul = string + strlen(string); nul < string + text.size; nul += strlen(nul))
        *nul = (char)0xff;
    return string;
}

static inline bool holds_literal(const struct branch *branch, const char *subject, size_t size) {
    struct nd_text literal = buffer_text(&branch->literal);
    if (literal.size > size)
        return false;
    if (!branch->only_literal || (!branch->at_start && !branch->at_end))
        return strstr(subject, literal.data) != NULL;
    size_t spare = size - literal.size;
    if (branch->at_start && branch->at_end && spare > 0)
        return false;
    return memcmp(subject + (branch->at_start ? 0 : spare), literal.data, literal.size) == 0;
}

static inline bool ask_libc(const struct pattern *pattern, const char *subject) {
    errno = 0;
    int code = regexec(&pattern->regex, subject, 0, NULL, 0);
    if (code != 0 && (code != REG_NOMATCH || errno == ENOMEM)) // glibc has only the one code
        fail_memory();
    return code == 0;
}

// When the memory is full it starts afresh, unless its texts hardly came again. Then the field is
// no code or name, and looking them up is a waste.
static inline bool recall_or_ask(struct pattern *pattern, const char *subject, size_t size) {
    if (pattern->answered.count == MAX_ANSWERS && pattern->recalled >= MAX_ANSWERS / 4) {
        set_clear(&pattern->answered);
        pattern->recalled = 0;
    }
    uint32_t known = pattern->answered.count;
    if (size > MAX_ANSWERED_SIZE || known == MAX_ANSWERS)
        return ask_libc(pattern, subject);
    uint32_t id = set_add(&pattern->answered, (struct nd_text){subject, size});
    if (id == known)
        pattern->answers[id] = ask_libc(pattern, subject);
    else
        pattern->recalled++;
    return pattern->answers[id];
}

static inline bool pattern_matches(struct pattern *pattern, struct nd_text text) {
    const char *subject = as_c_string(&pattern->subject, text);
    bool possible = false;
    for (size_t i = 0; i < pattern->branch_count; i++) {
        if (!holds_literal(&pattern->branches[i], subject, text.size))
            continue;
        if (pattern->branches[i].only_literal)
            return true;
        possible = true;
    }
    return possible && recall_or_ask(pattern, subject, text.size);
}

static inline void pattern_free(struct pattern *pattern) {
    if (pattern->compiled)
        regfree(&pattern->regex);
    for (size_t i = 0; i < pattern->branch_count; i++)
        buffer_free(&pattern->branches[i].literal);
    free(pattern->branches);
    free(pattern->answers);
    set_free(&pattern->answered);
    buffer_free(&pattern->subject);
}

#endif
