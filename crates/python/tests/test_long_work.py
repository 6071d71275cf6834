"""Threads, Ctrl-C and progress. Where these are broken a test hangs, so none needs a clock."""

import os
import signal
import sys
import threading
from pathlib import Path

import pytest

import bpcast
from bpcast._monitor import Monitor

ENDLESS = {"epochs": 10**9, "patience": 0, "repeats": 1}


@pytest.fixture(params=["fit", "search", "run"])
def endless(request, table, prices):
    if request.param == "fit":
        return lambda **options: bpcast.BPRegressor(**ENDLESS, **options).fit(*table)
    if request.param == "search":
        search = {"init": "ga", "population": 10**4, "generations": 10**5}
        return lambda **options: bpcast.BPRegressor(**search, **options).fit(*table)
    return lambda **options: bpcast.run({"training": ENDLESS}, prices, **options)


def once_training(monkeypatch, action):
    def advance(_, share):
        if share:
            action()

    monkeypatch.setattr(Monitor, "advance", advance)


def workers():
    names = []
    for task in Path("/proc/self/task").iterdir():
        try:
            names.append((task / "comm").read_text())
        except OSError:  # It has just ended.
            pass
    return names.count("bpcast\n")


def test_another_thread_runs_during_training_and_its_ctrl_c_stops_it(endless, monkeypatch, capfd):
    training = threading.Event()
    once_training(monkeypatch, training.set)
    thread = threading.Thread(target=lambda: training.wait() and signal.raise_signal(signal.SIGINT))
    handler, interval = signal.signal(signal.SIGINT, signal.default_int_handler), sys.getswitchinterval()
    # The other thread now gets the GIL only if training gives it up.
    sys.setswitchinterval(1000)
    try:
        with pytest.raises(KeyboardInterrupt):
            thread.start()
            endless()
    finally:
        sys.setswitchinterval(interval)
        signal.signal(signal.SIGINT, handler)
    assert capfd.readouterr().err == ""


@pytest.mark.skipif(sys.platform != "linux", reason="it counts threads in /proc")
def test_there_are_n_jobs_threads_and_they_end_when_interrupted(endless, monkeypatch):
    def count_and_interrupt():
        if workers() >= 3:
            raise KeyboardInterrupt(workers())

    while workers():
        os.sched_yield()
    once_training(monkeypatch, count_and_interrupt)
    with pytest.raises(KeyboardInterrupt, match="^3$"):
        endless(n_jobs=3)
    while workers():
        os.sched_yield()


def test_joblibs_limit_holds_unless_n_jobs_is_given(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "5")
    assert (Monitor(None).threads, Monitor(2).threads) == (5, 2)


def shown(capsys, moments, progress=True):
    clock = iter([0, *moments])
    with Monitor(1, progress, lambda: next(clock)) as monitor:
        for moment in moments:
            monitor.advance(moment / 100)
    return capsys.readouterr().err


def test_a_log_gets_a_line_now_and_then_and_short_work_none(capsys):
    assert shown(capsys, [1, 10, 20, 50]).splitlines() == [
        "bpcast: 10% done, 00:10 gone, about 01:30 left",
        "bpcast: 50% done, 00:50 gone, about 00:50 left",
    ]
    assert shown(capsys, [0.5, 1]) == shown(capsys, [10, 50], progress=False) == ""


def test_a_terminal_gets_a_bar_that_is_wiped_at_the_end(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    _, first, second, wipe, _ = shown(capsys, [25, 50]).split("\r")
    assert (first.count("#"), second.count("#"), wipe) == (6, 12, " " * len(second))
