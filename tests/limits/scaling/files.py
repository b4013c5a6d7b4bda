"""Readers and generators. A case writes its input, and gives the command that reads it."""

import gzip
import io
import math
import tarfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
from measure import CASES, Case, Cost, cost_of_command, daemon

MATRIX = "lkctl load a {} --as matrix"
GRAPH = "lkctl load a {} --as graph"
ARRAY = "lkctl load a {} --as array"
TOUR = "lkctl submit ga {} --population 2 --generations 1 --local-search off"


def add(name: str, n: int, prepare: Callable[[int], str]) -> None:
    def costs(n: int, runs: int) -> Iterator[Cost]:
        command = prepare(n)
        for _ in range(runs):
            with daemon():
                yield cost_of_command(command)

    def beyond_starting(n: int, runs: int) -> Iterator[Cost]:
        start = Cost.least(costs(4, runs))
        for cost in costs(n, runs):
            yield Cost(cost.seconds - start.seconds, cost.bytes - start.bytes)

    CASES.append(Case(f"read {name}", n, beyond_starting))


def add_text(name: str, n: int, command: str, path: str, text: Callable[[int], str]) -> None:
    def prepare(n: int) -> str:
        data = text(n).encode()
        Path(path).write_bytes(gzip.compress(data, 1) if path.endswith(".gz") else data)
        return command.format(path)

    add(name, n, prepare)


def drawn(n: int, below: int, seed: int) -> np.ndarray:
    return np.random.default_rng(seed).integers(1, below + 1, n, dtype=np.uint64)


def scattered(n: int) -> tuple[np.ndarray, np.ndarray]:
    return drawn(n, n // 4, 1), drawn(n, n // 4, 2)


def lines(form: str, *columns: Iterable[int]) -> str:
    return "".join(map(form.format, *(np.asarray(column).tolist() for column in columns)))


def mtx(side: int, rows: Iterable[int], columns: Iterable[int], symmetry: str = "general") -> str:
    body = lines("{} {} 1.5\n", rows, columns)
    count = body.count("\n")
    return f"%%MatrixMarket matrix coordinate real {symmetry}\n{side} {side} {count}\n{body}"


def metis(edges: int, lists: list[str]) -> str:
    return f"{len(lists)} {edges}\n" + "\n".join(lists) + "\n"


def cities(n: int) -> str:
    count = math.isqrt(n)
    points = lines("{} {} {}\n", range(1, count + 1), drawn(count, 10**6, 1), drawn(count, 10**6, 2))
    return f"DIMENSION: {count}\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n{points}"


def distances(n: int) -> str:
    count = math.isqrt(n)
    head = "EDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\nEDGE_WEIGHT_SECTION\n"
    return f"DIMENSION: {count}\n{head}" + "7 " * count**2


N = 100_000
BANNER = "%%MatrixMarket matrix array real general\n"
TEXTS = {
    (MATRIX, "a.mtx"): {
        "mtx, scattered": lambda n: mtx(n // 4, *scattered(n)),
        "mtx, one long row": lambda n: mtx(n, [1] * n, drawn(n, n, 1)),
        "mtx, one long row, falling": lambda n: mtx(n, [1] * n, range(n, 0, -1)),
        "mtx, one entry many times": lambda n: mtx(2, [1] * n, [2] * n),
        "mtx, a symmetric arrow": lambda n: mtx(n, range(n, 0, -1), [1] * n, "symmetric"),
        "mtx, empty rows": lambda n: mtx(4 * n, [1], [1]),
        "mtx, an array": lambda n: f"{BANNER}{n // 4} 4\n" + "1.5\n" * n,
        "mtx, many comments": lambda n: BANNER + "% a remark\n" * n + "1 1\n1\n",
        "mtx, one long comment": lambda n: BANNER + "% a remark" * 10 * n + "\n1 1\n1\n",
    },
    (MATRIX, "a.mtx.gz"): {"mtx, gzipped": lambda n: mtx(n // 4, *scattered(n))},
    (MATRIX, "a.csv"): {"table, square": lambda n: ("1.5," * math.isqrt(n) + "1\n") * math.isqrt(n)},
    (ARRAY, "a.csv"): {
        "table, one column": lambda n: "1.5\n" * n,
        "table, one long line": lambda n: "1.5," * n + "1\n",
        "table, one long quoted line": lambda n: '"1.5",' * n + '"1"\n',
        "table, one long header": lambda n: "name," * n + "z\n" + "1.5," * n + "1\n",
        "table, many titles": lambda n: "A title\n" * n + "1\n2\n",
        "table, many blank lines": lambda n: "1\n" + "\r\n" * 4 * n + "2\n",
        "table, one long number": lambda n: "0." + "3" * 10 * n + "\n",
        "table, many blanks": lambda n: "1" + " " * 10 * n + "2\n",
    },
    (ARRAY, "a.txt"): {
        "table, one long line with blanks": lambda n: "1.5 " * n + "\n",
        "table, one long complex line": lambda n: "1+2j " * n + "\n",
    },
    ("lkctl submit sort {}", "a.txt"): {"table, integers": lambda n: lines("{}\n", drawn(n, 2**62, 1))},
    (GRAPH, "a.edges"): {
        "edges, scattered": lambda n: "from to\n" + lines("{} {}\n", *scattered(n)),
        "edges, a path": lambda n: "from to\n" + lines("{} {}\n", range(n), range(1, n + 1)),
        "edges, a star": lambda n: "from to\n" + lines("0 {}\n", range(n, 0, -1)),
        "edges, one many times": lambda n: "from to\n" + "1 2\n" * n,
        "edges, ids over 64 bits": lambda n: "from to\n"
        + lines("{} {}\n", drawn(n, 2**63, 1), drawn(n, 2**63, 2)),
        "edges, ids 2^40 apart": lambda n: "from to\n" + lines("{} {}\n", *(c << 40 for c in scattered(n))),
        "edges, close ids and a far one": lambda n: f"from to\n0 {2**63}\n" + lines("{} {}\n", *scattered(n)),
    },
    (GRAPH, "a.gr"): {"DIMACS": lambda n: f"p sp {n // 4} {n}\n" + lines("a {} {} 1\n", *scattered(n))},
    (GRAPH, "a.graph"): {
        "METIS, a ring": lambda n: metis(n, [f"{(v - 1) % n + 1} {(v + 1) % n + 1}" for v in range(n)]),
        "METIS, a star": lambda n: metis(n, [lines("{} ", range(n + 1, 1, -1)), *["1"] * n]),
    },
}
for (command, path), texts in TEXTS.items():
    for name, text in texts.items():
        add_text(name, N, command, path, text)

# Here n counts distances, as the problem's matrix does.
add_text("TSPLIB, coordinates", 4 * N, TOUR, "a.tsp", cities)
add_text("TSPLIB, distances in one line", 4 * N, TOUR, "a.tsp", distances)

CHECK = "lkd --check-config {}"
add_text("configuration, comments", 50_000, CHECK, "a.conf", lambda n: "#\n" * n)
add_text("configuration, users", 409, CHECK, "a.conf", lambda n: lines("[quota {}]\njobs = 1\n", range(n)))


def npy(order: str) -> Callable[[int], str]:
    def prepare(n: int) -> str:
        np.save("a.npy", np.ones((math.isqrt(n),) * 2, order=order))
        return MATRIX.format("a.npy")

    return prepare


def npz(form: str, arrays: Callable[[int], dict]) -> Callable[[int], str]:
    def prepare(n: int) -> str:
        np.savez("a.npz", format=form.encode(), **arrays(n))
        return MATRIX.format("a.npz")

    return prepare


def one_line(n: int) -> dict:
    return dict(shape=[n, n], indptr=[0] + [n] * n, indices=np.arange(n)[::-1], data=np.ones(n))


def coordinates(n: int) -> dict:
    rows, columns = (c.astype(np.int32) for c in scattered(n))
    return dict(shape=[n, n], row=rows, col=columns, data=np.ones(n))


def tar(n: int) -> str:
    with tarfile.open("a.tar", "w") as archive:
        for i in range(n):
            archive.addfile(tarfile.TarInfo(f"a/{i}.txt"))
        data = mtx(1, [1], [1]).encode()
        member = tarfile.TarInfo("a/a.mtx")
        member.size = len(data)
        archive.addfile(member, io.BytesIO(data))
    return MATRIX.format("a.tar")


add("npy, C order", 4 * N, npy("C"))
add("npy, Fortran order", 4 * N, npy("F"))
add("npz, csr of one row", N, npz("csr", one_line))
add("npz, csc of one column", N, npz("csc", one_line))
add("npz, coo", N, npz("coo", coordinates))
add("npz, bsr", N, npz("bsr", lambda n: one_line(n) | dict(shape=[n, 2 * n], data=np.ones((n, 1, 2)))))
add("npz, a long diagonal", N, npz("dia", lambda n: dict(shape=[n, n], offsets=[0], data=np.ones((1, n)))))
add(
    "npz, many short diagonals",
    N // 10,
    npz("dia", lambda n: dict(shape=[n, n], offsets=-np.arange(n), data=np.ones((n, 1)))),
)
add("tar, many members", 10_000, tar)

add("grid:", N, lambda n: MATRIX.format(f"grid:{n // 4}x4"))
add("fem:", N // 20, lambda n: MATRIX.format(f"fem:{n // 4}x2x2"))
add("road:", N, lambda n: GRAPH.format(f"road:{n // 4}x4"))
add("random:", N // 4, lambda n: MATRIX.format(f"random:{n}"))
add("dense:", 4 * N, lambda n: MATRIX.format(f"dense:4x{n // 4}"))
add("keys:", 4 * N, lambda n: ARRAY.format(f"keys:{n}"))
add("kronecker: (8 times)", 1 << 13, lambda n: GRAPH.format(f"kronecker:{int(math.log2(n))}"))
