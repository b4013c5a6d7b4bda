"""
Times turns between PyTorch and lkd on one tensor: a kernel of PyTorch's, a wait for its stream, and a
4,096-row SpMV. Run it as `lkd --sms 8 --idle never -- python tensor.py`, with MPS and without.
"""

import functools
from collections.abc import Callable

import numpy as np
import torch
from harness import in_turns, show, stencil, time_batch

import lkd


def main() -> None:
    a = stencil()
    with lkd.connect() as lk:
        x, y = lk.to_device(np.linspace(1, 2, a.shape[1])), lk.device(a.shape[0])
        plan = lk.plan("spmv", a=lk.matrix(a), x=x, y=y)
        tx, ty, stream = torch.from_dlpack(x), torch.from_dlpack(y), torch.cuda.current_stream()

        def own_part() -> None:
            torch.cos(ty, out=tx)
            stream.synchronize()

        def turn() -> None:
            own_part()
            plan.run()

        parts: dict[str, Callable[[], object]] = {
            "PyTorch's kernel and the wait": own_part,
            "The job": plan.run,
            "Both, in turns": turn,
        }
        times = in_turns({name: functools.partial(time_batch, part) for name, part in parts.items()}, 1)
        np.testing.assert_allclose(ty.cpu().numpy(), a @ tx.cpu().numpy(), rtol=0, atol=1e-12)
        show(f"On {lk.query('status')['device']}", times)


if __name__ == "__main__":
    main()
