"""Lessons 01 and 02: the confusion matrix and its metrics."""

from numpy.random import Generator

from metricwise.exercises.exercise_types import Number

from .synthetic_data import Questions, count_outcomes, draw_labels, draw_predictions, draw_uniform


def questions(rng: Generator) -> Questions:
    y_true = draw_labels(rng, rng.integers(200, 260), draw_uniform(rng, 0.1, 0.3))
    y_pred = draw_predictions(rng, y_true, recall_range=(0.55, 0.9), fpr_range=(0.04, 0.25))
    leak_count = rng.integers(300, 900)
    rival_precision, rival_recall = draw_uniform(rng, 0.25, 0.45), draw_uniform(rng, 0.8, 0.97)
    numbers = {
        "y_true": y_true,
        "y_pred": y_pred,
        "leaks_a_year": leak_count,
        "rival_precision": rival_precision,
        "rival_recall": rival_recall,
    }
    tp, fp, fn, tn = model = count_outcomes(y_true, y_pred)
    prevalence, found_count = y_true.mean(), leak_count * rival_recall
    accuracy_gain = model.accuracy - (1 - prevalence)
    return numbers, {
        "gain_in_accuracy": Number(
            accuracy_gain,
            hint="Find the accuracy of always predicting the commoner class, and subtract it.",
            explanation="The majority baseline's accuracy is the share of sound pipes (lesson 01).",
            known_errors={
                "You compared with a coin. The majority baseline scores far more than 0.5.": (
                    model.accuracy - 0.5
                ),
                "That is the accuracy itself, with no baseline subtracted.": model.accuracy,
                "You took the baseline from the predictions, not from the true labels.": (
                    model.accuracy - (1 - y_pred.mean())
                ),
                "You subtracted the model from the baseline, so the sign is wrong.": -accuracy_gain,
            },
        ),
        "useful_digs": Number(
            model.precision,
            hint="Keep only the flagged pipes. What share of them leak?",
            explanation="This is precision, TP / (TP + FP) (lesson 02).",
            known_errors={
                "That is recall: you divided by the leaks, not by the flagged pipes.": model.recall,
                "That is accuracy, which counts the pipes that nobody digs up.": model.accuracy,
                "You divided by all of the pipes, not by the flagged ones.": tp / len(y_true),
            },
        ),
        "sound_pipes_dug_up": Number(
            model.fpr,
            hint="Keep only the sound pipes. What share of them are flagged?",
            explanation="This is the false positive rate, FP / (FP + TN) (lesson 02).",
            known_errors={
                "That is 1 - precision: you divided by the flagged pipes.": fp / (tp + fp),
                "You divided by the leaking pipes, not by the sound ones.": fp / (tp + fn),
                "You divided by all of the pipes, not by the sound ones.": fp / len(y_true),
                "That is specificity, the share of sound pipes left alone.": tn / (tn + fp),
            },
        ),
        "f_beta": Number(
            model.compute_fbeta(2),
            hint="Does a larger beta favour recall or precision?",
            explanation="F2 is 5 TP / (5 TP + FP + 4 FN) (lesson 02).",
            known_errors={
                "That is F0.5, which favours precision. A beta above 1 favours recall.": (
                    model.compute_fbeta(0.5)
                ),
                "That is F1, which treats precision and recall alike.": model.compute_fbeta(1),
                "You used beta where the formula has beta squared.": model.compute_fbeta(2**0.5),
            },
        ),
        "f1_baseline": Number(
            2 * prevalence / (1 + prevalence),
            hint="Flag every pipe. What are the precision and the recall then?",
            explanation=(
                "Flagging every case gives recall 1 and a precision equal to the prevalence "
                "(lesson 02)."
            ),
            known_errors={
                "You took the ordinary mean of precision and recall. F1 is the harmonic mean.": (
                    (1 + prevalence) / 2
                ),
                "That is the precision of flagging every pipe, not its F1.": prevalence,
                "That is the F1 of flagging nothing. Flagging every pipe scores more.": 0,
                "That is the model's own F1.": model.compute_fbeta(1),
            },
        ),
        "balanced_accuracy": Number(
            (model.recall + 1 - model.fpr) / 2,
            hint="Find the share that is right in each true class, and average the two.",
            explanation="Balanced accuracy is the mean of recall and specificity (lesson 02).",
            known_errors={
                "You averaged recall with precision, not with specificity.": (
                    (model.recall + model.precision) / 2
                ),
                "You swapped the true labels and the predictions.": (
                    (model.precision + tn / (tn + fn)) / 2
                ),
                "That is plain accuracy, in which the larger class counts more.": model.accuracy,
            },
        ),
        "wasted_digs": Number(
            found_count / rival_precision - found_count,
            hint="Recall gives the leaks found. Precision then gives the number of digs.",
            explanation="TP = recall * leaks, and FP = TP / precision - TP (lesson 02).",
            known_errors={
                "That is all of the digs, including those that find a leak.": (
                    found_count / rival_precision
                ),
                "You took 1 - precision as a share of the leaks. It is a share of the digs.": (
                    leak_count * (1 - rival_precision)
                ),
                "Those are the misses, not the false alarms.": leak_count - found_count,
                "You assumed that every leak is found.": leak_count / rival_precision - leak_count,
            },
        ),
    }
