"""The app's addresses. Its pages extend the static pages' templates."""

from collections.abc import Collection

import flask
import pydantic
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, NotFound, RequestEntityTooLarge

from muddypoint.app import wording
from muddypoint.app.correcting import Request, describe
from muddypoint.app.uploads import Choices, Upload
from muddypoint.app.workspace import Workspace
from muddypoint.errors import MuddypointError
from muddypoint.reading.options import explain
from muddypoint.report import page_name
from muddypoint.report.page import page_values
from muddypoint.report.semester import Semester
from muddypoint.report.shell import render
from muddypoint.settings import loosely
from muddypoint.store.corrections.records import answer_key

MAX_UPLOAD_BYTES = 100_000_000
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def create_app(workspace: Workspace) -> flask.Flask:
    app = flask.Flask(__name__, static_folder=None)
    app.config.update(MAX_CONTENT_LENGTH=MAX_UPLOAD_BYTES, MAX_FORM_MEMORY_SIZE=MAX_UPLOAD_BYTES)
    app.register_error_handler(Exception, _explained)

    @app.after_request
    def add_headers(response: flask.Response) -> flask.Response:
        response.headers.update(_HEADERS)
        return response

    @app.get("/")
    def home() -> bytes:
        values = {"entries": workspace.courses(), "page_name": page_name, "store": str(workspace.store)}
        return render("home.html", __package__, **values, course=flask.request.args.get("course", ""))

    @app.post("/read")
    def read() -> bytes:
        known = workspace.courses()
        reading = _upload(known).read(workspace.reading)
        return render("reading.html", __package__, reading=reading, known=known, wording=wording)

    @app.post("/add")
    def add() -> ResponseReturnValue:
        added = workspace.add(_upload(workspace.courses()))
        return {
            "page": page_name(added.courses[0]) if len(added.courses) == 1 else "./",
            "notes": list(map(wording.without_options, added.notes)),
        }

    @app.get("/progress")
    def progress() -> ResponseReturnValue:
        return workspace.progress.as_dict()

    @app.get("/<page>.html")
    def course(page: str) -> bytes:
        return course_page(workspace.semester(course_of(page)))

    @app.post("/<page>.html")
    def correct(page: str) -> bytes:
        return course_page(workspace.correct(course_of(page), Request.model_validate(flask.request.json)))

    @app.get("/<page>.html/<any(html, md, csv, xlsx):kind>")
    def download(page: str, kind: str) -> flask.Response:
        disposition = {"Content-Disposition": f'attachment; filename="{page}.{kind}"'}
        content = workspace.export(course_of(page), kind)
        return flask.Response(content, headers=disposition, mimetype="application/octet-stream")

    def course_of(page: str) -> str:
        for name in workspace.courses():
            if page_name(name) == f"{page}.html":
                return name
        raise NotFound("This course is not in the store. It may have been renamed.")

    def course_page(semester: Semester) -> bytes:
        name = semester.course.name
        log = [(correction, describe(correction)) for correction in workspace.corrections(name)]
        return render(
            "edit.html", __package__, **page_values(semester, answer_key), log=log, page=page_name(name)
        )

    return app


def _upload(courses: Collection[str]) -> Upload:
    form, file = flask.request.form, flask.request.files.get("file")
    choices = Choices.model_validate_json(form.get("choices", "{}"))
    if choices.course and choices.course not in courses:
        # "stat101" is meant for "STAT 101", and must not start a second course.
        alike = (name for name in courses if loosely(name) == loosely(choices.course))
        choices.course = next(alike, choices.course)
    if file:
        return Upload.of_file(file.filename or "", file.read(), choices)
    return Upload.of_paste(form.get("answers", ""), form.get("question", ""), choices)


def _explained(error: Exception) -> ResponseReturnValue:
    """As plain text. Only our own errors are quoted, since any other's message may hold a student's words."""
    if isinstance(error, RequestEntityTooLarge):
        message, status = f"The app takes files of up to {MAX_UPLOAD_BYTES // 10**6} MB.", 413
    elif isinstance(error, HTTPException):
        message, status = error.description or error.name, error.code or 400
    elif isinstance(error, MuddypointError):
        message, status = wording.without_options(str(error)), 400
    elif isinstance(error, pydantic.ValidationError):
        message, status = explain(error), 400
    else:
        message, status = f"Something went wrong ({type(error).__name__}). Please try again.", 500
    return flask.Response(message.encode(errors="replace"), status, mimetype="text/plain")
