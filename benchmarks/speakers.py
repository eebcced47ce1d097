"""Precision and recall of names, on `DATA/speakers` and `DATA/minutes` with the names replaced by "Speaker N".

uv run --group bench python -m benchmarks.speakers DATA [--ablations] [--model NAME [--base-url URL] [--only NAME ...]]
"""

import argparse
from collections import Counter
from pathlib import Path

from benchmarks.speakers_data import UNKNOWN, is_right, is_wholly_right, main_set, parliament, shows
from benchmarks.speakers_fit import Case, fit, fitting_talks, forms_of
from talktree.models.chat import ChatModel
from talktree.settings import load_settings
from talktree.speakers.decision import decide
from talktree.speakers.naming import estimate, name_speakers, poll_of
from talktree.speakers.tagger import Tagger
from talktree.speakers.transitions import KINDS, Side, turns_of
from talktree.speakers.voting import votes_of


def tally(talk, verdicts):
    names = {
        label: verdict.name for label, verdict in verdicts.items() if verdict.name and talk.truth[label] != UNKNOWN
    }
    return Counter(
        given=len(names),
        right=sum(is_right(name, talk.truth[label]) for label, name in names.items()),
        wholly=sum(is_wholly_right(name, talk.truth[label]) for label, name in names.items()),
        named=sum(map(bool, talk.truth.values())),
    )


def report(title, results):
    """`results` are pairs of a conversation and its verdicts."""
    sums = {}
    for talk, verdicts in results:
        for genre in ("all", talk.genre, *["DATA/speakers"] * (talk.genre in ("earnings", "meeting", "podcast"))):
            sums.setdefault(genre, Counter()).update(tally(talk, verdicts))
    cells = (
        f"{genre} {c['right'] / max(c['given'], 1):.3f}/{c['right'] / c['named']:.3f}" for genre, c in sums.items()
    )
    print(title, *cells, "{right} right ({wholly} in every word) of {given}".format_map(sums["all"]), sep=" | ")


def held_out(cases, part_of):
    """For each conversation, weights that were fitted without its part."""
    parts = {part: fit([c for c in cases if part_of(c.talk) != part]) for part in {part_of(c.talk) for c in cases}}
    return lambda talk: parts[part_of(talk)]


def decided(cases, weights_of):
    return [(talk, decide(votes, room, (), weights_of(talk))) for talk, votes, room in cases]


def unmasked(talk, tagger):
    """Each voter also reads the turn that should be masked, as if it were part of the side that it is shown."""
    poll = poll_of(talk.sentences, talk.language, talk.attendees, tagger=tagger)
    votes = []
    for excerpt in poll.excerpts:
        opened = (*excerpt.sides, *(Side(turn, excerpt.kind == "self") for turn in excerpt.masked))
        votes += votes_of(excerpt._replace(sides=opened), poll.reader)
    return Case(talk, votes, poll.room)


def without_model(data, ablations):
    talks, tagger = fitting_talks(data), Tagger()
    forms = forms_of(talks, tagger)

    def left_out(title, forms, shown=("as written",)):
        weights_of = held_out([case for cases in forms.values() for case in cases], lambda talk: talk.genre)
        for form in shown:
            report(f"{title}, {form}", decided(forms[form], weights_of))

    print("precision/recall")
    left_out("Genre left out", forms, forms)
    unseen = [*parliament(data, "val"), *shows(data)]
    report("Never fitted on", [(talk, name_speakers(talk.sentences, talk.language)) for talk in unseen])
    if not ablations:
        return
    left_out("No tagger", forms_of(talks, None), forms)
    for kind in KINDS:
        left = {
            form: [case._replace(votes=[vote for vote in case.votes if vote.kind != kind]) for case in cases]
            for form, cases in forms.items()
        }
        left_out(f"No {kind} votes", left)
    left_out("No masks", {form: [unmasked(case.talk, tagger) for case in cases] for form, cases in forms.items()})
    count_calls(list(main_set(data)))


def count_calls(talks):
    model = ChatModel(load_settings(model="any", base_url="http://127.0.0.1/v1"))  # It only counts tokens.
    ours = [estimate(talk.sentences, talk.language, model)[0] for talk in talks]
    article = [3 * (len(turns_of(talk.sentences)) - 1) + len(talk.truth) for talk in talks]
    least = min(theirs / max(own, 1) for own, theirs in zip(ours, article, strict=True))
    print(
        f"Calls on a 4,096-token context: {sum(ours)}, the article's {sum(article)}; at worst {least:.1f} times fewer"
    )


def with_model(data, model, only):
    talks = [talk for talk in main_set(data) if not only or talk.name in only]
    for title, voter in (("No model", None), (model.name, model)):
        report(title, [(talk, name_speakers(talk.sentences, talk.language, model=voter)) for talk in talks])
    print(f"{model.usage.calls} calls, {model.usage.prompt_tokens} prompt tokens")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--base-url")
    parser.add_argument("--only", nargs="+")
    parser.add_argument("--ablations", action="store_true")
    args = parser.parse_args()
    if args.model:
        with_model(args.data, ChatModel(load_settings(model=args.model, base_url=args.base_url)), args.only)
    else:
        without_model(args.data, args.ablations)
