"""What this machine does with no broker in the way. Each gives seconds and CPU seconds a GB."""

import socket
import tempfile
import threading
import time
from collections.abc import Callable

BLOCK = bytes(range(256)) * 1024
BLOCKS = 10**9 // len(BLOCK)


def timed(work: Callable[[], None]) -> tuple[float, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - wall, time.process_time() - cpu


def write_blocks(write: Callable[[bytes], object]) -> None:
    for _ in range(BLOCKS):
        write(BLOCK)


def file_write() -> tuple[float, float]:
    touch_memory(BLOCKS * len(BLOCK))
    with tempfile.TemporaryFile(buffering=0) as file:
        return timed(lambda: write_blocks(file.write))


def touch_memory(size: int) -> None:
    """A virtual machine may give idle pages to its host, and pay dearly at their next use."""
    with tempfile.TemporaryFile(buffering=0) as file:
        for _ in range(size // len(BLOCK)):
            file.write(BLOCK)


def loopback() -> tuple[float, float]:
    def receive() -> None:
        buffer = bytearray(len(BLOCK))
        for _ in range(BLOCKS):
            sink.recv_into(buffer, 0, socket.MSG_WAITALL)

    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.create_connection(server.getsockname()) as source,
        server.accept()[0] as sink,
    ):
        threading.Thread(target=write_blocks, args=[source.sendall]).start()
        return timed(receive)
