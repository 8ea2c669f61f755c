GIVEN_NUMBERS = "99% 80% 15 16"


def check_claims(n):
    true_positive_count, flagged_count = n.people["tp"], n.people["tp"] + n.people["fp"]
    sick_count = true_positive_count + n.people["fn"]
    yield "One person in a hundred", (sick_count, sum(n.people.values())) == (10, 1000)
    yield (
        "nine times in ten",
        true_positive_count / sick_count == n.people["tn"] / (1000 - sick_count) == 0.9,
    )
    yield (
        "108 are flagged, and only 9 of those are sick",
        (flagged_count, true_positive_count) == (108, 9),
    )
    yield "one in twelve", flagged_count / true_positive_count == 12
    yield "that is 0.25", n.share_flagged(n.np.array([1, 0, 0, 0])) == 0.25
