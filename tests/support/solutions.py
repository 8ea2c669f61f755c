"""Independent solutions to each homework sheet, using scikit-learn, SciPy and exact fractions.

They are outside the package, because students install it. Each function takes the sheet's variables
as `sheet`, and returns the answers in question order.
"""

import math
from fractions import Fraction
from statistics import mode, stdev

import numpy as np
from scipy import stats
from sklearn import metrics


def to_fraction(number):
    return Fraction(str(number))


def compute_fpr(y_true, y_pred):
    return 1 - metrics.recall_score(y_true, y_pred, pos_label=0)


def compute_weighted_precision(prevalence, recall, false_positive_rate):
    weights = [prevalence * recall, (1 - prevalence) * false_positive_rate]
    return metrics.precision_score([1, 0], [1, 1], sample_weight=weights)


def get_top_labels(y_true, y_score, k):
    return np.array([label for _, label in sorted(zip(y_score, y_true, strict=True))[-k:]])


def solve_week_1(sheet):
    pair, ones = (sheet.y_true, sheet.y_pred), np.ones_like(sheet.y_true)
    majority_pred = ones * mode(sheet.y_true)
    tp = sheet.leaks_a_year * to_fraction(sheet.rival_recall)
    return [
        metrics.accuracy_score(*pair) - metrics.accuracy_score(sheet.y_true, majority_pred),
        metrics.precision_score(*pair),
        compute_fpr(*pair),
        metrics.fbeta_score(*pair, beta=2),
        max(metrics.f1_score(sheet.y_true, ones * label, zero_division=0) for label in (0, 1)),
        metrics.balanced_accuracy_score(*pair),
        tp * (1 - to_fraction(sheet.rival_precision)) / to_fraction(sheet.rival_precision),
    ]


def solve_week_2(sheet):
    pair, y_pred = (sheet.y_true, sheet.y_prob), sheet.y_prob >= sheet.threshold
    constant = sheet.y_true, np.full(len(sheet.y_true), sheet.y_true.mean())
    recall = metrics.recall_score(sheet.y_true, y_pred)
    return [
        recall,
        metrics.roc_auc_score(*pair),
        metrics.average_precision_score(*pair) - metrics.average_precision_score(*constant),
        metrics.log_loss(*pair),
        1 - metrics.brier_score_loss(*pair) / metrics.brier_score_loss(*constant),
        np.mean([p - y for y, p in zip(*pair, strict=True) if p >= 0.5]),
        compute_weighted_precision(
            sheet.late_prevalence, recall, compute_fpr(sheet.y_true, y_pred)
        ),
    ]


def solve_week_3(sheet):
    cost_threshold, n = Fraction(sheet.cost_fp, sheet.cost_fp + sheet.cost_fn), len(sheet.y_test)
    y_pred = [to_fraction(p) >= cost_threshold for p in sheet.prob_test]
    _, fp, fn, tp = metrics.confusion_matrix(sheet.y_test, y_pred).ravel().tolist()
    curve = zip(*metrics.precision_recall_curve(sheet.y_valid, sheet.prob_valid), strict=False)
    _, floor_threshold = max(
        (recall, threshold) for p, recall, threshold in curve if p >= sheet.precision_floor
    )
    return [
        cost_threshold,
        Fraction(fp * sheet.cost_fp + fn * sheet.cost_fn, n),
        (tp - Fraction(fp * sheet.cost_fp, sheet.cost_fn)) / n,
        (tp + fn - Fraction((n - tp - fn) * sheet.cost_fp, sheet.cost_fn)) / n,
        sheet.cost_fp / to_fraction(sheet.usual_threshold) - sheet.cost_fp,
        floor_threshold,
        metrics.precision_score(sheet.y_test, sheet.prob_test >= floor_threshold),
    ]


def solve_week_4(sheet):
    is_detected = sheet.pred_new[sheet.y_true == 1]
    recall = Fraction(int(is_detected.sum()), len(is_detected))
    prevalence = Fraction(len(is_detected), len(sheet.y_true))
    new_is_correct = (sheet.pred_new == sheet.y_true)[sheet.pred_new != sheet.pred_old]
    standard_error = to_fraction(sheet.margin) / to_fraction(1.96)
    n, p = sheet.cracked_next_month, to_fraction(sheet.true_recall)
    return [
        stats.sem(is_detected, ddof=0),
        new_is_correct.mean(),
        stats.binomtest(new_is_correct.sum(), len(new_is_correct)).pvalue,
        math.ceil(recall * (1 - recall) / standard_error**2 / prevalence),
        sum(math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(sheet.promised)),
        stats.binom.sf(0, sheet.depots, sheet.significance_level),
        compute_weighted_precision(float(prevalence), sheet.balanced_recall, sheet.balanced_fpr),
    ]


def solve_week_5(sheet):
    train_ids, payoff = set(sheet.train_ids), to_fraction(sheet.save_rate) * sheet.member_value
    members = zip(sheet.y_true.tolist(), sheet.y_prob, strict=True)
    test_rows = zip(sheet.test_ids, sheet.was_right, strict=True)
    cells = np.indices((4, 4)).reshape(2, -1)
    return [
        max(zip(sheet.cv_f1, sheet.test_f1, strict=True))[1],
        np.mean([is_correct for member_id, is_correct in test_rows if member_id not in train_ids]),
        compute_weighted_precision(sheet.prevalence, sheet.balanced_prob, 1 - sheet.balanced_prob),
        get_top_labels(sheet.y_true, sheet.y_prob, sheet.k).mean() / sheet.y_true.mean(),
        sum(
            y * payoff - sheet.offer_cost
            for y, p in members
            if to_fraction(p) * payoff >= sheet.offer_cost
        ),
        metrics.f1_score(*cells, sample_weight=sheet.matrix.ravel(), average="macro"),
        metrics.recall_score(
            *cells, sample_weight=sheet.matrix.ravel(), average="micro", labels=[0, 1, 2]
        ),
    ]


def solve_week_6(sheet):
    tags = sheet.tags_true, sheet.tags_pred
    return [
        1 - metrics.accuracy_score(*tags),
        metrics.hamming_loss(sheet.tags_true, 0 * sheet.tags_true) - metrics.hamming_loss(*tags),
        metrics.jaccard_score(*tags, average="samples", zero_division=1),
        metrics.f1_score(*tags, average="macro"),
        get_top_labels(sheet.y_true, sheet.y_prob, sheet.places).mean(),
        metrics.brier_score_loss(sheet.y_true, sheet.y_prob),
        min(
            Fraction(fp * sheet.cost_fp + fn * sheet.cost_fn, 1000)
            for fp, fn in sheet.errors.tolist()
        ),
    ]


def solve_week_7(sheet):
    parcels = list(
        zip(sheet.y_true, map(to_fraction, sheet.y_prob), sheet.parcel_value.tolist(), strict=True)
    )
    alarm_cost, test_fraction = sheet.false_alarm_cost, 1 / sheet.n_folds
    costs = [
        alarm_cost * (1 - y) if p * v >= (1 - p) * alarm_cost else v * y for y, p, v in parcels
    ]
    decided = [
        (y, p > 0.5) for y, p, _ in parcels if max(p, 1 - p) >= to_fraction(sheet.min_confidence)
    ]
    scores = sheet.calibration_scores
    required_rank = (len(scores) + 1) * to_fraction(sheet.target_coverage)
    cut_off = min(score for score in scores if int(sum(scores <= score)) >= required_rank)
    folds = zip(sheet.inner, sheet.outer, strict=True)
    return [
        stdev(sheet.gains)
        * math.sqrt(1 / (3 * sheet.n_folds) + test_fraction / (1 - test_fraction)),
        min(min(1, to_fraction(p) * len(sheet.p_values)) for p in sheet.p_values),
        np.mean([max(zip(inner, outer, strict=True))[1] for inner, outer in folds]),
        np.mean(costs),
        metrics.zero_one_loss(*zip(*decided, strict=True)),
        cut_off,
        np.mean([1 - p <= to_fraction(cut_off) for y, p, _ in parcels if y]),
    ]


def solve_week_8(sheet):
    town, rural = (sheet.y_town, sheet.pred_town), (sheet.y_rural, sheet.pred_rural)
    tp = metrics.recall_score(*town) * sheet.y_rural.sum()
    majority_vote = [
        mode(ratings) for ratings in zip(sheet.rater_1, sheet.rater_2, sheet.rater_3, strict=True)
    ]
    noise_matrix = [[1 - sheet.flip_rate, sheet.flip_rate], [sheet.flip_rate, 1 - sheet.flip_rate]]
    return [
        np.mean(sheet.pred_town) - np.mean(sheet.pred_rural),
        metrics.recall_score(*town) - metrics.recall_score(*rural),
        metrics.precision_score(*town) - metrics.precision_score(*rural),
        (tp / metrics.precision_score(*town) - tp) / np.sum(sheet.y_rural == 0),
        metrics.cohen_kappa_score(sheet.rater_1, sheet.rater_2),
        metrics.recall_score(majority_vote, sheet.pred_rated),
        np.linalg.solve(noise_matrix, [sheet.measured_accuracy, 1 - sheet.measured_accuracy])[0],
    ]


def solve_week_9(sheet):
    parsed = [{"yes": 1, "no": 0}.get(text.lower().replace(".", ""), -1) for text in sheet.replies]
    rates = metrics.confusion_matrix(sheet.human, sheet.judge, normalize="true")
    prob, old, new = map(to_fraction, (sheet.old_prob, sheet.old_prevalence, sheet.new_prevalence))
    odds = prob / (1 - prob) * (new / (1 - new)) / (old / (1 - old))
    return [
        metrics.accuracy_score(sheet.y_true, parsed),
        rates[0, 1],
        np.linalg.solve(rates.T, [1 - sheet.pass_rate, sheet.pass_rate])[1],
        sheet.pass_rate + np.mean(sheet.human - sheet.judge),
        odds / (1 + odds),
        np.repeat(sheet.accuracy_by_channel, sheet.messages_now).mean(),
        1 - stats.binom.sf(sheet.alert_below - 1, sheet.checked, sheet.usual_accuracy) ** 12,
    ]


def solve_week(week, variables):
    return [float(answer) for answer in globals()[f"solve_week_{week}"](variables)]
