// generate SEED COUNT [damaged]: writes random records, with every tenth damaged if asked.
#include "tests/unit/generate.h"

int main(int argc, char **argv) {
    if (argc < 3)
        return 2;
    random_state = strtoull(argv[1], NULL, 10);
    struct buffer line = {0};
    for (unsigned long count = strtoul(argv[2], NULL, 10); count > 0; count--) {
        line.size = 0;
        generate_container(&line, (struct style){random_below(2) ? "" : "  \t\r", 5}, true);
        if (argc > 3 && random_below(10) == 0)
            mutate(&line, 0);
        buffer_append_byte(&line, '\n');
        fwrite(line.data, 1, line.size, stdout);
    }
    buffer_free(&line);
    return fclose(stdout) != 0;
}
