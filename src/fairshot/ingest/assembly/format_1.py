"""How format 1 guessed that a later file of shots replaces an earlier one's match.

It holds between two uploads that were stored then, and nowhere else, so that their dataset keeps its numbers.
"""

import pandas as pd

from fairshot import tables

_COPY = ["source", "match_id"]
_TIMES = ("period", "minute")
_SIMILAR_SIZE = (0.75, 1.5)
_LEAST_FOUND = 4  # fewer shots could be alike by chance


def replaced(matches: pd.DataFrame, shots: pd.DataFrame, files: pd.DataFrame) -> pd.DataFrame:
    """The `source` and `match_id` of each copy that is replaced, and the `later` source. `files` come latest first."""
    files = files[files["format_1"]]
    files = files.assign(age=(~files.duplicated(["batch", "exported_in"])).cumsum())
    slices = matches[matches["events"].isna() & matches["source"].isin(files["source"])]
    if files.loc[files["source"].isin(slices["source"]), "age"].nunique() < 2:
        return matches[_COPY][:0].assign(later=matches["source"][:0])
    slices = slices.drop_duplicates(_COPY).merge(files[["source", "file", "age"]])
    shots = shots.merge(slices[[*_COPY, "age"]])
    sizes = shots.groupby(_COPY).agg(
        shots=("shot_id", "size"),
        **{f"{who}s": (f"{who}_id", "nunique") for who in ("team", "player")},
        **{who: (f"{who}_id", "min") for who in ("team", "player")},
        **{f"{end}_{time}": (time, end) for time in _TIMES for end in ("min", "max")},
    )
    # A browser saves a second download as "shots (1).csv".
    name = slices["file"].str.replace(r".*/| ?\(\d+\)|\.\w+$", "", regex=True).str.casefold()
    copies = slices.assign(name=name).join(sizes, on=_COPY)[
        [*_COPY, "provider", "fingerprint", "unnamed", "name", "age", *sizes]
    ]
    again = (
        copies.dropna(subset="fingerprint")
        .merge(copies, on="fingerprint", suffixes=("", "_new"))
        .query("age > age_new")
    )
    keys = [*_COPY, "source_new", "match_id_new"]
    pairs = _shared_shots(shots).merge(again[keys], how="outer").fillna({"found": 0})
    pairs = pairs.merge(copies).merge(copies.add_suffix("_new"))

    share, growth = pairs["found"] / pairs["shots"], pairs["shots_new"] / pairs["shots"]
    own, same_name = pairs["provider"] == tables.OWN_SHEET, pairs["name"] == pairs["name_new"]
    same_match = (pairs["fingerprint"] == pairs["fingerprint_new"]).where(
        own, pairs["match_id"] == pairs["match_id_new"]
    )
    unnamed = pairs["unnamed"].eq(True)
    recognised = (
        (share >= 0.5) & (growth >= _SIMILAR_SIZE[0]) & ((growth <= _SIMILAR_SIZE[1]) | (share >= 0.9) | same_match)
    )
    unchanged = (share == 1) & (growth == 1) & (pairs["found"] > 1)
    no_accident = same_match | (own & ((pairs["found"] >= _LEAST_FOUND) | (same_name & (unnamed | unchanged))))
    retyped = own & same_name & same_match & (growth >= 0.5) & ~_other_part(pairs)
    corrected = (recognised & no_accident & (own | same_name)) | retyped
    gone = pairs.loc[corrected & (pairs["teams_new"] >= pairs["teams"]), [*_COPY, "source_new"]]
    return gone.rename(columns={"source_new": "later"}).drop_duplicates(_COPY)


def _other_part(pairs: pd.DataFrame) -> pd.Series:
    """Whether the later copy shares no shot with the earlier, and is of another time, team or player."""
    apart = [
        *((pairs[f"min_{t}_new"] > pairs[f"max_{t}"]) | (pairs[f"max_{t}_new"] < pairs[f"min_{t}"]) for t in _TIMES),
        *(
            (pairs[f"{who}s"] == 1) & (pairs[f"{who}s_new"] == 1) & (pairs[who] != pairs[f"{who}_new"])
            for who in ("team", "player")
        ),
    ]
    return (pairs["found"] == 0) & pd.concat(apart, axis=1).any(axis=1)


def _shared_shots(shots: pd.DataFrame) -> pd.DataFrame:
    """How many shots of each copy of a match are `found` in each later copy: by place, or by who and when."""
    own = tables.provider_of(shots["match_id"]) == tables.OWN_SHEET
    scope = shots["match_id"].mask(own, "")  # a corrected date or team makes another match id
    place = pd.concat([scope, shots[["x", "y", "minute"]].round(2)], axis=1)[shots["x"].notna()]
    moment = shots.loc[shots["minute"].gt(0) & shots["player_id"].notna(), ["match_id", "player_id", "minute"]].assign(
        match_id=scope
    )
    shared = []
    for identity in (place, moment, shots.loc[~own, ["shot_id"]]):
        marked = shots.loc[identity.index, [*_COPY, "age"]].assign(
            mark=pd.util.hash_pandas_object(identity, index=False)
        )
        later = marked.drop_duplicates().add_suffix("_new")
        both = marked.reset_index(names="shot").merge(later, left_on="mark", right_on="mark_new").query("age > age_new")
        shared.append(both[[*_COPY, "source_new", "match_id_new", "shot"]])
    return (
        pd.concat(shared)
        .drop_duplicates()
        .groupby([*_COPY, "source_new", "match_id_new"])
        .size()
        .reset_index(name="found")
    )
