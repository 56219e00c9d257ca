"""capture_proxy.py BROKER_PORT: passes frames to one real Kafka broker, and prints them in hex.

It lowers the versions that the broker offers to those declared in common/protocol, so that clients
and Kafka talk in versions that we speak. The first line printed is the port that it listens on.
"""

import re
import socket
import socketserver
import struct
import sys
import threading
from pathlib import Path
from typing import BinaryIO

API_VERSIONS = 18
DECLARATION = re.compile(r'\.key = (\d+),\s+\.name = "[^"]+",\s+\.versions = \{\d+, (\d+)\}')
NEWEST = {
    int(key): int(version)
    for header in (Path(__file__).parents[2] / "common/protocol").glob("*.h")
    for key, version in DECLARATION.findall(header.read_text())
}
BROKER_PORT = int(sys.argv[1])
printing = threading.Lock()


def read_frame(stream: BinaryIO) -> bytes:
    size = stream.read(4)
    return size and size + stream.read(int.from_bytes(size, "big"))


def lower_versions(response: bytes) -> bytes:
    """Edits the answer to ApiVersions 3 or later: an entry is three shorts and a tag count."""
    edited = bytearray(response)
    first = 11
    for at in range(first, first + 7 * (response[first - 1] - 1), 7):
        key, _, newest = struct.unpack_from(">hhh", response, at)
        struct.pack_into(">h", edited, at + 4, min(newest, NEWEST.get(key, newest)))
    return bytes(edited)


def address(port: int) -> bytes:
    return b"127.0.0.1" + port.to_bytes(4, "big")


class Relay(socketserver.StreamRequestHandler):
    def handle(self) -> None:
        with socket.create_connection(("127.0.0.1", BROKER_PORT)) as broker:
            answers = broker.makefile("rb")
            while request := read_frame(self.rfile):
                broker.sendall(request)
                response = read_frame(answers)
                key, version = struct.unpack_from(">hh", request, 4)
                if version <= NEWEST.get(key, -1):
                    with printing:
                        print(request.hex(), response.hex(), flush=True)
                if key == API_VERSIONS:
                    response = lower_versions(response)
                own_port = self.server.server_address[1]
                self.wfile.write(response.replace(address(BROKER_PORT), address(own_port)))


with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as server:
    print(server.server_address[1], flush=True)
    server.serve_forever()
