"""Target leakage: a study excludes leaking columns and keeps strong legitimate features."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris, load_wine
from support.course import ROOT
from support.own_data import make_dates, make_features

from metricwise.own_data import read_study


@pytest.mark.parametrize(
    "make_leak",
    [
        lambda y, noise: y.map({0: "open", 1: "closed"}),
        lambda y, noise: y * 100 + noise,
        lambda y, noise: pd.Series(noise).where((y == 1) & (noise > 0.5)),
        lambda y, noise: pd.Series(noise).where(y == 0),
        lambda y, noise: np.where((y == 1) & (noise > 0.6), "moved", "?"),
        lambda y, noise: make_dates(240).astype(str).where((y == 1) & (noise > 0.3), "#N/A"),
        lambda y, noise: np.where((y == 1) & (noise > 0.3), noise, 0),
    ],
)
def test_leak_is_excluded_unless_listed_in_keep(load_study, make_leak):
    table = make_features()
    table["later"] = make_leak(table["y"], np.random.default_rng(1).random(len(table)))
    assert list(load_study(table).leaks) == ["later"]
    study = load_study(table, keep=["LATER"], drop="age")
    assert study.leaks == {}
    assert list(study.suspected_leaks) == ["LATER"]
    assert list(study.excluded_columns) == ["age"]


@pytest.mark.parametrize("seed", range(5))
def test_numeric_column_separating_small_class_is_excluded(load_study, seed):
    y = np.arange(200) < 20
    table = make_features(200).assign(y=y, refund=np.random.default_rng(seed).normal(12 * y))
    assert list(load_study(table).leaks) == ["refund"]


@pytest.mark.parametrize("teams", ["BTGG", [1, 2, 3, 3]])
def test_category_identifying_some_classes_is_excluded(load_study, teams):
    study = load_study(make_features().assign(y=list("abcd") * 60, team=list(teams) * 60))
    assert study.leaks == {"team": "alone it identifies 'a' and 'b'"}


def test_value_in_subset_of_one_class_is_kept_with_warning(load_study):
    table = make_features(800)
    study = load_study(table.assign(rash=table["y"] * (table.index % 3 == 0)))
    assert (study.leaks, list(study.suspected_leaks)) == ({}, ["rash"])


@pytest.mark.parametrize("offset", [-9, 0, 9])
def test_feature_identifying_very_rare_class_is_detected(load_study, offset):
    table = make_features(6000).assign(y=[1] * 12 + [0] * 5988)
    table.loc[:11, "signal"] = offset + np.arange(12) * 1e-9
    study = load_study(table)
    assert "signal" in study.leaks | study.suspected_leaks


@pytest.mark.parametrize("load_dataset", [load_iris, load_wine])
def test_strong_legitimate_features_are_kept(load_study, load_dataset):
    table = load_dataset(as_frame=True).frame.rename(columns={"target": "y"})
    assert load_study(table).leaks == {}


def test_legitimate_flag_does_not_identify_majority_class(load_study):
    row_indices = np.arange(6000)
    # The flag is set for 2/3 of the positives and 1% of the negatives.
    flag = (row_indices < 40) | (row_indices % 100 == 0)
    table = make_features(6000).assign(y=(row_indices < 60) * 1, flag=flag * 1)
    assert load_study(table).leaks == {}


@pytest.mark.parametrize(
    ("dataset_name", "label", "positive", "expected_leaks"),
    [
        ("covid", "result", "", ["ct_result"]),
        ("spam", "type", "spam", []),
        ("churn", "churn", "yes", []),
        ("jobs", "speed", "", []),
        ("mammography", "severity", "malignant", []),
    ],
)
def test_bundled_datasets_contain_only_known_leak(dataset_name, label, positive, expected_leaks):
    study = read_study(ROOT / "data" / f"{dataset_name}.csv", label=label, positive=positive)
    study.leave_out_leaks(np.arange(len(study.y)))
    assert list(study.leaks) == expected_leaks
