"""Generate synthetic rows, and time function calls on them."""

import time

import numpy as np
import pandas as pd
from scipy.special import expit


def make_rows(row_count, prevalence=0.15, decimals=None, text=False):
    """Return labels, the positive label, and the scores of two models with an AUC of 0.9."""
    rng = np.random.default_rng(0)
    y_true = rng.random(row_count) < prevalence
    scores = expit(rng.normal(size=(2, row_count)) + 1.8 * y_true - 1.5)
    if decimals:
        scores = scores.round(decimals)
    if text:
        # pandas stores text this way unless pyarrow, which only rapidstats needs, is installed.
        text_dtype = pd.StringDtype("python", na_value=np.nan)
        labels = pd.Series(y_true).map({True: "churn", False: "stay"}).astype(text_dtype)
        return labels, "churn", *scores
    return y_true, True, *scores


def measure_best_seconds(calls, repeats):
    """Return each call's minimum time. Calls are interleaved to spread system load evenly."""
    best_seconds = dict.fromkeys(calls, np.inf)
    for _ in range(repeats):
        for name, call in calls.items():
            start = time.perf_counter()
            call()
            best_seconds[name] = min(best_seconds[name], time.perf_counter() - start)
    return best_seconds
