"""A model answer to each week's written question, computed from one student's numbers.

Each follows its sheet's rubric and word limit. Any conclusion that depends on the numbers is
computed. They are not in the sheets or the key, so they also apply to homework already assigned.
"""

import json
import re
from collections.abc import Mapping
from types import SimpleNamespace as Values

import numpy as np

from metricwise.exercises.exercise_types import Number

from .synthetic_data import count_outcomes


def write_model_answer(week: int, numbers: Mapping[str, str], answers: Mapping[str, Number]) -> str:
    """`numbers` and `answers` are one student's entries in the key."""
    given = Values(**{name: _parse_literal(source) for name, source in numbers.items()})
    expected = Values(**{name: answer.expected for name, answer in answers.items()})
    return _WRITERS[week](given, expected)


def _parse_literal(source: str) -> object:
    # As JSON, which parses many times faster than Python. NumPy writes 1.0 as `1.`.
    text = source.removeprefix("np.array(").removesuffix(")").replace("'", '"')
    value = json.loads(re.sub(r"(?<=\d)\.(?!\d)", ".0", text))
    return np.array(value) if isinstance(value, list) else value


def _write_week_1(given: Values, expected: Values) -> str:
    model = count_outcomes(given.y_true, given.y_pred)
    precision, recall = given.rival_precision, given.rival_recall
    rival_f2 = 5 * precision * recall / (4 * precision + recall)
    advice = "Try the rival" if rival_f2 > expected.f_beta else "Keep our model"
    if abs(rival_f2 - expected.f_beta) < 0.02:
        advice += ", although it is a close decision"
    return (
        f"{advice}. A missed leak is the worse mistake, so I compared the models by F2, a score "
        "from 0 to 1 that gives more weight to finding leaks than to avoiding wasted digs. Our "
        f"model scores {expected.f_beta:.3f}, and the rival scores {rival_f2:.3f}. Our model finds "
        f"{model.recall:.0%} of the leaks (its recall), and {model.precision:.0%} of its digs find "
        f"a leak (its precision). The rival finds {recall:.0%} of the leaks, and {precision:.0%} "
        f"of its digs find one. Accuracy does not settle the question. Our model is right for "
        f"{model.accuracy:.0%} of the pipes. Never digging is right for "
        f"{1 - given.y_true.mean():.0%} of them, although it finds no leak at all. So a high "
        "accuracy does not show that a model is useful."
    )


def _write_week_2(given: Values, expected: Values) -> str:
    is_likely = given.y_prob >= 0.5
    calibration = "too high" if expected.calibration_gap > 0 else "too low"
    if abs(expected.calibration_gap) < 0.05:
        calibration = "about right"
    return (
        "There are two questions. First, do frosty nights get higher forecasts than other nights? "
        f"If we take one of each, they do {expected.pairs_in_order:.0%} of the time (the AUC). "
        "Guessing gives 50%. Second, do the numbers mean what they say (calibration)? On "
        "nights with a forecast of 50% or more, the mean forecast was "
        f"{given.y_prob[is_likely].mean():.0%}, "
        f"and frost came on {given.y_true[is_likely].mean():.0%}. So in this small sample, those "
        f"forecasts were {calibration}. Frost is rarer in late spring, so a warning means less. Of "
        f"100 warnings then, about {100 * expected.late_precision:.0f} will be followed by frost. "
        "Light the heaters if one frost would cost you more than about "
        f"{1 / expected.late_precision:.1f} nights of heating. If it would cost less, the "
        "warnings are not worth acting on."
    )


def _write_week_3(given: Values, expected: Values) -> str:
    by_cost = count_outcomes(given.y_test, given.prob_test >= expected.cheapest_threshold)
    by_floor = count_outcomes(given.y_test, given.prob_test >= expected.floor_threshold)
    floor_cost = (by_floor.fp * given.cost_fp + by_floor.fn * given.cost_fn) / len(given.y_test)
    promise = "kept" if expected.test_precision >= given.precision_floor else "not kept"
    luck = "" if floor_cost >= expected.cost_per_load else ", which is less, probably by chance"
    return (
        f"Stop each load whose probability is at least {expected.cheapest_threshold:.3f}. A "
        f"needless search costs {given.cost_fp} and a missed battery costs {given.cost_fn}, so "
        "this threshold has the lowest expected cost. On the test loads, it cost "
        f"{expected.cost_per_load:.2f} per load, and {by_cost.precision:.0%} of the searches found "
        f"a battery. The promise needs a threshold of {expected.floor_threshold:.3f}, which cost "
        f"{floor_cost:.2f} per load{luck}. With this second threshold, "
        f"{expected.test_precision:.1%} of the searches found a battery. The promise was "
        f"{given.precision_floor:.0%}, so it was {promise}. Such a promise fails easily. The "
        "second threshold only just met it on a small sample, and batteries may become rarer. I "
        "would explain the costs to the crew, and not make the promise."
    )


def _write_week_4(given: Values, expected: Values) -> str:
    recall, count = count_outcomes(given.y_true, given.pred_new).recall, given.y_true.sum()
    # Wilson's interval, as in lesson 08.
    correction = 1.96**2 / count
    center = (recall + correction / 2) / (1 + correction)
    radius = np.sqrt(correction * recall * (1 - recall) + correction**2 / 4) / (1 + correction)
    conclusion = (
        "That is below 0.05, so the test is good evidence that the new model is more accurate."
        if expected.mcnemar < 0.05
        else "That is not below 0.05, so the test does not show that the new model is more "
        "accurate. It does not show that they are equal, either."
    )
    return (
        "Where the two models disagreed, the new one was right "
        f"{expected.disagreements_won:.0%} of the time. If they were equally good, a split at "
        f"least this uneven would have a probability of {expected.mcnemar:.4f} (the p-value). "
        f"{conclusion} The new model found {recall:.0%} of the cracks. But there were only {count} "
        f"cracked wheels, so the true share could be anywhere from {center - radius:.0%} to "
        f"{center + radius:.0%} (a 95% confidence interval). That is too uncertain for a decision "
        f"about safety. Next, run both models on about {expected.wheels_needed:,.0f} new wheels. "
        "That test would measure the share of cracks found to within "
        f"{100 * given.margin:.1f} percentage points, and would compare the models more precisely."
    )


def _write_week_5(given: Values, expected: Values) -> str:
    threshold = given.offer_cost / (given.save_rate * given.member_value)
    advice = (
        "Start with a trial."
        if expected.profit > 0
        else "That is a loss, so do not start with more than a small trial."
    )
    return (
        f"Do not trust either score. The best test score (F1), {given.test_f1.max():.3f}, is the "
        "highest of eight tries, so it includes luck. The model that we chose without the test set "
        f"scores {expected.score_to_report:.3f}. The earlier accuracy of "
        f"{given.was_right.mean():.0%} includes members whom the model had already seen. On new "
        f"members, it is {expected.without_leakage:.0%}. A call is worth making if the member's "
        f"probability of leaving is at least {threshold:.1%}. Among {len(given.y_true)} test "
        f"members, that means {np.sum(given.y_prob >= threshold)} calls, and a profit of "
        f"{expected.profit:,.0f}. {advice} The profit assumes that a call keeps "
        f"{given.save_rate:.0%} of the members who would leave, and we have not measured that. To "
        "check it, call a random half of the list, and compare how many members leave in each half."
    )


def _write_week_6(given: Values, expected: Values) -> str:
    most_accurate = given.errors[given.errors.sum(axis=1).argmin()]
    cost = most_accurate @ [given.cost_fp, given.cost_fn] / 1000
    return (
        "One metric would mislead us, because the models have different jobs. The cold store has "
        f"{given.places} places, so what matters is the share of the {given.places} riskiest reels "
        f"that really decay: {expected.limited_places:.0%} (precision at k). The insurer uses the "
        "probabilities themselves, so it needs their mean squared error: "
        f"{expected.trusted_probabilities:.3f} (the Brier score, where lower is better). Suppose "
        "that we used accuracy for everything. We would buy the model with the fewest errors. "
        f"Those errors cost {cost:.3f} per reel. Another model's errors cost only "
        f"{expected.lowest_cost:.3f}, "
        "because a miss costs more than a false alarm. I propose one table, with one row for each "
        "use. Each row gives the metric that fits, a baseline (the score with no model), and a 95% "
        "confidence interval that shows how uncertain the score is."
    )


def _write_week_7(given: Values, expected: Values) -> str:
    # The 97.5% quantile of Student's t, to within 0.003 here. SciPy would be slow to import.
    degrees = len(given.gains) - 1
    margin = (1.96 + 2.372 / degrees + 2.823 / degrees**2) * expected.corrected_error
    gain = given.gains.mean()
    claim = "We cannot yet tell which method is more accurate"
    if abs(gain) > margin:
        claim = f"The {'new' if gain > 0 else 'old'} method was more accurate in our tests"
    return (
        f"Please change this slide. The new method's mean gain in accuracy is {gain:.2f} "
        "percentage points. Its standard error is "
        f"{expected.corrected_error:.2f}, after correcting for tests that share their data. So the "
        f"95% confidence interval is {gain - margin:.2f} to {gain + margin:.2f}, which "
        f"{'leaves out' if abs(gain) > margin else 'includes'} zero. The guarantee says that, on "
        f"average, the sets hold the true class for at least {given.target_coverage:.0%} of all "
        "parcels, if new parcels are like the old ones. It promises nothing for damaged parcels "
        f"alone, where we measured {expected.damaged_covered:.0%}. I suggest: “{claim}. The "
        f"prediction sets are designed to cover {given.target_coverage:.0%} of all parcels, and "
        f"covered {expected.damaged_covered:.0%} of the damaged ones.” To get a guarantee for "
        "damaged parcels, calculate a separate cut-off for each class."
    )


def _write_week_8(given: Values, expected: Values) -> str:
    town = count_outcomes(given.y_town, given.pred_town)
    rural = count_outcomes(given.y_rural, given.pred_rural)
    return (
        "No model that makes both kinds of mistake can meet all three demands, because the need "
        f"differs: {given.y_town.mean():.0%} of town homes need the grant, and "
        f"{given.y_rural.mean():.0%} of rural homes. If rural homes had the town's recall and "
        f"precision, their false positive rate would have to be {expected.forced_rate:.1%}, "
        f"against {town.fpr:.1%} in town. So we must choose. I would make recall equal (equal "
        "opportunity): a home in need should have the same chance of a grant everywhere. Today, "
        f"that chance is {town.recall:.0%} in town and {rural.recall:.0%} in rural areas. Where it "
        "is lower, more families in need stay cold. These numbers are uncertain. Only "
        f"{given.y_rural.sum()} rural homes in the sample need the grant, and two surveyors "
        f"disagreed about {np.mean(given.rater_1 != given.rater_2):.0%} of the homes that both "
        "rated. We should survey more homes before we change the model."
    )


def _write_week_9(given: Values, expected: Values) -> str:
    sample = count_outcomes(given.human, given.judge)
    direction = "too high" if sample.fp > sample.fn else "too low"
    return (
        f"Do not publish the judge's pass rate of {given.pass_rate:.1%}. A person checked "
        f"{len(given.human)} answers. The judge passed {sample.fp} of the bad ones "
        f"({expected.judge_passes_bad:.0%}), and failed {sample.fn} of the good ones. These do not "
        f"cancel, so its rate appears {direction}. Corrected with this sample, the pass rate is "
        f"about {expected.prediction_powered:.1%}. Publish that, with a confidence interval. "
        "Keep the human ratings too. What counts as a good answer can change, for example after "
        "a new refund policy, while the messages look the same. This is concept shift, and only "
        "new human labels can reveal it. Rate a random sample every month. Today's alert rule has "
        f"a {expected.false_alerts:.0%} chance of a false alert in a year, even if nothing "
        "changes. So confirm each alert with a second sample before you act on it."
    )


_WRITERS = {
    1: _write_week_1,
    2: _write_week_2,
    3: _write_week_3,
    4: _write_week_4,
    5: _write_week_5,
    6: _write_week_6,
    7: _write_week_7,
    8: _write_week_8,
    9: _write_week_9,
}
