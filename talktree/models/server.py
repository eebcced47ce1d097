"""A connection to an OpenAI-compatible server, with its failures put in plain words."""

from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from pydantic import SecretStr

from talktree.errors import InputError, ModelError
from talktree.models.providers import provider_of
from talktree.models.waiting import Watch
from talktree.settings import is_loopback, key_for, without_password

if TYPE_CHECKING:
    from openai import APIError, AsyncOpenAI, OpenAI

_LOOKUP_SECONDS = 10
_ADVICE = {
    "time": ("Try again, or raise TALKTREE_TIMEOUT.", "Check that it is running, and try again."),
    "address": ("Start that server, or correct {}BASE_URL.", "Start that server, or correct the address."),
    "path": ("Check {}BASE_URL: most end in /v1.", "Check the address: most end in /v1."),
    "key": ("Set {}API_KEY to a valid one.", "Enter a valid one."),
    "model": ("Check {0}MODEL and {0}BASE_URL.", "Check the model's name and the address."),
    "log": ("Check that server's log and {}MODEL.", "Check that server's log, or choose another model."),
    "context": ("Raise TALKTREE_CONTEXT_TOKENS.", "Give the model a larger context, and connect it again."),
}
"""What to do about a failure: for someone who set variables, and for someone who filled in a form."""


class RefusalError(ModelError):
    """An HTTP error from a server. `said` is its whole message, with the key masked."""

    def __init__(self, message: str, status: int = 0, said: str = "", retry_after: float | None = None) -> None:
        super().__init__(message)
        self.status, self.said, self.retry_after = status, said, retry_after


class RejectedError(RefusalError):
    """The server is there, but refused the request as it was put."""


class BusyError(RefusalError):
    """The server failed or is over its limit. The same request may work later."""


class Server:
    def __init__(
        self, url: str, key: SecretStr | None, timeout: float, prefix: str = "", *, from_form: bool = False
    ) -> None:
        """`prefix` names its settings in messages: `EMBEDDING_` for `TALKTREE_EMBEDDING_BASE_URL`."""
        self.url, self._address, self._key = without_password(url), url, key_for(url, key)
        self._timeout, self._prefix, self._from_form = timeout, f"TALKTREE_{prefix}", from_form
        # Anthropic's list of models is not part of its OpenAI-compatible API: it has pages, and its own headers.
        self._anthropic = provider_of(self.url).id == "anthropic"
        if self._key and not (self._key.isascii() and self._key.isprintable()):
            raise InputError(f"The key holds a character that no key has. {self.advice('key')}")

    @cached_property
    def client(self) -> "OpenAI":
        """It retries 429s, 5xx and time-outs itself."""
        from openai import DefaultHttpxClient, OpenAI

        return OpenAI(**self._client_options(DefaultHttpxClient), max_retries=2)

    @cached_property
    def async_client(self) -> "AsyncOpenAI":
        """For requests that a `Watch` follows. Retries are left to the caller, who can be stopped between them."""
        from openai import AsyncOpenAI, DefaultAsyncHttpxClient

        return AsyncOpenAI(**self._client_options(DefaultAsyncHttpxClient), max_retries=0)

    def _client_options(self, http_client: type) -> dict[str, Any]:
        from openai import Timeout

        # Without a key of ours the SDK would send OPENAI_API_KEY.
        timeout = Timeout(self._timeout, connect=min(5.0, self._timeout))
        # Text for a server on this machine must not go through the environment's proxy.
        parts = urlsplit(self.url)
        direct = http_client(trust_env=False) if parts.scheme == "http" and is_loopback(parts.hostname or "") else None
        return {"base_url": self._address, "api_key": self._key or "none", "timeout": timeout, "http_client": direct}

    def advice(self, failure: str) -> str:
        return _ADVICE[failure][self._from_form].format(self._prefix)

    def fetch(self, path: str, watch: Watch, body: dict[str, Any] | None = None) -> Any:
        """The JSON at `path`, which lies under the server's address, or under its root if it starts with a slash."""
        url = self._address.rstrip("/").removesuffix("/v1") + path if path.startswith("/") else path

        async def request() -> AsyncIterator[object]:
            if body is not None:
                yield await self.async_client.post(url, cast_to=object, body=body)
                return
            headers = {"x-api-key": self._key or "", "anthropic-version": "2023-06-01"} if self._anthropic else {}
            timeout = min(_LOOKUP_SECONDS, self._timeout)
            yield await self.async_client.get(url, cast_to=object, options={"timeout": timeout, "headers": headers})

        with self.errors(None):
            return list(watch.follow(request(), self.url))[0]  # noqa: RUF015 (the request has to run to its end)

    def models(self, watch: Watch | None = None) -> list[dict[str, Any]]:
        """What the server says of each of its models. Each has an `id`."""
        found = self.fetch("models?limit=1000" if self._anthropic else "models", watch or Watch())
        listed = (found["data"] or []) if isinstance(found, dict) and "data" in found else found
        if not isinstance(listed, list):
            raise RefusalError(f"{self.url} sent no list of models. {self.advice('path')}")
        return [each for each in listed if isinstance(each, dict) and isinstance(each.get("id"), str)]

    @contextmanager
    def errors(self, model: str | None) -> Iterator[None]:
        import httpx2
        import openai

        try:
            yield
        except (openai.APITimeoutError, httpx2.TimeoutException) as error:
            raise ModelError(f"{self.url} didn't answer in time. {self.advice('time')}") from error
        except (openai.APIConnectionError, httpx2.TransportError) as error:
            raise BusyError(f"Can't reach {self.url}. {self.advice('address')}") from error
        except (openai.AuthenticationError, openai.PermissionDeniedError) as error:
            raise RefusalError(f"{self.url} refused the key. {self.advice('key')}", error.status_code) from None
        except openai.APIError as error:
            raise self._refusal(error, model) from error
        except ValueError as error:  # The SDK lets a body that isn't JSON through as this.
            raise RefusalError(f"Can't talk to {self.url} ({type(error).__name__}). {self.advice('path')}") from error

    def _refusal(self, error: "APIError", model: str | None) -> RefusalError:
        body = error.body[0] if isinstance(error.body, list) and error.body else error.body
        body = body.get("error", body) if isinstance(body, dict) else body
        message = body.get("message") if isinstance(body, dict) else body
        shown, said = (
            " ".join(str(text).replace(self._key or "\0", "***").split())
            for text in (message or error.message, _values(body) or error.message)
        )
        status, headers = getattr(error, "status_code", 0), getattr(getattr(error, "response", None), "headers", {})
        failed = f"{self.url} failed: {shown[:200].rstrip('.')}. {self.advice('log')}"
        if status == 404:
            missing = f"model {model}. {self.advice('model')}" if model else f"list of models. {self.advice('path')}"
            return RefusalError(f"{self.url} has no {missing}", status, said)
        if status in (402, 429):
            failed = f"{self.url} is over its rate limit or quota. Wait, or check your plan."
        if status in (408, 409, 429) or status >= 500:
            return BusyError(failed, status, said, _retry_after(headers))
        return (RejectedError if status and status != 402 else RefusalError)(failed, status, said)


def _values(body: object) -> str:
    """The text of an error's body without its keys, so that a key such as `param` isn't read as a complaint."""
    if isinstance(body, dict):
        return " ".join(_values(value) for key, value in body.items() if key != "input")
    return " ".join(map(_values, body)) if isinstance(body, list) else "" if body is None else str(body)


def _retry_after(headers: Any) -> float | None:
    for name, scale in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if headers.get(name, "").replace(".", "", 1).isdecimal():
            return float(headers[name]) * scale
    return None
