"""The model answers and the lesson links of every week."""

import re
from functools import cache

import nbformat
import numpy as np
import pytest
from metricwise.notebooks.homework.lesson_sections import LESSON_SECTIONS
from metricwise.notebooks.homework.model_answers import write_model_answer
from scipy import stats
from sklearn.metrics import fbeta_score, recall_score
from support.course import ROOT

from metricwise.classroom.grading.marks_table import MAX_WRITTEN_MARK
from metricwise.classroom.sheets import WEEKS, create_key, draw_variant, load_blank_sheet


@cache
def draw_examples(week):
    """Return the given values, the expected answers and the model answer of 100 students."""
    examples = []
    for index in range(100):
        variant = draw_variant(week, "a secret", f"student{index}")
        given = {name: eval(source, {"np": np}) for name, source in variant.numbers.items()}
        expected = {name: answer.expected for name, answer in variant.answers.items()}
        examples.append(
            (given, expected, write_model_answer(week, variant.numbers, variant.answers))
        )
    return examples


@pytest.mark.parametrize("week", WEEKS)
def test_each_question_links_to_a_heading_of_the_lesson_that_it_cites(week):
    answers = draw_variant(week, "a secret", "student").answers
    assert list(LESSON_SECTIONS[week]) == list(answers)
    for question, section in LESSON_SECTIONS[week].items():
        lesson = nbformat.read(ROOT / "notebooks" / f"{section.lesson}.ipynb", as_version=4)
        lines = [line for cell in lesson.cells for line in cell.source.splitlines()]
        assert f"## {section.heading}" in lines
        if question != "without_leakage":  # lesson 10 defines leakage, but 05 splits by person
            assert f"lesson {section.lesson[:2]}" in answers[question].explanation


@pytest.mark.parametrize("week", WEEKS)
def test_model_answers_follow_the_sheets_instructions(week):
    rubric = " ".join(create_key(week, load_blank_sheet(week)).recommendation.split())
    assert f"Use 80 to 150 words. Your teacher marks it out of {MAX_WRITTEN_MARK}." in rubric
    for _, _, text in draw_examples(week):
        assert 80 <= len(text.split()) <= 150
        assert not re.search(r"\b(nan|inf)\b|\d{7}", text)


def is_rival_better(given, _):
    rival_f2 = stats.hmean([given["rival_precision"], given["rival_recall"]], weights=[1, 4])
    return rival_f2 > fbeta_score(given["y_true"], given["y_pred"], beta=2)


def is_gain_significant(given, expected):
    statistic = given["gains"].mean() / expected["corrected_error"]
    return statistic > stats.t.ppf(0.975, len(given["gains"]) - 1)


@pytest.mark.parametrize(
    ("week", "conclusion", "holds"),
    [
        (1, "Try the rival", is_rival_better),
        (2, "were too high", lambda given, expected: expected["calibration_gap"] >= 0.05),
        (
            3,
            "was kept",
            lambda given, expected: expected["test_precision"] >= given["precision_floor"],
        ),
        (4, "is good evidence", lambda given, expected: expected["mcnemar"] < 0.05),
        (7, "The new method was more accurate", is_gain_significant),
    ],
)
def test_conclusion_follows_from_the_students_numbers(week, conclusion, holds):
    pairs = {(conclusion in text, holds(given, exp)) for given, exp, text in draw_examples(week)}
    assert pairs == {(True, True), (False, False)}


def test_week_4_quotes_wilsons_interval():
    for given, _, text in draw_examples(4):
        count = given["y_true"].sum()
        found_count = round(recall_score(given["y_true"], given["pred_new"]) * count)
        interval = stats.binomtest(found_count, count).proportion_ci(method="wilson")
        quoted = re.search(r"from (\d+)% to (\d+)%", text).groups()
        assert list(map(int, quoted)) == pytest.approx(100 * np.array(interval), abs=0.51)


def test_fixed_claims_hold_for_every_student():
    for given, expected, _ in draw_examples(5):
        assert given["test_f1"].max() > expected["score_to_report"]
    for given, expected, _ in draw_examples(6):
        most_accurate = min(given["errors"], key=sum)
        assert most_accurate @ [given["cost_fp"], given["cost_fn"]] > 1000 * expected["lowest_cost"]
    for given, _, _ in draw_examples(8):
        assert given["y_town"].mean() != given["y_rural"].mean()
    for given, _, _ in draw_examples(9):
        assert given["judge"].sum() != given["human"].sum()
