"""What counts as a word: a token that holds a letter or a digit, or one CJK character."""

import re

CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0002fa1f"
# The lookbehind keeps a long run of punctuation from being scanned again at each of its characters.
WORD = re.compile(rf"[{CJK}]|(?<![^\s{CJK}])(?:[^\w\s{CJK}]|_)*+[^\W_][^\s{CJK}]*")


def count_words(text: str) -> int:
    return len(WORD.findall(text))


def shorten(text: str, words: int) -> str:
    """The first `words` words of `text`, with an ellipsis if there were more."""
    for number, match in enumerate(WORD.finditer(text)):
        if number == words:
            return text[: match.start()].rstrip(" ,;:") + "…"
    return text
