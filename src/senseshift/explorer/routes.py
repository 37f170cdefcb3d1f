"""What the explorer answers. No address names a file: all comes from the open result."""

from collections.abc import Awaitable, Callable
from threading import Lock
from typing import Any
from urllib.parse import quote

import numpy as np
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from senseshift.analyses.concordance import lines, select
from senseshift.analyses.labels.checks import checked
from senseshift.analyses.labels.files import read_labels
from senseshift.analyses.spelling import find_word
from senseshift.explorer.views import Parameters, query_of, view
from senseshift.report.explainer import Explainer
from senseshift.report.exports import as_durel, as_table
from senseshift.report.page import render_explorer
from senseshift.runtime.errors import InputError

Handler = Callable[[Explainer, Parameters], Response]


def application(explainer: Explainer) -> Starlette:
    turn = Lock()  # one reader's requests, which share the study's caches

    def endpoint(handler: Handler) -> Callable[[Request], Awaitable[Response]]:
        def answer(parameters: Parameters) -> Response:
            with turn:
                return handler(explainer, parameters)

        async def respond(request: Request) -> Response:
            try:
                return await run_in_threadpool(answer, await _parameters(request))
            except InputError as error:
                return PlainTextResponse(str(error), 400)
            except OSError as error:
                return PlainTextResponse(f"The result's folder cannot be written: {error}.", 500)

        return respond

    reading = {"/": _page, "/view/{view}": _view, "/similarity": _similarity, "/export": _export}
    routes = [Route(path, endpoint(handler)) for path, handler in reading.items()]
    writing = {"/label": _label, "/undo": _undo}
    routes += [Route(path, endpoint(h), methods=["POST"]) for path, h in writing.items()]
    return Starlette(routes=routes)


async def _parameters(request: Request) -> Parameters:
    given: Any = request.query_params
    try:
        if request.method == "POST":
            given = await request.json()
        texts = {name: str(value) for name, value in given.items() if value}
        "".join(texts.values()).encode()  # refuses half of a surrogate pair
    except (ValueError, AttributeError, RecursionError):
        raise InputError("The request must be a JSON object of texts.") from None
    return texts | request.path_params


def _page(explainer: Explainer, _: Parameters) -> Response:
    return HTMLResponse(render_explorer(explainer).encode(errors="replace"))


def _view(explainer: Explainer, parameters: Parameters) -> Response:
    return JSONResponse(view(explainer, parameters["view"], parameters))


def _similarity(explainer: Explainer, parameters: Parameters) -> Response:
    """A word that is still being typed is no error."""
    try:
        pair = [find_word(explainer.findings, parameters.get(n, "")) for n in ("word", "other")]
    except InputError:
        return JSONResponse([None] * len(explainer.findings.spaces))
    return JSONResponse(explainer.similarity(*pair))


def _export(explainer: Explainer, parameters: Parameters) -> Response:
    word, query = explainer.study.word(parameters.get("word", "")), query_of(parameters, None)
    found, kind = lines(word, select(word, query)), parameters.get("kind")
    suffix = ".xlsx" if kind == "xlsx" else ".csv"
    if kind == "durel":
        content, name = as_durel(found, word.findings.record.labels), f"{word.text}-uses.csv"
    else:
        content, name = as_table(found, query, suffix), word.text + suffix
    disposition = {"content-disposition": f"attachment; filename*=utf-8''{quote(name, safe='')}"}
    return Response(content, headers=disposition, media_type="application/octet-stream")


def _label(explainer: Explainer, parameters: Parameters) -> Response:
    """A use counts as drawn at random if it was the one on offer, or had been before."""
    study, use = explainer.study, parameters.get("use", "")
    word = study.word(parameters.get("word", ""))
    offered = word.next_to_tag() if "drawn" in parameters else None
    random = offered is not None and use == word.uses.ids(np.array([offered])).item()
    random |= use in word.senses.tags and word.senses.tags[use].random
    row = {name: parameters.get(name) for name in ("use", "sense", "was")}
    study.labels.add(
        checked(read_labels([row | {"word": word.text, "random": random}]), study.word)
    )
    return _labelled(explainer)


def _undo(explainer: Explainer, parameters: Parameters) -> Response:
    explainer.study.labels.undo(explainer.study.word(parameters.get("word", "")).text)
    return _labelled(explainer)


def _labelled(explainer: Explainer) -> Response:
    return JSONResponse(list(dict.fromkeys(label.word for label in explainer.study.labels.all())))
