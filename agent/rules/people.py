"""Questions about people: who speaks, what one of them says or promises, and where they disagree."""

import re

from talktree.agent.rules.intents import Intents, Words
from talktree.agent.rules.phrases import GIVE, IT, SUMMARISE, THEY, WHO, pattern
from talktree.speakers.lookup import candidates, mentions
from talktree.tools.catalog import Call, call
from talktree.tools.workspace import Workspace

PEOPLE = Intents()
_SAY = (
    r"(?:say|think|feel|mention|suggest|propose|recommend|argue|ask|explain|tell \w+|believe|talk|speak|discuss"
    r"|comment|have to say|contribute)"
)
_ACTIONS = r"(?:action (?:item|point)s?|actions|to[- ]?dos?|tasks|next steps|follow[- ]?ups|commitments|promises)"
_NO_NAME = (
    r"i|it|this|that|(?:any|some|every)(?:one|body)|(?:the|this|that|an?|these|other|his|her|their|our) .+|.+ and .+"
    r"|management|marketing|sales|engineering|leadership|(?-i:[a-z ]+s)"
)


def speaker(words: Words, workspace: Workspace) -> str | None:
    """The person that the group `who` means, or None if it means no one in particular."""
    return _meant(words.groupdict().get("who") or "they", workspace)


def is_speaker(text: str, workspace: Workspace) -> bool:
    return [(start, end) for start, end, _ in mentions(text, _names(workspace))] == [(0, len(text))]


def _meant(who: str, workspace: Workspace) -> str | None:
    if who.lower() in ("he", "she", "him", "her", "his"):
        return workspace.memory.speaker
    if pattern(THEY).fullmatch(who) or not (names := _names(workspace)):
        return None
    if not pattern(_NO_NAME).fullmatch(who):
        return who
    fitting = candidates(pattern("^the ").sub("", who), names)
    return fitting[0] if len(fitting) == 1 and len(who) > 2 else None


def _names(workspace: Workspace) -> list[str]:
    return list({name: None for entry in workspace.entries for name in entry.roster.known})


PEOPLE.always(
    call("speakers"),
    r"who(?:'s| is| are| was| were)?(?: all)? (?:speak(?:ing|s)|spoke|talk(?:ing|s|ed)|there|here|present"
    rf"|attend(?:ed|s)|(?:in|on|at) {IT}|took part|participated)(?: (?:the )?(?:most|least|longest))?"
    r"(?:,? and (?:for )?how (?:much|long))?",
    r"who (?:is|are|was|were)(?: they| these people| who| (?:speaker|spk)[ _]?\w{1,3})?",
    rf"(?:who (?:is|are|was|were) (?:the )?|{GIVE}|identify the )(?:names of the )?"
    r"(?:speakers?|participants|attendees|people)(?:'? names)?",
    r"how many (?:people|speakers|participants)(?: (?:are|were) (?:there|speaking)| spoke| speak)?",
    rf"{GIVE}(?:talk|speaking) times?|how (?:much|long) (?:did|does) (?:\S+ ){{1,3}}(?:speak|talk)(?: for)?",
)


@PEOPLE.on(
    rf"(?:{GIVE}|summari[sz]e the )(?:main |key |open |our )?{_ACTIONS}(?: (?:for|of|assigned to) {WHO})?"
    r"(?:,? (?:with|and) (?:their )?owners)?",
    rf"(?:what|which) {_ACTIONS} (?:\w+ ){{1,3}}(?:assigned|agreed|there|up|out)",
    r"who (?:is doing|does|will do|has to do|owns|promised) what|what (?:needs to|has to|must) be done",
    rf"{GIVE}{WHO}'s? {_ACTIONS}",
    rf"what (?:did|does|do|has|have|is|was) {WHO} (?:promised?(?: to do)?|commit(?:ted)? to|taken? on|get assigned"
    r"|(?:agreed?|offer(?:ed)?|have|need|going|supposed|volunteer(?:ed)?) to do|say s?he would do)",
    rf"what (?:will|must|should) {WHO} do(?: next)?|what {_ACTIONS} (?:do|does|did) (?:they|we) have",
    rf"what {_ACTIONS} (?:do|does|did) {WHO} (?:have|get|take(?: on)?)",
)
def _actions(words: Words, workspace: Workspace) -> Call | None:
    who = speaker(words, workspace)
    if who and " for " in words.string and not is_speaker(who, workspace):  # "The next steps for the launch".
        return None
    unplaced = words.groupdict().get("who") and not who and not pattern(THEY).fullmatch(words["who"])
    return None if unplaced else call("outcomes", kind="actions", speaker=who)


@PEOPLE.on(
    r"(?:(?:where|when|how|what|on what) )?(?:do|did|does) (?P<people>.+?) "
    r"(?:disagree|differ|clash)(?: on| about| over)?",
    rf"(?:{GIVE}(?:main )?(?:disagreements?|objections|conflicts)|who disagree[sd])(?: between (?P<people>.+))?",
)
def _disagreements(words: Words, workspace: Workspace) -> Call:
    people = (_meant(who, workspace) for who in re.split(r",? and |, | with | & ", words["people"] or "they"))
    return call("disagreements", speakers=list(filter(None, people)))


@PEOPLE.on(
    rf"(?:{SUMMARISE}|what(?:'s| is| was| were)) {WHO}'s? (?:main |key )?(?:part|contribution|point|remark|comment)s?",
    rf"(?:and )?what (?:did|does|do) {WHO} (?:{_SAY}|present|cover|report)(?: about| on)?",
    rf"{SUMMARISE} (?:what|everything|all) {WHO} (?:said|says)",
)
def _own_part(words: Words, workspace: Workspace) -> Call | None:
    who = speaker(words, workspace)
    return call("summary", speaker=who) if who or pattern(THEY).fullmatch(words["who"]) else None


@PEOPLE.on(rf"what(?:'s| is| was) {WHO}'s? (?:role|job|title)")
def _role(words: Words, workspace: Workspace) -> Call | None:
    return call("search", query=f"Who is {words['who']}?") if is_speaker(words["who"], workspace) else None


@PEOPLE.on(rf"{SUMMARISE} (?P<name>.+)")
def _summary_of(words: Words, workspace: Workspace) -> Call | None:
    return call("summary", speaker=words["name"]) if is_speaker(words["name"], workspace) else None


@PEOPLE.on(
    rf"(?:and )?(?:what|how|where|when) (?:did|does|do) {WHO} {_SAY}\b.+",
    rf"(?:did|does) {WHO} (?:ever )?(?:say|mention|talk|speak|discuss|comment)\b.+",
    rf"(?:what(?:'s| is| was| are| were)|{SUMMARISE}) {WHO}'s? "
    r"(?:view|opinion|take|position|stance|thought|comment|concern)s? (?:on|about|of|regarding) .+",
    rf"{SUMMARISE} what {WHO} (?:said|says|thinks) .+",
    rf"according to {WHO}, .+",
)
def _said(words: Words, workspace: Workspace) -> Call:
    return call("search", query=words.string, speaker=speaker(words, workspace))
