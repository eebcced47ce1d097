"""What a diligent chat model would reply to the prompts for minutes, titles and summaries."""

import re

LINE = re.compile(r"^\[(\d+)\] (?:@S\d+: )?(.*)$", re.M)


def line_with(prompt, words):
    return next(int(number) for number, text in LINE.findall(prompt) if words in text)


def minutes_of(prompt, **more):
    """It notes the longest lines word for word, and keeps the chapters that it is offered."""
    lines = LINE.findall(prompt)
    offered = re.search(r"start at lines ([\d, ]+)\.", prompt)
    starts = list(map(int, offered[1].split(","))) if offered else [int(lines[0][0])]
    chapters = []
    for first, stop in zip(starts, [*starts[1:], 10**9], strict=True):
        inside = sorted((line for line in lines if first <= int(line[0]) < stop), key=lambda line: -len(line[1]))
        points = [{"lines": [int(number)], "text": text, "main": True} for number, text in inside[:2]]
        chapters.append({"line": first, "title": title_of(inside[0][1]), "points": points})
    return {"genre": "meeting", "chapters": chapters} | more


def title_of(text):
    return f"On {max(re.findall('[a-z]+', text), key=len)}"


def diligent(request):
    prompt = request.prompt
    if "Write its minutes" in prompt:
        return minutes_of(prompt)
    if prompt.startswith("Summarize"):
        points = []
        for part, count in re.findall(r"<part>\n(.*?)\n</part>\nPoints for this part: (\d+)", prompt, re.S):
            lines = LINE.findall(part)
            picked = {lines[(2 * at + 1) * len(lines) // (2 * int(count))] for at in range(int(count))}
            points += [{"lines": [int(number)], "text": text} for number, text in sorted(picked)]
        return {"points": points}
    if prompt.startswith("Write a title"):
        chapters = re.findall(r"Chapter (\d+):\n<chapter>\n(.*?)\n</chapter>", prompt, re.S)
        return {"titles": [{"chapter": int(number), "title": f'"{title_of(text)}."'} for number, text in chapters]}
    if "Describe the recording" in prompt:
        return {"title": "The orchard and more", "synopsis": "S2 talks of apples.", "keywords": ["apples", "zeppelins"]}
    return ""
