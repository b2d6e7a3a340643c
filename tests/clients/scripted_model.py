"""A stand-in for a model, in four makers' APIs. It makes one tool call, and then says "Done."."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_RESULTS = ('"tool_result"', '"functionResponse"', '"function_call_output"', '"tool_call_id"')


class ScriptedModel:
    def __init__(self, tool, arguments):
        self.tool, self.arguments = tool, arguments
        self.offered = {}  # Each of our tools that the client passed on, with its schema.
        self.heard = ""  # The conversation, once it holds the tool's result.

    def answer(self, path, request):
        """The events of a streamed reply."""
        call = None
        for namespace, name, schema in _tools(request.pop("tools", [])):
            if ours := re.search(r"(?:.*_)?(cluckwork_[a-z_]+)$", name):
                self.offered[ours[1]] = schema
                call = (namespace, name) if ours[1] == self.tool else call
        if any(mark in json.dumps(request) for mark in _RESULTS):
            self.heard, call = json.dumps(request), None
        return next(api for end, api in _APIS.items() if end in path)(call, self.arguments)

    @contextmanager
    def serving(self):
        model = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                if not any(end in self.path for end in _APIS):
                    return self.send_error(404)
                self.send_response(200)
                self.send_header("Content-Type", "text/event-stream")
                self.end_headers()
                for event in model.answer(self.path, json.loads(body)):
                    named = f"event: {event['type']}\n" if "type" in event else ""
                    self.wfile.write(f"{named}data: {json.dumps(event)}\n\n".encode())
                return None

            def log_message(self, *_):
                """Stay quiet."""

        with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            try:
                yield server.server_port
            finally:
                server.shutdown()


def _tools(tools, namespace=None):
    for tool in tools:
        tool = tool.get("function", tool)
        if inner := tool.get("functionDeclarations") or tool.get("tools"):
            yield from _tools(inner, tool.get("name"))
        elif "name" in tool:
            keys = tool.keys() & {"input_schema", "parameters", "parametersJsonSchema"}
            yield namespace, tool["name"], tool[keys.pop()] if keys else None


def _anthropic(call, arguments):
    if call:
        block = {"type": "tool_use", "id": "toolu_1", "name": call[1], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": "scripted"}
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    return [
        {"type": "message_start", "message": message | {"content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]


def _gemini(call, arguments):
    part = {"functionCall": {"name": call[1], "args": arguments}} if call else {"text": "Done."}
    return [
        {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}
    ]


def _responses(call, arguments):
    if call:
        item = {"type": "function_call", "call_id": "call_1", "arguments": json.dumps(arguments)}
        item |= {"namespace": call[0], "name": call[1]}
    else:
        content = [{"type": "output_text", "text": "Done."}]
        item = {"type": "message", "role": "assistant", "content": content}
    return [
        {"type": "response.created", "response": {"id": "resp_1"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "resp_1"}},
    ]


def _chat(call, arguments):
    delta = {"content": "Done."}
    if call:
        function = {"name": call[1], "arguments": json.dumps(arguments)}
        delta = {"tool_calls": [{"index": 0, "id": "1", "type": "function", "function": function}]}
    choice = {"index": 0, "delta": delta, "finish_reason": "tool_calls" if call else "stop"}
    return [{"id": "chat_1", "choices": [choice]}]


_APIS = {
    "/v1/messages?": _anthropic,
    ":streamGenerateContent": _gemini,
    "/responses": _responses,
    "/chat/completions": _chat,
}
