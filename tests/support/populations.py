"""Simulated populations with known metrics, and sampling designs for test sets."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import optimize, special
from sklearn import metrics

COSTS = {"cost_fp": 1, "cost_fn": 5}


class ScoreShape(NamedTuple):
    """The transformation of standard normal noise into a model's signal. Positives are shifted."""

    noise: Callable = np.positive
    spread: float = 1  # The positives' standard deviation, relative to the negatives'.
    hidden_positives: float = 0  # The share scored like negatives, as a multiple of 1 - AUC.
    hidden_negatives: float = 0  # Likewise for negatives scored like positives.
    level_count: int = 0  # If above 0, the signal is discretised into this many levels.


# The methods were developed on these shapes.
DEVELOPMENT_SHAPES = {
    "normal": ScoreShape(),
    "wide positives": ScoreShape(spread=2),
    "narrow positives": ScoreShape(spread=0.5),
    "five levels": ScoreShape(level_count=5),
    "hidden positives": ScoreShape(hidden_positives=1.6),
}
# The published figures come from these. Do not use them to choose or to adjust a method.
HELD_OUT_SHAPES = {
    "skewed": ScoreShape(noise=lambda z: -0.78 * (np.log(-special.log_ndtr(z)) + 0.58)),  # Gumbel
    "heavy tails": ScoreShape(noise=lambda z: np.sinh(0.8 * z)),  # Johnson's SU
    "bounded": ScoreShape(noise=lambda z: 3.5 * (special.ndtr(z) - 0.5), spread=1.3),  # uniform
    "eight levels": ScoreShape(spread=1.4, level_count=8),
    "wrong labels": ScoreShape(hidden_positives=0.8, hidden_negatives=0.4),
}
SHAPES = DEVELOPMENT_SHAPES | HELD_OUT_SHAPES


@dataclass(frozen=True)
class Population:
    """One model's score distribution, with its threshold and error costs."""

    shape: str
    prevalence: float
    auc: float
    decimals: int | None = None  # Rounding gives some rows a probability of exactly 0 or 1.
    sharpness: float = 1  # Multiplies the log odds. Above 1, the model is overconfident.
    custom_threshold: float | None = None
    cost_sigma: float = 0  # If above 0, false negative costs are lognormal with this sigma.

    @property
    def threshold(self):
        return self.custom_threshold or self.prevalence

    def compute_scores(self, y_true, noise, mixture_noise, shift=None):
        """Return each row's score, given two standard normal variates per row."""
        shape, shift = SHAPES[self.shape], shift or self.shift
        noise = shape.noise(noise)
        hidden_negatives, hidden_positives = self._hidden_shares
        is_hidden = special.ndtr(mixture_noise) < np.where(
            y_true, hidden_positives, hidden_negatives
        )
        signal = np.where(y_true != is_hidden, shift + shape.spread * noise, noise) - shift / 2
        if shape.level_count:
            middle = (shape.level_count - 1) / 2
            signal = np.round(signal + middle).clip(0, shape.level_count - 1) - middle
        # These would be the true odds for normal noise of equal spread. The root keeps the
        # scores distinct, and away from 0 and 1, however heavy the tails are.
        log_ratio = signal * shift / ((1 + shape.spread**2) / 2)
        ratio = np.exp(log_ratio / np.sqrt(1 + (log_ratio / 12) ** 2))
        positive_density = hidden_positives + (1 - hidden_positives) * ratio
        ratio = positive_density / (1 - hidden_negatives + hidden_negatives * ratio)
        scores = special.expit(self.sharpness * (np.log(ratio) + special.logit(self.prevalence)))
        return scores if self.decimals is None else scores.round(self.decimals)

    @property
    def _hidden_shares(self):
        shape = SHAPES[self.shape]
        return np.array([shape.hidden_negatives, shape.hidden_positives]) * (1 - self.auc)

    def _build_grid(self, shift):
        """Return the labels, scores and weights of a quadrature grid over the population."""
        grid = np.meshgrid([False, True], np.linspace(-6, 6, 10_000), [-np.inf, np.inf])
        y_true, noise, mixture_noise = (axis.ravel() for axis in grid)
        hidden_shares = self._hidden_shares[y_true.astype(int)]
        weights = np.exp(-(noise**2) / 2) * np.where(
            mixture_noise < 0, hidden_shares, 1 - hidden_shares
        )
        weights *= np.where(y_true, self.prevalence, 1 - self.prevalence)
        return y_true, self.compute_scores(y_true, noise, mixture_noise, shift), weights

    @cached_property
    def shift(self):
        """The class separation that gives `auc`, before any rounding."""
        unrounded = replace(self, decimals=None, sharpness=1)

        def compute_auc_error(shift):
            y_true, y_score, weights = unrounded._build_grid(shift)
            _, level = np.unique(y_score, return_inverse=True)
            positives, negatives = (np.bincount(level, weights * c) for c in (y_true, ~y_true))
            wins = positives @ (negatives.cumsum() - negatives / 2)
            return wins / positives.sum() / negatives.sum() - self.auc

        return optimize.brentq(compute_auc_error, 0.05, 8, xtol=1e-5)

    @cached_property
    def true_metrics(self):
        """The population value of every metric."""
        y_true, y_score, weights = self._build_grid(self.shift)
        values = compute_reference_metrics(y_true, y_score, self.threshold, sample_weight=weights)
        values["cost"] = np.average(
            _compute_costs(y_true, y_score, self.threshold), weights=weights
        )
        return values

    def match_loss(self, metric):
        """Return the different model that has the same true `metric`, "log_loss" or "cost".

        An overconfident model is matched by an underconfident one, and a threshold above the
        optimum by one below it.
        """
        y_true, y_score, weights = self._build_grid(self.shift)
        margins = np.where(y_true, 1, -1) * special.logit(y_score) / self.sharpness
        field, value, compute_losses = {
            "log_loss": ("sharpness", self.sharpness, lambda x: -special.log_expit(x * margins)),
            "cost": ("custom_threshold", self.threshold, partial(_compute_costs, y_true, y_score)),
        }[metric]
        target = weights @ compute_losses(value)

        def compute_excess(candidate):
            return weights @ compute_losses(candidate) - target

        optimum = min(np.linspace(0, value, 20), key=compute_excess)
        return replace(self, **{field: optimize.brentq(compute_excess, 0, optimum)})


def _compute_costs(y_true, y_score, threshold):
    errors = y_true != (y_score >= threshold)
    return errors * np.where(y_true, COSTS["cost_fn"], COSTS["cost_fp"])


@dataclass(frozen=True)
class SamplingDesign:
    """A sampling design. The default is independent rows of equal weight."""

    group_count: int = 0
    group_size: float = 6  # The mean. Sizes are lognormal, and mostly range over a factor of 20.
    noise_correlation: float = 0  # The correlation of the noise between rows of one group.
    shared_label_rate: float = 0  # The probability that a row takes its group's label.
    label_correlation: float = 0  # Alternatively, the correlation of the labels' latent normal.
    weights: str = ""  # Rows are kept at a rate that depends on their "label", "score" or "chance".
    max_weight: float = 10  # The ratio of the largest weight to the smallest.
    has_group_failures: bool = False  # If true, the shape's hidden rows fill whole groups.

    def draw_groups(self, row_count, rng):
        """Return each row's group, and a function that draws a standard normal variate per row."""
        if not self.group_count:
            return None, lambda: rng.normal(size=row_count)
        sizes = np.ceil(rng.lognormal(np.log(self.group_size) - 0.4, 0.8, self.group_count))
        group = np.repeat(np.arange(self.group_count), sizes.astype(int))
        return group, lambda: self._draw_correlated_normal(group, self.noise_correlation, rng)

    def draw_label_variates(self, group, row_count, rng):
        """Draw the uniform variate that determines each row's label."""
        if group is None:
            return rng.random(row_count)
        if self.label_correlation:
            return special.ndtr(self._draw_correlated_normal(group, self.label_correlation, rng))
        shares_label, row_uniform = rng.random((2, len(group)))
        return np.where(
            shares_label < self.shared_label_rate, rng.random(self.group_count)[group], row_uniform
        )

    def _draw_correlated_normal(self, group, correlation, rng):
        group_noise, row_noise = rng.normal(size=self.group_count), rng.normal(size=len(group))
        return np.sqrt(correlation) * group_noise[group] + np.sqrt(1 - correlation) * row_noise

    def subsample_rows(self, columns, group, is_common, is_low, rng):
        """Subsample the rows; return the columns, and their `groups` and `sample_weight`."""
        if not self.weights:
            return columns, {"groups": group}
        exponents = {"label": is_common, "score": is_low, "chance": rng.random(len(is_low))}
        weights = float(self.max_weight) ** exponents[self.weights]
        is_sampled = rng.random(len(weights)) < 1 / weights
        options = {
            "groups": None if group is None else group[is_sampled],
            "sample_weight": weights[is_sampled],
        }
        return [column[is_sampled] for column in columns], options


IID_DESIGN = SamplingDesign()


def draw_binary_sample(a, b, correlation, positive_count, design, rng):
    """Draw labels and two models' scores; return them with the options for `compare`.

    `positive_count` is the expected count before subsampling. It is ignored with groups.
    """
    row_count = round(positive_count / a.prevalence)
    group, draw_normal = design.draw_groups(row_count, rng)
    y_true = design.draw_label_variates(group, row_count, rng) < a.prevalence
    noise_a, independent_noise = np.array(
        [[draw_normal(), draw_normal()], [draw_normal(), draw_normal()]]
    )
    if design.has_group_failures:
        noise_a[1] = rng.normal(size=design.group_count)[group]
    noise_b = correlation * noise_a + np.sqrt(1 - correlation**2) * independent_noise
    score_a, score_b = a.compute_scores(y_true, *noise_a), b.compute_scores(y_true, *noise_b)
    columns, options = design.subsample_rows(
        [y_true, score_a, score_b], group, ~y_true, score_a < a.prevalence, rng
    )
    options |= COSTS | {"threshold": (a.threshold, b.threshold)}
    if a.cost_sigma:  # The mean cost stays the same.
        options["cost_fn"] *= rng.lognormal(-(a.cost_sigma**2) / 2, a.cost_sigma, len(columns[0]))
    return columns, options


@dataclass(frozen=True)
class MulticlassPopulation:
    """A multiclass model with a known confusion matrix."""

    class_count: int
    imbalance: float  # The ratio of the largest class to the smallest.
    recall: float
    neglects_smallest: bool = False  # If true, that class is often never predicted.

    @cached_property
    def shares(self):
        sizes = np.geomspace(1, self.imbalance, self.class_count)
        return sizes / sizes.sum()

    @cached_property
    def confusion(self):
        """The probability of each prediction, for each true class."""
        recalls = np.full(self.class_count, self.recall)
        errors = self.shares * (1 - np.eye(self.class_count))  # Errors favour the large classes.
        if self.neglects_smallest:
            recalls[0] /= 8
            errors[:, 0] /= 20
        return np.diag(recalls) + errors * ((1 - recalls) / errors.sum(axis=1))[:, np.newaxis]

    def predict_labels(self, y_true, noise):
        """Return each row's prediction. Low `noise` gives the correct class."""
        classes = np.arange(self.class_count)
        rotated_classes = (classes[:, np.newaxis] + classes) % self.class_count
        cdf = np.take_along_axis(self.confusion, rotated_classes, axis=1).cumsum(axis=1)
        steps = (special.ndtr(noise)[:, np.newaxis] > cdf[y_true, :-1]).sum(axis=1)
        return rotated_classes[y_true, steps]

    @cached_property
    def true_metrics(self):
        """The population values of accuracy, the averages and the smallest class's metrics."""
        cells = np.divmod(np.arange(self.class_count**2), self.class_count)
        weights = (self.confusion * self.shares[:, np.newaxis]).ravel()
        true_values = {"accuracy": metrics.accuracy_score(*cells, sample_weight=weights)}
        for suffix, average in ("_macro", "macro"), ("_weighted", "weighted"), ("[0]", None):
            values = metrics.precision_recall_fscore_support(
                *cells, sample_weight=weights, average=average
            )
            for metric, value in zip(("precision", "recall", "f1"), values, strict=False):
                true_values[metric + suffix] = np.ravel(value)[0]
        return pd.Series(true_values).drop("recall_weighted")


def draw_multiclass_sample(a, b, correlation, smallest_class_size, design, rng):
    """Draw labels and two models' predictions, like `draw_binary_sample`."""
    row_count = round(smallest_class_size / a.shares[0])
    group, draw_normal = design.draw_groups(row_count, rng)
    y_true = a.shares.cumsum()[:-1].searchsorted(design.draw_label_variates(group, row_count, rng))
    noise = draw_normal()
    pred_a = a.predict_labels(y_true, noise)
    pred_b = b.predict_labels(
        y_true, correlation * noise + np.sqrt(1 - correlation**2) * draw_normal()
    )
    return design.subsample_rows([y_true, pred_a, pred_b], group, y_true > 0, pred_a > 0, rng)


def compute_reference_metrics(y_true, y_score, threshold=0.5, **weights):
    """Compute the eleven metrics with scikit-learn."""
    flags, scores = (y_true, (y_score >= threshold).astype(int)), (y_true, y_score)
    return pd.Series(
        {
            "accuracy": metrics.accuracy_score(*flags, **weights),
            "balanced_accuracy": metrics.balanced_accuracy_score(*flags, **weights),
            "precision": metrics.precision_score(*flags, zero_division=np.nan, **weights),
            "recall": metrics.recall_score(*flags, **weights),
            "specificity": metrics.recall_score(*flags, pos_label=0, **weights),
            "f1": metrics.f1_score(*flags, **weights),
            "mcc": metrics.matthews_corrcoef(*flags, **weights),
            "roc_auc": metrics.roc_auc_score(*scores, **weights),
            "average_precision": metrics.average_precision_score(*scores, **weights),
            "log_loss": metrics.log_loss(*scores, **weights),
            "brier": metrics.brier_score_loss(*scores, **weights),
        }
    )
