#include "runtime/service/attach.h"

#include "base/c_heap.h"
#include "base/flags.h"
#include "base/options.h"
#include "base/text.h"
#include "runtime/object/exception.h"
#include "runtime/service/attach_operations.h"
#include "runtime/sync/java_thread.h"
#include "runtime/thread/mutex.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#define SOCKET_FORMAT P_tmpdir "/.java_pid%d"

enum {
    BACKLOG = 8,
    PATIENCE_SECONDS = 10, /* for reading: a client that sends nothing must not shut out the rest */
    RETRY_MICROS = 100000,
    STATUS_DONE = 0,
    STATUS_FAILED = -1,
    STATUS_WRONG_VERSION = 101,
};

static _Atomic int listener = -1;

static bool is_trusted(uid_t user)
{
    return user == geteuid() || user == 0;
}

static bool is_trusted_file(const char *folder, const char *prefix)
{
    OWNED char *path = text_format("%s/%s%d", folder, prefix, getpid());
    struct stat status;
    return lstat(path, &status) == 0 && !S_ISLNK(status.st_mode) && is_trusted(status.st_uid);
}

bool attach_is_requested(void)
{
    return !flags.DisableAttachMechanism &&
           (is_trusted_file(".", ".attach_pid") || is_trusted_file(P_tmpdir, ".attach_pid"));
}

void attach_remove_socket(void)
{
    char path[sizeof SOCKET_FORMAT + sizeof "2147483647"];
    (void)snprintf(path, sizeof path, SOCKET_FORMAT, getpid());
    unlink(path);
}

/* Clients insist on the mode and the group, so the socket gets its name only when it has both. Neither
 * binding nor renaming follows a link. Returns -1, with errno set, on failure. */
static int open_socket(void)
{
    OWNED char *path = text_format(SOCKET_FORMAT, getpid());
    struct sockaddr_un draft = {.sun_family = AF_UNIX};
    snprintf(draft.sun_path, sizeof draft.sun_path, "%s.tmp", path);
    unlink(draft.sun_path);
    int opened = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (opened < 0)
        return -1;
    if (fchmod(opened, S_IRUSR | S_IWUSR) == 0 &&
        bind(opened, (struct sockaddr *)&draft, sizeof draft) == 0 &&
        lchown(draft.sun_path, geteuid(), getegid()) == 0 && listen(opened, BACKLOG) == 0 &&
        rename(draft.sun_path, path) == 0)
        return opened;
    int error = errno;
    unlink(draft.sun_path);
    close(opened);
    errno = error;
    return -1;
}

static bool admit(int client)
{
    struct ucred peer;
    struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
    return getsockopt(client, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 &&
           attach_request_is_allowed(peer, (struct ucred){.uid = geteuid(), .gid = getegid()}) &&
           setsockopt(client, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) == 0;
}

static bool send_all(int client, const char *bytes, size_t size)
{
    for (ssize_t sent; size; bytes += sent, size -= (size_t)sent)
        if ((sent = TEMP_FAILURE_RETRY(send(client, bytes, size, MSG_NOSIGNAL))) < 0)
            return false;
    return true;
}

static void reply(int client, int status, const char *text, size_t size)
{
    OWNED char *line = text_format("%d\n", status);
    if (send_all(client, line, strlen(line)))
        send_all(client, text, size);
}

static void perform(Thread *thread, int client, const AttachRequest *request)
{
    OWNED char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    REQUIRE(out);
    thread_enter_java(thread);
    bool is_done = attach_operation_run(thread, request, out);
    thread_leave_java(thread, THREAD_BLOCKED);
    REQUIRE(fclose(out) == 0);
    reply(client, is_done ? STATUS_DONE : STATUS_FAILED, text, size);
}

/* A client's first connection only tests the socket, and sends nothing. */
static void serve(Thread *thread, int client)
{
    static const char too_long[] = "The request is longer than 256 KB\n";
    OWNED char *bytes = c_heap_allocate(1, ATTACH_MOST_BYTES);
    for (size_t size = 0; size < ATTACH_MOST_BYTES;) {
        ssize_t count = TEMP_FAILURE_RETRY(recv(client, bytes + size, ATTACH_MOST_BYTES - size, 0));
        if (count <= 0)
            return;
        size += (size_t)count;
        AttachRequest request;
        switch (attach_request_read(bytes, size, &request)) {
        case ATTACH_WHOLE: perform(thread, client, &request); return;
        case ATTACH_WRONG_VERSION: reply(client, STATUS_WRONG_VERSION, "", 0); return;
        case ATTACH_PARTIAL: break;
        }
    }
    reply(client, STATUS_FAILED, too_long, sizeof too_long - 1);
}

static void run_listener(Thread *thread, void *)
{
    thread_leave_java(thread, THREAD_BLOCKED);
    for (;;) {
        int client = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
        if (client < 0) {
            usleep(RETRY_MICROS); /* out of descriptors, or being given a new socket */
            continue;
        }
        if (admit(client))
            serve(thread, client);
        close(client);
    }
}

/* A cleaner of /tmp may have removed the first socket. The new one takes its descriptor, and shutting the old
 * one down wakes the listener. */
static bool renew_socket(void)
{
    int fresh = open_socket();
    if (fresh < 0)
        return false;
    if (listener < 0) {
        listener = fresh;
        return true;
    }
    shutdown(listener, SHUT_RDWR);
    dup3(fresh, listener, O_CLOEXEC);
    close(fresh);
    return true;
}

void attach_listen(Thread *thread)
{
    static Mutex mutex;
    static bool has_thread;
    mutex_lock(thread, &mutex);
    const char *failure = NULL;
    if (!(has_thread && is_trusted_file(P_tmpdir, ".java_pid")) && !renew_socket()) {
        failure = strerror(errno);
    } else if (!has_thread &&
               !(has_thread = java_thread_start_service(thread, "Attach Listener", run_listener))) {
        failure = "there is no memory for a thread";
        exception_take(thread);
        attach_remove_socket();
    }
    mutex_unlock(&mutex);
    if (failure)
        fprintf(stderr, VM_NAME " warning: Tools cannot attach through " SOCKET_FORMAT ": %s\n", getpid(),
                failure);
}
