// What the C tests share: named cases, and seeded random numbers.
#ifndef TESTS_TEST_H
#define TESTS_TEST_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// Prints the line that tests/run.sh counts.
static inline void report(const char *name, bool passed) {
    printf("%s - %s\n", passed ? "ok" : "not ok", name);
}

static uint64_t random_state = 1;

// SplitMix64, so that a seed gives the same case on every system.
static inline uint64_t random_bits(void) {
    uint64_t x = random_state += 0x9e3779b97f4a7c15;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

static inline size_t random_below(size_t limit) {
    return (size_t)(random_bits() % limit);
}

#endif
