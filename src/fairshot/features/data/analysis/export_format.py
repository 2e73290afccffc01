"""What an export says about itself: all that the analyst has done with a dataset, and where its files are."""

from typing import Literal

import msgspec
from msgspec import Struct

from fairshot.workspace.records.changes import Change, ColumnsChosen, Excluded, Merged, Separated
from fairshot.workspace.records.models import Pin
from fairshot.workspace.records.saved import (
    Forecasts,
    Judgement,
    LeagueRules,
    MyTeam,
    NamedModel,
    PlayerList,
    PlayerTable,
    Playlist,
    PostShotModel,
    SavedQuestion,
    Template,
)

FORMAT = 2
WORK, LABELS, REVIEWS, MAPPINGS, MODELS = "work.json", "labels.json", "reviews.json", "mappings.json", "models"
Marker = Literal["fairshot_work"]
Saved = (
    MyTeam
    | Template
    | PlayerList
    | PlayerTable
    | NamedModel
    | PostShotModel
    | SavedQuestion
    | Playlist
    | Judgement
    | LeagueRules
    | Forecasts
)


class Numbered(Struct):
    format: int = 1


class Work(Numbered, kw_only=True):
    """Saved things come newest first. Format 1 has only the first five fields."""

    edits: list[Merged | Separated | Excluded | ColumnsChosen]
    team: list[MyTeam]
    templates: list[Template]
    lists: list[PlayerList]
    ages: list[PlayerTable]
    models: list[NamedModel] = []
    post_shot: list[PostShotModel] = []
    questions: list[SavedQuestion] = []
    playlists: list[Playlist] = []
    judgements: list[Judgement] = []
    rules: list[LeagueRules] = []
    forecasts: list[Forecasts] = []
    pins: list[Pin] = []
    log: list[tuple[float, Change]] = []  # each change that stands, with its time
    files: dict[str, str] = {}  # an upload's hash -> its name in the export

    @property
    def saved(self) -> list[Saved]:
        kinds = self.team, self.templates, self.lists, self.ages, self.models, self.post_shot
        return [
            thing
            for kind in (*kinds, self.questions, self.playlists, self.judgements, self.rules, self.forecasts)
            for thing in kind
        ]


def encode(work: Work) -> bytes:
    return msgspec.json.encode({"fairshot_work": work}, order="deterministic")


def format_of(content: bytes) -> int:
    return msgspec.json.decode(content, type=dict[Marker, Numbered])["fairshot_work"].format


def decode(content: bytes) -> Work:
    return msgspec.json.decode(content, type=dict[Marker, Work])["fairshot_work"]
