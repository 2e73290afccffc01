from tests.inputs import as_csv, understat_row


def test_understats_passers_are_found_in_any_file_and_namesakes_are_not_confused(load):
    earlier = [
        understat_row(1, player="Ann", player_id=1),
        understat_row(2, player="Danilo", player_id=2),
        understat_row(3, player="Danilo", player_id=3, h_a="a"),
        understat_row(4, player="Twin", player_id=4),
        understat_row(5, player="Twin", player_id=5),
        understat_row(6, player="Blue", player_id=6, h_a="a"),
        understat_row(7, player="Rafael", player_id=7, match_id=1, season=2014),
        understat_row(8, player="Rafael", player_id=8, h_a="a"),
    ]
    squad = [
        {"id": number, "player_name": name, "time": 90, "shots": 0, "position": "D", "team_title": teams}
        for number, name, teams in [(9, "N&#039;Golo", "Greens,Reds"), (1, "Ann", "Reds")]
    ]
    passers = {"Ann": "1", "Danilo": "2", "N'Golo": "9", "Twin": "", "Blue": "", "Rafael": "", "Stranger": ""}
    later = [understat_row(20 + n, match_id=2, player_assisted=name) for n, name in enumerate(passers)]
    files = {"round 1.csv": earlier, "round 2.csv": later, "players.csv": squad}
    shots = load({name: as_csv(rows) for name, rows in files.items()}).table("shots").query("minute >= 20")
    assert shots["assist_player_id"].fillna("").str.removeprefix("understat:").tolist() == list(passers.values())
