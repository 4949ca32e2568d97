"""The system calls that student code may make: for computing, and for files, which another layer limits."""

import contextlib
import ctypes
import errno
import fcntl
import os
import socket
import tempfile
import termios

import pyseccomp
from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg

_ALLOWED = """
    read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 fsync fdatasync ftruncate
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    brk mmap munmap mremap mprotect madvise
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall setitimer getitimer alarm pause
    clock_gettime clock_getres gettimeofday time times getrusage nanosleep clock_nanosleep
    select pselect6 poll ppoll epoll_create1 epoll_ctl epoll_wait epoll_pwait pipe2 recvfrom getsockname
    getpid gettid getppid getuid geteuid getgid getegid uname getrandom exit exit_group
"""
_THREAD = 0x10000 | 0x400  # CLONE_THREAD, and CLONE_FILES so that the grader sees all open files
_HARMLESS_FCNTL = (fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL)
_PR_GET_SECCOMP, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS, _MODE_FILTER = 21, 22, 38, 2
_prctl = ctypes.CDLL(None, use_errno=True).prctl
_prctl.argtypes = (ctypes.c_int, *[ctypes.c_ulong] * 4)


class _Program(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("code", ctypes.c_char_p))


class Filter:
    """Compiled once, before any fork: libseccomp's own `load` would compile it again in each process."""

    def __init__(self, folder: str) -> None:
        with tempfile.TemporaryFile(dir=folder) as file:
            _rules().export_bpf(file)
            file.seek(0)
            code = file.read()
        self.program = _Program(len(code) // 8, code)

    def load(self) -> None:
        address = ctypes.addressof(self.program)
        if _prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) or _prctl(_PR_SET_SECCOMP, _MODE_FILTER, address, 0, 0):
            raise OSError(ctypes.get_errno(), "the filter of system calls could not be loaded")


def can_filter() -> bool:
    return bool(_prctl(_PR_GET_SECCOMP, 0, 0, 0, 0) >= 0)


def _rules() -> pyseccomp.SyscallFilter:
    rules = pyseccomp.SyscallFilter(ERRNO(errno.EPERM))
    rules.set_attr(pyseccomp.Attr.ACT_BADARCH, ERRNO(errno.EPERM))
    with contextlib.suppress(OSError):  # before libseccomp 2.5
        rules.set_attr(pyseccomp.Attr.CTL_OPTIMIZE, 2)  # a tree, which the kernel loads faster than a list

    def add(action: int, name: str, *conditions: Arg) -> None:
        if pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, name) >= 0:  # else not on this architecture
            rules.add_rule(action, name, *conditions)

    for name in _ALLOWED.split():
        add(ALLOW, name)
    for name, flags in (("open", 1), ("openat", 2)):
        # Before ABI 3, Landlock lets a file that is not opened for writing be truncated.
        add(ALLOW, name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            add(ALLOW, name, Arg(flags, MASKED_EQ, os.O_ACCMODE, mode))
    for command in _HARMLESS_FCNTL:  # others can aim a signal at any process
        add(ALLOW, "fcntl", Arg(1, EQ, command))
    # SQLite insists on locks. A real one on a shared file would let two processes signal to each other.
    add(ERRNO(0), "fcntl", Arg(1, EQ, fcntl.F_SETLK))
    add(ALLOW, "prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))  # read our own limits, set none
    add(ALLOW, "clone", Arg(0, MASKED_EQ, _THREAD, _THREAD))
    add(ERRNO(errno.ENOSYS), "clone3")  # its flags cannot be filtered; libc then tries clone
    # asyncio wakes itself through a pair of sockets. Streams, unlike datagrams, reach only each other.
    add(ALLOW, "socketpair", Arg(0, EQ, socket.AF_UNIX), Arg(1, MASKED_EQ, 0xF, socket.SOCK_STREAM))
    add(ALLOW, "sendto", Arg(4, EQ, 0))
    add(ALLOW, "ioctl", Arg(1, EQ, termios.FIONBIO))
    add(ERRNO(errno.ENOTTY), "ioctl", Arg(1, pyseccomp.NE, termios.FIONBIO))
    return rules
