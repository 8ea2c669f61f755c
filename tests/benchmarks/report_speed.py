"""Time `read_table`, `metricwise report` and `metricwise study` on varied table formats.

uv run python tests/benchmarks/report_speed.py [KEYWORD ...]
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from timeit import repeat

import numpy as np
import pandas as pd
from command_timing import METRICWISE, build_floor_command, measure_command
from scipy.special import expit, softmax

from metricwise import read_table, report

CHURN_PATH = Path(__file__).parents[2] / "data" / "churn.csv"
CLASSES = np.array([f"class {index}" for index in range(100)])
rng = np.random.default_rng(0)


def make_scores(row_count, model_count=2, prevalence=0.15, decimals=9):
    """Return string labels and probabilities; a low `decimals` produces ties."""
    y = rng.random(row_count) < prevalence
    signal = np.outer(y, np.linspace(1.8, 1.5, model_count))
    values = expit(rng.normal(size=(row_count, model_count)) + signal - 2)
    table = pd.DataFrame(values.round(decimals)).add_prefix("m")
    return table.assign(y=np.where(y, "yes", "no"))


def make_scores_by_region(row_count):
    return make_scores(row_count).assign(
        region=rng.choice([f"region {index}" for index in range(30)], row_count)
    )


def make_percentages(row_count):
    table = make_scores(row_count)
    return table.assign(m0=table["m0"].map("{:.4%}".format), m1=table["m1"].map("{:.4%}".format))


def make_class_labels(row_count):
    y, *random_labels = rng.choice(CLASSES, (3, row_count))
    y_pred_0, y_pred_1 = (
        np.where(rng.random(row_count) < 0.7, y, random_label) for random_label in random_labels
    )
    return pd.DataFrame({"y": y, "m0": y_pred_0, "m1": y_pred_1})


def make_class_probabilities(row_count):
    y = rng.integers(100, size=row_count)
    values = softmax(rng.normal(size=(row_count, 100)) + 4 * np.eye(100)[y], axis=1)
    return pd.DataFrame(values.round(6), columns=CLASSES).assign(y=CLASSES[y])


def make_features(row_count, numeric_column_count=15, prevalence=0.15, class_count=2):
    """Return numeric columns (five predictive, one with NaN), categories, a date and an ID."""
    if class_count == 2:
        y = rng.random(row_count) < prevalence
    else:
        y = rng.permutation(row_count) % class_count  # no class is too small to split
    values = rng.normal(size=(row_count, numeric_column_count))
    values[:, :5] += rng.normal(size=(class_count, 5))[y.astype(int)]
    table = pd.DataFrame(values.round(4)).add_prefix("x")
    return table.assign(
        x0=table["x0"].mask(rng.random(row_count) < 0.1),
        plan=rng.choice(["basic", "plus", "family"], row_count),
        town=rng.choice([f"town {index}" for index in range(40)], row_count),
        joined=np.datetime64("2020-01-01") + rng.integers(1500, size=row_count).astype("m8[D]"),
        customer_id=[f"C{index:08}" for index in range(row_count)],
        y=np.where(y, "yes", "no") if class_count == 2 else CLASSES[y],
    )


@dataclass
class Case:
    """A table generator, its base row count, the command arguments and the file format."""

    name: str
    make_table: Callable[[int], pd.DataFrame]
    row_count: int
    arguments: list[str]
    suffix: str = ".csv"
    dialect: dict[str, str] = field(default_factory=dict)

    def save_table(self, row_count, directory):
        path, table = Path(directory, "table" + self.suffix), self.make_table(row_count)
        (table.to_excel if self.is_workbook else table.to_csv)(path, index=False, **self.dialect)
        return path

    def read_with_pandas(self, path):
        if self.is_workbook:
            return pd.read_excel(path, engine="calamine")
        return pd.read_csv(path, **self.dialect)

    @property
    def is_workbook(self):
        return self.suffix == ".xlsx"


REPORT_ARGS = ["report", "--positive", "yes", "--score", "m0", "m1"]
TWENTY_MODEL_ARGS = [*REPORT_ARGS, *(f"m{index}" for index in range(2, 20))]
COST_ARGS = [*REPORT_ARGS, "--cost-fp", "1", "--cost-fn", "5"]
MULTICLASS_ARGS = ["study", "--keep", "joined"]
STUDY_ARGS = [*MULTICLASS_ARGS, "--positive", "yes"]
CASES = [
    Case("two models", make_scores, 1_000_000, REPORT_ARGS),
    Case("ties", partial(make_scores, decimals=2), 100_000, REPORT_ARGS),
    Case("0.1% positives", partial(make_scores, prevalence=0.001), 100_000, REPORT_ARGS),
    Case("costs", make_scores, 100_000, COST_ARGS),
    Case("`--by`", make_scores_by_region, 100_000, [*REPORT_ARGS, "--by", "region"]),
    Case("20 models", partial(make_scores, model_count=20), 30_000, TWENTY_MODEL_ARGS),
    Case("100 classes, labels", make_class_labels, 100_000, ["report", "--prediction", "m0", "m1"]),
    Case("100 classes, scores", make_class_probabilities, 10_000, ["report", "--score", *CLASSES]),
    Case("2,000 columns", partial(make_scores, model_count=1999, decimals=4), 1_000, REPORT_ARGS),
    Case("xlsx", make_scores, 10_000, REPORT_ARGS, ".xlsx"),
    Case("gzip", make_scores, 100_000, REPORT_ARGS, ".csv.gz"),
    Case(
        "decimal commas",
        make_scores,
        100_000,
        REPORT_ARGS,
        dialect={"sep": ";", "decimal": ","},
    ),
    Case("percent signs", make_percentages, 100_000, REPORT_ARGS),
    Case("20 columns", make_features, 100_000, STUDY_ARGS),
    Case("0.1% positives", partial(make_features, prevalence=0.001), 10_000, STUDY_ARGS),
    Case("200 columns", partial(make_features, numeric_column_count=195), 1_000, STUDY_ARGS),
    Case("2,000 columns", partial(make_features, numeric_column_count=1995), 200, STUDY_ARGS),
    Case("100 classes", partial(make_features, class_count=100), 1_000, MULTICLASS_ARGS),
]


def build_command(arguments, path, label, directory):
    name, *options = arguments
    return [METRICWISE, name, path, "--label", label, *options, "--out", Path(directory, "out")]


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def measure_baseline(directory):
    """Print timings of the short commands, and return the import-only time in seconds."""
    commands = {
        "import-only floor": build_floor_command(directory),
        "`--help`": [METRICWISE, "report", "--help"],
        "`study`, churn table": build_command(
            ["study", "--positive", "yes"], CHURN_PATH, "churn", directory
        ),
    }
    # Interleave the commands so that background load affects them equally.
    rounds = [[measure_command(command) for command in commands.values()] for _ in range(3)]
    baseline_seconds = median(runs[0][0] for runs in rounds)
    print("| Run | Seconds | Times the floor | Peak MB |\n|---|--:|--:|--:|")
    for name, (seconds, peak_mb) in zip(commands, np.median(rounds, axis=0), strict=True):
        print_row(name, f"{seconds:.2f}", f"{seconds / baseline_seconds:.2f}", f"{peak_mb:,.0f}")
    return baseline_seconds


def measure_min_seconds(function):
    return min(repeat(function, number=1, repeat=3))


def compare_with_evidently(directory):
    """Time metricwise and Evidently saving a report on one model and 1,000,000 rows."""
    from evidently import BinaryClassification, DataDefinition, Dataset, Report
    from evidently.presets import ClassificationPreset

    table = make_scores(1_000_000, model_count=1).assign(
        y=lambda frame: (frame["y"] == "yes").astype(int)
    )
    data_definition = DataDefinition(
        classification=[BinaryClassification(target="y", prediction_probas="m0")]
    )

    def run_evidently():
        result = Report([ClassificationPreset()]).run(Dataset.from_pandas(table, data_definition))
        result.save_html(str(Path(directory, "evidently.html")))

    metricwise_seconds = measure_min_seconds(
        lambda: report(table, label="y", score="m0").save(directory)
    )
    evidently_seconds = measure_min_seconds(run_evidently)
    print(
        f"mw.report {metricwise_seconds:.2f} s, Evidently {evidently_seconds:.2f} s, "
        f"{evidently_seconds / metricwise_seconds:.1f} times as long"
    )


def measure_case(case, row_count, directory, baseline_seconds):
    path = case.save_table(row_count, directory)
    pandas_seconds = measure_min_seconds(lambda: case.read_with_pandas(path))
    metricwise_seconds = measure_min_seconds(lambda: read_table(path, label="y"))
    seconds, peak_mb = measure_command(build_command(case.arguments, path, "y", directory))
    page_mb = Path(directory, "out", "report.html").stat().st_size / 1e6
    print_row(
        f"`{case.arguments[0]}`",
        case.name,
        f"{row_count:,}",
        f"{metricwise_seconds:.2f}",
        f"{metricwise_seconds / pandas_seconds:.1f}",
        f"{seconds:.1f}",
        f"{seconds / baseline_seconds:.1f}",
        f"{peak_mb:,.0f}",
        f"{page_mb:.2f}",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("keywords", nargs="*", help="run only cases that match every keyword")
    parser.add_argument("--evidently", action="store_true", help="only compare with Evidently")
    arguments = parser.parse_args()
    keywords = arguments.keywords
    with TemporaryDirectory() as directory:
        if arguments.evidently:
            return compare_with_evidently(directory)
        baseline_seconds = measure_baseline(directory)
        print(
            "\n| Command | Table | Rows | `read_table`, s | Times pandas | Command, s "
            f"| Times the floor | Peak MB | Page MB |\n|---|---|{'--:|' * 7}"
        )
        for case in CASES:
            if all(keyword in f"{case.arguments[0]} {case.name}" for keyword in keywords):
                for row_count in case.row_count, 10 * case.row_count:
                    measure_case(case, row_count, directory, baseline_seconds)


if __name__ == "__main__":
    main()
