import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from talktree.summaries.tidy import tidy


@pytest.mark.parametrize(
    ("language", "spoken", "read"),
    [
        ("en", "So, um, we we need the the budget .", "We need the budget."),
        ("en", "It was, you know, a b big ch- change.", "It was a big change."),
        ("en", "The L_C_D_ costs 5 mm [laughter] more.", "The LCD costs 5 mm more."),
        ("en", "So far she had had 20 20 votes.", "So far she had had 20 20 votes."),
        ("en", "No one likes -5 degrees.", "No one likes -5 degrees."),
        ("en", "And iPhone sales fell.", "iPhone sales fell."),
        ("en", "The fee (not the tax) rose.", "The fee (not the tax) rose."),
        ("en", "Um.", "Um."),
        (
            "en",
            "We run it through the linter, the linter is strict.",
            "We run it through the linter, the linter is strict.",
        ),
        (
            "en",
            "Run it through pyflakes, pyflakes is gonna complain.",
            "Run it through pyflakes, pyflakes is gonna complain.",
        ),
        ("en", "The budget, the budget is what we, we need.", "The budget is what we need."),
        ("de", "Also, ähm, wir gehen um acht.", "Wir gehen um acht."),
        ("zh", "嗯，我们 明天 开会。", "我们明天开会。"),
    ],
)
def test_fillers_go_and_meaning_stays(language, spoken, read):
    assert tidy(spoken, language) == read


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from("um uh so and the the not cat 12 12 , . - like you know b big".split()), min_size=1))
def test_words_are_only_left_out(words):
    kept = re.findall(r"\w+", tidy(" ".join(words), "en").lower())
    remaining = iter(words)
    assert all(word in remaining for word in kept)
    assert kept.count("12") == words.count("12")
    assert ("not" in kept) == ("not" in words)
