"""A connection to an OpenAI-compatible server, with its failures put in plain words."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from pydantic import SecretStr

from talktree.errors import ModelError
from talktree.settings import key_for

if TYPE_CHECKING:
    from openai import OpenAI


class RejectedError(ModelError):
    """The server is there, but refused the request as it was put."""


class Server:
    def __init__(self, url: str, key: SecretStr | None, timeout: float, prefix: str = "") -> None:
        """`prefix` names its settings in messages: `EMBEDDING_` for `TALKTREE_EMBEDDING_BASE_URL`."""
        self.url, self._key, self._timeout, self._prefix = url, key_for(url, key), timeout, f"TALKTREE_{prefix}"

    @cached_property
    def client(self) -> "OpenAI":
        from openai import OpenAI, Timeout

        # Without a key of ours the SDK would send OPENAI_API_KEY. It retries 429s, 5xx and time-outs itself.
        timeout = Timeout(self._timeout, connect=min(5.0, self._timeout))
        return OpenAI(base_url=self.url, api_key=self._key or "none", timeout=timeout, max_retries=2)

    @contextmanager
    def errors(self, model: str) -> Iterator[None]:
        import httpx2
        import openai

        url, setting = self.url, self._prefix
        try:
            yield
        except (openai.APITimeoutError, httpx2.TimeoutException) as error:
            raise ModelError(f"{url} didn't answer in time. Try again, or raise TALKTREE_TIMEOUT.") from error
        except (openai.APIConnectionError, httpx2.TransportError) as error:
            raise ModelError(f"Can't reach {url}. Start that server, or correct {setting}BASE_URL.") from error
        except (openai.AuthenticationError, openai.PermissionDeniedError):
            raise ModelError(f"{url} refused the key. Set {setting}API_KEY to a valid one.") from None
        except openai.NotFoundError as error:
            raise ModelError(f"{url} has no model {model}. Check {setting}MODEL and {setting}BASE_URL.") from error
        except openai.RateLimitError as error:
            raise ModelError(f"{url} is over its rate limit or quota. Wait, or check your plan.") from error
        except openai.APIError as error:
            said = " ".join(error.message.replace(self._key or "\0", "***").split())[:200]
            failure = RejectedError if isinstance(error, openai.APIStatusError) else ModelError
            raise failure(f"{url} failed: {said}. Check that server's log and {setting}MODEL.") from error
