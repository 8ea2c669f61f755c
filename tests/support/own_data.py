"""Synthetic tables for notebooks 15 and 16, and functions that run them in-process."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from bs4 import BeautifulSoup

import metricwise as mw
from support.course import run_lesson

COMMAND = [sys.executable, "-c", "from metricwise.cli import main; main()"]


def make_scores(row_count=400, seed=0):
    """Return labels, probabilities from the models `good` and `poor`, and a region."""
    rng = np.random.default_rng(seed)
    y_true = rng.random(row_count) < 0.3
    good_scores, poor_scores = (
        1 / (1 + np.exp(1 - separation * y_true - rng.normal(size=row_count)))
        for separation in (2, 0.7)
    )
    region = rng.choice(["north", "south"], row_count)
    return pd.DataFrame(
        {
            "y": np.where(y_true, "yes", "no"),
            "good": good_scores,
            "poor": poor_scores,
            "region": region,
        }
    )


def make_features(row_count=240, seed=0):
    """Return labels, a predictive `signal`, and categories invalid as XGBoost feature names."""
    rng = np.random.default_rng(seed)
    y_true = rng.random(row_count) < 0.35
    signal, age = rng.normal(1.5 * y_true), rng.choice(["<30", "[30, 60]", ">60"], row_count)
    return pd.DataFrame({"y": y_true.astype(int), "signal": signal, "age": age})


def save_table(table, directory, filename="table.csv"):
    table.to_csv(Path(directory, filename), index=False)
    return str(Path(directory, filename))


def make_visits(id_column="patient_id", group_count=150, rows_per_group=4):
    """Return groups of `rows_per_group` rows with the same label and nearly equal scores."""
    rng = np.random.default_rng(2)
    table = make_scores(group_count, seed=1)
    table[id_column] = rng.permutation(group_count) + 1000
    table = table.loc[np.repeat(range(group_count), rows_per_group)].reset_index(drop=True)
    return table.assign(good=table["good"] * rng.uniform(0.98, 1, len(table)))


def make_calibrated_scores(row_count, max_score=1.0):
    """Return labels and perfectly calibrated scores from 0 to `max_score`."""
    rng = np.random.default_rng(0)
    y_prob = max_score * rng.random(row_count) ** 2
    y_true = np.where(rng.random(row_count) < y_prob, "yes", "no")
    return pd.DataFrame({"y": y_true, "good": y_prob})


def make_predicted_labels(classes, row_count=600):
    """Return predictions: `steady` is 90% accurate; `shy` is correct in 70%, else invalid."""
    y_true, confidence = np.resize(classes, row_count), np.linspace(1, 0, row_count, endpoint=False)
    incorrect_labels = np.roll(y_true, 1)
    invalid_labels = np.resize(
        [None, *(f"As an AI, I cannot say {index}" for index in range(150))], row_count
    )
    return pd.DataFrame(
        {
            "y": y_true,
            "steady": np.where(np.arange(row_count) % 10 == 3, incorrect_labels, y_true),
            "shy": np.where(confidence > 0.3001, y_true, invalid_labels),
        }
    )


def make_dates(row_count):
    """Return ascending dates from 2024-01-01, with seven rows per day."""
    return pd.Series(pd.Timestamp("2024") + pd.to_timedelta(np.arange(row_count) // 7, "D"))


def append_row(table, **cells):
    return pd.concat([table, pd.DataFrame([cells])], ignore_index=True)


def build_report(table, **options):
    """Call `mw.report` with default options for a table from `make_scores`."""
    model_options = {} if "prediction" in options else {"score": ["good", "poor"]}
    return mw.report(table, **{"label": "y", "positive": "yes"} | model_options | options)


def get_estimates(report):
    return report.metrics.set_index(["model", "metric"])["estimate"].sort_index()


def render_report(report, directory):
    """Save `report` in `directory`/out, and return the <main> element of its page."""
    report.save(Path(directory, "out"))
    return BeautifulSoup(Path(directory, "out", "report.html").read_bytes(), "html.parser").main


def run_on_table(lesson_number, table, directory, **parameters):
    """Run a notebook on `table` with output in `directory`/out, and return its variables."""
    defaults = {"file": save_table(table, directory), "label": "y", "out": Path(directory, "out")}
    return run_lesson(lesson_number, **defaults | parameters).variables
