"""Proven bounds on what a LightGBM ensemble can output, from Veritas (Devos, Meert and Davis).

The features that a question fixes are put into the trees first. That leaves Veritas few free ones, over which its
bounds are tight, and settles missing values, which it does not know.
"""

import importlib.util
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

Box = Mapping[int, tuple[float, float]]  # by column: above the first, and up to the second
_SECONDS = 2.0


@dataclass(frozen=True)
class _Fork:
    column: int
    threshold: float  # up to it goes left
    left: "_Node"
    right: "_Node"


_Node = _Fork | float


def available() -> bool:
    """Veritas has no build for some machines, such as Linux on ARM."""
    return importlib.util.find_spec("veritas") is not None


class Ensemble:
    def __init__(self, trees: str, fixed: Mapping[str, float] | None = None) -> None:
        import lightgbm

        dumped = lightgbm.Booster(model_str=trees).dump_model()
        self.columns: list[str] = dumped["feature_names"]
        known = {at: fixed[name] for at, name in enumerate(self.columns) if fixed and name in fixed}
        self._trees = [_with_fixed(tree["tree_structure"], known) for tree in dumped["tree_info"]]
        self._searchable = _for_veritas(self._trees)

    def extremes(self, ranges: Mapping[str, tuple[float, float]]) -> tuple[float, float]:
        """No input within these closed ranges gives less than the first, or more than the second."""
        box = {at: ranges[name] for at, name in enumerate(self.columns) if name in ranges}
        return _bound(self._searchable, box, highest=False), _bound(self._searchable, box, highest=True)

    def steps(self, name: str, width: float = 0) -> tuple[float, float]:
        """The most that the output can fall, and rise, as one feature grows by `width`, whatever the others are.

        With no width, that is across any one of its thresholds: a fall of zero proves that the output never falls.
        """
        column = self.columns.index(name) if name in self.columns else -1
        own = [(tree, cuts) for tree in self._trees if (cuts := set(_thresholds(tree, column)))]
        every = sorted({cut for _, cuts in own for cut in cuts})
        fall = rise = 0.0
        for first in every:
            for last in (cut for cut in every if first <= cut < first + width or cut == first):
                below, above = (
                    {column: (math.nextafter(first, -math.inf), first)},
                    {column: (last, math.nextafter(last, math.inf))},
                )
                changed = [tree for tree, cuts in own if any(first <= cut <= last for cut in cuts)]
                gaps = [_less(_within(tree, above), _within(tree, below), {}) for tree in changed]
                searchable = _for_veritas(gaps)
                fall, rise = (
                    max(fall, -_bound(searchable, {}, highest=False)),
                    max(rise, _bound(searchable, {}, highest=True)),
                )
        return fall, rise


def _with_fixed(node: dict[str, Any], known: Mapping[int, float]) -> _Node:
    if "leaf_value" in node:
        return float(node["leaf_value"])
    column, threshold = node["split_feature"], node["threshold"]
    if column not in known:
        return _Fork(column, threshold, _with_fixed(node["left_child"], known), _with_fixed(node["right_child"], known))
    value = known[column]
    left = (
        (node["default_left"] if node["missing_type"] == "NaN" else threshold >= 0)
        if math.isnan(value)
        else value <= threshold
    )
    return _with_fixed(node["left_child" if left else "right_child"], known)


def _within(node: _Node, box: Box, at_leaf: Callable[[float, Box], _Node] = lambda leaf, _: leaf) -> _Node:
    """The tree without the branches that the box rules out."""
    if isinstance(node, float):
        return at_leaf(node, box)
    low, high = box.get(node.column, (-math.inf, math.inf))
    if high <= node.threshold or low >= node.threshold:
        return _within(node.left if high <= node.threshold else node.right, box, at_leaf)
    left = _within(node.left, {**box, node.column: (low, node.threshold)}, at_leaf)
    return _Fork(
        node.column, node.threshold, left, _within(node.right, {**box, node.column: (node.threshold, high)}, at_leaf)
    )


def _less(first: _Node, second: _Node, box: Box) -> _Node:
    """One tree for the difference. Given two, Veritas would pair the best leaf of one with the worst of the other."""
    return _within(first, box, lambda leaf, here: _within(second, here, lambda other, _: leaf - other))


def _thresholds(node: _Node, column: int) -> Iterator[float]:
    if isinstance(node, _Fork):
        yield from [node.threshold] * (node.column == column)
        yield from _thresholds(node.left, column)
        yield from _thresholds(node.right, column)


def _for_veritas(trees: list[_Node]) -> Any:
    import veritas

    def grow(tree: Any, at: int, node: _Node) -> None:
        if isinstance(node, float):
            tree.set_leaf_value(at, 0, node)
        else:
            tree.split(at, node.column, math.nextafter(node.threshold, math.inf))  # Veritas goes left below its value
            grow(tree, tree.left(at), node.left)
            grow(tree, tree.right(at), node.right)

    ensemble = veritas.AddTree(1, veritas.AddTreeType.REGR)
    ensemble.set_base_score(0, sum(tree for tree in trees if isinstance(tree, float)))
    for node in trees:
        if isinstance(node, _Fork):
            tree = ensemble.add_tree()
            grow(tree, tree.root(), _within(node, {}))
    return ensemble


def _bound(ensemble: Any, box: Box, highest: bool) -> float:
    """The search can stop at any time: the best that it has found, or could still find, is a bound."""
    import veritas

    if not len(ensemble):
        return float(ensemble.get_base_score(0))
    config = veritas.Config(veritas.HeuristicType.MAX_OUTPUT if highest else veritas.HeuristicType.MIN_OUTPUT)
    config.focal_eps, config.max_memory = 1.0, 256 * 2**20
    search = config.get_search(
        ensemble, {at: veritas.Interval(low, math.nextafter(high, math.inf)) for at, (low, high) in box.items()}
    )
    search.step_for(_SECONDS, 100)
    bounds = search.current_bounds()
    candidates = [bounds.top_of_open] * (search.num_open() > 0) + [
        search.get_solution(0).output for _ in range(min(search.num_solutions(), 1))
    ]
    return float(max(candidates) if highest else min(candidates))
