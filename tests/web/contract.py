"""A client that holds every answer to the type that its route declares."""

import json
from functools import cache
from typing import get_args, get_type_hints

from fastapi.testclient import TestClient
from pydantic import TypeAdapter

from kibitz.web.app import create_app


@cache
def declaration(endpoint):
    return TypeAdapter(get_args(get_type_hints(endpoint)["return"])[0])


def check_answer(declared, answer):
    """Pydantic refuses a missing key or a wrong type, and drops a key that is not declared."""
    text = json.dumps(answer, ensure_ascii=False).encode(errors="replace")
    read = declared.validate_json(text, strict=True)
    again = json.dumps(read, default=lambda model: model.model_dump(exclude_unset=True))
    assert json.loads(again) == json.loads(text)


def checking_answers(app):
    async def checked_app(scope, receive, send):
        status = None

        async def checked_send(message):
            nonlocal status
            status = message.get("status", status)
            if status == 200 and "body" in message and scope["path"].startswith("/api/"):
                check_answer(declaration(scope["endpoint"]), json.loads(message["body"]))
            await send(message)

        await app(scope, receive, checked_send)

    return checked_app


def checked_client(access=None):
    """The API, in this process. Paths are relative to /api/v1."""
    app = create_app(access)
    app.add_middleware(checking_answers)
    return TestClient(app, base_url="http://127.0.0.1/api/v1", client=("127.0.0.1", 50000))
