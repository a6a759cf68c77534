// ndstats with limits that a test can reach: the real ones take gigabytes.
#define MAX_PATHS 20
#define MAX_VALUES 100
#define MAX_GROUP_ROWS 30
#define FAST_GROWTH 4

#include "ndstats/main.c" // NOLINT(bugprone-suspicious-include): it is the same program
