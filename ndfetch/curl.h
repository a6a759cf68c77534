// One curl process that fetches a list of ranges, one transfer after another on one connection.
//
// For each transfer it prints the headers, the body and then a marker of ours. The marker is what
// ends a transfer here, not the length that the server claims, so a body that is cut short can
// never be made up from the next reply.
#ifndef NDFETCH_CURL_H
#define NDFETCH_CURL_H

#include <inttypes.h>
#include <spawn.h>
#include <sys/wait.h>

#include "range.h"
#include "tool/output.h"
#include "tool/set.h"

extern char **environ; // NOLINT(readability-redundant-declaration): only some libcs declare it

enum { CURL_BUFFER = 256 * 1024, MARKER_SIZE = 17 };

// Starts as {0}.
struct curl {
    pid_t pid; // 0 if none is running
    int fd;
    char marker[MARKER_SIZE + 1];
    // The unread output lies from `next` to `end`. Up to `clear`, it holds no part of a marker.
    size_t next;
    size_t clear;
    size_t end;
    char bytes[CURL_BUFFER];
};

// The URL travels in the configuration and not as an argument, which `ps` would show.
static inline void configure_transfer(struct buffer *config, const char *url, struct range range,
                                      const char *marker) {
    buffer_append_string(config, "url = \"");
    for (const char *c = url; *c; c++) {
        if (*c == '"' || *c == '\\')
            buffer_append_byte(config, '\\');
        buffer_append_byte(config, *c);
    }
    buffer_printf(config,
                  "\"\n"
                  "range = %" PRIu64 "-%" PRIu64 "\n"
                  "write-out = \"%s\"\n"
                  "header = \"Accept-Encoding: identity\"\n"
                  "proto = \"=http,https\"\n"
                  "globoff\n"
                  "location\n"
                  "max-redirs = 20\n"
                  "dump-header = \"-\"\n"
                  "suppress-connect-headers\n"
                  "no-buffer\n"
                  "connect-timeout = 30\n"
                  "speed-limit = 1\n"
                  "speed-time = 30\n",
                  range.start, range.end - 1, marker);
}

static inline void open_pipe(int ends[2]) {
    if (pipe(ends) != 0)
        fail_system("run", "curl");
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
}

// curl's own messages can quote the URL, so they are dropped. Its exit status says enough.
static inline pid_t spawn_curl(int from, int to) {
    static char *const arguments[] = {"curl", "-q", "--silent", "--fail-early", "-K", "-", NULL};
    pid_t pid = 0;
    posix_spawn_file_actions_t actions;
    if (posix_spawn_file_actions_init(&actions) != 0 ||
        posix_spawn_file_actions_adddup2(&actions, from, STDIN_FILENO) != 0 ||
        posix_spawn_file_actions_adddup2(&actions, to, STDOUT_FILENO) != 0 ||
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0) != 0)
        fail_memory();
    int error = posix_spawnp(&pid, "curl", &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error)
        fail(EXIT_TROUBLE, "cannot run curl, which is needed to read a URL: %s", strerror(error));
    return pid;
}

// curl reads all of it before it prints anything. If it has died, its status will say why.
static inline void send_config(int fd, struct nd_text config) {
    void (*old_handler)(int) = signal(SIGPIPE, SIG_IGN);
    try_write(fd, config.data, config.size);
    signal(SIGPIPE, old_handler);
    close(fd);
}

static inline void curl_start(struct curl *curl, const char *url, const struct range *ranges,
                              size_t count) {
    // JSON text never holds the first byte, and no server can know the rest.
    snprintf(curl->marker, sizeof curl->marker, "\1%016" PRIx64, hash_seeds[1]);
    struct buffer config = {0};
    for (size_t i = 0; i < count; i++) {
        buffer_append_string(&config, i > 0 ? "next\n" : "");
        configure_transfer(&config, url, ranges[i], curl->marker);
    }
    int to_curl[2];
    int from_curl[2];
    open_pipe(to_curl);
    open_pipe(from_curl);
    widen_pipe(from_curl[0]);
    signal(SIGCHLD, SIG_DFL); // if it came ignored, the exit status would be lost
    curl->pid = spawn_curl(to_curl[0], from_curl[1]);
    curl->fd = from_curl[0];
    curl->next = curl->clear = curl->end = 0;
    close(to_curl[0]);
    close(from_curl[1]);
    send_config(to_curl[1], buffer_text(&config));
    buffer_free(&config);
}

// Returns false if curl has closed its output, or if the buffer is full.
static inline bool curl_read_more(struct curl *curl) {
    memmove(curl->bytes, curl->bytes + curl->next, curl->end - curl->next);
    curl->clear -= curl->next;
    curl->end -= curl->next;
    curl->next = 0;
    if (poll(&(struct pollfd){.fd = curl->fd, .events = POLLIN}, 1, 0) == 0)
        output_flush(); // what has been fetched does not wait for the network
    ssize_t size = 0;
    while ((size = read(curl->fd, curl->bytes + curl->end, CURL_BUFFER - curl->end)) < 0)
        if (!may_retry(curl->fd, POLLIN))
            fail_system("read from", "curl");
    curl->end += (size_t)size;
    return size > 0;
}

// Moves `clear` up to a marker, or to what may be the start of one. Returns true at a whole one.
static inline bool find_marker(struct curl *curl) {
    for (;; curl->clear++) {
        const char *found =
            memchr(curl->bytes + curl->clear, curl->marker[0], curl->end - curl->clear);
        curl->clear = found ? (size_t)(found - curl->bytes) : curl->end;
        size_t size = smaller(curl->end - curl->clear, MARKER_SIZE);
        if (memcmp(curl->bytes + curl->clear, curl->marker, size) == 0)
            return size == MARKER_SIZE;
    }
}

// Returns unread bytes of the transfer in hand: more than `known`, unless it has no more.
static inline struct nd_text curl_peek(struct curl *curl, size_t known) {
    while (!find_marker(curl) && curl->clear - curl->next <= known && curl_read_more(curl))
        continue;
    return (struct nd_text){curl->bytes + curl->next, curl->clear - curl->next};
}

// Takes up to `size` bytes, and none only at the end of the transfer.
static inline struct nd_text curl_take(struct curl *curl, uint64_t size) {
    struct nd_text bytes = curl_peek(curl, 0);
    bytes.size = smaller(bytes.size, size);
    curl->next += bytes.size;
    return bytes;
}

// Takes a line with its end, or nothing if the transfer has no whole line left.
static inline struct nd_text curl_take_line(struct curl *curl) {
    for (size_t known = 0;;) {
        struct nd_text bytes = curl_peek(curl, known);
        if (bytes.size == known)
            return (struct nd_text){"", 0};
        const char *end = memchr(bytes.data + known, '\n', bytes.size - known);
        if (end)
            return curl_take(curl, (uint64_t)(end + 1 - bytes.data));
        known = bytes.size;
    }
}

// Moves on to the next transfer, or returns false if this one has bytes left.
static inline bool curl_end_transfer(struct curl *curl) {
    if (curl_peek(curl, 0).size > 0)
        return false;
    curl->next = curl->clear = smaller(curl->next + MARKER_SIZE, curl->end);
    return true;
}

// Returns the exit status, or 128 plus the signal that ended it.
static inline int curl_wait(struct curl *curl) {
    int status = 0;
    close(curl->fd);
    while (waitpid(curl->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    curl->pid = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static inline void curl_stop(struct curl *curl) {
    if (curl->pid == 0)
        return;
    kill(curl->pid, SIGKILL);
    curl_wait(curl);
}

// Ends the process after a transfer that broke off. Returns curl's status, which is 0 if it saw
// nothing wrong and went on.
static inline int curl_status_after_break(struct curl *curl) {
    curl->next = curl->clear;
    if (curl_end_transfer(curl) && curl->next == curl->end && !curl_read_more(curl))
        return curl_wait(curl);
    curl_stop(curl);
    return 0;
}

struct curl_fault {
    int status;
    bool passing;
    const char *cause;
};

// The statuses are those under EXIT CODES in curl(1).
static inline struct curl_fault curl_fault(int status) {
    static const struct curl_fault faults[] = {
        {0, true, "the reply was cut short"},
        {1, false, "the server's answer is not HTTP, or redirects to another protocol"},
        {3, false, "the URL is malformed"},
        {5, true, "cannot find the proxy"},
        {6, true, "cannot find the host"},
        {7, true, "cannot connect"},
        {8, false, "the server's answer is not valid HTTP"},
        {16, true, "HTTP/2 failed"},
        {18, true, "the reply was cut short"},
        {28, true, "the server timed out"},
        {35, true, "the TLS handshake failed"},
        {47, false, "too many redirects"},
        {52, true, "the server sent no reply"},
        {55, true, "the connection was lost"},
        {56, true, "the connection was lost"},
        {60, false, "the server's certificate is not trusted (CURL_CA_BUNDLE names whom to trust)"},
        {92, true, "HTTP/2 failed"},
    };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        if (faults[i].status == status)
            return faults[i];
    return (struct curl_fault){status, false, "curl failed"};
}

#endif
