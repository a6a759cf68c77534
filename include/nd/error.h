// What the parser can find wrong. An error is a code, a fixed message and an offset.
#ifndef ND_ERROR_H
#define ND_ERROR_H

#include <stdint.h>

enum nd_code {
    ND_OK,
    ND_EXPECTED_VALUE,
    ND_EXPECTED_KEY,
    ND_EXPECTED_COLON,
    ND_EXPECTED_MEMBER_END,
    ND_EXPECTED_ELEMENT_END,
    ND_TRAILING_COMMA,
    ND_TRAILING_TEXT,
    ND_BAD_WORD,
    ND_BAD_NUMBER,
    ND_LEADING_ZERO,
    ND_BAD_ESCAPE,
    ND_BAD_UTF8,
    ND_CONTROL_IN_STRING,
    ND_UNCLOSED_STRING,
    ND_UNFINISHED,
    ND_NO_VALUE,
    ND_TOO_DEEP,
    ND_NO_MEMORY
};

struct nd_error {
    enum nd_code code;
    uint64_t offset; // of the faulty byte, or of the start of the word or character that it spoils
};

static inline const char *nd_message(enum nd_code code) {
    static const char *const texts[] = {
        [ND_OK] = "no error",
        [ND_EXPECTED_VALUE] = "expected a value",
        [ND_EXPECTED_KEY] = "expected a key in double quotes",
        [ND_EXPECTED_COLON] = "expected ':'",
        [ND_EXPECTED_MEMBER_END] = "expected ',' or '}'",
        [ND_EXPECTED_ELEMENT_END] = "expected ',' or ']'",
        [ND_TRAILING_COMMA] = "trailing comma",
        [ND_TRAILING_TEXT] = "unexpected text after the value",
        [ND_BAD_WORD] = "expected true, false or null",
        [ND_BAD_NUMBER] = "invalid number",
        [ND_LEADING_ZERO] = "number with a leading zero",
        [ND_BAD_ESCAPE] = "invalid escape",
        [ND_BAD_UTF8] = "invalid UTF-8",
        [ND_CONTROL_IN_STRING] = "unescaped control character in a string",
        [ND_UNCLOSED_STRING] = "unclosed string",
        [ND_UNFINISHED] = "unfinished value",
        [ND_NO_VALUE] = "no value",
        [ND_TOO_DEEP] = "nested deeper than 1024",
        [ND_NO_MEMORY] = "out of memory",
    };
    return texts[code];
}

#endif
