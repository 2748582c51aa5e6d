"""The routes: the page's own files, /api/about, and /api/QUESTION.FORMAT."""

import mimetypes
import threading
from functools import lru_cache
from pathlib import Path

from anyio import CapacityLimiter, to_thread
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from .._runtime.workers import cores
from ..errors import SemspaceError, UnknownWordError, collected_warnings, restate, speaking
from ..spaces.space import Space
from ..tables.table import json_bytes
from .about import about
from .fields import Fields, Form
from .formats import MEDIA_TYPES, Answer
from .guards import LocalOnly, NeedsToken, read_body
from .questions import QUESTIONS

STATIC = Path(__file__).with_name("static")
KEPT_ANSWERS = 12


class Api:
    """Quick questions, slow ones and plots each have a queue, so that none waits behind another kind."""

    def __init__(self, space: Space) -> None:
        self._kept, self._following = lru_cache(KEPT_ANSWERS)(self._ask), threading.Lock()
        self._take_on(space)
        self._quick, self._slow, self._plots = map(CapacityLimiter, (2 * cores(), 4, 2))

    def _take_on(self, space: Space) -> None:
        with speaking(Form("about")):
            self.space, self.facts = space, about(space)
        self._kept.cache_clear()

    def _follow(self) -> Space:
        """The space with any other writer's changes."""
        with self._following:
            if (latest := self.space.latest()) is not self.space:
                self._take_on(latest)
            return latest

    async def about(self, request: Request) -> Response:
        await to_thread.run_sync(self._follow)
        return Response(json_bytes(self.facts), media_type=MEDIA_TYPES["json"])

    async def question(self, request: Request) -> Response:
        name, kind = request.path_params["name"], request.path_params["kind"]
        if name not in QUESTIONS or kind not in MEDIA_TYPES:
            raise HTTPException(404)
        if QUESTIONS[name].needs not in self.facts["can"]:
            raise SemspaceError(f"this space cannot answer {name!r}; see what it holds with 'semspace info'")
        asked = dict(request.query_params)
        look = Fields.of({option: asked.pop(option, "") for option in ("width", "part")})
        fields = Fields.of(asked, await read_body(request))
        queue = self._plots if kind == "svg" else self._slow if QUESTIONS[name].slow else self._quick
        content = await to_thread.run_sync(self._render, name, kind, fields, look, limiter=queue)
        saved = {} if kind == "json" else {"content-disposition": f'attachment; filename="{name}.{kind}"'}
        return Response(content, headers=saved, media_type=MEDIA_TYPES[kind])

    def _ask(self, space: Space, name: str, fields: Fields) -> Answer:
        with speaking(Form(name)), collected_warnings() as warnings:
            table = QUESTIONS[name].ask(space, fields)
            return Answer(table, list(map(restate, warnings)))

    def _render(self, name: str, kind: str, fields: Fields, look: Fields) -> bytes:
        space = self._follow()
        answer = (self._kept if QUESTIONS[name].slow else self._ask)(space, name, fields)
        if kind == "json":
            return answer.to_json()
        if kind != "svg":
            return answer.to_file(kind, look.optional("part"))
        pixels = look.number("width", 0, least=240, most=2000) if look.optional("width") else None
        with collected_warnings():  # the page has had them with the table
            return answer.to_svg(name, space, fields, pixels)


def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code)
    with speaking(Form(request.path_params.get("name", ""))):
        if isinstance(error, UnknownWordError):
            message = f"“{error.word}” {restate(error.reason)}"
            return JSONResponse({"error": message, "word": error.word, "suggestions": error.suggestions}, 400)
        return JSONResponse({"error": str(error)}, 400)


def _fail(request: Request, error: Exception) -> Response:
    """Starlette raises the error again after this, and so the terminal shows it."""
    return JSONResponse({"error": "semspace met a fault of its own; the terminal has the details"}, 500)


def make_app(space: Space, token: str) -> Starlette:
    # Windows' registry may call it text/plain, which browsers refuse to run.
    mimetypes.add_type("text/javascript", ".js")
    api = Api(space)
    return Starlette(
        routes=[
            Route("/api/about", api.about),
            Route("/api/{name}.{kind}", api.question, methods=["GET", "POST"]),
            Mount("/", StaticFiles(directory=STATIC, html=True)),
        ],
        middleware=[Middleware(LocalOnly), Middleware(NeedsToken, token)],
        exception_handlers={
            **dict.fromkeys((SemspaceError, HTTPException, ClientDisconnect), _refuse),
            Exception: _fail,
        },
    )
