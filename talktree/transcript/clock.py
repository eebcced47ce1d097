"""Seconds as people read them."""


def clock(seconds: float) -> str:
    """`754.2` gives `12:34`, and `3754` gives `1:02:34`."""
    minutes, second = divmod(int(seconds), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"


def stamp(seconds: float, mark: str = ".") -> str:
    """`HH:MM:SS.mmm`, as subtitles write a time."""
    whole, milliseconds = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{mark}{milliseconds:03}"


def seconds_of(text: str) -> float:
    """The reverse of `clock`. Takes `H:MM:SS`, `M:SS` or plain seconds, each with an optional fraction."""
    return sum((float(part) * 60**power for power, part in enumerate(reversed(text.replace(",", ".").split(":")))), 0.0)
