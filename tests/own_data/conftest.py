import numpy as np
import pytest
from support.own_data import save_table

from metricwise.own_data import read_study


@pytest.fixture
def load_study(tmp_path):
    """Return a function that reads `table` as a study and excludes its leaking columns."""

    def load_study(table, **options):
        study = read_study(save_table(table, tmp_path), label="y", **options)
        study.leave_out_leaks(np.arange(len(study.y)))
        return study

    return load_study
