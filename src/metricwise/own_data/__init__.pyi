from .examples import example_scores as example_scores
from .examples import example_table as example_table
from .report.threshold_selection import pick_threshold as pick_threshold
from .study.features import split_dates as split_dates
from .study.loading import read_study as read_study
from .study.study_report import StudyReport as StudyReport
