"""`gazeline prepare`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

_KINDS = "folder, mpiigaze, mpiigaze-original, mpiifacegaze, columbia, eyediap, rt-gene, eth-xgaze or gazehub"


def prepare(
    kind: Annotated[str, Argument(help=_KINDS)],
    data: Annotated[Path, Argument(help="The labelled folder, or the unpacked download.")],
    output: Annotated[Path, Option("--output", "-o", help="The new store's folder.")],
    camera: Annotated[Path | None, Option(help="Intrinsics of a folder's whole frames.")] = None,
    name: Annotated[str | None, Option(help="The data's name in recipes, records and reports.")] = None,
    licence: Annotated[str | None, Option(help="The data's licence, which trained weights inherit.")] = None,
    eye_px: Annotated[int, Option(min=20, max=600, help="Width of an eye patch.")] = 60,
    face_px: Annotated[int, Option(min=0, max=600, help="Side of the face patch; 0 for none.")] = 120,
    colour: Annotated[bool, Option("--colour", help="Keep the patches in colour.")] = False,
    equalize: Annotated[
        bool | None, Option(help="Equalize patches; all but RT-GENE's are by default.")
    ] = None,
    lists: Annotated[Path | None, Option(help="The folder with MPIIGaze's evaluation lists.")] = None,
    every_image: Annotated[
        bool, Option("--all", help="Every image, not only MPIIGaze's lists or EYEDIAP's every 15th.")
    ] = False,
    sessions: Annotated[str | None, Option(help="EYEDIAP sessions, such as '*_[CD]S_S'.")] = None,
    inpainted: Annotated[bool, Option("--inpainted", help="RT-GENE's inpainted pictures.")] = False,
) -> None:
    """Turn labelled data into a sample store, for training and evaluation."""
    from functools import partial

    from gazeline.cli.progress import counted
    from gazeline.datasets.contact_sheet import write_contact_sheet
    from gazeline.datasets.prepare import prepare_store
    from gazeline.datasets.reading import Request

    request = Request(
        data, camera, eye_px, face_px, colour, equalize, lists, every_image, sessions, inpainted
    )
    store = prepare_store(
        kind, request, output, name=name, licence=licence, watch=partial(counted, what="samples")
    )
    info = store.info
    echo(f"{output}: rows {info.rows:,}, people {len(info.people):,}, licence {info.licence}", err=True)
    for reason, count in request.skipped.most_common():
        echo(f"skipped {count:,}: {reason} (first: {request.first_skipped[reason]})", err=True)
    echo(f"Check that the yellow arrows follow the eyes in {write_contact_sheet(store)}", err=True)
