"""Links to a moment of a recording that is published on the web."""

from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from talktree.errors import InputError

_YOUTUBE = ("youtube.com", "youtube-nocookie.com", "youtu.be")


def check_url(url: str) -> str:
    """`url`, with the characters that could end a Markdown link or an attribute percent-encoded."""
    try:
        parts = urlsplit(url.strip())
        if parts.scheme in ("http", "https") and parts.hostname and " " not in parts.netloc:
            return quote(parts.geturl(), safe=":/?#@!$&+,;=%")
    except ValueError:
        pass
    raise InputError("Give the recording's link as a web address that starts with https:// or http://.")


def moment_url(url: str, seconds: float) -> str:
    """A link that opens `url` at `seconds`: YouTube's and Vimeo's own forms, and else a media fragment."""
    parts, second = urlsplit(url), max(0, int(seconds))

    def on(*sites: str) -> bool:
        return f".{parts.hostname}".endswith(tuple(f".{site}" for site in sites))

    if on(*_YOUTUBE):
        query = [pair for pair in parse_qsl(parts.query) if pair[0] not in ("t", "start")]
        moment = ("start", str(second)) if parts.path.startswith("/embed/") else ("t", f"{second}s")
        return parts._replace(query=urlencode([*query, moment]), fragment="").geturl()
    return parts._replace(fragment=f"t={second}s" if on("vimeo.com") else f"t={second}").geturl()
