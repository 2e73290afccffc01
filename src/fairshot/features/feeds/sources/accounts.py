"""The club's logins with providers. They are files for the workspace's owner alone, which no backup or export takes."""

import os
import re
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from fairshot.errors import FairshotError
from fairshot.features.feeds.records import STATSBOMB, WYSCOUT
from fairshot.ingest import fetching
from fairshot.roles import Right
from fairshot.workspace import Workspace
from fairshot.workspace.disk import files
from fairshot.workspace.people import access

PAUSES_S = (1.0, 4.0, 15.0)  # before each new try
_SAFE_ADDRESS = re.compile(r"https://[^\s@]+|http://(127\.0\.0\.1|localhost)(:\d+)?(/\S*)?")


class WrongLogin(FairshotError):
    pass


@dataclass(frozen=True)
class Service:
    title: str
    address: str
    variables: str  # starts the names of those that can hold its login


SERVICES = {
    STATSBOMB: Service("StatsBomb", "https://data.statsbombservices.com", "SB"),  # as statsbombpy names them
    WYSCOUT: Service("Wyscout", "https://apirest.wyscout.com", "WYSCOUT"),
}


@dataclass(frozen=True)
class Account:
    source: str
    login: tuple[str, str] = field(repr=False)

    def get(self, path: str, **how: Any) -> bytes:
        service, variable = SERVICES[self.source], f"FAIRSHOT_{self.source.upper()}_URL"
        if not _SAFE_ADDRESS.fullmatch(address := os.environ.get(variable) or service.address):
            raise FairshotError(f"{variable} must begin with https://, since a login is sent to it.")
        try:
            return fetching.get(f"{address.rstrip('/')}/{path}", PAUSES_S, self.login, **how)
        except fetching.Refused as error:
            if error.status == 401:
                raise WrongLogin(f"{service.title} refused the login. Give it again on the Data page.") from None
            raise

    def decoded(self, content: bytes, shape: Any, what: str) -> Any:
        try:
            return msgspec.json.decode(content, type=shape, strict=False)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            raise FairshotError(f"What {SERVICES[self.source].title} sent is not its {what}.") from None


def known(workspace: Workspace, source: str) -> Account | None:
    """The one that was stored, or else the environment's."""
    try:
        return Account(source, msgspec.json.decode(_file(workspace, source).read_bytes(), type=tuple[str, str]))
    except (FileNotFoundError, msgspec.DecodeError, UnicodeError):
        user, password = (os.environ.get(f"{SERVICES[source].variables}_{it}") for it in ("USERNAME", "PASSWORD"))
        return Account(source, (user, password)) if user and password else None


def required(workspace: Workspace, source: str) -> Account:
    if account := known(workspace, source):
        return account
    title = SERVICES[source].title
    raise FairshotError(f"There is no {title} login here. Give it on the Data page, or to “fairshot follow --user”.")


def is_stored(workspace: Workspace, source: str) -> bool:
    return _file(workspace, source).exists()


def store(workspace: Workspace, account: Account) -> None:
    access.did(workspace, Right.ADMIN, f"gave the {SERVICES[account.source].title} login")
    file = _file(workspace, account.source)
    file.parent.mkdir(mode=0o700, exist_ok=True)
    with files.replacing(file) as draft:
        draft.touch(mode=0o600)
        draft.write_bytes(msgspec.json.encode(account.login))


def forget(workspace: Workspace, source: str) -> None:
    access.did(workspace, Right.ADMIN, f"removed the {SERVICES[source].title} login")
    _file(workspace, source).unlink(missing_ok=True)


def zipped(file: Path, members: Mapping[str, bytes]) -> Path:
    """A tenth of the size, and undated, so that the same match is the same upload."""
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 1)
    return file


def _file(workspace: Workspace, source: str) -> Path:
    return workspace.folder / "logins" / f"{source}.json"
