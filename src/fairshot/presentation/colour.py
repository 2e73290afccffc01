"""Whether a colour can be read, and told from another. Colours are written #rrggbb."""

import colorsys

import numpy as np

WHITE, INK, DARK_PAGE = "#ffffff", "#1d2733", "#0e1117"
_TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
# Normal sight, deuteranopia and protanopia, in linear RGB (Machado, Oliveira and Fernandes, 2009).
_SIGHTS = (
    np.eye(3),
    np.array([[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]]),
    np.array([[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]]),
)


def contrast(one: str, other: str) -> float:
    """WCAG's ratio, from 1 to 21."""
    darker, lighter = sorted(float(_TO_XYZ[1] @ _linear(colour)) for colour in (one, other))
    return (lighter + 0.05) / (darker + 0.05)


def legible(colour: str, least: float, *backgrounds: str) -> str:
    """The nearest shade of it that has at least this contrast with each of the backgrounds."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*_channels(colour))
    levels = sorted([lightness, *np.linspace(0, 1, 101)], key=lambda level: abs(level - lightness))
    shades = (
        "#" + bytes(round(255 * it) for it in colorsys.hls_to_rgb(hue, level, saturation)).hex() for level in levels
    )
    return next(shade for shade in shades if all(contrast(shade, behind) >= least for behind in backgrounds))


def difference(one: str, other: str) -> float:
    """CIE76's distance, for the kind of sight to which they are most alike."""
    return min(float(np.linalg.norm(_lab(sight @ _linear(one)) - _lab(sight @ _linear(other)))) for sight in _SIGHTS)


def _channels(colour: str) -> list[float]:
    return [channel / 255 for channel in bytes.fromhex(colour[1:])]


def _linear(colour: str) -> np.ndarray:
    channels = np.array(_channels(colour))
    return np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)


def _lab(linear: np.ndarray) -> np.ndarray:
    shares = _TO_XYZ @ linear.clip(0, 1) / _TO_XYZ.sum(axis=1)
    x, y, z = np.where(shares > (6 / 29) ** 3, np.cbrt(shares), shares * (29 / 6) ** 2 / 3 + 4 / 29)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])
