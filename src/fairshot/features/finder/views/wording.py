"""A question in words."""

from collections.abc import Sequence

from fairshot.features.finder.analysis.plays import Plays, type_name
from fairshot.pitch import LENGTH_M
from fairshot.presentation.wording import count, listed, upper
from fairshot.questions import Question, Step, Zone

_WORDS = {
    "regain": "wins the ball",
    "loss": "loses the ball",
    "switch": "switch of play",
    "success": "successful",
    "fail": "failed",
    "owngoal": "own goal",
    "build_up": "build-up",
    "counter": "counter-attack",
    "final_third": "final third",
}
WHEN = {"after": "Followed by", "before": "Preceded by"}
SIDES = {"same": "By the same team", "opponent": "By the opponent", "either": "By either team"}
POSSESSIONS = {"same": "In the same possession", "next": "In the neighbouring possession", "any": "In any possession"}


def word(it: str | Zone) -> str:
    if isinstance(it, Zone):
        across = f", {it.y[0]:.0f}–{it.y[1]:.0f} m from the right" * (it.y != Zone().y)
        return f"zone {LENGTH_M - it.x[1]:.0f}–{LENGTH_M - it.x[0]:.0f} m from the far goal line{across}"
    return _WORDS.get(it, it.replace("_", " "))


def title(plays: Plays, question: Question) -> str:
    """Its own, or else all that it asks, but for whom its first step is about."""
    first, *later = question.steps
    if question.title or first.ids:
        return question.title or "The chosen action" + "s" * (len(first.of("ids")) > 1)
    said = "; ".join([step(plays, first), *(f"{WHEN[it.when].lower()} {step(plays, it, True)}" for it in later)])
    return upper(said)


def who(plays: Plays, it: Step) -> str:
    named = {
        field: _either(plays.ids["name"][plays.codes(field, it.of(field))])
        for field in ("player", "team", "opponent")
        if it.of(field)
    }
    by = named.get("player", "") + (
        f" of {named['team']}" if {"player", "team"} <= set(named) else named.get("team", "")
    )
    return " ".join(filter(None, [by and f"by {by}", f"against {named['opponent']}" if "opponent" in named else ""]))


def step(plays: Plays, it: Step, later: bool = False) -> str:
    def words(field: str) -> str:
        return _either([word(one) for one in it.of(field)])

    kinds = _either([type_name(kind) for kind in it.of("type")]) or ("a chosen action" if it.ids else "any action")
    marks = [*map(word, it.of("tags")), *(f"not {word(tag)}" for tag in it.of("without_tags")), words("result")]
    nearby = "next" if it.when == "after" else "previous"
    parts = [
        kinds + f" ({', '.join(filter(None, marks))})" * any(marks),
        later and (who(plays, it) or (it.by != "same" and SIDES[it.by].lower())),
        it.recipient and f"to {_either(plays.ids['name'][plays.codes('recipient', it.of('recipient'))])}",
        it.body_part and f"with the {words('body_part')}",
        it.start and f"from the {words('start')}",
        it.start_outside and f"from outside the {words('start_outside')}",
        it.end and f"into the {words('end')}",
        it.length_m and f"of {it.length_m[0]:g} to {it.length_m[1]:g} m",
        it.phase and f"in the {words('phase')} phase",
        it.state and f"when {words('state')}",
        it.minutes and f"in minutes {it.minutes[0]:g} to {it.minutes[1]:g}",
        later and it.within_s is not None and f"within {it.within_s:g} s",
        later and it.within_actions and f"within {count(it.within_actions, 'action')}",
        later and it.possession != "same" and f"in {f'the {nearby}' if it.possession == 'next' else 'any'} possession",
        it.without_ids and f"but for {count(len(it.of('without_ids')), 'action')}",
    ]
    return " ".join(part for part in parts if isinstance(part, str) and part)


def _either(words: Sequence[str]) -> str:
    return " or ".join(listed(list(words)).rsplit(" and ", 1)) if len(words) > 1 else "".join(words)
