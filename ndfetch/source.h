// The stored bytes of SOURCE, which is a file or a URL.
#ifndef NDFETCH_SOURCE_H
#define NDFETCH_SOURCE_H

#include "remote.h"
#include "tool/read_at.h"

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

static struct {
    const char *name; // fit for messages
    bool is_url;
    struct remote remote;
    int fd;
    struct stat first_status;
} origin;

static inline bool has_scheme(const char *text) {
    size_t size = strcspn(text, ":/");
    return size > 0 && strncmp(text + size, "://", 3) == 0;
}

static inline void hang_up_on_failure(const char *message) {
    (void)message;
    remote_hang_up(&origin.remote);
}

static inline void open_url(const char *url, uint64_t retries) {
    if (strncasecmp(url, "http://", 7) != 0 && strncasecmp(url, "https://", 8) != 0)
        fail_usage("a URL must start with http:// or https://");
    remote_open(&origin.remote, url, retries);
    origin.name = origin.remote.name;
    on_failure(hang_up_on_failure);
}

// Opening a FIFO would wait for a writer, so the file is opened non-blocking.
static inline void open_file(const char *name) {
    origin.name = name;
    origin.fd = strcmp(name, "-") == 0 ? STDIN_FILENO : open(name, O_RDONLY | O_NONBLOCK);
    if (origin.fd < 0 || fstat(origin.fd, &origin.first_status) != 0)
        fail_system("open", name);
    if (!S_ISREG(origin.first_status.st_mode))
        fail(EXIT_TROUBLE, "cannot read ranges of %s: SOURCE must be a regular file or a URL",
             name);
}

static inline void source_open(const char *operand, uint64_t retries) {
    origin.is_url = has_scheme(operand);
    if (origin.is_url)
        open_url(operand, retries);
    else
        open_file(operand);
}

// Says that `range` will be read after those planned before it. A URL is slow without this.
static inline void source_plan(struct range range) {
    if (origin.is_url)
        remote_plan(&origin.remote, range);
}

static inline void source_forget_plan(void) {
    if (origin.is_url)
        remote_forget_plan(&origin.remote);
}

// To be called before what has been read is used. A URL is checked at each reply instead.
static inline void source_check_unchanged(void) {
    if (origin.is_url)
        return;
    const struct stat *first = &origin.first_status;
    struct stat now;
    if (fstat(origin.fd, &now) != 0)
        fail_system("read", origin.name);
    if (now.st_size != first->st_size || now.st_mtim.tv_sec != first->st_mtim.tv_sec ||
        now.st_mtim.tv_nsec != first->st_mtim.tv_nsec)
        fail(EXIT_TROUBLE, "%s changed while it was being read; index it again", origin.name);
}

// Returns how many bytes it read, which is fewer than wanted only at the end of the source.
static inline size_t source_read(struct range wanted, char *out) {
    if (origin.is_url)
        return remote_read(&origin.remote, wanted, out);
    return read_at(origin.fd, out, range_size(wanted), wanted.start, origin.name);
}

// After a read: the size of the source, or UNSTATED if the server does not say.
static inline uint64_t source_size(void) {
    return origin.is_url ? origin.remote.version.size : (uint64_t)origin.first_status.st_size;
}

#endif
