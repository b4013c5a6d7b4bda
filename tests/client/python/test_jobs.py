"""Waiting: in threads and under asyncio, with limits, and a daemon that goes."""

import asyncio
import concurrent.futures
import contextlib
import gc
import threading
import time

import pytest
from processes import open_descriptors
from waiting import FOR_GOOD, lasting, transports

import lkd

pytestmark = transports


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


def test_closing_wakes_those_who_wait(lk):
    first, plan = lasting(lk).submit(FOR_GOOD), lasting(lk)
    threading.Timer(0.05, lk.close).start()
    for wait in (plan.run, first.wait):
        with pytest.raises(lkd.Disconnected, match="closed"):
            wait()


@pytest.mark.usefixtures("lk")  # for its transport
def test_a_daemon_that_ends_wakes_threads_and_tasks(own_daemon):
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
    gc.collect()
    before = open_descriptors()
    assert [completion.results["us"] for completion in asyncio.run(main())] == list(range(200))
    assert open_descriptors() == before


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


def test_loops_that_are_closed_under_their_tasks_leave_no_descriptor(lk):
    plan = lasting(lk)

    async def awaited():
        await plan.submit(20_000)

    asyncio.run(awaited())
    gc.collect()
    before = open_descriptors()
    for _ in range(5):
        with contextlib.closing(asyncio.new_event_loop()) as loop:
            loop.set_exception_handler(lambda *_: None)
            loop.create_task(awaited())
            loop.run_until_complete(asyncio.sleep(0))
    asyncio.run(awaited())
    gc.collect()
    assert open_descriptors() == before
