"""Objects, kinds and crowds. A case sets the scene in a fresh daemon, and gives the work to be measured."""

import itertools
import math
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import msgpack
import numpy as np
from measure import CASES, SOCKET, Case, Client, Cost, daemon

Work = Callable[[], object]
Scene = Callable[[Client, int], Work]

N = 200_000
PIECE = 1 << 20
NOOP = [{"kind": "noop"}]
ENDLESS = [{"kind": "noop", "repeat": 2**32 - 1}]


def add(name: str, n: int, scene: Scene) -> None:
    def costs(n: int, runs: int) -> Iterator[Cost]:
        for _ in range(runs):
            with daemon() as lkd:
                yield lkd.cost_of(scene(lkd.client, n))

    CASES.append(Case(name, n, costs))


def create(lk: Client, type_name: str, **arguments: Any) -> int:
    return lk.call("create", type_name, arguments)["handle"]


def zeros(lk: Client, length: int, element: str = "f64") -> int:
    return create(lk, "buffer", element=element, length=length)


def upload(lk: Client, values: Any, element: str = "i32") -> int:
    data = np.asarray(values).astype(f"{element[0]}{int(element[1:]) // 8}").tobytes()
    handle = zeros(lk, np.size(values), element)
    for at in range(0, len(data), PIECE):
        lk.call("write", handle, at, data[at : at + PIECE])
    return handle


def drawn(n: int, below: int, seed: int = 1) -> np.ndarray:
    return np.random.default_rng(seed).integers(0, below, n)


def run(lk: Client, steps: list[dict]) -> None:
    assert lk.call("run", lk.call("plan", steps)["handle"])["status"] == 0


def job(lk: Client, kind: str, repeat: int = 1, **arguments: Any) -> Work:
    """Planning counts too. A kind that is over before a worker has gone back to sleep is repeated."""
    return partial(run, lk, [{"kind": kind, "args": arguments, "repeat": repeat}])


# ---- Matrices and graphs, each of n entries or arcs between n rows or vertices ----

PATTERNS = {
    "scattered": lambda n: (drawn(n, n, 1), drawn(n, n, 2)),
    "one long row": lambda n: (np.zeros(n), drawn(n, n)),
    "one long column": lambda n: (drawn(n, n), np.zeros(n)),
    "one entry many times": lambda n: (np.zeros(n), np.ones(n)),
    "a path": lambda n: (np.arange(n), np.minimum(np.arange(n) + 1, n - 1)),
}


def matrix(pattern: str, lk: Client, n: int) -> Work:
    rows, columns = (upload(lk, indices) for indices in PATTERNS[pattern](n))
    return partial(
        create, lk, "matrix", rows=n, cols=n, row_indices=rows, columns=columns, values=zeros(lk, n)
    )


def graph(pattern: str, lk: Client, n: int, **more: Any) -> Work:
    tails, heads = (upload(lk, indices) for indices in PATTERNS[pattern](n))
    return partial(create, lk, "graph", vertices=n, to=heads, **{"from": tails}, **more)


def spmv(pattern: str, lk: Client, n: int, **more: Any) -> Work:
    return job(lk, "spmv", 5, a=matrix(pattern, lk, n)(), x=zeros(lk, n), y=zeros(lk, n), **more)


def bfs(pattern: str, lk: Client, n: int, **more: Any) -> Work:
    arcs = graph(pattern, lk, n, undirected="yes")()
    return job(lk, "bfs", graph=arcs, depths=zeros(lk, n, "i32"), parents=zeros(lk, n, "i32"), **more)


for pattern in PATTERNS:
    add(f"matrix, {pattern}", N, partial(matrix, pattern))
    add(f"graph, {pattern}", N, partial(graph, pattern))
    add(f"spmv, {pattern}", N, partial(spmv, pattern))
    add(f"bfs, {pattern}", N, partial(bfs, pattern))


def scattered(lk: Client, n: int) -> int:
    return matrix("scattered", lk, n)()


def permuted(lk: Client, n: int, a: int) -> Work:
    return partial(create, lk, "matrix", a=a, order=upload(lk, np.random.default_rng(1).permutation(n)))


def permute(lk: Client, n: int) -> Work:
    a = scattered(lk, n)
    return job(lk, "permute", a=a, b=permuted(lk, n, a)())


def with_ids(lk: Client, n: int) -> Work:
    return graph("a path", lk, n, ids=upload(lk, np.arange(n)[::-1] << 40, "i64"))


add("matrix, dense", N, lambda lk, n: partial(create, lk, "matrix", rows=4, cols=n, values=zeros(lk, 4 * n)))
add("matrix, permuted", N, lambda lk, n: permuted(lk, n, scattered(lk, n)))
add("graph, ids 2^40 apart", N, with_ids)
add("spmv, transposed", N, partial(spmv, "scattered", transpose="yes"))
add("bfs, one source many times", N, lambda lk, n: bfs("one long row", lk, n, sources=zeros(lk, n, "i32")))
add("permute", N, permute)
add("set_values", N, lambda lk, n: job(lk, "set_values", a=scattered(lk, n), values=zeros(lk, n)))
add("entries", N, lambda lk, n: job(lk, "entries", a=scattered(lk, n), values=zeros(lk, n)))
add("diagonal", N, lambda lk, n: job(lk, "diagonal", a=scattered(lk, n), y=zeros(lk, n)))
add(
    "vertex_ids",
    4 * N,
    lambda lk, n: job(lk, "vertex_ids", 20, graph=with_ids(lk, n)(), ids=zeros(lk, n, "i64")),
)

# ---- Arrays. At n they are too large for the caches already ----

LONG = 4_000_000


def on_two(kind: str, lk: Client, n: int, **more: Any) -> Work:
    return job(lk, kind, 3, x=zeros(lk, n), y=zeros(lk, n), **more)


def transpose(rows: int, cols: int, lk: Client) -> Work:
    return on_two("transpose", lk, rows * cols, rows=rows, cols=cols)


add("buffer", LONG, lambda lk, n: partial(zeros, lk, n))
add("fill", LONG, lambda lk, n: job(lk, "fill", 3, y=zeros(lk, n)))
for kind in "copy", "dot", "axpy":
    add(kind, LONG, partial(on_two, kind))
add("transpose, square", LONG // 4, lambda lk, n: transpose(math.isqrt(n), math.isqrt(n), lk))
add("transpose, two columns", LONG // 4, lambda lk, n: transpose(n // 2, 2, lk))
add("sort, random", N, lambda lk, n: job(lk, "sort", keys=upload(lk, drawn(n, 2**62), "i64")))
add("sort, equal", N, lambda lk, n: job(lk, "sort", keys=zeros(lk, n), values=zeros(lk, n)))


def nbody(lk: Client, bodies: int, steps: int) -> Work:
    return job(lk, "nbody", bodies=upload(lk, drawn(7 * bodies, 1000), "f64"), dt=1e-3, steps=steps)


add("nbody, pairs", 4_000_000, lambda lk, n: nbody(lk, math.isqrt(n), 1))
add("nbody, steps", 1_000, lambda lk, n: nbody(lk, 64, n))

# ---- Poisson problems of about n points ----


def prime_from(n: int) -> int:
    return next(p for p in range(n, 2 * n) if all(p % d for d in range(2, math.isqrt(p) + 1)))


def smooth_side(points: float) -> int:
    """A transform's time depends on the factors of the side plus one, so both sizes must have small ones."""
    return next(side for side in itertools.count(int(points)) if 30**20 % (side + 1) == 0)


PROBLEMS = {
    "square": lambda n: dict.fromkeys(["n0", "n1"], smooth_side(n ** (1 / 2))),
    "cube": lambda n: dict.fromkeys(["n0", "n1", "n2"], smooth_side(n ** (1 / 3))),
    "prime sides": lambda n: dict.fromkeys(["n0", "n1"], prime_from(math.isqrt(n))),
    "one long periodic line": lambda n: dict(n0=1, n1=prime_from(n), boundary1="periodic"),
    "many small grids": lambda n: dict(n0=5, n1=5, count=n // 25),
    "BCR (8 times)": lambda n: dict(n0=2 ** int(math.log2(n / 255)) - 1, n1=255, method="bcr2"),
}


def poisson(shape: str, lk: Client, n: int) -> Work:
    problem = PROBLEMS[shape](n)
    f = zeros(lk, math.prod(problem.get(key, 1) for key in ("n0", "n1", "n2", "count")))
    return lambda: job(lk, "poisson", solver=create(lk, "solver", **problem), f=f)()


for shape in PROBLEMS:
    add(f"solver and poisson, {shape}", 140_000, partial(poisson, shape))

# ---- Populations ----


def evolve(lk: Client, generations: int = 3, **population: Any) -> Work:
    return lambda: job(lk, "ga", population=create(lk, "population", **population), generations=generations)()


def tours(lk: Client, n: int) -> Work:
    cities = math.isqrt(n)
    x = drawn(cities, 10**6)
    return evolve(lk, fitness="tsp", genes=cities, size=16, distances=upload(lk, abs(x - x[:, None])))


def ask_and_tell(lk: Client, n: int) -> Work:
    population = create(lk, "population", genes=8, size=n, low=0, high=1)
    genomes, fitness = {"genomes": zeros(lk, 8 * n)}, {"fitness": zeros(lk, n)}
    steps = [("ga_ask", genomes), ("ga_tell", fitness)] * 2 + [("ga_read", genomes), ("ga_put", genomes)]
    return partial(
        run, lk, [{"kind": kind, "args": {"population": population} | args} for kind, args in steps]
    )


add("population and ga, individuals", 6_500, lambda lk, n: evolve(lk, fitness="sphere", genes=32, size=n))
add(
    "population and ga, equal fitnesses",
    6_500,
    lambda lk, n: evolve(lk, 30, fitness="onemax", genes=1, size=n),
)
add("population and ga, genes", 1_600, lambda lk, n: evolve(lk, fitness="sphere", genes=n, size=128))
add(
    "population and ga, islands",
    100,
    lambda lk, n: evolve(lk, fitness="sphere", genes=32, size=64 * n, islands=n),
)
add("population and ga, generations", 1_000, lambda lk, n: evolve(lk, n, fitness="sphere", genes=8, size=64))
add("population and ga, distances", 400_000, tours)
add("ga_ask, ga_tell, ga_read, ga_put", 20_000, ask_and_tell)

# ---- Crowds ----


def ask(lk: Client, requests: list[tuple]) -> None:
    lk.socket.sendall(b"".join(msgpack.packb([0, 0, method, params]) for method, *params in requests))


def call_all(lk: Client, requests: list[tuple]) -> list[Any]:
    """Asks ahead, so that lkd does not spend its time waiting."""
    replies = []
    for at in range(0, len(requests), 100):
        ask(lk, requests[at : at + 100])
        replies += [lk.receive() for _ in requests[at : at + 100]]
    assert not any(error for _, _, error, _ in replies)
    return [result for *_, result in replies]


def await_status(lk: Client, key: str, wanted: int) -> None:
    while lk.call("status")[key] != wanted:
        time.sleep(0.01)


def handles(request: tuple, lk: Client, n: int) -> Work:
    return lambda: call_all(lk, [("free", made["handle"]) for made in call_all(lk, [request] * n)])


def left_behind(lk: Client, n: int) -> Work:
    other = Client(SOCKET)
    call_all(other, [("plan", NOOP)] * n)
    return lambda: (other.socket.close(), await_status(lk, "plans", 0))


def names(lk: Client, n: int) -> Work:
    buffer = zeros(lk, 1)
    keep = [("keep", buffer, f"n{i}") for i in range(n)]
    return partial(call_all, lk, [*keep, ("objects",), *[("drop", name) for *_, name in keep]])


def connections(lk: Client, n: int) -> Work:
    def work() -> None:
        clients = [Client(SOCKET) for _ in range(n)]
        for request in ("ring",), ("plan", NOOP):
            for client in clients:
                ask(client, [request])
            assert not any(client.receive()[2] for client in clients)
        for client in clients:
            client.socket.close()
        await_status(lk, "connections", 1)

    return work


def queued(lk: Client, n: int) -> Work:
    plan = lk.call("plan", ENDLESS)["handle"]

    def work() -> None:
        ask(lk, [("run", plan)] * n + [("jobs",), ("cancel", {"all": True})])
        assert not any(lk.receive()[2] for _ in range(n + 2))

    return work


def detached(lk: Client, n: int) -> Work:
    plans = call_all(lk, [("plan", ENDLESS)] * n)

    def work() -> None:
        jobs = call_all(lk, [("detach", plan["handle"]) for plan in plans])
        call_all(lk, [("jobs",), *[("forget", job["id"]) for job in jobs]])
        await_status(lk, "plans", 0)

    return work


def planned(lk: Client, steps: list[dict]) -> Work:
    return partial(call_all, lk, [("plan", steps)] * 100)


def axpy(lk: Client) -> dict:
    return {"kind": "axpy", "args": {"x": zeros(lk, 1), "y": zeros(lk, 1), "d": zeros(lk, 1)}}


add("many buffers", 1_600, partial(handles, ("create", "buffer", {"length": 64})))
add("many shared buffers", 800, partial(handles, ("create", "buffer", {"length": 64, "place": "shared"})))
add("many plans", 1_600, partial(handles, ("plan", NOOP)))
add("many plans, left behind", 1_600, left_behind)
add("many names", 1_600, names)
add("many connections", 200, connections)
add("many queued jobs", 100, queued)
add("many detached jobs", 100, detached)
add("many steps", 25, lambda lk, n: planned(lk, [axpy(lk) for _ in range(n)]))
add("many formulas", 25, lambda lk, n: planned(lk, [{"set": "a = 1" + " + 2" * 50}] * n + NOOP))
add("many repeats", 100_000, lambda lk, n: job(lk, "noop", n))
