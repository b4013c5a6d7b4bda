"""Ctrl-C, and signal handlers that use the client."""

import asyncio
import concurrent.futures
import contextlib
import gc
import inspect
import itertools
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from processes import open_descriptors
from waiting import FOR_GOOD, lasting, transports

import lkd

pytestmark = transports


@pytest.mark.parametrize(
    "wait",
    [
        "plan.run()",
        "plan.submit().wait()",
        "asyncio.run(awaited())",
        "lk.ga('sphere', genes=9, stall=10**12)",
    ],
)
def test_ctrl_c_interrupts_a_wait(lk, eventually, wait):
    program = (
        "import asyncio, signal, lkd\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "lk = lkd.connect(policy=lkd.Policy(spin_us=float('inf')))\n"
        "plan = lk.chain([lkd.loop([lkd.step('noop')])])\n"
        "async def awaited(): await plan.submit()\n"
        f"try: {wait}\n"
        "except KeyboardInterrupt: print('interrupted', lk.query('status')['sms'])\n"
    )
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, text=True) as child:
        eventually(
            lambda: any(job["age_us"] > 50_000 and job["pid"] == child.pid for job in lk.query("jobs"))
        )
        child.send_signal(signal.SIGINT)
        assert child.communicate()[0] == "interrupted 4\n"


class Alarm(KeyboardInterrupt):
    """Ctrl-C, told apart from a real one."""


@pytest.fixture
def on_alarm():
    """Calls a function from a signal handler, after so many seconds."""

    def schedule(seconds, function):
        signal.signal(signal.SIGALRM, lambda *_: function())
        signal.setitimer(signal.ITIMER_REAL, seconds)

    # The finalisers of other tests' garbage would drop an exception.
    gc.disable()
    yield schedule
    gc.enable()
    signal.setitimer(signal.ITIMER_REAL, 0)
    signal.signal(signal.SIGALRM, signal.SIG_DFL)


def ring():
    raise Alarm


@pytest.mark.parametrize("seconds", [0.002, 0.05])
def test_an_interrupted_run_is_cancelled_whether_it_spins_or_sleeps(lk, on_alarm, seconds):
    plan = lasting(lk, spin_us=10_000)
    with pytest.raises(Alarm):
        on_alarm(seconds, ring)
        plan.run(FOR_GOOD)
    assert lk.query("jobs") == [] and plan.run(1).results == {"us": 1}


def test_a_hot_loop_survives_an_interruption_at_any_moment(lk, rng, on_alarm):
    A = lk.matrix([[2.0]])
    A @ [0]
    for k, seconds in enumerate(rng.uniform(1e-5, 1e-3, 300)):
        with pytest.raises(Alarm):
            on_alarm(seconds, ring)
            while True:
                assert A @ np.array([float(k)]) == 2 * k


def test_no_interruption_is_dropped_while_objects_come_and_go(lk, rng, on_alarm):
    for seconds in rng.uniform(1e-5, 2e-3, 100):
        with pytest.raises(Alarm):
            on_alarm(seconds, ring)
            deadline = time.monotonic() + 20
            while time.monotonic() < deadline:
                lk.sort([3, 1, 2])
    with concurrent.futures.ThreadPoolExecutor() as pool:
        assert pool.submit(lk.sort, [2, 1]).result(20).tolist() == [1, 2]


def test_an_interrupted_wait_can_be_taken_up_again(lk, rng, on_alarm):
    plan = lasting(lk)
    for us in rng.integers(400, size=300).tolist():
        job = plan.submit(us)
        with contextlib.suppress(Alarm):
            on_alarm(rng.uniform(1e-6, 5e-4), ring)
            job.wait()
            signal.setitimer(signal.ITIMER_REAL, 0)
        assert job.wait(20).results == {"us": us}


def interrupt_at(moment, function):
    """
    Rings at one of the moments at which the package can hear a signal: as its functions start, and as C's
    return. False if there were not so many.
    """
    passed = itertools.count()

    def watch(frame, event, argument):
        # Unlike a signal handler's, an exception from here would skip the `finally` of a frame that resumes.
        resumable = frame.f_code.co_flags & (inspect.CO_GENERATOR | inspect.CO_COROUTINE)
        hears = event == "c_return" or event == "call" and not resumable
        if hears and frame.f_globals.get("__package__") == "lkd" and next(passed) == moment:
            ring()

    try:
        sys.setprofile(watch)
        function()
    except Alarm:
        return True
    finally:
        sys.setprofile(None)
    return False


@pytest.mark.parametrize("awaited", [False, True])
def test_a_sleep_leaves_no_descriptor_wherever_it_is_interrupted(lk, on_alarm, awaited):
    job = lasting(lk, spin_us=0).submit(FOR_GOOD)

    def sleep():
        with contextlib.suppress(TimeoutError):
            job.wait(0.002)

    def begin_to_await():
        waiting = job.__await__()
        next(waiting)
        with contextlib.suppress(TimeoutError):
            waiting.throw(TimeoutError)

    async def main(wait):
        wait()
        gc.collect()
        before = open_descriptors()
        assert next(moment for moment in itertools.count() if not interrupt_at(moment, wait)) > 20
        await asyncio.sleep(0.01)
        gc.collect()
        assert open_descriptors() == before

    asyncio.run(main(begin_to_await if awaited else sleep))


@pytest.mark.parametrize("interrupted", ["the loop", "done"])
def test_an_await_ends_wherever_a_look_at_its_job_is_interrupted(lk, on_alarm, interrupted):
    plan = lasting(lk)
    with contextlib.closing(asyncio.new_event_loop()) as loop:

        def turn():
            loop.stop()
            loop.run_forever()

        for moment in itertools.count():
            job = plan.submit(5000)
            task = asyncio.ensure_future(job, loop=loop)
            turn()
            turn()
            time.sleep(0.01)
            rang = interrupt_at(moment, job.done if interrupted == "done" else turn)
            assert loop.run_until_complete(asyncio.wait([task], timeout=5))[0] == {task}
            if not rang and moment > 5:
                break


def test_objects_are_still_freed_wherever_making_one_is_interrupted(lk, on_alarm, eventually):
    assert next(moment for moment in itertools.count() if not interrupt_at(moment, lambda: lk.device(1))) > 20
    gc.collect()
    with lkd.connect() as other:
        eventually(lambda: other.query("status")["objects"] == 0)


def test_interrupted_submissions_take_no_room_for_good(lk, rng, on_alarm):
    plan = lk.plan("noop")
    for seconds in rng.uniform(1e-5, 1e-4, 50):
        with pytest.raises(Alarm):
            on_alarm(seconds, ring)
            while True:
                with contextlib.suppress(lkd.OverLimit):
                    plan.submit()
        plan.run()
    for _ in range(1100):
        plan.submit()
        plan.run()
    assert lk.query("jobs") == []


def test_a_signal_handler_may_run_jobs_amid_others(lk, on_alarm):
    A, plan, seen = lk.matrix([[2.0]]), lasting(lk, spin_us=300), []
    for k in range(100):
        on_alarm(
            1e-4 + k * 3e-6, lambda: seen.append((A @ [5])[0] + lasting(lk, spin_us=0).run(1).results["us"])
        )
        while len(seen) == k:
            assert plan.run(250).results == {"us": 250} and A @ [k] == 2 * k
    assert seen == [11] * 100


def test_a_signal_handler_may_close_the_client(lk, on_alarm):
    plan = lk.plan("noop")
    with pytest.raises(lkd.Disconnected):
        on_alarm(0.01, lk.close)
        while True:
            plan.run()
