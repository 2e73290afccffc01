from fairshot import ui
from fairshot.features.sharing.controls import builder

builder.show(ui.current_dataset())
