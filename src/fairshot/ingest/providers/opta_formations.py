"""Opta gives a formation as a number, and a player's place in it as a slot from 1 to 11."""

# The positions of slots 2 to 11, as WhoScored draws them. Formations 3 and 22 follow kloppy and mplsoccer.
_FORMATIONS = {
    "2": "4-4-2 RB LB RCM RCB LCB RM LCM LCF RCF LM",
    "3": "4-1-2-1-2 RB LB CDM RCB LCB RCM CAM LCF RCF LCM",
    "4": "4-3-3 RB LB CM RCB LCB RCM LCM ST RW LW",
    "5": "4-5-1 RB LB RCM RCB LCB RM LCM ST CM LM",
    "6": "4-4-1-1 RB LB RCM RCB LCB RM LCM ST CAM LM",
    "7": "4-1-4-1 RB LB CDM RCB LCB RM RCM ST LCM LM",
    "8": "4-2-3-1 RB LB LDM RCB LCB RW RDM ST CAM LW",
    "9": "4-3-2-1 RB LB CM RCB LCB LCM RCM ST RAM LAM",
    "10": "5-3-2 RWB LWB LCB CB RCB RCM CM LCF RCF LCM",
    "11": "5-4-1 RWB LWB LCB CB RCB RM RCM ST LCM LM",
    "12": "3-5-2 RWB LWB LCB CB RCB RCM LCM RCF LCF CM",
    "13": "3-4-3 RWB LWB LCB CB RCB RCM LCM ST RW LW",
    "14": "3-1-3-1-2",
    "15": "4-2-2-2 RB LB RDM RCB LCB RAM LDM LCF RCF LAM",
    "16": "3-5-1-1",
    "17": "3-4-2-1 RWB LWB LCB CB RCB RCM LCM ST RAM LAM",
    "18": "3-4-1-2 RWB LWB LCB CB RCB RCM LCM CAM RCF LCF",
    "19": "3-1-4-2 RWB LWB CB RCB LCB RCM CDM RCF LCF LCM",
    "20": "3-1-2-1-3",
    "21": "4-1-3-2 RB LB CDM RCB LCB RAM CAM RCF LCF LAM",
    "22": "4-2-4 RB LB RCM RCB LCB RW LCM RCF LCF LW",
    "23": "4-3-1-2 RB LB CM RCB LCB RCM CAM RCF LCF LCM",
    "24": "3-2-4-1 RDM LDM LCB CB RCB RAM LAM ST RW LW",
    "25": "3-3-3-1 RDM LDM LCB CB RCB CAM CDM ST RW LW",
}


def formation(number: str | None) -> tuple[str | None, dict[str, str]]:
    """Its name, and the position of each slot that is known."""
    name, *outfield = _FORMATIONS.get((number or "").strip(), "").split(" ")
    return name or None, {str(slot): position for slot, position in enumerate(["GK", *outfield], start=1)}
