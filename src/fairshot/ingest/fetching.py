"""Asking a provider's server, with patience for passing faults. No error repeats a login or the server's words."""

import math
import time
from collections.abc import Callable, Sequence

from fairshot.errors import FairshotError

_LONGEST_WAIT_S = 60  # that a server may ask for
_TIMEOUT_S, _MOST_BYTES = 60, 64 * 2**20
_PASSING = (408, 429)  # besides the server's own faults, from 500


class Refused(FairshotError):
    """Asking again would get the same answer."""

    def __init__(self, url: str, status: int) -> None:
        super().__init__(f"{url} " + ("is not on the server." if status == 404 else f"was refused with {status}."))
        self.status = status


def get(
    url: str,
    pauses_s: Sequence[float],
    login: tuple[str, str] | None = None,
    wait_turn: Callable[[], None] = lambda: None,
    status_in: Callable[[bytes], int | None] = lambda _: None,
) -> bytes:
    """A body that breaks off is tried again too, which the library's own retries would not do.

    A redirect to another host or port is followed without the login. `status_in` finds an error that a body states.
    """
    import requests

    asked_s, auth = 0.0, (login[0].encode(), login[1].encode()) if login else None
    for pause_s in (0, *pauses_s):
        time.sleep(max(pause_s, asked_s))
        wait_turn()
        try:
            with requests.get(url, auth=auth, timeout=_TIMEOUT_S, stream=True) as response:  # type: ignore[arg-type]
                content = bytearray()
                for block in response.iter_content(2**20):
                    content += block
                    if len(content) > _MOST_BYTES:
                        raise FairshotError(f"{url} is larger than any of the provider's files.")
        except requests.RequestException:
            cause, asked_s = "the connection failed", 0.0
            continue
        if (status := status_in(body := bytes(content)) or response.status_code) < 300:
            return body
        if status < 500 and status not in _PASSING:
            raise Refused(url, status)
        cause, asked_s = f"it answered {status}", _seconds_in(response.headers.get("Retry-After", "0"))
        if asked_s > _LONGEST_WAIT_S:
            cause += f", and asks for a wait of {math.ceil(asked_s / 60)} minutes"
            break
    raise FairshotError(
        f"{url} could not be fetched: {cause}. What has arrived is kept, so trying again goes on from there."
    )


def _seconds_in(retry_after: str) -> float:
    """It is a number of seconds or a date."""
    import urllib3

    try:
        return urllib3.Retry().parse_retry_after(retry_after)
    except urllib3.exceptions.InvalidHeader:
        return 0.0
