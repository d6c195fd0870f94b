"""The web side of a session: the page, its WebSocket, subscribers to gaze, and downloads."""

import asyncio
import mimetypes
import socket
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import uvicorn
from fastapi import FastAPI, HTTPException, WebSocket, WebSocketDisconnect
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from gazeline.errors import GazelineError
from gazeline.live.access import LOOPBACK, Access, Guard
from gazeline.live.messages import MAX_MESSAGE_BYTES
from gazeline.live.session import Message, Session
from gazeline.outputs.text import JSON

PAGE_FOLDER = Path(__file__).parent / "page"
_MOST_WAITING = 16
_TRY_AGAIN_LATER = 1013
_RELOAD_S = 2

# Windows can have scripts registered as plain text, which browsers refuse to run as modules.
mimetypes.add_type("text/javascript", ".js")


class Inbox:
    """Messages in their order, except that a new frame takes the place of one that still waits."""

    def __init__(self) -> None:
        self._waiting: deque[bytes | str | None] = deque(maxlen=_MOST_WAITING)
        self._arrived = asyncio.Event()

    def put(self, message: bytes | str | None) -> None:
        """Add a frame, a command, or None for the end."""
        if isinstance(message, bytes) and self._waiting and isinstance(self._waiting[-1], bytes):
            self._waiting.pop()
        self._waiting.append(message)
        self._arrived.set()

    async def get(self) -> bytes | str | None:
        """Wait for the next message."""
        while not self._waiting:
            self._arrived.clear()
            await self._arrived.wait()
        return self._waiting.popleft()


def make_app(session: Session, access: Access) -> FastAPI:
    """The web application."""
    app = FastAPI(openapi_url=None)
    app.add_middleware(Guard, access=access)
    app.mount("/page", StaticFiles(directory=PAGE_FOLDER))
    subscribers: set[Inbox] = set()
    seat = asyncio.Lock()
    # One thread does all of a session's work, so that it needs no locks and the sockets never wait for it.
    worker = ThreadPoolExecutor(1)

    @app.get("/")
    def page() -> FileResponse:
        return FileResponse(PAGE_FOLDER / "index.html")

    @app.get("/files/{name}")
    def download(name: str) -> FileResponse:
        for path in session.files:
            if path.name == name and path.is_file():
                return FileResponse(path, filename=name)
        raise HTTPException(404)

    @app.websocket("/session")
    async def camera_page(websocket: WebSocket) -> None:
        await websocket.accept()
        try:
            await asyncio.wait_for(seat.acquire(), _RELOAD_S)
        except TimeoutError:
            return await websocket.close(
                _TRY_AGAIN_LATER, "gazeline live is open in another tab. Close that one, and reload."
            )
        inbox = Inbox()
        reading = asyncio.create_task(_read(websocket, inbox.put, inbox))
        try:
            await _send(
                websocket, {"type": "hello", "state": await asyncio.wrap_future(worker.submit(session.state))}
            )
            while (message := await inbox.get()) is not None:
                answer = await asyncio.wrap_future(worker.submit(session.take, message))
                await _send(websocket, answer)
                for subscriber in subscribers if "gaze" in answer else ():
                    subscriber.put(JSON.encode(answer["gaze"]))
        finally:
            reading.cancel()
            left = worker.submit(session.page_left)
            seat.release()
            await asyncio.shield(asyncio.wrap_future(left))

    @app.websocket("/gaze")
    async def subscriber(websocket: WebSocket) -> None:
        outbox = Inbox()
        subscribers.add(outbox)
        try:
            await websocket.accept()
            reading = asyncio.create_task(_read(websocket, lambda _: None, outbox))
            with suppress(WebSocketDisconnect):
                while isinstance(gaze := await outbox.get(), bytes):
                    await websocket.send_text(gaze.decode())
            reading.cancel()
        finally:
            subscribers.remove(outbox)

    return app


async def _read(websocket: WebSocket, take: Callable[[bytes | str], None], ending: Inbox) -> None:
    try:
        while (event := await websocket.receive())["type"] == "websocket.receive":
            take(event.get("bytes") or event.get("text") or "")
    finally:
        ending.put(None)


async def _send(websocket: WebSocket, message: Message) -> None:
    # What a page sent before it closed is still tracked and recorded.
    with suppress(WebSocketDisconnect, RuntimeError):
        await websocket.send_text(JSON.encode(message).decode())


def listen(port: int) -> socket.socket:
    """A socket on loopback. Port 0 takes any free one."""
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise GazelineError(f"port {port}: is in use or not allowed; choose another with --port") from error
    # Connections inherit this. Otherwise a small answer can wait 40 ms for the one before it.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def make_server(session: Session, access: Access) -> uvicorn.Server:
    """A server to `run` on the socket from `listen`."""
    config = uvicorn.Config(
        make_app(session, access),
        ws_max_size=MAX_MESSAGE_BYTES,
        ws_per_message_deflate=False,
        log_level="warning",  # The access log would show the token.
        proxy_headers=False,
        timeout_graceful_shutdown=10,
    )
    return uvicorn.Server(config)
