// measure OUTPUT COMMAND [ARG]...
// Runs a command with its stdout in OUTPUT, prints its seconds and peak bytes, and exits as it did.
// Python cannot do this itself: a child's peak memory starts at the size of its parent.
#define _DEFAULT_SOURCE
#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
enum { MAXRSS_UNIT = 1 };
#else
enum { MAXRSS_UNIT = 1024 };
#endif

enum { CANNOT_RUN = 127, KILLED = 128 };

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fputs("usage: measure OUTPUT COMMAND [ARG]...\n", stderr);
        return CANNOT_RUN;
    }
    int output = open(argv[1], O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (output < 0) {
        perror(argv[1]);
        return CANNOT_RUN;
    }
    double start = now();
    pid_t child = fork();
    if (child == 0) {
        dup2(output, STDOUT_FILENO);
        execvp(argv[2], argv + 2);
        perror(argv[2]);
        _exit(CANNOT_RUN);
    }
    int status;
    struct rusage usage;
    if (child < 0 || waitpid(child, &status, 0) < 0 || getrusage(RUSAGE_CHILDREN, &usage) < 0) {
        perror("measure");
        return CANNOT_RUN;
    }
    printf("%.6f %ld\n", now() - start, usage.ru_maxrss * MAXRSS_UNIT);
    return WIFEXITED(status) ? WEXITSTATUS(status) : KILLED + WTERMSIG(status);
}
