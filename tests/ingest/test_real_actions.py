"""Actions against kloppy's events and the providers' own marks, on a few real matches."""

import itertools
import json
import zipfile

import pandas as pd
import pytest

from benchmarks import action_agreement, action_counts, real_data
from fairshot.ingest import formats
from fairshot.ingest.providers import pairs

pytestmark = pytest.mark.skipif(not real_data.STATSBOMB, reason="the real data is absent: set FAIRSHOT_TEST_DATA")

# The types that differ from kloppy's, each for a reason that docs/actions.md gives.
EXPLAINED = {
    "StatsBomb": {"block", "recovery", "keeper", "clearance"},
    "Opta": {"block", "dribble", "bad_touch", "shot"},
    "Stats Perform": {"block", "dribble", "interception", "card"},
    "WhoScored": {"block", "dribble", "interception"},
    "Wyscout 2": {"dribble", "recovery", "tackle", "take_on", "foul", "keeper"},
    "Wyscout 3": {"dribble", "recovery", "tackle", "pass", "interception", "card"},
    "Sportec": {"block", "dribble", "tackle", "bad_touch", "shot", "interception", "recovery"},
}


def first_in(path, part=""):
    with zipfile.ZipFile(path) as archive:
        name = min(name for name in archive.namelist() if part in name)
        return archive.read(name), name


@pytest.mark.parametrize("provider", EXPLAINED)
def test_counts_by_type_are_kloppys_unless_explained(provider):
    counts = action_counts.counts(provider)
    assert set(counts.query("fairshot != kloppy").index) == EXPLAINED[provider]


def test_what_is_derived_agrees_with_what_statsbomb_states():
    shares = action_agreement.agreement(itertools.islice(action_agreement.event_files(real_data.STATSBOMB[-1:]), 12))
    assert (shares["theirs"] > 10).all()
    assert (shares.drop("counter")[["precision", "recall"]] >= 0.9).all(axis=None)


def stats_perform():
    files = [
        (real_data.FOLDER / "providers" / f"statsperform_event_{feed}.json").read_bytes() for feed in ("ma3", "ma1")
    ]
    return pairs.read_pair("statsperform", *files, "")


@pytest.mark.parametrize(
    "read",
    [
        lambda: formats.read_file(*first_in(real_data.STATSBOMB[-1], "/events/")),
        lambda: formats.read_file(*first_in(real_data.WHOSCORED)),
        lambda: formats.read_file(*first_in(real_data.FOLDER / "providers" / "wyscout_v3_full_match.zip")),
        stats_perform,
    ],
)
def test_wide_players_act_on_their_own_side(read):
    tables = {name: table.to_pandas() for name, table in read().tables.items()}
    starters = tables["shapes"].query(
        "stated_s == 0 and position in ('LB', 'LWB', 'LW', 'LM', 'RB', 'RWB', 'RW', 'RM')"
    )
    across = tables["actions"].query("elapsed_s < 1200").groupby("player_id")["y"].median()
    on_the_left = starters["player_id"].map(across) > 34
    assert len(starters) >= 6 and (on_the_left == starters["position"].str.startswith("L")).mean() > 0.7


def test_whoscoreds_substitutes_replace_whom_it_says():
    content, name = first_in(real_data.WHOSCORED)
    stated = [it for it in json.loads(content)["events"] if it["type"]["displayName"] == "SubstitutionOn"]
    changes = formats.read_file(content, name).tables["actions"].to_pandas().query("type == 'substitution'")
    assert pd.Series(changes["player_id"].array, changes["recipient_id"]).to_dict() == {
        f"whoscored:{it['playerId']}": f"whoscored:{it['relatedPlayerId']}" for it in stated
    }
