import json

from gazeline.cli.models import models


def test_json_lists_weights_and_networks(capsys):
    models(as_json=True)
    listing = json.loads(capsys.readouterr().out)
    assert {"default", "open"} <= {entry["name"] for entry in listing["weights"]}
    assert "compact-eye" in {entry["name"] for entry in listing["networks"]}
    assert all(isinstance(entry["parameters"], int) for entries in listing.values() for entry in entries)


def test_the_list_shows_data_and_licence(run_gazeline):
    shown = run_gazeline("models").stdout
    assert shown.count("trained on") == shown.count("licence ") == 2
