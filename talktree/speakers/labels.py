"""Tell a person's name from a label that only tells voices apart: a number, a letter, a role or a device."""

import re
import unicodedata

from talktree.transcript.words import CJK

_SPEAKER = (
    "speaker spk spkr voice person participant user talker sprecher sprecherin redner rednerin teilnehmer teilnehmerin "
    "hablante orador oradora locutor locutora interlocutor participante persona locuteur locutrice orateur intervenant "
    "intervenante interlocuteur personne parlante oratore relatore falante spreker talare taler mowca puhuja "
    "спикер говорящии докладчик участник 화자 발화자 참석자"
)
_ROLES = """
host cohost co guest moderator facilitator chair chairman chairwoman chairperson operator presenter narrator announcer
interviewer interviewee respondent audience member members attendee panelist panellist caller callee agent customer
client patient doctor therapist teacher student instructor lecturer professor postdoc phd grad undergrad analyst
executive company corporate representative reporter journalist witness court clerk judge counsel question answer
questioner project product manager marketing industrial designer interface engineer sales support team staff assistant
unknown unidentified unnamed anonymous inaudible multiple several all everyone both other others me you them the an of
man woman male female boy girl child crowd voices speakers voiceover channel track mic microphone audio left right
room conference meeting zoom teams phone iphone ipad android none null default call in system some hon
moderatorin gast gastgeber gastgeberin publikum unbekannt unbekannter vorsitzender vorsitzende frage antwort
moderador moderadora presentador presentadora invitado invitada entrevistador entrevistadora entrevistado entrevistada
desconocido publico cliente agente operador operadora presidente presidenta
animateur animatrice invite invitee moderateur moderatrice inconnu public operateur president
"""
_CJK_ROLES = "说话人|說話人|说话者|說話者|发言人|發言人|发言者|發言者|讲话人|讲者|講者|主持人|嘉宾|嘉賓|观众|觀眾|未知|"
_CJK_ROLES += "客服|客户|旁白|話者|発言者|スピーカー|司会者?|ゲスト|参加者"

SPEAKER_WORDS = frozenset(unicodedata.normalize("NFKC", _SPEAKER).split())
ROLE_WORDS = SPEAKER_WORDS | frozenset(_ROLES.split())
_COUNTING = frozenset("one two three four five six seven eight nine ten ii iii iv".split())
_CJK_ROLE = re.compile(f"(?:{_CJK_ROLES})+[一二三四五六七八九十甲乙丙丁]*")
_LETTERS = re.compile(r"[^\W\d_]+")
_CODE = re.compile(r"[a-z]{0,3}[-_ #]?\d+[a-z]?|[\da-f-]*\d[\da-f-]*")


def fold(text: str) -> str:
    """`text` without case, accents or typographic apostrophes."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold().replace("’", "'"))
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", letters))


def is_name(label: str) -> bool:
    """Whether the label says who the person is. "Priya (host)" does; "Speaker 2", "Host" and "+1 555 0100" don't."""
    text = fold(label).strip()
    if _CODE.fullmatch(text):
        return False
    return any(map(_is_name_word, _LETTERS.findall(text)))


def _is_name_word(word: str) -> bool:
    if re.search(f"[{CJK}]", word):
        return not _CJK_ROLE.fullmatch(word)
    return len(word) > 1 and word not in ROLE_WORDS and word not in _COUNTING and word[:-1] not in SPEAKER_WORDS
