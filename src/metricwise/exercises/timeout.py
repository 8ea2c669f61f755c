"""Run a learner's code with a timeout, so that it can neither block nor terminate the kernel."""

import ctypes
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import nullcontext, suppress
from threading import Thread
from unittest.mock import patch

from ..ipython_shell import get_ipython_shell

_INTERRUPT_TIMEOUT_SECONDS = 1


class AnswerTimeout(BaseException):
    """The answer timed out. A BaseException, so a learner's `except Exception` cannot catch it."""


def run_with_timeout[T](timeout_seconds: float, function: Callable[[], T]) -> T:
    """Return the result of `function`, propagate its exception, or raise AnswerTimeout.

    `function` runs in a daemon thread, so this call returns even if `function` never does.
    """
    future: Future[T] = Future()

    def run_function() -> None:
        with suppress(AnswerTimeout):  # It can also be raised just after `function` returns.
            try:
                future.set_result(function())
            except BaseException as error:
                future.set_exception(error)

    thread = Thread(target=run_function, daemon=True)
    shell = get_ipython_shell()
    # In a notebook, exit() asks the kernel to shut down. Here it raises SystemExit instead.
    with patch.object(shell, "ask_exit", sys.exit, create=True) if shell else nullcontext():
        thread.start()
        try:
            thread.join(timeout_seconds)
            finished_in_time = future.done()
        finally:  # Also runs on KeyboardInterrupt.
            _interrupt_thread(thread, future)
    if finished_in_time:
        return future.result()
    advice = "" if future.done() else " It is still running: choose Kernel > Restart Kernel."
    raise AnswerTimeout(f"Your code ran too long. Is there a loop that never ends?{advice}")


def _interrupt_thread[T](thread: Thread, future: Future[T]) -> None:
    """Raise AnswerTimeout in `thread` repeatedly, because a bare `except:` can catch it."""
    deadline = time.monotonic() + _INTERRUPT_TIMEOUT_SECONDS
    while not future.done() and time.monotonic() < deadline:
        thread_id = ctypes.c_ulong(thread.ident or 0)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(thread_id, ctypes.py_object(AnswerTimeout))
        time.sleep(0.005)
