from fairshot import ui

ui.current_dataset()
