"""An answer that raises, loops or exits returns feedback and has no side effects."""

import sys
import threading
import time

import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook
from sklearn import metrics
from support.course import get_outputs

import metricwise as mw
from metricwise import exercises


class UninspectableObject:
    def __getattribute__(self, name):
        raise RuntimeError

    def __repr__(self):
        raise RuntimeError


def raise_zero_division(*_):
    raise ZeroDivisionError("<b>division</b> by zero")


@pytest.mark.parametrize(
    "name", ["count_misses", "hidden_recall", "crossing_curves", "four_decisions"]
)
def test_invalid_answer_returns_feedback_without_raising(name):
    invalid_answers = [
        *(
            UninspectableObject(),
            object(),
            int,
            "what?",
            b"\xff",
            10**400,
            1j,
            np.nan,
            pd.NA,
            [],
            {},
            {1: 2},
        ),
        *([[1], [2, 3]], np.eye(3), pd.DataFrame({"a": ["x"]}), iter(int, 1)),
        *(
            raise_zero_division,
            sys.exit,
            lambda: 1,
            lambda *_: UninspectableObject(),
            lambda *_: "text",
            lambda *y: y,
        ),
    ]
    for answer in invalid_answers:
        feedback = mw.check(name, answer)
        assert feedback.status == "wrong"
        assert repr(feedback).startswith("Wrong. ")


def test_exception_message_is_reported_and_html_escaped():
    feedback = mw.check("count_misses", raise_zero_division)
    assert "ZeroDivisionError: <b>division</b> by zero" in feedback.message
    assert "<b>division" not in feedback._repr_html_()


def compile_answer(body):
    namespace = {"time": time, "release_event": threading.Event()}
    exec(f"def answer(*_):\n{body}", namespace)
    return namespace["answer"], namespace["release_event"]


@pytest.mark.parametrize(
    "loop_source",
    [
        " while True: pass",
        " while True: time.sleep(0.01)",
        " while True:\n  try: 1 / 0\n  except: pass",
        " while True:\n  try: x = 1\n  except: continue",
        " while True:\n  try: time.sleep(0.01)\n  except Exception: pass",
    ],
)
def test_infinite_loop_times_out(loop_source, monkeypatch):
    monkeypatch.setattr(exercises, "TIMEOUT_SECONDS", 0.05)
    assert mw.check("count_misses", compile_answer(loop_source)[0]).message.endswith("never ends?")


def test_uninterruptible_answer_returns_timeout_feedback(monkeypatch):
    monkeypatch.setattr(exercises, "TIMEOUT_SECONDS", 0.05)
    blocking_answer, release_event = compile_answer(" try: release_event.wait()\n except: pass")
    message = mw.check("count_misses", blocking_answer).message
    release_event.set()
    assert "never ends? It is still running" in message


def test_exit_does_not_terminate_kernel():
    sources = [
        f"mw.check('count_misses', lambda *_: {function_name}())"
        for function_name in ("exit", "quit")
    ]
    cells = list(map(new_code_cell, ["import metricwise as mw", *sources, "'alive'"]))
    NotebookClient(new_notebook(cells=cells)).execute()
    *feedback_texts, last_output = get_outputs(cells, "text/plain")
    assert [text[:29] for text in feedback_texts] == ["Wrong. Your code calls exit()"] * 2
    assert last_output == "'alive'"


def test_input_mutation_does_not_affect_next_check():
    def mutate_input(y_true, y_pred):
        y_true[:] = 0

    assert mw.check("precision_from_labels", mutate_input).status == "not started"
    assert mw.check("precision_from_labels", metrics.precision_score).status == "right"
