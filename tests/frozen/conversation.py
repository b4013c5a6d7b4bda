"""
A transcript of one connection:

    > MESSAGE    what the next line says, for people and for recording
    = HEX        the bytes that are sent. $name is a handle or an id from an answer, as a MessagePack integer
    < PATTERN    the reply with that id, or the next notification
    + N          how many descriptors came with it
"""

import json
import os
import socket

import msgpack
import pattern
from transcript import PATIENCE_S, Broken, Player

REPLY = 1


def hexadecimal(message):
    """In the shortest encodings, as liblk packs."""
    packer = msgpack.Packer()
    if isinstance(message, dict):
        parts = [part for pair in message.items() for part in pair]
        return packer.pack_map_header(len(message)).hex() + "".join(map(hexadecimal, parts))
    if isinstance(message, list):
        return packer.pack_array_header(len(message)).hex() + "".join(map(hexadecimal, message))
    if pattern.is_marked(message, "$"):
        return f" {message} "
    return packer.pack(pattern.pack(*pattern.packed(message)) if pattern.packed(message) else message).hex()


class Conversation(Player):
    def start(self, options):
        super().start(options)
        self.connection = self.scene.enter_context(socket.socket(socket.AF_UNIX))
        self.connection.settimeout(PATIENCE_S)
        self.connection.connect(self.socket)
        self.unpacker, self.arrived, self.descriptors = msgpack.Unpacker(), [], 0

    def send(self, text):
        self.descriptors = 0
        parts = (msgpack.packb(self.names[w[1:]]) if w[0] == "$" else bytes.fromhex(w) for w in text.split())
        self.connection.sendall(b"".join(parts))

    def receive(self, head):
        """The reply to a `run` may come before or after that to a later request."""
        while not (found := [message for message in self.arrived if message[: len(head)] == head]):
            data, descriptors, _, _ = socket.recv_fds(self.connection, 1 << 16, 8)
            if not data:
                raise Broken(f"lkd closed the connection after {self.arrived}")
            for descriptor in descriptors:
                os.close(descriptor)
            self.descriptors += len(descriptors)
            self.unpacker.feed(data)
            self.arrived += self.unpacker
        self.arrived.remove(found[0])
        return found[0]

    def take(self, mark, text):
        if mark == ">" and self.recording:
            spelt = " ".join(hexadecimal(json.loads(text)).split())
            self.send(spelt)
            return [f"> {text}", f"= {spelt}"]
        if mark == "=":
            is_stale = self.recording and self.lines[-1].startswith("=")
            return [] if is_stale else self.send(text)
        if mark == "<":
            wanted = json.loads(text)
            message = self.receive(wanted[: 2 if wanted[0] == REPLY else 1])
            if wanted[0] == REPLY and wanted[2] is None and message[2] is not None:
                raise Broken(f"the request fails with {message[2]}")
            return [f"< {self.expect(text, message)}"]
        if mark == "+" and self.descriptors != int(text):
            raise Broken(f"{self.descriptors} descriptors came, not {text}")
        return None
