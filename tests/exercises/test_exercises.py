"""The status and the hint that each exercise returns."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from support.course import LESSONS, get_exercises, read_lesson

import metricwise as mw
from metricwise import exercises
from metricwise.exercises.exercise_types import Choice, Function, Number, Parts

EXERCISES = exercises.load_exercises()
STUBS = [
    (stub, check) for number in LESSONS for stub, check, _ in get_exercises(read_lesson(number))
]
QUESTION_TEXTS = {
    check.source.split('"')[1]: " ".join(question.source.split())
    for cells in (read_lesson(number).cells for number in LESSONS)
    for question, check in zip(cells, cells[2:], strict=False)
    if check.source.startswith("mw.check(")
}
parametrize_exercises = pytest.mark.parametrize("name", EXERCISES)
parametrize_function_exercises = pytest.mark.parametrize(
    "name", [name for name, exercise in EXERCISES.items() if isinstance(exercise, Function)]
)


def get_expected_answer(exercise):
    if isinstance(exercise, Parts):
        return {key: part.expected for key, part in exercise.parts.items()}
    return exercise.expected


def list_known_errors(exercise):
    """Return an (answer, expected hint) pair for each known error of `exercise`."""
    match exercise:
        case Number() | Function():
            return [(answer, hint) for hint, answer in exercise.known_errors.items()]
        case Choice():
            return list(exercise.known_errors.items())
        case Parts():
            return [
                (get_expected_answer(exercise) | {key: answer}, hint)
                for key, part in exercise.parts.items()
                for answer, hint in list_known_errors(part)
            ]


def test_lessons_check_each_exercise_once():
    checked_names = [re.search(r'"(\w+)"', check.source)[1] for _, check in STUBS]
    assert sorted(checked_names) == sorted(EXERCISES)
    assert len(checked_names) >= 50


@pytest.mark.parametrize(("stub", "check"), STUBS, ids=[check.source for _, check in STUBS])
def test_blank_stub_is_not_started(stub, check):
    namespace = {"mw": mw}
    exec(stub.source, namespace)
    assert eval(check.source, namespace).status == "not started"


@parametrize_exercises
def test_known_error_returns_its_hint(name):
    assert list_known_errors(EXERCISES[name])
    for answer, hint in list_known_errors(EXERCISES[name]):
        feedback = mw.check(name, answer)
        assert feedback.status == "wrong"
        assert feedback.message.endswith(hint)


@pytest.mark.parametrize(
    ("name", "answer", "hint"),
    [
        ("precision_from_labels", metrics.recall_score, "you divided by the actual positives"),
        ("precision_from_labels", metrics.accuracy_score, "That is accuracy"),
        ("precision_from_labels", lambda *y: 100 * metrics.precision_score(*y), "percentage"),
        ("count_misses", lambda t, p: metrics.confusion_matrix(p, t)[1, 0], "false alarms"),
        ("auc_from_pairs", lambda y, s: metrics.roc_auc_score(y, -s), "negative scores higher"),
        ("my_log_loss", lambda y, p: metrics.log_loss(y, p, normalize=False), "total loss"),
        ("majority_baseline", lambda y: np.bincount(y).max(), "That is a count"),
        ("recall_above_floor", 0.33, "his answer"),
        ("constant_score_ap", 5, "percentage"),
        ("pooled_precision", 0.76, "keep more decimals"),
        ("net_benefit", 0.215, "Close."),
        ("twice_positive", 0.76, "Close."),
        ("hidden_recall", "30", "percentage"),
        ("hidden_recall", "3/0", "one number"),
        ("majority_baseline", lambda y: np.bincount(y).max() / len(y), "words too"),
        ("precision_from_labels", lambda *y: round(metrics.precision_score(*y), 2), "Close."),
        ("precision_from_labels", lambda *y: round(metrics.recall_score(*y), 2), "is recall"),
        ("count_misses", lambda t, p: eval("numpy.sum(t)", {}), "Run All Above"),
        ("choose_a_screening_test", "a or b", "Answer with one of"),
        ("count_misses", lambda t, p: np.sum(t == 1 and p == 0), "use & between"),
        ("count_misses", lambda t, p: 1, "a variable from another cell"),
        ("rows_needed", lambda r, m, p: 1.96 ^ 2 * r, "a power is written **"),
        ("my_log_loss", lambda y, p: -np.log(p), "should be one number"),
    ],
)
def test_independently_written_error_returns_expected_hint(name, answer, hint):
    assert hint in mw.check(name, answer).message


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("precision_from_labels", metrics.precision_score),
        ("precision_from_labels", lambda *y: round(metrics.precision_score(*y), 3)),
        ("auc_from_pairs", metrics.roc_auc_score),
        ("my_log_loss", metrics.log_loss),
        ("sensitivity_and_fpr", lambda tp, fp, fn, tn: [1 - fn / (tp + fn), 1 - tn / (fp + tn)]),
        ("rows_needed", lambda r, m, p: np.ceil(1.96**2 * r * (1 - r) / m**2 / p)),
        ("twice_positive", 0.77),
        ("hidden_recall", np.float32(0.3)),
        ("hidden_recall", pd.Series([0.3])),
        ("hidden_recall", "0.3"),
        ("hidden_recall", "30%"),
        ("hidden_recall", "3/10"),
        ("majority_baseline", lambda y: pd.Series(y).value_counts(normalize=True).max()),
        ("read_a_matrix", pd.Series(get_expected_answer(EXERCISES["read_a_matrix"]))),
        (
            "four_decisions",
            get_expected_answer(EXERCISES["four_decisions"]) | {"inspector": "F1 score"},
        ),
        ("choose_a_screening_test", " (A) "),
    ],
)
def test_equivalent_answer_forms_are_accepted(name, answer):
    assert mw.check(name, answer).status == "right"


@parametrize_function_exercises
def test_function_hardcoded_to_one_case_is_wrong(name):
    exercise = EXERCISES[name]
    for case in exercise.cases:
        assert mw.check(name, lambda *_, case=case: exercise.expected(*case)).status == "wrong"


@parametrize_exercises
def test_wrong_answer_feedback_omits_expected_value(name):
    exercise = EXERCISES[name]
    wrong_answers = [answer for answer, _ in list_known_errors(exercise)]
    match exercise:
        case Function():
            wrong_answers.append(lambda *_: -7)
            expected_values = np.ravel(exercise.expected(*exercise.cases[0]))
        case Number():
            wrong_answers.append(-7)
            expected_values = [exercise.expected]
        case Parts():
            expected_values = [
                part.expected for part in exercise.parts.values() if isinstance(part, Number)
            ]
        case Choice():
            expected_values = []
    for answer in wrong_answers:
        message = mw.check(name, answer).message
        advice = message.rpartition("you return")[2]  # The quoted inputs may contain any number.
        mentioned_numbers = np.array(re.findall(r"\d+\.\d+|\d\d+", advice), dtype=float)
        assert not any(
            np.isclose(mentioned_numbers, value, atol=0.005).any() for value in expected_values
        )
        assert exercise.explanation not in message


@parametrize_function_exercises
def test_rounded_function_result_is_right_or_near_miss(name):
    feedback = mw.check(name, lambda *case: np.round(EXERCISES[name].expected(*case), 2))
    assert feedback or feedback.message.startswith("Close.")


@parametrize_exercises
def test_number_tolerance_matches_requested_decimals(name):
    exercise = EXERCISES[name]
    parts = exercise.parts.values() if isinstance(exercise, Parts) else [exercise]
    for number in (part for part in parts if isinstance(part, Number)):
        rounded, last_digit_unit = round(number.expected, number.decimals), 10**-number.decimals
        assert number.check_answer(rounded)
        assert not number.check_answer(rounded + 1.1 * last_digit_unit)
        assert not number.check_answer(rounded - last_digit_unit)
        assert number.decimals == 3 or "two decimals" in QUESTION_TEXTS[name]


@pytest.mark.parametrize(("expected", "is_close"), [(80.4, True), (80, False)])
def test_near_miss_applies_only_to_non_integer_answers(expected, is_close):
    feedback = Number(expected, hint="Count again.").check_answer(81)
    assert feedback.message.startswith("Close.") == is_close


def test_partial_dictionary_lists_blank_keys():
    answer = {"frauds caught": 80, "frauds missed": ..., "false alarms": ...}
    feedback = mw.check("read_a_matrix", answer)
    assert feedback.status == "not started"
    assert "frauds missed, false alarms" in feedback.message


@pytest.mark.parametrize(
    ("name", "suggestion"),
    [
        ("count_mises", "Did you mean 'count_misses' or 'count_false_alerts'?"),
        ("start_to_finish", "Keep the name that the lesson gave."),  # a removed exercise
    ],
)
def test_unknown_name_is_not_checked_and_mentions_old_copy(name, suggestion):
    feedback = mw.check(name, 1)
    assert feedback.status == "not checked"
    assert feedback.message.startswith(f"No exercise is called {name!r}. {suggestion} If you did")
    assert "older than the course. In that case, rename your copy" in feedback.message


def test_swapped_arguments_report_argument_order():
    assert "name first" in mw.check(len, "count_misses").message
