"""Which clubs and players of different providers are the same. What is certain is joined, and the rest is asked."""

import itertools
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, fields, replace

import pandas as pd

from fairshot import tables
from fairshot.spelling import alike, club_key, name_key, words_key

TOTALS = "totals"  # as the provider of a row of a table of totals, which has no id of its own
_SQUAD_IN_COMMON, _SAME_SHOTS, _AGREEMENT = 5, 3, 0.9


@dataclass(frozen=True)
class Link:
    what: str  # Team or Player
    absorbed: str
    kept: str
    absorbed_name: str
    kept_name: str
    joined: bool
    why: str


@dataclass(frozen=True)
class Answers:
    """The analyst's own word."""

    same: Mapping[str, str]
    apart: Collection[frozenset[str]]


@dataclass(frozen=True)
class _Known:
    """One provider's club, or player at one club."""

    id: str
    provider: str
    name: str
    club: str = ""
    seasons: frozenset[int] = frozenset()  # first years
    born: float = float("nan")  # the year


def links(
    data: Mapping[str, pd.DataFrame], twins: pd.DataFrame, providers: Sequence[str], answers: Answers
) -> pd.DataFrame:
    """From canonical tables that still hold both copies of each of the `twins`.

    A group keeps the id of the first of `providers` that is in it.
    """
    same, apart, order = answers.same, answers.apart, [*providers, TOTALS]
    people = [replace(it, club=same.get(it.club, it.club)) for it in _people(data) if it.id not in same]
    clubs = _settled([it for it in _club_links(data, twins, people, order) if it.absorbed not in same], apart, order)
    club_of = final_ids(as_table(clubs))
    at_clubs = [replace(person, club=club_of.get(person.club, person.club)) for person in people]
    return as_table(
        [*clubs, *_settled(list(_player_links(at_clubs, _shots_in_common(data, twins), order)), apart, order)]
    )


def profile_ids(profiles: pd.DataFrame) -> pd.Series:
    return profiles["player_id"].fillna(f"{TOTALS}:" + profiles["who"])


def as_table(every: Sequence[Link]) -> pd.DataFrame:
    kinds = {field.name: bool if field.type is bool else "str" for field in fields(Link)}
    return pd.DataFrame(map(astuple, every), columns=list(kinds)).astype(kinds)


def final_ids(table: pd.DataFrame) -> dict[str, str]:
    """Each absorbed id -> the id that it ends up under."""
    return dict(table.loc[table["joined"], ["absorbed", "kept"]].to_numpy().tolist())


def _settled(proposed: list[Link], apart: Collection[frozenset[str]], order: list[str]) -> list[Link]:
    """One row for each id that is joined, to its group's id. Then the doubtful pairs that are still open.

    Two ids of one provider are never joined, by whichever links.
    """
    name = {
        key: it for link in proposed for key, it in ((link.absorbed, link.absorbed_name), (link.kept, link.kept_name))
    }
    group = {key: frozenset([key]) for key in name}
    joined: dict[str, Link] = {}
    asked: dict[frozenset[str], Link] = {}
    for link in sorted(proposed, key=lambda it: not it.joined):
        mine, theirs = group[link.absorbed], group[link.kept]
        both, shared = mine | theirs, set(map(_provider, mine)) & set(map(_provider, theirs))
        if mine == theirs or shared - {TOTALS} or any(pair <= both for pair in apart):
            continue
        if not link.joined:
            asked.setdefault(both, link)
            continue
        head = min(both, key=lambda key: _rank(key, order))
        for key in sorted(both - {head}):
            joined[key] = Link(link.what, key, head, name[key], name[head], True, joined.get(key, link).why)
        group |= dict.fromkeys(both, both)
    return [*joined.values(), *asked.values()]


def _club_links(
    data: Mapping[str, pd.DataFrame], twins: pd.DataFrame, people: list[_Known], order: list[str]
) -> Iterator[Link]:
    """A name alone is never certain: men, women and youth share it."""
    named = dict(data["teams"][["team_id", "name"]].to_numpy().tolist())
    named |= {_table_id(name): name for name in data["totals"]["team"].dropna().unique() if name}
    squads = defaultdict(set)
    for person in people:
        if " " in (key := words_key(person.name)):
            squads[person.club].add(key)
    sides = pd.concat(
        twins[[f"{it}_id", f"{it}_id_other"]].set_axis(["one", "other"], axis=1) for it in ("team", "rival")
    )
    sides = pd.concat([sides, sides.set_axis(["other", "one"], axis=1)]).dropna()
    met = sides.value_counts(["one", "other"]).to_dict()
    covered = sides.assign(other=tables.provider_of(sides["other"])).value_counts(["one", "other"]).to_dict()
    for kept, absorbed in _pairs([_Known(key, _provider(key), name) for key, name in named.items()], order):
        matches, players = met.get((kept.id, absorbed.id), 0), len(squads[kept.id] & squads[absorbed.id])
        same_name = club_key(kept.name) == club_key(absorbed.name)
        similar = same_name or alike(kept.name, absorbed.name)
        if matches:
            certain = (similar or matches > 1) and matches >= _AGREEMENT * covered[kept.id, absorbed.provider]
            yield _link("Team", absorbed, kept, certain, f"The same side in {_count(matches, 'match', 'matches')}")
        elif players >= _SQUAD_IN_COMMON and (
            similar or 2 * players >= min(len(squads[it.id]) for it in (kept, absorbed))
        ):
            yield _link("Team", absorbed, kept, True, f"{players} players in common")
        elif same_name or (similar and players):
            yield _link("Team", absorbed, kept, False, "The name alone")


def _player_links(people: list[_Known], shots: Mapping[tuple[str, str], int], order: list[str]) -> Iterator[Link]:
    """The certain ones first. Only those who share a word of their names are compared."""
    by_word = defaultdict(list)
    for person in people:
        for word in {word for word in words_key(person.name).split() if len(word) > 2}:
            by_word[word, person.club].append(person)
        by_word[words_key(person.name), "at any club"].append(person)
    pairs = list(dict.fromkeys(pair for group in by_word.values() for pair in _pairs(group, order)))
    pairs = [
        (a, b) for a, b in pairs if not abs(a.born - b.born) > 0 and (alike(a.name, b.name) or (a.id, b.id) in shots)
    ]
    rivals = defaultdict(set)  # at one club, whom else of a provider each could be
    for one, other in itertools.chain(pairs, (pair[::-1] for pair in pairs)):
        if one.club == other.club:
            rivals[one.id, one.club, other.provider, _same_name(one, other)].add(other.id)
    proposed = []
    for kept, absorbed in pairs:
        same_name, club = _same_name(kept, absorbed), kept.club == absorbed.club
        both_ways = (kept, absorbed), (absorbed, kept)
        no_namesake = all(rivals[a.id, a.club, b.provider, True] <= {b.id} for a, b in both_ways)
        only = no_namesake and all(rivals[a.id, a.club, b.provider, same_name] <= {b.id} for a, b in both_ways)
        full_name = same_name and " " in words_key(kept.name)
        together, born = bool(kept.seasons & absorbed.seasons), kept.born == absorbed.born
        if (alike_shots := shots.get((kept.id, absorbed.id), 0)) >= _SAME_SHOTS and club and no_namesake:
            certain, why = True, f"Took the same {alike_shots} shots"
        elif club:
            certain = only and (full_name or (born and together) or (same_name and together))
            why = f"{'The same' if same_name else 'A like'} name at the same club" + ", and year of birth" * born
        elif full_name:
            certain, why = False, "The same name, at another club" + ", and year of birth" * born
        else:
            continue
        proposed.append(_link("Player", absorbed, kept, certain, why))
    yield from sorted(proposed, key=lambda it: (not it.joined, _rank(it.kept, order), it.absorbed))


def _people(data: Mapping[str, pd.DataFrame]) -> list[_Known]:
    spells = pd.concat([data[name][["match_id", "player_id", "team_id"]] for name in ("appearances", "shots")])
    spells = spells.merge(data["matches"][["match_id", "season"]]).drop(columns="match_id").dropna().drop_duplicates()
    listed = data["squads"][["source", "player_id", "team_id"]].merge(
        data["player_seasons"][["source", "player_id", "season"]]
    )
    spells = pd.concat([spells, listed[spells.columns]]).merge(data["players"][["player_id", "name"]])
    cells = data["totals"][data["totals"]["level"] == "player"]
    rows = cells[["who", "name", "team", "season"]].dropna().drop_duplicates()
    rows = rows.assign(player_id=f"{TOTALS}:" + rows["who"], team_id=rows["team"].map(_table_id))
    every = pd.concat([spells, rows[spells.columns]])
    profiles = data["profiles"]
    years = profiles["born"].dt.year.fillna(profiles["birth_year"]).groupby(profile_ids(profiles)).first()
    every["born"] = years.reindex(every["player_id"]).to_numpy(dtype=float)
    every["year"] = tables.first_year(every["season"])
    grouped = every.groupby(["player_id", "team_id"]).agg(
        name=("name", "first"), born=("born", "first"), years=("year", set)
    )
    return [
        _Known(key, _provider(key), name, club, frozenset(int(year) for year in years if pd.notna(year)), float(born))
        for (key, club), name, born, years in grouped.itertuples()
    ]


def _shots_in_common(data: Mapping[str, pd.DataFrame], twins: pd.DataFrame) -> dict[tuple[str, str], int]:
    """For players whose shots in both providers' copies of matches fall, nearly all, in the same minutes."""
    shots = data["shots"][["shot_id", "match_id", "player_id", "minute"]].dropna()
    copies = twins[["match_id", "match_id_other"]]
    copies = pd.concat([copies, copies.set_axis(["match_id_other", "match_id"], axis=1)])
    both = shots.merge(copies).merge(shots.add_suffix("_other"))
    who = ["player_id", "player_id_other"]
    same = both[(both["minute"] - both["minute_other"]).abs() <= 1].groupby(who)["shot_id"].nunique()
    taken = both.groupby("player_id")["shot_id"].nunique().reindex(same.index.get_level_values(0)).to_numpy()
    return dict(same[same >= 0.75 * taken].items())


def _pairs(group: Sequence[_Known], order: list[str]) -> Iterator[tuple[_Known, _Known]]:
    """Of different providers, the one whose id would be kept first."""
    ranked = sorted(group, key=lambda it: _rank(it.id, order))
    return ((one, other) for one, other in itertools.combinations(ranked, 2) if one.provider != other.provider)


def _rank(key: str, order: list[str]) -> tuple[int, str]:
    """Of two ids, the lower is kept."""
    return order.index(_provider(key)) if _provider(key) in order else 0, key


def _link(what: str, absorbed: _Known, kept: _Known, certain: bool, why: str) -> Link:
    return Link(what, absorbed.id, kept.id, absorbed.name, kept.name, bool(certain), why)


def _same_name(one: _Known, other: _Known) -> bool:
    return words_key(one.name) == words_key(other.name)


def _table_id(team: str) -> str:
    return f"{TOTALS}:{name_key(team)}"


def _provider(key: str) -> str:
    return key.partition(":")[0]


def _count(number: int, one: str, several: str) -> str:
    return f"{number} {one if number == 1 else several}"
