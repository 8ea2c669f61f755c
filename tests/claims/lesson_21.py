import numpy as np
from pytest import approx

from . import rounds_to

GIVEN_NUMBERS = "10,000 100 95 40 72% 50,000 200 136 22 81% 1.96"


def check_claims(n):
    yield from check_prompts(n)
    yield from check_pass_rates(n)
    yield from check_corrections(n)


def check_prompts(n):
    is_correct_as_negative = (n.ten["parsed"] == 1) == n.ten["truth"]
    yield "the three invalid answers", np.sum(~n.valid) == 3
    yield (
        "The same answers score 86%, 80% or 60%",
        rounds_to(
            [n.right[n.valid].mean(), is_correct_as_negative.mean(), n.right.mean()],
            "86%",
            "80%",
            "60%",
        ),
    )
    yield "credit for two answers that it never gave", is_correct_as_negative[~n.valid].sum() == 2
    yield "each rated by 18 people", n.ratings.shape[1] == 18
    yield "with eight prompts", n.parsed.shape[1] == 8
    yield "We split by review", not set(n.review[n.validation]) & set(n.review[n.test])
    tone, other_prompts = n.prompts.loc["tone"], n.prompts.drop("tone")
    yield (
        "`tone` looks like an ordinary prompt",
        other_prompts["if dropped"].min() < tone["if dropped"] < other_prompts["if dropped"].max(),
    )
    yield "about a third of its answers are invalid", 0.27 < tone["invalid"] < 0.39
    yield "it is last by far", tone["accuracy"] < other_prompts["accuracy"].min() - 0.15
    baseline = max(n.prevalence, 1 - n.prevalence)
    yield "and close to the baseline", abs(tone["accuracy"] - baseline) < 0.1
    yield "for tone, and only for it", other_prompts["invalid"].max() < 0.01
    invalid_answers = n.in_validation.query("parsed == -1")["answer"]
    yield "often starts a whole sentence", invalid_answers.str.contains(r"\w \w").mean() > 0.5
    yield 'could read "the tone is neutral"', "the tone is neutral" in set(invalid_answers)
    selection_accuracy, held_out_accuracy = n.winners.to_numpy().T
    yield (
        "Lower, by several points",
        0.03 < (selection_accuracy - held_out_accuracy)[n.sizes.index(20)] < 0.09,
    )
    yield (
        "The gap closes with more",
        0
        < (selection_accuracy - held_out_accuracy)[-1]
        < (selection_accuracy - held_out_accuracy)[0] / 4,
    )
    yield (
        "With more sentences we choose a better prompt",
        held_out_accuracy[-1] > held_out_accuracy[0] + 0.005,
    )
    accuracies = n.correct.iloc[n.test][[n.first, n.runner_up]].mean().tolist()
    yield (
        "replace each invalid answer with the wrong label",
        (
            n.scored.eq(n.y.iloc[n.test], axis=0).equals(n.correct.iloc[n.test])
            and n.gap[["a", "b"]].tolist() == approx(accuracies)
        ),
    )


def check_pass_rates(n):
    candidate_labels = np.arange(20) < np.arange(21)[:, None]
    possible_rates = candidate_labels.mean(axis=1)[
        np.sum(candidate_labels != n.judged, axis=1) <= 3
    ]
    yield "anything from 65% to 95%", rounds_to(possible_rates[[0, -1]], "65%", "95%")
    yield (
        "20 made-up replies. The judge approves 16, which is 80%",
        rounds_to(n.judged.mean(), "80%"),
    )
    yield "on 17, which is 85%", np.sum(n.people == n.judged) == 17
    yield "`praise` is the most accurate prompt", n.judges["accuracy"].idxmax() == "praise"
    rates = n.judges["pass rate"]
    bias = rates - n.human.mean()
    yield "from 0.26 to 0.58", rounds_to([rates.min(), rates.max()], "0.26", "0.58")
    yield "None of them equals the people's rate", bias.abs().min() > 0.02
    yield (
        "People call 46% of the sentences positive, and `praise` says 39%",
        rounds_to([n.human.mean(), n.judge.mean()], "46%", "39%"),
    )
    yield "most of its errors are false negatives", n.human[n.judge != n.human].mean() > 0.7
    yield "so its rate is closer", abs(bias["plain"]) < abs(bias["praise"])


def check_corrections(n):
    expert_sample = np.repeat([1, 0, 1, 0], [95, 5, 40, 60]), np.repeat([1, 0], 100)
    yield (
        "It is 0.727",
        rounds_to(
            [n.share_good, n.rogan_gladen(np.array([0.8]), *expert_sample)], "0.727", "0.727"
        ),
    )
    sample = np.repeat([[1, 1], [1, 0], [0, 1], [0, 0]], [130, 22, 6, 42], axis=0).T
    yield (
        "It is 0.640",
        rounds_to([n.corrected_rate, n.ppi(np.array([0.72]), *sample)[0]], "0.640", "0.640"),
    )
    bias, rmse = n.methods["bias"], n.methods["RMSE"]
    yield "The judge alone is too low", bias["Judge alone"] < -0.05
    yield "The last four methods have almost no bias", all(bias.abs()[1:] < rmse[1:] / 4)
    human_only_rmse = rmse["People alone"]
    yield "Rogan-Gladen gains little or nothing", rmse["Rogan-Gladen"] > 0.82 * human_only_rmse
    yield "PPI gains more", rmse["PPI"] < 0.9 * min(human_only_rmse, rmse["Rogan-Gladen"])
    yield "and most with probabilities", rmse["PPI with probabilities"] < rmse["PPI"]
    plain_prompt_bias = abs(n.judges.loc["plain", "pass rate"] - n.human.mean())
    yield (
        "the judge alone can be the closest",
        plain_prompt_bias < np.std(n.human - n.y_prob) / np.sqrt(50),
    )
    shuffled_pred = np.random.default_rng(n.seed).permutation(n.judge)
    shuffled_estimates = np.array(
        [n.ppi(shuffled_pred, shuffled_pred[rows], n.human[rows])[0] for rows in n.samples]
    )
    yield (
        "with a poor judge it is still unbiased",
        abs(shuffled_estimates.mean() - n.human.mean()) < human_only_rmse / 5,
    )
    yield (
        "it varies more than the people's labels alone",
        shuffled_estimates.std() > 1.2 * human_only_rmse,
    )
    yield (
        "the standard error of a mean is the standard deviation",
        np.sqrt(np.mean(n.standard_error**2)) == approx(n.estimate.std(), rel=0.07),
    )
    yield "how often it includes the true rate", 0.9 < n.includes.mean() < 0.97
    small_samples = n.samples[:, :30].reshape(-1, 15)
    small_sample_estimates = np.array(
        [n.ppi(n.y_prob, n.y_prob[rows], n.human[rows]) for rows in small_samples]
    )
    is_covered = (
        np.abs(small_sample_estimates[:, 0] - n.human.mean()) <= 1.96 * small_sample_estimates[:, 1]
    )
    yield "a coverage below 95% when the sample is very small", is_covered.mean() < 0.94
