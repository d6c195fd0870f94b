"""`gazeline live`."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Option

from gazeline.cli.track import CameraFile, Lsl, LslNetwork, Model, ProfileFile, lsl_outlet
from gazeline.errors import GazelineError

_SHORTEST_TOKEN = 16


def live(
    out_dir: Annotated[Path, Option(metavar="DIR", help="Where recordings and profiles go.")] = Path(
        "recordings"
    ),
    model: Model = "default",
    camera: CameraFile = None,
    profile: ProfileFile = None,
    threads: Annotated[int, Option(min=1, metavar="N", help="Threads for tracking.")] = 1,
    port: Annotated[
        int, Option(min=0, max=65535, metavar="N", help="On loopback; 0 takes a free one.")
    ] = 8765,
    browser: Annotated[bool, Option(help="Open the page in the default browser.")] = True,
    allow_origin: Annotated[
        list[str] | None,
        Option(metavar="ORIGIN", help="Let pages from here read gaze, if they have the token."),
    ] = None,
    token: Annotated[
        str | None,
        Option(
            envvar="GAZELINE_TOKEN", show_envvar=True, help="A token of your own, in place of a fresh one."
        ),
    ] = None,
    lsl: Lsl = False,
    lsl_network: LslNetwork = False,
) -> None:
    """Calibrate, watch and record your gaze on a local web page."""
    import secrets
    import threading
    import webbrowser
    from urllib.parse import quote

    from gazeline.batch.settings import ASSUMED_CAMERA_NOTE, Settings
    from gazeline.live.access import LOOPBACK, Access
    from gazeline.live.server import listen, make_server
    from gazeline.live.session import Session

    if token is not None and len(token) < _SHORTEST_TOKEN:
        raise GazelineError(f"a token needs {_SHORTEST_TOKEN} characters or more, or it could be guessed")
    settings = Settings(model, camera, profile, threads=threads)
    with listen(port) as listener:
        origins = tuple(origin.rstrip("/") for origin in allow_origin or ())
        access = Access(listener.getsockname()[1], token or secrets.token_urlsafe(24), origins)
        server = make_server(Session(settings, out_dir, lsl_outlet(lsl, lsl_network)), access)
        if settings.assumes_camera:
            print(f"gazeline: {ASSUMED_CAMERA_NOTE}", file=sys.stderr)
        address = f"http://{LOOPBACK}:{access.port}/?token={quote(access.token, safe='')}"
        print(f"Open {address} and press Ctrl-C here to stop.", flush=True)
        if browser:
            # Some browsers return only when they close.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        with suppress(KeyboardInterrupt):
            server.run([listener])
