// Matching POSIX extended regular expressions. libc does that, but it costs many times what parsing
// does, so it is asked only when a plain search and earlier answers do not tell.
#ifndef TOOL_PATTERN_H
#define TOOL_PATTERN_H

#include <regex.h>

#include "pattern_syntax.h"
#include "tool/set.h"
#include "tool/utf8.h"

enum { MAX_ANSWERS = 4096, MAX_ANSWERED_SIZE = 48 };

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

static inline bool scan_branches(struct scanner *in, struct pattern *pattern, struct buffer *out) {
    size_t capacity = 0;
    if (!is_utf8((struct nd_text){in->at, (size_t)(in->end - in->at)}))
        return scan_fails(in, "this is not UTF-8, as every string is");
    do {
        pattern->branches = grow(pattern->branches, &capacity, pattern->branch_count + 1,
                                 sizeof *pattern->branches);
        struct branch *branch = &pattern->branches[pattern->branch_count++];
        if (!scan_branch(in, branch))
            return false;
        append_branch(out, branch);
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

static inline char *as_c_string(struct buffer *room, struct nd_text text) {
    char *string = memcpy(buffer_reserve(room, text.size), text.data, text.size);
    string[text.size] = '\0';
    for (char *nul = string + strlen(string); nul < string + text.size; nul += strlen(nul))
        *nul = stand_in('\0');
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

static inline bool ask_libc(const struct pattern *pattern, char *subject) {
    for (char *feed = subject; (feed = strchr(feed, '\n'));)
        *feed++ = stand_in('\n');
    errno = 0;
    int code = regexec(&pattern->regex, subject, 0, NULL, 0);
    if (code != 0 && (code != REG_NOMATCH || errno == ENOMEM)) // glibc has only the one code
        fail_memory();
    return code == 0;
}

// When the memory is full it starts afresh, unless its texts hardly came again. Then the field is
// no code or name, and looking them up is a waste.
static inline bool recall_or_ask(struct pattern *pattern, char *subject, size_t size) {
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
    char *subject = as_c_string(&pattern->subject, text);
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
    for (size_t i = 0; i < pattern->branch_count; i++) {
        buffer_free(&pattern->branches[i].expression);
        buffer_free(&pattern->branches[i].literal);
    }
    free(pattern->branches);
    free(pattern->answers);
    set_free(&pattern->answered);
    buffer_free(&pattern->subject);
}

#endif
