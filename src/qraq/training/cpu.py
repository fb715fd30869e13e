"""Setting this process up for many small tensor operations."""

import ctypes
import platform

import torch

from qraq.building import whole_number

_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4  # from glibc's malloc.h


def tune_cpu(threads: int) -> None:
    torch.set_num_threads(whole_number("threads", threads, 1, 1024))
    torch.set_flush_denormal(True)  # a confident softmax is full of them, and they are slow
    if platform.libc_ver()[0] == "glibc":
        # By default each step's tensors go back to the kernel, and are faulted in again by the next.
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_MAX, 0)
        libc.mallopt(_M_TRIM_THRESHOLD, -1)  # never
