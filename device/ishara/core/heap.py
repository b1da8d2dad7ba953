"""Sets glibc's allocator to hold little memory, for the daemon, or to be quick, for the trainer."""

import ctypes
import platform

M_TRIM_THRESHOLD, M_MMAP_MAX, M_ARENA_MAX = -1, -4, -8  # from malloc.h
_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def share_one_heap() -> None:
    """Call this before any thread starts."""
    if _glibc:
        # Else each thread keeps a heap of its own: about 10 MB in all, for threads that seldom run at once.
        _glibc.mallopt(M_ARENA_MAX, 1)


def keep_free_memory() -> None:
    """Else the kernel takes back and zeroes each training step's tensors, in a third of the time."""
    share_one_heap()
    if _glibc:
        _glibc.mallopt(M_MMAP_MAX, 0)
        _glibc.mallopt(M_TRIM_THRESHOLD, 1 << 30)


def return_free_memory() -> None:
    """Loading a network or a library leaves megabytes free in the middle of the heap."""
    if _glibc:
        _glibc.malloc_trim(0)
