// Files that tools create: results, which appear under their name only when complete, and spools.
#ifndef TOOL_RESULT_FILE_H
#define TOOL_RESULT_FILE_H

#include "output.h"

// A result is written with no name where the system can do that, so that even a kill leaves
// nothing, and else under a hidden name in its folder. One is open at a time.
struct result_file {
    int fd;
    char *name;
    char *draft; // the hidden name, once it has one
    bool direct; // `name` is a pipe or device, and is written directly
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

static inline int folder_length(const char *name) {
    const char *slash = strrchr(name, '/');
    return slash ? (int)(slash + 1 - name) : 0;
}

// Returns -1 where the system or the file system cannot. Naming it later goes through /proc.
static inline int open_unnamed_beside(const char *name, mode_t mode) {
    int fd = -1;
#ifdef O_TMPFILE
    struct buffer folder = {0};
    buffer_printf(&folder, "%.*s.", folder_length(name), name);
    if (access("/proc/self/fd", F_OK) == 0)
        fd = open(folder.data, O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
    buffer_free(&folder);
#else
    (void)name, (void)mode;
#endif
    return fd;
}

// Gives the unnamed file the name `draft`, or if there is none, creates that.
static inline bool try_draft(struct result_file *file, const char *draft, mode_t mode) {
    if (file->fd < 0) {
        file->fd = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        return file->fd >= 0;
    }
    char unnamed[32];
    snprintf(unnamed, sizeof unnamed, "/proc/self/fd/%d", file->fd);
    return linkat(AT_FDCWD, unnamed, AT_FDCWD, draft, AT_SYMLINK_FOLLOW) == 0;
}

static inline void make_draft(struct result_file *file, mode_t mode) {
    struct buffer draft = {0};
    remove_draft_at_any_end();
    for (unsigned attempt = 0;; attempt++) {
        draft.size = 0;
        buffer_printf(&draft, "%.*s.%s-%ld-%u", folder_length(file->name), file->name,
                      messages.program, (long)getpid(), attempt);
        if (try_draft(file, draft.data, mode))
            break;
        if (errno != EEXIST)
            fail_system("create", file->name);
    }
    open_draft = file->draft = draft.data;
}

// As with the shell's `>`, a link is followed and an old file's permissions stay.
static inline void result_open(struct result_file *file, const char *name) {
    struct stat old;
    bool exists = stat(name, &old) == 0;
    if (!exists && (errno != ENOENT || *name == '\0')) // a bad name must not wait for the end
        fail_system("create", name);
    bool replaces = exists && S_ISREG(old.st_mode);
    *file = (struct result_file){.name = replaces ? realpath(name, NULL) : strdup(name),
                                 .direct = exists && !replaces};
    if (!file->name)
        fail_system("create", name);
    mode_t mode = replaces ? old.st_mode & 0777 : 0666;
    file->fd =
        file->direct ? open(name, O_WRONLY | O_CLOEXEC) : open_unnamed_beside(file->name, mode);
    if (file->fd < 0 && file->direct)
        fail_system("write to", name);
    if (file->fd < 0)
        make_draft(file, mode);
    if (replaces)
        fchmod(file->fd, mode); // past the umask; a file system that has no modes just refuses
}

static inline void result_write(struct result_file *file, const void *data, size_t size) {
    write_all(file->fd, data, size, file->name);
}

// Waits until the data is on the disk, so that a power cut cannot leave the name without it.
static inline void result_sync(struct result_file *file) {
    if (!file->direct && fsync(file->fd) != 0 && errno != EINVAL)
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
    if (!file->direct && !file->draft)
        make_draft(file, 0);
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
    int fd = open_unnamed_beside(name.data, 0600);
    if (fd < 0 && ((fd = mkstemp(name.data)) < 0 || unlink(name.data) != 0))
        fail_system("create a scratch file in", spool_folder());
    fcntl(fd, F_SETFD, FD_CLOEXEC);
    buffer_free(&name);
    return fd;
}

#endif
