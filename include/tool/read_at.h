// Reading a file at a given place.
#ifndef TOOL_READ_AT_H
#define TOOL_READ_AT_H

#include <stdint.h>
#include <unistd.h>

#include "message.h"

// Returns how many bytes it read, which is fewer than `size` only at the end of the file.
static inline size_t read_at(int fd, char *out, size_t size, uint64_t offset, const char *name) {
    size_t done = 0;
    while (done < size) {
        ssize_t got = pread(fd, out + done, size - done, (off_t)(offset + done));
        if (got == 0)
            break;
        if (got > 0)
            done += (size_t)got;
        else if (errno != EINTR)
            fail_system("read", name);
    }
    return done;
}

#endif
