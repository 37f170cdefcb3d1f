"""Keeps other web pages out, which a browser would let reach a server on this machine."""

from dataclasses import dataclass
from secrets import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

TOKEN_HEADER, LONGEST_BODY = "x-senseshift-token", 10_000
HEADERS = {
    "cache-control": "no-store",
    "content-security-policy": "frame-ancestors 'none'",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


@dataclass(frozen=True)
class Guard:
    app: ASGIApp
    token: str

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        refusal = self._refusal(scope["method"], Headers(scope=scope))
        await (PlainTextResponse(*refusal) if refusal else self.app)(scope, receive, with_headers)

    def _refusal(self, method: str, headers: Headers) -> tuple[str, int] | None:
        # Any port will do in the host, so that the explorer works through an SSH tunnel.
        host = headers.get("host", "")
        name, _, port = host.partition(":")
        if name not in ("127.0.0.1", "localhost") or not (port or "80").isdecimal():
            return "The explorer answers only at 127.0.0.1 or localhost.", 403
        foreign = headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
        opened = headers.get("sec-fetch-dest") == "document" and method == "GET"
        if headers.get("origin", f"http://{host}") != f"http://{host}" or (foreign and not opened):
            return "The explorer answers only its own page.", 403
        if method in ("GET", "HEAD"):
            return None
        if not compare_digest(headers.get(TOKEN_HEADER, "").encode(), self.token.encode()):
            return "To save labels, open the whole address that senseshift serve printed.", 403
        length = headers.get("content-length", "")
        if not length.isdecimal() or int(length) > LONGEST_BODY:
            return f"A request must give its length, of {LONGEST_BODY:,} bytes at most.", 413
        return None
