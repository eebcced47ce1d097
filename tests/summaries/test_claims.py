import pytest

from talktree.summaries.claims import Claimed, Source
from talktree.summaries.types import Point
from tests.summaries.recordings import bakery

LINES = [
    Point("@S1: The oven from Lindau costs 14,000 euros.", 10),
    Point("@S2: We bake twenty five loaves and keep the recipes in S3.", 11),
]


@pytest.mark.parametrize(
    ("text", "lines", "kept"),
    [
        ("The oven costs 14000 euros [10].", [99, 10], Point("The oven costs 14000 euros.", 10)),
        ("@S2 bakes 25 loaves.", [11], Point("@S2 bakes 25 loaves.", 11)),
        (
            "Speaker 1 says the oven costs 14,000 euros.",
            [10],
            Point("@S1 says the oven costs 14,000 euros.", 10),
        ),
        ("The recipes are kept in S3.", [11], Point("The recipes are kept in S3.", 11)),
    ],
)
def test_a_claim_that_its_lines_bear_out_is_kept(text, lines, kept):
    assert Source(bakery()[0], LINES).point(Claimed(text=text, lines=lines)) == kept


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("The oven costs 14,000 euros.", [12]),
        ("The oven costs 14,000 euros.", []),
        ("The oven costs 15,000 euros.", [10]),
        ("The oven from Paris costs 14,000 euros.", [10]),
        ("@S2 says the oven costs 14,000 euros.", [10]),
        ("The oven belongs to @S7.", [10]),
        ("Profits soared after the merger.", [10]),
        ("The oven costs euros. " * 30, [10]),
    ],
)
def test_a_claim_with_a_wrong_line_number_name_or_speaker_is_dropped(text, lines):
    assert Source(bakery()[0], LINES).point(Claimed(text=text, lines=lines)) is None
