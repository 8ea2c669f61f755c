"""Group detection: a repeating "*id" column is selected; other candidates require `group`."""

import numpy as np
import pandas as pd
import pytest
from support.course import ROOT
from support.own_data import build_report, make_scores, make_visits, save_table

import metricwise as mw
from metricwise.own_data import read_study
from metricwise.own_data.identifiers import find_group


def find_table_group(table):
    return find_group(table, table["y"], table.columns.drop("y"))


def get_auc_interval(report):
    return report.metrics.query("model == 'good' and metric == 'roc_auc'").iloc[0, 3:].tolist()


@pytest.mark.parametrize("name", ["patient_id", "CUSTOMERID", "loanid", "PID", "id", "uuid"])
@pytest.mark.parametrize("convert_value", [int, str, "{}a".format])
def test_repeating_column_ending_in_id_is_selected_as_group(name, convert_value):
    table = make_visits(name)
    assert find_table_group(table.assign(**{name: table[name].map(convert_value)})) == name


@pytest.mark.parametrize("name", ["nr", "Subject", "customer_no", "x7", "rowIndex"])
@pytest.mark.parametrize("convert_value", [int, str, "{}a".format])
def test_identifier_without_id_suffix_requires_group_option(name, convert_value):
    table = make_visits(name)
    with pytest.raises(ValueError, match=f'`group="{name}"`.*`group="none"`'):
        find_table_group(table.assign(**{name: table[name].map(convert_value)}))


def test_subject_column_is_not_grouped_automatically():
    table = make_scores().assign(subject=["art", "maths", "music", "physics", "history"] * 80)
    with pytest.raises(ValueError, match="`group="):
        build_report(table)
    assert build_report(table, group="none").metrics.equals(build_report(make_scores()).metrics)


def test_identifier_sorted_by_class_requires_group_option():
    table = make_visits("x7").sort_values(["y", "x7"], ignore_index=True)
    with pytest.raises(ValueError, match='`group="x7"`'):
        find_table_group(table.assign(x7=table.index // 4))


@pytest.mark.parametrize("name", ["triglycerid", "exhaled_NO", "AMOUNTPAID", "age"])
@pytest.mark.parametrize("row_count", [300, 20_000])
@pytest.mark.parametrize("dtype", [int, str])
def test_predictive_measurement_is_not_identifier(name, row_count, dtype):
    rng = np.random.default_rng(0)
    values = rng.normal(100, 40, row_count).round().astype(int)
    y = values + rng.normal(0, 9, row_count) > 100
    assert find_table_group(pd.DataFrame({name: values.astype(dtype), "y": y})) == ""


def test_repeating_column_independent_of_label_is_not_identifier():
    routes = np.random.default_rng(0).integers(100, 3000, (200, 3))
    table = pd.DataFrame(routes.repeat(15, axis=0), columns=["distance", "origin", "destination"])
    assert find_table_group(table.assign(y=make_scores(3000)["y"])) == ""


def test_low_cardinality_id_column_is_category_unless_name_denotes_entity():
    assert find_table_group(make_visits("plan_id", group_count=12, rows_per_group=50)) == ""
    assert find_table_group(make_visits("id", group_count=12, rows_per_group=50)) == "id"


@pytest.mark.parametrize(
    ("name", "label"),
    [("churn", "churn"), ("mammography", "severity"), ("spam", "type"), ("jobs", "speed")],
)
def test_bundled_datasets_have_no_identifier(name, label):
    table = pd.read_csv(ROOT / "data" / f"{name}.csv").rename(columns={label: "y"})
    assert find_table_group(table) == ""


def test_nested_identifiers_select_outer_and_crossed_require_group_option():
    table = make_visits("account_id").sort_values(["y", "account_id"], ignore_index=True)
    assert find_table_group(table.assign(order_id=table.index // 2)) == "account_id"
    with pytest.raises(ValueError, match=r"'account_id' and 'device_id'.*`group="):
        find_table_group(table.assign(device_id=table.index // 7))


def test_report_intervals_use_groups():
    table = make_visits()
    expected = mw.evaluate(table["y"], table["good"], positive="yes", groups=table["patient_id"])
    report = build_report(table)
    assert get_auc_interval(report) == pytest.approx(expected.loc["roc_auc", "low":"high"].tolist())
    assert get_auc_interval(build_report(table.set_index("patient_id"))) == get_auc_interval(report)
    ungrouped_report = build_report(table, group="none")
    assert np.ptp(get_auc_interval(report)) > 1.7 * np.ptp(get_auc_interval(ungrouped_report))
    assert "'patient_id' count as one group" in repr(report)


@pytest.mark.parametrize("file_format", ["csv", "parquet"])
def test_long_identifiers_remain_distinct_with_blank_row(file_format, tmp_path):
    table = make_scores(100).assign(user_id=76561190000000000 + np.arange(100) // 2)
    table = table.astype({"user_id": "Int64"}).reindex(range(101))
    path = save_table(table, tmp_path)
    if file_format == "parquet":
        table.to_parquet(path)
    assert len(set(build_report(path, group="user_id").sampling["groups"])) == 50


def test_unnamed_index_requires_group_option_only_if_label_depends_on_it():
    with pytest.raises(ValueError, match='`group="index"`'):
        build_report(make_visits().set_index("patient_id").rename_axis(None))
    concatenated = pd.concat([make_scores(300, seed) for seed in range(5)])
    assert build_report(concatenated).sampling["groups"] is None


def test_threshold_selection_and_test_groups_are_disjoint():
    table = make_visits()
    is_test = build_report(table, recall_target=0.8).results.is_test
    assert pd.Series(is_test).groupby(table["patient_id"]).nunique().max() == 1


def test_study_identifier_error_is_resolved_by_group_or_keep():
    options = {"data": make_visits("x7").drop(columns="poor"), "label": "y", "positive": "yes"}
    with pytest.raises(ValueError, match='`group="x7"`'):
        read_study(**options)
    assert len(set(read_study(**options, group="x7").groups)) == 150
    assert "x7" in read_study(**options, keep="x7").X


def test_amount_that_is_zero_for_one_class_is_not_identifier():
    table = make_scores()
    amounts = np.random.default_rng(0).integers(1, 80, 400) * (table["y"] == "no")
    assert find_table_group(table.assign(amount_paid=amounts)) == ""


def test_large_groups_are_asked_about_only_if_each_has_one_label():
    rng, speaker = np.random.default_rng(0), np.arange(40).repeat(50)
    chance = rng.random(40)[speaker]
    assert find_table_group(pd.DataFrame({"x": speaker, "y": rng.random(2000) < chance})) == ""
    with pytest.raises(ValueError, match='`group="x"`'):
        find_table_group(pd.DataFrame({"x": speaker, "y": chance < 0.5}))
