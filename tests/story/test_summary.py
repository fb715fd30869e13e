from qraq.cli.commands.solve import solve


def test_solve_shows_the_cast_and_each_plain_form(tmp_path, capsys):
    path = tmp_path / "story.txt"
    path.write_text("Ada is in the hall. Ben ran to the yard and dropped a kite. Where's the kite?")
    solve(path, plain=True)
    assert capsys.readouterr().out.partition("Answer: yard\n")[2].splitlines() == [
        "People: Ada, Ben",
        "Rooms: hall, yard",
        "Objects: kite",
        "Starting anywhere: Ben, kite",
        "Read as:",
        "  Ada is in the hall.",
        "  Ben ran to the yard and dropped a kite.",
        "    = Ben goes to the yard.",
        "    = Ben drops the kite.",
        "  Where's the kite?",
        "    = Where is the kite?",
    ]
