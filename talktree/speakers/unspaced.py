"""Find names in Chinese and Japanese, which mark neither words nor names."""

import re
from collections.abc import Iterator

from talktree.speakers.vocabulary import Look
from talktree.transcript.terms import frequencies

_SURNAMES = (
    "王李张張刘劉陈陳杨楊黄黃赵趙吴吳周徐孙孫马馬朱胡郭何高林罗羅郑鄭梁谢謝宋唐许許韩韓冯馮邓鄧曹彭曾肖萧蕭田董袁潘于蒋蔣蔡余杜叶葉"
    "程苏蘇魏吕呂丁任沈姚卢盧姜崔钟鍾谭譚陆陸汪范金石廖贾賈夏韦傅方白邹孟熊秦邱江尹薛闫段雷侯龙龍史陶黎贺顾顧毛郝龚邵万钱錢严武戴莫孔汤温赖賴洪"
)
_NOT_IN_NAMES = "的了是在和与跟我你您他她们們这這那来來说說请請吗嗎呢吧啊也就都很不给給把被谢謝好个個为為"
_CHARACTER = rf"(?![{_NOT_IN_NAMES}])[\u4e00-\u9fff]"
TITLE = "先生|女士|小姐|老师|老師|教授|博士|经理|經理|主任|医生|醫生|律师|总|總|さん|様|君|くん|氏|部長|課長|社長"
_STARTS = r"(?:^|(?<=[\W\s是叫请請给給到谢謝迎的好和跟听聽了宾賓人]))"
_ENDS = r"(?=$|[\W\s你您请請来來的和跟说說为為给給先]|介绍|发言|分享)"
_PATTERNS = {
    "zh": re.compile(
        rf"(?:(?<=我叫)|(?<=名字[是叫]))(?P<own>(?:{_CHARACTER}){{2,4}}){_ENDS}"
        rf"|{_STARTS}(?!谢谢|謝謝)(?P<name>(?:欧阳|司马|诸葛|[{_SURNAMES}])(?:{_CHARACTER}){{0,2}}?|[小老][{_SURNAMES}])"
        rf"(?:(?P<title>{TITLE})|{_ENDS})"
    ),
    "ja": re.compile(
        rf"(?P<own>[\u4e00-\u9fff々]{{1,5}}|[\u30a0-\u30ff]{{2,12}})(?=と申しま|と言いま|といいま)"
        rf"|(?P<name>[\u4e00-\u9fff々]{{2,5}}?|[\u30a0-\u30ff]{{2,12}})(?P<title>{TITLE})"
    ),
}


def unspaced_names(text: str, language: str, expected: frozenset[str]) -> Iterator[tuple[str, str, int, int, Look]]:
    """Each possible name with its title, its start and end, and how much it looks like one."""
    for match in _PATTERNS[language].finditer(text):
        name, title = match["own"] or match["name"], match["title"] or ""
        if match["own"] or title or name in expected:
            yield name, title, *match.span(), "given"
        elif len(name) > 1:
            # The list of common words holds common names too, but far below words such as 方法 and 马上.
            yield name, title, *match.span(), "word" if frequencies(language).get(name, 0) > 4e-6 else "given"
