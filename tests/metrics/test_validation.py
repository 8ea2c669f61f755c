"""Validation of labels, scores and options."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy import sparse

from metricwise import compare, compare_classes, evaluate, evaluate_classes, threshold_table
from metricwise.metrics.labels import encode_classes, get_positive_mask, resolve_positive_label
from metricwise.metrics.validation import validate_binary_inputs

NUMBER_DTYPES = ["int8", "uint8", "int64", "float32", "bool", "object", "category"]
NULLABLE_DTYPES = ["Int64", "Float32", "boolean"]
TEXT_DTYPES = ["str", "string", "object", "category"]


# Binary labels


@pytest.mark.parametrize("dtype", NUMBER_DTYPES + NULLABLE_DTYPES)
def test_binary_column_of_any_dtype_is_valid_as_labels_and_scores(dtype):
    column = pd.Series([0, 1, 1]).astype(dtype)
    is_positive, (scores,) = validate_binary_inputs(column, y_score=column)
    assert is_positive.tolist() == [False, True, True]
    assert scores.dtype == np.float64
    assert scores.tolist() == [0, 1, 1]


@pytest.mark.parametrize(
    "container",
    [list, tuple, np.array, pd.Categorical, pd.Index, pd.DataFrame]
    + [lambda values, dtype=dtype: pd.Series(values, dtype=dtype) for dtype in TEXT_DTYPES],
)
def test_string_labels_are_accepted_in_any_container(container):
    labels = container(["None", "NA", "None"])
    assert get_positive_mask(labels, "NA").tolist() == [False, True, False]
    assert get_positive_mask(labels, "None").tolist() == [True, False, True]


@pytest.mark.parametrize(
    ("labels", "positive", "expected"),
    [
        ([0, 1], None, 1),
        ([0, 1], 0, 0),
        (["0", "1"], None, "1"),
        (["FALSE", "TRUE"], None, "TRUE"),
        (["01", "02"], 1, "01"),
        (["01", "1"], "01", "01"),
        ([1, 2], "2", 2),
        ([True, False], "False", False),
        (["True", "False"], True, "True"),
        (["Yes", "No"], False, "No"),
        (["stay"], "churn", None),
    ],
)
def test_positive_resolves_to_matching_label(labels, positive, expected):
    assert resolve_positive_label(labels, positive) == expected


@pytest.mark.parametrize(
    ("labels", "positive", "message"),
    [
        ([1, 1, 2], None, "labels are 1 and 2. Say which"),
        ([-1, 1], None, "labels are -1 and 1. Say which"),
        (["yes", "no"], None, "labels are 'no' and 'yes'. Say which"),
        (["yes", "no"], "Yess", "'Yess' does not name one of the labels, 'no' and 'yes'"),
        (["yes", "no"], 1, "does not name one"),
        (["01", "02"], "1", "does not name one"),
        (["01", "1"], 1, "does not name one"),
        ([0, 1, 2], 1, "holds 3: 0, 1 and 2.*evaluate_classes"),
        (range(50), 1, "holds 50: 0, 1, 2, 3, 4, 5 and 44 more"),
        ([], None, "empty"),
    ],
)
def test_ambiguous_labels_raise(labels, positive, message):
    with pytest.raises(ValueError, match=message):
        get_positive_mask(labels, positive)


@pytest.mark.parametrize("positive", ["yes", "YES", " Yes", 1, "true"])
def test_single_label_with_variant_spelling_of_positive_raises(positive):
    with pytest.raises(ValueError, match="does not name one of the labels, 'Yes'"):
        get_positive_mask(["Yes", "Yes"], positive)


@pytest.mark.parametrize(
    "labels",
    [
        [1, np.nan, np.nan],
        ["a", np.nan, np.nan],
        ["a", None, None],
        *(pd.Series([1, None, None], dtype=dtype) for dtype in NULLABLE_DTYPES),
        *(pd.Series(["a", None, None], dtype=dtype) for dtype in TEXT_DTYPES),
    ],
)
def test_missing_label_error_reports_count_and_first_row(labels):
    with pytest.raises(ValueError, match="y_true is missing in 2 of 3 rows, first in row 1"):
        get_positive_mask(labels, 1)


def test_labels_after_first_block_are_detected():
    labels = np.repeat(["a", "b"], 40_000)
    assert get_positive_mask(labels, "b").tolist() == (labels == "b").tolist()
    with pytest.raises(ValueError, match="holds 3"):
        get_positive_mask(np.repeat(["a", "b", "c"], 40_000), "b")


# Multiclass labels


def test_string_labels_are_not_parsed():
    y_true = ["01", "1", "None", "NA"]
    recalls = evaluate_classes(y_true, y_true).filter(like="recall[", axis=0)
    assert list(recalls.index) == ["recall[01]", "recall[1]", "recall[NA]", "recall[None]"]


def test_classes_are_matched_by_name_not_by_category_code():
    y_true = pd.Series(pd.Categorical(["low", "high"], categories=["low", "mid", "high"]))
    classes, (true, predicted) = encode_classes(y_true, y_pred=["high", "high"])
    assert (classes, true.tolist(), predicted.tolist()) == (["high", "low", "mid"], [1, 0], [0, 0])


def test_mixed_numeric_and_string_labels_raise():
    with pytest.raises(ValueError, match="'101' appears both as text and as a number"):
        encode_classes(["101", "x"], y_pred=[101, "x"])
    with pytest.raises(ValueError, match="written as in y_true"):
        encode_classes(["101", "102"], y_pred=[101, 102])
    with pytest.raises(ValueError, match="both as text and as a number"):
        get_positive_mask(["1", 1])


def test_predictions_with_different_encoding_raise():
    with pytest.raises(ValueError, match="y_true holds 'a' and 'b', but y_pred holds 0 and 1"):
        encode_classes(["a", "b"], y_pred=[0, 1])


def test_scores_as_predicted_labels_raise():
    with pytest.raises(ValueError, match="Pass predicted labels"):
        evaluate_classes([0, 1, 2], [0.0, 0.7, 1.0])


def test_class_count_above_limit_raises():
    with pytest.raises(ValueError, match="100,000 classes, and the limit is 2,000"):
        evaluate_classes(np.arange(100_000), np.arange(100_000))


# Multilabel input

INDICATORS = np.array([[1, 0], [1, 1], [0, 1]])
LABEL_LISTS = [["a"], ["a", "b"], ["b"]]
MULTILABEL_INPUTS = {
    "indicator matrix": INDICATORS,
    "nested lists": INDICATORS.tolist(),
    "sparse matrix": sparse.csr_array(INDICATORS),
    "DataFrame": pd.DataFrame(INDICATORS),
    "lists": LABEL_LISTS,
    "sets": list(map(set, LABEL_LISTS)),
    "two distinct sets": [{"a"}, {"a", "b"}, {"a"}],
    "Series of lists": pd.Series(LABEL_LISTS),
    "Series of tuples": pd.Series(map(tuple, LABEL_LISTS)),
    "Series of arrays": pd.Series(list(INDICATORS)),
    "Arrow lists": pd.Series(LABEL_LISTS, dtype=pd.ArrowDtype(pa.list_(pa.string()))),
    "list after strings": pd.Series(["a", "a", ["a", "b"]]),
}


@pytest.mark.parametrize("labels", MULTILABEL_INPUTS.values(), ids=MULTILABEL_INPUTS)
def test_multilabel_input_raises_with_cause_and_fix(labels):
    valid = ["a", "b", "a"]
    for name, function, arguments in (
        ("y_true", evaluate, (labels, INDICATORS / 2)),
        ("y_true", compare, (labels, INDICATORS / 2, INDICATORS / 3)),
        ("y_true", threshold_table, (labels, INDICATORS / 2)),
        ("y_true", evaluate_classes, (labels, labels)),
        ("y_pred", evaluate_classes, (valid, labels)),
        ("y_true", compare_classes, (labels, labels, labels)),
        ("pred_b", compare_classes, (valid, valid, labels)),
    ):
        with pytest.raises(ValueError, match=f"^{name} must hold one .* Multilabel .* separately"):
            function(*arguments)


# Scores and row alignment


@pytest.mark.parametrize(
    ("scores", "message"),
    [
        ([0.1, np.nan], "missing in 1 of 2 rows, first in row 1"),
        ([None, 0.1], "missing in 1 of 2 rows, first in row 0"),
        (pd.Series([0.1, None], dtype="Float64"), "missing in 1 of 2 rows"),
        ([0.1, np.inf], "infinite in 1 of 2 rows"),
        (["yes", "no"], "not a number in 2 of 2 rows"),
        ([[0.9, 0.1], [0.2, 0.8]], r"predict_proba\(X\)\[:, 1\]"),
        (0.5, "one value per row"),
        ([0.1, 0.2, 0.3], "y_true has 2 rows, but y_score has 3"),
    ],
)
def test_invalid_scores_raise(scores, message):
    with pytest.raises(ValueError, match=message):
        validate_binary_inputs([0, 1], y_score=scores)


@pytest.mark.parametrize(
    ("first", "second"), [([0, 1], [1, 0]), (["a", "b"], ["b", "a"]), ([5, 6], [7, 8])]
)
def test_conflicting_indexes_raise(first, second):
    with pytest.raises(ValueError, match=r"y_score.loc\[y_true.index\]"):
        validate_binary_inputs(pd.Series([0, 1], first), y_score=pd.Series([0.1, 0.9], second))


def test_default_index_pairs_by_position():
    _, (scores,) = validate_binary_inputs(pd.Series([0, 1], [9, 4]), y_score=pd.Series([0.1, 0.9]))
    assert scores.tolist() == [0.1, 0.9]


# Options


@pytest.mark.parametrize(
    ("name", "value"),
    [("confidence", 95), ("confidence", 1), ("threshold", np.nan), ("threshold", "0.5")],
)
def test_invalid_options_raise(name, value):
    with pytest.raises(ValueError, match=f"{name}="):
        evaluate([0, 1], [0.1, 0.9], **{name: value})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cost_fp": 1}, "cost_fn is missing"),
        ({"cost_fp": -1, "cost_fn": 1}, "cost_fp=-1 is not a cost"),
        ({"cost_fp": 1, "cost_fn": np.nan}, "cost_fn=nan is not a cost"),
        ({"cost_fp": 1, "cost_fn": "amount"}, "cost_fn='amount' is not a cost"),
        ({"cost_fp": [1, 2], "cost_fn": 1}, "y_true has 3 rows, but cost_fp has 2"),
        ({"cost_fp": [1, None, 2], "cost_fn": 1}, "cost_fp is missing in 1 of 3 rows"),
        ({"sample_weight": [1, -1, 1]}, "sample_weight is negative in 1 of 3 rows"),
        ({"sample_weight": [1, np.inf, 1]}, "sample_weight is infinite"),
        ({"sample_weight": [0, 0, 0]}, "0 in every row"),
        ({"sample_weight": pd.Series([1, 2, 3], [2, 1, 0])}, "indexes of y_true and sample_weight"),
        ({"groups": ["a", None, "b"]}, "groups is missing in 1 of 3 rows, first in row 1"),
        ({"groups": ["a", "b"]}, "y_true has 3 rows, but groups has 2"),
        ({"groups": ["a", "a", "a"]}, "every row in one group"),
    ],
)
def test_invalid_costs_weights_and_groups_raise(options, message):
    with pytest.raises(ValueError, match=message):
        evaluate(pd.Series([0, 1, 1]), [0.1, 0.9, 0.4], **options)
