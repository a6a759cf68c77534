// Telling in a few instructions, with no branch, whether the key at hand is an expected one.
#ifndef TOOL_KEY_GUESS_H
#define TOOL_KEY_GUESS_H

#include "set.h"

enum { KEY_GUESS_SIZE = 32 };

typedef uint64_t word_pair __attribute__((vector_size(16)));

// A key as it was written, from after its opening quote to its closing one. That quote is compared
// too, so the sizes need not be.
struct key_guess {
    char spelling[KEY_GUESS_SIZE];
    const unsigned char *mask; // selects the bytes of `spelling` that count
};

static const unsigned char key_masks[2 * KEY_GUESS_SIZE] = {
    255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255,
    255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255};

// No key is written with a NUL.
#define KEY_GUESS_NEVER                                                                            \
    { .mask = key_masks }

static inline const unsigned char *key_mask(size_t size) {
    return key_masks + (size < KEY_GUESS_SIZE ? KEY_GUESS_SIZE - size : 0);
}

static inline struct key_guess key_guess_always(void) {
    return (struct key_guess){.mask = key_mask(0)};
}

static inline word_pair load_pair(const void *bytes) {
    word_pair pair;
    memcpy(&pair, bytes, sizeof pair);
    return pair;
}

// `key` points into the parser's text, past an opening quote.
static inline bool key_guess_holds(const struct key_guess *guess, const char *key) {
    word_pair low = (load_pair(key) ^ load_pair(guess->spelling)) & load_pair(guess->mask);
    word_pair high =
        (load_pair(key + 16) ^ load_pair(guess->spelling + 16)) & load_pair(guess->mask + 16);
    word_pair differences = low | high;
    return (differences[0] | differences[1]) == 0;
}

// Expects this key from now on, unless it is too long to be held.
static inline void key_guess_set(struct key_guess *guess, struct nd_text raw) {
    if (raw.size >= KEY_GUESS_SIZE)
        return;
    memcpy(guess->spelling, raw.data, KEY_GUESS_SIZE);
    guess->mask = key_mask(raw.size + 1);
}

// A hash of the start of a key in the parser's text.
static inline uint64_t key_guess_hash(struct nd_text raw, uint64_t salt) {
    const unsigned char *mask = key_mask(raw.size);
    word_pair words = (load_pair(raw.data) & load_pair(mask)) +
                      ((load_pair(raw.data + 16) & load_pair(mask + 16)) << 1);
    return hash_mix(words[0] ^ hash_seeds[0], words[1] ^ hash_seeds[1] ^ salt);
}

#endif
