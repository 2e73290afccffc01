from fairshot import ui
from fairshot.features.people import controls
from fairshot.presentation.wording import count
from fairshot.ui import session
from fairshot.workspace.people import members

workspace = session.workspace()
if ui.open_tab(["People", "Log"]) == "Log":
    controls.log(workspace)
else:
    others = len(members.listed(workspace)) - 1
    ui.paragraph(
        f"You and {count(others, 'colleague')} can sign in." if others else "Only you can sign in.", "headline"
    )
    ui.paragraph("Each person gets a role and a key of their own. A coach who only opens links needs neither.")
    controls.everyone(workspace)
    controls.invite(workspace)
