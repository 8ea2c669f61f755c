"""Check each lesson's prose and figures against its computed results. See tests/claims/."""

import re
from base64 import b64decode
from functools import cache
from io import BytesIO

import claims
import numpy as np
import pytest
from PIL import Image
from support.course import (
    LESSONS,
    NOTEBOOKS,
    OTHER_PARAMETERS,
    get_code_cells,
    get_outputs,
    read_lesson,
    run_lesson,
)

run_with_defaults = cache(run_lesson)


@pytest.fixture(scope="module", params=LESSONS)
def executed_lesson(request):
    return request.param, run_with_defaults(request.param)


def test_claims_are_true(executed_lesson):
    number, run = executed_lesson
    assert claims.find_false_claims(number, run) == []


def test_claim_quotes_appear_in_lesson(executed_lesson):
    number, run = executed_lesson
    text = " ".join(" ".join(cell.source for cell in read_lesson(number).cells).split())
    assert [quote for quote, _ in claims.evaluate_claims(number, run) if quote not in text] == []


def test_markdown_numbers_are_claimed_or_given(executed_lesson):
    number, run = executed_lesson
    quotes = " ".join(quote for quote, _ in claims.evaluate_claims(number, run))
    prose = "\n".join(
        cell.source for cell in read_lesson(number).cells if cell.cell_type == "markdown"
    )
    assert extract_numbers(prose) - extract_numbers(quotes) == extract_numbers(
        claims.get_given_numbers(number)
    ) - extract_numbers(quotes)


def extract_numbers(text):
    """Return decimals, percentages and counts above 10, except in code, math, years and links."""
    references = r"\[.*?\]\(.*?\)|\b0\d\b|[Ll]essons? \d\d|# \d\d ·|\d+ minutes|\*\*Timing.*?\n\n"
    text = re.sub(
        rf"```.*?```|`.*?`|\$\$.*?\$\$|(?<!\.)(?:{references})", "", text, flags=re.DOTALL
    )
    matches = re.findall(r"(?<![\w.])\d+(?:,\d{3})*(?:\.\d+)?%?", text)
    return {number for number in matches if not re.fullmatch(r"\d|10|(19|20)\d\d", number)}


@pytest.mark.parametrize("number", NOTEBOOKS)
def test_committed_figures_match_rendered_figures(number):
    committed_images = [
        b64decode(image) for image in get_outputs(get_code_cells(read_lesson(number)), "image/png")
    ]
    for committed_png, rendered_png in zip(
        committed_images, run_with_defaults(number).images, strict=True
    ):
        # Antialiasing differs by platform; a changed digit alters several hundred pixels.
        assert (
            np.sum(
                np.abs(decode_pixels(committed_png) - decode_pixels(rendered_png)).max(axis=-1) > 64
            )
            < 50
        )


def decode_pixels(png):
    return np.asarray(Image.open(BytesIO(png)).convert("RGB"), dtype=int)


@pytest.mark.parametrize("number", NOTEBOOKS)
def test_figures_are_not_clipped(number):
    assert run_with_defaults(number).clipped_figures == []


@pytest.mark.parametrize("number", OTHER_PARAMETERS)
def test_claims_hold_with_non_default_parameters(number, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = run_lesson(number, **OTHER_PARAMETERS[number])
    assert claims.find_false_claims(number, run) == []
    assert run.clipped_figures == []
