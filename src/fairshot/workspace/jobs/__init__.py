"""Long work, done once per result whoever asks for it: the app in a spawned process, the command line in its own."""

from fairshot.workspace.jobs.runner import Runner, Task, Unfinished

__all__ = ["Runner", "Task", "Unfinished"]
