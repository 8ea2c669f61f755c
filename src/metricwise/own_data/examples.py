"""The tables that notebooks 15 and 16 use when they are given none."""

import pandas as pd

from ..datasets import load_churn

_EARLIER_ROW_COUNT = 3333


def example_table() -> pd.DataFrame:
    """Return the first 3,333 customers of the churn table."""
    return load_churn().iloc[:_EARLIER_ROW_COUNT]


def example_scores() -> pd.DataFrame:
    """Fit two models to the earlier customers, and return their scores for the later ones."""
    # A report on a user's own file fits no model, so it must not wait for these imports.
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from xgboost import XGBClassifier

    customers = load_churn()
    X = pd.get_dummies(customers.drop(columns="churn"), dtype=int)
    y = customers["churn"] == "yes"
    later = customers.iloc[_EARLIER_ROW_COUNT:][["churn", "international_plan", "area_code"]]
    for name, model in {
        "regression": make_pipeline(StandardScaler(), LogisticRegression()),
        "xgboost": XGBClassifier(n_jobs=1),
    }.items():
        model.fit(X.drop(later.index), y.drop(later.index))
        later[name] = model.predict_proba(X.loc[later.index])[:, 1].astype(float).round(4)
    return later
