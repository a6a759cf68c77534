// Writing a record whose bulk lies outside the output buffer, without a second copy of it.
#ifndef TOOL_LONG_RECORD_H
#define TOOL_LONG_RECORD_H

#include "output.h"

// Ends the record that was begun in the output buffer with `bulk` and then `ending`.
static inline void output_long_record(struct nd_text bulk, const char *ending) {
    output_flush();
    const struct nd_text parts[] = {buffer_text(&output.buffer), bulk, nd_text_of(ending)};
    write_output((struct nd_text){"", 0}); // makes way on a terminal
    if (output.lockable)
        set_lock(STDOUT_FILENO, F_WRLCK);
    for (size_t i = 0; i < 3; i++)
        write_all(STDOUT_FILENO, parts[i].data, parts[i].size, "standard output");
    if (output.lockable)
        set_lock(STDOUT_FILENO, F_UNLCK);
    output_drop_record();
}

#endif
