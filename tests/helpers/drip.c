// drip SIZE: copies stdin to a pipe, SIZE bytes at a time, each once the last has been read.
#include <poll.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

static void wait_until_read(void) {
    struct pollfd reader_gone = {.fd = STDOUT_FILENO};
    int unread = 0;
    while (ioctl(STDOUT_FILENO, FIONREAD, &unread) == 0 && unread > 0 &&
           poll(&reader_gone, 1, 0) == 0)
        sched_yield();
}

int main(int argc, char **argv) {
    static char piece[65536];
    size_t size = argc == 2 ? strtoul(argv[1], NULL, 10) : 0;
    if (size == 0 || size > sizeof piece)
        return 2;
    for (ssize_t got = 0; (got = read(STDIN_FILENO, piece, size)) > 0; wait_until_read())
        if (write(STDOUT_FILENO, piece, (size_t)got) != got)
            return 1;
    return 0;
}
