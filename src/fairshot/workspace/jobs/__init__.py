"""Long work, done once per result whoever asks for it: the app in a spawned process, the command line in its own."""

from fairshot.workspace.jobs.runner import NotStored, Runner, Task, Unfinished

__all__ = ["NotStored", "Runner", "Task", "Unfinished"]
