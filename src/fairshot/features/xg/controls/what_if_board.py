"""A pitch on which the players of one shot can be dragged."""

from dataclasses import asdict, astuple
from pathlib import Path

import msgspec
import streamlit as st

from fairshot import pitch, tables
from fairshot.errors import NeedsData
from fairshot.features.xg.analysis import what_if
from fairshot.features.xg.analysis.explain import ShotExplanation
from fairshot.features.xg.analysis.what_if import DEFENDER, Piece
from fairshot.presentation.charts import pitch_map
from fairshot.ui import address, text

_SCRIPT = Path(__file__).with_name("board.js").read_text("utf-8")
_BODY_PARTS = {"foot": "Foot", "head": "Head", "other": "Other"}
_MOST_OPPONENTS = 10
CHOICES = ("pieces", "body_part")  # in the address


def board(shot: ShotExplanation) -> tuple[list[Piece], str | None]:
    """The pieces as they stand, and the body part."""
    key = f"board {shot.dataset.id} {shot.shot['shot_id']}".replace("__", "-")
    real = what_if.pieces_of(shot)
    pieces = _addressed() or real
    own_part = shot.features["body_part"] if shot.features["body_part"] in _BODY_PARTS else None
    if tables.stated_body_part(shot.shot) not in tables.BODY_PARTS:
        own_part = None

    def put(new: list[Piece]) -> None:
        address.put("pieces", *[msgspec.json.encode([astuple(piece) for piece in new]).decode()] * (new != real))

    def moved() -> None:
        put(msgspec.convert(st.session_state[key]["pieces"], list[Piece]))

    def reset() -> None:
        put(real)
        address.put("body_part")

    nearest = min(pitch.LENGTH_M - 40, *(piece.x - 2 for piece in real))
    data = {"pieces": [asdict(piece) for piece in pieces], "depth": pitch.LENGTH_M - nearest, "markings": _markings()}
    st.components.v2.component("what_if_board", js=_SCRIPT)(key=key, data=data, on_pieces_change=moved)
    framed = len(real) > 1
    text.caption(
        "Drag the shooter (blue), the keeper (green) or a defender (orange), or click one and use the arrow keys."
        if framed
        else "Drag the shooter. The files do not say where the other players stood."
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        part = asked if (asked := address.last("body_part")) in _BODY_PARTS else own_part
        part_key = address.widget_key("body_part", part, lambda it: [it] if it else [])
        st.segmented_control("Body part", list(_BODY_PARTS), format_func=_BODY_PARTS.__getitem__, key=part_key)
        if framed:
            shooter, defenders = pieces[0], [piece for piece in pieces if piece.role == DEFENDER]
            way = 0.3 + 0.05 * len(defenders)
            blocker = Piece(
                DEFENDER, shooter.x + way * (pitch.LENGTH_M - shooter.x), shooter.y + way * (pitch.CENTRE_Y - shooter.y)
            )
            st.button(
                "Add a defender", on_click=put, args=([*pieces, blocker],), disabled=len(defenders) >= _MOST_OPPONENTS
            )
            closest = min(defenders, key=lambda it: (it.x - shooter.x) ** 2 + (it.y - shooter.y) ** 2, default=None)
            st.button(
                "Take the nearest off",
                on_click=put,
                args=([it for it in pieces if it is not closest],),
                disabled=not defenders,
            )
        st.button("As it was", on_click=reset)
    return pieces, part


def _addressed() -> list[Piece]:
    try:
        places = msgspec.json.decode(
            address.last("pieces") or "[]",
            type=list[tuple[str, float, float]],
        )
    except msgspec.DecodeError as error:
        raise NeedsData("The address is cut short in its list of players. Choose the shot again.") from error
    return [Piece(*place) for place in places]


def _markings() -> str:
    """Seen from behind the attacker."""
    return pitch_map.svg_path(pitch_map.markings(), lambda across, up: (pitch.WIDTH_M - across, pitch.LENGTH_M - up))
