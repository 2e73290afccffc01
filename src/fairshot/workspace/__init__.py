"""The workspace: one folder with a SQLite catalogue, and each dataset's uploads, models and stored results."""

from fairshot.workspace.catalogue import Workspace

__all__ = ["Workspace"]
