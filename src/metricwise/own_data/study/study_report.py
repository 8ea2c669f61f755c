"""What a study's report adds to a report on predictions."""

from typing import override

import numpy as np
import pandas as pd

from ...formatting import format_count
from ..report.formatting import format_estimate, format_percent, get_metric_title
from ..report.page import Report
from ..report.results import Results
from .study import Study


class StudyReport(Report):
    """A report that also says how the model was chosen, and saves the test set's predictions."""

    def __init__(self, study: Study, validation: Results, test: Results) -> None:
        """`validation` and `test` are the results of `study.evaluate`."""
        super().__init__(test)
        self.study, self.validation = study, validation

    @override
    def list_reasons(self) -> list[str]:
        noun = "later row" if self.study.time is not None else "other row"
        subject = "The model and its threshold were" if self.results.is_binary else "The model was"
        return [
            f"{subject} settled on the training set, and then tested once on "
            f"{format_count(len(self.y_true), noun)}.",
            *super().list_reasons(),
        ]

    @override
    def list_cautions(self) -> list[str]:
        study, model = self.study, self.results.primary_model
        cautions = [
            f"{name!r} was left out because {reason}. If it is truly known before the label is, "
            "run again and name it in the option 'keep'."
            for name, reason in study.leaks.items()
        ]
        cautions += [
            f"{name!r} was used, but {reason}. Check that it is known before the label is."
            for name, reason in study.suspected_leaks.items()
        ]
        validation, test = (r.row(study.metric, model) for r in (self.validation, self.results))
        if validation["high"] < test["low"] or test["high"] < validation["low"]:
            advice = "Expect a figure in between" if study.time is None else "It may change again"
            cautions.append(
                f"{get_metric_title(study.metric)} was {format_estimate(validation)} in "
                f"cross-validation and {format_estimate(test)} on the test set. {advice}."
            )
        if study.time is not None and study.dataset.group:
            earlier_groups = study.groups[: study.X.index.get_loc(self.y_true.index[0])]
            if (is_seen := np.isin(self.results.predictions.groups, earlier_groups)).any():
                cautions.append(
                    f"{format_percent(is_seen.mean())} of the test rows share their "
                    f"{study.dataset.group!r} with an earlier row, as they would in real use. To "
                    "test on new ones only, name that column in the option 'group'."
                )
        return cautions + super().list_cautions()

    @property
    @override
    def metrics(self) -> pd.DataFrame:
        """With each metric's baseline as one more model, which has no interval."""
        baselines = self.results.tables[self.results.primary_model]["baseline"].astype(float)
        rows = {"model": "baseline", "metric": baselines.index, "estimate": baselines.to_numpy()}
        return pd.concat([super().metrics, pd.DataFrame(rows)], ignore_index=True)

    @override
    def _build_tables(self) -> dict[str, pd.DataFrame]:
        """Add the test set's predictions, in a form that `report` reads."""
        predictions, dataset = self.results.predictions, self.results.dataset
        rows = pd.DataFrame(predictions.scores or predictions.labels)[self.models]
        if predictions.probabilities:
            rows = rows.join(predictions.probabilities[self.results.primary_model].add_prefix("p_"))
        by = "" if dataset.by is None else str(dataset.by.name)
        amounts = dict.fromkeys(self.study.options.cost_columns, "cost") | {
            dataset.weight: "weight"
        }
        roles = amounts | {dataset.group: "group", by: "by", dataset.label: "label"}
        for column in filter(None, roles):
            name, is_label = column, column == dataset.label
            read = dataset.table.get_numbers if column in amounts else dataset.table.get_column
            cells = dataset.labels if is_label else read(column)
            while name in [*rows, "file_row"]:  # the user's column may have one of these names
                name += f" ({roles[column]})"
            rows.insert(0 if is_label else rows.shape[1], name, cells[rows.index])
        rows = rows.sort_index().reset_index(names="file_row")
        return super()._build_tables() | {"predictions.csv": rows}
