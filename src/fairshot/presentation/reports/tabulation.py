"""A table for a report: all its rows, set so that they fit a phone, a desk and paper without a script."""

from fairshot.presentation.reports.content import FrozenTable, Layout
from fairshot.presentation.view import Table

MOST_ROWS = 10_000  # beyond this a phone would hardly open the page
_WORTH_FOLDING = 10  # rows
# Widths are in ems of the table's type, and allow for a wide font.
_NARROW_EM, _WIDE_EM, _NAME_EM, _GAP_EM = 28.4, 61, 5.5, 0.4
_FOLLOWER_EM = 2.2
_LETTERS_EM = {".": 0.33, ",": 0.33, "+": 0.85, "-": 0.85, "±": 0.85, "%": 0.96}
_LONG_TEXT_EM = 14  # which may wrap


def whole(table: Table) -> FrozenTable:
    rows = min(len(table.rows), MOST_ROWS)
    cut = f"A report holds {MOST_ROWS:,} rows of a table, and this one has {len(table.rows):,}."
    unfolded = table.first_rows if rows > table.first_rows + _WORTH_FOLDING else rows
    return _frozen(table, rows, unfolded, cut)


def on_paper(table: Table) -> FrozenTable:
    rows = min(len(table.rows), table.first_rows)
    return _frozen(
        table, rows, rows, f"The first {rows} of {len(table.rows):,} rows; on a screen this report has more."
    )


def _frozen(table: Table, rows: int, unfolded: int, if_cut: str) -> FrozenTable:
    columns = [column for column in table.columns if column.key in table.brief] or table.columns
    labels, numeric = [it.heading or it.label for it in columns], [it.format is not None for it in columns]
    cells = [column.written(table.rows[column.key].iloc[:rows]) for column in columns]
    widths = [width_em(*column) for column in zip(labels, cells, numeric, strict=True)]
    narrow, wide = (_layout(widths, numeric, any(it.heading for it in columns), it) for it in (_NARROW_EM, _WIDE_EM))
    return FrozenTable(
        table.title,
        labels,
        ["number follows" if it.heading else "number" if it.format else "words" for it in columns],
        [list(row) for row in zip(*cells, strict=True)],
        unfolded,
        f"{if_cut} {table.caption}".strip() if rows < len(table.rows) else table.caption,
        narrow,
        wide,
        {at: it.bar.measured(table.rows[:rows], it.key) for at, it in enumerate(columns) if it.bar},
    )


def width_em(label: str, cells: list[str], numeric: bool) -> float:
    """A heading wraps between its words, and a number never."""
    heading = max((sum(0.8 if letter.isupper() else 0.63 for letter in word) for word in label.split()), default=0)
    longest = max(cells, key=lambda cell: (len(cell), cell[:1] in "+-"), default="")  # a sign is wider than a digit
    if numeric:
        return max(heading, sum(_LETTERS_EM.get(letter, 0.64) for letter in longest))
    return max(heading, min(0.62 * len(longest), _LONG_TEXT_EM))


def _layout(widths: list[float], numeric: list[bool], paired: bool, room_em: float) -> Layout:
    """The plainest that fits."""

    def needed(widths: list[float]) -> float:
        return sum(widths) + _GAP_EM * len(widths)

    def tracks(widths: list[float]) -> str:
        return " ".join(f"minmax(0,{width + 0.05:.1f}fr)" for width in widths)

    if needed(widths) <= room_em:
        return Layout("line", tracks(widths))
    numbers = [width for width, is_number in zip(widths[1:], numeric[1:], strict=True) if is_number]
    if (spare := room_em - needed(numbers) - _GAP_EM) >= min(widths[0], _NAME_EM):
        return Layout("under", tracks([min(widths[0], spare), *numbers]))
    # A card's cell takes a pair of tracks, or shares the pair with a short one that follows it.
    lead = min(max(numbers, default=_NAME_EM), _LONG_TEXT_EM) - _FOLLOWER_EM * (not paired)
    return Layout("cards", f"repeat(auto-fill,minmax({max(lead, 1):.1f}em,1fr) {_FOLLOWER_EM}em)")
