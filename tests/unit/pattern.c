// The short cuts around regexec() never change its answer.
#include "tool/pattern.h"
#include "generate.h"

static void generate_expression(struct buffer *out, int depth) {
    static const char *const atoms[] = {"a",   "b",    "c",    "ab",           ".",    "\\.",
                                        "\\|", "[ab]", "[]|]", "[[:alpha:](]", "[^a]", "]"};
    static const char *const repeats[] = {"",  "",  "",    "",     "",     "*",
                                          "+", "?", "{2}", "{1,}", "{0,1}"};
    for (size_t branches = 1 + random_below(4) / 3; branches > 0; branches--) {
        buffer_append_string(out, depth == 0 && random_below(4) == 0 ? "^" : "");
        for (size_t count = 1 + random_below(3); count > 0; count--) {
            if (depth < 2 && random_below(6) == 0) {
                buffer_append_byte(out, '(');
                generate_expression(out, depth + 1);
                buffer_append_byte(out, ')');
            } else {
                buffer_append_string(out, ONE_OF(atoms));
            }
            buffer_append_string(out, ONE_OF(repeats));
        }
        buffer_printf(out, "%s%s", depth == 0 && random_below(4) == 0 ? "$" : "",
                      branches > 1 ? "|" : "");
    }
}

static bool agrees_with_libc(const char *expression) {
    struct scanner in = scan_argument(expression);
    struct pattern pattern;
    regex_t plain;
    if (regcomp(&plain, expression, REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    bool passed = scan_pattern(&in, &pattern);
    for (int round = 0; passed && round < 40; round++) {
        char text[8] = {0};
        for (size_t size = random_below(sizeof text); size-- > 0;)
            text[size] = "aaabbc.|]("[random_below(10)];
        passed = pattern_matches(&pattern, (struct nd_text){text, strlen(text)}) ==
                 (regexec(&plain, text, 0, NULL, 0) == 0);
        if (!passed)
            printf("# %s on '%s'\n", expression, text);
    }
    pattern_free(&pattern);
    regfree(&plain);
    return passed;
}

static bool answers_stay_right(void) {
    struct scanner in = scan_argument("[05]$");
    struct pattern pattern;
    bool passed = scan_pattern(&in, &pattern);
    for (int round = 0; passed && round < 4 * MAX_ANSWERS; round++) {
        char text[24];
        size_t number = random_below((size_t)2 * MAX_ANSWERS);
        size_t size = (size_t)snprintf(text, sizeof text, "%zu", number);
        passed = pattern_matches(&pattern, (struct nd_text){text, size}) == (number % 5 == 0);
    }
    pattern_free(&pattern);
    return passed;
}

int main(void) {
    struct buffer expression = {0};
    bool passed = true;
    for (int round = 0; passed && round < 1000; round++) {
        expression.size = 0;
        generate_expression(&expression, 0);
        passed = agrees_with_libc(expression.data);
    }
    buffer_free(&expression);
    report("random expressions match as libc says", passed);
    report("more distinct texts than are remembered", answers_stay_right());
    return 0;
}
