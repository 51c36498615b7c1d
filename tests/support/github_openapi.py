"""GitHub's own description of its REST API, as the judge of our requests and of the fake's replies."""

from functools import cache

import jsonschema
import msgspec

from tests.support.needs import TOOLS

DESCRIPTION = TOOLS / "node_modules/@octokit/openapi/generated/api.github.com.json"
BLANKS = {"string": "", "integer": 0, "number": 0, "boolean": False, "array": []}
# The description leaves out what any endpoint may answer: a bad token, a limit, a missing thing, a refusal, an outage.
GENERAL_STATUSES = {401, 403, 404, 422, 429, 500, 502, 503, 504}


@cache
def description():
    return msgspec.json.decode(DESCRIPTION.read_bytes())


def resolved(node):
    while "$ref" in node:
        _, *path = node["$ref"].split("/")
        node = description()
        for key in path:
            node = node[key]
    return node


def json_schema(node):
    """OpenAPI 3.0 as JSON Schema: references are followed, and `nullable` becomes a choice."""
    node = dict(resolved(node))
    if "properties" in node:
        node["properties"] = {name: json_schema(value) for name, value in node["properties"].items()}
    for key in ("items", "additionalProperties"):
        if isinstance(node.get(key), dict):
            node[key] = json_schema(node[key])
    for key in {"oneOf", "anyOf", "allOf"} & node.keys():
        node[key] = [json_schema(choice) for choice in node[key]]
    return {"anyOf": [{"type": "null"}, node]} if node.pop("nullable", False) else node


def completed(value, schema):
    """Add blanks for the required fields that the fake does not model. A field unknown to GitHub is an error."""
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return _completed_choice(value, choices)
    if parts := schema.get("allOf"):
        fields = {name: field for part in parts for name, field in part.get("properties", {}).items()}
        required = [name for part in parts for name in part.get("required", ())]
        return completed(value, {"properties": fields, "required": required} if fields else parts[0])
    if isinstance(value, list):
        return [completed(item, schema.get("items", {})) for item in value]
    if not isinstance(value, dict) or "properties" not in schema:
        return value
    fields = schema["properties"]
    assert value.keys() <= fields.keys(), f"GitHub has no field {value.keys() - fields.keys()}"
    blanks = {name: _blank(fields.get(name, {})) for name in schema.get("required", ()) if name not in value}
    return blanks | {name: completed(item, fields[name]) for name, item in value.items()}


def _completed_choice(value, choices):
    if not isinstance(value, dict | list):
        return value
    for choice in choices:
        if choice.get("type") in ("object", "array", None):
            try:
                return completed(value, choice)
            except AssertionError as error:
                problem = error
    raise problem


def _blank(schema):
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return _blank(choices[0])
    if "enum" in schema:
        return schema["enum"][0]
    return completed({}, schema) if schema.get("type") == "object" else BLANKS.get(schema.get("type"))


class Operation:
    def __init__(self, method, template):
        self.spec = description()["paths"][template][method.lower()]
        self.parameters = {item["name"]: item for item in map(resolved, self.spec.get("parameters", ()))}
        self._validators = {}

    def check_request(self, query, body):
        for name, value in query.items():
            assert name in self.parameters, f"GitHub has no parameter {name}"
            schema = json_schema(self.parameters[name]["schema"])
            jsonschema.Draft4Validator(schema).validate(int(value) if schema.get("type") == "integer" else value)
        if body is not None or self.spec.get("requestBody", {}).get("required"):
            validator = self._validator("request", self.spec["requestBody"])
            validator.validate(body)
            completed(body, validator.schema)

    def checked_reply(self, status, body):
        if str(status) not in self.spec["responses"]:
            assert status in GENERAL_STATUSES, f"GitHub never answers {status} here"
            return body
        response = resolved(self.spec["responses"][str(status)])
        if "content" not in response or isinstance(body, bytes):
            return body
        validator = self._validator(status, response)
        body = completed(body, validator.schema)
        validator.validate(body)
        return body

    def _validator(self, key, holder):
        if key not in self._validators:
            schema = json_schema(holder["content"]["application/json"]["schema"])
            self._validators[key] = jsonschema.Draft4Validator(schema)
        return self._validators[key]


operation = cache(Operation)
