"""A video with a clock in it: each frame shows its own second, in binary, as black and white bars."""

import subprocess

import imageio_ffmpeg
import numpy as np

BITS, WIDTH, HEIGHT = 12, 192, 108
READ_CLOCK = """video => {
    const canvas = Object.assign(document.createElement("canvas"), {width: 12, height: 9}).getContext("2d");
    canvas.drawImage(video, 0, 0, 12, 9);
    const row = canvas.getImageData(0, 1, 12, 1).data;
    return [...Array(12).keys()].reduce((sum, bit) => sum + (row[4 * bit] > 128) * 2 ** bit, 0);
}"""


def write_clock(file, seconds):
    bars = np.repeat(255 * (np.arange(seconds)[:, None] >> np.arange(BITS) & 1), WIDTH // BITS, axis=1)
    frames = np.repeat(bars[:, None].astype(np.uint8), HEIGHT, axis=1)
    raw = ["-f", "rawvideo", "-pix_fmt", "gray", "-s", f"{WIDTH}x{HEIGHT}", "-r", "1", "-i", "-"]
    _ffmpeg(
        *raw, "-c:v", "libx264", "-preset", "ultrafast", "-g", "10", "-pix_fmt", "yuv420p", file, input=frames.tobytes()
    )
    return file


def seconds_shown(file):
    """By each frame in turn."""
    raw = _ffmpeg(
        "-i",
        file,
        "-vf",
        f"scale={BITS}:9:flags=area",
        "-fps_mode",
        "passthrough",
        "-pix_fmt",
        "gray",
        "-f",
        "rawvideo",
        "-",
    )
    return ((np.frombuffer(raw, np.uint8).reshape(-1, 9, BITS)[:, 1] > 128) @ 2 ** np.arange(BITS)).tolist()


def _ffmpeg(*arguments, input=None):
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-v", "error", *map(str, arguments)]
    return subprocess.run(command, input=input, capture_output=True, check=True).stdout
