"""Signing in, and looking after the club's people."""

from typing import Annotated, Literal

import pandas as pd

from fairshot.errors import FairshotError
from fairshot.features.data.analysis import loading
from fairshot.features.people import analysis
from fairshot.presentation.commands import Option, command, note
from fairshot.roles import Right
from fairshot.workspace import address
from fairshot.workspace.people import access, keys, members


@command
def key(
    *, change: Annotated[bool, Option("first withdraw your other keys, and sign out your browsers")] = False
) -> str:
    """An address that signs you in. Keys are stored as hashes, so it has a new one each time; the earlier ones hold."""
    workspace = loading.opened()
    return f"{address.base_url(workspace)}/?key={keys.change(workspace) if change else keys.make(workspace)}"


@command
def people(
    action: Annotated[
        Literal["add", "invite", "role", "remove", "list", "log"],
        Option("add a person, invite one again, change a role, or remove one; or print the people or the log"),
    ],
    name: Annotated[str, Option("the person's", "NAME", nargs="?")] = "",
    *,
    role: Annotated[Literal["admin", "analyst", "scout", "viewer"] | None, Option("for add and role")] = None,
) -> str | pd.DataFrame | None:
    """`add` and `invite` return an address that signs that person in, once. `list` and `log` return tables."""
    workspace = loading.opened()
    access.require(workspace, Right.ADMIN)
    if bool(name) == (action in ("list", "log")) or bool(role) != (action in ("add", "role")):
        wanted = {"add": "a name and --role", "role": "a name and --role", "list": "nothing", "log": "nothing"}
        raise FairshotError(f"“people {action}” takes {wanted.get(action, 'a name alone')}.")
    if not name:
        return analysis.people(workspace) if action == "list" else analysis.log(workspace)
    if action == "remove":
        members.remove(workspace, members.named(workspace, name))
        return None
    if action == "role":
        members.set_role(workspace, members.named(workspace, name), str(role))
        return None
    if action == "add":
        invitation = members.add(workspace, name, str(role))
    else:
        invitation = members.invite_again(workspace, members.named(workspace, name))
    note(f"This address works once, within {keys.INVITATION_DAYS} days.", address.reach(workspace))
    return f"{address.base_url(workspace)}/?key={invitation}"
