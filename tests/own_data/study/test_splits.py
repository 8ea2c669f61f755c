"""Study splits: groups and duplicate rows share a partition, and time order is preserved."""

import numpy as np
import pandas as pd
import pytest
from support.course import ROOT
from support.own_data import get_estimates, make_dates, make_features, run_on_table


def test_held_out_rows_do_not_affect_selection_or_preprocessing(tmp_path):
    table = make_features()
    original_run = run_on_table("16", table, tmp_path)
    table.loc[original_run.test, "signal"] *= -1000
    table.loc[original_run.test, "age"] = "unheard of"
    modified_run = run_on_table("16", table, tmp_path)
    assert original_run.chosen == modified_run.chosen
    assert original_run.thresholds == modified_run.thresholds
    for name, y_prob in original_run.out_of_fold.items():
        assert np.array_equal(y_prob, modified_run.out_of_fold[name])


def test_splits_have_disjoint_groups(tmp_path):
    people = make_features(200).assign(
        PID=range(200), signal=np.random.default_rng(1).normal(size=200)
    )
    table = pd.concat([people] * 4, ignore_index=True).assign(visit=np.repeat(range(4), 200))
    n = run_on_table("16", table, tmp_path)
    for train_indices, test_indices in [(n.train, n.test), *n.splits]:
        assert set(table["PID"][train_indices]).isdisjoint(table["PID"][test_indices])
    assert n.report.decision.startswith("Do not")  # Memorizing groups would score nearly 1.


def test_duplicate_rows_share_group_despite_row_number_column(load_study):
    table = pd.concat([make_features()] * 2).assign(n=range(480))
    assert load_study(table).groups.tolist() == [*range(240)] * 2
    assert len(set(load_study(make_features().loc[[*range(240), 7]]).groups)) == 240


@pytest.mark.parametrize("cardinality", [2, 30, 1000])
def test_coincidental_matches_are_not_grouped(load_study, cardinality):
    signal = np.random.default_rng(1).integers(cardinality, size=3000)
    table = make_features(3000).assign(signal=signal)
    assert load_study(table).groups is None


def test_coincidental_matches_in_correlated_columns_are_not_grouped(load_study):
    table = pd.read_csv(ROOT / "data" / "mammography.csv").rename(columns={"severity": "y"})
    assert load_study(table, positive="malignant").groups is None
    assert load_study(pd.concat([table] * 2), positive="malignant").groups is not None


def make_drifting_features(row_count=1400):
    """Return shuffled, dated rows whose `signal` changes sign in the last 25% of the period."""
    table = make_features(row_count).assign(day=make_dates(row_count))
    table.loc[row_count * 3 // 4 :, "signal"] *= -1
    return table.sample(frac=1, random_state=0, ignore_index=True)


def test_time_splits_evaluate_on_later_rows(tmp_path):
    table = make_drifting_features()
    n = run_on_table("16", table, tmp_path, time="day")
    dates = table["day"][n.X.index - 2].to_numpy()
    for train_indices, test_indices in [(n.train, n.test), *n.splits]:
        assert dates[train_indices].max() < dates[test_indices].min()
    assert get_estimates(n.report)[n.chosen, "roc_auc"] < 0.3


def test_time_split_with_group_tests_only_unseen_groups(tmp_path):
    table = make_features(700).assign(
        day=make_dates(700), person=np.arange(700) // 20 + np.arange(700) % 3
    )
    n = run_on_table("16", table, tmp_path, time="day", group="person")
    assert set(table["person"][n.train]).isdisjoint(table["person"][n.test])
    assert n.train.max() < n.test.min()


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"day": make_dates(240).dt.strftime("%d.%m.%Y")}, 'time=."day".`'),
        (
            {"year": 2024, "month": make_dates(240).dt.month, "day": make_dates(240).dt.day},
            'time=."month", "day".`',
        ),
        ({"timestamp": 1_700_000_000 + 977 * np.arange(240)}, 'time=."timestamp".`'),
    ],
)
def test_date_columns_require_time_or_drop_option(load_study, columns, message):
    table = make_features().assign(**columns)
    with pytest.raises(ValueError, match=message):
        load_study(table)
    assert load_study(table, drop=list(columns)).time is None
    assert np.all(np.diff(load_study(table[::-1], time=list(columns)).X.index[::7]) < 0)


def test_year_column_requires_option_only_if_label_drifts(load_study):
    table = make_features(600).assign(year=2019 + np.arange(600) // 120)
    assert "year" in load_study(table).X
    table.loc[(table["year"] == 2023) & (table.index % 2 == 0), "y"] = 1
    with pytest.raises(ValueError, match=r'time=\["year"\]'):
        load_study(table)
