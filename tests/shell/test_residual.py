"""`fairshot residual` on tables as people keep them."""

import io

import numpy as np
import pandas as pd
import pytest

from fairshot.shell import cli
from fairshot.simulation.any_table import any_table

TABLE = any_table("binary", 16, 30, seed=0)[["actor", "range", "kind", "y"]].round(2).astype({"y": int})
TABLE.loc[TABLE["actor"] == "Actor 5", "y"] = [1] * 29 + [0]
ASK = "--outcome y --actor actor"


@pytest.fixture
def run(capsys, tmp_path):
    def run(content, options=ASK):
        file = tmp_path / "table"
        file.write_bytes(content if isinstance(content, bytes) else content.to_csv(index=False).encode())
        status = cli.main(["residual", str(file), *options.split()])
        out, err = capsys.readouterr()
        return (pd.read_csv(io.StringIO(out)) if status == 0 else status), err

    return run


def test_the_planted_actor_leads(run):
    board, _ = run(TABLE)
    assert ",".join(board).startswith("name,rows,observed,expected,raw,residual,low,high,p,q,verdict")
    assert board.loc[0, ["name", "rows", "observed", "verdict"]].tolist() == ["Actor 5", 30, 29, "clear"]
    assert board["raw"].to_numpy() == pytest.approx(board["observed"] - board["expected"], abs=1e-6)


def test_the_form_of_the_file_does_not_matter(run):
    worded = TABLE.assign(y=TABLE["y"].map({0: "No", 1: "YES"})).sample(frac=1, random_state=0)
    continental = "Passes, 2024\n\n" + worded.to_csv(sep=";", decimal=",") + "Total;;;;212\n"
    workbook = io.BytesIO()
    TABLE.to_excel(workbook, index=False, startrow=2)
    typed = TABLE.astype({"y": bool, "kind": "category"})[TABLE.columns[::-1]].to_parquet()
    plain, _ = run(TABLE)
    accounts = TABLE.assign(range=TABLE["range"].astype(str).str.replace(r"-(.*)", r"(\1)", regex=True))
    for content in (continental.encode("cp1252"), workbook.getvalue(), typed, accounts):
        pd.testing.assert_frame_equal(run(content)[0], plain)


def test_leaks_and_ids_stay_out_of_the_context_unless_chosen(run):
    rng, number = np.random.default_rng(0), TABLE["actor"].str[6:].astype(int)
    leaky = TABLE.assign(
        points=TABLE["y"] * rng.choice([2, 3], len(TABLE)),
        assist=np.where(TABLE["y"] == 1, rng.choice(["a", "b"], len(TABLE)), None),
        blocked=(TABLE["y"] == 0) & (rng.random(len(TABLE)) < 0.5),
        shirt=number * 7,
        form=number + rng.normal(0, 0.3, len(TABLE)),
        team="Team " + (number // 2).astype(str),
        play_id=rng.permutation(10_000)[: len(TABLE)],
        comment=[f"note {row}" for row in range(len(TABLE))],
    )
    board, err = run(leaky)
    pd.testing.assert_frame_equal(board, run(TABLE)[0])
    for said in (
        "points gives the outcome",
        "blocked gives the outcome",
        "shirt gives the actor",
        "team gives the actor",
    ):
        assert said in err
    board, err = run(leaky, f"{ASK} --context range,shirt")
    assert "shirt gives the actor away, and is in the context by choice" in err


def test_a_strong_honest_feature_stays_in(run):
    rng = np.random.default_rng(0)
    feet = np.round(rng.lognormal(1.8, 1, len(TABLE))) + 1
    _, err = run(TABLE.assign(feet=feet, y=(rng.random(len(feet)) < 1 / (1 + (feet / 8) ** 2.5)).astype(int)))
    assert "Context: feet, kind, range." in err


def test_a_band_of_distance_that_never_misses_is_asked_about(run):
    near = (TABLE["y"] == 1) & (TABLE["range"] < 0)
    _, err = run(TABLE.assign(distance_band=np.where(near, "tap-in", "longer")))
    assert "--beforehand distance_band" in err


def test_gaps_are_counted_and_not_read_as_zeros(run):
    gaps = TABLE.astype(object)
    gaps.loc[:4, "y"], gaps.loc[5:7, "actor"], gaps.loc[8:50, "range"] = "NA", None, None
    board, err = run(gaps)
    assert board.set_index("name").loc["Actor 0", ["rows", "observed"]].tolist() == [22, TABLE["y"][8:30].sum()]
    assert "want of an outcome: 5" in err and "comparison: 3" in err


def test_a_squads_injuries_keep_age_and_get_estimates_only(run):
    squad = any_table("time", 21, 2, seed=0)
    squad = squad.assign(age=20 + squad["actor"].str[6:].astype(int), days_out=squad["event"] * (5 + squad.index))
    board, err = run(squad[["actor", "y", "event", "age", "days_out"]], f"{ASK} --event event")
    assert (len(board), board["observed"].sum()) == (21, squad["event"].sum())
    assert board["verdict"].isna().all() and board["residual"].notna().all()
    assert "Context: age." in err and "days_out gives the outcome away" in err


def test_a_named_success_a_minimum_and_the_feature_tests(run):
    worded = TABLE.assign(y=TABLE["y"].map({0: "netted", 1: "ace"}))
    assert run(worded, f"{ASK} --success ace --min-rows 30")[0].loc[0, "observed"] == 29
    assert run(TABLE, f"{ASK} --min-rows 31")[0].empty
    tests, _ = run(TABLE, f"{ASK} --test-together range,kind")
    assert tests.set_index("name").loc[["range", "range,kind"], "verdict"].tolist() == ["adds something"] * 2


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (TABLE, "--outcome goal --actor actor", "has no column goal. Its columns are: actor, range, kind, y"),
        (TABLE, f"{ASK} --ignore rnage", "has no column rnage"),
        (TABLE, "--outcome kind --actor actor", "say which of these is a success: open, set"),
        (TABLE, "--outcome y --actor y", "y is chosen twice"),
        (TABLE, "--outcome range --actor actor --event y", "a time cannot be negative"),
        (TABLE, f"{ASK} --group kind", "kind makes 2 groups"),
        (TABLE.assign(y=TABLE["y"].mask(TABLE.index == 7, 99)), ASK, "row 9: y is '99'"),
        (TABLE.assign(y=TABLE["y"].astype(str).mask(TABLE.index == 7, "?")), ASK, "row 9: y is '?'"),
        (TABLE.assign(y=1), ASK, "y is 1 in all but 0 rows"),
        (TABLE[:30], ASK, "nobody to compare with"),
        (b"", ASK, "is empty"),
        (b"PAR1 not really", ASK, "damaged Parquet"),
    ],
)
def test_bad_input_is_one_message_that_names_the_cause(run, content, options, message):
    status, err = run(content, options)
    assert (status, err.count("\n")) == (2, 1)
    assert message in err


def test_typographic_minus_signs_and_other_keyboards_change_nothing(run):
    plain = TABLE.assign(actor=TABLE["actor"].str.replace("Actor", "Zoë"))
    typed = plain.assign(range=plain["range"].astype(str).str.replace("-", "\u2212"))
    typed.loc[[3, 40], "actor"] = ["Zoe\u0308 0", "Zoë 1."]
    pd.testing.assert_frame_equal(run(typed)[0], run(plain)[0])


def test_columns_named_as_coming_afterwards_stay_out_until_vouched_for(run):
    rng = np.random.default_rng(0)
    later = ["qb_epa", "h_goals", "goalCrossedY", "shot.end_location.x", "duration", "season_total"]
    earlier = ["after_timeout", "total_before", "end_quarter_seconds_remaining"]
    table = TABLE.assign(**{name: rng.normal(size=len(TABLE)) for name in (*later, *earlier)})
    _, err = run(table)
    assert "Context: after_timeout, end_quarter_seconds_remaining, kind, range, total_before." in err
    assert all(f"put it in: --beforehand {name}\n" in err for name in later)
    _, err = run(table, f"{ASK} --beforehand H_GOALS")
    assert "remaining, h_goals, kind" in err and "--beforehand h_goals" not in err and "--beforehand qb_epa" in err


@pytest.mark.parametrize("kind", ["binary", "normal"])
def test_a_neutral_column_that_follows_the_outcome_does_not_hide_the_skill(run, kind):
    table = any_table(kind, 12, 60, seed=1, skill_sd=1)[["actor", "range", "y"]]
    leaky = table.assign(c7=table["y"] + table["y"].std() * np.random.default_rng(0).normal(size=len(table)))
    board, err = run(leaky)
    pd.testing.assert_frame_equal(board, run(table)[0])
    assert "c7 foretells much of the outcome" in err
    assert run(leaky, f"{ASK} --beforehand c7")[0]["residual"].std() < 0.8 * board["residual"].std()


def test_what_piles_up_over_a_season_is_no_context_for_a_waiting_time(run):
    squad = any_table("time", 21, 2, seed=0)[["actor", "y", "event"]]
    _, err = run(squad.assign(yellows=squad.index % 5, minutes_last_season=squad.index % 4), f"{ASK} --event event")
    assert "Context: minutes_last_season." in err and "--beforehand yellows" in err


def test_the_encoding_is_reported_and_can_be_chosen(run):
    content = TABLE.replace("Actor 5", "Szczęsny").to_csv(index=False).encode("windows-1250")
    board, said = run(content)
    assert "is not Unicode, and was read as" in said
    assert f": {board.loc[0, 'name']}. If those are wrong, give --encoding." in said
    for encoding, name in (("cp1250", "Szczęsny"), ("cp1252", "Szczêsny")):
        board, said = run(content, f"{ASK} --encoding {encoding}")
        assert (board.loc[0, "name"], "Unicode" in said) == (name, False)
