"""
A product from a NumPy array to a new one, by other libraries: as people usually write it, and then with
whatever can be prepared beforehand.
"""

import warnings
from collections.abc import Callable
from typing import Any

from harness import Array

Products = dict[str, Callable[[Array], Array]]


def by_cupy(a: Any) -> Products:
    import cupy
    import cupyx
    import cupyx.cusparse
    import cupyx.scipy.sparse

    matrix, stream = cupyx.scipy.sparse.csr_matrix(a), cupy.cuda.get_current_stream()
    x_host, y_host = cupyx.zeros_pinned(a.shape[1]), cupyx.zeros_pinned(a.shape[0])
    x_card, y_card = cupy.zeros(a.shape[1]), cupy.zeros(a.shape[0])

    # CuPy refuses to call cuSPARSE while it captures a graph.
    def pinned(x: Array) -> Array:
        x_host[...] = x
        x_card.set(x_host, stream)
        cupyx.cusparse.spmv(matrix, x_card, y_card)
        y_card.get(stream, out=y_host)
        return y_host.copy()  # type: ignore[no-any-return]

    return {"CuPy": lambda x: (matrix @ cupy.asarray(x)).get(), "CuPy, pinned arrays": pinned}


def by_pytorch(a: Any) -> Products:
    import torch

    warnings.filterwarnings("ignore", "Sparse")
    matrix = torch.sparse_csr_tensor(
        a.indptr, a.indices, a.data, a.shape, device="cuda", check_invariants=True
    )
    x_pinned, y_pinned = (torch.zeros(n, dtype=matrix.dtype, pin_memory=True) for n in a.shape[::-1])
    x_card, y_card, x_host, y_host = x_pinned.cuda(), y_pinned.cuda(), x_pinned.numpy(), y_pinned.numpy()
    synchronize = torch.cuda.current_stream().synchronize

    def enqueue() -> None:
        x_card.copy_(x_pinned, non_blocking=True)
        torch.addmv(y_card, matrix, x_card, beta=0, out=y_card)
        y_pinned.copy_(y_card, non_blocking=True)

    def around(start: Callable[[], None]) -> Callable[[Array], Array]:
        def product(x: Array) -> Array:
            x_host[...] = x
            start()
            synchronize()
            return y_host.copy()  # type: ignore[no-any-return]

        return product

    enqueue()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        enqueue()
    return {
        "PyTorch": lambda x: (matrix @ torch.from_numpy(x).cuda()).cpu().numpy(),
        "PyTorch, pinned arrays": around(enqueue),
        "PyTorch, pinned arrays in a CUDA graph": around(graph.replay),
    }


ON_GPU = {"cupy": by_cupy, "torch": by_pytorch}
