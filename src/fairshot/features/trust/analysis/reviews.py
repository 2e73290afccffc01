"""Storing reviewers' answers about players, and summing them up against the numbers that they were given."""

import functools
import itertools
import math
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.features.players.analysis import metrics
from fairshot.methods.validity import agreement
from fairshot.methods.validity.agreement import Tau
from fairshot.spelling import name_key
from fairshot.workspace.records import reviews
from fairshot.workspace.records.reviews import MARKS, A, Answer, Entered, Guess, Mark, Pair, Ranking, Snapshot

_SEEN = ["name", "team", "value", "place", "players", "model_version"]


@dataclass(frozen=True)
class Summary:
    dataset: Dataset
    overall: Tau | None
    reviewers: pd.DataFrame
    between: pd.DataFrame
    marks: pd.DataFrame  # each reviewer's latest for each player, with the numbers that they saw
    disagreements: pd.DataFrame
    blind_comments: pd.DataFrame
    guesses: pd.DataFrame
    placed: set[str]  # the players whose place on the metric it gives


def save(dataset: Dataset, reviewer: str, answer: Answer, seen: Snapshot | None = None) -> None:
    reviews.enter(dataset.workspace, dataset.id, reviews.checked_name(reviewer), [answer], seen)


def answers_of(dataset: Dataset, reviewer: str, kind: type[A], metric: str | None = None) -> list[Entered[A]]:
    """A name is one reviewer however it is capitalised."""
    return [
        entry
        for entry in reviews.entered(dataset.workspace, dataset.id, kind, metric)
        if name_key(entry.reviewer) == name_key(reviewer)
    ]


def next_pair(dataset: Dataset, reviewer: str, metric: str, pairs: Iterable[tuple[str, str]]) -> tuple[str, str] | None:
    done = {frozenset(entry.answer.players) for entry in answers_of(dataset, reviewer, Pair, metric)}
    seen = already_seen(dataset, reviewer, metric)
    return next((pair for pair in pairs if frozenset(pair) not in done and seen.isdisjoint(pair)), None)


def next_set(
    dataset: Dataset, reviewer: str, metric: str, sets: Iterable[list[str]], shown: Collection[str] = ()
) -> list[str] | None:
    done = [set(entry.answer.ranks) for entry in answers_of(dataset, reviewer, Ranking, metric)]
    seen = already_seen(dataset, reviewer, metric).union(shown)
    unseen = (
        [player for player in players if player not in seen]
        for players in sets
        if not any(ranked <= set(players) for ranked in done)
    )
    return next((players for players in unseen if len(players) > 1), None)


def already_seen(dataset: Dataset, reviewer: str, metric: str) -> set[str]:
    """The players whose number, on this metric or its twin, this reviewer has marked and so cannot judge blind."""
    return {
        entry.answer.player_id
        for twin in _twins(dataset, metric)
        for entry in answers_of(dataset, reviewer, Mark, twin)
    }


def _twins(dataset: Dataset, metric: str) -> list[str]:
    known = metrics.available(dataset)
    return [key for key in known if known[key].question == known[metric].question]


def summary(dataset: Dataset, metric: str) -> Summary:
    book = _Book(dataset, metric)
    judgements, marks = book.judgements(), book.marks()
    rows = []
    for reviewer in sorted({*judgements["reviewer"], *marks["reviewer"]}):
        tau = agreement.kendall(judgements[judgements["reviewer"] == reviewer])
        counts = marks.loc[marks["reviewer"] == reviewer, "mark"].value_counts().reindex(MARKS, fill_value=0)
        rows.append({"reviewer": reviewer} | (vars(tau) if tau else {}) | counts.to_dict())
    guesses = pd.DataFrame(
        [
            (book.who(e), e.answer.shot_id, e.answer.chance, e.answer.xg, e.answer.goal)
            for e in book.entered(Guess, None)
        ],
        columns=["reviewer", "shot_id", "chance", "xg", "goal"],
    ).drop_duplicates(["reviewer", "shot_id"])  # the first: after it they had seen the answer
    disagreements = book.disagreements(marks)
    return Summary(
        dataset,
        agreement.kendall(judgements),
        pd.DataFrame(rows, columns=["reviewer", "tau", "low", "high", "pairs", *MARKS]),
        agreement.between_reviewers(judgements, marks),
        marks,
        disagreements,
        book.blind_comments(),
        guesses,
        set(marks["player_id"]).union(*disagreements["player_ids"]),
    )


class _Book:
    """One metric's answers, each read against its own snapshot."""

    def __init__(self, dataset: Dataset, metric: str) -> None:
        self.dataset, self.metric = dataset, metric
        self.spelling: dict[str, str] = {}
        self.seen = functools.cache(self._seen)

    def entered(self, kind: type[A], metric: str | None) -> list[Entered[A]]:
        return reviews.entered(self.dataset.workspace, self.dataset.id, kind, metric)

    def who(self, entry: Entered[A]) -> str:
        return self.spelling.setdefault(name_key(entry.reviewer), entry.reviewer)

    def marks(self) -> pd.DataFrame:
        rows = [
            {
                "reviewer": self.who(e),
                "player_id": e.answer.player_id,
                "mark": e.answer.mark,
                "comment": e.answer.comment,
                "made_at": e.made_at,
            }
            | self.seen(e.snapshot_id)[e.answer.player_id]
            for e in self.entered(Mark, self.metric)
        ]
        table = pd.DataFrame(rows, columns=["reviewer", "player_id", "mark", "comment", "made_at", *_SEEN])
        # Changing a mark without a word does not take back what was said.
        table["comment"] = (
            table["comment"]
            .mask(table["comment"] == "")
            .groupby([table["reviewer"], table["player_id"]])
            .transform("last")
            .fillna("")
        )
        return table.drop_duplicates(["reviewer", "player_id"], keep="last")

    def judgements(self) -> pd.DataFrame:
        """A reviewer's latest word on each pair of players, from before they marked either's card."""
        said = [
            (e.number, self.who(e), e.snapshot_id, *self._ordered(e.answer), bool(e.answer.better))
            for e in self.entered(Pair, self.metric)
        ]
        for e in self.entered(Ranking, self.metric):
            ranks = e.answer.ranks
            said += [
                (e.number, self.who(e), e.snapshot_id, a, b, ranks[a] < ranks[b])
                for a, b in itertools.combinations(sorted(ranks, key=ranks.__getitem__), 2)
            ]
        first_seen: dict[tuple[str, str], float] = defaultdict(lambda: math.inf)
        for twin in _twins(self.dataset, self.metric):
            for m in self.entered(Mark, twin):
                first_seen[self.who(m), m.answer.player_id] = min(first_seen[self.who(m), m.answer.player_id], m.number)
        latest = {
            (who, frozenset((a, b))): (who, a, b, self.seen(seen)[a]["value"] - self.seen(seen)[b]["value"], decided)
            for number, who, seen, a, b, decided in sorted(said)
            if not decided or number < min(first_seen[who, a], first_seen[who, b])
        }
        standing = [row[:-1] for row in latest.values() if row[-1]]
        return pd.DataFrame(standing, columns=["reviewer", "better", "worse", "gap"])

    def pairs(self) -> list[Entered[Pair]]:
        """Each reviewer's latest on each pair. "Cannot say" takes back what they had said."""
        return list({(self.who(e), frozenset(e.answer.players)): e for e in self.entered(Pair, self.metric)}.values())

    def rankings(self) -> list[Entered[Ranking]]:
        """Each reviewer's latest of each set of players."""
        return list({(self.who(e), frozenset(e.answer.ranks)): e for e in self.entered(Ranking, self.metric)}.values())

    def disagreements(self, marks: pd.DataFrame) -> pd.DataFrame:
        """The largest first. `size` is how far apart the two views are, as a share of the list."""
        rows: list[tuple[Any, ...]] = [
            (
                m.reviewer,
                m.name,
                f"Disagrees with place {m.place} of {m.players}",
                m.comment,
                0.5 + abs(m.place / m.players - 0.5),
                (m.player_id,),
            )
            for m in marks[marks["mark"] == "disagree"].itertuples()
        ]
        for e in self.pairs():
            if e.answer.better:
                a, b = (self.seen(e.snapshot_id)[player] for player in self._ordered(e.answer))
                if a["value"] < b["value"]:
                    said = f"Prefers them (place {a['place']}) to {b['name']} (place {b['place']})"
                    rows.append(
                        (
                            self.who(e),
                            a["name"],
                            said,
                            e.answer.comment,
                            (a["place"] - b["place"]) / a["players"],
                            e.answer.players,
                        )
                    )
        for r in self.rankings():
            seen, theirs = self.seen(r.snapshot_id), pd.Series(r.answer.ranks).rank(method="min")
            ours = pd.Series({player: seen[player]["place"] for player in theirs.index}).rank(method="min")
            for player, size in ((theirs - ours).abs() / len(theirs)).loc[lambda gap: gap >= 0.25].items():
                said = f"Has them at {theirs[player]:.0f} of {len(theirs)}; the metric at {ours[player]:.0f}"
                rows.append(
                    (self.who(r), seen[player]["name"], said, r.answer.comments.get(player, ""), size, (player,))
                )
        table = pd.DataFrame(rows, columns=["reviewer", "name", "said", "comment", "size", "player_ids"])
        return table.drop_duplicates().sort_values("size", ascending=False, kind="stable")

    def blind_comments(self) -> pd.DataFrame:
        rows = []
        for e in self.pairs():
            first, second = (self.seen(e.snapshot_id)[player]["name"] for player in self._ordered(e.answer))
            rows.append((self.who(e), f"{first} {'over' if e.answer.better else 'or'} {second}", e.answer.comment))
        for r in self.rankings():
            rows += [
                (self.who(r), self.seen(r.snapshot_id)[player]["name"], said)
                for player, said in r.answer.comments.items()
            ]
        return pd.DataFrame([row for row in rows if row[2]], columns=["reviewer", "about", "comment"])

    @staticmethod
    def _ordered(pair: Pair) -> tuple[str, str]:
        first, second = pair.players
        return (first, second) if pair.better == first else (second, first)

    def _seen(self, snapshot_id: str | None) -> dict[str, dict[str, Any]]:
        seen = reviews.snapshot(self.dataset.workspace, self.dataset.id, snapshot_id)
        return {
            p.player_id: dict(
                zip(_SEEN, (p.name, p.team, p.value, place, len(seen.players), seen.model_version), strict=True)
            )
            for place, p in enumerate(seen.players, start=1)
        }
