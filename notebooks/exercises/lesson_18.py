"""Costs and abstention."""

from metricwise.exercises.exercise_types import Choice, Function, Number, Parts

EXERCISES = {
    "fraud_threshold": Function(
        expected=lambda fee, amount: fee / amount,
        cases=[(5, 20), (2, 100), (30, 40)],
        hint="What does checking cost, if the payment is a fraud and if it is not? And passing?",
        explanation="When a true positive has a cost too, start again from the two expected costs.",
        known_errors={
            "That is the analyst's formula. It assumes that checking a real fraud is free.": (
                lambda fee, amount: fee / (fee + amount)
            ),
            "That is upside down: a larger amount should lower the threshold.": (
                lambda fee, amount: amount / fee
            ),
            "That subtracts the fee once too often. A missed fraud costs the whole amount.": (
                lambda fee, amount: fee / (amount - fee)
            ),
            "That rises with the amount. A larger amount should lower the threshold.": (
                lambda fee, amount: 1 - fee / amount
            ),
        },
    ),
    "referred_cases": Parts(
        {
            "model on referred cases": Number(
                (0.18 - 0.8 * 0.12) / 0.2,
                hint="Take 1,000 cases. Count all the model's errors, then those that it keeps.",
                known_errors={
                    "The two rates are shares of different groups, so first make them counts.": (
                        0.18 - 0.12
                    ),
                    "That is a share of all the cases. Make it a share of the referred ones.": (
                        0.18 - 0.8 * 0.12
                    ),
                    "The selective risk is a share of the decided cases, not of all cases.": (
                        (0.18 - 0.12) / 0.2
                    ),
                    "That is its rate on all cases. The referred ones are harder.": 0.18,
                },
            ),
            "whole system": Number(
                0.8 * 0.12 + 0.2 * 0.35,
                hint="Take 1,000 cases. Add the person's errors to those that the model keeps.",
                known_errors={
                    "That is the selective risk. Someone must decide the other cases too.": 0.12,
                    "That assumes that the person is never wrong.": 0.8 * 0.12,
                    "The model and the person do not decide equally many cases.": (0.12 + 0.35) / 2,
                    "Use the model's rate on the cases that it decides.": 0.8 * 0.18 + 0.2 * 0.35,
                },
            ),
        },
        explanation="Abstention moves the hard cases to a person, so judge the two together.",
    ),
    "conformal_cut_off": Number(
        0.64,
        hint="Sort the scores, smallest first. Then work out k, and count up to it.",
        explanation="Counting the new case as one more is what makes the guarantee hold.",
        known_errors={
            "That is one place too low. Multiply n + 1 by the target, and round up.": 0.47,
            "That is one place too high. The smallest score is in place 1.": 0.73,
            "That is k. The cut-off is the score in that place.": 10,
            "That is np.quantile, which falls between two scores. Count to place k.": 0.5125,
            "You counted from the largest score. Start from the smallest.": 0.09,
            "Sort the scores before you count.": 0.05,
        },
    ),
    "marginal_guarantee": Choice(
        "d",
        explanation="An average over all cases can hold while a rare class is missed completely.",
        known_errors={
            "a": "That is class-conditional coverage. Which cases does the guarantee average over?",
            "b": "That is like a precision. The guarantee is not about one kind of set.",
            "c": "Our model was close to calibrated. What happened to its defaulters?",
        },
    ),
}
