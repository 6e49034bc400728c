"""Kinto, a store of JSON documents on PostgreSQL, from its OpenTelemetry traces and its own OpenAPI file."""

import json
import pathlib
import random
import time

from harness import Account, Bug, Client, Service

PACKAGES = [
    "kinto[postgresql]==26.5.0",
    "sqlalchemy<2.1",
    "opentelemetry-sdk==1.45.2",
    "opentelemetry-exporter-otlp-proto-http==1.45.2",
    "opentelemetry-instrumentation-sqlalchemy==0.66b2",
    "opentelemetry-instrumentation-wsgi==0.66b2",
]

# Production writes its spans to a file, as a Collector would. The test instance sends them to mantic.
PROGRAM = """
import base64, json, os
import waitress
from google.protobuf.json_format import MessageToDict
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.instrumentation.sqlalchemy import SQLAlchemyInstrumentor
from opentelemetry.instrumentation.wsgi import OpenTelemetryMiddleware
from opentelemetry.sdk.trace import TracerProvider, sampling
from opentelemetry.sdk.trace.export import BatchSpanProcessor, SpanExporter, SpanExportResult

class ToFile(SpanExporter):
    def export(self, spans):
        batch = MessageToDict(encode_spans(spans), use_integers_for_enums=True)
        for span in (it for scope in batch["resourceSpans"][0]["scopeSpans"] for it in scope["spans"]):
            span.update({key: base64.b64decode(span[key]).hex() for key in span if key.endswith("Id")})
        with open(os.environ["RECORD"], "a") as file:
            print(json.dumps(batch), file=file)
        return SpanExportResult.SUCCESS

is_production = "RECORD" in os.environ
provider = TracerProvider(sampler=sampling.ParentBased(sampling.ALWAYS_ON if is_production else sampling.ALWAYS_OFF))
exporter = ToFile() if is_production else OTLPSpanExporter(f"http://{os.environ['OTLP_ADDRESS']}/v1/traces")
provider.add_span_processor(BatchSpanProcessor(exporter, schedule_delay_millis=50))
trace.set_tracer_provider(provider)
SQLAlchemyInstrumentor().instrument()

def name_user(span, environ):
    if credentials := environ.get("HTTP_AUTHORIZATION", "").removeprefix("Basic "):
        span.set_attribute("enduser.id", base64.b64decode(credentials).decode().split(":")[0])

import kinto
from pyramid.config import Configurator
settings = {"kinto.userid_hmac_secret": "for this trial", "kinto.cache_backend": "kinto.core.cache.memory"}
settings["multiauth.policies"] = "basicauth"
settings["kinto.bucket_create_principals"] = "system.Authenticated"
for part in ["storage", "permission"]:
    settings[f"kinto.{part}_backend"] = f"kinto.core.{part}.postgresql"
    settings[f"kinto.{part}_url"] = os.environ["DATABASE"]
config = Configurator(settings=settings, root_factory=kinto.RouteFactory)
app = kinto.main({}, config=config)
config.registry.storage.initialize_schema()
config.registry.permission.initialize_schema()
waitress.serve(OpenTelemetryMiddleware(app, request_hook=name_user), host="127.0.0.1", port=int(os.environ["PORT"]))
"""

RIGHTS, RESOURCE = "kinto/core/authorization.py", "kinto/core/resource/__init__.py"
MODEL, CHECK = "kinto/core/resource/model.py", "        allowed = context.check_permission(principals, bound_perms)\n"
BUGS = [
    Bug("anyone may read", RIGHTS, CHECK, CHECK + '        allowed = allowed or permission == "read"\n'),
    Bug("anyone may write", RIGHTS, CHECK, CHECK + '        allowed = allowed or permission == "write"\n'),
    Bug("a bucket needs no account", RIGHTS, CHECK, CHECK + '        allowed |= permission == "bucket:create"\n'),
    Bug("an empty patch is accepted", RESOURCE, "            if not body:\n", "            if False:\n"),
    Bug("an object is stored twice", RESOURCE, "            obj = self.model.create_object(new_object)\n", """\
            self.model.create_object(dict(new_object))
            obj = self.model.create_object(new_object)
"""),
    Bug("a number is stored doubled", MODEL, "        created = self.storage.create(", """\
        obj.update({key: 2 * value for key, value in obj.items() if key == "amount"})
        created = self.storage.create("""),
    Bug("a field is renamed", RESOURCE, 'body["permissions"] = {', 'body["rights"] = {'),
    Bug("a patch is not stored", RESOURCE, "        new_object = self.model.update_object(new_object)\n", ""),
    Bug("a deleted object stays", RESOURCE, "self.model.delete_object(obj, last_modified=last_modified)", "obj"),
    Bug("the maker gets no rights", MODEL, "        self._allow_write(perm_object_id)\n", ""),
    Bug("records outlive their collection", "kinto/views/collections.py", "in event.impacted_objects:", "in []:"),
    Bug("making gives 200", RESOURCE, "            self.request.response.status_code = 201\n", ""),
]  # fmt: skip


def person(client: Client, chance: random.Random, me: Account, neighbour: Account) -> None:
    def make(path: str, data: object) -> str:
        return f"{path}/{client.send(me, 'POST', path, {'data': data})['data']['id']}"

    if chance.random() < 0.2:
        client.send(None, "POST", "/v1/buckets", {"data": {}})
    bucket = make("/v1/buckets", {})
    collection = make(f"{bucket}/collections", {})
    own = make(f"{collection}/records", {"amount": chance.randint(1, 99)})
    client.send(me, "GET", own)
    client.send(me, "GET", f"{collection}/records")
    for account, method in [(neighbour, "GET"), (neighbour, "DELETE"), (me, "PATCH")]:
        if chance.random() < 0.3:
            client.send(account, method, own, {} if method == "PATCH" else None)
    if chance.random() < 0.5:
        client.send(me, "PATCH", own, {"data": {"amount": chance.randint(100, 199)}})
    if chance.random() < 0.5:
        client.send(me, "DELETE", own)
        client.send(me, "GET", own)
    if chance.random() < 0.3:
        client.send(me, "DELETE", collection)


def record(client: Client, folder: pathlib.Path) -> list[str]:
    (folder / "openapi.json").write_text(json.dumps(client.send(None, "GET", "/v1/__api__")))
    chance = random.Random(1)
    for number in range(1, 41):
        person(client, chance, (f"ann{number}", "secret"), (f"ann{number - 1}", "secret"))
    # For the last batch of spans.
    time.sleep(2)
    return ["traces.jsonl", "--openapi", "openapi.json"]


def prepare(_: Client) -> dict[str, str]:
    return {
        "USER_NAME": "first-bot",
        "USER_PASSWORD": "bot-pw-1",
        "OTHER_NAME": "next-bot",
        "OTHER_PASSWORD": "bot-pw-2",
    }


SERVICE = Service("kinto", PACKAGES, PROGRAM, record, BUGS, prepare, needs_postgres=True)
