"""The homework questions, checked on many students' variants."""

import re
from functools import cache
from types import SimpleNamespace

import nbformat
import numpy as np
import pytest
from pytest import approx
from scipy import stats
from support.course import ROOT, get_code_cells, get_tagged_cells
from support.solutions import solve_week

import metricwise as mw
from metricwise.classroom.sheets import WEEKS, draw_variant

parametrize_weeks = pytest.mark.parametrize("week", WEEKS)


def read_blank_sheet(week):
    return nbformat.read(ROOT / "notebooks" / "homework" / f"week_{week}.ipynb", as_version=4)


@cache
def draw_variants(week):
    return [draw_variant(week, "a secret", f"student{number}") for number in range(150)]


def evaluate_numbers(variant):
    return SimpleNamespace(
        **{name: eval(text, {"np": np}) for name, text in variant.numbers.items()}
    )


def get_answer_kinds(week):
    sources = "\n".join(cell.source for cell in get_code_cells(read_blank_sheet(week)))
    return dict(re.findall(r'mw\.record\("(\w+)", \w+, kind="(\w+)"\)', sources))


@parametrize_weeks
def test_sheet_has_five_to_eight_questions_and_recommendation_rubric(week):
    *questions, last_question = get_answer_kinds(week)
    assert questions == list(draw_variants(week)[0].answers)
    assert 5 <= len(questions) <= 8
    assert last_question == "recommendation"
    [rubric] = get_tagged_cells(read_blank_sheet(week), "rubric")
    assert f"out of {rubric.source.count('| 1 |')}" in " ".join(rubric.source.split())


@parametrize_weeks
def test_sheet_has_placeholder_per_variable_and_no_outputs(week):
    sheet = read_blank_sheet(week)
    nbformat.validate(sheet)
    source = "\n".join(cell.source for cell in get_tagged_cells(sheet, "numbers"))
    placeholders = re.findall(r"(?m)^(\w+) = \.\.\.", source)
    assert sorted(placeholders) == sorted(
        ["student", "sheet_code", *draw_variants(week)[0].numbers]
    )
    assert not [cell for cell in get_code_cells(sheet) if cell.outputs or cell.execution_count]


@parametrize_weeks
def test_key_matches_independent_solution(week):
    for variant in draw_variants(week)[:60]:
        expected = [answer.expected for answer in variant.answers.values()]
        assert expected == approx(solve_week(week, evaluate_numbers(variant)), abs=1e-9)


@parametrize_weeks
def test_rounded_answer_and_known_errors_get_expected_feedback(week):
    for variant in draw_variants(week)[:60]:
        for answer in variant.answers.values():
            assert answer.check_answer(round(answer.expected, 3))
            assert not answer.check_answer(0)
            for hint, value in answer.known_errors.items():
                assert answer.check_answer(round(value, 3)).message == hint


@parametrize_weeks
def test_expected_answer_matches_declared_kind(week, capsys):
    kinds = get_answer_kinds(week)
    for variant in draw_variants(week):
        for name, answer in variant.answers.items():
            mw.record(name, answer.expected, kind=kinds[name])
    assert "Look again" not in capsys.readouterr().out


def test_week_7_coverage_holds_marginally_but_not_for_positives():
    overall_excess, positive_excess = [], []
    for variant in draw_variants(7):
        inputs, cut_off = evaluate_numbers(variant), variant.answers["cut_off"].expected
        is_covered = abs(inputs.y_true - inputs.y_prob) <= cut_off
        overall_excess.append(is_covered.mean() - inputs.target_coverage)
        positive_excess.append(is_covered[inputs.y_true == 1].mean() - inputs.target_coverage)
    # In expectation, coverage exceeds the target by 0 to 1 / (n + 1), and n is at least 40.
    margin = 2 * stats.sem(overall_excess)
    assert -margin < np.mean(overall_excess) < 1 / 41 + margin
    assert np.mean(np.less(positive_excess, 0)) > 0.8


@parametrize_weeks
def test_expected_answers_rarely_match_between_students(week):
    for name in draw_variants(week)[0].answers:
        expected = np.array([variant.answers[name].expected for variant in draw_variants(week)])
        is_match = abs(expected[:, None] - expected) <= 0.0005
        assert is_match[np.triu_indices(len(expected), 1)].mean() < 0.025, name
