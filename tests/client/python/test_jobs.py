"""Waiting: in threads and under asyncio, with signals, limits, and a daemon that goes."""

import asyncio
import concurrent.futures
import contextlib
import gc
import inspect
import itertools
import os
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest

import lkd


@pytest.fixture(params=["ring", "socket"])
def lk(request, daemon, monkeypatch):
    monkeypatch.setenv("LK_SOCKET", str(daemon.socket))
    monkeypatch.setenv("LK_TRANSPORT", request.param)
    with lkd.connect() as client:
        yield client


def lasting(lk, **policy):
    """Its jobs take as many microseconds as their input, which is their result too."""
    steps = [lkd.loop([lkd.step("noop"), lkd.until("elapsed_us >= input0")]), lkd.assign("us = input0")]
    return lk.chain([*steps, lkd.results("us")], policy=lkd.Policy(**policy))


FOR_GOOD = float("inf")


def test_jobs_are_collected_in_any_order_and_more_than_once(lk):
    plan = lasting(lk)
    jobs = [plan.submit(us) for us in range(20)]
    assert plan.run(77).results == {"us": 77}
    assert [job.wait().results["us"] for job in jobs[::-1] + jobs] == [*range(19, -1, -1), *range(20)]


def test_jobs_that_nobody_waits_for_make_room(lk):
    one, count = lk.to_shared([1.0]), lk.shared(1)
    plan = lk.plan("axpy", x=one, y=count)
    for _ in range(30):
        for _ in range(99):
            plan.submit()
        plan.run()
    assert count[0] == 3000


def test_too_many_outstanding_jobs_are_refused(lk):
    plan = lasting(lk)
    jobs = [plan.submit(FOR_GOOD) for _ in range(1024)]
    for start in (plan.submit, plan.run):
        with pytest.raises(lkd.OverLimit, match="1024 jobs"):
            start()
    assert not jobs[0].done()


def test_a_wait_that_times_out_leaves_the_job_running(lk):
    job = lasting(lk).submit(FOR_GOOD)
    for timeout in (0, 0.03):
        with pytest.raises(TimeoutError):
            job.wait(timeout)
    assert not job.done() and len(lk.query("jobs")) == 1
    job.cancel()
    with pytest.raises(lkd.Cancelled):
        job.wait()
    job.cancel()


def test_policies_make_jobs_late_refused_or_timed_out(lk):
    assert lasting(lk, deadline_us=1).run(50).late and lasting(lk, deadline_us=1).run(5000).late
    with pytest.raises(lkd.TimedOut, match="time limit"):
        lasting(lk, time_limit_us=1000).run(FOR_GOOD)
    picky = lasting(lk, deadline_us=0.001, refuse_late=True)
    with pytest.raises(lkd.Refused):
        picky.run(1000)
        picky.run(1000)


@pytest.mark.parametrize("spin_us", [0, None, FOR_GOOD])
def test_other_threads_run_and_use_the_client_during_a_wait(lk, eventually, spin_us):
    with lk.reserve("slow", 1) as slow, concurrent.futures.ThreadPoolExecutor() as pool:
        waiter = pool.submit(lasting(lk, partition="slow", spin_us=spin_us, name="endless").run, FOR_GOOD)
        eventually(lambda: [job["kind"] for job in lk.query("jobs")] == ["endless"])
        assert lasting(lk).run(2000).results == {"us": 2000}
        slow.cancel()
        assert isinstance(waiter.exception(), lkd.Cancelled)


def test_a_long_wait_sleeps(lk):
    plan = lasting(lk)
    before = time.thread_time()
    plan.run(300_000)
    assert time.thread_time() - before < 0.1


def test_threads_and_loops_that_share_a_client_each_get_their_own_job(lk):
    plan = lasting(lk, spin_us=0)

    async def awaited(us):
        return await plan.submit(us)

    def work(first):
        ways = [plan.run, lambda us: plan.submit(us).wait(), lambda us: asyncio.run(awaited(us))]
        for us in range(first, first + 150):
            assert ways[us % 3](us).results == {"us": us}
            if us % 10 == 0:
                lk.shared(1)

    with concurrent.futures.ThreadPoolExecutor() as pool:
        list(pool.map(work, [0, 151, 302, 453]))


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


class Alarm(BaseException):
    """Stands for KeyboardInterrupt, which would end pytest."""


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
    """Python hears signals as its functions start and as C's return. False if there were not so many."""
    passed = itertools.count()

    def watch(frame, event, argument):
        # Unlike a signal handler's, an exception from here would skip the `finally` of a frame that resumes.
        resumable = frame.f_code.co_flags & (inspect.CO_GENERATOR | inspect.CO_COROUTINE)
        if (event == "c_return" or event == "call" and not resumable) and next(passed) == moment:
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
        return next(moment for moment in itertools.count() if not interrupt_at(moment, wait))

    sleep()
    before = len(os.listdir("/proc/self/fd"))
    assert asyncio.run(main(begin_to_await if awaited else sleep)) > 20
    gc.collect()
    assert len(os.listdir("/proc/self/fd")) == before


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


def test_closing_wakes_those_who_wait(lk):
    first, plan = lasting(lk).submit(FOR_GOOD), lasting(lk)
    threading.Timer(0.05, lk.close).start()
    for wait in (plan.run, first.wait):
        with pytest.raises(lkd.Disconnected, match="closed"):
            wait()


@pytest.mark.parametrize("transport", ["ring", "socket"])
def test_a_daemon_that_ends_wakes_threads_and_tasks(own_daemon, monkeypatch, transport):
    monkeypatch.setenv("LK_TRANSPORT", transport)
    daemon = own_daemon("[daemon]\ndrain = 1ms\n")

    async def main(plan):
        asyncio.get_running_loop().call_later(0.05, daemon.process.terminate)
        waits = [plan.submit(FOR_GOOD), plan.submit(), asyncio.to_thread(plan.run)]
        return await asyncio.gather(*waits, return_exceptions=True)

    with lkd.connect(daemon.socket) as lk:
        array = lk.to_shared([5])
        assert [type(outcome) for outcome in asyncio.run(main(lasting(lk)))] == [lkd.Disconnected] * 3
    assert array[0] == 5


def test_many_jobs_are_awaited_together(lk):
    plan = lasting(lk)

    async def main():
        return await asyncio.gather(*(plan.submit(us) for us in range(200)))

    asyncio.run(main())
    before = len(os.listdir("/proc/self/fd"))
    assert [completion.results["us"] for completion in asyncio.run(main())] == list(range(200))
    assert len(os.listdir("/proc/self/fd")) == before


def test_the_loop_goes_on_during_an_await_and_a_timeout_cancels_the_job(lk):
    async def main():
        job = lasting(lk).submit(FOR_GOOD)
        with pytest.raises(asyncio.TimeoutError):
            await asyncio.wait_for(job, 0.05)
        assert job.done()
        with pytest.raises(lkd.Cancelled):
            await job

    asyncio.run(main())


def test_an_await_ends_although_another_call_took_its_completion_in(lk):
    plan = lasting(lk)

    async def main():
        task = asyncio.ensure_future(plan.submit(20_000))
        await asyncio.sleep(0.002)
        plan.run(1000)
        return await asyncio.wait_for(task, 20)

    assert asyncio.run(main()).results == {"us": 20_000}
