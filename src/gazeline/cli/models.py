"""`gazeline models`: what can be run, and what can be trained."""

from typing import Annotated

import typer


def models(as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead.")] = False) -> None:
    """List the shipped weights, for --model, and the networks, for --network."""
    import msgspec

    from gazeline.estimation.record import read_record
    from gazeline.estimation.weights_files import shipped_names, weights_path
    from gazeline.networks.catalogue import read_catalogue

    weights = {name: read_record(weights_path(name)) for name in shipped_names()}
    networks = read_catalogue()
    if as_json:
        records = [msgspec.to_builtins(record) | {"name": name} for name, record in weights.items()]
        print(msgspec.json.format(msgspec.json.encode({"weights": records, "networks": networks})).decode())
        return
    print("Weights (--model)")
    for name, record in weights.items():
        errors = ", ".join(f"{error:.2f} deg on {data}" for data, error in record.measured_error_deg.items())
        print(f"  {name}: {record.network}, {record.parameters:,} parameters")
        print(f"    trained on  {', '.join(record.training_data)}")
        print(f"    licence     {record.licence}")
        print(f"    mean error  {errors or 'not measured'}")
    print("\nNetworks (--network; need the `train` extra)")
    width = max(len(network.name) for network in networks)
    for network in networks:
        print(f"  {network.name:{width}}  {network.parameters:>11,}  {network.summary}")
