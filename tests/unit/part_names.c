// The names of ndsplit's parts, where six digits run out.
#include "ndsplit/names.h"
#include "test.h"

int main(void) {
    struct names names = {.prefix = "p", .stem = "p", .suffix = ".ndjson", .count = 999999};
    char last_short[32];
    snprintf(last_short, sizeof last_short, "%s", next_name(&names));
    const char *first_long = next_name(&names);
    report("names stay in order past a million parts",
           strcmp(last_short, "p999999.ndjson") == 0 && strcmp(last_short, first_long) < 0);
    report("both kinds are known as parts",
           is_part_name(&names, last_short) && is_part_name(&names, first_long));
    report("the parts of a longer prefix are not", !is_part_name(&names, "p1000000.ndjson"));
    buffer_free(&names.name);
    return 0;
}
