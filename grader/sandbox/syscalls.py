"""The system calls that student code may make: for computing, and for files, which another layer limits."""

import contextlib
import errno
import fcntl
import os

from seccompy import Action, ArgCmp, CmpOp, Filter

_ALLOWED = """
    read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 fsync fdatasync ftruncate
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    brk mmap munmap mremap mprotect madvise
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall setitimer getitimer alarm pause
    clock_gettime clock_getres gettimeofday time times getrusage nanosleep clock_nanosleep
    select pselect6 poll ppoll
    getpid gettid getppid getuid geteuid getgid getegid uname getrandom exit exit_group
"""
_CLONE_THREAD = 0x10000
_HARMLESS_FCNTL = (fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL)


def build_filter() -> Filter:
    rules = Filter(default=Action.ERRNO | errno.EPERM)
    for name in _ALLOWED.split():
        with contextlib.suppress(ValueError):  # not on this architecture
            rules.allow(name)
    for name, flags in (("open", 1), ("openat", 2)):
        with contextlib.suppress(ValueError):
            # Before ABI 3, Landlock lets a file that is not opened for writing be truncated.
            for mode in (os.O_RDONLY, os.O_ACCMODE):
                truncates = ArgCmp(flags, CmpOp.MASKED_EQ, mode | os.O_TRUNC, os.O_ACCMODE | os.O_TRUNC)
                rules.errno(name, errno.EACCES, args=[truncates])
            rules.allow(name)
    for command in _HARMLESS_FCNTL:  # others can aim a signal at any process
        rules.allow("fcntl", args={1: command})
    rules.allow("prlimit64", args={0: 0, 2: 0})  # read our own limits, set none
    rules.allow("clone", args=[ArgCmp(0, CmpOp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD)])
    rules.errno("clone3", errno.ENOSYS)  # its flags cannot be filtered; libc then tries clone
    rules.errno("ioctl", errno.ENOTTY)
    assert rules.program  # compiles it once, before any fork
    return rules
