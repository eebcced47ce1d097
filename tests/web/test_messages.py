"""An answer's plain text, as HTML."""

from html.parser import HTMLParser

from hypothesis import given, settings
from hypothesis import strategies as st

from talktree.results import Answer, Moment, Quote, Recording
from talktree.web.messages import Draft, messages


class Parsed(HTMLParser):
    def __init__(self, draft, title="Garden"):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(
            "".join(
                message["content"]
                for message in messages(
                    draft, {"r": Recording("r", title, 70.0, None, None, "en", 9, "", [], "a.vtt", None, None)}
                )
            )
        )

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def of_class(self, name):
        return [attributes for tag, attributes in self.tags if tag == "button" and attributes.get("class") == name]


def answer(text, quote="Yes.", moments=(), related=()):
    quotes = [Quote("r", quote, quote, 61.5, 64.0, (3, 4))]
    return Answer(text, True, quotes, list(related), "", list(moments), [])


def test_citations_and_moments_become_buttons_and_other_brackets_stay():
    moments = [Moment("r", "0:05", 5.0, 9.0, 1), Moment("r", "0:05", 5.5, 9.0, 2)]
    text = "1. Seeds [0:05]\n2. Soil [0:05]\n- It is warm [1] [7] [laughs] [no quote]"
    parsed = Parsed(Draft("Why?", answer=answer(text, moments=moments)))
    assert [
        '"start": 5.0' in parsed.of_class("moment")[0]["value"],
        '"start": 5.5' in parsed.of_class("moment")[1]["value"],
    ] == [True, True]
    [citation] = parsed.of_class("citation")
    assert citation["value"] == parsed.of_class("quote")[0]["value"]
    assert "[7] [laughs] no quote" in parsed.text
    assert "1:01" in parsed.text


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(["<b>", "</p>", '"', "'", "&lt;", " x=y ", "<!--", ">", "{{x}}"])).map("".join))
def test_no_text_changes_the_markup(text):
    def parsed(text):
        return Parsed(Draft(text, [text], answer=answer(f"{text} [1]", text, related=[text])), text)

    shapes = [[(tag, list(attributes)) for tag, attributes in parsed(said).tags] for said in ("a", f"a{text}a")]
    assert shapes[0] == shapes[1]
    assert parsed(f"a{text}a").text.count(f"a{text}a") >= 7
