"""What tools write into a transcript that nobody said: credits, status lines, markers and notes."""

import re

from talktree.transcript.readers.times import STAMP

ENDED = re.compile(rf"(?:Meeting|Transcription) ended after ({STAMP})")
TRANSCRIPT_HEADING = re.compile(r"(?i)\W*(?:full |meeting |call )?transcript(?:ion)?:?")
NOTES_HEADING = re.compile(
    r"(?i)\W*(?:(?:meeting|ai|key|suggested|executive) )?"
    r"(?:notes|summary|overview|outline|recap|highlights|takeaways|action items|next steps):?"
)
_PRODUCT = r"(?:transcri(?:pts?|ptions?|bed)|caption(?:s|ed|ing)|subtitle[sd])"
_MAKING = r"(?:generated|created|produced|provided|powered|made)"
_DOUBT = r"(?:may|might|can) (?:contain|include|have|be)"
_MENTIONS = re.compile(r"(?i)transcri|caption|subtitle")
# A credit is a whole line about the transcript itself. People talk of transcripts too, so it is in brackets, or
# starts as only a credit does.
_CREDIT = re.compile(
    rf"(?i)[\[(*_](?=.*\b{_PRODUCT}\b)(?=.*\b(?:by|with|auto\w*|machine|ai|{_MAKING}|{_DOUBT})\b)[^\[\]()]*[\])*_]"
    rf"|(?:this (?:\w+ )?transcript(?:ion)? (?:was|is|has been) [\w -]{{0,25}}?{_MAKING}\b.*"
    rf"|(?:auto\w*|machine|ai|computer)[- ]{_MAKING} {_PRODUCT}(?:[.:,] .*|\.)?"
    rf"|(?=(?-i:[A-Z])){_PRODUCT}"
    rf"(?: {_MAKING})?(?: automatically)? (?:by|with|using) (?:the )?(?-i:[A-Z]|https?://|\w+\.\w)\S*(?: \S+){{0,3}})"
)
_STATUS = re.compile(
    rf"{ENDED.pattern}.{{0,4}}"
    r"|[^:]{1,80} (?:started|stopped) (?:transcription|recording|screen sharing|sharing their screen)"
    r"|[^:]{1,60} (?:joined|left) the (?:meeting|call)"
    r"|AI-generated content may be incorrect\.?"
    r"|[-*_=]{3,}|```\w*|!\[.*\]\(.*\)|<!--.*-->|Page \d+(?: of \d+)?|\[?(?i:end of (?:transcript|recording))\]?"
    r"|\[(?:ar|al|ti|au|by|re|ve|length|offset):[^\]]*\]"
)
# A label in capitals, and then a link to that moment of the recording.
_MARKER = re.compile(
    r"(?<!\S)[A-Z]{3,20}(?: [A-Z]{2,20}){0,2}: [^:]{0,300}? [-–] (?:[A-Z]{3,20}: )?"
    r"https?://\S*[?&#](?:t|ts|time|timestamp|start)=\S*"
)


def is_credit(line: str) -> bool:
    """Whether `line` says who or what made the transcript."""
    return len(line) < 400 and bool(_MENTIONS.search(line) and _CREDIT.fullmatch(line.strip()))


def is_notice(line: str) -> bool:
    """Whether a line of a document is a credit, a status line or page furniture."""
    return bool(_STATUS.fullmatch(line.strip().strip("*") or line)) or is_credit(line)


def without_markers(line: str) -> str:
    return _MARKER.sub("", line) if "://" in line else line
