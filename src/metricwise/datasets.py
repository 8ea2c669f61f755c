"""The bundled datasets. data/README.md describes their columns and licences."""

from importlib.resources import as_file, files

import pandas as pd


def _read_dataset(file_name: str, *, na_filter: bool = True) -> pd.DataFrame:
    with as_file(files("metricwise.data") / file_name) as path:
        return pd.read_csv(path, na_filter=na_filter)


def load_bank() -> pd.DataFrame:
    """Load 45,211 sales calls of a Portuguese bank, in date order from 2008 to 2010.

    `duration`, the length of the call, is known only afterwards and leaks the label. From
    Moro, Rita and Cortez (2014), UCI Machine Learning Repository.

    Returns
    -------
    DataFrame
        The label is `subscribed`: "yes" if the customer opened a term deposit, or "no".

    Examples
    --------
    >>> load_bank()["subscribed"].value_counts().to_dict()
    {'no': 39922, 'yes': 5289}
    """
    return _read_dataset("bank.csv.gz")


def load_churn() -> pd.DataFrame:
    """Load 5,000 artificial telephone customers, and whether each one left.

    The first 3,333 rows are the well-known "SyriaTel" table. The course calls the other 1,667
    "the later customers". From MLC++, by way of the R package modeldata.

    Returns
    -------
    DataFrame
        The label is `churn`: "yes" or "no".

    Examples
    --------
    >>> load_churn()["churn"].value_counts().to_dict()
    {'no': 4293, 'yes': 707}
    """
    return _read_dataset("churn.csv")


def load_covid() -> pd.DataFrame:
    """Load 15,524 COVID tests taken at a children's hospital in Philadelphia in 2020.

    Subjects occur in several rows, so split by `subject_id`. `ct_result` is the test's own reading
    and leaks the label; so, in part, do `age` and `pan_day` together. Anonymised by Amrom E.
    Obstfeld, from the R package medicaldata.

    Returns
    -------
    DataFrame
        The label is `result`: "positive", "negative" or "invalid".

    Examples
    --------
    >>> load_covid()["result"].value_counts().to_dict()
    {'negative': 14358, 'positive': 865, 'invalid': 301}
    """
    return _read_dataset("covid.csv")


def load_credit() -> pd.DataFrame:
    """Load six months of bills and payments of 30,000 credit card holders in Taiwan in 2005.

    Amounts are in New Taiwan dollars. `bill_sep` is the latest bill, and can be zero or negative.
    From Yeh (2009), UCI Machine Learning Repository.

    Returns
    -------
    DataFrame
        The label is `default`: "yes" if the customer failed to pay in the next month, or "no".

    Examples
    --------
    >>> load_credit()["default"].value_counts().to_dict()
    {'no': 23364, 'yes': 6636}
    """
    return _read_dataset("credit.csv.gz")


def load_incomes() -> pd.DataFrame:
    """Load 32,561 people from a 1994 survey of the United States: the table known as "Adult".

    It records who had a high income then, not who deserved one, and says nothing about today.
    From Becker and Kohavi (1996), UCI Machine Learning Repository.

    Returns
    -------
    DataFrame
        The label is `income`: "high" (over 50,000 dollars a year) or "low".

    Examples
    --------
    >>> load_incomes()["income"].value_counts().to_dict()
    {'low': 24720, 'high': 7841}
    """
    return _read_dataset("incomes.csv.gz")


def load_jobs() -> pd.DataFrame:
    """Load 4,331 jobs sent to a computing cluster, and how long each one ran.

    From Kuhn and Johnson (2013), by way of the R package modeldata.

    Returns
    -------
    DataFrame
        The label is `speed`: "very fast", "fast", "moderate" or "long".

    Examples
    --------
    >>> load_jobs()["speed"].value_counts().to_dict()
    {'very fast': 2211, 'fast': 1347, 'moderate': 514, 'long': 259}
    """
    return _read_dataset("jobs.csv")


def load_llm_answers() -> pd.DataFrame:
    """Load a language model's answers to eight prompts about 2,361 sentences of `load_reviews`.

    These are model-labelled, by google/flan-t5-base, and are not ground truth. data/README.md
    gives the model's revision and the prompts.

    Returns
    -------
    DataFrame
        A row for each `prompt` and sentence. `answer` is the model's raw text, and `probability`
        is its probability of a positive answer. `review` and `sentence` identify the sentence.

    Examples
    --------
    >>> load_llm_answers().pivot(index=["review", "sentence"], columns="prompt")["answer"].shape
    (2361, 8)
    """
    return _read_dataset("llm_answers.csv.gz", na_filter=False)  # An empty answer is "", not NaN.


def load_mammography() -> pd.DataFrame:
    """Load 830 masses seen on mammograms, and what the biopsy found.

    `bi_rads` is the radiologists' own rating: a benchmark for a model, or an additional feature.
    From Elter and Schulz-Wendtland (2007), UCI Machine Learning Repository.

    Returns
    -------
    DataFrame
        The label is `severity`: "benign" or "malignant".

    Examples
    --------
    >>> load_mammography()["severity"].value_counts().to_dict()
    {'benign': 427, 'malignant': 403}
    """
    return _read_dataset("mammography.csv")


def load_reviews() -> pd.DataFrame:
    """Load 3,690 sentences from product reviews, each with 18 people's ratings of its sentiment.

    Split by `review`. A column of ratings is not one person. The ratings are from Hutto and
    Gilbert (2014), and the sentences from Hu and Liu (2004).

    Returns
    -------
    DataFrame
        `rating_1` to `rating_18` run from -4 (extremely negative) to 4 (extremely positive).

    Examples
    --------
    >>> load_reviews().filter(like="rating").shape
    (3690, 18)
    """
    return _read_dataset("reviews.csv.gz")


def load_spam() -> pd.DataFrame:
    """Load word and character frequencies of 4,601 emails, and which were spam.

    Some rows are duplicates, so drop them before splitting. From Hopkins, Reeber, Forman and
    Suermondt (1999), UCI Machine Learning Repository.

    Returns
    -------
    DataFrame
        The label is `type`: "spam" or "nonspam".

    Examples
    --------
    >>> load_spam()["type"].value_counts().to_dict()
    {'nonspam': 2788, 'spam': 1813}
    """
    return _read_dataset("spam.csv")


def load_yeast() -> pd.DataFrame:
    """Load 103 measurements of 2,417 yeast genes, and which of 14 functions each gene has.

    From Elisseeff and Weston (2002), by way of the Python package river.

    Returns
    -------
    DataFrame
        The labels are `Class1` to `Class14`, each 0 or 1. A gene can have several.

    Examples
    --------
    >>> load_yeast().filter(like="Class").sum().agg(["min", "max"]).to_dict()
    {'min': 34, 'max': 1816}
    """
    return _read_dataset("yeast.csv.gz")
