"""Fixtures for the reader: an expected table, and a function that reads content from a file."""

import numpy as np
import pandas as pd
import pytest

import metricwise as mw


@pytest.fixture
def expected_table():
    return pd.DataFrame(
        {
            "churn": ["yes", "no", "no", "yes", "no"],
            "score": [0.464, 0.25, np.nan, 0.875, 0.125],
            "spend": [1200.5, 80.0, 1234567.25, -15.0, 2000.0],
            "town": ["Köln", "São Paulo", "NA", "Zürich, Süd", "Köln"],
        }
    )


@pytest.fixture
def assert_expected_table(expected_table):
    def assert_expected_table(table):
        actual = table.reset_index(drop=True)
        pd.testing.assert_frame_equal(actual, expected_table, check_exact=True)

    return assert_expected_table


@pytest.fixture
def read_content(tmp_path):
    """Return a function that writes `content` to a file and calls `read_table` on it."""

    def read_content(content, filename="table.csv", label="churn", **options):
        path = tmp_path / filename
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return mw.read_table(path, label=label, **options)

    return read_content
