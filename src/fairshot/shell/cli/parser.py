"""The command line's grammar. It imports nothing heavy, so that `--help` is instant."""

import argparse
from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from typing import Any

_ENCODING: dict[str, Any] = {
    "type": lambda name: name.lower().replace("cp", "windows-"),
    "choices": [f"windows-{number}" for number in range(1250, 1255)],
    "help": "of files that are not Unicode; default: the likeliest, which is reported",
}


def parser() -> argparse.ArgumentParser:
    root = argparse.ArgumentParser("fairshot", description="Without a command, starts the app and opens the browser.")
    root.add_argument("--host", help="the address to listen on (default: 127.0.0.1, this computer only)")
    root.add_argument("--port", type=_between(1, 65_535), help="default: 8501, or the next free one")
    root.add_argument("--public-url", metavar="URL", help="where coaches reach the app; remembered, and '' forgets it")
    root.add_argument("--no-browser", action="store_true", help="only print the signed-in address")
    root.add_argument("--version", action="version", version=f"fairshot {metadata.version('fairshot')}")
    commands = root.add_subparsers(dest="command", metavar="COMMAND")
    files_help = "event files, folders or zips"

    def on_data(name: str, summary: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary)
        command.add_argument("files", nargs="*", type=Path, metavar="FILE", help=files_help)
        command.add_argument("--dataset", metavar="NAME", help="a dataset of the workspace, in place of files")
        _reading_options(command, replaces=False)
        return command

    on_data("shots", "CSV: one row per shot")
    on_data("matches", "CSV: one row per match, with its goals")

    xg = on_data("xg", "JSON: the xG model's held-out scores, beside the base rate and the provider's xG")
    xg.add_argument("--model", choices=["default", "logistic", "gam", "lightgbm"], help="default: the model in use")
    splits = ["match", "time", "walk-forward", "player", "team", "competition", "season"]
    xg.add_argument("--split", choices=splits, default="match", help="what is held out; default: match")
    xg.add_argument("--refit", action="store_true", help="fit the dataset's model again, on all that it now holds")

    _bayes_options(on_data("bayes", "JSON: the Bayesian mixed xG model's held-out scores, effects and teams"))

    on_data("explain", "CSV: each non-penalty shot's xG and SHAP values, in log-odds")

    board = on_data("leaderboard", "CSV: rGAX with its interval and a verdict, for each player, keeper or team")
    board.add_argument("--role", choices=["shooter", "keeper", "team"], default="shooter")
    board.add_argument("--side", choices=["attack", "defence"], help="of a team; default: attack")
    board.add_argument("--alternative", choices=["two-sided", "greater", "less"], default="two-sided")
    forecast = on_data("forecast", "CSV: the goals above xG to expect from each player's next 100 shots")
    forecast.set_defaults(alternative="two-sided")
    for command in (board, forecast):
        command.add_argument("--min-shots", type=_between(1, 10**6), default=20, metavar="N", help="default: 20")
        command.add_argument("--xg", choices=["fairshot", "provider"], default="fairshot", help="whose xG to use")
        command.add_argument("--opponents", action="store_true", help="allow for the opponents' defensive strength")
        _repeatable(command, "competition", "season", "team", "position")

    on_data("robustness", "CSV: how far GAX and rGAX move when xG is trained on other selections of shots")
    on_data("features", "CSV: whether each xG feature, and each group of them, adds anything given the rest")
    summary = "CSV: who is above or below expectation in a table from any sport"
    _residual_options(commands.add_parser("residual", help=summary, description=summary))

    _kpi_options(on_data("kpis", "CSV: counts under every normalisation, from events or from tables of totals"))

    values = on_data("values", "CSV: the value of each player's actions, by models that did not see the match")
    values.add_argument("--method", choices=["xt", "vaep", "atomic", "wpa"], default="xt", help="default: xt")
    values.add_argument("--level", choices=["player", "team"], default="player", help="default: player")
    values.add_argument("--without-shots", action="store_true", help="leave shots out of the sums")
    _repeatable(values, "competition", "season")

    reliability = on_data("reliability", "CSV: how well each player metric repeats, and Franks's meta-metrics")
    reliability.add_argument("--min-minutes", type=_between(0, 10**6), default=900, metavar="N", help="default: 900")
    reliability.add_argument("--min-shots", type=_between(1, 10**6), default=20, metavar="N", help="default: 20")
    reliability.add_argument("--values", action="store_true", help="with the action values, which take longer")
    _repeatable(reliability, "competition", "position")

    summary = "add files to a dataset of the workspace, which is created if need be"
    importing = commands.add_parser("import", help=summary, description=summary)
    importing.add_argument("files", nargs="+", type=Path, metavar="FILE", help=files_help)
    importing.add_argument("--name", required=True, help="the dataset's name")
    _reading_options(importing, replaces=True)

    report = commands.add_parser("report", help="write a dataset's leaderboard, or a match, as one HTML file")
    report.add_argument("-o", "--output", type=Path, required=True, metavar="FILE.html")
    share = commands.add_parser("share", help="make a link to a dataset's leaderboard, or a match, and print it")
    share.add_argument("--days", type=int, help="until it expires (default: the template's, or 30)")
    share.add_argument("--for", dest="recipient", default="", metavar="WHOM", help="for your own list of links")
    for command in (report, share):
        command.add_argument("name", metavar="DATASET")
        command.add_argument("--match", metavar="ID", help="one match in place of the leaderboard; or 'newest'")
        command.add_argument("--template", metavar="NAME", help="a saved report template")
        command.add_argument("--title")
        command.add_argument("--note", default="")
    key = commands.add_parser("key", help="print the address that signs you in")
    key.add_argument("--change", action="store_true", help="make a new key first, which signs everyone out")

    summary = "write everything that cannot be computed again to one zip; the app may be running"
    backup = commands.add_parser("backup", help=summary, description=summary)
    summary = "put a backup in the workspace's place, and move what was there aside"
    restore = commands.add_parser("restore", help=summary, description=summary)
    for command in (backup, restore):
        command.add_argument("file", type=Path, metavar="FILE.zip")
    summary = "remove stored results that have not been used lately; uploads, models, reviews and links stay"
    prune = commands.add_parser("prune", help=summary, description=summary)
    prune.add_argument("--all", action="store_true", help="every stored result")

    reference = on_data("reference", "fit the reference model that small datasets borrow, on your own data")
    which = reference.add_mutually_exclusive_group(required=True)
    which.add_argument("--freeze-frames", action=argparse.BooleanOptionalAction, help="xG, with them or without")
    which.add_argument("--post-shot", action="store_true", help="xGOT")
    reference.add_argument("--credit", default="", help="whose data it is, and on what terms")
    reference.add_argument("--out", type=Path, metavar="FOLDER", help="default: the workspace, where it is then used")
    return root


def _reading_options(command: argparse.ArgumentParser, replaces: bool) -> None:
    command.add_argument("--mapping", type=Path, metavar="F", help="a JSON file that describes your own sheet of shots")
    command.add_argument("--encoding", **_ENCODING)
    command.set_defaults(on_overlap="refuse")
    answers = command.add_mutually_exclusive_group()
    for word, meaning in [("add", "has more shots"), *[("replace", "is a correction")] * replaces]:
        answers.add_argument(
            f"--{word}",
            dest="on_overlap",
            action="store_const",
            const=word,
            help=f"a sheet that overlaps another {meaning}",
        )


def _bayes_options(bayes: argparse.ArgumentParser) -> None:
    prior = bayes.add_mutually_exclusive_group()
    prior.add_argument(
        "--prior", nargs="+", type=Path, metavar="FILE", help="other matches, to transfer the prior from"
    )
    prior.add_argument("--prior-dataset", metavar="NAME", help="the same, from a dataset of the workspace")
    prior.add_argument("--prior-kind", choices=["weak", "reference", "skew-normal"], help="default: reference")
    bayes.add_argument(
        "--by", choices=["team", "player", "position"], default="team", help="whose effects, beside teams'"
    )
    slopes = bayes.add_mutually_exclusive_group()
    slopes.add_argument("--slope", action="append", default=[], metavar="FEATURE", help="differs too; may be repeated")
    slopes.add_argument("--search", action="store_true", help="choose the slopes by a forward search on PSIS-LOO")
    bayes.add_argument("--post-shot", action="store_true", help="model the shots on target, with their placement")
    _repeatable(bayes, "feature", "competition", "season")


def _residual_options(residual: argparse.ArgumentParser) -> None:
    def columns(option: str, help: str) -> None:
        residual.add_argument(option, action="append", default=[], metavar="C,C", help=help)

    residual.add_argument("file", type=Path, metavar="FILE", help="CSV, Excel or Parquet, with a row per attempt")
    residual.add_argument("--outcome", required=True, metavar="C", help="a yes or no, a number, or with --event a time")
    residual.add_argument("--actor", required=True, metavar="C", help="who is judged")
    residual.add_argument("--event", metavar="C", help="1 where the time ended in the event, 0 where it was censored")
    residual.add_argument(
        "--success", action="append", default=[], metavar="VALUE", help="counts as 1, and others as 0; may be repeated"
    )
    columns("--ignore", "columns to leave out of the context")
    columns("--beforehand", "columns that were left out as doubtful, but were known before the outcome")
    columns("--context", "exactly these; default: all but ids, the doubtful, and those that give something away")
    residual.add_argument("--encoding", **_ENCODING)
    residual.add_argument("--group", metavar="C", help="rows that are alike in it stay in one fold")
    residual.add_argument(
        "--min-rows", type=_between(1, 10**9), metavar="N", help="default: 20, or 1 if fewer than two have that many"
    )
    residual.add_argument("--test-features", action="store_true", help="print the feature tests in place of the actors")
    columns("--test-together", "the same, with an omnibus test of this group; may be repeated")


def _kpi_options(kpis: argparse.ArgumentParser) -> None:
    kpis.add_argument("--level", choices=["team", "match", "player"], help="default: team, or what a table has")
    kpis.add_argument("--source", choices=["events", "totals"], help="for a dataset that has both; default: events")
    _repeatable(kpis, "kpi", "competition", "season")
    kpis.add_argument("--min-minutes", type=_between(0, 10**6), default=0, metavar="N")
    events = kpis.add_argument_group("events")
    events.add_argument("--possession", choices=["passes", "time"], default="passes", help="share of what")
    events.add_argument(
        "--adjust-for",
        nargs="*",
        choices=["opponent", "venue", "state", "role", "phase"],
        help="default: all but phase",
    )
    events.add_argument("--split-by", choices=["state", "venue", "opponent_strength", "role", "phase"])
    totals = kpis.add_argument_group("tables of totals", "Columns are recognised by their headings, unless named here.")
    for side in ("defensive", "attacking"):
        totals.add_argument(f"--{side}", action="append", default=[], metavar="COLUMN", help="a count; may be repeated")
    for what in ("minutes", "matches", "possession"):
        totals.add_argument(f"--{what}-column", metavar="COLUMN")
    totals.add_argument("--averages", action=argparse.BooleanOptionalAction, help="the counts are per match or per 90")
    study = kpis.add_argument_group("does normalising help?")
    study.add_argument("--study", action="store_true", help="print the study as JSON, in place of the table")
    study.add_argument("--outcome", help="default: xG against")
    study.add_argument("--scale", choices=["totals", "per-90"], help="default: totals, unless minutes are very uneven")


def _repeatable(command: argparse.ArgumentParser, *choices: str) -> None:
    for choice in choices:
        command.add_argument(f"--{choice}", action="append", default=[], help="only this one; may be repeated")


def _between(least: int, most: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"must be from {least:,} to {most:,}, not {text}")
        return int(text)

    return whole_number
