"""The lesson section that teaches each homework question, for the links in the feedback.

They are not in the sheets or the key, so they also apply to homework that is already assigned.
"""

from typing import NamedTuple


class Section(NamedTuple):
    lesson: str  # the notebook's file name, without its extension
    heading: str

    def __str__(self) -> str:
        return f"lesson {self.lesson[:2]}, “{self.heading}”"


LESSON_SECTIONS = {
    1: {
        "gain_in_accuracy": Section(
            "01_confusion_matrix", "A model that does nothing can look almost perfect"
        ),
        "useful_digs": Section("02_precision_recall_f1", "One matrix answers several questions"),
        "sound_pipes_dug_up": Section(
            "02_precision_recall_f1", "One matrix answers several questions"
        ),
        "f_beta": Section(
            "02_precision_recall_f1", "F1 stays close to the weaker of precision and recall"
        ),
        "f1_baseline": Section(
            "02_precision_recall_f1", "On real data, the metric picks the winner"
        ),
        "balanced_accuracy": Section("02_precision_recall_f1", "Two summaries use all four counts"),
        "wasted_digs": Section("02_precision_recall_f1", "One matrix answers several questions"),
    },
    2: {
        "frosts_caught": Section("03_roc_and_auc", "A threshold turns scores into predictions"),
        "pairs_in_order": Section("03_roc_and_auc", "AUC is the share of pairs in the right order"),
        "above_chance": Section(
            "03_roc_and_auc", "When positives are rare, draw precision against recall"
        ),
        "log_loss": Section("04_log_loss_and_calibration", "Log loss measures surprise"),
        "brier_removed": Section(
            "04_log_loss_and_calibration", "The baseline gives every case the same probability"
        ),
        "calibration_gap": Section(
            "04_log_loss_and_calibration", "The same AUC can hide very different probabilities"
        ),
        "late_precision": Section(
            "05_case_covid", "What a positive result means depends on the prevalence"
        ),
    },
    3: {
        "cheapest_threshold": Section("07_case_cancer", "The costs give the threshold"),
        "cost_per_load": Section("07_case_cancer", "The costs give the threshold"),
        "net_benefit": Section(
            "07_case_cancer", "A decision curve shows who would gain from a model"
        ),
        "stop_every_load": Section(
            "07_case_cancer", "A decision curve shows who would gain from a model"
        ),
        "implied_cost": Section("07_case_cancer", "The costs give the threshold"),
        "floor_threshold": Section(
            "06_case_spam", "Take the highest recall that stays above the floor"
        ),
        "test_precision": Section("06_case_spam", "The real test of a floor is new mail"),
    },
    4: {
        "standard_error": Section(
            "08_uncertainty", "Wilson's interval still works at ten out of ten"
        ),
        "disagreements_won": Section(
            "08_uncertainty", "Two models on the same rows share their luck"
        ),
        "mcnemar": Section("08_uncertainty", "Two models on the same rows share their luck"),
        "wheels_needed": Section("08_uncertainty", "Four times the positives gives half the width"),
        "broken_promise": Section("08_uncertainty", "The next batch has luck of its own"),
        "lucky_depot": Section("08_uncertainty", "Two models on the same rows share their luck"),
        "real_precision": Section("09_churn_study", "SMOTE balances the training set"),
    },
    5: {
        "score_to_report": Section(
            "11_churn_tuning_and_decision", "Three sets of rows have three jobs"
        ),
        "without_leakage": Section("05_case_covid", "On real tests, the model knows something"),
        "true_probability": Section(
            "10_imbalance_and_leakage", "Three remedies make a model flag more"
        ),
        "lift": Section("11_churn_tuning_and_decision", "A call list is judged from the top"),
        "profit": Section("11_churn_tuning_and_decision", "The decision depends on the profit"),
        "equal_classes": Section(
            "12_multiclass_averaging", "Three averages give the classes different weights"
        ),
        "pooled_recall": Section(
            "12_multiclass_averaging", "Pooled precision and recall can differ"
        ),
    },
    6: {
        "photos_to_correct": Section(
            "13_multilabel", "Exact match is strict, and Hamming loss is lenient"
        ),
        "hamming_gain": Section(
            "13_multilabel", "Exact match is strict, and Hamming loss is lenient"
        ),
        "overlap": Section("13_multilabel", "Jaccard gives credit for the overlap"),
        "rare_tags": Section("13_multilabel", "When every label matters, use macro F1"),
        "limited_places": Section(
            "14_choosing_a_metric", "Start from what will be done with the predictions"
        ),
        "trusted_probabilities": Section(
            "14_choosing_a_metric", "Start from what will be done with the predictions"
        ),
        "lowest_cost": Section(
            "14_choosing_a_metric", "Start from what will be done with the predictions"
        ),
    },
    7: {
        "corrected_error": Section("17_comparing_methods", "More repeats are not more data"),
        "adjusted_p": Section("17_comparing_methods", "Many comparisons need a stricter test"),
        "nested_estimate": Section("17_comparing_methods", "A search is a method too"),
        "cost_per_parcel": Section("18_costs_and_abstention", "Each case gets its own threshold"),
        "selective_risk": Section(
            "18_costs_and_abstention", "A model can leave the doubtful cases to a person"
        ),
        "cut_off": Section("18_costs_and_abstention", "A prediction set comes with a guarantee"),
        "damaged_covered": Section(
            "18_costs_and_abstention", "A cut-off for each class protects the rare class"
        ),
    },
    8: {
        "demographic_parity": Section("19_fairness", "Fairness has five common definitions"),
        "equal_opportunity": Section("19_fairness", "Fairness has five common definitions"),
        "predictive_parity": Section("19_fairness", "Fairness has five common definitions"),
        "forced_rate": Section("19_fairness", "With unequal prevalence, the criteria conflict"),
        "kappa": Section("20_noisy_labels", "Agreement needs a baseline too"),
        "against_the_vote": Section("20_noisy_labels", "A group of raters is better than one"),
        "true_accuracy": Section("20_noisy_labels", "Wrong labels put a ceiling on the score"),
    },
    9: {
        "parsed_accuracy": Section(
            "21_judging_a_language_model", "A language model answers in text, and we need a label"
        ),
        "judge_passes_bad": Section("21_judging_a_language_model", "A judge is a classifier too"),
        "rogan_gladen": Section(
            "21_judging_a_language_model", "A small sample of human labels can correct the judge"
        ),
        "prediction_powered": Section(
            "21_judging_a_language_model", "A small sample of human labels can correct the judge"
        ),
        "label_shift": Section("22_drift", "Label shift can be corrected without refitting"),
        "covariate_shift": Section("22_drift", "The data can change in three ways"),
        "false_alerts": Section("22_drift", "Test the alert rule too"),
    },
}
