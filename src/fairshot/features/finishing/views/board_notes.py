"""What must be said beside a leaderboard. Pages and commands say the same."""

from fairshot.features.finishing.analysis.leaderboard import Leaderboard, not_upheld
from fairshot.features.xg.views.model_notes import of_model, picked_by_outcome
from fairshot.presentation.audience import analyst_only
from fairshot.presentation.wording import count, listed

_FEW_SHOOTERS = 8


def of_leaderboard(board: Leaderboard) -> list[str]:
    notes = picked_by_outcome(board.scored) if board.selection.provider_xg else of_model(board.scored)
    if board.selection.provider_xg and (unrated := int(board.scored.brief["provider_xg"].isna().sum())):
        notes.append(f"Left out, with no xG from the provider: {count(unrated, 'shot')}.")
    most = int(board.shots["player_id"].value_counts().max()) if board.shots["player_id"].count() else 0
    if most < board.selection.min_shots:
        notes.append(
            f"Nobody has {count(board.selection.min_shots, 'shot')}; the most is {most}. "
            + analyst_only("Add matches, or lower the minimum.")
        )
    listed_players = board.tested[board.tested["shots"] >= board.selection.min_shots]
    if board.shown.positions and (unplaced := int(listed_players["position"].isna().sum())):
        notes.append(
            f"The position filter hides {count(unplaced, 'player')} whose position is not known. "
            + analyst_only("Understat's player file for their league and season would supply it.")
        )
    if board.shown.teams and (moved := int((board.players["teams"].map(len) > 1).sum())):
        notes.append(
            f"The numbers of {count(moved, 'player')} here include their shots for other clubs. "
            + analyst_only("Choose seasons or dates to narrow them.")
        )
    return notes + of_comparison(board)


def of_comparison(board: Leaderboard) -> list[str]:
    """Where "above average" does not mean what it usually does."""
    notes = []
    if len(alone := board.players[board.players["alone"]]):
        notes.append(
            f"There are too few other players here to compare {listed(list(alone['name']))} with. So the "
            f"figure is plain goals minus xG, which trusts {_outside_xg(board)}"
        )
    if doubtful := not_upheld(board):
        notes.append(
            f"On the provider's own xG, the record of {listed(doubtful, 8)} could be luck. What looks like finishing "
            "may be the quality of their chances, in ways that the files do not record."
        )
    notes += _narrow_comparison(board)
    return notes


def _narrow_comparison(board: Leaderboard) -> list[str]:
    """rGAX is measured against the other shooters in the data, who may be nothing like a league."""
    if board.players["alone"].all():
        return []
    shares = board.shots["player_id"].value_counts(normalize=True)
    if shares.iloc[:_FEW_SHOOTERS].sum() > 0.9:
        return [
            "A few players took nearly all of these shots, so they are compared with each other, not with a league."
        ]
    if board.shots["team_id"].value_counts(normalize=True).iloc[0] > 0.3:
        return ["One club took many of these shots, so its players are largely compared with their team-mates."]
    return []


def _outside_xg(board: Leaderboard) -> str:
    if board.selection.provider_xg:
        return "the provider's xG to be right for this league."
    both = " The range and the verdict must hold on the provider's xG too." * bool(board.shots["provider_xg"].count())
    credit = "" if board.scored.borrowed else f" The reference was fitted on {' And on '.join(board.scored.outside)}"
    return f"the reference model to be right for this league.{both}{credit}"
