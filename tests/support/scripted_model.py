"""Runs an agent's client against a scripted model, and prints the requests that the model got.

It is a program of its own, so that it can run in a network namespace where there is nothing but loopback. Its input
is `{"argv", "env", "calls"}`. The model makes each tool call in turn, then says that it is done.
"""

import fcntl
import json
import socket
import struct
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PORT = 8080
SET_FLAGS, UP_AND_RUNNING = 0x8914, 0x41


def messages_events(call, number):
    """An answer of Anthropic's Messages API."""
    usage = {"input_tokens": 1, "output_tokens": 1}
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
    if call:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": call["name"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call["input"])}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "m", "content": []}
    return [
        {"type": "message_start", "message": {**message, "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]


def responses_events(call, number):
    """An answer of OpenAI's Responses API."""
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
    if call:
        arguments = json.dumps(call["input"])
        item = {"type": "function_call", "call_id": f"call_{number}", "name": call["name"], "arguments": arguments}
    return [
        {"type": "response.created", "response": {"id": f"resp_{number}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"resp_{number}"}},
    ]


def gemini_events(call, number):
    """An answer of Google's Gemini API."""
    part = {"functionCall": {"name": call["name"], "args": call["input"]}} if call else {"text": "Done."}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


ROUTES = {"/v1/messages": messages_events, "/v1/responses": responses_events, "streamGenerateContent": gemini_events}


def model(calls, requests):
    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            route = self.path.partition("?")[0].rpartition(":")[2]
            if route not in ROUTES:
                return self.send_error(404)
            call = None
            # Claude Code also asks for titles and the like, with no tools.
            if request.get("tools") or route == "/v1/responses":
                requests.append(request)
                call = calls.pop(0) if calls else None
            events = ROUTES[route](call, len(requests))
            named = (f"event: {event['type']}\n" if "type" in event else "" for event in events)
            stream = "".join(f"{name}data: {json.dumps(e)}\n\n" for name, e in zip(named, events, strict=True))
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            return self.wfile.write(stream.encode())

        def log_message(self, *_):
            pass

    return ThreadingHTTPServer(("127.0.0.1", PORT), Model)


def main():
    script, requests = json.load(sys.stdin), []
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, SET_FLAGS, struct.pack("16sH14x", b"lo", UP_AND_RUNNING))
    threading.Thread(target=model(script["calls"], requests).serve_forever, daemon=True).start()
    done = subprocess.run(script["argv"], env=script["env"], stdin=subprocess.DEVNULL, stdout=sys.stderr, timeout=120)
    json.dump(requests, sys.stdout)
    return done.returncode


if __name__ == "__main__":
    sys.exit(main())
