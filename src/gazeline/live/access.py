"""Who may talk to the server. Any site in the browser can send requests to loopback, so that is no wall."""

import secrets
from dataclasses import dataclass

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = "127.0.0.1"
_POLICY_VIOLATION = 1008
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


@dataclass(frozen=True)
class Access:
    """The port that we listen on, the token, and the origins of other pages that may read gaze."""

    port: int
    token: str
    subscriber_origins: tuple[str, ...] = ()

    def refusal(self, request: HTTPConnection) -> str | None:
        """Why a request is turned away, if it is."""
        hosts = [f"{name}:{self.port}" for name in (LOOPBACK, "localhost")]
        # A site whose name has been pointed at loopback still sends that name.
        if request.headers.get("host") not in hosts:
            return "This server answers only to 127.0.0.1 and localhost."
        path = request.scope["path"]
        origins = [None, *(f"http://{host}" for host in hosts)]
        if path in ("/gaze", "/page/subscribe.js"):
            origins += self.subscriber_origins
        if request.headers.get("origin") not in origins:
            return "This origin is not allowed. To let a page read gaze, name it with --allow-origin."
        token = request.query_params.get("token", "")
        # The page's own code is public, and its modules are fetched without a query.
        if not path.startswith("/page/") and not secrets.compare_digest(token.encode(), self.token.encode()):
            return "The token is missing or old. Open the address that `gazeline live` printed."
        return None


class Guard:
    """Puts every request and WebSocket through `Access`."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        request = HTTPConnection(scope)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if origin := request.headers.get("origin"):
                    headers["Access-Control-Allow-Origin"] = origin
            await send(message)

        if not (refusal := self._access.refusal(request)):
            await self._app(scope, receive, send_with_headers)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": _POLICY_VIOLATION})
        else:
            await PlainTextResponse(refusal, 403)(scope, receive, send)
