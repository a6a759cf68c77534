// Files that tools create: results, which appear under their name only when complete, and spools.
#ifndef TOOL_RESULT_FILE_H
#define TOOL_RESULT_FILE_H

#include "output.h"

// A result is written under a hidden name in its folder. One is open at a time.
struct result_file {
    int fd;
    char *name;
    char *draft; // NULL if `name` is a pipe or device, which is written directly
};

static const char *volatile open_draft;

static inline void remove_draft(void) {
    if (open_draft)
        unlink(open_draft);
}

static inline void remove_draft_and_die(int signal_number) {
    remove_draft();
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static inline void remove_draft_at_any_end(void) {
    static const int deadly[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
    static bool arranged;
    if (arranged)
        return;
    arranged = true;
    atexit(remove_draft);
    for (size_t i = 0; i < sizeof deadly / sizeof *deadly; i++)
        if (signal(deadly[i], remove_draft_and_die) == SIG_IGN)
            signal(deadly[i], SIG_IGN);
}

static inline mode_t new_file_mode(void) {
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static inline void open_draft_beside(struct result_file *file, mode_t mode) {
    const char *slash = strrchr(file->name, '/');
    struct buffer draft = {0};
    buffer_printf(&draft, "%.*s.%s-XXXXXX", slash ? (int)(slash + 1 - file->name) : 0, file->name,
                  messages.program);
    remove_draft_at_any_end();
    file->draft = draft.data;
    file->fd = mkstemp(file->draft);
    if (file->fd < 0)
        fail_system("create", file->name);
    open_draft = file->draft;
    fcntl(file->fd, F_SETFD, FD_CLOEXEC);
    fchmod(file->fd, mode); // file systems without modes refuse, and are none the worse
}

// As with the shell's `>`, a link is followed and an old file's permissions stay.
static inline void result_open(struct result_file *file, const char *name) {
    struct stat old;
    bool exists = stat(name, &old) == 0;
    bool regular = exists && S_ISREG(old.st_mode);
    *file = (struct result_file){.name = regular ? realpath(name, NULL) : strdup(name)};
    if (!file->name)
        fail_system("create", name);
    if (regular || !exists) {
        open_draft_beside(file, exists ? old.st_mode & 0777 : new_file_mode());
        return;
    }
    file->fd = open(name, O_WRONLY | O_CLOEXEC);
    if (file->fd < 0)
        fail_system("write to", name);
}

static inline void result_write(struct result_file *file, const void *data, size_t size) {
    write_all(file->fd, data, size, file->name);
}

// Waits until the data is on the disk, so that a power cut cannot leave the name without it.
static inline void result_sync(struct result_file *file) {
    if (file->draft && fsync(file->fd) != 0 && errno != EINVAL)
        fail_system("write to", file->name);
}

// Like rename, but fails with EEXIST if the name is taken.
static inline int rename_to_new_name(const char *from, const char *to) {
    if (link(from, to) == 0)
        return unlink(from);
    if (errno == EEXIST || access(to, F_OK) == 0) {
        errno = EEXIST;
        return -1;
    }
    return rename(from, to); // FAT and some network file systems have no links
}

// Gives the file its name. Unless `replace` is set, a file that has taken the name is an error.
static inline void result_close(struct result_file *file, bool replace) {
    if (close(file->fd) != 0 && errno != EINTR)
        fail_system("write to", file->name);
    if (file->draft && (replace ? rename : rename_to_new_name)(file->draft, file->name) != 0)
        fail_system("create", file->name);
    open_draft = NULL;
    free(file->draft);
    free(file->name);
    *file = (struct result_file){.fd = -1};
}

// /tmp is often held in memory, so it is not the default.
static inline const char *spool_folder(void) {
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/var/tmp";
}

// Returns a scratch file that has no name, so it goes when the tool ends, however that happens.
static inline int open_spool(void) {
    struct buffer name = {0};
    buffer_printf(&name, "%s/%s-XXXXXX", spool_folder(), messages.program);
    int fd = mkstemp(name.data);
    if (fd < 0 || unlink(name.data) != 0)
        fail_system("create a scratch file in", spool_folder());
    fcntl(fd, F_SETFD, FD_CLOEXEC);
    buffer_free(&name);
    return fd;
}

#endif
