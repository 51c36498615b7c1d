"""Serves a small open model as the Messages API, so that the harness can meet replies that nobody scripted.

    pip install torch transformers  # in a virtual environment of its own
    python bench/local_model.py 8123 &
    ANTHROPIC_BASE_URL=http://127.0.0.1:8123 ANTHROPIC_API_KEY=unused AI_FORCE_API=1 \
        pytest --walk PAGE --walk-agent all

The model was not trained to call tools. So they are described in its system text, and its reply is begun for it
as a JSON call. What it then writes is passed on untouched: as a tool call if it parses, else as text.
"""

import json
import sys
import uuid
from http.server import BaseHTTPRequestHandler, HTTPServer

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
MAX_NEW_TOKENS = 64
CALL_OPENING = '{"name": "'

torch.set_num_threads(1)
torch.manual_seed(0)
tokenizer = AutoTokenizer.from_pretrained(MODEL)
model = AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32)
cache, cached_tokens = DynamicCache(), []


def as_text(content):
    if isinstance(content, str):
        return content
    return "\n\n".join(
        json.dumps({"name": block["name"], "input": block["input"]})
        if block["type"] == "tool_use"
        else as_text(block.get("text") or block.get("content", ""))
        for block in content
    )


def tool_guide(tools):
    lines = ["Reply with one tool call, as JSON. The tools:"]
    for tool in tools:
        example = {"name": tool["name"], "input": dict.fromkeys(tool["input_schema"].get("required", ()), "...")}
        lines.append(f"{json.dumps(example)} {tool['description']}")
    return "\n".join(lines)


def as_block(text):
    try:
        call, _ = json.JSONDecoder().raw_decode(text)
        return {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex}", "name": call["name"], "input": call["input"]}
    except ValueError, KeyError, TypeError:
        return {"type": "text", "text": text}


def continuation(tokens):
    """One line. A turn's prompt begins with that of the turn before, so that part is not read again."""
    global cache
    pairs = enumerate(zip(cached_tokens, tokens[:-1], strict=False))
    shared = next((place for place, (old, new) in pairs if old != new), min(len(cached_tokens), len(tokens) - 1))
    if not shared:
        cache = DynamicCache()
    elif surplus := cache.get_seq_length() - shared:
        cache.crop(-surplus)
    cached_tokens[:] = tokens
    sampling = {"do_sample": True, "temperature": 0.5, "stop_strings": "\n", "tokenizer": tokenizer}
    whole = model.generate(torch.tensor([tokens]), past_key_values=cache, max_new_tokens=MAX_NEW_TOKENS, **sampling)
    return whole[0, len(tokens) :]


def reply(request):
    tools = request.get("tools")
    system = as_text(request.get("system", "")) + (f"\n\n{tool_guide(tools)}" if tools else "")
    chat = [{"role": "system", "content": system}]
    chat += [{"role": message["role"], "content": as_text(message["content"])} for message in request["messages"]]
    opening = CALL_OPENING if tools else ""
    prompt = tokenizer.apply_chat_template(chat, add_generation_prompt=True, tokenize=False) + opening
    tokens = tokenizer(prompt).input_ids
    length, written = len(tokens), continuation(tokens)
    block = as_block(opening + tokenizer.decode(written, skip_special_tokens=True))
    print(json.dumps(block), flush=True)
    text_ending = "max_tokens" if len(written) == MAX_NEW_TOKENS else "end_turn"
    return {
        "id": f"msg_{uuid.uuid4().hex}",
        "type": "message",
        "role": "assistant",
        "model": MODEL,
        "content": [block],
        "stop_reason": "tool_use" if block["type"] == "tool_use" else text_ending,
        "usage": {"input_tokens": length, "output_tokens": len(written)},
    }


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.dumps(reply(json.loads(self.rfile.read(int(self.headers["content-length"]))))).encode()
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


if __name__ == "__main__":
    HTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
