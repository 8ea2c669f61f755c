"""A report as a notebook shows it, and as files in a directory."""

from base64 import b64encode
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from ... import explorers
from ...formatting import format_count, format_list, quote_names
from ...io.csv_escaping import escape_formula
from ...templates import create_environment
from ..output_directory import write_report_files
from . import calibration, cautions, charts, findings, formatting
from .breakdown import Breakdown
from .results import LOWER_IS_BETTER, UNCLEAR, Results, compare_interval

_TEMPLATES = create_environment(__package__)
_TEMPLATES.filters |= {
    "base64": lambda data: b64encode(data if isinstance(data, bytes) else data.encode()).decode(),
    "quote_name": lambda name: quote_names([name]),
    "metric_name": formatting.get_metric_name,
    "format_count": format_count,
    "format_list": format_list,
}
_TEMPLATES.globals.update(
    calibration=calibration, charts=charts, findings=findings, **vars(formatting)
)
_TEMPLATES.globals.update(compare_interval=compare_interval, LOWER_IS_BETTER=LOWER_IS_BETTER)


class Report:
    """The result of `report`. It shows itself when it is the last value in a notebook's cell.

    Attributes
    ----------
    decision : str
        The report's first line.
    metrics : DataFrame
        The table of metrics.csv.
    thresholds : dict
        Each model's threshold. It is infinite if nobody is to be flagged.
    models : list of str
        The models, with the best first.
    y_true, scores, y_pred
        The rows that were judged: their labels, and each model's scores and predictions. With two
        classes, a label or a prediction is True for the positive class.
    sampling : dict
        The `groups` and `sample_weight` of those rows, to pass on to `evaluate` or `compare`.
    """

    def __init__(self, results: Results) -> None:
        self.results, self.models, self.thresholds = results, results.models, results.thresholds
        self.y_true, self.scores = results.y_true, results.scores
        self.y_pred = {model: results.get_predicted_labels(model) for model in results.y_pred}
        self.sampling, by = results.predictions.get_sampling(), results.predictions.by
        self.breakdown = None if by is None else Breakdown(results, by)
        self.alerts = list(cautions.list_breakdown_alerts(self.breakdown)) if self.breakdown else []
        self.decision = findings.state_decision(results)
        if self.breakdown:
            offered = [results.primary_model, *results.find_rivals(UNCLEAR)]
            self.decision += cautions.qualify_decision(self.breakdown, offered)

    @property
    def metrics(self) -> pd.DataFrame:
        tables = pd.concat(
            {m: self.results.tables[m] for m in self.models}, names=["model", "metric"]
        )
        return tables[["estimate", "low", "high"]].astype(float).reset_index()

    def save(self, folder: str | PathLike[str]) -> list[Path]:
        """Write report.html and the CSV files to `folder`, replacing an earlier report.

        If a file there was edited, or is not from a report, FileExistsError is raised and nothing
        changes.
        """
        slider = self._slider and {
            "script": self._slider._repr_mimebundle_()["text/javascript"],
            "picture": self._slider._repr_png_()[0],
            "alt": self._slider.alt,
        }
        page = self._render_template("report", slider=slider, parts=self._parts)
        texts = {"report.html": page} | {
            name: _format_csv(t) for name, t in self._build_tables().items()
        }
        contents = {name: text.encode(errors="replace") for name, text in texts.items()}
        return write_report_files(
            Path(folder).expanduser(), contents, self.results.dataset.table.path
        )

    def list_reasons(self) -> list[str]:
        """Return the sentences that follow the decision."""
        parts = findings.describe_counts, findings.describe_threshold, findings.describe_comparison
        return list(filter(None, (part(self.results) for part in parts)))

    def list_cautions(self) -> list[str]:
        """Return what a reader should know before acting on the decision."""
        results = self.results
        return [*cautions.list_row_cautions(results), *cautions.list_model_cautions(results)]

    def __repr__(self) -> str:
        return "\n".join(
            [f"{self.decision}.", *self.alerts, *self.list_reasons(), *self.list_cautions()]
        )

    def _ipython_display_(self) -> None:
        from IPython import display

        opening, details = self._parts
        display.display({"text/html": opening, "text/plain": repr(self)}, raw=True)
        if self._slider:
            display.display(self._slider)
        display.display({"text/html": details, "text/plain": "Tables and figures."}, raw=True)

    @cached_property
    def _parts(self) -> tuple[str, str]:
        """The HTML before the slider, and the HTML after it."""
        return self._render_template("opening"), self._render_template("details")

    def _render_template(self, template: str, **context: Any) -> str:
        context |= {"report": self, "results": self.results, "dataset": self.results.dataset}
        context["primary_model"] = self.results.primary_model
        return _TEMPLATES.get_template(f"{template}.html.j2").render(context)

    @cached_property
    def _slider(self) -> Any:
        results = self.results
        costs = {} if results.options.cost_columns else results.options.costs
        return bool(self.scores) and explorers.threshold(
            self.y_true,
            self.scores[results.primary_model],
            names=results.classes,
            threshold=self.thresholds.get(results.primary_model),
            false_alarm_cost=costs.get("cost_fp"),
            miss_cost=costs.get("cost_fn"),
            counts_only=True,
            sample_weight=results.predictions.weights,
        )

    def _build_tables(self) -> dict[str, pd.DataFrame]:
        by = {"by.csv": self.breakdown.build_table()} if self.breakdown else {}
        return {"metrics.csv": self.metrics, **by}


def _format_csv(table: pd.DataFrame) -> str:
    """Write CSV in which a spreadsheet evaluates no text as a formula."""
    safe = table.rename(columns=escape_formula)
    for name in safe.select_dtypes(exclude="number"):
        safe[name] = safe[name].astype("category").map(escape_formula, na_action="ignore")
    return safe.to_csv(index=False, lineterminator="\n")
