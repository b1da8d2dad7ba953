"""Keeps glibc's allocator from holding memory that the daemon does not use."""

import ctypes
import platform

M_ARENA_MAX = -8  # from malloc.h
_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def share_one_heap() -> None:
    """Call this before any thread starts."""
    if _glibc:
        # Else each thread keeps a heap of its own: about 10 MB in all, for threads that seldom run at once.
        _glibc.mallopt(M_ARENA_MAX, 1)


def return_free_memory() -> None:
    """Loading a network or a library leaves megabytes free in the middle of the heap."""
    if _glibc:
        _glibc.malloc_trim(0)
