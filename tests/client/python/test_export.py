"""Device buffers as other libraries' arrays: NumPy's on the CPU, and PyTorch's and CuPy's on a GPU."""

import concurrent.futures
import gc
import getpass
import subprocess
import sys

import numpy as np
import pytest
import scipy.sparse as sp
from processes import open_descriptors, python

import lkd

MIB = 2**20


@pytest.fixture
def on_gpu(backend):
    if backend != "cuda":
        pytest.skip("is for the CUDA back end")


@pytest.fixture
def torch(on_gpu):
    return pytest.importorskip("torch")


@pytest.fixture
def cupy(on_gpu):
    return pytest.importorskip("cupy")


@pytest.fixture
def view(backend):
    """DLPack's consumer for this back end."""
    return np.from_dlpack if backend == "cpu" else pytest.importorskip("cupy").from_dlpack


@pytest.mark.parametrize("dtype", ["u1", "i4", "i8", "f4", "f8", "c16"])
def test_a_view_shows_what_jobs_write(lk, view, dtype):
    buffer = lk.device((2, 3), dtype)
    array = view(buffer)
    assert array.dtype == dtype and array.tolist() == [[0] * 3] * 2
    lk.plan("fill", y=buffer, value=7).run()
    assert array.tolist() == [[7] * 3] * 2


def test_a_view_outlives_its_buffer_its_client_and_the_daemon(own_daemon, view):
    daemon = own_daemon()
    with lkd.connect(daemon.socket) as lk:
        array = view(lk.to_device([1.0, 2.0, 3.0]))[1:]
    del lk
    gc.collect()
    daemon.process.terminate()
    assert daemon.process.wait() == 0
    assert array.tolist() == [2, 3]


def test_memory_counts_against_the_quota_until_its_last_view_has_gone(own_daemon, view):
    daemon = own_daemon(f"[quota {getpass.getuser()}]\ndevice-memory = 13MiB\n")
    with lkd.connect(daemon.socket) as first:
        array = view(first.device(8 * MIB, "u1"))
    with lkd.connect(daemon.socket) as lk:
        with pytest.raises(lkd.OverLimit, match="device-memory"):
            lk.device(8 * MIB, "u1")
        del array
        assert lk.device(8 * MIB, "u1").nbytes == 8 * MIB


def test_views_and_unused_capsules_leave_nothing_behind(lk, view, eventually):
    view(lk.device(1))
    before = open_descriptors()
    for _ in range(20):
        view(lk.device(1))
        lk.device(0).__dlpack__()
    assert open_descriptors() == before
    eventually(lambda: lk.query("status")["objects"] == 0)


def test_a_finaliser_in_a_cycle_can_still_use_a_view(lk, backend):
    program = (
        f"import gc, lkd, {'numpy' if backend == 'cpu' else 'cupy'} as arrays\n"
        "class Robot:\n"
        "    def __del__(self): print(arrays.from_dlpack(self.buffer).tolist())\n"
        "buffer = lkd.connect().to_device([7]); buffer.__dlpack__()\n"
        "robot = Robot(); robot.buffer, robot.itself = buffer, robot\n"
        "del buffer, robot; gc.collect()"
    )
    outcome = python(program)
    assert (outcome.stdout, outcome.stderr, outcome.returncode) == ("[7]\n", "", 0)


def test_python_exits_quietly_with_an_export_that_outlasts_its_modules(lk):
    program = "import lkd, os; os.kept = lkd.connect().device(1); os.kept.__dlpack__()"
    outcome = python(program)
    assert (outcome.stderr, outcome.returncode) == ("", 0)


def test_threads_that_export_at_once_share_one_mapping(lk):
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        for _ in range(20):
            buffer = lk.device(1)
            assert len(set(pool.map(lambda each: each._export, [buffer] * 4))) == 1


def test_a_forked_child_keeps_no_gpu_memory_charged(lk, on_gpu, eventually):
    program = (
        "import lkd, os, sys\n"
        "buffer = lkd.connect().device(1); buffer.__dlpack__()\n"
        "if os.fork(): del buffer; print(flush=True)\n"
        "sys.stdin.read()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as child:
        assert child.stdout.readline() == b"\n"
        eventually(lambda: lk.query("status")["objects"] == 0)


def test_a_buffer_that_is_not_exportable_says_so(lk, view):
    with pytest.raises(lkd.BadArgument, match="not made exportable"):
        view(lk.device(4, exportable=False))


def test_only_a_gpus_buffer_claims_to_be_cudas(lk, backend):
    assert hasattr(lk.device(4), "__cuda_array_interface__") == (backend == "cuda")


def test_a_tensor_goes_through_a_product_and_back_without_a_copy_to_the_host(lk, rng, torch):
    a = sp.random(5000, 4000, 0.002, "csr", random_state=1)
    x, y = lk.device(4000), lk.device(5000)
    plan = lk.plan("spmv", a=lk.matrix(a), x=x, y=y)
    tx, ty, dense = torch.from_dlpack(x), torch.from_dlpack(y), torch.from_numpy(a.toarray()).cuda()
    assert tx.is_cuda and tx.data_ptr() == x.__cuda_array_interface__["data"][0]
    assert lk.query("status")["shared_bytes"] == 0
    worst = torch.zeros((), dtype=torch.float64, device="cuda")
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        for _ in range(20):
            tensor = torch.randn(4000, dtype=torch.float64, device="cuda")
            tx.copy_(tensor)
            torch.cuda.current_stream().synchronize()
            plan.run()
            worst = torch.maximum(worst, (ty - dense @ tensor).abs().max())
        torch.cuda.synchronize()
    copies = {event.name.split()[1] for event in profile.events() if event.name.startswith("Memcpy")}
    assert copies == {"DtoD"}
    assert worst.item() < 1e-12 and ty.abs().max().item() > 1


def test_cupy_and_pytorch_share_one_buffer_by_the_array_interface(lk, torch, cupy):
    buffer = lk.device((2, 2), "f4")
    array, tensor = cupy.asarray(buffer), torch.as_tensor(buffer, device="cuda")
    array[0] = 3
    cupy.cuda.get_current_stream().synchronize()
    assert lk.plan("dot", x=buffer, y=buffer).run().results == {"dot": 18}
    del buffer, array
    gc.collect()
    assert tensor.tolist() == [[3, 3], [0, 0]]


def test_a_tensor_of_pytorchs_own_is_refused(lk, torch):
    with pytest.raises(TypeError, match="Tensor, in memory that the daemon cannot reach"):
        lk.plan("fill", y=torch.zeros(4, device="cuda"))


def test_python_exits_cleanly_with_tensors_alive(lk, torch):
    program = (
        "import lkd, torch; t = torch.from_dlpack(lkd.connect().device(9)); t += 1; print(t.sum().item())"
    )
    outcome = python(program)
    assert (outcome.stdout, outcome.stderr, outcome.returncode) == ("9.0\n", "", 0)
