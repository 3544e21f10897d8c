"""A model server on the loopback address, which speaks just enough of four protocols."""

import json
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.model import answer
from trimreview.asking.answer import SCHEMA


class MockServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.bodies: list[dict] = []
        self.behaviour: str | int = "answer"  # or "prose", "endless", or an error status


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        body, behaviour = json.loads(self.rfile.read(int(self.headers["Content-Length"]))), self.server.behaviour
        self.server.bodies.append(body)
        text = _whole_answer(body) if behaviour == "answer" else "It all looks fine to me."
        if behaviour == "endless":
            self._send_without_end()
        elif isinstance(behaviour, int):
            self._send(
                behaviour, "application/json", json.dumps({"error": {"type": "error", "message": "Turned away"}})
            )
        elif "enerateContent" in self.path:
            reply = json.dumps(
                {"candidates": [{"content": {"role": "model", "parts": [{"text": text}]}, "finishReason": "STOP"}]}
            )
            is_stream = "stream" in self.path
            self._send(
                200, *(("text/event-stream", f"data: {reply}\n\n") if is_stream else ("application/json", reply))
            )
        elif "chat/completions" in self.path:
            choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": text}}
            usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
            self._send(200, "application/json", json.dumps({"id": "c", "choices": [choice], "usage": usage}))
        else:
            events = _responses(text) if "responses" in self.path else _messages(text, behaviour == "answer")
            self._send(
                200, "text/event-stream", "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
            )

    def _send_without_end(self):
        self.send_response(200)
        self.end_headers()
        with suppress(OSError):
            for _ in range(1000):
                self.wfile.write(b" " * 100_000)

    def _send(self, status, kind, text):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())


def _whole_answer(body):
    return json.dumps(_filled(json.loads(answer(json.dumps(body).replace("\\n", "\n"), {})), SCHEMA))


def _filled(value, schema):
    """With every field of the schema, as Claude Code insists."""
    if schema["type"] == "object":
        return {name: _filled(value.get(name), field) for name, field in schema["properties"].items()}
    if schema["type"] == "array":
        return [_filled(part, schema["items"]) for part in value or ()]
    usual = False if schema["type"] == "boolean" else schema.get("enum", [""])[0]
    return usual if value is None else value


def _responses(text):
    item = {"type": "message", "id": "m", "role": "assistant", "content": [{"type": "output_text", "text": text}]}
    yield {"type": "response.created", "response": {"id": "r"}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": "r"}}


def _messages(text, is_structured):
    usage = {"input_tokens": 1000, "output_tokens": 1000}
    message = {"id": "m", "type": "message", "role": "assistant", "model": "mock", "content": [], "usage": usage}
    block, delta, stop = {"type": "text", "text": ""}, {"type": "text_delta", "text": text}, "end_turn"
    if is_structured:
        block = {"type": "tool_use", "id": "t", "name": "StructuredOutput", "input": {}}
        delta, stop = {"type": "input_json_delta", "partial_json": text}, "tool_use"
    yield {"type": "message_start", "message": message}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage}
    yield {"type": "message_stop"}
