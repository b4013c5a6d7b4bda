"""A client written from docs/protocol.md with nothing but msgpack. It prints y = 2 A x - y."""

import os
import socket
import struct
from typing import Any

import msgpack

REQUEST, REPLY = 0, 1
PIECE = 1 << 20
FORMATS = {"i32": "i", "i64": "q", "f64": "d"}


class Client:
    def __init__(self, path: str) -> None:
        self.socket = socket.socket(socket.AF_UNIX, socket.SOCK_STREAM)
        self.socket.connect(path)
        self.unpacker = msgpack.Unpacker()
        self.last_id = 0

    def receive(self) -> Any:
        while (message := next(self.unpacker, None)) is None:
            data = self.socket.recv(1 << 16)
            if not data:
                raise ConnectionError("lkd closed the connection")
            self.unpacker.feed(data)
        return message

    def call(self, method: str, *params: Any) -> Any:
        self.last_id += 1
        self.socket.sendall(msgpack.packb([REQUEST, self.last_id, method, params]))
        message = self.receive()
        if message[:2] != [REPLY, self.last_id] or message[2] is not None:
            raise RuntimeError(f"{method}: {message}")
        return message[3]

    def upload(self, element: str, values: list[int]) -> int:
        handle = self.call("create", "buffer", {"element": element, "length": len(values)})["handle"]
        data = struct.pack(f"={len(values)}{FORMATS[element]}", *values)
        for offset in range(0, len(data), PIECE):
            self.call("write", handle, offset, data[offset : offset + PIECE])
        return handle


def main() -> None:
    lkd = Client(os.environ["LK_SOCKET"])
    assert lkd.call("version")["protocol"] >= 1

    # [1 0 2 0]
    # [0 0 0 0]
    # [0 3 4 5]
    csr = {
        "rows": 3,
        "cols": 4,
        "offsets": lkd.upload("i64", [0, 2, 2, 5]),
        "columns": lkd.upload("i32", [0, 2, 1, 2, 3]),
        "values": lkd.upload("f64", [1, 2, 3, 4, 5]),
    }
    a = lkd.call("create", "matrix", csr)
    assert a["properties"].items() >= {"rows": 3, "cols": 4, "entries": 5, "precision": "f64"}.items()
    x = lkd.upload("f64", [1, 10, 100, 1000])
    y = lkd.upload("f64", [1, 2, 3])

    step = {"kind": "spmv", "args": {"a": a["handle"], "x": x, "y": y, "alpha": {"input": 0}, "beta": -1}}
    plan = lkd.call("plan", [step], {"partition": "control"})["handle"]
    assert lkd.call("run", plan, {"inputs": [2]})["status"] == 0
    print(*struct.unpack("=3d", lkd.call("read", y, 0, 3 * 8)))


if __name__ == "__main__":
    main()
