"""The routes: the page's own files, /api/about, and /api/QUESTION.FORMAT.

Each space also has those under /spaces/NAME. Where no space was named, /api has the home page's routes.
"""

import mimetypes
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlencode

from anyio import CapacityLimiter, to_thread
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from .._runtime.progress import Progress
from .._runtime.workers import cores
from ..errors import SemspaceError, UnknownWordError, collected_warnings, speaking
from ..spaces.space import Space
from .fields import Fields
from .formats import MEDIA_TYPES, PICTURES
from .guards import LocalOnly, NeedsToken, read_body
from .home.folder import Home
from .home.routes import HomeApi
from .mending import refusal
from .open_space import OpenSpace
from .questions import QUESTIONS
from .talking import form_of, json_response
from .tasks import Tasks

STATIC = Path(__file__).with_name("static")
_LOOK = ("width", "part", "top")  # These fields change how an answer is shown, and not the answer.


class Api:
    """Quick questions, slow ones and plots each have a queue, so that none waits behind another kind."""

    def __init__(self, find: Callable[[str | None], OpenSpace], tasks: Tasks) -> None:
        self._find, self._tasks = find, tasks
        self._quick, self._slow, self._plots = map(CapacityLimiter, (2 * cores(), 4, 2))

    async def _open(self, request: Request) -> OpenSpace:
        """A space that is addressed by name may have to be loaded first."""
        name = request.path_params.get("space")
        return await to_thread.run_sync(self._find, name) if name else self._find(None)

    async def about(self, request: Request) -> Response:
        opened = await self._open(request)
        await to_thread.run_sync(opened.latest)
        return json_response(opened.facts)

    async def progress(self, request: Request) -> Response:
        return json_response(self._tasks.report(request.path_params["task"]))

    async def question(self, request: Request) -> Response:
        name, kind = request.path_params["name"], request.path_params["kind"]
        if name not in QUESTIONS or kind not in MEDIA_TYPES:
            raise HTTPException(404)
        question, pairs = QUESTIONS[name], request.query_params.multi_items()
        opened = await self._open(request)
        if question.needs not in opened.facts["can"]:
            raise SemspaceError(f"this space cannot answer {name!r}; see what it holds with 'semspace info'")
        look = Fields.of(pair for pair in pairs if pair[0] in _LOOK)
        fields = Fields.of((pair for pair in pairs if pair[0] not in _LOOK), await read_body(request))

        remarks: list[str] = []  # on the plot, such as that it shows only the first rows

        def render(progress: Progress) -> bytes:
            space = opened.latest()
            with speaking(form_of(request)):
                answer = opened.answer(space, question, fields, progress)
                if kind == "json":
                    return answer.to_json()
            if kind not in PICTURES:
                return answer.to_file(kind, look.optional("part"))
            pixels = look.number("width", 0, least=240, most=2000) if look.optional("width") else None
            if look.optional("top"):  # A figure of a long ranking may keep to its head.
                answer = replace(answer, table=answer.table[: look.number("top", 1)])
            with collected_warnings() as warnings:
                picture = answer.to_picture(kind, question.plot, space, fields, pixels)
            remarks.extend(warnings)
            return picture

        queue = self._plots if kind in PICTURES else self._slow if question.slow else self._quick
        content = await self._tasks.run(request, render, queue)
        headers = {"x-remarks": urlencode({"remark": remarks}, doseq=True)} if remarks else {}
        if kind != "json":
            headers["content-disposition"] = f'attachment; filename="{name}.{kind}"'
        return Response(content, headers=headers, media_type=MEDIA_TYPES[kind])


def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code)
    with speaking(form_of(request)):
        if isinstance(error, UnknownWordError):
            return JSONResponse(refusal(error, request.query_params.multi_items()), 400)
        return JSONResponse({"error": str(error)}, 400)


def _fail(request: Request, error: Exception) -> Response:
    """Starlette raises the error again after this, and so the terminal shows it."""
    return JSONResponse({"error": "semspace met a fault of its own; the terminal has the details"}, 500)


def _page(request: Request) -> Response:
    return FileResponse(STATIC / "index.html")


def _only(space: Space) -> Callable[[str | None], OpenSpace]:
    """An explorer of one space serves no other."""
    opened = OpenSpace(space)

    def find(name: str | None) -> OpenSpace:
        if name not in (None, opened.facts["name"]):
            raise HTTPException(404, f"that link is for {name}, and this explorer has {opened.facts['name']}")
        return opened

    return find


def make_app(served: Space | Home, token: str) -> Starlette:
    # Windows' registry may call it text/plain, which browsers refuse to run.
    mimetypes.add_type("text/javascript", ".js")
    tasks = Tasks()
    api = Api(served.open if isinstance(served, Home) else _only(served), tasks)
    questions = [
        Route("/api/about", api.about),
        Route("/api/progress/{task}", api.progress),
        Route("/api/{name}.{kind}", api.question, methods=["GET", "POST"]),
    ]
    return Starlette(
        routes=[
            *(HomeApi(served, tasks).routes() if isinstance(served, Home) else []),
            *questions,
            Mount("/spaces/{space}", routes=[Route("/", _page), *questions]),
            Mount("/", StaticFiles(directory=STATIC, html=True)),
        ],
        middleware=[Middleware(LocalOnly), Middleware(NeedsToken, token)],
        exception_handlers={
            **dict.fromkeys((SemspaceError, HTTPException, ClientDisconnect), _refuse),
            Exception: _fail,
        },
    )
