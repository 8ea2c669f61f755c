"""The bundled datasets, checked against data/README.md."""

import hashlib
import re

import pytest
from support.course import ROOT

import metricwise as mw

DATASET_PATHS = sorted((ROOT / "data").glob("*.csv*"))
README = (ROOT / "data" / "README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("path", DATASET_PATHS, ids=lambda path: path.name)
def test_dataset_matches_readme_checksum_and_shape(path):
    """Compare checksums, because a single changed value may not affect any rounded output."""
    section = README.partition(f"## {path.name}")[2].partition("\n## ")[0]
    assert hashlib.sha256(path.read_bytes()).hexdigest()[:16] in section
    row_count, column_count = getattr(mw, f"load_{path.name.partition('.')[0]}")().shape
    assert re.search(rf"{row_count:,} rows, {column_count} columns", section)


def test_datasets_total_under_6_mb():
    assert sum(path.stat().st_size for path in DATASET_PATHS) < 6_000_000


def test_llm_answers_are_strings_and_cover_complete_reviews():
    answers, sentences = mw.load_llm_answers(), mw.load_reviews()
    assert answers["answer"].map(type).eq(str).all()
    sampled_sentences = sentences[sentences["review"].isin(answers["review"])]
    for _, rows in answers.groupby("prompt"):
        for column in "review", "sentence":
            assert rows[column].tolist() == sampled_sentences[column].tolist()


def test_readme_and_script_contain_every_prompt():
    script = (ROOT / "data" / "ask_model.py").read_text(encoding="utf-8")
    for name, template in mw.load_llm_answers()[["prompt", "template"]].drop_duplicates().values:
        assert f"| `{name}` | `{template}` |" in README
        assert f'"{name}": "{template}"' in script
