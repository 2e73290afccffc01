"""The matcher against a slow and obvious one, on random questions."""

import itertools
import math
import random

import pandas as pd
import pytest

from fairshot import questions, tables
from fairshot.features.finder.analysis import finding
from fairshot.questions import Question, Step, Zone

MATCHES = 2


def periods_of(dataset):
    """Lists of actions, each with its opponent, its game state and its minute."""
    matches = dataset.table("matches").set_index("match_id")[:MATCHES]
    goals = pd.concat([dataset.table("shots").query("goal == 1"), dataset.table("own_goals")]).to_dict("records")
    actions = pd.concat(dataset.action_parts(match_ids=list(matches.index))).sort_values(["match_id", "order"])
    periods = []
    for (match_id, period), rows in actions[actions["match_id"].isin(matches.index)].groupby(["match_id", "period"]):
        match, periods = matches.loc[match_id], [*periods, rows.to_dict("records")]
        scored = [goal for goal in goals if goal["match_id"] == match_id]
        kick_off_s, sides = match["kick_off_2_s"] if period == 2 else 0, {match["home_id"], match["away_id"]}
        for it in periods[-1]:
            lead = sum(
                1 if goal["team_id"] == it["team_id"] else -1 for goal in scored if goal["elapsed_s"] < it["elapsed_s"]
            )
            it["state"] = "leading" if lead > 0 else "trailing" if lead else "level"
            it["minute"] = 45 * (period - 1) + min(round(it["elapsed_s"] - kick_off_s, 3) // 60 + 1, 45)
            [it["opponent_id"]] = sides - {it["team_id"]}
            it["tags"] = set(it["tags"].split("|"))
    return periods


def fits(it, step):
    def inside(field, x, y):
        return any(
            zone.x[0] <= x
            and (x < zone.x[1] or zone.x[1] == 105)
            and zone.y[0] <= y
            and (y < zone.y[1] or zone.y[1] == 68)
            for zone in step.zones(field)
        )

    allowed = {"type": step.types, **{field: step.of(field) for field in ("result", "phase", "body_part", "state")}}
    allowed |= {f"{field}_id": step.of(field) for field in ("team", "opponent", "player", "recipient")}
    return (
        all(not words or it[column] in words for column, words in allowed.items())
        and it["tags"] >= set(step.tags)
        and not it["tags"] & set(step.without_tags)
        and (not step.minutes or step.minutes[0] <= it["minute"] <= step.minutes[1])
        and (not step.start or inside("start", it["x"], it["y"]))
        and (not step.start_outside or not (inside("start_outside", it["x"], it["y"]) or math.isnan(it["x"])))
        and (not step.end or inside("end", it["end_x"], it["end_y"]))
        and (
            not step.length_m
            or step.length_m[0] <= math.hypot(it["end_x"] - it["x"], it["end_y"] - it["y"]) < step.length_m[1]
        )
    )


def first_chain(actions, team, at, steps):
    """Tries every action in turn, and goes back when it leads nowhere. None if there is no way through."""
    if not steps:
        return []
    step, origin, on_ball, possessions = steps[0], actions[at], 0, 0
    for other in range(at + 1, len(actions)) if step.when == "after" else range(at - 1, -1, -1):
        it = actions[other]
        possessions += it["possession"] != actions[other + (1 if other < at else -1)]["possession"]
        too_late = step.within_s is not None and abs(it["elapsed_s"] - origin["elapsed_s"]) > step.within_s + 1e-6
        if (
            too_late
            or on_ball >= (step.within_actions or math.inf)
            or possessions > {"same": 0, "next": 1, "any": math.inf}[step.possession]
        ):
            return None
        on_ball += it["type"] not in ("pressure", *tables.CONTEXT_TYPES)
        right_side = step.by == "either" or (it["team_id"] == team) == (step.by == "same")
        if (
            right_side
            and (possessions or step.possession != "next")
            and fits(it, step)
            and (rest := first_chain(actions, team, other, steps[1:])) is not None
        ):
            return [other, *rest]
    return None


def slowly(periods, question):
    first, *later = question.steps
    for actions in periods:
        for at, it in enumerate(actions):
            if fits(it, first):
                chains = [
                    first_chain(actions, it["team_id"], at, [step for step in later if step.when == when])
                    for when in ("after", "before")
                ]
                if None not in chains:
                    yield "|".join(actions[row]["action_id"] for row in sorted([at, *itertools.chain(*chains)]))


def random_step(rng, actions, later):
    """Made to fit one real action, so that most questions find something."""
    it = rng.choice(actions)
    x, y = (0 if math.isnan(it[name]) else it[name] for name in "xy")
    options = {
        "type": rng.choice([it["type"], "any_pass", (it["type"], "any_shot")]),
        "team": it["team_id"],
        "opponent": it["opponent_id"],
        "player": rng.sample(sorted({one["player_id"] for one in actions if pd.notna(one["player_id"])}), 9),
        "tags": tuple(sorted(it["tags"] - {""}))[:1],
        "without_tags": rng.choice(["progressive", "switch"]),
        "minutes": (max(int(it["minute"]) - 20, 1), int(it["minute"])),
        "start": [Zone((x, 105), (max(y - 30, 0), min(y + 30, 68))), rng.choice(list(questions.ZONES))],
        "start_outside": rng.choice(list(questions.ZONES)),
        "end": rng.choice(list(questions.ZONES)),
        "length_m": (rng.choice([0, 10]), rng.choice([20, 130])),
    } | {field: it[field] for field in ("result", "phase", "body_part", "state") if pd.notna(it[field])}
    options |= {"recipient": it["recipient_id"]} if pd.notna(it["recipient_id"]) else {}
    chosen = {
        field: options[field] for field in rng.sample(sorted(options), rng.choice([1, 1, 2] if later else [2, 3]))
    }
    if later:
        chosen |= {
            "when": rng.choice(["after", "after", "before"]),
            "side": rng.choice([None, None, "same", "opponent", "either"]),
            "possession": (possession := rng.choice(["same", "same", "next", "any"])),
            "within_s": rng.choice([5, 15, 30, *[None] * (possession != "any")]),
            "within_actions": rng.choice([None, None, 1, 3]),
        }
    return Step(**chosen)


def check_random_questions(dataset, rounds):
    periods, rng, answered = periods_of(dataset), random.Random(1), set()
    actions, matches = list(itertools.chain(*periods)), tuple({period[0]["match_id"] for period in periods})
    provider = "" if dataset.simulated else f"{dataset.providers[0]}:"
    for number in range(rounds):
        question = Question(tuple(random_step(rng, actions, at > 0) for at in range(1 + number % 4)), matches=matches)
        question = questions.read(question.to_json())
        quickly = finding.table(finding.find(dataset, question))["action_ids"]
        assert sorted(quickly) == sorted(it.replace(provider, "") for it in slowly(periods, question)), question
        answered |= {number} if len(quickly) else set()
    assert all(sum(number % 4 == steps for number in answered) > rounds / 20 for steps in range(4))


def test_random_questions_find_what_a_slow_search_finds(small_league):
    check_random_questions(small_league, 160)


@pytest.mark.slow
def test_and_on_real_matches(statsbomb_season):
    check_random_questions(statsbomb_season, 600)
