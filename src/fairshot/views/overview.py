"""What is in this dataset, and what stands out?"""

from dataclasses import dataclass, replace

from fairshot.analysis.contents import Contents
from fairshot.analysis.leaderboard import Leaderboard
from fairshot.analysis.model_quality import Quality
from fairshot.views import caveats, data, leaderboard, xg_model
from fairshot.views.view import View
from fairshot.views.wording import count, listed


@dataclass(frozen=True)
class Finding:
    question: str
    answer: str
    page: str  # the file in pages/ that has the evidence
    link: str


def summary(contents: Contents) -> View:
    matches = contents.matches
    seasons = sorted(set(matches["season"]))
    span = listed(seasons) if len(seasons) < 3 else f"{seasons[0]} to {seasons[-1]}"
    return View(
        contents.dataset,
        f"{listed(sorted(set(matches['competition'])))}, {span}: {count(len(matches), 'match', 'matches')}.",
        notes=caveats.of_contents(contents),
        blocks=[data.key_figures(contents)],
    )


def with_findings(view: View, found: list[Finding]) -> View:
    """As one view, for a report."""
    first, *rest = found
    return replace(
        view,
        headline=first.question,
        detail=first.answer,
        notes=[*view.notes, *(f"{finding.question} {finding.answer}" for finding in rest)],
        method="rGAX (Bajons and Kook) on held-out xG, without penalties. Intervals are 95%.",
    )


def findings(contents: Contents, board: Leaderboard, quality: Quality) -> list[Finding]:
    finishing = (
        " ".join(leaderboard.answer(board)) if len(board.players) else "Nobody has enough shots to be judged yet."
    )
    return [
        Finding(
            "Who finishes better than expected?",
            " ".join([finishing, *caveats.of_comparison(board)]),
            "leaderboard",
            "See the leaderboard",
        ),
        Finding(
            "Can the xG be trusted?",
            " ".join([*xg_model.answer(quality), *caveats.of_model(quality.scored)]),
            "xg_model",
            "See the xG model",
        ),
        Finding("Were the files read right?", data.score_check(contents), "data", "See the data, or upload your own"),
    ]
