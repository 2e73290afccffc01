"""Competition and season where files do not state them: proposed from their names, or kept in an export."""

import re
from collections.abc import Mapping

import msgspec

from fairshot.errors import BadFile
from fairshot.ingest.reading import Reading, from_columns, transposed

MARKER = "fairshot_labels"
# An export keeps each batch of uploads in a numbered folder.
BATCH_FOLDER = "fairshot-batch-"
_COMPETITIONS = {
    "Women's Super League": r"(fa ?)?wsl|women'?s super league",
    "Russian Premier League": r"rfpl|russian premier league",
    "Premier League": r"epl|premier ?league",
    "La Liga": r"la ?liga",
    "2. Bundesliga": r"(?<!\d)2 ?bundesliga",
    "Bundesliga": r"bundesliga",
    "Serie A": r"serie ?a",
    "Ligue 1": r"ligue ?1",
    "Eredivisie": r"eredivisie",
    "Champions League": r"ucl|champions ?league",
    "World Cup": r"world ?cup",
    "Euro": r"euros?",
}


def competition_from(path: str) -> str | None:
    """The competition named in the file's own name or, failing that, in the nearest folder or archive."""
    for part in reversed(path.split("/")):
        words = re.sub(r"[\W_]+", " ", part.casefold().replace("'", ""))
        for name, pattern in _COMPETITIONS.items():
            if re.search(rf"(?<![a-z])({pattern})(?![a-z])", words):
                return name
    return None


def season_from(path: str) -> str | None:
    """ "18-19", "2018_19" and "2018-2019" are all 2018/2019. A date such as 2011-12-03 is not a season."""
    for part in reversed(path.split("/")):
        undated = re.sub(r"\d{4}[-_.]\d\d[-_.]\d\d(?!\d)|(?<!\d)\d\d[-_.]\d\d[-_.]\d{4}", " ", part)
        for century, first, second in re.findall(r"(?<!\d)(?=(19|20)?(\d\d)[-_ ](?:19|20)?(\d\d)(?!\d))", undated):
            if (int(first) + 1) % 100 == int(second):
                return season_starting(int((century or ("19" if int(first) > 60 else "20")) + first))
    return None


def season_starting(year: int) -> str:
    return f"{year}/{year + 1}"


def file_for(labels: Mapping[str, tuple[str, str]]) -> bytes:
    return msgspec.json.encode({MARKER: labels})


def read(content: bytes | str, path: str) -> Reading:
    try:
        labels = msgspec.json.decode(content, type=dict[str, dict[str, tuple[str, str]]])[MARKER]
    except (msgspec.DecodeError, KeyError) as error:
        raise BadFile(f"looks like the labels of a Fairshot export, but cannot be read ({error}).") from error
    columns = transposed(("match_id", "competition", "season"), [(key, *label) for key, label in labels.items()])
    return Reading("Fairshot labels", {"labels": from_columns("labels", columns)})
