"""Connecting, closing, names, partitions and policies."""

import copy
import gc
import pickle
import time

import numpy as np
import pytest
from processes import open_descriptors, python

import lkd


def test_a_missing_library_says_how_to_get_it(tmp_path):
    outcome = python("import lkd; print('imported'); lkd.connect()", LK_LIBRARY=str(tmp_path / "liblk.so.0"))
    assert outcome.stdout == "imported\n"
    assert "lkd.NoLibrary: cannot load liblk" in outcome.stderr
    assert "./dev package" in outcome.stderr and "LK_LIBRARY" in outcome.stderr


def test_a_library_that_lacks_functions_says_the_same():
    assert "lkd.NoLibrary" in python("import lkd; lkd.connect()", LK_LIBRARY="libm.so.6").stderr


def test_a_missing_daemon_says_how_to_get_one(tmp_path):
    with pytest.raises(
        lkd.NoDaemon, match=r"no daemon listens on .*none: start lkd.*`lkd -- python.*\./dev package"
    ):
        lkd.connect(tmp_path / "none")


def test_scipy_is_not_needed(lk):
    outcome = python(
        "import sys; sys.modules['scipy'] = None\n"
        "import lkd\n"
        "A = lkd.connect().matrix(([1, 2, 3], [0, 1, 1], [0, 2, 3]), shape=(2, 2))\n"
        "print(A @ [10, 100])"
    )
    assert (outcome.stdout, outcome.stderr, outcome.returncode) == ("[210. 300.]\n", "", 0)


def test_a_query_gives_plain_values(lk, daemon, backend):
    status = lk.query("status")
    assert (status["backend"], status["pid"], status["sms"]) == (backend, daemon.process.pid, 4)
    assert status["version"] == lkd.__version__
    assert status["admin"] is True and status["dispatcher_core"] is None
    assert status["partitions"][0]["workers"] == [0, 1, 2, 3]


def test_errors_have_the_daemons_words_and_status(lk):
    with pytest.raises(lkd.NotFound, match="sqrt") as caught:
        lk.plan("sqrt")
    assert isinstance(caught.value, LookupError) and caught.value.status == lkd.Status.ERR_NOT_FOUND
    with pytest.raises(ValueError, match="y has 3 elements, but it needs 2") as caught:
        lk.plan("copy", x=lk.shared(2), y=lk.shared(3))
    assert isinstance(caught.value, lkd.BadArgument)
    assert pickle.loads(pickle.dumps(caught.value)).status == lkd.Status.ERR_ARGUMENT


def test_a_closed_client_refuses_all(lk):
    A, plan, buffer = lk.matrix(np.eye(2)), lk.plan("noop"), lk.device(2)
    A @ [1, 2]
    lk.close()
    lk.close()
    for use in (
        lambda: A @ [1, 2],
        plan.run,
        plan.submit,
        buffer.read,
        lambda: lk.shared(1),
        lambda: lk.query("jobs"),
    ):
        with pytest.raises(lkd.Disconnected, match="closed"):
            use()


def test_objects_end_with_their_last_reference_and_need_no_collector(lk, eventually):
    gc.disable()
    try:
        A, solver, population = lk.matrix(np.eye(2)), lk.solver((3, 3)), lk.population(genes=1, bounds=(0, 1))
        A.T @ (A @ [1, 2])
        solver.solve(np.ones((3, 3)), [(0, 0), (0, 1)])
        population.evolve(np.sum, generations=1)
        assert lk.query("objects")
        del A, solver, population
        assert lk.query("objects") == []
        eventually(lambda: lk.query("status")["plans"] == 0)
    finally:
        gc.enable()


def test_a_cycle_of_garbage_frees_a_client_and_its_objects_in_any_order(lk, eventually):
    for _ in range(10):
        other = lkd.connect()
        cycle = [other.matrix(np.eye(2)), other, other.plan("noop"), other.device(1)]
        cycle += [cycle, cycle[2].submit()]
    del other, cycle
    gc.collect()
    eventually(lambda: lk.query("status")["connections"] == 1)


def test_an_idle_clients_objects_end_too_and_a_dropped_client_takes_its_jobs_along(lk, eventually):
    gc.disable()
    try:
        other = lkd.connect()
        other.device(1)
        eventually(lambda: lk.query("status")["objects"] == 0)
        other.chain([lkd.loop([lkd.step("noop")])]).submit()
        eventually(lambda: lk.query("jobs"))
        del other
        eventually(lambda: not lk.query("jobs"))
    finally:
        gc.enable()


def test_a_finaliser_in_a_cycle_of_garbage_can_still_use_its_client(lk):
    seen = []

    class Robot:
        def __init__(self):
            client = lkd.connect()
            self.buffer = client.device(1)
            self.stop, self.itself = client.plan("fill", y=self.buffer, value=3), self

        def __del__(self):
            time.sleep(0.01)
            self.stop.run()
            seen.append(self.buffer.read()[0])

    Robot()
    gc.collect()
    assert seen == [3]


def test_closing_leaves_no_descriptor_while_arrays_live(lk):
    before = open_descriptors()
    with lkd.connect() as other:
        array = other.shared(4)
    assert open_descriptors() == before and array.sum() == 0


@pytest.mark.parametrize("transport", ["ring", "socket"])
def test_a_forked_child_cannot_harm_its_parents_connection(lk, transport):
    outcome = python(
        "import lkd, os, sys\n"
        "lk = lkd.connect(); A = lk.matrix([[2.]]); A @ [1]\n"
        "if os.fork() == 0:\n"
        "    try: A @ [99]\n"
        "    except lkd.Disconnected: print('refused', lkd.connect().matrix([[3.]]) @ [1])\n"
        "    del A; sys.exit()\n"
        "os.wait(); print(A @ [4], len(lk.query('objects')))",
        LK_TRANSPORT=transport,
    )
    assert outcome.stdout == "refused [3.]\n[8.] 3\n", outcome.stderr


def test_a_forked_child_leaves_the_input_of_its_parents_product_alone(lk):
    outcome = python(
        "import contextlib, lkd, os, threading, time\n"
        "lk = lkd.connect(); A = lk.matrix([[2.]]); A @ [0]\n"
        "read, write = os.pipe()\n"
        "if os.fork() == 0:\n"
        "    os.read(read, 1)\n"
        "    with contextlib.suppress(lkd.Disconnected): A @ [99]\n"
        "    os._exit(0)\n"
        "ahead = lk.chain([lkd.loop([lkd.step('noop')])]).submit()\n"
        "threading.Thread(target=lambda: print(A @ [4])).start()\n"
        "while len(lk.query('jobs')) < 2: time.sleep(0.001)\n"
        "os.write(write, b'.'); os.wait(); ahead.cancel()"
    )
    assert outcome.stdout == "[8.]\n", outcome.stderr


def test_a_dropped_clients_partition_is_free_for_the_next(lk):
    def set_up():
        client = lkd.connect()
        return client.plan("noop", policy=client.reserve("again", 1).policy).run()

    assert all(not set_up().late for _ in range(50))
    with lkd.connect() as last:
        assert list(partitions(last)) == ["shared"]


def test_an_object_cannot_be_copied_or_go_to_another_client(lk):
    A = lk.matrix(np.eye(2))
    with pytest.raises(TypeError, match="neither copied nor pickled"):
        copy.copy(A)
    with lkd.connect() as other, pytest.raises(ValueError, match="a belongs to another client"):
        other.plan("spmv", a=A, x=other.shared(2), y=other.shared(2))


def test_named_objects_outlive_their_client(lk):
    with lkd.connect() as first:
        first.keep(first.matrix([[1, 2], [3, 4]]), "a")
        first.keep(first.graph([[0, 1], [0, 0]]), "g")
        first.keep(first.population("sphere", genes=5, size=8), "p")
        first.keep(first.to_shared([1, 2]), "s")
        first.keep(first.to_device([3.0]), "d")
        with pytest.raises(lkd.NameTaken):
            first.keep(first.shared(1), "a")
    assert (lk.open("a") @ [1, 1]).tolist() == [3, 7]
    assert lk.open("g").bfs(0).depths.tolist() == [0, 1]
    assert lk.open("p").genes == 5
    assert lk.open("s").tolist() == [1, 2] and lk.open("d").read().tolist() == [3]
    for name in "agpsd":
        lk.drop(name)
    with pytest.raises(lkd.NotFound, match='"a"'):
        lk.open("a")


def partitions(lk):
    return {each["name"]: each for each in lk.query("partitions")}


def test_a_partition_is_reserved_used_resized_and_deleted(lk):
    with lk.reserve("control", 2, guard=True, allow="*:5") as control:
        plan = lk.plan("noop", policy=control.policy)
        plan.run()
        listed = partitions(lk)["control"]
        assert [listed[key] for key in ("sms", "guard", "lend", "allow", "jobs_done")] == [
            2,
            True,
            False,
            ["*:5"],
            1,
        ]
        control.resize([0, 1, 3])
        assert partitions(lk)["control"]["workers"] == [0, 1, 3]
        with pytest.raises(lkd.OverLimit):
            control.resize(4)
    with pytest.raises(lkd.NotFound, match="there are shared$"):
        lk.partition("control")
    with pytest.raises(lkd.NotFound, match="partition has been deleted"):
        plan.run()


def test_the_clients_policy_and_the_environment_name_the_partition(lk, monkeypatch):
    with lk.reserve("one", 1), lk.reserve("two", 1):
        monkeypatch.setenv("LK_PARTITION", "one")
        lk.plan("noop").run()
        with lkd.connect(policy=lkd.Policy(partition="two")) as other:
            other.matrix([[1]]) @ np.ones((1, 2))
        assert [partitions(lk)[name]["jobs_done"] for name in ("one", "two")] == [1, 2]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"priority": 100}, "priority"),
        ({"priority": 2**32}, "out of range"),
        ({"priority": 1.5}, "must be an integer"),
        ({"partition": "shared\0x"}, "null character"),
        ({"name": "n" * 100}, "name"),
        ({"deadline_us": -1}, "deadline_us"),
        ({"range": (1, 2, 3, 4)}, "at most 3 axes"),
        ({"range": range(0, 8, 2)}, "steps of 1"),
        ({"tiling": 2**64}, "out of range"),
    ],
)
def test_a_bad_policy_is_refused(lk, changes, words):
    with pytest.raises((ValueError, TypeError), match=words):
        lk.plan("noop", policy=lkd.Policy(**changes))


@pytest.mark.parametrize("sms", [-1, 2**32 + 1, [-1], [2**32]])
def test_a_size_that_c_would_wrap_is_refused(lk, sms):
    with pytest.raises(ValueError, match="sms"):
        lk.reserve("control", sms)
