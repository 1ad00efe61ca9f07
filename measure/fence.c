#include "measure/fence.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define UNLESS(test, value, skipped) BPF_JUMP(BPF_JMP | (test) | BPF_K, value, 0, skipped)
#define KILL BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS)
#define ALLOW BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)

#define FORBID(call) UNLESS(BPF_JEQ, call, 1), KILL
#define FORBID_UPDATING(call, flags) \
    UNLESS(BPF_JEQ, call, 4), LOAD(args[flags]), UNLESS(BPF_JSET, O_RDWR, 1), KILL, ALLOW

/* It guards against accidents, and is no sandbox. Older kernels would also slow down speculation,
 * unless told not to. */
int fence_in(void) {
    struct sock_filter rules[] = {LOAD(nr),
                                  FORBID(SYS_socket),
                                  FORBID(SYS_shmget),
                                  FORBID(SYS_io_uring_setup),
#ifdef SYS_open
                                  FORBID_UPDATING(SYS_open, 1),
#endif
                                  FORBID_UPDATING(SYS_openat, 2),
                                  ALLOW};
    const struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
                   syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW,
                           &filter) == 0
               ? 0
               : errno;
}
