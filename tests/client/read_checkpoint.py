"""Reads a checkpoint of reals by docs/checkpoints.md alone, and prints a little of it."""

import struct
import sys

import msgpack

with open(sys.argv[1], "rb") as stream:
    packed = stream.read()
file = msgpack.unpackb(packed)
assert list(file) == ["format", "version", "checksum", "body"]
assert msgpack.packb(file) == packed

checksum = 0xCBF29CE484222325
for byte in file["body"]:
    checksum = (checksum ^ byte) * 0x100000001B3 % 2**64
assert checksum == file["checksum"]

body = msgpack.unpackb(file["body"])
problem = body["problem"]
genomes = list(struct.iter_unpack(f"<{problem['genes']}d", body["genomes"]))
scores = struct.unpack(f"<{problem['size']}d", body["scores"])
assert len(genomes) == problem["size"]
for genome, score in zip(genomes, scores, strict=False):
    assert abs(sum(gene * gene for gene in genome) - score) < 1e-9

generations = [int(row[0]) for row in struct.iter_unpack("<5d", body["statistics"])]
print(file["format"], file["version"], problem["fitness"], problem["element"], problem["elites"])
print(body["generation"], generations, struct.unpack("<4d", body["bounds"]))
