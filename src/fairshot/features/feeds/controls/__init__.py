"""Feeds on the screen: their set-up on the Data page, and what waits on Home."""

from fairshot.features.feeds.controls.home import waiting
from fairshot.features.feeds.controls.setting_up import set_up

__all__ = ["set_up", "waiting"]
