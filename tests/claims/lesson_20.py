import numpy as np
from pytest import approx

from . import rounds_to

GIVEN_NUMBERS = "0.2 0.8 2,000 5% 100 75 15 10% 900 1,000 40 50 0.94 3.3%"


def check_claims(n):
    yield from check_agreement(n)
    yield from check_score_upper_bounds(n)
    yield from check_two_models(n)
    yield from check_relabelling(n)


def check_agreement(n):
    yield "About 68%", np.mean(n.at_random) == approx(0.68, abs=0.008)
    kappas = n.cohen_kappa(n.rater_a, n.rater_b), n.metrics.cohen_kappa_score(n.rater_a, n.rater_b)
    yield (
        "an agreement of 80% is a kappa of only 0.375",
        rounds_to([np.mean(n.rater_a == n.rater_b), *kappas], "80%", "0.375", "0.375"),
    )
    yield "they agree about just one", np.sum(n.rater_a & n.rater_b) == 1
    doctor_ratings = np.repeat([[1, 1], [1, 0], [0, 1], [0, 0]], [10, 10, 5, 75], axis=0).T
    yield "yes to 20% and the second to 15%", rounds_to(doctor_ratings.mean(axis=1), "20%", "15%")
    yield (
        "They agree on 85%, and chance alone gives 71%, so kappa is 0.483",
        rounds_to((n.observed, n.chance, n.doctors_kappa), "85%", "71%", "0.483")
        and n.doctors_kappa == approx(n.metrics.cohen_kappa_score(*doctor_ratings)),
    )
    yield "We have 18 ratings for each sentence", n.ratings.shape[1] == 18
    vote_histogram = np.bincount(n.positive_votes)
    yield (
        "tall bars at no votes and all votes",
        vote_histogram[[0, 18]].min() > 2 * vote_histogram[1:18].max(),
    )
    is_split_vote = n.sentences["text"] == "ok if you have a 2nd dvd player."
    yield "Half of the raters thought so", n.positive_votes[is_split_vote].tolist() == [9]
    yield "rises from 0.87 to 0.97", rounds_to(n.agreement["observed"], "0.87", "0.97")
    yield "kappa falls from 0.74 to 0.22", rounds_to(n.agreement["kappa"], "0.74", "0.22")
    yield "Almost no rating is a 4", np.mean(n.ratings == 4) < 0.03
    top_rating_counts = np.sum(n.ratings == 4, axis=1)
    yield (
        "They seldom agree on which",
        np.sum(top_rating_counts * (top_rating_counts - 1)) / np.sum(top_rating_counts * 17) < 0.3,
    )
    lenient_kappa = n.fleiss_kappa(n.ratings >= 0)["kappa"]
    yield "Raters who all follow the lenient instructions can agree very well", lenient_kappa > 0.7


def check_score_upper_bounds(n):
    class_accuracies = [np.mean(n.labelled[n.truth == label] == label) for label in (0, 1)]
    yield "got 95% of each class right", rounds_to(class_accuracies, "95%", "95%")
    yield "Only 50%", n.metrics.recall_score(n.labelled, n.perfect) == 0.5
    matrix = n.metrics.confusion_matrix(n.labelled, n.perfect)
    yield "TN 1,805, FP 5, FN 95 and TP 95", matrix.ravel().tolist() == [1805, 5, 95, 95]
    yield "5% of the 1,900 negatives, which is another 95", matrix[:, 0].tolist() == [1805, 95]
    prevalence, flip_rate = np.array(n.prevalences), n.flip_rate
    recall, specificity, accuracy = n.ceilings.to_numpy().T
    yield (
        "Measured recall falls steeply as positives become rare",
        recall
        == approx(
            prevalence
            * (1 - flip_rate)
            / (prevalence * (1 - flip_rate) + (1 - prevalence) * flip_rate),
            abs=0.03,
        )
        and recall[0] < 0.6 * recall[-1],
    )
    yield "the rare class suffers most", all(recall[:-1] < specificity[:-1])
    yield "Accuracy stays level", accuracy == approx(1 - flip_rate, abs=0.006)
    yield "a measured 0.82 means a true 0.90", rounds_to(n.true_accuracy(0.82, 0.1), "0.90")
    corrected_accuracy = n.true_accuracy(np.mean(n.y_pred == n.label), np.mean(n.label != n.panel))
    yield "the formula corrects too much", corrected_accuracy > np.mean(n.y_pred == n.panel) + 0.015


def check_two_models(n):
    yield (
        "The panel overrules about one label in ten",
        rounds_to(np.mean(n.label != n.panel), "0.1"),
    )
    yield "The panel beats it", np.mean(n.label == n.panel) > np.mean(n.label == n.second) + 0.01
    clean, flipped, lenient = n.contest.to_numpy()
    yield (
        "Accuracy follows a simple rule",
        flipped == approx(clean * (1 - n.flip_rate) + (1 - clean) * n.flip_rate, abs=0.003),
    )
    yield "pulls both accuracies towards a half", all((flipped > 0.5) & (flipped < clean))
    yield "Random noise narrows the gap", 0 < flipped[0] - flipped[1] < clean[0] - clean[1]
    yield "Systematic noise reverses the order", lenient[1] > lenient[0] + 0.03


def check_relabelling(n):
    top_100_error_rate = n.overruled[:100].mean()
    yield (
        "Several times as many as in a random sample",
        top_100_error_rate > 2.5 * n.overruled.mean(),
    )
    yield "But it is still a minority", top_100_error_rate < 0.5
    yield "the 100 most confident errors", all((n.y_pred != n.label)[n.suspects[:100]])
    single_rater, discrepant, adjudicated, panel = n.accuracies["estimate"]
    yield "Above. We repaired", discrepant > panel + 0.02
    yield "can only raise the score", all((n.y_pred == n.discrepant) >= (n.y_pred == n.label))
    yield "It is 0.886", rounds_to(n.rechecked_accuracy, "0.886")
    yield "a little over twice the work", 0.05 < np.mean(n.label != n.second) < 0.2
    remaining_noise_ratio = np.mean(n.adjudicated != n.panel) / np.mean(n.label != n.panel)
    yield "about a third of the noise is gone", 0.55 < remaining_noise_ratio < 0.76
    yield "its interval gives no warning", n.accuracies["low"].iloc[1] > panel
    yield "The other three are close", np.ptp([single_rater, adjudicated, panel]) < 0.03
    matching_error_share = np.mean((n.y_pred == n.label)[n.label != n.panel])
    yield "others count in its favour", 0.25 < matching_error_share < 0.5
    yield "far above the baseline", all(n.accuracies["low"] > n.accuracies["baseline"] + 0.1)
