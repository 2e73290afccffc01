from fairshot import ui
from fairshot.features.finder.controls import playlist

playlist.page(ui.current_dataset())
