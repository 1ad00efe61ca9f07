/* It guards against accidents, and is no sandbox. */
#include "measure/fence.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "support/memory.h"

#ifndef SECCOMP_RET_USER_NOTIF /* the wheel is built on the headers of Linux 4.18 */
#define SECCOMP_RET_USER_NOTIF 0x7fc00000U
#define SECCOMP_FILTER_FLAG_NEW_LISTENER 8
#define SECCOMP_USER_NOTIF_FLAG_CONTINUE 1
#define SECCOMP_IOCTL_NOTIF_RECV _IOWR('!', 0, struct seccomp_notif)
#define SECCOMP_IOCTL_NOTIF_SEND _IOWR('!', 1, struct seccomp_notif_resp)
struct seccomp_notif {
    __u64 id;
    __u32 pid, flags;
    struct seccomp_data data;
};
struct seccomp_notif_resp {
    __u64 id, val;
    __u32 error, flags;
};
#endif

#ifndef SYS_open /* newer architectures have only the calls that end in "at" */
#define SYS_open SYS_openat
#endif

#ifndef SYS_fchmodat2 /* Linux 6.6 */
#define SYS_fchmodat2 452
#endif

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define UNLESS(test, value, skipped) BPF_JUMP(BPF_JMP | (test) | BPF_K, value, 0, skipped)
#define ASK BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF)
#define ALLOW BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)

#define STOP(call) UNLESS(BPF_JEQ, SYS_##call, 1), ASK
#define STOP_WRITING(call, flags)                      \
    UNLESS(BPF_JEQ, SYS_##call, 4), LOAD(args[flags]), \
        UNLESS(BPF_JSET, O_WRONLY | O_RDWR | O_CREAT | O_TRUNC, 1), ASK, ALLOW

/* clang-format off */
static struct sock_filter rules[] = {
    LOAD(nr),
    STOP(socket), STOP(shmget), STOP(semget), STOP(msgget), STOP(mq_open), STOP(io_uring_setup),
    STOP(mkdirat), STOP(mknodat), STOP(linkat), STOP(symlinkat), STOP(unlinkat),
    STOP(renameat), STOP(renameat2), STOP(truncate), STOP(openat2),
    STOP(fchmod), STOP(fchmodat), STOP(fchmodat2), STOP(fchown), STOP(fchownat), STOP(utimensat),
    STOP(setxattr), STOP(lsetxattr), STOP(fsetxattr),
    STOP(removexattr), STOP(lremovexattr), STOP(fremovexattr),
#ifdef SYS_mkdir
    STOP(mkdir), STOP(mknod), STOP(link), STOP(symlink), STOP(unlink), STOP(rmdir),
    STOP(rename), STOP(creat), STOP(chmod), STOP(chown), STOP(lchown),
    STOP(utime), STOP(utimes), STOP(futimesat),
#endif
    STOP_WRITING(openat, 2), STOP_WRITING(open, 1),
    ALLOW};
/* clang-format on */

static int listener;

static bool is_harmless(const struct seccomp_notif *call) {
    const bool is_at = call->data.nr == SYS_openat;
    if (!is_at && call->data.nr != SYS_open)
        return false;
    SCOPED char *its_memory = format_text("/proc/%u/mem", call->pid);
    SCOPED char *descriptors = format_text("/proc/%d/fd/", getppid());
    char text[PATH_MAX + 1] = "";
    const int memory = open(its_memory, O_RDONLY | O_CLOEXEC);
    if (memory >= 0) {
        (void)!pread(memory, text, PATH_MAX, (off_t)call->data.args[is_at]);
        close(memory);
    }
    const char *path = text[0] == '/' ? text + strspn(text, "/") - 1 : text;
    return strcmp(path, "/dev/null") == 0 || strncmp(path, descriptors, strlen(descriptors)) == 0;
}

/* ENOENT means that the caller has gone meanwhile. */
static bool answer(void) {
    struct seccomp_notif call = {0};
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &call) != 0)
        return errno == ENOENT || errno == EINTR;
    struct seccomp_notif_resp go_on = {call.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    if (is_harmless(&call) && ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &go_on) == 0)
        return true;
    const pid_t group = getpgid((pid_t)call.pid);
    if (group > 1)
        kill(-group, SIGKILL);
    return true;
}

/* Without a listener, the calls fail rather than wait. */
static void *stand_guard(void *unused) {
    while (answer())
        continue;
    close(listener);
    return unused;
}

/* Older kernels would also slow down speculation, unless told not to. */
int fence_in(void) {
    const struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
    const int flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
        (listener = (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &filter)) < 0)
        return errno;
    pthread_t guard;
    return pthread_create(&guard, NULL, stand_guard, NULL);
}
